/* `predict --batch` on forced rows of mixed platforms, shapes, candidates and sizes. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/support/bench.h"
#include "tests/support/support.h"

#define REPEATS 3
#define TARGET_ROWS_PER_S 300000
#define TARGET_MB 32

static void write_row(FILE *file, test_rng *rng)
{
    static const char *const platforms[] = {"p5en", "p5", "p6-b200", "dgx-h100"};
    static const char *const candidates[] = {"allreduce,ring,simple",      "allreduce,ring,ll128",
                                             "allreduce,tree,ll",          "allreduce,tree,ll128",
                                             "allreduce,nvls_tree,simple", "allgather,ring,simple",
                                             "reducescatter,ring,ll",      "broadcast,ring,simple"};
    const char *platform = platforms[test_random(rng) % CP_COUNT(platforms)];
    const char *candidate = candidates[test_random(rng) % CP_COUNT(candidates)];
    int nodes = test_random_int(rng, 2, 16384);
    uint64_t largest = (uint64_t)1 << test_random_int(rng, 3, 34);

    (void)fprintf(file, "%s,%d,%d,%s,%" PRIu64 "\n", platform, nodes, 8 * nodes, candidate,
                  1 + test_random(rng) % largest);
}

static bool measure(int rows)
{
    const char *path = test_scratch_path("questions.csv");
    FILE *file = fopen(path, "w");
    test_rng rng = {3};

    require(file);
    (void)fputs("platform,nodes,ranks,collective,algorithm,protocol,bytes\n", file);
    for (int i = 0; i < rows; i++)
        write_row(file, &rng);
    require(fclose(file) == 0);

    bench_result result = bench_run((const char *[]){"predict", "--batch", path, NULL}, REPEATS);
    bool fast = bench_at_least(test_format("predict --batch, %d forced rows", rows),
                               rows / result.wall_s, TARGET_ROWS_PER_S, "rows/s");

    bench_note("  by CPU time", rows / result.cpu_s, "rows/s");
    return bench_at_most("  peak memory", result.peak_mb, TARGET_MB, "MB") && fast;
}

int main(void)
{
    bool met = measure(100000);

    /* Ten times the rows should take no more memory. */
    met &= measure(1000000);
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
