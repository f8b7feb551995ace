/* A table from `table build`, and what the model says of its picks. */
#ifndef COLLPLAN_TESTS_TABLE_SUPPORT_BUILT_H
#define COLLPLAN_TESTS_TABLE_SUPPORT_BUILT_H

#include "policy/table/tuning.h"

typedef struct {
    cp_platform *platform;
    cp_tuning tuning;
    cp_table table;
} built;

void open_built(const char *platform, const char *options, built *b);
void close_built(built *b);

/* A shape without a band is left to NCCL. */
cp_region region_in(const cp_table *table, cp_collective collective, int nodes, int per_node,
                    uint64_t bytes);

/* What runs, and for how long, if a tuner makes a pick, and with CP_PICK_NCCL or CP_PICK_DEFAULT.
 */
cp_prediction outcome_of_pick(const cp_comm *comm, cp_collective collective, uint64_t bytes,
                              cp_candidate pick);
cp_prediction outcome_of(const cp_comm *comm, cp_collective collective, uint64_t bytes,
                         cp_pick pick);

#endif
