/* One way to run the job: its settings and bucket size, with the table that the timings support. */
#ifndef COLLPLAN_POLICY_TUNE_SETUP_H
#define COLLPLAN_POLICY_TUNE_SETUP_H

#include "policy/tune/estimator.h"

#define CP_MAX_VARIANTS 64
#define CP_LEAST_SETTING_GAIN 0.02 /* of the step */

typedef struct {
    cp_run_settings_text settings;
    int bucket;   /* how many bucketed calls are sent as one */
    bool in_code; /* it takes a change in the job's code, so no variable can deploy it */
} cp_variant;

typedef struct {
    cp_variant variant;
    cp_tuning tuning;
    const cp_study *study;
    cp_estimator *estimators; /* one for each kind of call */
} cp_tune_setup;

/* The setup borrows the study. On CP_OK the caller calls cp_setup_close(), which accepts NULL. */
cp_status cp_setup_open(const cp_study *study, const cp_variant *variant, cp_tune_setup **setup,
                        cp_error *err);
void cp_setup_close(cp_tune_setup *setup);

/* Returns one of the job's calls as the setup makes it. */
cp_tune_call cp_setup_call(const cp_tune_setup *setup, size_t index);

/* A setup, and who picks in it: cp_stock_pick(), cp_default_pick() or cp_tuned_pick(). */
typedef struct {
    const cp_tune_setup *setup;
    cp_candidate (*pick)(const cp_estimator *estimator, uint64_t bytes);
} cp_contender;

cp_time_estimate cp_contender_time(cp_contender contender, size_t index);

/* The time that a change saves in a step, as shares of the time before it. */
typedef struct {
    double gain, error; /* over the calls that were measured on both sides; error is standard */
    double unmeasured;  /* the calls that change and were not */
} cp_gain;

cp_gain cp_gain_between(cp_contender before, cp_contender after);

/* Returns the least that a change is sure to gain. Calls that were not measured count as slower. */
double cp_sure_gain(cp_gain gain);

/* Whether a setup, with its table, is measured to be worth having in place of another. */
bool cp_setup_wins(const cp_tune_setup *before, const cp_tune_setup *after, cp_gain *gain);

#endif
