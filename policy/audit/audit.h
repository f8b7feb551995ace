/* Prices a tuner's decisions against ours with the model, and finds where they differ. A loss is
 * the tuner's predicted time over ours, less 1. */
#ifndef COLLPLAN_POLICY_AUDIT_AUDIT_H
#define COLLPLAN_POLICY_AUDIT_AUDIT_H

#include "policy/audit/decisions.h"

#define CP_AUDIT_THRESHOLD 0.1

typedef struct {
    const cp_tuning *tuning;
    const cp_plugin_decisions *decisions;
    const cp_table *against; /* gives our picks; with NULL, they are the model's best */
    double threshold;        /* a smaller difference is not listed */
} cp_audit_request;

/* Neighbouring sizes of one shape that have the same two picks, or the same fault. */
typedef struct {
    const cp_plugin_decision *first, *last; /* these point into the request's decisions */
    cp_candidate ours;
    const char *fault; /* why the decision would fail or endanger a job, or NULL */
    double loss;       /* the loss that is furthest from 0; NaN if there is a fault */
    cp_basis basis;    /* the weakest basis of any of the predictions */
} cp_audit_range;

typedef struct {
    cp_audit_range *ranges; /* faults come first, and then the largest losses */
    size_t count;

    /* These count decisions: those that differ from NCCL's own, those that are slower or faster
     * than ours by more than the threshold, and those with a fault. */
    size_t changed, slower, faster, faults;
    double mean_loss, most_loss; /* over the decisions without a fault */
} cp_audit;

/* On CP_OK the caller frees audit->ranges. */
cp_status cp_audit_decisions(const cp_audit_request *request, cp_audit *audit, cp_error *err);

/* Returns CP_ERR_FAILED if any decision would fail or endanger a job. */
cp_status cp_audit_require_safe(const cp_audit *audit, cp_error *err);

#endif
