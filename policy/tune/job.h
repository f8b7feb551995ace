/* What is tuned: the calls of a workload's step, or one collective at every size. */
#ifndef COLLPLAN_POLICY_TUNE_JOB_H
#define COLLPLAN_POLICY_TUNE_JOB_H

#include "policy/workload/step.h"

/* The shape is the least that holds the call's groups, so a group within a node has one node. */
typedef struct {
    cp_shape shape;
    cp_collective collective;
    uint64_t bytes;
    double count;   /* in a step */
    bool bucketed;  /* the framework could send several of these as one call */
    bool scattered; /* its ranks lie in more NVLink domains than a benchmark's would */
    bool sampled;   /* settings are tried at this size, which stands for those around it */
    size_t kind;    /* calls of one shape and collective share this index */
} cp_tune_call;

/* Calls are in order of kind, and then of size. The owner frees them. */
typedef struct {
    cp_tune_call *calls;
    size_t count, kinds;
    bool sweep; /* there is no workload, so every size counts alike */
} cp_tune_job;

/* comm and library are as for cp_workload_step_price(). */
cp_status cp_tune_job_of_workload(const cp_workload *workload, const cp_comm *comm,
                                  const char *library, cp_tune_job *job, cp_error *err);

cp_status cp_tune_job_of_sizes(cp_shape shape, cp_collective collective, uint64_t min_bytes,
                               uint64_t max_bytes, cp_tune_job *job, cp_error *err);

/* Returns the step between the sizes that nccl-tests runs as they are given. */
uint64_t cp_size_unit(cp_collective collective, int ranks);

#endif
