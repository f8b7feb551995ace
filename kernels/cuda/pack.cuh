/* A pack is the sixteen bytes that a thread moves with one instruction. */
#ifndef COLLPLAN_KERNELS_CUDA_PACK_CUH
#define COLLPLAN_KERNELS_CUDA_PACK_CUH

#include <stddef.h>
#include <stdint.h>

struct alignas(16) Pack {
    uint32_t word[4];
};

constexpr size_t PACK_BYTES = sizeof(Pack);

/* These tags name the floating types. */
struct Fp32 {
};
struct Fp16 {
};
struct Bf16 {
};

#endif
