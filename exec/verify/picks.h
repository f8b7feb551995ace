/* Whether the predicted winner was the measured winner. Private to this folder. */
#ifndef COLLPLAN_EXEC_VERIFY_PICKS_H
#define COLLPLAN_EXEC_VERIFY_PICKS_H

#include "exec/verify/verify.h"

/* Sets the result's picks and regret from its rows. */
cp_status cp_check_picks(cp_verification *result, cp_error *err);

#endif
