/* Arithmetic on packs, and their way in and out of buffers of any size and alignment. */
#ifndef COLLPLAN_KERNELS_CUDA_VALUES_CUH
#define COLLPLAN_KERNELS_CUDA_VALUES_CUH

#include "kernels/cuda/device.cuh"

HOST_DEVICE size_t divide_up(size_t a, size_t b)
{
    return (a + b - 1) / b;
}

HOST_DEVICE size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

DEVICE void widen(Bf16, uint32_t pair, float &first, float &second)
{
    first = __uint_as_float(pair << 16);
    second = __uint_as_float(pair & 0xffff0000);
}

/* The elements of a pack, in fp32. */
template <class T> struct Values {
    static constexpr int COUNT = 8;
    float at[COUNT];

    DEVICE explicit Values(Pack pack)
    {
        for (int i = 0; i < 4; i++)
            widen(T(), pack.word[i], at[2 * i], at[2 * i + 1]);
    }

    DEVICE Pack rounded() const
    {
        Pack pack;

        for (int i = 0; i < 4; i++)
            pack.word[i] = narrow(T(), at[2 * i], at[2 * i + 1]);
        return pack;
    }
};

template <> struct Values<Fp32> {
    static constexpr int COUNT = 4;
    float at[COUNT];

    DEVICE explicit Values(Pack pack)
    {
        for (int i = 0; i < 4; i++)
            at[i] = __uint_as_float(pack.word[i]);
    }

    DEVICE Pack rounded() const
    {
        Pack pack;

        for (int i = 0; i < 4; i++)
            pack.word[i] = __float_as_uint(at[i]);
        return pack;
    }
};

template <class T> DEVICE void accumulate(Values<T> &sum, Pack pack)
{
    Values<T> more(pack);

    for (int i = 0; i < Values<T>::COUNT; i++)
        sum.at[i] += more.at[i];
}

template <class T> DEVICE Pack add(T, Pack a, Pack b)
{
    Values<T> sum(a);

    accumulate(sum, b);
    return sum.rounded();
}

struct Int32 {
};

DEVICE Pack add(Int32, Pack a, Pack b)
{
    for (int i = 0; i < 4; i++)
        a.word[i] += b.word[i];
    return a;
}

/* Reads the pack at this offset of a buffer. Bytes from end on are not touched, and read as
 * zero. */
DEVICE Pack read_pack(const void *buffer, size_t offset, size_t end)
{
    if (offset >= end)
        return {};

    const unsigned char *from = static_cast<const unsigned char *>(buffer) + offset;
    unsigned bytes = unsigned(smaller(end - offset, PACK_BYTES));

    if (bytes == PACK_BYTES && uintptr_t(from) % PACK_BYTES == 0)
        return *reinterpret_cast<const Pack *>(from);
    if (bytes == PACK_BYTES && uintptr_t(from) % 4 == 0) {
        const uint32_t *words = reinterpret_cast<const uint32_t *>(from);

        return {{words[0], words[1], words[2], words[3]}};
    }

    /* This shifts, because indexing would move the pack out of its registers. */
    uint64_t low = 0, high = 0;

#pragma unroll 1
    while (bytes-- > 0) {
        high = high << 8 | low >> 56;
        low = low << 8 | from[bytes];
    }
    return {{uint32_t(low), uint32_t(low >> 32), uint32_t(high), uint32_t(high >> 32)}};
}

DEVICE void write_pack(void *buffer, size_t offset, size_t end, Pack pack)
{
    if (offset >= end)
        return;

    unsigned char *to = static_cast<unsigned char *>(buffer) + offset;
    unsigned bytes = unsigned(smaller(end - offset, PACK_BYTES));

    if (bytes == PACK_BYTES && uintptr_t(to) % PACK_BYTES == 0) {
        *reinterpret_cast<Pack *>(to) = pack;
    } else if (bytes == PACK_BYTES && uintptr_t(to) % 4 == 0) {
        for (int i = 0; i < 4; i++)
            reinterpret_cast<uint32_t *>(to)[i] = pack.word[i];
    } else {
        uint64_t low = pack.word[0] | uint64_t(pack.word[1]) << 32;
        uint64_t high = pack.word[2] | uint64_t(pack.word[3]) << 32;

#pragma unroll 1
        for (unsigned i = 0; i < bytes; i++) {
            to[i] = static_cast<unsigned char>(low);
            low = low >> 8 | high << 56;
            high >>= 8;
        }
    }
}

#endif
