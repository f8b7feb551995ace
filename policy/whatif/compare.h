/* One collective on two sides, each of which picks for itself. */
#ifndef COLLPLAN_POLICY_WHATIF_COMPARE_H
#define COLLPLAN_POLICY_WHATIF_COMPARE_H

#include "policy/plan/ranges.h"
#include "policy/whatif/side.h"

#define CP_MAX_COMPARED_SIZES 64

enum {
    CP_BEFORE,
    CP_AFTER,
    CP_SIDE_COUNT
};

typedef struct {
    uint64_t bytes;
    cp_prediction on[CP_SIDE_COUNT];
} cp_compared_size;

typedef struct {
    cp_collective collective;
    cp_comm comms[CP_SIDE_COUNT];
    cp_compared_size sizes[CP_MAX_COMPARED_SIZES];
    size_t size_count;
    cp_ranges winners[CP_SIDE_COUNT]; /* neighbours differ in algorithm or protocol */
} cp_comparison;

/* Compares at min_bytes, its multiples by powers of factor (2 or more), and max_bytes. The result
 * borrows the sides' platforms. Whatever the outcome, the caller calls cp_comparison_free(). */
cp_status cp_compare(const cp_side sides[CP_SIDE_COUNT], cp_collective collective,
                     uint64_t min_bytes, uint64_t max_bytes, unsigned factor,
                     cp_comparison *comparison, cp_error *err);
void cp_comparison_free(cp_comparison *comparison);

/* From the first size at which a pair wins to the last; all zeros if it never does. */
cp_range cp_reign_of(const cp_ranges *winners, cp_candidate pair);

#endif
