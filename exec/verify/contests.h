/* Whether the predicted winner was the measured winner. Private to this folder. */
#ifndef COLLPLAN_EXEC_VERIFY_CONTESTS_H
#define COLLPLAN_EXEC_VERIFY_CONTESTS_H

#include "exec/verify/verify.h"

/* Sets the contests and their totals from the rows. */
cp_status cp_hold_contests(cp_verification *result, cp_error *err);

#endif
