/* Decides every size for one shape. Building a table and the plugin's model mode both come here. */
#ifndef COLLPLAN_POLICY_TABLE_BUILD_DECIDE_H
#define COLLPLAN_POLICY_TABLE_BUILD_DECIDE_H

#include "policy/table/build/selector.h"

/* Decisions are made over this range of sizes. A size outside it takes that of the nearer end. */
#define CP_FIRST_DECIDED UINT64_C(256)
#define CP_DECIDED_OCTAVES 30

/* A region or a band may lose this share of time by being coarse. */
#define CP_MOST_LOSS 0.01

/* Cuts all sizes into regions, each with its best pick. A pick's fallback is the best other pair
 * that also beats NCCL's throughout the region. Fails if the rules leave nothing to run at some
 * size. */
cp_status cp_decide_regions(const cp_selector *selector, cp_regions *regions, cp_error *err);

/* Times jump, most of all where NCCL changes its pick, so being wrong can cost far more on one side
 * of an edge than on the other. Moves each edge to where the selectors, which are of one collective
 * under the same rules, risk least. */
void cp_settle_edges(const cp_selector *selectors, size_t count, cp_regions *regions);

/* Returns the last size, up to CP_MAX_SIZE, at which the rules that apply are those at bytes. */
uint64_t cp_rules_steady_until(const cp_tuning *tuning, uint64_t bytes);

/* Returns the largest power of two that is at most value, which must be positive. */
static inline uint64_t cp_power_of_two_within(uint64_t value)
{
    return UINT64_C(1) << (63U - (unsigned)__builtin_clzll(value));
}

#endif
