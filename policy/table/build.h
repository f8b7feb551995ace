/* Building a table from the model, and what it is expected to gain. */
#ifndef COLLPLAN_POLICY_TABLE_BUILD_H
#define COLLPLAN_POLICY_TABLE_BUILD_H

#include "policy/table/measured.h"
#include "policy/table/words.h"

/* The node counts that a table covers unless told otherwise: up to 4,096 hosts' worth. */
cp_span cp_table_usual_nodes(const cp_platform *platform);

/* Adds bands for every tuned collective and count of ranks per node. timings may be NULL;
 * *overrides is the number of sizes at which they overruled the model. */
cp_status cp_table_build(const cp_tuning *tuning, const cp_spans *nodes, const cp_timings *timings,
                         cp_table *table, size_t *overrides, cp_error *err);

/* Over full nodes and the powers of two from 1 KiB to 16 GiB, by the model. A gain is stock NCCL's
 * time over ours, less 1. */
typedef struct {
    size_t cases, overridden, with_channels;
    double mean_gain, most_gain;
} cp_table_gain;

/* Takes the ends of each span of nodes, and the powers of two within it. */
cp_table_gain cp_table_expect(const cp_table *table, const cp_tuning *tuning, const cp_spans *nodes,
                              cp_collective collective);

#endif
