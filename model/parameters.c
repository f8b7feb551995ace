#include "model/parameters.h"

#include <assert.h>

#include "base/units.h"
#include "model/cost.h"

#define MODEL_VERSION 2

/* Each gives the unit, then the initial, least and greatest values. */
#define RANGE(in, scale, first, least, most)                                                       \
    .unit = (in), .initial = (first) * (scale), .min = (least) * (scale), .max = (most) * (scale)
#define RATIO(...) RANGE(CP_UNIT_NONE, 1, __VA_ARGS__)
#define US(...) RANGE(CP_UNIT_TIME, 1, __VA_ARGS__)
#define GB_PER_S(...) RANGE(CP_UNIT_RATE, CP_GB_PER_S, __VA_ARGS__)
#define KIB(...) RANGE(CP_UNIT_SIZE, 1024.0, __VA_ARGS__)

/* These say which platforms share a value, and whether a published profile may depart from it. */
#define OF_ANY .owner = CP_OF_ANY
#define OF_ACCELERATOR .owner = CP_OF_ACCELERATOR
#define OF_NETWORK .owner = CP_OF_NETWORK
#define VARIES .varies = true

/* The initial values are round figures for a recent GPU and an RDMA network. They serve hardware
 * that has no profile, whose predictions say so. Changing one changes the meaning of stored
 * profiles that leave it out. */
