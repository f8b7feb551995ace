/* Ring all-reduce, with NCCL's three ways of telling that data has arrived.
 *
 * Each block is a ring of its own. It writes slices into a queue of slots in the next rank's
 * workspace, which hands each slot back when it has read it. */
#ifndef COLLPLAN_KERNELS_CUDA_RING_CUH
#define COLLPLAN_KERNELS_CUDA_RING_CUH

#include "kernels/cuda/peers.cuh"

constexpr unsigned RING_SLOTS = 4;
constexpr unsigned SLOT_PACKS = 4 * THREADS;
constexpr unsigned NO_PACK = ~0u;

/* A protocol says how many packs a slice holds, which of them are a thread's (index), and how they
 * travel. packs is the slice's real length; flag differs from what the slot last held. */

/* Simple: bare data, and a counter released after it. */
struct Simple {
    static constexpr bool COUNTED = true;
    static constexpr unsigned PER_THREAD = 4, SLICE_PACKS = PER_THREAD * THREADS;

    static DEVICE unsigned index(unsigned k)
    {
        return k * THREADS + threadIdx.x;
    }

    static DEVICE void send(Pack *slot, unsigned packs, uint32_t, const Pack *data)
    {
#pragma unroll
        for (unsigned k = 0; k < PER_THREAD; k++) {
            if (index(k) < packs)
                slot[index(k)] = data[k];
        }
    }

    static DEVICE void receive(Wait, const Pack *slot, unsigned packs, uint32_t, Pack *data)
    {
#pragma unroll
        for (unsigned k = 0; k < PER_THREAD; k++) {
            if (index(k) < packs)
                data[k] = slot[index(k)];
        }
    }
};

/* LL: a flag beside every 4 bytes of data, in one atomic 8-byte word. */
struct LL {
    static constexpr bool COUNTED = false;
    static constexpr unsigned PER_THREAD = 1, SLICE_PACKS = THREADS;

    static DEVICE unsigned index(unsigned)
    {
        return threadIdx.x;
    }

    static DEVICE void send(Pack *slot, unsigned packs, uint32_t flag, const Pack *data)
    {
        if (threadIdx.x >= packs)
            return;
        store_relaxed(slot + threadIdx.x, {{data->word[0], flag, data->word[1], flag}});
        store_relaxed(slot + THREADS + threadIdx.x, {{data->word[2], flag, data->word[3], flag}});
    }

    static DEVICE void receive(Wait wait, const Pack *slot, unsigned packs, uint32_t flag,
                               Pack *data)
    {
        Pack a, b;

        if (threadIdx.x >= packs)
            return;
        do {
            a = load_relaxed(slot + threadIdx.x);
            b = load_relaxed(slot + THREADS + threadIdx.x);
        } while (
            (a.word[1] != flag || a.word[3] != flag || b.word[1] != flag || b.word[3] != flag) &&
            wait.goes_on());
        *data = {{a.word[0], a.word[2], b.word[0], b.word[2]}};
    }
};

/* LL128: a flag in the last 8 bytes of every 128-byte line. Eight lanes move 15 packs in two lines:
 * two each, but for the last lane, which splits its one pack to make room for the flags. */
struct LL128 {
    static constexpr bool COUNTED = false;
    static constexpr unsigned PER_THREAD = 2, SLICE_PACKS = THREADS / 8 * 15;

    static DEVICE bool has_flag()
    {
        return threadIdx.x % 8 == 7;
    }

    static DEVICE bool warp_is_idle(unsigned packs)
    {
        return threadIdx.x / WARP * (WARP / 8 * 15) >= packs;
    }

    static DEVICE unsigned index(unsigned k)
    {
        return k == 1 && has_flag() ? NO_PACK : threadIdx.x / 8 * 15 + k * 8 + threadIdx.x % 8;
    }

    static DEVICE void send(Pack *slot, unsigned packs, uint32_t flag, const Pack *data)
    {
        Pack a = data[0], b = data[1];

        if (warp_is_idle(packs))
            return;
        if (has_flag()) {
            b = {{a.word[2], a.word[3], flag, flag}};
            a = {{a.word[0], a.word[1], flag, flag}};
        }
        store_line(slot + threadIdx.x, a);
        store_line(slot + THREADS + threadIdx.x, b);
    }

    static DEVICE void receive(Wait wait, const Pack *slot, unsigned packs, uint32_t flag,
                               Pack *data)
    {
        Pack a, b;
        bool again;

        if (warp_is_idle(packs))
            return;
        do {
            a = load_line(slot + threadIdx.x);
            b = load_line(slot + THREADS + threadIdx.x);
            again = has_flag() && (a.word[3] != flag || b.word[3] != flag) && wait.goes_on();
        } while (warp_any(again));
        data[0] = has_flag() ? Pack{{a.word[0], a.word[1], b.word[0], b.word[1]}} : a;
        data[1] = b;
    }
};

