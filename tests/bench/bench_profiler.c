/* What the transport profiler adds to an all-reduce between 2 ranks over shared memory. Cases with
 * and without it take turns in one job, and each figure is the median of their ratios. */
#include <stdlib.h>

#include "exec/backends/fabric/session.h"
#include "tests/bench/fabric/pair.h"
#include "tests/bench/support/bench.h"

#define TURNS 101
#define TARGET_PERCENT 2

/* An all-reduce has no root, so that says whether the case is profiled. */
static cp_status prepare(cp_session *session, const cp_case *call, cp_outcome *outcome,
                         cp_error *err)
{
    static cp_profiler *profiler;

    if (session->profiler)
        profiler = session->profiler;
    session->profiler = call->root ? profiler : NULL;
    return cp_backend_module.prepare(session, call, outcome, err);
}

static double cost_percent(size_t bytes, int calls)
{
    cp_backend backend = cp_backend_module;
    cp_case call = pair_allreduce(bytes);
    double ratios[TURNS];

    backend.prepare = prepare;
    cp_runner *runner = pair_start(&backend, true);

    for (int turn = 0; turn < TURNS; turn++) {
        double us[2];

        for (int i = 0; i < 2; i++) {
            call.root = (turn + i + 1) % 2;
            us[call.root] = pair_time_us(runner, call, (cp_method){PAIR_WARMUP, calls, PAIR_RUNS});
        }
        ratios[turn] = us[1] / us[0];
    }
    pair_stop(runner);
    return 100 * (bench_median(ratios, TURNS) - 1);
}

int main(void)
{
    bool met = bench_at_most("profiler at 1 MiB", cost_percent(1 << 20, 8), TARGET_PERCENT, "%");

    bench_note("profiler at 8 bytes", cost_percent(8, 200), "%");
    setenv("COLLPLAN_PROFILER_EVERY", "1", 1);
    bench_note("sampling every call, at 1 MiB", cost_percent(1 << 20, 8), "%");
    bench_note("sampling every call, at 8 bytes", cost_percent(8, 200), "%");
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
