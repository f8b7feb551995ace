/* `plan` for all collectives, from the start of the process to its end. */
#include <stdlib.h>

#include "tests/bench/support/bench.h"
#include "tests/support/support.h"

#define REPEATS 101
#define TARGET_MS 10

int main(void)
{
    static const char *const node_counts[] = {"2", "16", "4096"};
    bool met = true;

    bench_note("start-up alone (--version)",
               1e3 * bench_run((const char *[]){"--version", NULL}, REPEATS).wall_s, "ms");
    for (size_t i = 0; i < CP_COUNT(node_counts); i++) {
        const char *arguments[] = {"plan", "-p", "p5en", "-n", node_counts[i], NULL};
        bench_result result = bench_run(arguments, REPEATS);

        met &= bench_at_most(test_format("plan -p p5en -n %s", node_counts[i]), 1e3 * result.wall_s,
                             TARGET_MS, "ms");
        bench_note("  CPU time", 1e3 * result.cpu_s, "ms");
    }
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
