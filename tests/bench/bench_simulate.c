/* `simulate` of a 1 GiB ring all-reduce, how its cost grows with the number of events, and 1,024
 * ranks with a fault. */
#include <stdlib.h>

#include "tests/bench/support/bench.h"
#include "tests/support/support.h"

#define REPEATS 5
#define TARGET_S 0.8
#define FAULTY_TARGET_S 1.5
#define TARGET_MB 200
#define MOST_GROWTH 1.25 /* of the cost of an event, which is what noise allows */

static bench_result ring(int nodes, const char *size, const char *option, const char *value,
                         int repeats)
{
    return bench_run((const char *[]){"simulate", "-p", "p5en", "-n", test_format("%d", nodes),
                                      "-c", "allreduce", "-s", size, "--algorithm", "ring", option,
                                      value, NULL},
                     repeats);
}

/* In a loop every rank posts one message in each of 2 (ranks - 1) rounds, on the one channel that
 * is run. With Simple on p5en, a loop moves 4 MiB for each rank on each of 16 channels. */
static double ns_per_event(int nodes, int loops, int repeats)
{
    double ranks = 8.0 * nodes;
    const char *size = test_format("%dM", 4 * 16 * 8 * nodes * loops);
    double events = 2 * (ranks - 1) * ranks * loops;
    double ns = 1e9 * ring(nodes, size, "--protocol", "simple", repeats).cpu_s / events;

    bench_note(test_format("an event, of %.1f million on %.0f ranks", events / 1e6, ranks), ns,
               "ns");
    return ns;
}

static bool with_fault(const char *collective, const char *algorithm, const char *fault)
{
    bench_result run =
        bench_run((const char *[]){"simulate", "-p", "p5en", "-n", "128", "-c", collective, "-s",
                                   "1G", "--algorithm", algorithm, "--set", fault, NULL},
                  3);

    return bench_at_most(test_format("%s, %s, %s", collective, algorithm, fault), run.cpu_s,
                         FAULTY_TARGET_S, "s");
}

int main(void)
{
    bench_result large = ring(128, "1G", NULL, NULL, REPEATS);
    bool met = bench_at_most("ring on 1,024 ranks", large.wall_s, TARGET_S, "s");

    bench_note("  CPU time", large.cpu_s, "s");
    met &= bench_at_most("  peak memory", large.peak_mb, TARGET_MB, "MB");

    double few = ns_per_event(128, 1, REPEATS);

    met &= bench_at_most("  growth with 8 times the events", ns_per_event(128, 8, 1) / few,
                         MOST_GROWTH, "times");

    /* More ranks also mean more state, which in the end outgrows the cache. */
    ns_per_event(64, 1, REPEATS);
    ns_per_event(512, 1, 1);

    met &= with_fault("allreduce", "ring", "faults.slow_nic=3");
    met &= with_fault("allreduce", "ring", "faults.dead_nic=3");
    met &= with_fault("allreduce", "ring", "faults.degraded_link=3");
    met &= with_fault("allreduce", "tree", "faults.slow_nic=3");
    met &= with_fault("allreduce", "nvls_tree", "faults.slow_nic=3");
    met &= with_fault("alltoall", "p2p", "faults.slow_nic=3");
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
