/* Times for one kind of call under one set of settings: the model's, corrected by nearby timings.
 */
#ifndef COLLPLAN_POLICY_TUNE_ESTIMATOR_H
#define COLLPLAN_POLICY_TUNE_ESTIMATOR_H

#include "policy/table/build/selector.h"
#include "policy/tune/study.h"

/* A gain must exceed its standard error this many times. */
#define CP_STANDARD_ERRORS 3

typedef struct {
    const cp_point *point;
    bool same_settings, own; /* an own point also has the estimator's shape */
    double variance;         /* that the other shape and settings add */
} cp_related_point;

/* It points into itself, so it must not be copied. */
typedef struct {
    const cp_study *study;
    const char *settings;
    cp_comm comm;
    cp_run_key key; /* without a pick or a size */
    cp_related_point *related;
    size_t related_count;

    bool tunable; /* a table can choose for it; otherwise the rest is not set */
    cp_selector selector;
    cp_measurement *evidence; /* the timings that a table may rest on */
    size_t evidence_count;
    cp_regions regions; /* that table's overrides */
} cp_estimator;

typedef struct {
    cp_candidate pick;
    double us;
    double variance;         /* of the log of the time */
    const cp_point *nearest; /* the pick's own timing near this size; NULL if it is not measured */
    bool tried;              /* it was timed near this size under these settings, on any nodes */
} cp_time_estimate;

/* tuning is the study's, with the settings. The estimator starts zeroed and borrows all that it is
 * given. Whatever the outcome, the caller calls cp_estimator_free(). */
cp_status cp_estimator_init(const cp_study *study, const cp_tuning *tuning, const char *settings,
                            const cp_tune_call *call, cp_estimator *estimator, cp_error *err);
void cp_estimator_free(cp_estimator *estimator);

cp_time_estimate cp_estimate_time(const cp_estimator *estimator, cp_candidate pick, uint64_t bytes);

/* These return what runs with no tuner, out of the box, and with the table. */
cp_candidate cp_stock_pick(const cp_estimator *estimator, uint64_t bytes);
cp_candidate cp_default_pick(const cp_estimator *estimator, uint64_t bytes);
cp_candidate cp_tuned_pick(const cp_estimator *estimator, uint64_t bytes);

/* Returns the model's time for a pick that can run. */
double cp_model_time(const cp_comm *comm, cp_collective collective, cp_candidate pick,
                     uint64_t bytes);

/* Returns the variance of a time that is known only from one run, so many octaves away. */
double cp_variance_at(const cp_study *study, double octaves);

/* Returns how many octaves away a timing still counts as a measurement of a call. */
double cp_reach(const cp_study *study);

/* Returns the lead that a table asks of a measured winner. */
double cp_least_lead(const cp_study *study);

#endif
