/* Neuron's hierarchical forms. Reduce-scatter runs within each domain first and all-gather last;
 * in between, each rank takes its part across the network. A form is named after that stage, and
 * the stage within a domain is whichever algorithm is fastest there. */
#include "base/units.h"
#include "model/algorithms/neuron/stage.h"

static cp_phase *fastest_local(const cp_call *call, const cp_stage *stage)
{
    cp_phase *const phases[] = {cp_mesh_phase, cp_rdh_obstacle(stage) ? NULL : cp_rdh_phase,
                                cp_kangaring_obstacle(stage) ? NULL : cp_kangaring_phase};
    cp_phase *best = cp_ring_phase;
    cp_cost least = {0};

    cp_add_phases(call->collective, *stage, best, &least);
    for (size_t i = 0; i < CP_COUNT(phases); i++) {
        cp_cost cost = {0};

        if (!phases[i])
            continue;
        cp_add_phases(call->collective, *stage, phases[i], &cost);
        if (cost.us < least.us) {
            least = cost;
            best = phases[i];
        }
    }
    return best;
}

static void add_hierarchy(const cp_call *call, cp_phase *across, cp_cost *cost)
{
    cp_stage local = cp_local_stage(call);

    cp_add_neuron_launch(call, cost);
    cp_add_phases(call->collective, local, fastest_local(call, &local), cost);
    cp_add_phases(call->collective, cp_network_stage(call), across, cost);
}

static void mesh_cost(const cp_call *call, cp_cost *cost)
{
    add_hierarchy(call, cp_mesh_phase, cost);
}

static void rdh_cost(const cp_call *call, cp_cost *cost)
{
    add_hierarchy(call, cp_rdh_phase, cost);
}

static void ring_cost(const cp_call *call, cp_cost *cost)
{
    add_hierarchy(call, cp_ring_phase, cost);
}

static const char *obstacle(const cp_call *call)
{
    const cp_topology *topology = &call->comm->topology;

    if (topology->domains == 1 || topology->ranks_per_domain == 1)
        return "needs several ranks in each of several NeuronLink domains";
    return cp_group_obstacle(call);
}

static const char *rdh_obstacle(const cp_call *call)
{
    cp_stage across = cp_network_stage(call);

    return obstacle(call) ? obstacle(call) : cp_rdh_obstacle(&across);
}

/* The pattern within a domain follows the ranges of Neuron's guide to intra-node collectives. */
static void cut(const cp_cutting *cutting)
{
    cp_schedule_spec *spec = cutting->spec;

    cp_exchange_cut(cutting);
    spec->local = cutting->bytes < CP_MIB ? CP_LOCAL_MESH : CP_LOCAL_RDH;
    if (cutting->bytes > 56 * CP_MIB) {
        spec->local = CP_LOCAL_RING;
        spec->channels = cutting->link_rings;
    }
}

static cp_step_timing step_timing(const cp_timed_call *call)
{
    return call->schedule->spec.local == CP_LOCAL_RING
               ? cp_stream_step_timing(call, CP_COPY_ACCESSES)
               : cp_exchange_step_timing(call);
}

const cp_algorithm cp_neuron_hier_mesh = {
    .name = "hier_mesh",
    CP_NEURON_ALGORITHM,
    .collectives = CP_PHASED,
    .obstacle = obstacle,
    .cost = mesh_cost,
    .cut = cut,
    .step_timing = step_timing,
};

const cp_algorithm cp_neuron_hier_rdh = {
    .name = "hier_rdh",
    .traffic = CP_TRAFFIC_HALVING,
    CP_NEURON_ALGORITHM,
    .collectives = CP_PHASED,
    .obstacle = rdh_obstacle,
    .cost = rdh_cost,
    .cut = cut,
    .step_timing = step_timing,
};

const cp_algorithm cp_neuron_hier_ring = {
    .name = "hier_ring",
    .traffic = CP_TRAFFIC_RING,
    CP_NEURON_ALGORITHM,
    .collectives = CP_PHASED,
    .obstacle = obstacle,
    .cost = ring_cost,
    .cut = cut,
    .step_timing = step_timing,
};
