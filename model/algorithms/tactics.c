/* The all-reduce tactics, for N ranks and S bytes. Each is a latency, a transfer over the scale-up
 * link, and the kernel's own pass over the data:
 *
 *   oneshot           Writes all S bytes to every peer and polls for theirs (Lamport): no barrier,
 *                     and (N - 1) S on the link.
 *   oneshot_pull      A barrier, a read of every peer's S bytes, a barrier: (N - 1) S.
 *   twoshot           Sums its share from every peer, then spreads it: 2 S (N - 1) / N.
 *   twoshot_symm_mem  The same in PyTorch's symmetric memory, with a copy in and out.
 *   multimem          The switch sums each share and multicasts it: S + S / N, and the two copies.
 *   mnnvl             Lamport over multicast, across the nodes of an NVLink domain: N S in one
 *                     round while that is at most 512 KiB, else 2 S in two.
 *   nccl_symmetric    NCCL's own pick, and the two copies. */
#include <math.h>

#include "base/units.h"
#include "model/algorithms/step_timing.h"
#include "model/nccl/version.h"
#include "model/parameters.h"
#include "model/predict.h"
#include "model/tactic.h"

#define MNNVL_ONESHOT_BYTES (512 * CP_KIB)
#define MNNVL_WORKSPACE (4 * CP_GIB)

const char cp_staging_name[] = "copies in and out";
const char cp_host_wait_name[] = "waiting for the host";

static double value(const cp_comm *comm, cp_parameter_id id)
{
    return comm->tactics->values[id];
}

/* Returns the time that the device takes to read or write so many bytes of its own memory. */
static double memory_us(const cp_comm *comm, double bytes)
{
    double rate = comm->platform->hardware.accelerator.memory_bandwidth;

    return rate > 0 ? bytes / (rate * value(comm, CP_TACTIC_MEMORY_EFFICIENCY)) : 0;
}

/* Fused, the norm only reads and writes the residual. Apart, it also reads and writes the sum. */
void cp_add_norm(const cp_comm *comm, bool fused, double bytes, cp_cost *cost)
{
    if (fused)
        cp_cost_add(cost, "fused norm", memory_us(comm, 2 * bytes));
    else
        cp_cost_add(cost, "norm kernel",
                    value(comm, CP_TACTIC_KERNEL) + memory_us(comm, 4 * bytes));
}

/* The call takes the longer of the two times. Their 8-norm stands for that, so that the faster
 * kernel still wins, by a little, while the host is the bottleneck. */
double cp_tactic_host_wait(const cp_comm *comm, double device_us)
{
    double ratio = value(comm, CP_TACTIC_HOST) / device_us;
    double fourth = ratio * ratio * ratio * ratio;

    return device_us * (sqrt(sqrt(sqrt(1 + fourth * fourth))) - 1);
}

static double ranks_of(const cp_call *call)
{
    return call->comm->topology.shape.ranks;
}

static void add_latency(const cp_call *call, cp_parameter_id latency, double rounds, cp_cost *cost)
{
    double peers = (ranks_of(call) - 1) * value(call->comm, CP_TACTIC_PEER);

    cp_cost_add(cost, "launch and synchronisation", value(call->comm, latency) + rounds * peers);
}

/* sent is what a rank sends, in multiples of the message. */
static void add_link(const cp_call *call, cp_parameter_id efficiency, double sent, cp_cost *cost)
{
    double rate = call->comm->topology.scale_up_rate * value(call->comm, efficiency);

    cp_cost_add(cost, "scale-up link", sent * (double)call->bytes / rate);
}

static void add_kernel(const cp_call *call, cp_parameter_id rate, cp_cost *cost)
{
    cp_cost_add(cost, "the kernel's own rate", (double)call->bytes / value(call->comm, rate));
}

/* Staging takes two copies, each a read and a write. */
static double staging_us(const cp_comm *comm, double bytes)
{
    return 2 * value(comm, CP_TACTIC_KERNEL) + memory_us(comm, 4 * bytes);
}

static void add_staging(const cp_call *call, cp_cost *cost)
{
    cp_cost_add(cost, cp_staging_name, staging_us(call->comm, (double)call->bytes));
}

static void finish(const cp_call *call, cp_cost *cost)
{
    cp_cost_add(cost, cp_host_wait_name, cp_tactic_host_wait(call->comm, cost->us));
    cost->channels_used = 1;
    cost->chunk_bytes = (double)call->bytes;
}

/* The time of nccl_symmetric has its norm already, as part of NCCL's. */
static void finish_kernel(const cp_call *call, cp_cost *cost)
{
    if (call->comm->settings.fused)
        cp_add_norm(call->comm, true, (double)call->bytes, cost);
    finish(call, cost);
}

