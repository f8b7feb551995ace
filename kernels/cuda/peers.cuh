/* How a block finds and waits for the blocks of the same number on the other ranks. */
#ifndef COLLPLAN_KERNELS_CUDA_PEERS_CUH
#define COLLPLAN_KERNELS_CUDA_PEERS_CUH

#include "kernels/cuda/kernels.h"
#include "kernels/cuda/values.cuh"

/* A block's counters, at the start of its rank's workspace. They only ever go up, and wrap round,
 * so nothing is reset between calls and a graph can replay the same arguments. */
struct alignas(128) Control {
    uint32_t progress;                  /* barriers, calls or ring steps so far; private */
    uint32_t arrived[CP_GPU_MAX_RANKS]; /* barriers that each rank has reached */
    uint32_t filled;                    /* ring slots that the previous rank has written here */
    uint32_t freed;                     /* ring slots that the next rank has finished with */
};

static_assert(sizeof(Control) * CP_GPU_MAX_BLOCKS == CP_GPU_CONTROL_BYTES, "control area");

HOST_DEVICE size_t bytes_of(const cp_gpu_shape &shape, size_t elements)
{
    return elements * (shape.element == CP_ELEMENT_FP32 ? 4 : 2);
}

DEVICE Pack *data_in(void *workspace)
{
    return static_cast<Pack *>(workspace) + CP_GPU_CONTROL_BYTES / PACK_BYTES;
}

/* One thread's view of the other ranks. A wait that fails just ends, as do all later ones: the
 * kernel carries on with wrong data, so that no thread is left alone in a barrier. */
struct Peers {
    const cp_gpu_call &call;
    uint32_t progress;
    bool given_up = false;

    DEVICE explicit Peers(const cp_gpu_call &arguments)
        : call(arguments), progress(control(arguments.rank).progress)
    {
    }

    DEVICE Control &control(int rank) const
    {
        return static_cast<Control *>(call.workspaces[rank])[blockIdx.x];
    }

    DEVICE Pack *data(int rank) const
    {
        return data_in(call.workspaces[rank]);
    }

    /* The block must have synchronised since it started, for all to have read the old value. */
    DEVICE void save_progress() const
    {
        if (threadIdx.x == 0)
            control(call.rank).progress = progress;
    }
};

/* One wait for one rank, with its deadline. */
class Wait
{
    Peers &peers;
    int rank;
    unsigned polls = 0;
    uint64_t deadline = 0;

  public:
    DEVICE Wait(Peers &view, int awaited) : peers(view), rank(awaited)
    {
    }

    DEVICE bool goes_on()
    {
        if (peers.given_up)
            return false;
        relax();
        if (++polls % POLLS_PER_CHECK != 0)
            return true;
        if (deadline == 0)
            deadline = clock_ns() + peers.call.timeout_ns;
        if (load_acquire(peers.call.status) != CP_GPU_RUNNING) {
            peers.given_up = true;
        } else if (clock_ns() > deadline) {
            store_relaxed(peers.call.status, uint32_t(CP_GPU_LOST_RANK + rank));
            peers.given_up = true;
        }
        return !peers.given_up;
    }
};

DEVICE void await_count(Peers &peers, int rank, const uint32_t *counter, uint32_t wanted)
{
    Wait wait(peers, rank);

    while (int32_t(load_acquire(counter) - wanted) < 0 && wait.goes_on()) {
    }
}

/* What this block did before, on every rank, is visible to it after, on every rank. */
DEVICE void sync_ranks(Peers &peers)
{
    int me = peers.call.rank, other = int(threadIdx.x);

    peers.progress++;
    sync_block();
    if (other < peers.call.shape.ranks) {
        store_release(&peers.control(other).arrived[me], peers.progress);
        await_count(peers, other, &peers.control(me).arrived[other], peers.progress);
    }
    sync_block();
}

#endif
