/* A plan: what to run for one collective at every size, beside what stock NCCL and the platform's
 * default would run. */
#ifndef COLLPLAN_POLICY_PLAN_PLAN_H
#define COLLPLAN_POLICY_PLAN_PLAN_H

#include "policy/plan/ranges.h"

/* One size of a plan's row. */
typedef struct {
    uint64_t bytes;
    double us;
    double nccl_us;    /* our prediction for stock NCCL's pick, or NaN if there is none */
    double default_us; /* likewise, for the platform's default */
} cp_plan_point;

/* These return the gain in speed at a point, over stock NCCL and over the default, as a fraction,
 * or NaN. */
double cp_plan_gain(cp_plan_point point);
double cp_plan_default_gain(cp_plan_point point);

/* Returns nccl-tests' bus bandwidth at a point. */
double cp_plan_bus_rate(const cp_comm *comm, cp_collective collective, cp_plan_point point);

/* Sizes over which our choice, stock NCCL's and the default's do not change. */
typedef struct {
    cp_plan_point first, last;
    cp_candidate best;  /* the fastest at every size, or in a tie with it */
    cp_candidate nccl;  /* its algorithm is NULL on a platform that does not run NCCL */
    cp_candidate usual; /* the default's; its algorithm is NULL if the vendor's rules are unknown */
    cp_basis basis;     /* the weaker of the two ends' */
    const char *narrowing_run; /* cp_narrowing_run() at an end whose range is wide, or NULL */

    /* The fastest other algorithm or protocol at the row's middle size, on a log scale. Its
     * algorithm is NULL if nothing else can run. Where a tie was merged into the row, it is instead
     * the candidate that wins the widest part of the row, and its loss there is negative. */
    cp_candidate runner_up;
    double runner_up_loss; /* its time over the best's, less 1 */
    bool tie;
} cp_plan_row;

typedef struct {
    cp_plan_row *rows; /* in order of size, without gaps */
    size_t count;
} cp_plan;

/* Plans the query, whose size is not read, from min_bytes to max_bytes inclusive. On CP_OK the
 * caller calls cp_plan_free(). */
cp_status cp_plan_make(const cp_comm *comm, const cp_query *query, uint64_t min_bytes,
                       uint64_t max_bytes, cp_plan *plan, cp_error *err);
void cp_plan_free(cp_plan *plan);

#endif
