/* What a change to the hardware or the settings would cost a job. Private to this folder. */
#ifndef COLLPLAN_EXEC_DIAGNOSE_JOB_PRICES_H
#define COLLPLAN_EXEC_DIAGNOSE_JOB_PRICES_H

#include "exec/diagnose/job/steps.h"

typedef struct {
    cp_comm comm;
    cp_query query;
    double count; /* 0 for a size that only illustrates a cost */
    double us;
} cp_priced_call;

/* A job's calls on a sound cluster. Without logged calls, a large all-reduce stands for them. */
typedef struct {
    cp_comm largest; /* the largest communicator */
    cp_priced_call calls[CP_MAX_JOB_CALLS];
    size_t count; /* 0 if the job has one rank, and then largest is not set */
    cp_faulty_cluster faulty;
} cp_job_prices;

/* A change is a fault, settings or the loss of a tuner. */
typedef struct {
    const cp_fault *fault; /* with the function that gives the cluster that fault */
    bool (*inject)(int nics, cp_faulty_cluster *faulty);
    int nics;
    const cp_run_settings *settings;
    bool stock_picks;   /* NCCL chooses, in place of the vendor's tuner */
    const char *advice; /* what to do about a fault */
} cp_job_change;

/* Also sets the diagnosis's shape, and adds a fact for what had to be assumed. */
cp_status cp_job_prices_make(const cp_job_inquiry *q, cp_job_prices *prices, cp_error *err);

cp_job_cost cp_job_price(cp_job_prices *prices, const cp_job_change *change);

#endif
