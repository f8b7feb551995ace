/* The loops use the compiler's vector types, so they do not depend on its optimiser. They are built
 * for the baseline CPU (SSE2, NEON) and on x86 again for AVX2.
 *
 * 16-bit floats are added as fp32. That has more than twice their precision, so rounding twice
 * gives the correctly rounded sum. */
#include "kernels/host/reduce.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))
#define BLOCK 32 /* bytes */

typedef float floats __attribute__((vector_size(BLOCK)));
typedef uint32_t words __attribute__((vector_size(BLOCK)));
typedef int32_t integers __attribute__((vector_size(BLOCK)));

/* GCC 12's analyser takes a vector of 8 lanes for a 3-bit integer. */
#if __GNUC__ >= 11
#pragma GCC diagnostic ignored "-Wanalyzer-shift-count-overflow"
#endif

/* Gives all ones where a < b, for values under 2^31. GCC would compare vectors this wide lane by
 * lane. */
#define BELOW(a, b) ((words)((integers)((a) - (b)) >> 31))

/* Adds one block to another. Blocks are passed by address, because the baseline ABI has no
 * registers this wide. */
typedef void block_adder(words *sum, const words *addend);

INLINE void add_fp32(words *sum, const words *addend)
{
    *sum = (words)((floats)*sum + (floats)*addend);
}

INLINE void add_int32(words *sum, const words *addend)
{
    *sum += *addend;
}

/* Each word holds two elements. A NaN cannot carry here, as the low half of its sum is zero. */
INLINE void add_bf16(words *sum, const words *addend)
{
    words low = (words)((floats)(*sum << 16) + (floats)(*addend << 16));
    words high = (words)((floats)(*sum & 0xffff0000U) + (floats)(*addend & 0xffff0000U));

    low += 0x7fff + (low >> 16 & 1);
    high += 0x7fff + (high >> 16 & 1);
    *sum = low >> 16 | (high & 0xffff0000U);
}

/* Widens the fp16 in the low half of each word to fp32. The product corrects the exponent's
 * bias. */
INLINE void widen_fp16(words *x)
{
    words size = *x & 0x7fff;
    words finite = (words)((floats)(size << 13) * 0x1p112F);
    words special = BELOW(0x7bff, size) & 0x7f800000;

    *x = finite | special | (*x & 0x8000) << 16;
}

INLINE void narrow_fp16(words *x)
{
    words size = *x & 0x7fffffff;
    words is_subnormal = BELOW(size, 0x38800000); /* 2^-14 */
    words is_huge = BELOW(0x477fffff, size);      /* 2^16 */
    words is_nan = BELOW(0x7f800000, size);

    /* The last bit of 0.5 is worth 2^-24, as that of a subnormal fp16 is. */
    words subnormal = (words)((floats)size + 0.5F) & 0x7ff;
    /* The biases differ by 112, which is 0x38000000 as an exponent. */
    words normal = (size - 0x38000000 + 0xfff + (size >> 13 & 1)) >> 13;
    words huge = 0x7c00 | (is_nan & 0x200);

    *x = (is_subnormal & subnormal) | (is_huge & huge) | (~(is_subnormal | is_huge) & normal) |
         (*x >> 16 & 0x8000);
}

INLINE void add_low_fp16(words *sum, const words *addend)
{
    words wide = *addend;

    widen_fp16(sum);
    widen_fp16(&wide);
    add_fp32(sum, &wide);
    narrow_fp16(sum);
}

INLINE void add_fp16(words *sum, const words *addend)
{
    words high = *sum >> 16, high_addend = *addend >> 16;

    add_low_fp16(sum, addend);
    add_low_fp16(&high, &high_addend);
    *sum |= high << 16;
}

INLINE void add_all(block_adder *add, char *sum, const char *a, const char *b, size_t bytes)
{
    size_t whole = bytes - bytes % BLOCK;

    for (size_t at = 0; at < whole; at += BLOCK) {
        words x, y;

        memcpy(&x, a + at, BLOCK);
        memcpy(&y, b + at, BLOCK);
        add(&x, &y);
        memcpy(sum + at, &x, BLOCK);
    }
    if (whole < bytes) {
        words x = {0}, y = {0};

        memcpy(&x, a + whole, bytes - whole);
        memcpy(&y, b + whole, bytes - whole);
        add(&x, &y);
        memcpy(sum + whole, &x, bytes - whole);
    }
}

#define REDUCER(name, add, element_bytes)                                                          \
    static void name(void *sum, const void *a, const void *b, size_t count)                        \
    {                                                                                              \
        add_all(add, sum, a, b, (element_bytes)*count);                                            \
    }

REDUCER(portable_fp32, add_fp32, 4)
REDUCER(portable_fp16, add_fp16, 2)
REDUCER(portable_bf16, add_bf16, 2)
REDUCER(portable_int32, add_int32, 4)

cp_host_reducer *cp_portable_reducer_for(cp_element element)
{
    static cp_host_reducer *const reducers[CP_ELEMENT_COUNT] = {
        [CP_ELEMENT_FP32] = portable_fp32,
        [CP_ELEMENT_FP16] = portable_fp16,
        [CP_ELEMENT_BF16] = portable_bf16,
        [CP_ELEMENT_INT32] = portable_int32,
    };

    return reducers[element];
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2,f16c")))

AVX2 INLINE __m128i add_eight_fp16(__m128i a, __m128i b)
{
    return _mm256_cvtps_ph(_mm256_cvtph_ps(a) + _mm256_cvtph_ps(b), _MM_FROUND_TO_NEAREST_INT);
}

AVX2 INLINE void add_fp16_natively(words *sum, const words *addend)
{
    __m256i a = (__m256i)*sum, b = (__m256i)*addend;
    __m128i low = add_eight_fp16(_mm256_castsi256_si128(a), _mm256_castsi256_si128(b));
    __m128i high = add_eight_fp16(_mm256_extracti128_si256(a, 1), _mm256_extracti128_si256(b, 1));

    *sum = (words)_mm256_set_m128i(high, low);
}

AVX2 REDUCER(avx2_fp32, add_fp32, 4) AVX2 REDUCER(avx2_fp16, add_fp16_natively, 2) AVX2
    REDUCER(avx2_bf16, add_bf16, 2) AVX2 REDUCER(avx2_int32, add_int32, 4)

        static bool has_avx2_and_f16c(void)
{
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;

    return __builtin_cpu_supports("avx2") && __get_cpuid(1, &eax, &ebx, &ecx, &edx) &&
           (ecx & bit_F16C) != 0;
}
#endif

cp_host_reducer *cp_host_reducer_for(cp_element element)
{
#ifdef __x86_64__
    static cp_host_reducer *const avx2[CP_ELEMENT_COUNT] = {
        [CP_ELEMENT_FP32] = avx2_fp32,
        [CP_ELEMENT_FP16] = avx2_fp16,
        [CP_ELEMENT_BF16] = avx2_bf16,
        [CP_ELEMENT_INT32] = avx2_int32,
    };

    if (has_avx2_and_f16c())
        return avx2[element];
#endif
    return cp_portable_reducer_for(element);
}
