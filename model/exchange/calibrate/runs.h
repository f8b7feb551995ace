/* Timed exchanges, as calibration and verification hold them. */
#ifndef COLLPLAN_MODEL_EXCHANGE_CALIBRATE_RUNS_H
#define COLLPLAN_MODEL_EXCHANGE_CALIBRATE_RUNS_H

#include "model/exchange/fits.h"
#include "model/score/score.h"

typedef struct {
    cp_exchange_site site;
    cp_exchange_key key;
    cp_exchange exchange;
    cp_exchange_traffic traffic;
    double us;

    /* The reader fills this in for the backends that are collectives, which no fit changes. */
    cp_exchange_prediction prediction;
} cp_exchange_run;

/* It starts zeroed, and its owner frees items. */
typedef struct {
    cp_exchange_run *items;
    size_t count, capacity;
    size_t other_rows; /* how many rows of other platforms were left out */
} cp_exchange_runs;

/* Appends the rows that name this platform or no platform. It fails at the first bad row. */
cp_status cp_exchange_runs_load(const char *path, const cp_platform *platform,
                                cp_exchange_runs *runs, cp_error *err);

/* Tells whether a run's backend has parameters of its own. */
bool cp_exchange_is_fitted(const cp_exchange_run *run);

/* Sets a run's prediction from the profiles. */
void cp_exchange_predict_run(const cp_exchange_profiles *profiles, cp_exchange_run *run);

/* Scores the predictions of the runs that have a key and a site. Either may be NULL, for any. A run
 * whose predicted time is 0 is left out. */
cp_status cp_exchange_score(const cp_exchange_runs *runs, const cp_exchange_key *key,
                            const cp_exchange_site *site, cp_score *score, cp_error *err);

#endif
