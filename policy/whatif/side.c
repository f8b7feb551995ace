#include "policy/whatif/side.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "model/candidate.h"

#define SECONDS_PER_HOUR 3600

static cp_status answer(const cp_scenario *s, const cp_workload *workload, cp_layout_source source,
                        const char *fixed, cp_side *side, cp_error *err)
{
    const cp_hardware *hardware = &s->platform->hardware;
    cp_comm job;
    cp_status status = cp_scenario_comm(s, &job, err);

    if (status != CP_OK)
        return status;
    side->nodes = job.topology.shape.nodes;
    side->chips = side->nodes * cp_chip_count(hardware);
    side->accelerators = side->nodes * hardware->accelerator.count;
    (void)snprintf(side->chip, sizeof side->chip, "%s", hardware->accelerator.model);
    side->runs_nccl = cp_runs_nccl(&job);
    if (source == CP_LAYOUT_GIVEN) {
        side->chosen.micro_batch = workload->recipe.micro_batch;
        return cp_scenario_predict(s, &job, workload, &side->chosen.step, err);
    }
    status =
        source == CP_LAYOUT_RANKED
            ? cp_layouts_rank(workload, &job, s->library, &s->query, &side->ranking, err)
            : cp_layouts_search(workload, fixed, &job, s->library, &s->query, &side->ranking, err);
    if (status == CP_OK)
        side->chosen = side->ranking.items[0];
    return status;
}

cp_status cp_side_answer(const cp_scenario *scenario, const cp_workload *workload,
                         cp_layout_source source, const char *fixed, cp_side *side)
{
    cp_error err;
    const cp_status status = answer(scenario, workload, source, fixed, side, &err);

    (void)snprintf(side->name, sizeof side->name, "%s", scenario->name);
    side->recipe = workload->recipe;
    if (status != CP_OK)
        side->refusal = err;
    return status;
}

double cp_cost_per_million_tokens(const cp_side *side, const cp_step_prediction *step)
{
    return side->price > 0 && step->tokens_per_s > 0
               ? side->price * side->chips / SECONDS_PER_HOUR / step->tokens_per_s * 1e6
               : NAN;
}

static double figure(const cp_side *side, bool by_cost)
{
    return by_cost ? cp_cost_per_million_tokens(side, &side->chosen.step) : side->chosen.step.us;
}

const cp_side *cp_best_side(const cp_side *sides, size_t count, bool by_cost, const cp_side *except)
{
    const cp_side *best = NULL;

    for (const cp_side *side = sides; side < sides + count; side++) {
        const bool fits = side->chosen.step.memory.fits;

        if (side == except || !cp_side_answered(side) || isnan(figure(side, by_cost)))
            continue;
        if (!best ||
            (fits == best->chosen.step.memory.fits ? figure(side, by_cost) < figure(best, by_cost)
                                                   : fits))
            best = side;
    }
    return best;
}

bool cp_sides_overlap(const cp_side *a, const cp_side *b, bool by_cost)
{
    const cp_step_prediction *x = &a->chosen.step;
    const cp_step_prediction *y = &b->chosen.step;
    const double per_x = figure(a, by_cost) / x->us;
    const double per_y = figure(b, by_cost) / y->us;

    return (!*a->chip || strcmp(a->chip, b->chip) != 0) &&
           per_x * x->low_us <= per_y * y->high_us && per_y * y->low_us <= per_x * x->high_us;
}
