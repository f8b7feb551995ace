/* Compares two sets of runs, with no model. docs/compare.md gives the rules. */
#ifndef COLLPLAN_POLICY_COMPARE_RUNS_H
#define COLLPLAN_POLICY_COMPARE_RUNS_H

#include "policy/compare/cases.h"

#define CP_COMPARE_TOLERANCE 0.05

typedef enum {
    CP_CHANGE_SAME, /* within the tolerance */
    CP_CHANGE_FASTER,
    CP_CHANGE_SLOWER,
    CP_CHANGE_NOISE,   /* beyond the tolerance, but within the noise */
    CP_CHANGE_STALL,   /* beyond both, but only by a run that looks like a stall */
    CP_CHANGE_MISSING, /* it was timed only before */
    CP_CHANGE_NEW,
    CP_CHANGE_COUNT
} cp_change_kind;

extern const char *const cp_change_names[CP_CHANGE_COUNT];

typedef struct {
    double before_us, after_us;
    double noise; /* the largest gain or loss that the repeats explain; NaN if it is unknown */
    cp_change_kind kind;
} cp_change;

/* Returns the share of the time that was saved, which is negative for a loss. */
double cp_change_gain(const cp_change *change);

/* Returns the same, faster, slower or noise. */
cp_change_kind cp_change_judge(const cp_change *change, double tolerance);

typedef struct {
    const cp_timed_case *before, *after; /* one may be NULL, and its time is then NaN */
    const cp_timed_case *either;         /* the first of those that is not NULL */
    cp_change change;
} cp_case_pair;

/* Something, such as the library, of which one side has values that the other lacks. */
typedef struct {
    const char *what;
    cp_phrase before, after; /* those values, cut to fit, or "" */
} cp_side_difference;

typedef struct {
    const cp_logs *before_logs, *after_logs;
    double tolerance;

    cp_timed_cases before, after;
    cp_case_pair *pairs; /* by collective, shape and size */
    size_t count, capacity;

    size_t of_kind[CP_CHANGE_COUNT];
    size_t matched, without_noise; /* pairs with both sides, and those whose noise is unknown */
    size_t unsettled;              /* pairs that lose time, but are of the kind noise or stall */
    size_t stalls;                 /* repeats that were left out */
    size_t failed_runs;            /* after */
    const cp_case_pair *worst;     /* of the slower ones, or NULL */

    cp_side_difference differences[CP_LABEL_COUNT + 2];
    size_t difference_count;
} cp_run_comparison;

/* Fails if the sides have no case in common, unless failed runs explain that. The comparison
 * borrows the logs. Whatever the outcome, the caller calls cp_run_comparison_free(). */
cp_status cp_compare_runs(const cp_logs *before, const cp_logs *after, double tolerance,
                          cp_run_comparison *comparison, cp_error *err);
void cp_run_comparison_free(cp_run_comparison *comparison);

/* Says how a run crashed, gave wrong values or ran on one rank. Otherwise it returns NULL. */
const char *cp_run_failure(const cp_log_run *run);

/* Gives "allreduce, 16 ranks on 2 nodes", with the groups if there are several. */
cp_phrase cp_case_subject(cp_collective collective, cp_shape shape);

/* Fills in the differences, for cp_compare_runs(). */
void cp_find_side_differences(cp_run_comparison *comparison);

#endif
