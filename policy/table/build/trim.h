/* Cuts an override back to the sizes at which it wins at every byte. */
#ifndef COLLPLAN_POLICY_TABLE_BUILD_TRIM_H
#define COLLPLAN_POLICY_TABLE_BUILD_TRIM_H

#include "policy/table/build/selector.h"

/* One pick, and a way to compare it with the baseline's. */
typedef struct cp_claim cp_claim;
struct cp_claim {
    const cp_selector *selector;
    cp_candidate pick;
    /* If set, this corrects what cp_compare_picks() gives. */
    void (*correct)(const cp_claim *claim, cp_pick_comparison *comparison);
    const void *context;
};

/* Says whether the pick wins at the size first, and returns how far that answer holds: for a short
 * way, and not beyond last. Where it cannot be shown to win, it does not. */
uint64_t cp_claim_step(const cp_claim *claim, uint64_t first, uint64_t last, bool *wins);

/* Returns the region that leaves a size to the baseline. Under a rule it names a pair. */
cp_region cp_no_override(const cp_selector *selector, uint64_t bytes);

/* Takes from each override the sizes at which it does not win on the selector's communicator. */
cp_status cp_trim_regions(const cp_selector *selector, cp_regions *regions, cp_error *err);

#endif
