#include "policy/compare/effect.h"

#include <math.h>
#include <stdlib.h>

#include "policy/workload/step.h"

#define MOST_APART 8

const char *const cp_call_coverage_names[] = {"measured", "interpolated", "not covered"};
const char *const cp_runs_verdict_names[] = {"pass", "unsettled", "incomplete", "regression",
                                             "failed"};

static bool is_unforced(const cp_timed_case *c)
{
    return !*c->labels[CP_LABEL_ALGORITHM] && !*c->labels[CP_LABEL_PROTOCOL];
}

/* The pairs at the nearest size, on one side of a call's. */
typedef struct {
    uint64_t bytes;
    const cp_case_pair *any, *unforced;
    size_t count, unforced_count;
} nearest;

static void consider(nearest *n, const cp_case_pair *pair)
{
    if (n->bytes != pair->before->bytes)
        *n = (nearest){.bytes = pair->before->bytes};
    n->any = pair;
    n->count++;
    if (is_unforced(pair->before) && is_unforced(pair->after)) {
        n->unforced = pair;
        n->unforced_count++;
    }
}

/* Among several choices, a job runs the one that was not forced. Returns NULL if that is unclear.
 */
static const cp_change *what_a_job_runs(const nearest *n)
{
    if (n->count == 1)
        return &n->any->change;
    return n->unforced_count == 1 ? &n->unforced->change : NULL;
}

static double between(double low, double high, double along)
{
    return low + along * (high - low);
}

static void time_call(const cp_run_comparison *c, cp_call_effect *effect)
{
    const cp_timed_case wanted = {.collective = effect->call.collective, .shape = effect->shape};
    const uint64_t bytes = effect->call.bytes;
    nearest below = {0}, above = {0};

    for (const cp_case_pair *pair = c->pairs; pair < c->pairs + c->count; pair++) {
        if (!pair->before || !pair->after || pair->change.kind == CP_CHANGE_STALL ||
            cp_timed_case_order(pair->before, &wanted) != 0)
            continue;
        if (pair->before->bytes <= bytes)
            consider(&below, pair);
        if (pair->before->bytes >= bytes && (!above.count || pair->before->bytes == above.bytes))
            consider(&above, pair);
    }

    const cp_change *low = what_a_job_runs(&below), *high = what_a_job_runs(&above);
    effect->coverage = CP_CALL_UNCOVERED;
    effect->change = (cp_change){NAN, NAN, NAN, CP_CHANGE_MISSING};
    if (!low || !high || above.bytes > MOST_APART * below.bytes)
        return;

    const double along =
        low == high ? 0 : (double)(bytes - below.bytes) / (double)(above.bytes - below.bytes);
    effect->coverage = low == high ? CP_CALL_MEASURED : CP_CALL_INTERPOLATED;
    effect->change.before_us = effect->call.count * between(low->before_us, high->before_us, along);
    effect->change.after_us = effect->call.count * between(low->after_us, high->after_us, along);
    effect->change.noise = between(low->noise, high->noise, along);
    effect->change.kind = cp_change_judge(&effect->change, c->tolerance);
}

/* The sizes of one run err together, so their noise does not average out. */
static void add_up(cp_workload_effect *effect, double tolerance)
{
    double calls = 0, bytes = 0, covered_calls = 0, covered_bytes = 0, noise_us = 0;
    cp_change *sum = &effect->change;

    for (const cp_call_effect *at = effect->calls; at < effect->calls + effect->count; at++) {
        calls += at->call.count;
        bytes += at->call.count * (double)at->call.bytes;
        if (at->coverage == CP_CALL_UNCOVERED)
            continue;
        covered_calls += at->call.count;
        covered_bytes += at->call.count * (double)at->call.bytes;
        sum->before_us += at->change.before_us;
        sum->after_us += at->change.after_us;
        noise_us += at->change.noise * at->change.before_us;
    }
    effect->call_share = calls > 0 ? covered_calls / calls : 0;
    effect->byte_share = bytes > 0 ? covered_bytes / bytes : 0;
    if (sum->before_us > 0) {
        sum->noise = noise_us / sum->before_us;
        sum->kind = cp_change_judge(sum, tolerance);
    } else {
        *sum = (cp_change){NAN, NAN, NAN, CP_CHANGE_MISSING};
    }
}

/* Returns the most nodes that a run had, and the most accelerators that one used in a node. */
static void largest_job(const cp_timed_cases *cases, int *nodes, int *per_node)
{
    for (size_t i = 0; i < cases->count; i++) {
        const cp_shape shape = cases->items[i].shape;

        if (shape.nodes > *nodes)
            *nodes = shape.nodes;
        if (shape.nodes && shape.ranks / shape.nodes * shape.groups > *per_node)
            *per_node = shape.ranks / shape.nodes * shape.groups;
    }
}

cp_status cp_workload_effect_find(const cp_run_comparison *comparison, cp_workload *workload,
                                  int nodes, int per_node, int steps, cp_workload_effect *effect,
                                  cp_error *err)
{
    cp_derivation derived = {0};
    int most_nodes = 0, most_per_node = 0;

    largest_job(&comparison->before, &most_nodes, &most_per_node);
    if (most_nodes == 0 || most_per_node == 0)
        return cp_fail(err, CP_ERR_INPUT, "the runs do not say on how many nodes they were");
    effect->nodes = nodes = nodes ? nodes : most_nodes;
    per_node = per_node ? per_node : most_per_node;
    if (per_node > CP_MAX_DEGREE / nodes)
        return cp_fail(err, CP_ERR_INPUT, "expected at most %d accelerators", CP_MAX_DEGREE);
    if (workload->logged)
        cp_workload_settle_log(workload, per_node, steps);
    if (!workload->calls && cp_recipe_derive(&workload->recipe, nodes * per_node, &derived, err))
        return CP_ERR_INPUT;

    const cp_workload_call *calls = workload->calls ? workload->calls : derived.calls;
    const size_t count = workload->calls ? workload->count : derived.count;

    effect->calls = calloc(count + 1, sizeof *effect->calls);
    if (!effect->calls)
        return cp_out_of_memory(err);
    for (; effect->count < count; effect->count++) {
        cp_call_effect *made = &effect->calls[effect->count];

        made->call = calls[effect->count];
        if (cp_workload_call_shape(&made->call, nodes, per_node, &made->shape, err) != CP_OK)
            return CP_ERR_INPUT;
        time_call(comparison, made);
    }
    add_up(effect, comparison->tolerance);
    return CP_OK;
}

cp_runs_verdict cp_runs_verdict_of(const cp_run_comparison *comparison,
                                   const cp_workload_effect *effect, bool allow_missing)
{
    if (comparison->failed_runs)
        return CP_VERDICT_FAILED;
    if (comparison->worst || effect->change.kind == CP_CHANGE_SLOWER)
        return CP_VERDICT_REGRESSION;
    if (comparison->of_kind[CP_CHANGE_MISSING] && !allow_missing)
        return CP_VERDICT_INCOMPLETE;
    return comparison->unsettled ? CP_VERDICT_UNSETTLED : CP_VERDICT_PASS;
}
