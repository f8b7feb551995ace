/* Timings as tuning sees them. Repeats of one run become one point, and stalls are set aside. */
#ifndef COLLPLAN_POLICY_TUNE_POINTS_H
#define COLLPLAN_POLICY_TUNE_POINTS_H

#include "policy/table/tuning.h"

/* This is what tells one run from another. */
typedef struct {
    cp_collective collective;
    cp_shape shape;
    uint64_t settings; /* cp_settings_key() */
    cp_candidate pick; /* with CP_CHANNELS_LIBRARY unless they differ from the library's */
    uint64_t bytes;
} cp_run_key;

typedef struct {
    cp_run_key key;
    const cp_measurement *row; /* the fastest repeat */
    int runs;                  /* all repeats */
    int sound_runs;            /* those about as fast as the fastest */
    int forced_runs;
    double octave;   /* log2 of the size */
    double us;       /* the geometric mean of the sound runs */
    double residual; /* the log of that over the model's time */

    /* A stall makes one run slow, and whatever it is compared with look fast. */
    bool confirmed; /* repeats or nearby sizes agree with it */
    bool suspect;   /* too few do, and it is far slower than the other points suggest */
} cp_point;

/* Points are in the order of their keys' members. They borrow their rows, and the owner frees
 * items. */
typedef struct {
    cp_point *items;
    size_t count;
    double noise; /* the standard deviation of the log of one run's time */
    int repeats;  /* the fewest runs of any point, taken to be how many answer one request */
} cp_points;

/* Returns a number that is equal for settings under which a communicator runs alike. text is the
 * settings that comm has. */
uint64_t cp_settings_key(const cp_comm *comm, const char *text);

/* Whether one KEY=VALUE may bear on time in a way that the model does not know. */
bool cp_setting_is_unmodelled(const char *setting);

/* Fails, with the row's file and line, if it cannot run. Its time is not needed. */
cp_status cp_point_of_row(const cp_tuning *tuning, const cp_measurement *row, cp_point *point,
                          cp_error *err);

/* Sorts points that have one row each, joins the repeats, and looks for stalls. */
void cp_points_settle(cp_points *points);

/* Whether a row's time counts towards its point's. */
bool cp_point_accepts(const cp_point *point, double us);

/* Returns the point with this key, or NULL. */
const cp_point *cp_points_find(const cp_points *points, const cp_run_key *key);

int cp_run_key_order(const cp_run_key *a, const cp_run_key *b);

#endif
