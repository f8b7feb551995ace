/* What a table is predicted to gain over stock NCCL. */
#ifndef COLLPLAN_POLICY_TABLE_BUILD_GAIN_H
#define COLLPLAN_POLICY_TABLE_BUILD_GAIN_H

#include "policy/table/tuning.h"
#include "policy/table/words.h"

/* The cases are full nodes at the powers of two from 1 KiB to 16 GiB. A gain is stock NCCL's
 * predicted time over ours, less 1. */
typedef struct {
    size_t cases, overridden, with_channels;
    double mean_gain, most_gain;
} cp_table_gain;

/* Samples the two ends of each span of nodes, and the powers of two between them. */
cp_table_gain cp_table_expect(const cp_table *table, const cp_tuning *tuning, const cp_spans *nodes,
                              cp_collective collective);

#endif
