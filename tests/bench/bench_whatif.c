/* A sweep of a workload over 40 x 25 points, from the start of the process to its end. */
#include <stdlib.h>

#include "tests/bench/support/bench.h"
#include "tests/support/support.h"

#define REPEATS 5
#define TARGET_S 1

static const char *axis(const char *key, int step, int count, const char *unit)
{
    const char *text = key;

    for (int i = 1; i <= count; i++)
        text = test_format("%s%c%d%s", text, i == 1 ? '=' : ',', i * step, unit);
    return text;
}

int main(void)
{
    static const char *const workloads[] = {"llama-3-70b-training", "deepseek-v3-training"};
    const char *rates = axis("network.bandwidth", 20, 40, "Gb/s");
    const char *latencies = axis("network.latency", 1, 25, "us");
    bool met = true;

    for (size_t i = 0; i < CP_COUNT(workloads); i++) {
        const char *arguments[] = {"whatif", "-p",         "p5en",       "-n",
                                   "256",    "--workload", workloads[i], "--sweep",
                                   rates,    "--sweep",    latencies,    NULL};
        bench_result result = bench_run(arguments, REPEATS);

        met &= bench_at_most(test_format("1,000 points of %s", workloads[i]), result.wall_s,
                             TARGET_S, "s");
        bench_note("  CPU time", result.cpu_s, "s");
    }
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
