/* What a rank does between polls that find nothing: it spins, then yields, then sleeps. */
#ifndef COLLPLAN_EXEC_BACKENDS_FABRIC_WAITER_H
#define COLLPLAN_EXEC_BACKENDS_FABRIC_WAITER_H

#include "exec/launch/wait.h"
#include "exec/team.h"

typedef struct {
    const cp_team *team;
    double spin_us, yield_us, timeout_us; /* each counted from the last progress */
    unsigned quick_polls;                 /* before the clock is read at all */

    unsigned idle_polls;
    cp_wait wait;
} cp_waiter;

cp_waiter cp_waiter_make(const cp_team *team, double timeout_us);

static inline void cp_waiter_progressed(cp_waiter *waiter)
{
    waiter->idle_polls = 0;
}

/* Rests after a poll that found nothing. Fails if the job is being ended, or at the deadline with a
 * message that names peer. */
cp_status cp_waiter_idle(cp_waiter *waiter, int peer, cp_error *err);

#endif
