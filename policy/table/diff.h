/* Finds where two tables decide differently. */
#ifndef COLLPLAN_POLICY_TABLE_DIFF_H
#define COLLPLAN_POLICY_TABLE_DIFF_H

#include "policy/table/table.h"

typedef struct {
    cp_collective collective;
    cp_span per_node, nodes;
    uint64_t first, last;      /* sizes, inclusive */
    const cp_region *sides[2]; /* NULL where that table has no band */
} cp_difference;

typedef void cp_difference_visitor(void *context, const cp_difference *difference);

/* Visits the differences in order of collective, ranks per node, nodes and size. */
cp_status cp_table_diff(const cp_table tables[2], cp_difference_visitor *visit, void *context,
                        cp_error *err);

#endif
