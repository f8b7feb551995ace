/* All-reduces in which every rank reaches every other directly. Their comments give the traffic and
 * the workspace for N ranks and S bytes. */
#ifndef COLLPLAN_KERNELS_CUDA_DIRECT_CUH
#define COLLPLAN_KERNELS_CUDA_DIRECT_CUH

#include "kernels/cuda/rows.cuh"

/* Sums in rank order, so that all ranks agree. All loads are under way before the first is used. */
template <class T> DEVICE Pack sum_of(const Pack (&packs)[CP_GPU_MAX_RANKS], int ranks)
{
    Values<T> sum(packs[0]);

#pragma unroll
    for (int rank = 1; rank < CP_GPU_MAX_RANKS; rank++) {
        if (rank < ranks)
            accumulate(sum, packs[rank]);
    }
    return sum.rounded();
}

template <class T> DEVICE Pack pull_sum(const Peers &peers, size_t slot)
{
    Pack packs[CP_GPU_MAX_RANKS] = {};

#pragma unroll
    for (int rank = 0; rank < CP_GPU_MAX_RANKS; rank++) {
        if (rank < peers.call.shape.ranks)
            packs[rank] = peers.data(rank)[slot];
    }
    return sum_of<T>(packs, peers.call.shape.ranks);
}

DEVICE void stage_input(const Peers &peers, const Rows &rows)
{
    rows.each_row([&](size_t row) {
        rows.each_pack(row, [&](size_t slot, size_t offset, size_t end) {
            peers.data(peers.call.rank)[slot] = read_pack(peers.call.input, offset, end);
        });
    });
}

/* Pull one-shot: each rank reads all of every other's input, (N - 1) S. Workspace: S. */
template <class T> KERNEL void pull(ARGUMENT cp_gpu_call call)
{
    Peers peers(call);
    Rows rows(call.shape);

    stage_input(peers, rows);
    sync_ranks(peers);
    deliver<T>(call, rows, [&](size_t slot) { return pull_sum<T>(peers, slot); });
    sync_ranks(peers); /* the next call overwrites what the others are reading */
    peers.save_progress();
}

/* An empty word of a Lamport slot is a NaN in all three types. Data with those bits is sent as
 * another NaN, so every number, negative zero included, arrives unchanged. */
constexpr uint32_t EMPTY_WORD = CP_GPU_EMPTY_BYTE * 0x01010101u;

DEVICE Pack never_empty(Pack pack)
{
    for (uint32_t &word : pack.word)
        word = word == EMPTY_WORD ? EMPTY_WORD >> 1 : word;
    return pack;
}

/* Each half of a pack arrives whole, so it is enough to test one word of each. */
DEVICE bool has_arrived(Pack pack)
{
    return pack.word[0] != EMPTY_WORD && pack.word[2] != EMPTY_WORD;
}

/* Sums a slot of each rank's inbox as it arrives, and empties it. */
template <class T> DEVICE Pack collect_sum(Peers &peers, Pack *first, size_t stride)
{
    Pack packs[CP_GPU_MAX_RANKS] = {};
    int ranks = peers.call.shape.ranks;

#pragma unroll
    for (int rank = 0; rank < CP_GPU_MAX_RANKS; rank++) {
        if (rank < ranks)
            packs[rank] = load_relaxed(first + size_t(rank) * stride);
    }
#pragma unroll
    for (int rank = 0; rank < CP_GPU_MAX_RANKS; rank++) {
        if (rank < ranks) {
            Pack *slot = first + size_t(rank) * stride;
            Wait wait(peers, rank);

            while (!has_arrived(packs[rank]) && wait.goes_on())
                packs[rank] = load_relaxed(slot);
            store_relaxed(slot, {{EMPTY_WORD, EMPTY_WORD, EMPTY_WORD, EMPTY_WORD}});
        }
    }
    return sum_of<T>(packs, ranks);
}

/* Lamport one-shot: each rank writes its input to every other, (N - 1) S, with no barrier. Calls
 * alternate between two sets of inboxes. A rank reaches call k + 2 only with everyone's data of
 * call k + 1, sent after the kernel that emptied call k's inboxes had ended. Workspace: 2 N S. */
template <class T> KERNEL void lamport(ARGUMENT cp_gpu_call call)
{
    Peers peers(call);
    Rows rows(call.shape);
    size_t inboxes = peers.progress++ % 2 * size_t(call.shape.ranks) * rows.packs();
    size_t mine = inboxes + size_t(call.rank) * rows.packs();

    rows.each_row([&](size_t row) {
        rows.each_pack(row, [&](size_t slot, size_t offset, size_t end) {
            Pack pack = never_empty(read_pack(call.input, offset, end));

            for (int rank = 0; rank < call.shape.ranks; rank++)
                store_relaxed(peers.data(rank) + mine + slot, pack);
        });
    });
    deliver<T>(call, rows, [&](size_t slot) {
        return collect_sum<T>(peers, peers.data(call.rank) + inboxes + slot, rows.packs());
    });
    sync_block();
    peers.save_progress();
}

/* Calls visit(slot) for this thread's packs in the rows that this rank sums. Each block deals its
 * rows out to the ranks in turn, and each starts with a different rank. */
template <class Visit>
DEVICE void each_own_pack(const cp_gpu_call &call, const Rows &rows, Visit visit)
{
    size_t ranks = size_t(call.shape.ranks);
    size_t turn = (blockIdx.x + unsigned(call.rank)) % unsigned(ranks);

    for (size_t row = blockIdx.x + turn * gridDim.x; row < rows.count; row += ranks * gridDim.x)
        rows.each_pack(row, [&](size_t slot, size_t, size_t) { visit(slot); });
}

/* Two-shot: each rank sums its share and writes that to all, 2 S (N - 1) / N. Only its owner reads
 * a slot, so the sums replace the inputs. Workspace: S. */
template <class T> KERNEL void twoshot(ARGUMENT cp_gpu_call call)
{
    Peers peers(call);
    Rows rows(call.shape);

    stage_input(peers, rows);
    sync_ranks(peers);
    each_own_pack(call, rows, [&](size_t slot) {
        Pack sum = pull_sum<T>(peers, slot);

        for (int rank = 0; rank < call.shape.ranks; rank++)
            peers.data(rank)[slot] = sum;
    });
    sync_ranks(peers);
    deliver<T>(call, rows, [&](size_t slot) { return peers.data(call.rank)[slot]; });
    peers.save_progress();
}

/* Multimem: two-shot, with the switch summing and copying, S (1 + 1 / N). Workspace: S. */
template <class T> KERNEL void multimem(ARGUMENT cp_gpu_call call)
{
    Peers peers(call);
    Rows rows(call.shape);
    Pack *everywhere = data_in(call.multicast);

    stage_input(peers, rows);
    sync_ranks(peers);
    fence_aliases();
    each_own_pack(call, rows, [&](size_t slot) {
        multicast_store(everywhere + slot, multicast_sum(T(), everywhere + slot));
    });
    sync_ranks(peers);
    fence_aliases();
    deliver<T>(call, rows, [&](size_t slot) { return peers.data(call.rank)[slot]; });
    peers.save_progress();
}

#endif