static const cp_parameter parameters[] = {
    [CP_LAUNCH] = {"launch", US(5.5, 1, 200), "starting and ending a collective's kernel",
                   OF_ACCELERATOR, VARIES},
    [CP_LAUNCH_SIMPLE] = {"launch.simple", US(8, 0.1, 100), "Simple's extra start-up",
                          OF_ACCELERATOR, VARIES},
    [CP_LAUNCH_HOST] = {"launch.host", US(4.5, 0.5, 50),
                        "the time for a thread that drives several GPUs to enqueue on one", OF_ANY,
                        VARIES, .since = 2},
    [CP_LAUNCH_GRAPH] = {"launch.graph", US(4, 0.1, 30),
                         "what a call adds as a node of a CUDA graph", OF_ANY, .since = 2},
    [CP_SYMMETRIC_LATENCY] = {"symmetric.latency", US(5, 0.5, 50),
                              "the barriers of a symmetric kernel", OF_ANY, .since = 2},
    [CP_LAUNCH_NET] = {"launch.net", US(5, 0.1, 200), "waking the network proxy", OF_NETWORK,
                       VARIES},

    [CP_SCALE_UP_HOP] = {"scale_up.hop.ll", US(0.8, 0.3, 10), "a step between GPUs of a domain",
                         OF_ACCELERATOR, VARIES},
    [CP_SCALE_UP_HOP_LL128] = {"scale_up.hop.ll128", US(2.5, 0.5, 15), "the same, in LL128",
                               OF_ACCELERATOR, VARIES},
    [CP_SCALE_UP_HOP_SIMPLE] = {"scale_up.hop.simple", US(5, 1, 30), "the same, in Simple",
                                OF_ACCELERATOR, VARIES},
    [CP_SCALE_UP_EFFICIENCY] = {"scale_up.efficiency", RATIO(0.8, 0.2, 1),
                                "the share of the scale-up link's rate that carries data",
                                OF_ACCELERATOR, VARIES},
    [CP_SCALE_UP_SKEW] = {"scale_up.skew", US(4, 0.01, 100),
                          "how fast channels that share that link drift apart", OF_ACCELERATOR},
    [CP_PCIE_EFFICIENCY] = {"pcie.efficiency", RATIO(0.6, 0.05, 1),
                            "the share of a PCIe link's rate that carries data between two GPUs",
                            OF_ANY, .since = 2},
    [CP_PCIE_HOST] = {"pcie.host", RATIO(0.7, 0.01, 20),
                      "the time that many GPUs add to that, as they share the way through the host",
                      OF_ANY, .since = 2},

    [CP_NET_HOP] = {"net.hop", RATIO(0.8, 0.1, 30),
                    "a network hop in LL, as a multiple of network.latency", OF_NETWORK, VARIES},
    [CP_NET_HOP_LL128] = {"net.hop.ll128", US(2, 0.1, 100), "what LL128 adds to that", OF_NETWORK,
                          VARIES},
    [CP_NET_HOP_SIMPLE] = {"net.hop.simple", US(6, 0.1, 100), "what Simple adds to that",
                           OF_NETWORK, VARIES},
    [CP_NET_CREDIT] = {"net.credit.ll", RATIO(0.7, 0.05, 30),
                       "freeing a buffer slot, as a multiple of network.latency", OF_NETWORK,
                       VARIES},
    [CP_NET_CREDIT_LL128] = {"net.credit.ll128", RATIO(0.7, 0.05, 30), "the same, in LL128",
                             OF_NETWORK, VARIES},
    [CP_NET_CREDIT_SIMPLE] = {"net.credit.simple", RATIO(0.7, 0.05, 30), "the same, in Simple",
                              OF_NETWORK, VARIES},
    [CP_NET_RAMP] = {"net.ramp.ll", US(3, 0.1, 100), "what a hop adds once it takes many packets",
                     OF_NETWORK, VARIES},
    [CP_NET_RAMP_LL128] = {"net.ramp.ll128", US(5, 0.1, 100), "the same, in LL128", OF_NETWORK,
                           VARIES},
    [CP_NET_RAMP_SIMPLE] = {"net.ramp.simple", US(12, 0.1, 150), "the same, in Simple", OF_NETWORK,
                            VARIES},
    [CP_NET_RAMP_SIZE] = {"net.ramp_size", KIB(24, 2, 512), "the message size of that ramp",
                          OF_NETWORK, VARIES},
    [CP_NET_RENDEZVOUS] = {"net.rendezvous", RATIO(0.03, 0.005, 2),
                           "the multiple of network.latency paid above the eager limit",
                           OF_NETWORK},
    [CP_NET_MESSAGE] = {"net.message.ll", US(1.2, 0.1, 20), "an adapter's time for each message",
                        OF_NETWORK, VARIES},
    [CP_NET_MESSAGE_LL128] = {"net.message.ll128", US(1.2, 0.1, 20), "the same, in LL128",
                              OF_NETWORK, VARIES},
    [CP_NET_MESSAGE_SIMPLE] = {"net.message.simple", US(1.2, 0.1, 20), "the same, in Simple",
                               OF_NETWORK, VARIES},
    [CP_NET_QUEUEING] = {"net.queueing", RATIO(0.2, 0.01, 1),
                         "the share of other channels' messages that a message waits behind",
                         OF_NETWORK, VARIES},
    [CP_NET_POSTING] = {"net.posting", RATIO(0.2, 0.01, 1), "and of the time to post them",
                        OF_NETWORK, VARIES},
    [CP_NET_EFFICIENCY] = {"net.efficiency", RATIO(0.95, 0.3, 1),
                           "the share of an adapter's rate that carries data", OF_NETWORK, VARIES},
    [CP_NET_HOST_RATE] = {"net.host_rate", GB_PER_S(80, 5, 120),
                          "a node's rate for traffic staged in host memory", OF_NETWORK, VARIES},
    [CP_NET_SOCKET_RATE] = {"net.socket_rate", GB_PER_S(10, 0.2, 60),
                            "the same through the kernel's TCP", OF_NETWORK},

    [CP_RING_RATE] = {"ring.rate.ll", GB_PER_S(12, 2, 40), "one ring channel, within a domain",
                      OF_ACCELERATOR},
    [CP_RING_RATE_LL128] = {"ring.rate.ll128", GB_PER_S(28, 8, 80), "the same, in LL128",
                            OF_ACCELERATOR},
    [CP_RING_RATE_SIMPLE] = {"ring.rate.simple", GB_PER_S(36, 10, 120), "the same, in Simple",
                             OF_ACCELERATOR},
    [CP_RING_NET_RATE] = {"ring.net_rate.ll", GB_PER_S(8, 1, 40), "one ring channel, at a NIC",
                          OF_ACCELERATOR},
    [CP_RING_NET_RATE_LL128] = {"ring.net_rate.ll128", GB_PER_S(30, 5, 80), "the same, in LL128",
                                OF_ACCELERATOR},
    [CP_RING_NET_RATE_SIMPLE] = {"ring.net_rate.simple", GB_PER_S(32, 5, 150),
                                 "the same, in Simple", OF_ACCELERATOR},
    [CP_RING_CONTENTION] = {"ring.contention", RATIO(1.5, 0.05, CP_MOST_CONTENTION),
                            "how much limits that nearly bind slow a ring", OF_ANY},
    [CP_CHAIN_EXPOSED] = {"ring.chain_exposed", RATIO(0.2, 0.02, 1),
                          "the share of a broadcast's fill that the next call does not hide",
                          OF_ANY},

    [CP_TREE_RATE] = {"tree.rate.ll", GB_PER_S(3.5, 0.5, 30), "one tree channel, with one child",
                      OF_ACCELERATOR},
    [CP_TREE_RATE_LL128] = {"tree.rate.ll128", GB_PER_S(13, 3, 60), "the same, in LL128",
                            OF_ACCELERATOR, VARIES},
    [CP_TREE_RATE_SIMPLE] = {"tree.rate.simple", GB_PER_S(17, 3, 80), "the same, in Simple",
                             OF_ACCELERATOR, VARIES},
    [CP_TREE_HOP] = {"tree.hop.ll", US(0.8, 0.3, 10), "passing data on to the next GPU of a chain",
                     OF_ACCELERATOR},
    [CP_TREE_HOP_LL128] = {"tree.hop.ll128", US(1.2, 0.5, 15), "the same, in LL128",
                           OF_ACCELERATOR},
    [CP_TREE_HOP_SIMPLE] = {"tree.hop.simple", US(3, 1, 30), "the same, in Simple", OF_ACCELERATOR},
    [CP_TREE_FAN] = {"tree.fan", RATIO(0.4, 0.02, 1), "the work that each further child adds",
                     OF_ANY, VARIES},
    [CP_TREE_CHAIN_RATE] = {"tree.chain_rate", GB_PER_S(28, 5, 150),
                            "one Simple channel along the chain within a domain", OF_ACCELERATOR},
    [CP_TREE_LEVEL] = {"tree.level", US(1, 0.05, 50), "a tree level's extra latency", OF_NETWORK,
                       VARIES},
    [CP_TREE_OVERLAP] = {"tree.overlap", RATIO(0.3, 0.01, 0.9),
                         "the share of the first step that the latency of the levels hides", OF_ANY,
                         .since = 2},
    [CP_TREE_EFFICIENCY] = {"tree.efficiency", RATIO(0.9, 0.2, 1),
                            "what is left of an adapter's rate with several peers", OF_NETWORK,
                            VARIES},
    [CP_TREE_CONTENTION] = {"tree.contention", RATIO(0.8, 0.05, CP_MOST_CONTENTION),
                            "how much limits that nearly bind slow a tree", OF_ANY},

    [CP_NVLS_LATENCY] = {"nvls.latency", US(5, 2, 80), "scatter, switch reduction and gather",
                         OF_ACCELERATOR},
    [CP_NVLS_PEER] = {"nvls.peer", US(0.2, 0.005, 3), "what each rank of the domain adds to that",
                      OF_ACCELERATOR, .since = 2},
    [CP_NVLS_STEP] = {"nvls.step", US(8, 0.1, 30), "a channel's synchronisation for each chunk",
                      OF_ACCELERATOR},
    [CP_NVLS_HEAD] = {"nvls.head", US(0.2, 0.005, 3), "what each head adds to that", OF_ACCELERATOR,
                      .since = 2},
    [CP_NVLS_FILL] = {"nvls.fill", RATIO(0.3, 0.01, 2),
                      "the further steps that an all-reduce takes to fill its pipeline",
                      OF_ACCELERATOR, .since = 2},
    [CP_NVLS_RATE] = {"nvls.rate", GB_PER_S(30, 8, 200), "one channel's scatter and gather",
                      OF_ACCELERATOR},
    [CP_NVLS_EFFICIENCY] = {"nvls.efficiency", RATIO(0.64, 0.2, 0.75),
                            "the share of the scale-up link's rate that multicast gets",
                            OF_ACCELERATOR},

    [CP_NVLS_TREE_LATENCY] = {"nvls_tree.latency", US(12, 1, 200), "as nvls.latency, with a tree",
                              OF_ACCELERATOR},
    [CP_NVLS_TREE_LEVEL] = {"nvls_tree.level", RATIO(0.1, 0.005, 1),
                            "the share that waiting for the slowest head adds to a level", OF_ANY,
                            .since = 2},
    [CP_NVLS_TREE_RATE] = {"nvls_tree.rate", GB_PER_S(80, 8, 200),
                           "in model 1, as nvls.rate, with a tree"},
    [CP_NVLS_TREE_HEAD] =
        {"nvls_tree.head", US(1, 0.01, 20),
         "what each head adds to a step, as their trees return at different times", OF_ACCELERATOR,
         .since = 2},
    [CP_NVLS_TREE_RACK_SHARE] =
        {"nvls_tree.rack_share", RATIO(0.5, 0.05, 1),
         "in model 1, the share of an adapter that a head gets across racks"},

    [CP_PAT_STEP] = {"pat.step", US(2, 0.1, 20), "PAT's bookkeeping for each chunk", OF_ANY},
    [CP_PAT_OVERLAP] = {"pat.overlap", RATIO(0.5, 0.01, 1),
                        "the share of its latency that hides the stream of chunks", OF_ANY,
                        .since = 2},
    [CP_COLLNET_LATENCY] = {"collnet.latency", US(15, 1, 200), "a reduction in the network",
                            OF_ANY},
    [CP_COLLNET_DIRECT_RATE] = {"collnet.direct_rate", GB_PER_S(40, 5, 200),
                                "one channel's scatter and gather in CollNet direct", OF_ANY,
                                .since = 2},

    [CP_P2P_LAUNCH] = {"p2p.launch", US(6.5, 1, 200), "starting and ending a send/receive kernel",
                       OF_ACCELERATOR, VARIES},
    [CP_P2P_PEER] = {"p2p.peer", US(0.25, 0.02, 5), "setting up each peer in the domain",
                     OF_ACCELERATOR},
    [CP_P2P_ENQUEUE] = {"p2p.enqueue", US(0.5, 0.02, 5),
                        "the host's time for each peer of an all-to-all", OF_ANY, VARIES,
                        .since = 2},
    [CP_P2P_SIMPLE] = {"p2p.simple", US(3, 0.1, 60), "Simple's extra handshake", OF_ACCELERATOR},
    [CP_P2P_RATE] = {"p2p.rate", GB_PER_S(22, 5, 80), "one send on one channel", OF_ACCELERATOR},
    [CP_P2P_RATE_LL] = {"p2p.rate.ll", GB_PER_S(5, 0.5, 30), "the same, in LL", OF_ACCELERATOR,
                        .since = 2},
    [CP_P2P_NET_PEER] = {"p2p.net_peer", US(2.5, 0.1, 50), "the proxy's time for each remote peer",
                         OF_NETWORK, VARIES},
    [CP_P2P_NET_CHUNK] = {"p2p.net_chunk", US(2, 0.05, 50), "a channel's pause between chunks",
                          OF_NETWORK},
    [CP_P2P_NET_EFFICIENCY] = {"p2p.net_efficiency", RATIO(0.93, 0.2, 1),
                               "what is left of an adapter's rate in an all-to-all", OF_NETWORK,
                               VARIES},
    [CP_P2P_CONTENTION] = {"p2p.contention", RATIO(1.5, 0.05, CP_MOST_CONTENTION),
                           "how much the proxy's work slows a transfer that it overlaps", OF_ANY},

    [CP_NEURON_STEP] = {"neuron.step", US(1.5, 0.3, 50), "one step of a ring on NeuronLink",
                        OF_ACCELERATOR, VARIES},
    [CP_NEURON_LAUNCH] = {"neuron.launch", RATIO(3, 0.3, 30), "starting a collective, in steps",
                          OF_ACCELERATOR, VARIES},
    [CP_NEURON_HANDSHAKE] = {"neuron.handshake", RATIO(0.02, 0.001, 1),
                             "what each other rank of the domain adds to that, in steps",
                             .since = 2, OF_ANY},
    [CP_NEURON_EXCHANGE] = {"neuron.exchange", RATIO(2, 0.5, 60),
                            "one round of mesh or RDH with its barrier, in steps", OF_ACCELERATOR,
                            VARIES},
    [CP_NEURON_NODE_HOP] = {"neuron.node_hop", RATIO(2, 0.1, 20),
                            "reaching another node of the domain, in steps", OF_ACCELERATOR,
                            VARIES},
    [CP_NEURON_PEER] = {"neuron.peer", RATIO(0.02, 0.001, 2), "each peer of a round, in steps",
                        OF_ACCELERATOR, VARIES},
    [CP_NEURON_STREAM_EFFICIENCY] = {"neuron.stream_efficiency", RATIO(0.7, 0.05, 1),
                                     "the share of the memory's rate that a ring gets",
                                     OF_ACCELERATOR, VARIES},
    [CP_NEURON_EXCHANGE_EFFICIENCY] = {"neuron.exchange_efficiency", RATIO(0.5, 0.05, 1),
                                       "the same for a round of mesh or RDH", OF_ACCELERATOR,
                                       VARIES},
    [CP_NEURON_REDUCE] = {"neuron.reduce", RATIO(1.3, 1, 3), "the work of adding over copying",
                          OF_ANY},
    [CP_NEURON_LINK_EFFICIENCY] = {"neuron.link_efficiency", RATIO(0.85, 0.1, 1),
                                   "the share of NeuronLink's rate that carries data",
                                   OF_ACCELERATOR, VARIES},
    [CP_NEURON_ROUTED_EFFICIENCY] = {"neuron.routed_efficiency", RATIO(0.5, 0.1, 1),
                                     "what is left of that when a torus routes to every chip",
                                     OF_ACCELERATOR, VARIES},
    [CP_NEURON_ALLTOALL_EFFICIENCY] = {"neuron.alltoall_efficiency", RATIO(0.5, 0.03, 1),
                                       "what is left of it in an all-to-all", OF_ACCELERATOR,
                                       VARIES},
    [CP_NEURON_GROUP_OVERLAP] =
        {"neuron.group_overlap", RATIO(0.7, 0.05, 1),
         "the share of a group's latency in which the chip's other groups send", .since = 2,
         OF_ANY},
    [CP_NEURON_NET_LATENCY_SHARE] = {"neuron.net_latency_share", RATIO(1, 0.3, 30),
                                     "the multiple of network.latency that a hop pays", OF_ANY},
    [CP_NEURON_NET_EFFICIENCY] = {"neuron.net_efficiency", RATIO(0.85, 0.1, 1),
                                  "the share of an adapter's rate that carries data", OF_ANY},

    [CP_TACTIC_PEER] = {"tactic.peer", US(0.1, 0.005, 2), "what each peer adds to a round"},
    [CP_TACTIC_KERNEL] = {"tactic.kernel", US(1, 0.2, 10),
                          "one more small kernel: a copy or a norm"},
    [CP_TACTIC_MEMORY_EFFICIENCY] = {"tactic.memory_efficiency", RATIO(0.8, 0.2, 1),
                                     "the share of the memory's rate that such a kernel gets"},
    [CP_TACTIC_HOST] = {"tactic.host", US(0.1, 0.1, 500),
                        "the host's time for each call, which a CUDA graph hides"},
    [CP_ONESHOT_LATENCY] = {"oneshot.latency", US(3.5, 0.5, 50),
                            "launching the Lamport kernel and polling once"},
    [CP_ONESHOT_EFFICIENCY] = {"oneshot.efficiency", RATIO(0.7, 0.1, 1),
                               "the share of the scale-up link's rate that it gets"},
    [CP_ONESHOT_RATE] = {"oneshot.rate", GB_PER_S(1500, 50, 10000),
                         "its own pass over the message"},
    [CP_ONESHOT_PULL_LATENCY] = {"oneshot_pull.latency", US(5, 0.5, 50),
                                 "the launch and two barriers"},
    [CP_ONESHOT_PULL_EFFICIENCY] = {"oneshot_pull.efficiency", RATIO(0.8, 0.1, 1),
                                    "its share of the link's rate"},
    [CP_ONESHOT_PULL_RATE] = {"oneshot_pull.rate", GB_PER_S(300, 30, 10000),
                              "its own pass over the message"},
    [CP_TWOSHOT_LATENCY] = {"twoshot.latency", US(12, 1, 80), "the launch and three barriers"},
    [CP_TWOSHOT_EFFICIENCY] = {"twoshot.efficiency", RATIO(0.75, 0.1, 1),
                               "its share of the link's rate"},
    [CP_TWOSHOT_RATE] = {"twoshot.rate", GB_PER_S(600, 30, 10000), "its own pass over the message"},
    [CP_SYMM_MEM_LATENCY] = {"twoshot_symm_mem.latency", US(12, 1, 80),
                             "the launch and its barriers"},
    [CP_SYMM_MEM_EFFICIENCY] = {"twoshot_symm_mem.efficiency", RATIO(0.6, 0.1, 1),
                                "its share of the link's rate"},
    [CP_MULTIMEM_LATENCY] = {"multimem.latency", US(9, 1, 80), "the launch and its barriers"},
    [CP_MULTIMEM_EFFICIENCY] = {"multimem.efficiency", RATIO(0.6, 0.1, 1),
                                "its share of the link's rate"},
    [CP_NCCL_SYMMETRIC_SHARE] = {"nccl_symmetric.share", RATIO(1, 0.1, 3),
                                 "its time on registered windows, over plain NCCL's"},

    [CP_HOST_LATENCY] = {"host.latency", US(0.5, 0.01, 100000), "a small message within a node"},
    [CP_HOST_MESSAGE] = {"host.message", RATIO(0.5, 0.01, 2),
                         "each further message of a round, in latencies"},
    [CP_HOST_LINK] = {"host.link.4k", RATIO(1, 0.001, 1000),
                      "the multiple of its rate that a link gives 4 KiB"},
    [CP_HOST_LINK + 1] = {"host.link.32k", RATIO(1, 0.001, 1000), "the same, for 32 KiB"},
    [CP_HOST_LINK + 2] = {"host.link.256k", RATIO(1, 0.001, 1000), "the same, for 256 KiB"},
    [CP_HOST_LINK + 3] = {"host.link.2m", RATIO(1, 0.001, 1000), "the same, for 2 MiB"},
    [CP_HOST_LINK + 4] = {"host.link.16m", RATIO(1, 0.001, 1000), "the same, for 16 MiB"},
    [CP_HOST_REDUCE] = {"host.reduce.4k", GB_PER_S(10, 0.001, 10000),
                        "a rank's rate of adding 4 KiB"},
    [CP_HOST_REDUCE + 1] = {"host.reduce.32k", GB_PER_S(10, 0.001, 10000), "the same, for 32 KiB"},
    [CP_HOST_REDUCE + 2] = {"host.reduce.256k", GB_PER_S(10, 0.001, 10000),
                            "the same, for 256 KiB"},
    [CP_HOST_REDUCE + 3] = {"host.reduce.2m", GB_PER_S(10, 0.001, 10000), "the same, for 2 MiB"},
    [CP_HOST_REDUCE + 4] = {"host.reduce.16m", GB_PER_S(10, 0.001, 10000), "the same, for 16 MiB"},
    [CP_HOST_COPY] = {"host.copy.4k", GB_PER_S(10, 0.001, 10000), "a rank's rate of copying 4 KiB"},
    [CP_HOST_COPY + 1] = {"host.copy.32k", GB_PER_S(10, 0.001, 10000), "the same, for 32 KiB"},
    [CP_HOST_COPY + 2] = {"host.copy.256k", GB_PER_S(10, 0.001, 10000), "the same, for 256 KiB"},
    [CP_HOST_COPY + 3] = {"host.copy.2m", GB_PER_S(10, 0.001, 10000), "the same, for 2 MiB"},
    [CP_HOST_COPY + 4] = {"host.copy.16m", GB_PER_S(10, 0.001, 10000), "the same, for 16 MiB"},
    [CP_HOST_FORWARD] = {"host.forward.4k", GB_PER_S(10000, 0.001, 10000),
                         "the extra pass to send data just written, in a buffer of 4 KiB"},
    [CP_HOST_FORWARD + 1] = {"host.forward.32k", GB_PER_S(10000, 0.001, 10000),
                             "the same, for 32 KiB"},
    [CP_HOST_FORWARD + 2] = {"host.forward.256k", GB_PER_S(10000, 0.001, 10000),
                             "the same, for 256 KiB"},
    [CP_HOST_FORWARD + 3] = {"host.forward.2m", GB_PER_S(10000, 0.001, 10000),
                             "the same, for 2 MiB"},
    [CP_HOST_FORWARD + 4] = {"host.forward.16m", GB_PER_S(10000, 0.001, 10000),
                             "the same, for 16 MiB"},
};

