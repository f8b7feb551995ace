#include "policy/workload/step.h"

#include <stdlib.h>
#include <string.h>

static cp_status price_item(cp_call_pricer *pricer, const cp_comm *job, int accelerators,
                            cp_workload_step_item *item, cp_error *err)
{
    const cp_workload_call *call = &item->call;
    int nodes = job->topology.shape.nodes;
    double count = call->count;
    cp_call_price p;

    if (call->stride &&
        cp_workload_call_shape(call, nodes, accelerators / nodes, &item->shape, err))
        return CP_ERR_INPUT;

    cp_status status = cp_call_pricer_price(pricer, call, accelerators, &p, err);
    if (status != CP_OK)
        return status;
    item->shape = p.shape;
    item->time = (cp_workload_step_time){count * p.us, count * p.low_us, count * p.high_us,
                                         p.basis,      p.bottleneck,     p.candidate};
    return CP_OK;
}

cp_status cp_workload_step_price_with(cp_call_pricer *pricer, const cp_workload *workload,
                                      const cp_comm *job, cp_workload_step *step, cp_error *err)
{
    int accelerators = job->platform->hardware.accelerator.count * job->topology.shape.nodes;
    cp_derivation derived = {0};

    if (!workload->calls && cp_recipe_derive(&workload->recipe, accelerators, &derived, err))
        return cp_fail_at(err, CP_ERR_INPUT, "%s", workload->name);

    const cp_workload_call *calls = workload->calls ? workload->calls : derived.calls;
    cp_workload_step made = {.count = workload->calls ? workload->count : derived.count,
                             .accelerators = accelerators,
                             .layout = derived.layout,
                             .state_bytes = derived.state_bytes};

    made.items = calloc(made.count + 1, sizeof *made.items);
    if (!made.items)
        return cp_out_of_memory(err);

    cp_status status = CP_OK;
    for (size_t i = 0; i < made.count && status == CP_OK; i++) {
        made.items[i].call = calls[i];
        status = price_item(pricer, job, accelerators, &made.items[i], err);
        if (status != CP_OK && calls[i].stride)
            status = cp_fail_at(err, status, "%s: %s", workload->name, calls[i].group);
    }
    if (status != CP_OK) {
        cp_workload_step_free(&made);
        return status;
    }
    made.time = cp_workload_step_sum(&made, NULL);
    *step = made;
    return CP_OK;
}

cp_status cp_workload_step_price(const cp_workload *workload, const cp_comm *job,
                                 const char *library, const cp_query *query, cp_workload_step *step,
                                 cp_error *err)
{
    cp_call_pricer *pricer = NULL;
    cp_status status = cp_call_pricer_open(job, library, query, &pricer, err);

    if (status == CP_OK)
        status = cp_workload_step_price_with(pricer, workload, job, step, err);
    cp_call_pricer_close(pricer);
    return status;
}

void cp_workload_step_free(cp_workload_step *step)
{
    free(step->items);
    *step = (cp_workload_step){0};
}

cp_workload_step_time cp_workload_step_sum(const cp_workload_step *step, const char *group)
{
    cp_workload_step_time sum = {0};
    double most = 0;

    for (size_t i = 0; i < step->count; i++) {
        const cp_workload_step_time *time = &step->items[i].time;

        if (group && strcmp(group, step->items[i].call.group) != 0)
            continue;
        sum.us += time->us;
        sum.low_us += time->low_us;
        sum.high_us += time->high_us;
        if (time->basis > sum.basis)
            sum.basis = time->basis;
        if (time->us > most) {
            most = time->us;
            sum.bottleneck = time->bottleneck;
            sum.candidate = time->candidate;
        }
    }
    return sum;
}
