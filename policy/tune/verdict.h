/* What to deploy. Only what was measured on the job's own shapes can change the default. */
#ifndef COLLPLAN_POLICY_TUNE_VERDICT_H
#define COLLPLAN_POLICY_TUNE_VERDICT_H

#include "policy/tune/variants.h"

#define CP_MAX_CHANGES 16

/* The communication time of a step. The range aims to hold nine real steps in ten. */
typedef struct {
    double us, low_us, high_us;
    double measured; /* the share of it that rests on the calls' own timings */
} cp_step_estimate;

typedef struct {
    cp_phrase name;
    bool in_code;                     /* the job's code must make it, so no total includes it */
    double gain, low_gain, high_gain; /* as shares of the default's time */
    cp_setup_cost cost;
} cp_tune_change;

typedef struct {
    cp_tune_setup *usual; /* the job's own settings */
    cp_tune_setup *best;  /* with every setting that has won; this may be the same setup */

    bool deploy;
    cp_phrase reason; /* a sentence without its full stop */
    cp_step_estimate stock, by_default, tuned;
    cp_tune_change changes[CP_MAX_CHANGES]; /* each on top of those before */
    size_t change_count;
    cp_tune_change rejected[CP_MAX_CHANGES]; /* measured on top of those, without winning */
    size_t rejected_count;
} cp_tune_verdict;

/* The verdict borrows the study. Whatever the outcome, the caller calls cp_tune_verdict_free(). */
cp_status cp_reach_verdict(const cp_study *study, cp_tune_verdict *verdict, cp_error *err);
void cp_tune_verdict_free(cp_tune_verdict *verdict);

static inline const char *cp_verdict_words(const cp_tune_verdict *verdict)
{
    return verdict->deploy ? "Deploy" : "Keep the default";
}

static inline const cp_tune_setup *cp_setup_to_write(const cp_tune_verdict *verdict)
{
    return verdict->deploy ? verdict->best : verdict->usual;
}

#endif