/* One block's place in its ring. Between slices it has sent as many slots as it has received. */
template <class T, class Protocol> class Ring
{
    static constexpr unsigned PER_THREAD = Protocol::PER_THREAD;

    Peers &peers;
    const cp_gpu_call &call;
    int previous, next;
    uint32_t sent;
    size_t bytes;

    DEVICE Pack *slot(int rank, uint32_t number) const
    {
        return peers.data(rank) + (blockIdx.x * RING_SLOTS + number % RING_SLOTS) * SLOT_PACKS;
    }

    DEVICE void await_slots(bool receives, bool sends)
    {
        const Control &mine = peers.control(call.rank);

        if (threadIdx.x == 0 && sends)
            await_count(peers, next, &mine.freed, sent + 1 - RING_SLOTS);
        if (threadIdx.x == 0 && receives && Protocol::COUNTED)
            await_count(peers, previous, &mine.filled, peers.progress + 1);
        sync_block();
    }

    /* No load of the slot may see what the previous rank writes there next. Simple's loads are
     * plain, so only a release ensures that.
     *
     * LL and LL128 need no release, which would be a system-wide fence at every step. The next
     * write has another flag, so a load that saw it would not have ended its loop, the block would
     * not have passed its barrier, and this store, which that write waits for, would not have been
     * made. PTX's "No Thin Air" axiom forbids such a cycle. LL128's lanes without a flag rely, as
     * ever, on a line being loaded as one. The two writes stay in order because one thread makes
     * both. NCCL's postRecv() for LL is also a barrier and a store with no fence. */
    DEVICE void free_slot()
    {
        if (Protocol::COUNTED)
            store_release(&peers.control(previous).freed, peers.progress);
        else
            store_relaxed(&peers.control(previous).freed, peers.progress);
    }

    DEVICE void hand_over_slots(bool receives, bool sends)
    {
        sent += sends;
        peers.progress += receives;
        sync_block();
        if (threadIdx.x == 0 && sends && Protocol::COUNTED)
            store_release(&peers.control(next).filled, sent);
        /* A thread of another warp does this, so it delays neither the store above nor the next
         * wait. */
        if (threadIdx.x == THREADS - 1 && receives)
            free_slot();
    }

  public:
    DEVICE explicit Ring(Peers &view)
        : peers(view), call(view.call),
          previous((call.rank + call.shape.ranks - 1) % call.shape.ranks),
          next((call.rank + 1) % call.shape.ranks), sent(view.progress),
          bytes(bytes_of(call.shape, call.shape.count))
    {
    }

    /* A slice goes round in steps 0 to 2 (N - 1): N ranks add to it, and N store the sum. */
    DEVICE void step(int number, size_t first_pack, unsigned packs)
    {
        int last_to_add = call.shape.ranks - 1;
        bool receives = number > 0, sends = number < 2 * last_to_add, adds = number <= last_to_add;
        size_t end = smaller(bytes, (first_pack + packs) * PACK_BYTES);
        auto offset = [&](unsigned k) { return (first_pack + Protocol::index(k)) * PACK_BYTES; };
        Pack data[PER_THREAD] = {}, received[PER_THREAD] = {};

        if (adds) {
#pragma unroll
            for (unsigned k = 0; k < PER_THREAD; k++)
                data[k] = read_pack(call.input, offset(k), end);
        }
        await_slots(receives, sends);
        if (receives) {
            Protocol::receive(Wait(peers, previous), slot(call.rank, peers.progress), packs,
                              peers.progress + 1, received);
#pragma unroll
            for (unsigned k = 0; k < PER_THREAD; k++)
                data[k] = adds ? add(T(), received[k], data[k]) : received[k];
        }
        if (sends)
            Protocol::send(slot(next, sent), packs, sent + 1, data);
        if (number >= last_to_add) {
#pragma unroll
            for (unsigned k = 0; k < PER_THREAD; k++)
                write_pack(call.output, offset(k), end, data[k]);
        }
        hand_over_slots(receives, sends);
    }
};

/* Each round takes a slice for each rank, and each starts its way from a different one. */
template <class T, class Protocol> KERNEL void ring(ARGUMENT cp_gpu_call call)
{
    Peers peers(call);
    Ring<T, Protocol> place(peers);
    int ranks = call.shape.ranks;
    size_t packs = divide_up(bytes_of(call.shape, call.shape.count), PACK_BYTES);
    size_t slice = smaller(Protocol::SLICE_PACKS, divide_up(packs, gridDim.x * size_t(ranks)));
    size_t round = slice * size_t(ranks);

    for (size_t first = blockIdx.x * round; first < packs; first += gridDim.x * round) {
        for (int number = 0; number < 2 * ranks - 1; number++) {
            size_t which = size_t((call.rank + 2 * ranks - number) % ranks);

            place.step(number, first + which * slice, unsigned(slice));
        }
    }
    if (blockIdx.x * round < packs)
        peers.save_progress();
}

#endif
