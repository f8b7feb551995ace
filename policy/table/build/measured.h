/* Measured winners, which override the model at the shapes and sizes where they were run. */
#ifndef COLLPLAN_POLICY_TABLE_BUILD_MEASURED_H
#define COLLPLAN_POLICY_TABLE_BUILD_MEASURED_H

#include "policy/table/build/selector.h"

#define CP_DEFAULT_NOISE 0.02

typedef struct {
    cp_collective collective;
    int per_node, nodes;
    uint64_t bytes;
    cp_candidate pick;
    double us;
} cp_timing;

typedef struct {
    cp_timing *items; /* sorted by their members, with one for each pick at its median time */
    size_t count;
    double noise; /* the share by which a winner must lead */

    size_t used;      /* the number of rows that went into the items */
    size_t own;       /* the number of rows of the tuning's platform and profile, used or not */
    cp_error why_not; /* the first row that was not used, and why */
} cp_timings;

/* Takes the rows that force a pair on the tuning's platform and profile, with their hosts filled.
 * Fails if a row of that platform names a profile that it does not have. On CP_OK the caller frees
 * timings->items. */
cp_status cp_timings_gather(const cp_tuning *tuning, const cp_measurement_set *set,
                            cp_timings *timings, cp_error *err);

/* Returns the least measured node count within band, or 0. */
int cp_timings_first_nodes(const cp_timings *timings, const cp_band *band);

/* Puts measured winners into a trimmed draft for the selector's shape, and adds the number of
 * sizes that changed to *overrides. */
cp_status cp_timings_apply(const cp_timings *timings, const cp_selector *selector,
                           cp_regions *draft, size_t *overrides, cp_error *err);

#endif
