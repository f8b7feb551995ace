#include "model/algorithm.h"

extern const cp_algorithm cp_tree, cp_ring, cp_collnet_direct, cp_collnet_chain, cp_nvls,
    cp_nvls_tree, cp_pat, cp_p2p;
extern const cp_algorithm cp_neuron_single_step_mesh, cp_neuron_mesh, cp_neuron_rdh,
    cp_neuron_kangaring, cp_neuron_ring, cp_neuron_hier_mesh, cp_neuron_hier_rdh,
    cp_neuron_hier_ring, cp_neuron_p2p;
extern const cp_algorithm cp_host_ring, cp_host_tree, cp_host_rdh, cp_host_pat, cp_host_mesh,
    cp_host_single_step_mesh, cp_host_kangaring, cp_host_hier_ring, cp_host_hier_rdh,
    cp_host_hier_mesh, cp_host_p2p;

/* The order settles ties. NCCL's come in its own. */
static const cp_algorithm *const algorithms[] = {
    &cp_tree,
    &cp_ring,
    &cp_collnet_direct,
    &cp_collnet_chain,
    &cp_nvls,
    &cp_nvls_tree,
    &cp_pat,
    &cp_p2p,

    &cp_neuron_single_step_mesh,
    &cp_neuron_mesh,
    &cp_neuron_rdh,
    &cp_neuron_kangaring,
    &cp_neuron_ring,
    &cp_neuron_hier_mesh,
    &cp_neuron_hier_rdh,
    &cp_neuron_hier_ring,
    &cp_neuron_p2p,

    &cp_host_ring,
    &cp_host_tree,
    &cp_host_rdh,
    &cp_host_pat,
    &cp_host_mesh,
    &cp_host_single_step_mesh,
    &cp_host_kangaring,
    &cp_host_hier_ring,
    &cp_host_hier_rdh,
    &cp_host_hier_mesh,
    &cp_host_p2p,
};

const cp_algorithm *cp_algorithm_at(size_t index)
{
    return index < CP_COUNT(algorithms) ? algorithms[index] : NULL;
}

const char *cp_protocol_obstacle(const cp_comm *comm, cp_protocol protocol)
{
    const cp_hardware *hardware = &comm->platform->hardware;

    if (protocol == CP_SIMPLE)
        return NULL;
    /* aws-ofi-nccl then sets NCCL_PROTO=simple for the whole process, even on one node. */
    if (comm->nccl.simple_only)
        return hardware->network.ordered
                   ? "on EFA it needs GPUDirect RDMA (network.gpudirect)"
                   : "the network does not deliver 128-byte blocks in order (network.ordered)";
    if (protocol == CP_LL128 && !comm->nccl.ll128_safe)
        return "a link on the way could split its 128-byte stores and corrupt data";
    return NULL;
}

const char *cp_obstacle(const cp_algorithm *algorithm, const cp_call *call)
{
    if (algorithm->runtime != call->comm->platform->hardware.runtime.kind)
        return "belongs to another runtime";
    if (!(algorithm->collectives & CP_BIT(call->collective)))
        return "does not implement this collective";
    if (!(algorithm->protocols & CP_BIT(call->protocol)))
        return "does not implement this protocol";
    const cp_run_settings *settings = &call->comm->settings;

    if (algorithm->runtime == CP_RUNTIME_NCCL && !algorithm->tactic &&
        algorithm->nccl != CP_NCCL_NONE) {
        if (settings->algorithms_off[call->collective] & CP_BIT(algorithm->nccl))
            return "NCCL_ALGO leaves it out";
        if (settings->protocols_off[call->collective] & CP_BIT(call->protocol))
            return "NCCL_PROTO leaves it out";
        if (settings->nvls_off &&
            (algorithm->nccl == CP_NCCL_NVLS || algorithm->nccl == CP_NCCL_NVLS_TREE))
            return "NCCL_NVLS_ENABLE is 0";
    }
    const char *obstacle = cp_protocol_obstacle(call->comm, call->protocol);

    if (!obstacle && call->comm->topology.tiers.forwards)
        obstacle = cp_tiers_obstacle(&call->comm->topology, call->collective);
    return obstacle ? obstacle : algorithm->obstacle(call);
}
