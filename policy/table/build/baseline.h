/* What a table's baseline decides, as regions. */
#ifndef COLLPLAN_POLICY_TABLE_BUILD_BASELINE_H
#define COLLPLAN_POLICY_TABLE_BUILD_BASELINE_H

#include "policy/table/tuning.h"

/* Gives the baseline's picks on one communicator, to the byte. Every region is marked as its. */
void cp_baseline_regions(const cp_baseline *baseline, const cp_comm *comm, cp_collective collective,
                         cp_regions *regions);

/* Returns the node count up to which a table repeats its baseline exactly. A vendor's edges move
 * with every node, so larger counts share bands, or the table would take too long to load. */
int cp_exact_nodes(const cp_platform *platform);

/* Returns the last node count that may share a band with this one. Powers of two stand alone, and
 * there are at most 16 bands between two of them. */
int cp_band_end(int nodes);

#endif
