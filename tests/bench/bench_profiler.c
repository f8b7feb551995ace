/* What the transport profiler adds to an all-reduce between 2 ranks over shared memory. Jobs with
 * and without it take turns, and the figure is the median over the turns of their ratio. */
#include <stdlib.h>

#include "exec/run/measure.h"
#include "tests/bench/fabric/pair.h"
#include "tests/bench/support/bench.h"

#define TURNS 41
#define TARGET_PERCENT 2

static const size_t sizes[] = {1 << 20, 8};

static void time_job(bool profile, const char *every, double us[CP_COUNT(sizes)])
{
    if (every)
        setenv("COLLPLAN_PROFILER_EVERY", every, 1);
    else
        unsetenv("COLLPLAN_PROFILER_EVERY");
    cp_runner *runner = pair_start(profile);

    for (size_t i = 0; i < CP_COUNT(sizes); i++)
        us[i] = pair_allreduce_us(runner, sizes[i], false, (cp_method){PAIR_WARMUP, 16, 15});
    pair_stop(runner);
}

static double median_percent(double *ratios)
{
    return 100 * (cp_timing_of(ratios, TURNS).median_us - 1);
}

int main(void)
{
    double usual[CP_COUNT(sizes)][TURNS], every_call[CP_COUNT(sizes)][TURNS];

    for (int turn = 0; turn < TURNS; turn++) {
        double off[CP_COUNT(sizes)], some[CP_COUNT(sizes)], all[CP_COUNT(sizes)];

        time_job(true, NULL, some);
        time_job(false, NULL, off);
        time_job(true, "1", all);
        for (size_t i = 0; i < CP_COUNT(sizes); i++) {
            usual[i][turn] = some[i] / off[i];
            every_call[i][turn] = all[i] / off[i];
        }
    }

    bool met = bench_at_most("profiler at 1 MiB", median_percent(usual[0]), TARGET_PERCENT, "%");

    bench_note("  sampling every call", median_percent(every_call[0]), "%");
    bench_note("profiler at 8 bytes", median_percent(usual[1]), "%");
    bench_note("  sampling every call", median_percent(every_call[1]), "%");
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
