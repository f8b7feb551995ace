/* The model's parameters: what a profile holds. parameters.c says what each one means. */
#ifndef COLLPLAN_MODEL_PARAMETERS_H
#define COLLPLAN_MODEL_PARAMETERS_H

#include "model/algorithms/host/sizes.h"
#include "model/comm.h"

/* Declares one parameter for each protocol, so that name + protocol picks it. */
#define CP_BY_PROTOCOL(name) name, name##_LL128, name##_SIMPLE

typedef enum {
    /* Runs on one node determine these parameters. They depend on the accelerator. */
    CP_LAUNCH,
    CP_LAUNCH_SIMPLE,
    CP_LAUNCH_HOST,
    CP_LAUNCH_GRAPH,
    CP_SYMMETRIC_LATENCY,
    CP_BY_PROTOCOL(CP_SCALE_UP_HOP),
    CP_SCALE_UP_EFFICIENCY,
    CP_SCALE_UP_SKEW,
    CP_PCIE_EFFICIENCY,
    CP_PCIE_HOST,
    CP_BY_PROTOCOL(CP_RING_RATE),
    CP_RING_REDUCE,
    CP_CHAIN_EXPOSED,
    CP_NVLS_LATENCY,
    CP_NVLS_PEER,
    CP_NVLS_STEP,
    CP_NVLS_HEAD,
    CP_NVLS_FILL,
    CP_NVLS_RATE,
    CP_NVLS_EFFICIENCY,
    CP_P2P_LAUNCH,
    CP_P2P_PEER,
    CP_P2P_ENQUEUE,
    CP_P2P_SIMPLE,
    CP_P2P_RATE,
    CP_P2P_RATE_LL,

    /* Only runs across nodes determine these parameters. They depend on the network. */
    CP_FIRST_NETWORK_PARAMETER,
    CP_LAUNCH_NET = CP_FIRST_NETWORK_PARAMETER,
    CP_BY_PROTOCOL(CP_NET_HOP),
    CP_BY_PROTOCOL(CP_NET_CREDIT),
    CP_BY_PROTOCOL(CP_NET_RAMP),
    CP_NET_RAMP_SIZE,
    CP_NET_RENDEZVOUS,
    CP_BY_PROTOCOL(CP_NET_MESSAGE),
    CP_NET_QUEUEING,
    CP_NET_POSTING,
    CP_NET_EFFICIENCY,
    CP_NET_HOST_RATE,
    CP_NET_SOCKET_RATE,
    CP_BY_PROTOCOL(CP_RING_NET_RATE),
    CP_RING_CONTENTION,
    CP_BY_PROTOCOL(CP_TREE_RATE),
    CP_BY_PROTOCOL(CP_TREE_HOP),
    CP_TREE_FAN,
    CP_TREE_CHAIN_RATE,
    CP_TREE_LEVEL,
    CP_TREE_OVERLAP,
    CP_TREE_EFFICIENCY,
    CP_TREE_CONTENTION,
    CP_NVLS_TREE_LATENCY,
    CP_NVLS_TREE_LEVEL,
    CP_NVLS_TREE_RATE,
    CP_NVLS_TREE_HEAD,
    CP_NVLS_TREE_RACK_SHARE,
    CP_PAT_STEP,
    CP_PAT_OVERLAP,
    CP_COLLNET_LATENCY,
    CP_COLLNET_DIRECT_RATE,
    CP_P2P_NET_PEER,
    CP_P2P_NET_CHUNK,
    CP_P2P_NET_EFFICIENCY,
    CP_P2P_CONTENTION,

    /* Each further family is a model of its own, and reads none of the above. */
    CP_FIRST_NEURON_PARAMETER,
    CP_NEURON_STEP = CP_FIRST_NEURON_PARAMETER,
    CP_NEURON_LAUNCH,
    CP_NEURON_HANDSHAKE,
    CP_NEURON_EXCHANGE,
    CP_NEURON_NODE_HOP,
    CP_NEURON_PEER,
    CP_NEURON_STREAM_EFFICIENCY,
    CP_NEURON_EXCHANGE_EFFICIENCY,
    CP_NEURON_REDUCE,
    CP_NEURON_LINK_EFFICIENCY,
    CP_NEURON_ROUTED_EFFICIENCY,
    CP_NEURON_ALLTOALL_EFFICIENCY,
    CP_NEURON_GROUP_OVERLAP,
    CP_NEURON_NET_LATENCY_SHARE,
    CP_NEURON_NET_EFFICIENCY,

    /* The tactics read these from cp_comm.tactics. */
    CP_FIRST_TACTIC_PARAMETER,
    CP_TACTIC_PEER = CP_FIRST_TACTIC_PARAMETER,
    CP_TACTIC_KERNEL,
    CP_TACTIC_MEMORY_EFFICIENCY,
    CP_TACTIC_HOST,
    CP_ONESHOT_LATENCY,
    CP_ONESHOT_EFFICIENCY,
    CP_ONESHOT_RATE,
    CP_ONESHOT_PULL_LATENCY,
    CP_ONESHOT_PULL_EFFICIENCY,
    CP_ONESHOT_PULL_RATE,
    CP_TWOSHOT_LATENCY,
    CP_TWOSHOT_EFFICIENCY,
    CP_TWOSHOT_RATE,
    CP_SYMM_MEM_LATENCY,
    CP_SYMM_MEM_EFFICIENCY,
    CP_MULTIMEM_LATENCY,
    CP_MULTIMEM_EFFICIENCY,
    CP_NCCL_SYMMETRIC_SHARE,

    CP_FIRST_HOST_PARAMETER,
    CP_HOST_LATENCY = CP_FIRST_HOST_PARAMETER,
    CP_HOST_MESSAGE,
    CP_HOST_LINK, /* this and the next three have a value for each of cp_host_size() */
    CP_HOST_REDUCE = CP_HOST_LINK + CP_HOST_SIZES,
    CP_HOST_COPY = CP_HOST_REDUCE + CP_HOST_SIZES,
    CP_HOST_FORWARD = CP_HOST_COPY + CP_HOST_SIZES,
    CP_LAST_HOST_PARAMETER = CP_HOST_FORWARD + CP_HOST_SIZES - 1,

    CP_PARAMETER_COUNT
} cp_parameter_id;

/* Returns the first parameter of the family that holds a parameter. A profile is fitted to one
 * family. */
size_t cp_family_of(size_t parameter);

/* Returns the first parameter of the family that a runtime's collectives read. */
size_t cp_family_of_runtime(cp_runtime_kind runtime);

/* A stored profile keeps the formulas that it was fitted with. Most additions need no test of the
 * version, because their parameters are 0 in an earlier profile. */
static inline bool cp_since_model_2(const cp_comm *comm)
{
    return comm->profile->model_version >= 2;
}

static inline double cp_value(const cp_comm *comm, cp_parameter_id id)
{
    return comm->profile->values[id];
}

/* Returns one protocol's value of a parameter that was declared with CP_BY_PROTOCOL. */
static inline double cp_value_for(const cp_comm *comm, cp_parameter_id id, cp_protocol protocol)
{
    return comm->profile->values[(size_t)id + (size_t)protocol];
}

#endif
