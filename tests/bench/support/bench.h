/* Timing of the built program as a whole process. A benchmark exits 1 if it misses a target. */
#ifndef COLLPLAN_TESTS_BENCH_SUPPORT_BENCH_H
#define COLLPLAN_TESTS_BENCH_SUPPORT_BENCH_H

#include <stdbool.h>

typedef struct {
    double wall_s, cpu_s; /* medians */
    double peak_mb;       /* resident, the most of any run that this process has made so far */
} bench_result;

/* Runs collplan with arguments, which end in NULL, and discards what it prints. Exits if it fails.
 */
bench_result bench_run(const char *const *arguments, int repeats);

/* Sorts the values. */
double bench_median(double *values, int count);

/* Each prints a line, and returns whether the target is met. */
bool bench_at_most(const char *what, double value, double target, const char *unit);
bool bench_at_least(const char *what, double value, double target, const char *unit);

/* Prints a figure that has no target. */
void bench_note(const char *what, double value, const char *unit);

#endif
