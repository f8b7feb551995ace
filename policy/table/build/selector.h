/* Decides, at one size, whether to override NCCL, and with what.
 *
 * Every pick has a score: its predicted time, raised by the gain that it must show. Deferring
 * scores the plain time of NCCL's pick. The lowest score wins, so with a margin of 0 this is
 * cp_choose(). Nothing here allocates, and the arithmetic gives the same bits on every CPU. */
#ifndef COLLPLAN_POLICY_TABLE_BUILD_SELECTOR_H
#define COLLPLAN_POLICY_TABLE_BUILD_SELECTOR_H

#include "policy/table/tuning.h"

#define CP_MAX_OFFERED_PAIRS (CP_NCCL_ALGORITHM_COUNT * CP_PROTOCOL_COUNT)

/* An algorithm and protocol that NCCL offers. The less it was measured, the more multiples of the
 * tuning's margin it must gain. */
typedef struct {
    cp_candidate pair;      /* with the library's channels */
    double margins;         /* the multiple that choosing the pair needs */
    double channel_margins; /* the multiple that changing its channels needs */
} cp_offered_pair;

/* The candidates for one collective on one communicator. It borrows the tuning and the
 * communicator. */
typedef struct {
    const cp_tuning *tuning;
    const cp_comm *comm;
    cp_collective collective;
    cp_filter filter; /* the policy's, or all zeros */
    cp_offered_pair candidates[CP_MAX_OFFERED_PAIRS];
    size_t count;
} cp_selector;

void cp_selector_init(const cp_tuning *tuning, const cp_comm *comm, cp_collective collective,
                      cp_selector *selector);

/* The predicted times of a selector's candidates at one size. */
typedef struct {
    const cp_selector *selector;
    uint64_t bytes;
    size_t stock;                    /* the candidate that NCCL would pick */
    double us[CP_MAX_OFFERED_PAIRS]; /* infinite where a rule vetoes it */
    int channels_used[CP_MAX_OFFERED_PAIRS];
    bool ruled; /* a rule vetoes something, so NCCL, which knows no rules, may not choose */
} cp_prices;

void cp_selector_price(const cp_selector *selector, uint64_t bytes, cp_prices *prices);

/* The score is infinite if the pick cannot run or is vetoed. */
double cp_pick_score(const cp_prices *prices, cp_candidate pick);

/* Returns the pick with the lowest score. One without an algorithm defers to NCCL. */
cp_candidate cp_best_pick(const cp_prices *prices, double *score);

#endif