static_assert(CP_COUNT(parameters) == CP_PARAMETER_COUNT, "a parameter has no row");
static_assert(CP_PARAMETER_COUNT <= CP_MAX_PARAMETERS, "a profile cannot hold every parameter");

size_t cp_family_of(size_t parameter)
{
    static const size_t firsts[] = {0, CP_FIRST_NEURON_PARAMETER, CP_FIRST_TACTIC_PARAMETER,
                                    CP_FIRST_HOST_PARAMETER};
    size_t family = 0;

    for (size_t i = 0; i < CP_COUNT(firsts) && firsts[i] <= parameter; i++)
        family = firsts[i];
    return family;
}

size_t cp_family_of_runtime(cp_runtime_kind runtime)
{
    static const size_t families[] = {[CP_RUNTIME_NCCL] = 0,
                                      [CP_RUNTIME_NEURON] = CP_FIRST_NEURON_PARAMETER,
                                      [CP_RUNTIME_HOST] = CP_FIRST_HOST_PARAMETER};

    return families[runtime];
}

const cp_profile_schema *cp_model_schema(void)
{
    static const cp_profile_schema schema = {.shared_since = 2,
                                             .model_version = MODEL_VERSION,
                                             .parameters = parameters,
                                             .count = CP_COUNT(parameters)};

    return &schema;
}
