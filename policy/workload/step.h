/* The communication time of one step of a workload. Calls are added up as if they ran one after
 * another on an idle machine: overlap, with compute or with each other, is not modelled. */
#ifndef COLLPLAN_POLICY_WORKLOAD_STEP_H
#define COLLPLAN_POLICY_WORKLOAD_STEP_H

#include "model/predict.h"
#include "policy/workload/workload.h"

typedef struct {
    double us, low_us, high_us;
    cp_basis basis;         /* the weakest of the calls' */
    const char *bottleneck; /* that of the call that takes the most time in all; NULL if none */
    cp_candidate candidate; /* of that call */
} cp_workload_step_time;

typedef struct {
    cp_workload_call call;
    cp_shape shape;             /* of its group */
    cp_workload_step_time time; /* of all its calls */
} cp_workload_step_item;

typedef struct {
    cp_workload_step_item *items; /* in the workload's order */
    size_t count;
    cp_workload_step_time time;
    int accelerators;      /* in the job */
    cp_parallelism layout; /* these two only if the workload has a recipe */
    double state_bytes;
} cp_workload_step;

/* job is the communicator of the whole job, and library what it was made with. Of the query, the
 * collective and size are not read. On CP_OK the caller calls cp_workload_step_free(). */
cp_status cp_workload_step_price(const cp_workload *workload, const cp_comm *job,
                                 const char *library, const cp_query *query, cp_workload_step *step,
                                 cp_error *err);
void cp_workload_step_free(cp_workload_step *step);

/* The time of one group's calls, or of all if group is NULL. */
cp_workload_step_time cp_workload_step_sum(const cp_workload_step *step, const char *group);

#endif
