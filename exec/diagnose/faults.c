#include "exec/diagnose/faults.h"

#include <math.h>
#include <stdio.h>

#include "model/parameters.h"

#define GBIT_PER_S (CP_GB_PER_S / 8)
#define DESCRIBE(faulty, ...)                                                                      \
    (snprintf((faulty)->severity, sizeof(faulty)->severity, __VA_ARGS__) > 0)

enum {
    SOCKET_RATES = 22,
    SOCKET_LATENCIES = 4
};

/* Returns the factor of count steps. A step is a sixth of an octave, which is about how well a
 * bandwidth is known. */
static double steps(int count)
{
    return exp2(count / 6.0);
}

static bool uses_nccl(const cp_comm *comm)
{
    return comm->platform->hardware.runtime.kind == CP_RUNTIME_NCCL;
}

static bool uses_network(const cp_comm *comm)
{
    return comm->topology.domains > 1;
}

static bool uses_rdma(const cp_comm *comm)
{
    return uses_network(comm) && uses_nccl(comm) &&
           comm->platform->hardware.network.kind != CP_NETWORK_TCP;
}

static bool uses_gpudirect(const cp_comm *comm)
{
    return uses_network(comm) && uses_nccl(comm) && comm->platform->hardware.network.gpudirect;
}

static bool uses_nvls(const cp_comm *comm)
{
    return uses_nccl(comm) && comm->platform->hardware.scale_up.reduces;
}

static bool uses_scale_up(const cp_comm *comm)
{
    return comm->topology.ranks_per_domain > 1;
}

static bool always(const cp_comm *comm)
{
    (void)comm;
    return true;
}

/* TCP usually runs over one interface, at 3 to 400 Gb/s. The last rate keeps every NIC, and leaves
 * the limit to the host. */
static bool inject_sockets(int severity, cp_faulty_cluster *faulty)
{
    cp_hardware *hardware = &faulty->platform.hardware;
    double *host_rate = &faulty->profile.values[CP_NET_SOCKET_RATE];
    const int rate = severity / SOCKET_LATENCIES;

    hardware->network.kind = CP_NETWORK_TCP;
    hardware->network.gpudirect = hardware->network.ordered = hardware->network.reduces = false;
    hardware->network.eager_limit = hardware->network.stripe_size = 0;
    hardware->network.latency = severity % SOCKET_LATENCIES == 0
                                    ? hardware->network.latency
                                    : 20 * exp2(severity % SOCKET_LATENCIES);
    if (rate < SOCKET_RATES) {
        hardware->network.nics = 1;
        hardware->network.bandwidth = 3.125 * GBIT_PER_S * steps(2 * rate);
        *host_rate = fmax(*host_rate, hardware->network.bandwidth);
    }

    const double node_rate = fmin(*host_rate, hardware->network.nics * hardware->network.bandwidth);
    return DESCRIBE(faulty, "TCP at %s from each node", cp_format_rate(node_rate).text);
}

/* Reports range from half the speed to an eighteenth, so the host's rate is left open. Half of the
 * severities are the profile's own rate. */
static bool inject_no_gpudirect(int severity, cp_faulty_cluster *faulty)
{
    double *rate = &faulty->profile.values[CP_NET_HOST_RATE];

    faulty->platform.hardware.network.gpudirect = false;
    if (severity % 2)
        *rate = 8 * CP_GB_PER_S * steps(severity / 2);
    return DESCRIBE(faulty, "traffic staged in host memory at %s", cp_format_rate(*rate).text);
}

static bool inject_nics_missing(int severity, cp_faulty_cluster *faulty)
{
    int *nics = &faulty->platform.hardware.network.nics;
    const int all = *nics;
    const int left = severity < 7 ? all * (7 - severity) / 8 : all >> (unsigned)(severity - 3);
    const int before = severity < 8 ? all * (8 - severity) / 8 : 2 * left;

    *nics = left;
    return left >= 1 && left < before && DESCRIBE(faulty, "%d of %d NICs", left, all);
}

static bool inject_slow_network(int severity, cp_faulty_cluster *faulty)
{
    const double share = 1 / steps(severity + 1);

    faulty->platform.hardware.network.bandwidth *= share;
    return DESCRIBE(faulty, "NICs at %.0f%% of their rate", 100 * share);
}

static bool inject_high_latency(int severity, cp_faulty_cluster *faulty)
{
    double *latency = &faulty->platform.hardware.network.latency;

    *latency *= 1.5 * steps(2 * severity);
    return DESCRIBE(faulty, "a network latency of %s", cp_format_time(*latency).text);
}

static bool inject_no_nvls(int severity, cp_faulty_cluster *faulty)
{
    (void)severity;
    faulty->platform.hardware.scale_up.reduces = false;
    return DESCRIBE(faulty, "no reduction in the switch");
}

static bool inject_slow_scale_up(int severity, cp_faulty_cluster *faulty)
{
    const double share = 1 / steps(severity + 1);

    faulty->platform.hardware.scale_up.bandwidth *= share;
    faulty->platform.hardware.scale_up.between_nodes *= share;
    return DESCRIBE(faulty, "scale-up links at %.0f%% of their rate", 100 * share);
}