static void oneshot_cost(const cp_call *call, cp_cost *cost)
{
    add_latency(call, CP_ONESHOT_LATENCY, 1, cost);
    add_link(call, CP_ONESHOT_EFFICIENCY, ranks_of(call) - 1, cost);
    add_kernel(call, CP_ONESHOT_RATE, cost);
    finish_kernel(call, cost);
}

static void oneshot_pull_cost(const cp_call *call, cp_cost *cost)
{
    double link = (ranks_of(call) - 1) / call->comm->topology.scale_up_rate /
                  value(call->comm, CP_ONESHOT_PULL_EFFICIENCY);
    double kernel = 1 / value(call->comm, CP_ONESHOT_PULL_RATE);

    /* A thread reads all of its peers at once, so the two limits overlap. */
    add_latency(call, CP_ONESHOT_PULL_LATENCY, 1, cost);
    cp_cost_add(cost, link > kernel ? "scale-up link" : "the kernel's own rate",
                (double)call->bytes * sqrt(link * link + kernel * kernel));
    finish_kernel(call, cost);
}

static void twoshot_cost(const cp_call *call, cp_cost *cost)
{
    add_latency(call, CP_TWOSHOT_LATENCY, 2, cost);
    add_link(call, CP_TWOSHOT_EFFICIENCY, 2 - 2 / ranks_of(call), cost);
    add_kernel(call, CP_TWOSHOT_RATE, cost);
    finish_kernel(call, cost);
}

static void twoshot_symm_mem_cost(const cp_call *call, cp_cost *cost)
{
    add_latency(call, CP_SYMM_MEM_LATENCY, 2, cost);
    add_link(call, CP_SYMM_MEM_EFFICIENCY, 2 - 2 / ranks_of(call), cost);
    add_staging(call, cost);
    finish_kernel(call, cost);
}

static void multimem_cost(const cp_call *call, cp_cost *cost)
{
    add_latency(call, CP_MULTIMEM_LATENCY, 2, cost);
    add_link(call, CP_MULTIMEM_EFFICIENCY, 1 + 1 / ranks_of(call), cost);
    add_staging(call, cost);
    finish_kernel(call, cost);
}

/* No timings of it are published, so it has the one-shot kernel's parameters. */
static void mnnvl_cost(const cp_call *call, cp_cost *cost)
{
    bool one_round = ranks_of(call) * (double)call->bytes <= MNNVL_ONESHOT_BYTES;

    for (int round = 0; round < (one_round ? 1 : 2); round++) {
        add_latency(call, CP_ONESHOT_LATENCY, 1, cost);
        add_link(call, CP_ONESHOT_EFFICIENCY, one_round ? ranks_of(call) : 1, cost);
    }
    add_kernel(call, CP_ONESHOT_RATE, cost);
    finish_kernel(call, cost);
}

static void nccl_symmetric_cost(const cp_call *call, cp_cost *cost)
{
    cp_query query = cp_query_best(CP_ALLREDUCE, call->bytes);
    cp_candidate candidate;
    cp_error unused; /* ring/simple can always run */
    double us = 0;

    query.pick = CP_PICK_NCCL;
    (void)cp_choose(call->comm, &query, &candidate, &us, &unused);
    cp_cost_add(cost, "NCCL", us * value(call->comm, CP_NCCL_SYMMETRIC_SHARE));
    add_staging(call, cost);
    finish(call, cost);
}

static const char *domain_obstacle(const cp_call *call)
{
    const cp_topology *topology = &call->comm->topology;

    if (topology->shape.ranks < 2)
        return "needs at least two ranks";
    if (topology->domains > 1)
        return "needs all ranks in one NVLink domain";
    if (topology->hardware->scale_up.kind != CP_SCALE_UP_NVSWITCH &&
        topology->hardware->scale_up.kind != CP_SCALE_UP_NVLINK)
        return "needs peer access over NVLink between all ranks";
    return NULL;
}

/* These kernels map their peers' memory by IPC handles, which do not leave a host. */
static const char *peer_obstacle(const cp_call *call)
{
    const cp_topology *topology = &call->comm->topology;

    if (topology->shape.nodes > 1)
        return "needs all ranks on one node";
    if (topology->shape.ranks == 2 && topology->hardware->scale_up.kind == CP_SCALE_UP_PCIE)
        return NULL;
    return domain_obstacle(call);
}

static const char *multicast_obstacle(const cp_call *call)
{
    const char *obstacle = domain_obstacle(call);

    if (!obstacle && !call->comm->platform->hardware.scale_up.reduces)
        return "needs an NVSwitch that multicasts (scale_up.reduces)";
    return obstacle;
}

