/* Sixteen bytes: what a thread moves with one instruction. */
#ifndef COLLPLAN_KERNELS_CUDA_PACK_CUH
#define COLLPLAN_KERNELS_CUDA_PACK_CUH

#include <stddef.h>
#include <stdint.h>

struct alignas(16) Pack {
    uint32_t word[4];
};

constexpr size_t PACK_BYTES = sizeof(Pack);

/* The floating types, as tags. */
struct Fp32 {
};
struct Fp16 {
};
struct Bf16 {
};

#endif
