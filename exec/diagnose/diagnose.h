/* Whether a run was as fast as its hardware should be, and if not, why. */
#ifndef COLLPLAN_EXEC_DIAGNOSE_DIAGNOSE_H
#define COLLPLAN_EXEC_DIAGNOSE_DIAGNOSE_H

#include "exec/diagnose/faults.h"
#include "exec/verify/verify.h"

#define CP_MAX_DIAGNOSED_POINTS 64
#define CP_MAX_FINDINGS 20
#define CP_DIAGNOSIS_TEXT_SIZE 480 /* holds a quoted line of a log, and a sentence about it */

/* The verdicts on a run, from best to worst. */
typedef enum {
    CP_HEALTHY,
    CP_SLOW,
    CP_WRONG /* not a sound run of this hardware, whatever its speed */
} cp_health;

const char *cp_health_name(cp_health health);

typedef struct {
    uint64_t bytes;
    double us; /* the fastest repeat */
    double expected_us;
    double latency_share; /* of expected_us */
    double range;         /* the top of the prediction's range, over expected_us */
    cp_basis basis;
} cp_diagnosed_point;

typedef struct {
    cp_fault_id fault;
    bool logged;       /* NCCL's own lines show it */
    double likelihood; /* its probability by the curve, among the faults and "something else" */
    char evidence[CP_DIAGNOSIS_TEXT_SIZE];
} cp_cause;

typedef struct {
    cp_health health;
    char reason[CP_DIAGNOSIS_TEXT_SIZE];

    /* These are measured over expected time, or NaN where the run has no such sizes. */
    double small_ratio, middle_ratio, large_ratio;
    double busbw, expected_busbw; /* at the largest size */
    cp_basis basis;               /* of the expectation at the sizes that decided */
    bool unfitted;                /* that expectation is from a datasheet, or its PCIe tree is */
    bool unproven;                /* it is healthy only by the wider limits that this earns */
    bool may_span_racks;          /* it is expected within one rack, which no log confirms */
    cp_diagnosed_point points[CP_MAX_DIAGNOSED_POINTS]; /* by rising size */
    size_t point_count;

    cp_cause causes[CP_FAULT_COUNT]; /* only a slow run has any; the likeliest comes first */
    size_t cause_count;
    bool determined; /* the first cause stands out; if not, they are only candidates */

    /* Findings are facts worth knowing, whatever the verdict. */
    char findings[CP_MAX_FINDINGS][CP_DIAGNOSIS_TEXT_SIZE];
    size_t finding_count;
} cp_diagnosis;

typedef struct {
    cp_row_context context;
    /* A sentence that tells the user how to correct the platform or the shape, or NULL. It ends the
     * reason of a run that is too fast for them. */
    const char *too_fast_advice;
    /* The share by which a run may be slower than expected, or than its peers. If it is 0, the
     * limits follow from how well the expected time and the noise are known. */
    double tolerance;
} cp_diagnose_request;

/* Diagnoses one run. curve is NULL if the run has no timings, and run is NULL if the timings did
 * not come from a log. */
cp_status cp_diagnose(const cp_diagnose_request *request, const cp_curve *curve,
                      const cp_log_run *run, cp_diagnosis *diagnosis, cp_error *err);

#endif
