/* Simulates one collective call on a communicator, with its platform's faults. */
#ifndef COLLPLAN_MODEL_SIMULATOR_SIMULATE_H
#define COLLPLAN_MODEL_SIMULATOR_SIMULATE_H

#include "model/predict.h"
#include "model/simulator/correction.h"

/* A run past any of these, or past CP_MAX_CONNECTIONS, is refused before it starts. */
#define CP_SIMULATE_MAX_RANKS 32768
#define CP_SIMULATE_MAX_LANES 2000000
#define CP_SIMULATE_MAX_STEPS 200000000

/* Past this many steps, a few channels are run for all (fold.h). A ring with a faulty link, whose
 * channels differ, may have twice as many. */
#define CP_SIMULATE_FOLD_STEPS 4000000

/* A healthy run that is this close to the closed form shares its basis. */
#define CP_SIMULATE_AGREEMENT 0.15

#define CP_BUSIEST_LINKS 8

typedef struct {
    const cp_observer *observer; /* or NULL */
    double most_observed;        /* an observed run of more messages than this is refused */
    double fold_steps;           /* 0: CP_SIMULATE_FOLD_STEPS; if infinite, every channel is run */
    cp_progress progress;
    /* Advice to choose another algorithm uses this name for that choice, such as a flag. It may be
     * NULL. */
    const char *algorithm_option;
} cp_simulate_options;

/* Links of one kind that are as busy as one another share a row. */
typedef struct {
    char name[64]; /* the name of the first such link */
    int alike;     /* how many others there are */
    double busy_us;
    double bytes; /* 0 for work that is not a link's */
} cp_link_load;

typedef struct {
    cp_prediction prediction; /* the simulated time, with its range and basis */
    cp_run_totals run;
    cp_correction correction; /* what the prediction adds to the run, and takes from it */
    double gap;     /* the distance from the closed form's time, as a fraction of that time */
    bool disagrees; /* the hardware is healthy, yet the gap exceeds CP_SIMULATE_AGREEMENT */
    int channels, channels_run;
    cp_link_load busiest[CP_BUSIEST_LINKS];
    size_t busiest_count;
} cp_simulation;

/* Simulates the candidate that the closed form chose, cut into the same channels and chunks. The
 * closed form's times play no part in the run; they only set the range and the basis afterwards. */
cp_status cp_simulate(const cp_comm *comm, const cp_query *query, const cp_prediction *closed_form,
                      const cp_simulate_options *options, cp_simulation *simulation, cp_error *err);

#endif
