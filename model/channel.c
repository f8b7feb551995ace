#include "model/channel.h"

#include <math.h>

#include "model/nccl/version.h"

double cp_channels_used(const cp_call *call, double min_bytes)
{
    /* The scheduler deals out whole cells of traffic; all-reduce counts twice and LL four times. */
    double cell = call->comm->nccl.version < CP_NCCL(2, 29, 0) ? 16384 : 32768;

    if (call->collective == CP_ALLREDUCE)
        cell /= 2;
    if (call->protocol == CP_LL)
        cell /= 4;
    return cp_max(1, cp_min(call->channels, (double)call->bytes / cp_max(cell, min_bytes)));
}

double cp_channel_min_bytes(cp_protocol protocol)
{
    /* Threads times bytes per thread. */
    static const double bytes[] = {[CP_LL] = 512 * 8, [CP_LL128] = 640 * 8, [CP_SIMPLE] = 512 * 64};

    return bytes[protocol];
}

double cp_slot_bytes(const cp_call *call)
{
    if (call->protocol == CP_LL)
        return 32768;
    if (call->protocol == CP_LL128)
        return 576000;
    return (double)call->comm->nccl.buffer_size / CP_BUFFER_SLOTS;
}

double cp_shrink_chunk(double chunk, double least, double bytes, double count)
{
    while (chunk > least && bytes < count * chunk)
        chunk /= 2;
    return chunk;
}

void cp_note_channels(cp_cost *cost, double channels, double chunk)
{
    cost->channels_used = (int)ceil(channels);
    cost->chunk_bytes = chunk;
}

int cp_collective_channels(const cp_comm *comm)
{
    return comm->nccl.channels;
}

int cp_nvls_channels(const cp_comm *comm)
{
    return comm->nccl.nvls_channels;
}

int cp_log2_ceil(int count)
{
    int bits = 0;

    while ((1 << bits) < count)
        bits++;
    return bits;
}
