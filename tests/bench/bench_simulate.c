/* `simulate` of a 1 GiB ring all-reduce, and how its cost grows with the number of events. */
#include <stdlib.h>

#include "tests/bench/support/bench.h"
#include "tests/support/support.h"

#define REPEATS 5
#define TARGET_S 0.8
#define TARGET_MB 200
#define MOST_GROWTH 1.25 /* of the cost of an event, which is what noise and caches allow */

static bench_result ring(int nodes, const char *option, const char *value, int repeats)
{
    return bench_run((const char *[]){"simulate", "-p", "p5en", "-n", test_format("%d", nodes),
                                      "-c", "allreduce", "-s", "1G", "--algorithm", "ring", option,
                                      value, NULL},
                     repeats);
}

/* Every rank posts one message in each of 2 (ranks - 1) rounds, on the one channel that is run. */
static double ns_per_event(int nodes, bench_result result)
{
    double ranks = 8.0 * nodes;

    return 1e9 * result.cpu_s / (2 * (ranks - 1) * ranks);
}

int main(void)
{
    bench_result large = ring(128, NULL, NULL, REPEATS);
    bool met = bench_at_most("ring on 1,024 ranks", large.wall_s, TARGET_S, "s");

    bench_note("  CPU time", large.cpu_s, "s");
    met &= bench_at_most("  peak memory", large.peak_mb, TARGET_MB, "MB");

    double fewest = ns_per_event(64, ring(64, NULL, NULL, REPEATS));
    double most = ns_per_event(512, ring(512, NULL, NULL, 1));

    bench_note("an event, of 0.5 million on 512 ranks", fewest, "ns");
    bench_note("an event, of 2.1 million on 1,024 ranks", ns_per_event(128, large), "ns");
    bench_note("an event, of 34 million on 4,096 ranks", most, "ns");
    met &= bench_at_most("its growth", most / fewest, MOST_GROWTH, "times");
    bench_note("1,024 ranks with a slow NIC, so every channel",
               ring(128, "--set", "faults.slow_nic=3", 1).cpu_s, "s");
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
