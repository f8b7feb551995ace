#include "policy/whatif/scenario.h"

#include <math.h>
#include <string.h>

#include "base/phrase.h"
#include "policy/search/search.h"
#include "policy/whatif/caps.h"

cp_status cp_scenario_comm(const cp_scenario *scenario, cp_comm *comm, cp_error *err)
{
    const cp_profile *profile = NULL;
    int per_node = cp_chip_count(&scenario->platform->hardware);
    cp_shape shape = scenario->shape;

    if (scenario->chips % per_node != 0)
        return cp_fail(err, CP_ERR_INPUT, "the job's %d chips do not fill nodes of %d on %s",
                       scenario->chips, per_node, scenario->platform->name);
    if (scenario->chips)
        shape.nodes = scenario->chips / per_node;

    cp_status status = cp_platform_profile(scenario->platform, scenario->profile, &profile, err);
    if (status == CP_OK)
        status = cp_comm_init(scenario->platform, profile, shape, scenario->library, comm, err);
    if (status == CP_OK)
        cp_comm_configure(comm, &scenario->settings);
    return status == CP_OK ? CP_OK : cp_fail_at(err, status, "%s", scenario->platform->name);
}

void cp_scenario_warn_of_table(const cp_scenario *scenario, const cp_table *table, const char *name,
                               bool any_scale, const cp_warnings *warnings)
{
    const char *made_for = cp_table_noted(table, "platform", 0);
    bool serves = any_scale;
    cp_error unused;
    cp_comm job;

    if (made_for && !cp_platform_answers_to(scenario->platform, made_for))
        cp_warn(warnings, "%s was made for %s, not %s", name, made_for, scenario->platform->name);
    if (cp_scenario_comm(scenario, &job, &unused) != CP_OK)
        return;
    for (size_t i = 0; !job.settings.given && cp_table_noted(table, "job", i); i++)
        if (strncmp(cp_table_noted(table, "job", i), "settings ", strlen("settings ")) == 0)
            cp_warn(warnings,
                    "%s was made for the %s, which the side that follows it does not have", name,
                    cp_table_noted(table, "job", i));
    for (size_t i = 0; i < table->band_count; i++)
        serves |= cp_span_holds(table->bands[i].nodes, job.topology.domains);
    if (!serves)
        cp_warn(warnings, "%s has nothing for %s, so stock NCCL chooses there", name,
                cp_counted(job.topology.domains, "node").text);
}

/* Returns the workload, or a copy whose dp is free to take the ranks that a chip's cores add. */
static const cp_workload *fitted(const cp_comm *job, const cp_workload *workload, cp_workload *copy)
{
    const cp_hardware *hardware = &job->platform->hardware;
    const cp_parallelism l = workload->recipe.layout;
    const double ranks = (double)l.tp * l.pp * (l.cp ? l.cp : 1) * l.dp;
    const double chips = (double)job->topology.shape.nodes * cp_chip_count(hardware);

    if (workload->calls || cp_cores_per_chip(hardware) == 1 || ranks != chips)
        return workload;
    *copy = *workload;
    copy->recipe.layout.dp = 0;
    return copy;
}

cp_status cp_scenario_step(const cp_scenario *scenario, const cp_workload *workload,
                           cp_workload_step *step, cp_error *err)
{
    cp_workload copy;
    cp_comm job;
    cp_status status = cp_scenario_comm(scenario, &job, err);

    return status == CP_OK ? cp_workload_step_price(fitted(&job, workload, &copy), &job,
                                                    scenario->library, &scenario->query, step, err)
                           : status;
}

cp_status cp_scenario_predict(const cp_scenario *scenario, const cp_comm *job,
                              const cp_workload *workload, cp_step_prediction *prediction,
                              cp_error *err)
{
    const int accelerators = job->platform->hardware.accelerator.count * job->topology.shape.nodes;
    cp_step_predictor *predictor = NULL;
    cp_workload copy;
    cp_status status =
        cp_step_predictor_open(job, scenario->library, &scenario->query, &predictor, err);

    if (status == CP_OK)
        status = cp_step_predict(predictor, &fitted(job, workload, &copy)->recipe, accelerators,
                                 prediction, err);
    cp_step_predictor_close(predictor);
    return status;
}

