/* Questions about picks: at which size should which pick challenge the table's? Private to this
 * folder. */
#ifndef COLLPLAN_POLICY_TUNE_RACES_H
#define COLLPLAN_POLICY_TUNE_RACES_H

#include "policy/tune/question.h"

#define CP_MAX_CHALLENGERS 64

typedef struct cp_races cp_races;

/* On CP_OK the caller calls cp_races_close(), which accepts NULL. */
cp_status cp_races_open(const cp_tune_round *round, const cp_tune_setup *setup, cp_races **races,
                        cp_error *err);
void cp_races_close(cp_races *races);

/* Gives the race that is worth most for each run, and returns that worth, or 0 if there is none. */
double cp_best_race(cp_races *races, const cp_tune_round *round, cp_tune_question *question);

/* Takes the best race as answered, so that its neighbours are worth less. */
void cp_settle_race(cp_races *races);

/* Lists the picks that a table could make at a size. */
size_t cp_list_challengers(const cp_estimator *estimator, uint64_t bytes,
                           cp_candidate picks[CP_MAX_CHALLENGERS]);

#endif
