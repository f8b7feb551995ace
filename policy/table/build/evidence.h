/* Which candidates a profile has runs of, on one communicator and at which sizes. */
#ifndef COLLPLAN_POLICY_TABLE_BUILD_EVIDENCE_H
#define COLLPLAN_POLICY_TABLE_BUILD_EVIDENCE_H

#include "model/predict.h"

#define CP_MAX_EVIDENCE 48 /* past that, a profile claims less than it could */

/* The entries of a profile's coverage that bear on one collective, shape and group of settings. */
typedef struct {
    const cp_coverage *items[CP_MAX_EVIDENCE];
    size_t count;
} cp_evidence;

/* The evidence borrows the communicator's profile. */
void cp_evidence_find(const cp_platform *platform, const cp_comm *comm, cp_collective collective,
                      cp_evidence *evidence);

/* Whether a pick was run at this size. Its channels may be CP_CHANNELS_LIBRARY.
 *
 * Unforced runs show one pair at each shape and size. Where two pairs' limits overlap, that comes
 * of mixing shapes, and the two never met. A challenger therefore needs runs that forced it. */
bool cp_evidence_covers(const cp_evidence *evidence, const cp_comm *comm, cp_candidate pick,
                        uint64_t bytes, bool forced);

#endif
