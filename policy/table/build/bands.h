/* Cuts node counts into the bands of a table, and decides each band's regions. */
#ifndef COLLPLAN_POLICY_TABLE_BUILD_BANDS_H
#define COLLPLAN_POLICY_TABLE_BUILD_BANDS_H

#include "policy/table/build/measured.h"
#include "policy/table/words.h"

/* Adds bands for every tuned collective and count of ranks per node, using several threads. Node
 * counts that are not listed get the baseline's picks, and no override.
 * timings may be NULL. *overrides is the number of sizes at which they overruled the model. */
cp_status cp_table_add_bands(const cp_tuning *tuning, const cp_spans *nodes,
                             const cp_timings *timings, cp_table *table, size_t *overrides,
                             cp_error *err);

#endif
