/* What a row of the measurement format means to a tuning. */
#ifndef COLLPLAN_POLICY_TABLE_ROWS_H
#define COLLPLAN_POLICY_TABLE_ROWS_H

#include "model/row.h"
#include "policy/table/tuning.h"

/* Resolves a row as cp_row_resolve() does, with the tuning's profile if it names none. A tuner
 * serves one version of NCCL, so the tuning's library takes the place of the row's. */
cp_status cp_tuning_resolve_row(const cp_tuning *tuning, const cp_measurement *row, cp_pick unnamed,
                                cp_question *question, cp_error *err);

#endif
