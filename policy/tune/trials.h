/* Questions about settings: does a variant beat the job's setup? Private to this folder. */
#ifndef COLLPLAN_POLICY_TUNE_TRIALS_H
#define COLLPLAN_POLICY_TUNE_TRIALS_H

#include "policy/tune/question.h"

/* Gives the runs that set a variant against the present setup, at the calls that weigh most. The
 * question's value is 0 if they are not worth making. It borrows both setups. */
void cp_plan_trial(const cp_tune_round *round, const cp_tune_setup *now,
                   const cp_tune_setup *variant, cp_tune_question *question);

#endif
