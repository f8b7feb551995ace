/* A search of every layout of DeepSeek-V3 on 2,048 GPUs, from the start of the process to its end.
 * A rack's large NVLink domain allows the most layouts. */
#include <stdlib.h>

#include "tests/bench/support/bench.h"
#include "tests/support/support.h"

#define REPEATS 5
#define TARGET_S 1

int main(void)
{
    static const char *const jobs[][2] = {{"dgx-b200", "256"}, {"gb300-nvl72", "512"}};
    bool met = true;

    for (size_t i = 0; i < CP_COUNT(jobs); i++) {
        const char *arguments[] = {
            "step",     "-p", jobs[i][0], "-n", jobs[i][1], "--workload", "deepseek-v3-training",
            "--search", NULL};
        bench_result result = bench_run(arguments, REPEATS);

        met &= bench_at_most(test_format("DeepSeek-V3 on 2,048 GPUs of %s", jobs[i][0]),
                             result.wall_s, TARGET_S, "s");
        bench_note("  CPU time", result.cpu_s, "s");
        bench_note("  peak memory", result.peak_mb, "MB");
    }
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
