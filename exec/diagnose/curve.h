/* One run's curve beside the expected one, and the steps of diagnosing it. Private to this folder.
 */
#ifndef COLLPLAN_EXEC_DIAGNOSE_CURVE_H
#define COLLPLAN_EXEC_DIAGNOSE_CURVE_H

#include "exec/diagnose/diagnose.h"

typedef struct {
    cp_comm comm;   /* the communicator without any fault */
    cp_query query; /* holds what was knowingly forced; each point supplies the size */
    cp_diagnosed_point points[CP_MAX_DIAGNOSED_POINTS]; /* by rising size; at least one */
    size_t count;
    const cp_log_facts *facts; /* never NULL */
    const char *settings;      /* all that the run had */
} cp_diagnosed_curve;

/* How well a fault, at its best severity, explains the curve. */
typedef struct {
    double log_weight; /* the log of its prior times its likelihood; -infinity if it cannot apply */
    double misfit;     /* the root mean square of log(measured / modelled) */
    double unexplained; /* measured / modelled time, at the largest size */
    bool forces_ring;
    char severity[sizeof((cp_faulty_cluster *)NULL)->severity];
} cp_fault_fit;

/* Fills fits, and sets *other to the log weight of an unknown cause or the model's own error. */
cp_status cp_fit_faults(const cp_diagnosed_curve *c, cp_fault_fit fits[CP_FAULT_COUNT],
                        double *other, cp_error *err);

/* What NCCL's lines say of a fault. */
typedef struct {
    const cp_log_excerpt *shown; /* the line that shows it, or NULL */
    bool ruled_out;
} cp_fault_evidence;

cp_fault_evidence cp_fault_evidence_of(const cp_diagnosed_curve *c, cp_fault_id fault);

/* Appends one finding, cut to fit, unless the diagnosis has no room for more. */
void cp_add_finding(cp_diagnosis *diagnosis, const char *format, ...) CP_PRINTF(2, 3);

/* Appends the findings that come from the log's lines and from the shape of the run. */
void cp_add_findings(const cp_diagnosed_curve *c, cp_diagnosis *diagnosis);

/* Appends a finding for each setting that costs time. */
void cp_add_setting_findings(const cp_diagnosed_curve *c, cp_diagnosis *diagnosis);

#endif
