/* Plans for the collectives and sizes that a request names, and their rows. */
#ifndef COLLPLAN_API_PLAN_H
#define COLLPLAN_API_PLAN_H

#include "api/predict.h"
#include "policy/plan/plan.h"

/* There is a plan for each collective. Those that were not asked for have no rows. */
typedef struct {
    cp_plan of[CP_COLLECTIVE_COUNT];
    cp_caveats note; /* a caveat that holds for every row, or "" */
} cp_plans;

/* Reads `collective`, `min-size` and `max-size`. Whatever the outcome, the caller calls
 * cp_plans_free(). */
cp_status cp_plans_make(const cp_prepared_comm *prepared, const cp_options *options,
                        cp_plans *plans, cp_error *err);
void cp_plans_free(cp_plans *plans);

void cp_write_plans(cp_output *out, const cp_comm *comm, const cp_plans *plans);

#endif
