/* Decides every size for one shape. Building a table and the plugin's model mode both come here.
 *
 * Regions are first drafted, then trimmed, and then laid over the baseline's. In a draft, a region
 * that is marked as the baseline's claims no gain. It has a pick only where a rule needs one. */
#ifndef COLLPLAN_POLICY_TABLE_BUILD_DECIDE_H
#define COLLPLAN_POLICY_TABLE_BUILD_DECIDE_H

#include "policy/table/build/selector.h"

/* Picks are sought over this range of sizes. A size outside it starts with that of the nearer end.
 */
#define CP_FIRST_DECIDED UINT64_C(256)
#define CP_DECIDED_OCTAVES 30

/* A region or a band may forgo this share of time by being coarse. */
#define CP_MOST_LOSS 0.01

/* Takes all three steps. Fails if the rules leave nothing to run at some size. */
cp_status cp_decide_regions(const cp_selector *selector, cp_regions *regions, cp_error *err);

/* Cuts all sizes into regions, each with its best pick. Fails as cp_decide_regions() does. */
cp_status cp_draft_regions(const cp_selector *selector, cp_regions *draft, cp_error *err);

/* Times jump, most of all where the baseline changes its pick, so being wrong can cost far more on
 * one side of an edge than on the other. Moves each edge to where the selectors, which are of one
 * collective under the same rules, risk least. */
void cp_settle_edges(const cp_selector *selectors, size_t count, cp_regions *draft);

/* Gives a table's regions: the draft's picks as overrides, and the baseline's elsewhere. An
 * override falls back on the baseline's pick or, under a rule, on the next best that is allowed. */
cp_status cp_lay_over(const cp_selector *selector, const cp_regions *draft,
                      const cp_regions *baseline, cp_regions *regions, cp_error *err);

#endif
