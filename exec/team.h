/* The ranks of a running job, and the slow but reliable allgather with which they bootstrap. */
#ifndef COLLPLAN_EXEC_TEAM_H
#define COLLPLAN_EXEC_TEAM_H

#include <stdbool.h>

#include "base/error.h"

typedef struct cp_team cp_team;

/* One rank's view of the team. Every wait has the job's deadline and yields the CPU. */
struct cp_team {
    int rank, ranks;
    int local_rank, local_ranks; /* on this machine */
    int machines;
    int machine;  /* a number that the ranks on this machine share, and no others */
    bool threads; /* the ranks share one address space, so they may exchange pointers */

    /* Every rank gives the same number of bytes, and gets all of them in rank order. */
    cp_status (*allgather)(const cp_team *team, const void *mine, size_t bytes, void *all,
                           cp_error *err);
    /* Fails once the job is being ended: a rank was lost or failed, or the user interrupted it.
     * It costs a few loads, and every loop that waits calls it. */
    cp_status (*check)(const cp_team *team, cp_error *err);
    void *context;
};

static inline cp_status cp_team_barrier(const cp_team *team, cp_error *err)
{
    char nothing = 0;

    return team->allgather(team, &nothing, 0, &nothing, err);
}

#endif
