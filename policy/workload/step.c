#include "policy/workload/step.h"

#include <stdlib.h>
#include <string.h>

#include "base/units.h"

/* A group's communicator has a platform of its own, because a group that skips nodes has fewer of
 * them in each scale-up domain. This points into itself. */
typedef struct {
    cp_platform platform;
    cp_comm comm;
} group_comm;

/* Returns how many of a group's nodes, which are so many apart, share a leaf. Where leaves cut
 * through groups, the slowest group is taken to be cut in half. */
static int nodes_per_leaf(const cp_topology *job, int nodes, int apart)
{
    int leaf = job->tiers.domains_per_leaf * job->nodes_per_domain;
    int span = nodes * apart;

    if (job->tiers.uplinks > 0 && span < leaf && leaf % span != 0)
        leaf = (span + 1) / 2;
    return leaf > apart ? leaf / apart : 1;
}

cp_status cp_workload_call_shape(const cp_workload_call *call, int nodes, int per_node,
                                 cp_shape *shape, cp_error *err)
{
    int total = per_node * nodes;
    int stride = call->stride;
    int ranks = call->ranks ? call->ranks : total / stride;
    long long span = (long long)ranks * stride;

    if (ranks < 1 || total % span != 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "groups of %d ranks, %d apart, do not fill %d accelerators; expected a "
                       "multiple of %lld",
                       ranks, stride, total, ranks ? span : stride);
    if (per_node % span != 0 &&
        (span % per_node != 0 || (per_node % stride != 0 && stride % per_node != 0)))
        return cp_fail(err, CP_ERR_INPUT,
                       "groups of %d ranks, %d apart, do not line up with nodes of %d accelerators",
                       ranks, stride, per_node);

    int local = stride < per_node ? per_node / stride : 1;
    if (local > ranks)
        local = ranks;
    *shape = (cp_shape){ranks / local, ranks, per_node / local};
    return CP_OK;
}

static cp_status place(const cp_workload_call *call, const cp_comm *job, const char *library,
                       group_comm *s, cp_error *err)
{
    int per_node = job->platform->hardware.accelerator.count;
    int stride = call->stride;
    cp_shape shape;

    if (cp_workload_call_shape(call, job->topology.shape.nodes, per_node, &shape, err) != CP_OK)
        return CP_ERR_INPUT;
    s->platform = *job->platform;
    if (stride > per_node) {
        int together = job->topology.nodes_per_domain / (stride / per_node);

        s->platform.hardware.scale_up.nodes = together > 1 ? together : 1;
    } else if (job->topology.domains > 1) {
        s->platform.hardware.scale_up.nodes = job->topology.nodes_per_domain;
    }
    if (s->platform.hardware.network.nodes_per_leaf > 0)
        s->platform.hardware.network.nodes_per_leaf =
            nodes_per_leaf(&job->topology, shape.nodes, stride > per_node ? stride / per_node : 1);

    const cp_status status =
        cp_comm_init(&s->platform, job->profile, shape, library, &s->comm, err);
    if (status == CP_OK && job->settings.given)
        cp_comm_configure(&s->comm, &job->settings);
    return status;
}

static cp_status price_item(const cp_comm *comm, cp_query query, cp_workload_step_item *item,
                            cp_error *err)
{
    double count = item->call.count;
    cp_prediction p;

    query.collective = item->call.collective;
    query.bytes = item->call.bytes;
    if (query.bytes > CP_MAX_SIZE)
        return cp_fail(err, CP_ERR_INPUT, "a call is larger than %s",
                       cp_format_size(CP_MAX_SIZE).text);
    if (cp_predict(comm, &query, &p, err) != CP_OK)
        return CP_ERR_INPUT;
    item->shape = comm->topology.shape;
    item->time = (cp_workload_step_time){count * p.cost.us, count * p.low_us,  count * p.high_us,
                                         p.basis,           p.cost.bottleneck, p.candidate};
    return CP_OK;
}

static bool same_placement(const cp_workload_call *a, const cp_workload_call *b)
{
    return a->ranks == b->ranks && a->stride == b->stride;
}

cp_status cp_workload_step_price(const cp_workload *workload, const cp_comm *job,
                                 const char *library, const cp_query *query, cp_workload_step *step,
                                 cp_error *err)
{
    int accelerators = job->platform->hardware.accelerator.count * job->topology.shape.nodes;
    cp_derivation derived = {0};
    group_comm s = {0};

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
    for (size_t i = 0; i < made.count; i++) {
        bool own = calls[i].stride != 0;
        bool placed = !own || (i > 0 && same_placement(&calls[i], &calls[i - 1]));

        made.items[i].call = calls[i];
        if ((!placed && place(&calls[i], job, library, &s, err) != CP_OK) ||
            price_item(own ? &s.comm : job, *query, &made.items[i], err) != CP_OK) {
            cp_workload_step_free(&made);
            return own ? cp_fail_at(err, CP_ERR_INPUT, "%s: %s", workload->name, calls[i].group)
                       : CP_ERR_INPUT;
        }
    }
    made.time = cp_workload_step_sum(&made, NULL);
    *step = made;
    return CP_OK;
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
