#include "policy/tune/job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "policy/table/table.h"

#define SIZES_PER_OCTAVE 4
/* A log can have thousands of sizes. Beyond so many calls, those that are close are joined. */
#define MOST_EXACT_CALLS 64

/* It divides a gathered buffer among the ranks, in whole vectors of 16 bytes. */
uint64_t cp_size_unit(cp_collective collective, int ranks)
{
    const bool divided =
        collective == CP_ALLGATHER || collective == CP_REDUCESCATTER || collective == CP_ALLTOALL;

    return divided ? 16 * (uint64_t)ranks : sizeof(float);
}

static int by_kind_then_size(const void *left, const void *right)
{
    const cp_tune_call *a = left;
    const cp_tune_call *b = right;
    const int kind = cp_kind_order(a->collective, a->shape, b->collective, b->shape);

    return kind ? kind : CP_ORDER(a->bytes, b->bytes);
}

/* Sorts the calls, numbers their kinds, and joins those within a ratio of each other in size. */
static void join_calls(cp_tune_job *job, double ratio)
{
    cp_tune_call *last = NULL;

    qsort(job->calls, job->count, sizeof *job->calls, by_kind_then_size);
    for (size_t i = 0; i < job->count; i++) {
        cp_tune_call call = job->calls[i];
        const bool same_kind =
            last && !cp_kind_order(last->collective, last->shape, call.collective, call.shape);

        if (same_kind && (double)call.bytes <= ratio * (double)last->bytes &&
            call.bucketed == last->bucketed && call.scattered == last->scattered) {
            last->count += call.count;
            continue;
        }
        job->kinds += !same_kind;
        call.kind = job->kinds - 1;
        last = last ? last + 1 : job->calls;
        *last = call;
    }
    job->count = last ? (size_t)(last - job->calls) + 1 : 0;
}

cp_status cp_tune_job_of_workload(const cp_workload *workload, const cp_comm *comm,
                                  const char *library, cp_tune_job *job, cp_error *err)
{
    const cp_hardware *hardware = &comm->platform->hardware;
    const cp_query query = {.pick = CP_PICK_DEFAULT};
    cp_workload_step step;
    const cp_status status = cp_workload_step_price(workload, comm, library, &query, &step, err);

    if (status != CP_OK)
        return status;
    *job = (cp_tune_job){.calls = calloc(step.count + 1, sizeof *job->calls)};
    for (size_t i = 0; job->calls && i < step.count; i++) {
        const cp_workload_call *call = &step.items[i].call;
        const uint64_t unit = cp_size_unit(call->collective, step.items[i].shape.ranks);

        if (step.items[i].shape.ranks > 1 && call->bytes > 0 && call->count > 0)
            job->calls[job->count++] = (cp_tune_call){
                .shape = step.items[i].shape,
                .collective = call->collective,
                .bytes = call->bytes < unit ? unit : call->bytes / unit * unit,
                .sampled = true,
                .count = call->count,
                .bucketed = !strcmp(call->group, "dp") || !strcmp(call->group, "expert dp"),
                .scattered =
                    hardware->scale_up.nodes > 1 && call->stride > hardware->accelerator.count};
    }
    cp_workload_step_free(&step);
    if (!job->calls)
        return cp_out_of_memory(err);
    join_calls(job, job->count > MOST_EXACT_CALLS ? exp2(1.0 / SIZES_PER_OCTAVE) : 1);
    return job->count
               ? CP_OK
               : cp_fail(err, CP_ERR_INPUT, "%s sends nothing between ranks on %s", workload->name,
                         cp_counted(comm->topology.shape.nodes, "node").text);
}

cp_status cp_tune_job_of_sizes(cp_shape shape, cp_collective collective, uint64_t min_bytes,
                               uint64_t max_bytes, cp_tune_job *job, cp_error *err)
{
    if (shape.ranks < 2)
        return cp_fail(err, CP_ERR_INPUT, "one rank sends nothing, so there is nothing to tune");
    *job = (cp_tune_job){.calls = calloc((size_t)64 * SIZES_PER_OCTAVE, sizeof *job->calls),
                         .kinds = 1,
                         .sweep = min_bytes < max_bytes};
    if (!job->calls)
        return cp_out_of_memory(err);

    const uint64_t unit = cp_size_unit(collective, shape.ranks);
    uint64_t units = min_bytes < unit ? 1 : min_bytes / unit;

    /* Every other power of two is sampled, and so are both ends. */
    do {
        const uint64_t octave = cp_power_of_two_within(units);

        job->calls[job->count++] =
            (cp_tune_call){.shape = shape,
                           .collective = collective,
                           .bytes = units * unit,
                           .count = 1,
                           .sampled = units == octave && __builtin_ctzll(units) % 2 == 0};
        units = (units | (octave - 1) / SIZES_PER_OCTAVE) + 1;
    } while (units * unit <= max_bytes);
    job->calls[0].sampled = job->calls[job->count - 1].sampled = true;
    return CP_OK;
}
