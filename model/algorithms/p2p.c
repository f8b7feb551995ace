/* Point-to-point sends, of which NCCL builds all-to-all and send/receive. In all-to-all every rank
 * sends 1/n of the size to each; in send/receive it sends all of it to the next rank.
 *
 * No tuner is asked. NCCL cuts each send into parts, one per channel, and uses LL while the parts
 * are small. */
#include <math.h>

#include "model/algorithms/step_timing.h"
#include "model/channel.h"
#include "model/links.h"
#include "model/nccl/version.h"
#include "model/parameters.h"

#define LL_MOST_BYTES 16384 /* per channel */
#define LL_STEP 65536
#define PEERS_PER_BATCH 8

typedef struct {
    double bytes;    /* to one peer */
    double channels; /* for one peer */
    double chunk;
    double local, remote; /* peers of the busiest rank */
    double together;      /* peers whose parts a channel moves side by side */
    double turns;         /* how many such batches the busiest channel runs, one after the other */
} sends;

/* Before 2.29 NCCL chose LL by the channels that a peer may have, and then cut the send for LL. */
static bool chooses_protocol_first(const cp_comm *comm)
{
    return comm->nccl.version < CP_NCCL(2, 29, 0) && cp_since_model_2(comm);
}

static double channels_for(const cp_call *call, double bytes, double step)
{
    const cp_comm *comm = call->comm;
    bool networked = comm->topology.domains > 1;
    double least_part = networked ? step / 2 : step / 8;
    double most_part = networked ? step : step * 32;
    int start = call->channels;

    /* It starts with few enough for every peer to have its own, and doubles them for large parts.
     */
    while (start > 1 && start * comm->topology.shape.ranks > comm->nccl.p2p_channels)
        start /= 2;
    double channels = cp_min(start, ceil(bytes / least_part));

    while (bytes / channels > most_part && 2 * channels <= call->channels)
        channels *= 2;
    return channels;
}

/* Within a domain each peer has channels of its own, while they last. Across domains, eight peers
 * of one domain share theirs. */
static void share_channels(const cp_comm *comm, sends *s)
{
    const cp_topology *topology = &comm->topology;
    double local = topology->ranks_per_domain;
    double batches =
        topology->domains > 1 ? ceil(local / PEERS_PER_BATCH) * topology->domains : local - 1;

    s->together = topology->domains > 1 ? cp_min(local, PEERS_PER_BATCH) : 1;
    s->turns = ceil(cp_max(1, batches) * s->channels / comm->nccl.p2p_channels);
}

static sends sends_of(const cp_call *call)
{
    const cp_topology *topology = &call->comm->topology;
    bool networked = topology->domains > 1;
    bool all = call->collective == CP_ALLTOALL;
    double step = call->comm->nccl.p2p_chunk;
    sends s = {
        .bytes = (double)call->bytes / (all ? topology->shape.ranks : 1),
        .local = all ? topology->ranks_per_domain - 1 : topology->ranks_per_domain > 1,
        .remote = all ? topology->shape.ranks - topology->ranks_per_domain : networked,
        .together = 1,
        .turns = 1,
    };

    if (call->protocol == CP_LL && chooses_protocol_first(call->comm))
        step = LL_STEP;
    s.channels = channels_for(call, s.bytes, step);
    if (networked && s.bytes < 8 * step)
        step /= s.bytes < step ? 4 : 2;
    s.chunk = cp_min(step, s.bytes / s.channels);
    if (all && cp_since_model_2(call->comm))
        share_channels(call->comm, &s);
    return s;
}

static double copy_rate(const cp_call *call)
{
    bool networked = call->comm->topology.domains > 1;

    if (call->protocol == CP_SIMPLE)
        return cp_value(call->comm, CP_P2P_RATE);
    if (cp_since_model_2(call->comm))
        return cp_value(call->comm, CP_P2P_RATE_LL);
    return cp_value_for(call->comm, networked ? CP_RING_NET_RATE : CP_RING_RATE, CP_LL);
}

static cp_term local_limit(const cp_call *call, const sends *s)
{
    const cp_topology *topology = &call->comm->topology;
    double alone = s->bytes * topology->scale_up_rate / topology->peer_rate;

    return cp_scale_up_limit(call, s->local > 0 ? cp_max(s->local * s->bytes, alone) : 0, 1);
}

static cp_term remote_limit(const cp_call *call, const sends *s)
{
    const cp_topology *topology = &call->comm->topology;
    bool all = call->collective == CP_ALLTOALL;
    double leaving = s->remote * s->bytes * (all ? topology->ranks_per_domain : 1);
    cp_term adapter = cp_adapter_limit(call, leaving / (all ? topology->adapters : 1));

    adapter.us /= cp_value(call->comm, CP_P2P_NET_EFFICIENCY);
    return cp_longer(adapter, cp_host_limit(call, leaving));
}