bool cp_first_of_its_group(const cp_workload_step *step, size_t index)
{
    size_t first = 0;

    while (strcmp(step->items[first].call.group, step->items[index].call.group) != 0)
        first++;
    return first == index;
}

cp_scenario_result cp_no_scenario_result(void)
{
    const cp_workload_step_time unknown = {.us = NAN, .low_us = NAN, .high_us = NAN};

    return (cp_scenario_result){.time = unknown, .step = unknown, .tokens_per_s = NAN};
}

static void add_step(const cp_step_prediction *p, cp_scenario_result *result)
{
    int largest = 0;

    for (int term = 1; term < CP_STEP_TERM_COUNT; term++)
        largest = p->terms[term] > p->terms[largest] ? term : largest;
    result->step = (cp_workload_step_time){.us = p->us,
                                           .low_us = p->low_us,
                                           .high_us = p->high_us,
                                           .basis = p->basis,
                                           .bottleneck = cp_step_term_names[largest]};
    result->tokens_per_s = p->tokens_per_s;
    result->too_large = !p->memory.fits;
}

/* A training job's calls are priced once, for its communication and for its step. Where the step
 * cannot be predicted, cp_whatif_warn_of_inputs() says why. */
static cp_status time_job(const cp_scenario *s, const cp_comm *job, const cp_workload *workload,
                          cp_step_predictor **predictor, cp_scenario_result *result, cp_error *err)
{
    const cp_hardware *hardware = &job->platform->hardware;
    const bool trains = cp_workload_trains(workload);
    cp_workload_step step = {0};
    cp_step_prediction prediction;
    cp_error unused;
    cp_status status = CP_OK;

    if (!workload->calls)
        status = *predictor ? cp_step_predictor_move(*predictor, job, &s->query, err)
                            : cp_step_predictor_open(job, s->library, &s->query, predictor, err);
    if (status == CP_OK)
        status = workload->calls
                     ? cp_workload_step_price(workload, job, s->library, &s->query, &step, err)
                     : cp_workload_step_price_with(cp_step_predictor_pricer(*predictor), workload,
                                                   job, &step, err);
    if (status != CP_OK)
        return status;
    *result = cp_no_scenario_result();
    result->time = step.time;
    result->chips = step.accelerators / cp_cores_per_chip(hardware);
    result->tiers_note = cp_tiers_note(&job->topology);
    result->too_large = step.state_bytes > cp_accelerator_memory(hardware);
    if (trains && cp_step_predict(*predictor, &workload->recipe, step.accelerators, &prediction,
                                  &unused) == CP_OK)
        add_step(&prediction, result);
    cp_workload_step_free(&step);
    return CP_OK;
}

cp_status cp_scenario_evaluate(const cp_scenario *scenario, const char *const *changes,
                               size_t count, const cp_workload *workload,
                               cp_scenario_result *result, cp_error *err)
{
    cp_scenario changed = *scenario;
    cp_platform *variant = NULL;
    cp_step_predictor *own = NULL;
    cp_workload copy;
    cp_comm job;
    cp_status status =
        cp_platform_vary(scenario->platform, (cp_overrides){changes, count, NULL}, &variant, err);

    if (status != CP_OK)
        return status;
    changed.platform = variant;
    status = cp_scenario_comm(&changed, &job, err);
    if (status == CP_OK)
        status = time_job(&changed, &job, fitted(&job, workload, &copy),
                          scenario->kept ? scenario->kept : &own, result, err);
    if (status == CP_OK)
        result->capped_by = cp_cap_on_changes(&variant->hardware, changes, count);
    cp_step_predictor_close(own);
    cp_platform_free(variant);
    return status;
}
