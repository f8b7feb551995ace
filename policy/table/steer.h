/* Predictions for a job whose tuner follows a table. */
#ifndef COLLPLAN_POLICY_TABLE_STEER_H
#define COLLPLAN_POLICY_TABLE_STEER_H

#include "policy/table/table.h"

/* Returns a query whose pick is the one that the plugin would make: the table's first that NCCL
 * offers, and otherwise stock NCCL's. Like any query, it may be given to cp_workload_step_price().
 * It borrows the table, and the filter, which this fills in. */
cp_query cp_query_steered(const cp_table *table, cp_filter *filter);

#endif
