/* The communication time of one step of a workload. Calls are added up as if they ran one after
 * another on an idle machine: overlap, with compute or with each other, is not modelled. */
#ifndef COLLPLAN_POLICY_WORKLOAD_STEP_H
#define COLLPLAN_POLICY_WORKLOAD_STEP_H

#include "model/step/pricer.h"
#include "policy/workload/workload.h"

typedef struct {
    double us, low_us, high_us;
    cp_basis basis; /* the weakest basis among the calls */
    /* The bottleneck and the candidate are those of the call that takes the most time in all. Both
     * are null if there are no calls. */
    const char *bottleneck;
    cp_candidate candidate;
} cp_workload_step_time;

typedef struct {
    cp_workload_call call;
    cp_shape shape;             /* the shape of the call's group */
    cp_workload_step_time time; /* all such calls together */
} cp_workload_step_item;

typedef struct {
    cp_workload_step_item *items; /* in the workload's order */
    size_t count;
    cp_workload_step_time time;
    int accelerators; /* in the job */
    /* The layout and the state are set only if the workload has a recipe. */
    cp_parallelism layout;
    double state_bytes;
} cp_workload_step;

/* Times one step of a workload. job is the communicator of the whole job, and library is what that
 * was made with. The query's collective and size are not read. On CP_OK the caller calls
 * cp_workload_step_free(). */
cp_status cp_workload_step_price(const cp_workload *workload, const cp_comm *job,
                                 const char *library, const cp_query *query, cp_workload_step *step,
                                 cp_error *err);
void cp_workload_step_free(cp_workload_step *step);

/* Does the same with a pricer that is open for the job. */
cp_status cp_workload_step_price_with(cp_call_pricer *pricer, const cp_workload *workload,
                                      const cp_comm *job, cp_workload_step *step, cp_error *err);

/* Returns the time of one group's calls, or of all calls if group is NULL. */
cp_workload_step_time cp_workload_step_sum(const cp_workload_step *step, const char *group);

#endif
