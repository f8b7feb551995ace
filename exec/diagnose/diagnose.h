/* Whether a run was as fast as its hardware should be, and if not, why. */
#ifndef COLLPLAN_EXEC_DIAGNOSE_DIAGNOSE_H
#define COLLPLAN_EXEC_DIAGNOSE_DIAGNOSE_H

#include "exec/diagnose/faults.h"
#include "exec/verify/verify.h"
#include "hwdb/logs/load.h"

#define CP_MAX_FINDINGS 20

/* From best to worst. */
typedef enum {
    CP_HEALTHY,
    CP_SLOW,
    CP_WRONG /* not a sound run of this hardware, whatever its speed */
} cp_health;

const char *cp_health_name(cp_health health);

typedef struct {
    char text[400];
} cp_sentence;

typedef struct {
    cp_fault_id fault;
    bool logged;       /* NCCL's own lines show it */
    double likelihood; /* by the curve, among the faults and "something else" */
    cp_sentence evidence;
} cp_cause;

typedef struct {
    cp_health health;
    cp_sentence reason;

    /* Measured over expected time; NaN where the run has no such sizes. */
    double small_ratio, middle_ratio, large_ratio;
    double busbw, expected_busbw; /* at the largest size */

    cp_cause causes[CP_FAULT_COUNT]; /* of a slow run, the likeliest first */
    size_t cause_count;
    bool determined; /* the first cause stands out; if not, they are only candidates */

    cp_sentence findings[CP_MAX_FINDINGS]; /* worth knowing, whatever the verdict */
    size_t finding_count;
} cp_diagnosis;

/* curve is NULL if the run has no timings, and run if they did not come from a log. */
cp_status cp_diagnose(const cp_reference *reference, const cp_curve *curve, const cp_log_run *run,
                      cp_diagnosis *diagnosis, cp_error *err);

#endif
