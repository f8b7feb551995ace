#include "exec/backends/fabric/choices.h"

#include <stdio.h>
#include <string.h>

#define PEERS_AT_ONCE 128
#define FEW_RANKS 8
/* Between two ranks, one step sends no more than a ring, but adds more. */
#define PAIR_LIMIT 65536

static bool needs_switches(const char *algorithm, cp_collective collective)
{
    cp_schedule_spec spec = {
        .collective = collective, .ranks = 4, .ranks_per_domain = 2, .count = 4};
    cp_schedule schedule;
    cp_error ignored;

    if (cp_schedule_init(algorithm, &spec, &schedule, &ignored) != CP_OK)
        return false;
    bool needs = schedule.endpoints > spec.ranks;

    cp_schedule_free(&schedule);
    return needs;
}

size_t cp_fabric_choices(const cp_run_job *job, cp_collective collective,
                         cp_choice choices[CP_MAX_CHOICES])
{
    size_t count = 0;

    (void)job;
    for (size_t i = 0; cp_schedule_algorithm_at(i) && count < CP_MAX_CHOICES; i++) {
        const char *name = cp_schedule_algorithm_at(i);

        if (!cp_schedule_implements(name, collective) || needs_switches(name, collective))
            continue;
        choices[count] = (cp_choice){.protocol = "simple", .channels = 1};
        snprintf(choices[count++].algorithm, sizeof choices->algorithm, "%s", name);
    }
    return count;
}

/* With no model to ask, the default has the fewest rounds for small messages and moves the fewest
 * bytes for large ones. */
static const char *default_algorithm(const cp_case *call, const cp_fabric_shape *shape)
{
    bool small = call->bytes <= shape->eager_limit;

    if (!cp_schedule_implements("ring", call->collective))
        return "p2p";
    if (call->collective == CP_ALLREDUCE &&
        (shape->ranks == 2 ? call->bytes <= PAIR_LIMIT : small && shape->ranks <= FEW_RANKS))
        return "single_step_mesh";
    return small && cp_schedule_implements("rdh", call->collective) ? "rdh" : "ring";
}

static cp_status settle(const cp_case *call, const cp_fabric_shape *shape, cp_choice *ran,
                        cp_error *err)
{
    if (ran->table || ran->symmetric)
        return cp_fail(err, CP_ERR_INPUT, "the fabric backend has no %s",
                       ran->table ? "library to load a table into" : "symmetric memory");
    if (strcmp(ran->protocol, "default") != 0 && strcmp(ran->protocol, "simple") != 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "ll and ll128 are GPU protocols; the fabric backend has only simple");
    snprintf(ran->protocol, sizeof ran->protocol, "simple");
    if (strcmp(ran->algorithm, "default") == 0)
        snprintf(ran->algorithm, sizeof ran->algorithm, "%s", default_algorithm(call, shape));
    if (needs_switches(ran->algorithm, call->collective))
        return cp_fail(err, CP_ERR_INPUT,
                       "%s needs a switch that adds, which the fabric backend cannot drive",
                       ran->algorithm);
    if (ran->channels == 0)
        ran->channels = 1;
    return CP_OK;
}

cp_status cp_fabric_schedule(const cp_case *call, const cp_fabric_shape *shape, cp_choice *ran,
                             cp_schedule *schedule, cp_error *err)
{
    size_t size = cp_element_size(call->element);
    uint64_t block =
        call->input_bytes < call->output_bytes ? call->input_bytes : call->output_bytes;
    cp_status status = settle(call, shape, ran, err);

    if (status != CP_OK)
        return status;
    if (call->collective == CP_ALLTOALL)
        block /= (uint64_t)shape->ranks;

    cp_schedule_spec spec = {.collective = call->collective,
                             .ranks = shape->ranks,
                             .ranks_per_domain = shape->ranks_per_domain,
                             .count = block / size,
                             .root = call->root,
                             .channels = ran->channels,
                             .chunk = shape->chunk_size / size,
                             .batch = PEERS_AT_ONCE};

    return cp_schedule_init(ran->algorithm, &spec, schedule, err);
}
