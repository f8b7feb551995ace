/* Judges MoE fits against timings, for calibration and for verification. */
#ifndef COLLPLAN_MODEL_MOE_CALIBRATE_CHECK_H
#define COLLPLAN_MODEL_MOE_CALIBRATE_CHECK_H

#include "model/moe/calibrate/calibrate.h"

#define CP_MOE_MAX_SCORED_SHAPES 16

typedef struct {
    cp_moe_subset subset;
    cp_score score;
} cp_moe_subset_score;

/* The subsets come in this order: the rows with an ep of 1; all rows; the same two for fitted
 * kernels alone, if some kernel has no fit; and each model shape. Empty ones are left out. The
 * shapes point into the timings. */
typedef struct {
    cp_moe_subset_score subsets[4 + CP_MOE_MAX_SCORED_SHAPES];
    size_t count;
} cp_moe_scores;

typedef struct {
    cp_moe_kernel kernel;
    cp_score score;
    int freed;   /* how many of its parameters were fitted, if it has rows enough to fit any */
    bool passed; /* its median error is within the tolerance */
} cp_moe_kernel_check;

typedef struct {
    cp_moe_kernel_check kernels[CP_MOE_KERNEL_COUNT]; /* those that have rows */
    size_t kernel_count;
    int failed_kernels;
    cp_moe_scores scores;
} cp_moe_check;

/* Predicts every timing from fits, and compares. tolerance is a fraction. */
cp_status cp_moe_check_fits(const cp_moe_fits *fits, cp_moe_timings *timings, double tolerance,
                            cp_moe_check *check, cp_error *err);

/* Scores the predictions that the timings already hold. */
cp_status cp_moe_score_subsets(const cp_moe_timings *timings, cp_moe_scores *scores, cp_error *err);

#endif
