/* Rounds of `tune` for a job on 4,096 nodes. A simulated cluster answers the earlier rounds. */
#include <stdlib.h>

#include "tests/bench/support/bench.h"
#include "tests/tune/support/cluster.h"

#define REPEATS 3
#define ROUNDS 5
#define RUNS 60
#define TARGET_S 2

static bool time_job(const char *name, const char *option, const char *value)
{
    const char *done = test_scratch_path("done.csv");
    const char *arguments[] = {"tune",   "-p", "p5en",           "-n", "4096", option, value,
                               "--next", "60", "--measurements", done, NULL};
    bench_result slowest = {0};
    cluster c;

    cluster_open(&c, "p5en", test_format("-n 4096 %s %s", option, value), 1);
    c.bend = 0.1;
    c.noise = 0.02;
    for (int round = 0; round < ROUNDS && make_round(&c, RUNS) > 0; round++) {
        (void)tune(&c, "--next 1"); /* writes the rows so far */

        const bench_result result = bench_run(arguments, REPEATS);

        slowest = result.wall_s > slowest.wall_s ? result : slowest;
    }
    bool met =
        bench_at_most(test_format("the slowest round of %s", name), slowest.wall_s, TARGET_S, "s");

    bench_note("  CPU time", slowest.cpu_s, "s");
    arguments[7] = "-o";
    arguments[8] = test_scratch_path("out");

    const bench_result last = bench_run(arguments, REPEATS);

    met &=
        bench_at_most(test_format("its folder, from %d runs", c.asked), last.wall_s, TARGET_S, "s");
    bench_note("  CPU time", last.cpu_s, "s");
    cp_platform_free(c.platform);
    return met;
}

int main(void)
{
    const char *job =
        test_write_file("job.yaml", "model: deepseek-v3\nsequence: 4096\nbatch: 65536\n"
                                    "layout: {tp: 2, pp: 8, ep: 64, sharding: optimizer}\n");
    const bool met = time_job("an MoE workload", "--workload", job);

    return time_job("all-reduce at every size", "-c", "allreduce") && met ? EXIT_SUCCESS
                                                                          : EXIT_FAILURE;
}
