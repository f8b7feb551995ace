/* The decision at one size: whether to override NCCL, and with what.
 *
 * Every pick has a score: its predicted time, raised by the gain that it must show. Deferring
 * scores the plain time of NCCL's pick. The lowest score wins, so with a margin of 0 this is
 * cp_choose(). Nothing here allocates, and the arithmetic gives the same bits on every CPU. */
#ifndef COLLPLAN_POLICY_TABLE_CONTEST_H
#define COLLPLAN_POLICY_TABLE_CONTEST_H

#include "policy/table/tuning.h"

#define CP_MAX_ENTRANTS (CP_NCCL_ALGORITHM_COUNT * CP_PROTOCOL_COUNT)

/* A pair that NCCL offers, and how many margins of gain its evidence calls for. */
typedef struct {
    cp_candidate pair;    /* with the library's channels */
    double doubt;         /* at those channels */
    double channel_doubt; /* at others */
} cp_entrant;

/* One collective on one communicator, which it borrows with the tuning. */
typedef struct {
    const cp_tuning *tuning;
    const cp_comm *comm;
    cp_collective collective;
    cp_filter filter; /* the policy's, or all zeros */
    cp_entrant entrants[CP_MAX_ENTRANTS];
    size_t count;
} cp_contest;

void cp_contest_init(const cp_tuning *tuning, const cp_comm *comm, cp_collective collective,
                     cp_contest *contest);

/* The contest at one size. */
typedef struct {
    const cp_contest *contest;
    uint64_t bytes;
    size_t stock;               /* the entrant that NCCL would pick */
    double us[CP_MAX_ENTRANTS]; /* infinite where a rule vetoes it */
    int channels_used[CP_MAX_ENTRANTS];
    bool ruled; /* a rule vetoes something, so NCCL, which knows no rules, may not choose */
} cp_heat;

void cp_heat_run(const cp_contest *contest, uint64_t bytes, cp_heat *heat);

/* Infinite if the pick cannot run or is vetoed. */
double cp_heat_score(const cp_heat *heat, cp_candidate pick);

cp_candidate cp_heat_winner(const cp_heat *heat, double *score);

#endif
