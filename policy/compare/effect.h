/* What a comparison of runs means for one step of a workload, and its verdict. */
#ifndef COLLPLAN_POLICY_COMPARE_EFFECT_H
#define COLLPLAN_POLICY_COMPARE_EFFECT_H

#include "policy/compare/runs.h"
#include "policy/workload/workload.h"

typedef enum {
    CP_CALL_MEASURED,
    CP_CALL_INTERPOLATED, /* in a straight line, between sizes at most 8 times apart */
    CP_CALL_UNCOVERED
} cp_call_coverage;

extern const char *const cp_call_coverage_names[CP_CALL_UNCOVERED + 1];

typedef struct {
    cp_workload_call call;
    cp_shape shape;
    cp_call_coverage coverage;
    cp_change change; /* of all such calls in a step; NaN if they are not covered */
} cp_call_effect;

typedef struct {
    cp_call_effect *calls; /* in the workload's order; the caller frees them */
    size_t count;
    int nodes;                     /* of the job */
    cp_change change;              /* of the covered calls; NaN if there are none */
    double call_share, byte_share; /* that are covered */
} cp_workload_effect;

/* The job has so many nodes of per_node accelerators. Where either is 0, it is the largest among
 * the runs. A workload from a log is taken to cover so many steps, and is changed to one. The
 * effect starts zeroed, and whatever the outcome the caller frees its calls. */
cp_status cp_workload_effect_find(const cp_run_comparison *comparison, cp_workload *workload,
                                  int nodes, int per_node, int steps, cp_workload_effect *effect,
                                  cp_error *err);

/* The verdicts are in order of severity, and those from CP_VERDICT_INCOMPLETE on do not pass. */
typedef enum {
    CP_VERDICT_PASS,
    CP_VERDICT_UNSETTLED,  /* a loss may be only noise or a stall */
    CP_VERDICT_INCOMPLETE, /* cases are missing */
    CP_VERDICT_REGRESSION,
    CP_VERDICT_FAILED /* a run failed or gave wrong values */
} cp_runs_verdict;

extern const char *const cp_runs_verdict_names[CP_VERDICT_FAILED + 1];

/* effect may be zeroed, for no workload. */
cp_runs_verdict cp_runs_verdict_of(const cp_run_comparison *comparison,
                                   const cp_workload_effect *effect, bool allow_missing);

#endif
