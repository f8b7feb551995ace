/* Checks of a table as a whole. Each reports as cp_found() does; file is for messages. */
#ifndef COLLPLAN_POLICY_TABLE_CHECK_H
#define COLLPLAN_POLICY_TABLE_CHECK_H

#include "policy/table/findings.h"
#include "policy/table/tuning.h"

/* Checks that no two bands answer for one shape. */
cp_status cp_table_check_overlaps(const cp_table *table, const char *file, cp_findings *findings,
                                  cp_error *err);

/* Checks that every collective has a band for every shape that the notes `nodes` and `per_node`
 * promise. */
cp_status cp_table_check_gaps(const cp_table *table, const char *file, cp_findings *findings,
                              cp_error *err);

/* Checks that every pick can run, safely, on the platform. */
cp_status cp_table_check_hardware(const cp_table *table, const char *file, const cp_tuning *tuning,
                                  cp_findings *findings, cp_error *err);

#endif
