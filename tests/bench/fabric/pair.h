/* Two ranks of the fabric backend, over shared memory. Any failure ends the benchmark. */
#ifndef COLLPLAN_TESTS_BENCH_FABRIC_PAIR_H
#define COLLPLAN_TESTS_BENCH_FABRIC_PAIR_H

#include "exec/run/runner.h"
#include "tests/bench/fabric/method.h"

/* If the build has no fabric backend, it says so and exits with success. */
cp_runner *pair_start(bool profile);
void pair_stop(cp_runner *runner);

/* Of the backend's default algorithm, on fp32. The result is checked. */
double pair_allreduce_us(cp_runner *runner, size_t bytes, bool in_place, cp_method method);

#endif
