/* All that the kernels ask of the GPU: PTX, warp intrinsics, shared memory and the launch.
 * The tests replace this one file to run the rest on CPU threads. */
#ifndef COLLPLAN_KERNELS_CUDA_DEVICE_CUH
#define COLLPLAN_KERNELS_CUDA_DEVICE_CUH

#include "kernels/cuda/pack.cuh"

#define DEVICE __device__ __forceinline__
#define HOST_DEVICE __host__ __device__ inline
#define KERNEL __global__ __launch_bounds__(THREADS, 1)
#define STREAMING_KERNEL __global__ __launch_bounds__(THREADS, 4) /* fills a multiprocessor */
#define ARGUMENT const __grid_constant__

constexpr unsigned THREADS = 512; /* in a block */
constexpr unsigned WARP = 32;
constexpr unsigned WHOLE_WARP = 0xffffffff;
constexpr unsigned POLLS_PER_CHECK = 1024; /* between reads of the distant status word */

template <class Arguments>
cudaError_t launch(void (*kernel)(Arguments), unsigned blocks, Arguments arguments,
                   cudaStream_t stream)
{
    void *list[] = {&arguments};

    return cudaLaunchKernel(kernel, blocks, THREADS, list, 0, stream);
}

DEVICE void sync_block()
{
    __syncthreads();
}

/* Returns shared memory that has one float for each warp. */
DEVICE float *warp_slots()
{
    __shared__ float slots[THREADS / WARP];

    return slots;
}

DEVICE bool warp_any(bool mine)
{
    return __any_sync(WHOLE_WARP, mine);
}

/* Returns the value of the lane whose number differs from ours in these bits. */
DEVICE float warp_swap(float mine, unsigned bits)
{
    return __shfl_xor_sync(WHOLE_WARP, mine, bits);
}

DEVICE uint64_t clock_ns()
{
    uint64_t now;

    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

/* This is called between two polls. A GPU needs no help to run other warps. */
DEVICE void relax()
{
}

/* Flags are accessed at system scope, because other GPUs and the host take part. */

DEVICE uint32_t load_acquire(const uint32_t *from)
{
    uint32_t value;

    asm volatile("ld.acquire.sys.u32 %0, [%1];" : "=r"(value) : "l"(from) : "memory");
    return value;
}

DEVICE void store_release(uint32_t *to, uint32_t value)
{
    asm volatile("st.release.sys.u32 [%0], %1;" ::"l"(to), "r"(value) : "memory");
}

/* Unlike a release, this does not wait for the block's earlier stores to reach the other GPUs. */
DEVICE void store_relaxed(uint32_t *to, uint32_t value)
{
    asm volatile("st.relaxed.sys.u32 [%0], %1;" ::"l"(to), "r"(value) : "memory");
}

/* These move data that is its own flag. Each 8-byte half is atomic, and nothing is ordered. */

DEVICE Pack load_relaxed(const Pack *from)
{
    uint64_t low, high;

    asm volatile("ld.relaxed.sys.v2.u64 {%0, %1}, [%2];"
                 : "=l"(low), "=l"(high)
                 : "l"(from)
                 : "memory");
    return {{uint32_t(low), uint32_t(low >> 32), uint32_t(high), uint32_t(high >> 32)}};
}

DEVICE void store_relaxed(Pack *to, Pack pack)
{
    uint64_t low = pack.word[0] | uint64_t(pack.word[1]) << 32;
    uint64_t high = pack.word[2] | uint64_t(pack.word[3]) << 32;

    asm volatile("st.relaxed.sys.v2.u64 [%0], {%1, %2};" ::"l"(to), "l"(low), "l"(high) : "memory");
}

/* A whole warp calls these on consecutive packs, so that each aligned 128-byte line moves as one.
 * That is how NVLink behaves; PTX does not promise it. */

DEVICE Pack load_line(const Pack *from)
{
    __syncwarp();
    return load_relaxed(from);
}

DEVICE void store_line(Pack *to, Pack pack)
{
    __syncwarp();
    store_relaxed(to, pack);
}

/* A word holds two 16-bit values, the first in its low half. Narrowing rounds to nearest even. */

DEVICE void widen(Fp16, uint32_t pair, float &first, float &second)
{
    asm("{.reg .f16 a, b; mov.b32 {a, b}, %2; cvt.f32.f16 %0, a; cvt.f32.f16 %1, b;}"
        : "=f"(first), "=f"(second)
        : "r"(pair));
}

DEVICE uint32_t narrow(Fp16, float first, float second)
{
    uint32_t pair;

    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
    return pair;
}

DEVICE uint32_t narrow(Bf16, float first, float second)
{
    uint32_t pair;

    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
    return pair;
}

/* At a multicast address, the switch sums a load over every GPU and copies a store to all. */

#if __CUDA_ARCH__ >= 900
#define FROM_SM90(...) asm volatile(__VA_ARGS__)
#else
#define FROM_SM90(...) __trap()
#endif

#define MULTICAST_SUM(Type, suffix)                                                                \
    DEVICE Pack multicast_sum(Type, const Pack *from)                                              \
    {                                                                                              \
        Pack sum = {};                                                                             \
        FROM_SM90("multimem.ld_reduce.relaxed.sys.global.add" suffix " {%0, %1, %2, %3}, [%4];"    \
                  : "=r"(sum.word[0]), "=r"(sum.word[1]), "=r"(sum.word[2]), "=r"(sum.word[3])     \
                  : "l"(__cvta_generic_to_global(from))                                            \
                  : "memory");                                                                     \
        return sum;                                                                                \
    }

MULTICAST_SUM(Fp32, ".v4.f32")
MULTICAST_SUM(Fp16, ".acc::f32.v4.f16x2")
MULTICAST_SUM(Bf16, ".acc::f32.v4.bf16x2")

DEVICE void multicast_store(Pack *to, Pack pack)
{
    FROM_SM90("multimem.st.relaxed.sys.global.v4.f32 [%0], {%1, %2, %3, %4};"
              :
              : "l"(__cvta_generic_to_global(to)), "r"(pack.word[0]), "r"(pack.word[1]),
                "r"(pack.word[2]), "r"(pack.word[3])
              : "memory");
}

/* Orders accesses that reach the same memory by its own address and by the multicast one. */
DEVICE void fence_aliases()
{
    FROM_SM90("fence.proxy.alias;" ::: "memory");
}

#endif
