/* `calibrate` on the largest set of measurements, which is kept outside the source tree. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/bench/support/bench.h"
#include "tests/support/support.h"

#define MEASUREMENTS "../shared/measurements/p5en-forced.csv"
#define TARGET_S 5

int main(void)
{
    const char *measurements = test_source_path(MEASUREMENTS);

    if (access(measurements, R_OK) != 0) {
        puts("calibrate: skipped, as there is no " MEASUREMENTS);
        return EXIT_SUCCESS;
    }

    const char *arguments[] = {"calibrate", "-p",         "p5en", "--profile",
                               "2026",      measurements, "-o",   test_scratch_path("fitted.yaml"),
                               NULL};
    bench_result result = bench_run(arguments, 1);
    bool met = bench_at_most("calibrate -p p5en on p5en-forced.csv", result.wall_s, TARGET_S, "s");

    bench_note("  CPU time", result.cpu_s, "s");
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
