/* Proves a schedule right, by running it on symbols in place of numbers.
 *
 * Each element holds which element of the input it is a sum of, and over which ranks. Sends end
 * only once their receiver has reached the matching round, the strictest that a transport can be.
 * Lanes share no written memory and name the peer of every receive, so every interleaving gives
 * the same result, and one run covers them all. */
#ifndef COLLPLAN_TESTS_SCHEDULE_SUPPORT_CHECK_H
#define COLLPLAN_TESTS_SCHEDULE_SUPPORT_CHECK_H

#include "model/schedule/schedule.h"

#define CP_CHECK_MAX_BYTES (UINT64_C(1) << 30) /* of symbols */

/* Returns CP_OK if every output gets each contribution that it should exactly once, nothing
 * deadlocks, and the promises in model/schedule/schedule.h hold. Otherwise it returns
 * CP_ERR_FAILED, naming the first rank, lane and round at fault, or CP_ERR_INPUT if the schedule is
 * too large to check. */
cp_status cp_schedule_check(const cp_schedule *schedule, cp_error *err);

#endif
