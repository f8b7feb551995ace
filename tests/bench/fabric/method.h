/* How every all-reduce in these benchmarks is timed: as the fastest of several runs of back-to-back
 * calls, each run counting as its mean on the slower rank. */
#ifndef COLLPLAN_TESTS_BENCH_FABRIC_METHOD_H
#define COLLPLAN_TESTS_BENCH_FABRIC_METHOD_H

#include <stddef.h>

#define PAIR_WARMUP 2
#define PAIR_RUNS 7
#define PAIR_SIZES 12

static const size_t pair_sizes[PAIR_SIZES] = {8,     64,    512,    4096,    8192,    16384,
                                              32768, 65536, 262144, 1 << 20, 4 << 20, 16 << 20};

/* A run lasts under a millisecond if it can, and so is often undisturbed. */
static inline int pair_calls(size_t bytes)
{
    return (int)(1 + (2 << 20) / (bytes + 4096));
}

#endif
