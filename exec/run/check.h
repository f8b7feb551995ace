/* Checks one call on one rank. It loads fresh input, poisons the output, makes the call and
 * compares the result with the reference. */
#ifndef COLLPLAN_EXEC_RUN_CHECK_H
#define COLLPLAN_EXEC_RUN_CHECK_H

#include "exec/run/runner.h"

/* A backend as one rank has it open. */
typedef struct {
    const cp_backend *backend;
    cp_session *session;
    const cp_team *team;
} cp_rank;

/* Every rank calls it, with the same seed, for the prepared case. Wrong elements are not a failure:
 * they are added to *mismatches. */
cp_status cp_check_call(const cp_rank *rank, const cp_case *call, uint64_t seed,
                        cp_mismatches *mismatches, cp_error *err);

#endif
