/* One side of a comparison of runs, as cases. A case is all the repeats of one request. */
#ifndef COLLPLAN_POLICY_COMPARE_CASES_H
#define COLLPLAN_POLICY_COMPARE_CASES_H

#include "hwdb/logs/load.h"
#include "model/topology.h"

/* Runs that differ in one of these are not repeats of each other. */
typedef enum {
    CP_LABEL_ALGORITHM,
    CP_LABEL_PROTOCOL,
    CP_LABEL_CHANNELS,
    CP_LABEL_SETTINGS,
    CP_LABEL_LIBRARY,
    CP_LABEL_PROFILE,
    CP_LABEL_PLATFORM,
    CP_LABEL_COUNT
} cp_case_label;

extern const char *const cp_case_label_names[CP_LABEL_COUNT];

typedef struct {
    cp_collective collective;
    cp_shape shape; /* nodes is 0 if the log does not tell */
    uint64_t bytes;
    const char *labels[CP_LABEL_COUNT]; /* "" where nothing was forced, set or stated */

    double us;           /* the median of the repeats that did not stall */
    size_t runs, stalls; /* the runs include the stalls */
    bool lone_stall; /* its only run is from a log, and is far slower than the sizes beside it */
    double scatter;  /* the standard deviation of one run, as a share; NaN if it is unknown */
} cp_timed_case;

typedef struct {
    cp_timed_case *items; /* by collective, shape, size and labels */
    size_t count;
    cp_measurement_set text; /* holds the labels */
} cp_timed_cases;

/* The cases start zeroed, and whatever the outcome the caller calls cp_timed_cases_free(). */
cp_status cp_timed_cases_find(const cp_logs *logs, cp_timed_cases *cases, cp_error *err);
void cp_timed_cases_free(cp_timed_cases *cases);

/* Orders cases as strcmp() does, by collective and shape. */
int cp_timed_case_order(const cp_timed_case *a, const cp_timed_case *b);

/* Returns a bit for each label in which two cases are alike. */
unsigned cp_shared_labels(const cp_timed_case *a, const cp_timed_case *b);

#endif