static void p2p_cost(const cp_call *call, cp_cost *cost)
{
    const cp_comm *comm = call->comm;
    sends s = sends_of(call);
    double part = s.bytes / s.channels;
    double copy = s.turns * s.together * part / copy_rate(call);
    cp_term channel = {cp_channel_rate_name, copy};
    cp_term link = local_limit(call, &s);
    cp_term proxy = {"peer set-up", s.remote * cp_value(comm, CP_P2P_NET_PEER)};

    cp_cost_add(cost, "launch",
                cp_value(comm, CP_P2P_LAUNCH) + s.local * cp_value(comm, CP_P2P_PEER) +
                    (call->protocol == CP_SIMPLE ? cp_value(comm, CP_P2P_SIMPLE) : 0));
    if (s.remote == 0) {
        cp_cost_add_steps(cost, 1, (const cp_term[]){channel, link}, 2, 0);
    } else {
        /* The receiver announces its buffer before the data can follow. Simple stores the first
         * chunks of a batch before it sends them, and LL cuts through. */
        double stored = call->protocol == CP_SIMPLE ? s.together : 1;
        double first =
            cp_net_credit(call) + cp_net_hop(call, s.chunk, 1) + stored * s.chunk / copy_rate(call);
        channel.us += s.turns * (part / s.chunk - 1) * cp_value(comm, CP_P2P_NET_CHUNK);
        cp_term transfer = cp_longer(cp_longer(channel, link), remote_limit(call, &s));

        transfer.us += first;
        cp_cost_add_steps(cost, 1, (const cp_term[]){transfer, proxy}, 2,
                          cp_value(comm, CP_P2P_CONTENTION));
    }
    cp_note_channels(cost, s.channels, s.chunk);
}

static int p2p_channels(const cp_comm *comm)
{
    return comm->nccl.p2p_peer_channels;
}

static const char *p2p_obstacle(const cp_call *call)
{
    cp_call own = *call;

    own.channels = p2p_channels(call->comm);
    sends s = sends_of(&own);
    double channels = chooses_protocol_first(call->comm) ? own.channels : s.channels;
    bool small = s.bytes <= channels * LL_MOST_BYTES && !cp_protocol_obstacle(call->comm, CP_LL);

    if (call->protocol == CP_LL)
        return small ? NULL : "NCCL uses simple above 16 KiB for each channel";
    return small ? "NCCL uses ll up to 16 KiB for each channel" : NULL;
}

/* Each peer has channels of its own, and the proxy takes time to set it up. */
static cp_step_timing p2p_step_timing(const cp_timed_call *call)
{
    const cp_comm *comm = call->comm;
    const cp_schedule_spec *spec = &call->schedule->spec;
    bool networked = comm->topology.domains > 1;
    bool all = spec->collective == CP_ALLTOALL;
    int local_peers = all ? spec->ranks_per_domain - 1 : spec->ranks_per_domain > 1;
    double messages_per_peer = cp_max(1, (double)call->schedule->rounds * spec->channels);
    cp_step_timing timing = cp_nccl_step_timing(call);

    timing.launch_us = cp_value(comm, CP_P2P_LAUNCH) + local_peers * cp_value(comm, CP_P2P_PEER);
    timing.message_us = cp_value(comm, CP_P2P_NET_PEER) / messages_per_peer;
    /* The first chunks of a batch's peers pass through their channel together. */
    if (all && networked && call->protocol == CP_SIMPLE && cp_since_model_2(comm)) {
        const cp_call any = {.comm = comm, .protocol = call->protocol};

        timing.launch_us += (cp_min(spec->ranks_per_domain, PEERS_PER_BATCH) - 1) *
                            (double)spec->chunk / copy_rate(&any);
    }
    if (call->protocol == CP_SIMPLE) {
        timing.launch_us += cp_value(comm, CP_P2P_SIMPLE);
        timing.processing.us_per_byte = 1 / cp_value(comm, CP_P2P_RATE);
    }
    timing.processing.fixed_us = networked ? cp_value(comm, CP_P2P_NET_CHUNK) : 0;
    timing.processing.fan = 0;
    timing.local.hop_us = 0;
    timing.local.overlap = CP_CUT_THROUGH;
    timing.contention = networked ? cp_value(comm, CP_P2P_CONTENTION) : 0;
    cp_derate(&timing.remote, cp_value(comm, CP_P2P_NET_EFFICIENCY));
    return timing;
}

const cp_algorithm cp_p2p = {
    .name = "p2p",
    .nccl = CP_NCCL_NONE,
    .collectives = CP_BIT(CP_ALLTOALL) | CP_BIT(CP_SENDRECV),
    .protocols = CP_BIT(CP_LL) | CP_BIT(CP_SIMPLE),
    .obstacle = p2p_obstacle,
    .channels = p2p_channels,
    .cost = p2p_cost,
    .step_timing = p2p_step_timing,
};
