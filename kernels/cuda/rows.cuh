/* How the direct all-reduces share out a buffer, and what they do with the sums.
 *
 * A row is a token if the norm is fused, and otherwise a pack for each thread. Block b takes rows
 * b, b + blocks, and so on, on every rank. In a workspace, rows are padded to whole packs. */
#ifndef COLLPLAN_KERNELS_CUDA_ROWS_CUH
#define COLLPLAN_KERNELS_CUDA_ROWS_CUH

#include "kernels/cuda/peers.cuh"

struct Rows {
    size_t total_bytes, row_bytes, row_packs, count;

    HOST_DEVICE explicit Rows(const cp_gpu_shape &shape)
        : total_bytes(bytes_of(shape, shape.count)),
          row_bytes(shape.hidden ? bytes_of(shape, shape.hidden) : THREADS * PACK_BYTES),
          row_packs(divide_up(row_bytes, PACK_BYTES)), count(divide_up(total_bytes, row_bytes))
    {
    }

    HOST_DEVICE size_t packs() const
    {
        return count * row_packs;
    }

    /* Calls visit(row) for each row of this block. */
    template <class Visit> DEVICE void each_row(Visit visit) const
    {
        for (size_t row = blockIdx.x; row < count; row += gridDim.x)
            visit(row);
    }

    /* Calls visit(slot, offset, end) for each of this thread's packs in a row: its index in a
     * workspace, and its place and the row's end in a user's buffer. */
    template <class Visit> DEVICE void each_pack(size_t row, Visit visit) const
    {
        size_t start = row * row_bytes, end = smaller(start + row_bytes, total_bytes);

        for (size_t i = threadIdx.x; start + i * PACK_BYTES < end; i += THREADS)
            visit(row * row_packs + i, start + i * PACK_BYTES, end);
    }
};

/* Sums one value from each thread of the block. Every thread gets the same bits. */
DEVICE float block_sum(float mine)
{
    float *slots = warp_slots();
    float sum = 0;

    for (unsigned bit = WARP / 2; bit > 0; bit /= 2)
        mine += warp_swap(mine, bit);
    if (threadIdx.x % WARP == 0)
        slots[threadIdx.x / WARP] = mine;
    sync_block();
    for (unsigned warp = 0; warp < THREADS / WARP; warp++)
        sum += slots[warp];
    sync_block();
    return sum;
}

/* This is the second half of the fused epilogue. Each thread reads back what it wrote itself. */
template <class T>
DEVICE void normalise_row(const cp_gpu_call &call, const Rows &rows, size_t row, float squares)
{
    float scale = rsqrtf(block_sum(squares) / float(call.shape.hidden) + call.epsilon);

    rows.each_pack(row, [&](size_t, size_t offset, size_t end) {
        Values<T> values(read_pack(call.residual_out, offset, end));
        Values<T> weights(read_pack(call.weight, offset - row * rows.row_bytes, rows.row_bytes));

        for (int i = 0; i < Values<T>::COUNT; i++)
            values.at[i] *= scale * weights.at[i];
        write_pack(call.output, offset, end, values.rounded());
    });
}

/* Writes this block's rows of the output, given sum_at(slot). */
template <class T, class Sum>
DEVICE void deliver(const cp_gpu_call &call, const Rows &rows, Sum sum_at)
{
    bool fused = call.shape.hidden != 0;

    rows.each_row([&](size_t row) {
        float squares = 0;

        rows.each_pack(row, [&](size_t slot, size_t offset, size_t end) {
            Pack sum = sum_at(slot);

            if (fused) {
                sum = add(T(), sum, read_pack(call.residual, offset, end));

                Values<T> values(sum);

                for (float value : values.at)
                    squares += value * value;
            }
            write_pack(fused ? call.residual_out : call.output, offset, end, sum);
        });
        if (fused)
            normalise_row<T>(call, rows, row, squares);
    });
}

#endif
