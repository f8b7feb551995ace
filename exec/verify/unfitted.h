/* Rows that name a profile which has yet to be fitted.
 *
 * `collplan tactic allreduce --batch` labels each row with the profile that it belongs in, such as
 * "vllm-eager", whether or not the platform has it. Such a name is no slip, so the row is compared
 * with the profile that a row without a name would get, and the user is told. */
#ifndef COLLPLAN_EXEC_VERIFY_UNFITTED_H
#define COLLPLAN_EXEC_VERIFY_UNFITTED_H

#include "model/row.h"

/* Returns a copy of row, without its profile if that is such a name. */
cp_measurement cp_without_unfitted_profile(const cp_row_context *context,
                                           const cp_measurement *row);

/* Warns once of each such name in the platform's rows, and says which profiles take its place. */
void cp_warn_of_unfitted_profiles(const cp_row_context *context, const cp_measurement_set *rows,
                                  const cp_warnings *warnings);

#endif
