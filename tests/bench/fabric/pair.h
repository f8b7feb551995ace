/* Two ranks of the fabric backend, over shared memory. Any failure ends the benchmark. */
#ifndef COLLPLAN_TESTS_BENCH_FABRIC_PAIR_H
#define COLLPLAN_TESTS_BENCH_FABRIC_PAIR_H

#include "exec/run/runner.h"
#include "tests/bench/fabric/method.h"

/* backend is cp_backend_module, or a copy of it with changes. */
cp_runner *pair_start(const cp_backend *backend, bool profile);
void pair_stop(cp_runner *runner);

/* Exits unless status is CP_OK, having stopped the runner if that is not NULL. */
void pair_insist(cp_runner *runner, cp_status status, cp_error *err);

/* By the backend's default algorithm, on fp32, out of place. */
cp_case pair_allreduce(size_t bytes);

/* The fastest run. The result is checked. */
double pair_time_us(cp_runner *runner, cp_case call, cp_method method);

#endif
