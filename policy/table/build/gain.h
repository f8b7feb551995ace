/* What a table is predicted to gain over its baseline. */
#ifndef COLLPLAN_POLICY_TABLE_BUILD_GAIN_H
#define COLLPLAN_POLICY_TABLE_BUILD_GAIN_H

#include "policy/table/tuning.h"
#include "policy/table/words.h"

/* A gain is the baseline's predicted time over ours, less 1. */
typedef struct {
    /* The cases are full nodes at the powers of two from 1 KiB to 16 GiB. */
    size_t cases, overridden, with_channels;
    double mean_gain, most_gain;

    /* These describe the overrides on every shape, at the sizes that no rule touches. */
    size_t overrides;
    cp_span per_node, nodes;
    uint64_t first, last; /* sizes, inclusive */
    double best_gain;     /* in the middle of one */

    bool ruled; /* the table enforces a rule */
} cp_table_gain;

/* The cases sample the two ends of each span of nodes, and the powers of two between them. */
cp_table_gain cp_table_expect(const cp_table *table, const cp_tuning *tuning, const cp_spans *nodes,
                              cp_collective collective);

typedef enum {
    CP_WORTH_NOTHING,    /* it only repeats its baseline */
    CP_WORTH_RULES,      /* it enforces rules, and gains little */
    CP_WORTH_SOME_CALLS, /* it gains, but under 1% of any collective's mean on full nodes */
    CP_WORTH_DEPLOYING
} cp_worth;

cp_worth cp_table_worth(const cp_table_gain gains[CP_TUNED_COLLECTIVES]);

#endif
