/* The host's sums on buffers that fit the cache, beside a loop that adds one fp32 at a time. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "exec/launch/wait.h"
#include "kernels/host/reduce.h"
#include "tests/bench/support/bench.h"
#include "tests/support/support.h"

#define BYTES 8192
#define CALLS 200
#define RUNS 200
#define TARGET_SPEEDUP 2

static void scalar_fp32(void *sum, const void *a, const void *b, size_t count)
{
    volatile float *out = sum;

    for (size_t i = 0; i < count; i++)
        out[i] = ((const float *)a)[i] + ((const float *)b)[i];
}

/* In GB/s of sums. */
static double rate(cp_host_reducer *reduce, cp_element element)
{
    static _Alignas(64) float sum[BYTES / 4], a[BYTES / 4], b[BYTES / 4];
    cp_host_reducer *volatile opaque = reduce;
    double fastest_us = INFINITY;

    memset(a, 0x3c, sizeof a); /* a normal number in each format */
    memset(b, 0x3d, sizeof b);
    for (int run = 0; run < RUNS; run++) {
        double start_us = cp_wait_clock();

        for (int call = 0; call < CALLS; call++)
            opaque(sum, a, b, BYTES / cp_element_size(element));
        fastest_us = fmin(fastest_us, cp_wait_clock() - start_us);
    }
    return (double)BYTES * CALLS / fastest_us / 1e3;
}

int main(void)
{
    static const char *const names[] = {"fp32", "fp16", "bf16", "int32"};
    double scalar = rate(scalar_fp32, CP_ELEMENT_FP32);
    bool met = true;

    bench_note("fp32, one at a time", scalar, "GB/s");
    for (cp_element element = 0; element < CP_ELEMENT_COUNT; element++) {
        double best = rate(cp_host_reducer_for(element), element);
        double per_element = best / scalar * 4 / (double)cp_element_size(element);

        bench_note(names[element], best, "GB/s");
        met &= bench_at_least("  elements per second, over that loop's", per_element,
                              TARGET_SPEEDUP, "times");
        bench_note("  on the baseline instruction set",
                   rate(cp_portable_reducer_for(element), element), "GB/s");
    }
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