static bool inject_few_channels(int severity, cp_faulty_cluster *faulty)
{
    const int channels = (int)(1U << (unsigned)severity);
    const int asked = faulty->query.channels;

    faulty->query.channels = channels;
    return (asked <= 0 || channels < asked) &&
           DESCRIBE(faulty, "%d channel%s", channels, severity ? "s" : "");
}

/* The severities number every way to force an algorithm, a protocol or both. */
static bool inject_poor_algorithm(int severity, cp_faulty_cluster *faulty)
{
    const int number = severity / (CP_PROTOCOL_COUNT + 1);
    const int protocol = severity % (CP_PROTOCOL_COUNT + 1);
    cp_query *query = &faulty->query;
    const cp_algorithm *algorithm = number ? cp_algorithm_at((size_t)number - 1) : NULL;

    if (severity == 0 || (protocol && query->protocol_forced))
        return false;
    if (number && (!algorithm || query->pick == CP_PICK_FORCED ||
                   algorithm->runtime != faulty->platform.hardware.runtime.kind))
        return false;
    if (algorithm) {
        query->pick = CP_PICK_FORCED;
        query->algorithm = algorithm;
    }
    if (protocol) {
        query->protocol_forced = true;
        query->protocol = (cp_protocol)(protocol - 1);
    }
    return DESCRIBE(faulty, "%s%s%s at every size", algorithm ? algorithm->name : "",
                    algorithm && protocol ? "/" : "",
                    protocol ? cp_protocol_name(query->protocol) : "");
}

static const cp_fault faults[CP_FAULT_COUNT] = {
    [CP_FAULT_SOCKETS] = {"sockets", "TCP sockets in place of EFA or InfiniBand",
                          "Rerun with NCCL_DEBUG=INFO, and NCCL_NET set to the network you expect "
                          "(IB, or the plugin's name). NCCL then fails instead of falling back. On "
                          "EFA, look for 'Selected provider is efa'.",
                          3, (SOCKET_RATES + 1) * SOCKET_LATENCIES, uses_rdma, inject_sockets},
    [CP_FAULT_NO_GPUDIRECT] = {"gpudirect_off", "GPUDirect RDMA is off",
                               "Rerun with NCCL_DEBUG=INFO: every 'via NET/' line should have "
                               "GDRDMA. If not, check the peer-memory module or DMA-BUF support.",
                               1, 2 * 28, uses_gpudirect, inject_no_gpudirect},
    [CP_FAULT_NICS_MISSING] = {"nics_missing", "NICs are missing or unused",
                               "Count the devices inside the job on every node (fi_info -p efa, or "
                               "ibstat), and compare with network.nics.",
                               1, 10, uses_network, inject_nics_missing},
    [CP_FAULT_SLOW_NETWORK] =
        {"slow_network", "the paths to or between NICs are slow (ACS, link speed, congestion)",
         "Run ib_write_bw or fi_rma_bw on each NIC, from host and then GPU "
         "memory. Slow in both: cables or fabric. Slow from the GPU only: "
         "ACS, which should be off on bare metal, and set up with ATS in a VM.",
         1, 20, uses_network, inject_slow_network},
    [CP_FAULT_HIGH_LATENCY] = {"high_latency", "high latency in the network or its software",
                               "Run osu_latency between two of the nodes. If it is near "
                               "network.latency, suspect an old NCCL or plugin, or CPU binding.",
                               1, 24, uses_network, inject_high_latency},
    [CP_FAULT_NO_NVLS] =
        {"nvls_off", "NVLS is off, or ring is forced",
         "Rerun with NCCL_ALGO and NCCL_NVLS_ENABLE unset and NCCL_DEBUG=INFO, and "
         "look for 'NVLS multicast support is available'.",
         1, 1, uses_nvls, inject_no_nvls},
    [CP_FAULT_SLOW_SCALE_UP] = {"slow_scale_up", "links within a node are slow or unused",
                                "Run the test on each node alone. On a slow one, check the links "
                                "(nvidia-smi nvlink -s) and that NCCL_P2P_DISABLE is unset.",
                                0.5, 36, uses_scale_up, inject_slow_scale_up},
    [CP_FAULT_FEW_CHANNELS] = {"few_channels", "too few channels",
                               "Rerun with NCCL_MAX_NCHANNELS and NCCL_MAX_CTAS unset and "
                               "NCCL_DEBUG=INFO, and read the count of 'coll channels'.",
                               0.7, 5, uses_nccl, inject_few_channels},
    [CP_FAULT_POOR_ALGORITHM] = {"poor_algorithm", "a poor algorithm or protocol",
                                 "Rerun with NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=ENV,TUNING, and "
                                 "compare the 'Bytes -> Algo' lines, or nccom-test's "
                                 "algorithm column, with 'collplan plan'.",
                                 1, 32 * (CP_PROTOCOL_COUNT + 1), always, inject_poor_algorithm},
};

const cp_fault *cp_fault_at(cp_fault_id id)
{
    return &faults[id];
}
