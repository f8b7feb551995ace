/* Compares one collective in two scenarios, each of which picks its own candidates. */
#ifndef COLLPLAN_POLICY_WHATIF_COMPARE_H
#define COLLPLAN_POLICY_WHATIF_COMPARE_H

#include "policy/whatif/scenario.h"
#include "policy/whatif/winners.h"

#define CP_MAX_COMPARED_SIZES 64

typedef struct {
    uint64_t bytes;
    cp_prediction on[CP_SCENARIO_COUNT];
} cp_compared_size;

/* How far one scenario's predictions can be trusted. */
typedef struct {
    int sizes[CP_BASIS_DATASHEET + 1]; /* how many of the compared sizes have each basis */
    double widest;                     /* the largest factor from a time to the top of its range */
    const char
        *narrowing_run; /* cp_narrowing_run() at the largest size with a wide range, or NULL */
} cp_confidence;

/* A pair that wins somewhere, and what cp_winning_span() gives for it in each scenario. */
typedef struct {
    cp_candidate pair;
    cp_range spans[CP_SCENARIO_COUNT];
} cp_compared_pair;

typedef struct {
    cp_collective collective;
    cp_comm comms[CP_SCENARIO_COUNT];
    cp_compared_size sizes[CP_MAX_COMPARED_SIZES];
    size_t size_count;
    cp_confidence confidence[CP_SCENARIO_COUNT];

    /* The pairs are in the order that they first win: before the change, and then after it. */
    cp_compared_pair pairs[CP_SCENARIO_COUNT * CP_MAX_RIVALS];
    size_t pair_count;
} cp_comparison;

/* Compares at min_bytes, its multiples by powers of factor (2 or more), and max_bytes. The result
 * borrows the scenarios' platforms. */
cp_status cp_compare(const cp_scenario scenarios[CP_SCENARIO_COUNT], cp_collective collective,
                     uint64_t min_bytes, uint64_t max_bytes, unsigned factor,
                     cp_comparison *comparison, cp_error *err);

#endif
