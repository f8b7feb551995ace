/* Decides, at one size, whether to override the baseline, and with what.
 *
 * A tuner knows neither which software stack it runs on nor how many groups share its nodes. Each
 * combination is a scenario, and an override must win in all of them. Nothing here allocates, and
 * the arithmetic gives the same bits on every CPU. */
#ifndef COLLPLAN_POLICY_TABLE_BUILD_SELECTOR_H
#define COLLPLAN_POLICY_TABLE_BUILD_SELECTOR_H

#include "policy/table/build/evidence.h"
#include "policy/table/tuning.h"

#define CP_MAX_OFFERED_PAIRS (CP_NCCL_ALGORITHM_COUNT * CP_PROTOCOL_COUNT)
#define CP_MAX_GROUP_COUNTS 4
#define CP_MAX_SCENARIOS (CP_MAX_GROUP_COUNTS * CP_MAX_STACKS)

/* A pick wins only if it gains this much, whatever the margin. */
#define CP_LEAST_GAIN 0.004

/* The candidates for one collective on one communicator. It borrows the tuning and the
 * communicator. */
typedef struct {
    const cp_tuning *tuning;
    const cp_comm *comm;
    cp_collective collective;
    cp_regions baseline;
    cp_candidate pairs[CP_MAX_OFFERED_PAIRS]; /* what NCCL offers, with CP_CHANNELS_LIBRARY */
    size_t count;

    bool ruled;        /* a rule vetoes something at some size */
    bool may_override; /* there are runs of this shape, or the tuning needs none */
    cp_evidence evidence[CP_MAX_STACKS];

    /* Stack by stack, these have the nodes filled with groups, and then half as many and so on,
     * down to one group alone. The first is the communicator itself. */
    cp_comm scenarios[CP_MAX_SCENARIOS];
    size_t scenario_count, per_stack;
} cp_selector;

void cp_selector_init(const cp_tuning *tuning, const cp_comm *comm, cp_collective collective,
                      cp_selector *selector);

/* Returns the last size, up to CP_MAX_SIZE, at which the rules that apply are those at bytes. */
uint64_t cp_rules_steady_until(const cp_tuning *tuning, uint64_t bytes);

/* Whether a rule vetoes some pair. The baseline knows no rules, so it may not choose there. */
bool cp_is_ruled(const cp_selector *selector, uint64_t bytes);

/* Whether NCCL offers a pick's pair, and no rule vetoes it. */
bool cp_is_allowed(const cp_selector *selector, cp_candidate pick, uint64_t bytes);

/* Returns what the baseline runs in a scenario: its own pick, or else NCCL's. */
cp_candidate cp_incumbent(const cp_selector *selector, size_t scenario, uint64_t bytes);

double cp_scenario_time(const cp_selector *selector, size_t scenario, cp_candidate pick,
                        uint64_t bytes);

/* A pick against the baseline's, at one size. */
typedef struct {
    struct {
        cp_candidate incumbent;
        double incumbent_us; /* infinite if a rule vetoes it */
        double us;
        double margin; /* the gain that the pick must show */
    } in[CP_MAX_SCENARIOS];
    size_t count;
} cp_pick_comparison;

/* Where a stack has runs of both picks, the gain must exceed the tuning's margin, and under the
 * other stacks it must still be a gain. If no stack has, it must exceed the unmeasured margin. */
void cp_compare_picks(const cp_selector *selector, cp_candidate pick, uint64_t bytes,
                      cp_pick_comparison *comparison);

/* The predicted times of a selector's pairs at one size, on the communicator itself. */
typedef struct {
    const cp_selector *selector;
    uint64_t bytes;
    double us[CP_MAX_OFFERED_PAIRS]; /* infinite where a rule vetoes it */
    int channels_used[CP_MAX_OFFERED_PAIRS];
    cp_candidate incumbent;
    double incumbent_us; /* infinite if a rule vetoes it */
    bool ruled;
} cp_prices;

void cp_selector_price(const cp_selector *selector, uint64_t bytes, cp_prices *prices);

/* A score is a pick's time, raised by the gain that it must show, in the scenario that suits it
 * least. A pick without an algorithm stands for the baseline's, and scores its plain time. The
 * score is infinite if the pick cannot run, is vetoed or lacks evidence. */
double cp_pick_score(const cp_prices *prices, cp_candidate pick);

/* Returns the pick with the lowest score. */
cp_candidate cp_best_pick(const cp_prices *prices, double *score);

#endif
