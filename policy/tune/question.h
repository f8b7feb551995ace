/* A question is a few runs that only mean something together, with what the answer is worth. This
 * file turns one into the runs that are still to be made. Private to this folder. */
#ifndef COLLPLAN_POLICY_TUNE_QUESTION_H
#define COLLPLAN_POLICY_TUNE_QUESTION_H

#include "policy/tune/setup.h"

#define CP_HEAT_RUNS 3
#define CP_MAX_HEATS 16

typedef struct {
    cp_run_key key;
    const cp_estimator *estimator;
} cp_entrant;

/* A heat settles one call. The first run is what the job would run now, the second is its
 * challenger, and the third is the default's pick beside the challenger. Some may be the same. */
typedef struct {
    cp_entrant runs[CP_HEAT_RUNS];
    double weight; /* the call's share of the step */
    double ratio;  /* the log of the challenger's expected time over the first run's */
    double calls;  /* the log of how many calls the challenger makes for each of the first run's */
} cp_heat;

typedef struct {
    cp_heat heats[CP_MAX_HEATS];
    size_t count;
    double value; /* the share of the step that the answer is expected to save */
} cp_tune_question;

/* The runs of one round so far, and the limits on what it may ask. */
typedef struct {
    const cp_study *study;
    const cp_points *listed; /* the only runs that may be asked for, or NULL */
    const cp_points *tried;  /* runs that were asked for before */
    cp_entrant *runs;
    size_t count, most;
} cp_tune_round;

cp_entrant cp_entrant_of(const cp_estimator *estimator, cp_candidate pick, uint64_t bytes);

/* Whether every run of a heat has been made or may be, and it is worth making one. */
bool cp_heat_is_open(const cp_tune_round *round, const cp_heat *heat);

/* Moves to fewer nodes the heats whose challengers have never been tried. It returns false if runs
 * on fewer nodes have shown that the challenger loses. */
bool cp_try_on_fewer_nodes(const cp_tune_round *round, cp_tune_question *question);

/* Returns the next larger size that is listed for an estimator's call and settings, or 0. */
uint64_t cp_next_listed_size(const cp_points *listed, const cp_estimator *estimator,
                             uint64_t bytes);

/* Returns a question's value over the runs that it would add to the round, or 0 if it adds none. */
double cp_worth_per_run(const cp_tune_round *round, const cp_tune_question *question);

/* Adds as many of a question's runs as fit. */
void cp_round_add(cp_tune_round *round, const cp_tune_question *question);

/* Returns the expected share saved by a change whose gain is normal, and which is made only if that
 * turns out to exceed lead. */
double cp_expected_gain(double mean, double deviation, double lead);

#endif
