/* Simulates one collective call on a communicator, with its platform's faults. */
#ifndef COLLPLAN_MODEL_SIMULATOR_SIMULATE_H
#define COLLPLAN_MODEL_SIMULATOR_SIMULATE_H

#include "model/simulator/allowance.h"

/* A run past any of these, or past CP_MAX_CONNECTIONS, is refused before it starts. */
#define CP_SIMULATE_MAX_RANKS 32768
#define CP_SIMULATE_MAX_LANES 2000000
#define CP_SIMULATE_MAX_STEPS 200000000

/* Past this many steps, a ring whose channels are all alike is run on one of them. */
#define CP_SIMULATE_FOLD_STEPS 4000000

/* A healthy run that is this close to the closed form shares its basis. */
#define CP_SIMULATE_AGREEMENT 0.15

#define CP_BUSIEST_LINKS 8

typedef struct {
    const cp_observer *observer; /* or NULL */
    double most_observed;        /* messages, above which such a run is refused */
    double fold_steps;           /* 0: CP_SIMULATE_FOLD_STEPS */
} cp_simulate_options;

/* Links of one kind that are as busy as one another share a row. */
typedef struct {
    char name[64]; /* of the first of them */
    int alike;     /* the others */
    double busy_us;
    double bytes; /* 0 for work that is not a link's */
} cp_link_load;

typedef struct {
    cp_prediction prediction; /* the simulated time, with its range and basis */
    cp_run_totals run;
    cp_allowance allowance; /* by which the prediction differs from the run */
    int channels, channels_run;
    cp_link_load busiest[CP_BUSIEST_LINKS];
    size_t busiest_count;
} cp_simulation;

/* Of the closed form's prediction, the run takes only the candidate and its cut into channels and
 * chunks. The times are used afterwards, to judge the range and the basis. */
cp_status cp_simulate(const cp_comm *comm, const cp_query *query, const cp_prediction *closed_form,
                      const cp_simulate_options *options, cp_simulation *simulation, cp_error *err);

#endif
