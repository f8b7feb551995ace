/* Leaves out the changes of candidate that gain less than the model can tell. */
#ifndef COLLPLAN_POLICY_PLAN_TIES_H
#define COLLPLAN_POLICY_PLAN_TIES_H

#include "policy/plan/ranges.h"

/* fastest holds the ranges of a query for the best. A range is merged into a neighbour if the query
 * allows that neighbour's candidate, and it ties with the fastest, at every size of the range. The
 * narrowest ranges go first. On CP_OK the caller calls cp_ranges_free(). */
cp_status cp_merge_ties(const cp_comm *comm, const cp_query *query, const cp_ranges *fastest,
                        cp_ranges *merged, cp_error *err);

#endif