static const char *mnnvl_obstacle(const cp_call *call)
{
    const char *obstacle = multicast_obstacle(call);

    if (!obstacle && call->comm->topology.shape.nodes == 1)
        return "needs several nodes of one NVLink domain";
    if (!obstacle && call->bytes >= MNNVL_WORKSPACE)
        return "its workspace must be under 4 GiB";
    return obstacle;
}

static const char *nccl_symmetric_obstacle(const cp_call *call)
{
    if (call->comm->topology.shape.ranks < 2)
        return "needs at least two ranks";
    return call->comm->nccl.version < CP_NCCL(2, 27, 0) ? "needs NCCL 2.27 or later" : NULL;
}

static int one_channel(const cp_comm *comm)
{
    (void)comm;
    return 1;
}

/* A tactic's threads stream the data, rather than moving it whole. */
static void tactic_cut(const cp_cutting *cutting)
{
    cp_schedule_spec *spec = cutting->spec;

    spec->chunk = cp_divide_up(spec->count, (uint64_t)spec->ranks * CP_STREAMED_PIECES);
}

/* The kernel's latency and its own passes over the data, pass_us, come before any message. */
static cp_step_timing kernel_timing(const cp_timed_call *call, cp_parameter_id latency,
                                    cp_parameter_id efficiency, double pass_us)
{
    const cp_comm *comm = call->comm;
    double us = value(comm, latency) +
                value(comm, CP_TACTIC_PEER) * (call->schedule->spec.ranks - 1) + pass_us;

    return (cp_step_timing){
        .launch_us = cp_max(us, value(comm, CP_TACTIC_HOST)),
        .local = {.loss = 1 - value(comm, efficiency), .overlap = CP_CUT_THROUGH, .window = 2},
    };
}

static double bytes_of(const cp_timed_call *call)
{
    return (double)call->schedule->spec.count;
}

static cp_step_timing oneshot_timing(const cp_timed_call *call)
{
    return kernel_timing(call, CP_ONESHOT_LATENCY, CP_ONESHOT_EFFICIENCY,
                         bytes_of(call) / value(call->comm, CP_ONESHOT_RATE));
}

static cp_step_timing oneshot_pull_timing(const cp_timed_call *call)
{
    return kernel_timing(call, CP_ONESHOT_PULL_LATENCY, CP_ONESHOT_PULL_EFFICIENCY,
                         bytes_of(call) / value(call->comm, CP_ONESHOT_PULL_RATE));
}

static cp_step_timing twoshot_timing(const cp_timed_call *call)
{
    return kernel_timing(call, CP_TWOSHOT_LATENCY, CP_TWOSHOT_EFFICIENCY,
                         bytes_of(call) / value(call->comm, CP_TWOSHOT_RATE));
}

static cp_step_timing twoshot_symm_mem_timing(const cp_timed_call *call)
{
    return kernel_timing(call, CP_SYMM_MEM_LATENCY, CP_SYMM_MEM_EFFICIENCY,
                         staging_us(call->comm, bytes_of(call)));
}

static cp_step_timing multimem_timing(const cp_timed_call *call)
{
    return kernel_timing(call, CP_MULTIMEM_LATENCY, CP_MULTIMEM_EFFICIENCY,
                         staging_us(call->comm, bytes_of(call)));
}

#define TACTIC(id, needs, timing)                                                                  \
    {                                                                                              \
        .name = #id, .tactic = true, .nccl = CP_NCCL_NONE, .collectives = CP_BIT(CP_ALLREDUCE),    \
        .protocols = CP_BIT(CP_SIMPLE), .obstacle = (needs), .channels = one_channel,              \
        .cost = id##_cost, .cut = tactic_cut, .step_timing = (timing)                              \
    }

const cp_algorithm cp_oneshot = TACTIC(oneshot, peer_obstacle, oneshot_timing);
const cp_algorithm cp_oneshot_pull = TACTIC(oneshot_pull, peer_obstacle, oneshot_pull_timing);
const cp_algorithm cp_twoshot = TACTIC(twoshot, peer_obstacle, twoshot_timing);
const cp_algorithm cp_twoshot_symm_mem =
    TACTIC(twoshot_symm_mem, domain_obstacle, twoshot_symm_mem_timing);
const cp_algorithm cp_multimem = TACTIC(multimem, multicast_obstacle, multimem_timing);
const cp_algorithm cp_mnnvl = TACTIC(mnnvl, mnnvl_obstacle, oneshot_timing);
const cp_algorithm cp_nccl_symmetric = TACTIC(nccl_symmetric, nccl_symmetric_obstacle, NULL);
