/* Compares a profile with the model's terms, so that a miss shows which of them is wrong. */
#ifndef COLLPLAN_EXEC_PROFILER_TERMS_H
#define COLLPLAN_EXEC_PROFILER_TERMS_H

#include "exec/backend.h"
#include "model/cost.h"

/* A rank cannot tell a message's latency from its time on the link, so both are one part. */
typedef enum {
    CP_SHARE_REGISTRATION, /* the model has no term for it */
    CP_SHARE_MESSAGES,     /* the control and data phases; every term but reduction and copy */
    CP_SHARE_LOCAL,        /* the phase reduction; the terms reduction and copy */
    CP_SHARE_COUNT
} cp_share_kind;

typedef struct {
    const char *name;
    double measured_us, predicted_us;
} cp_time_share;

typedef struct {
    cp_time_share shares[CP_SHARE_COUNT];
    cp_share_kind worst; /* the part that the model misses by the most time */
} cp_term_comparison;

/* Returns false if the outcome has no profile. */
bool cp_compare_terms(const cp_outcome *outcome, const cp_cost *cost,
                      cp_term_comparison *comparison);

#endif
