/* One fit of the roofline at three levels: the GPU, each backend and each kernel. It is private to
 * this folder. */
#ifndef COLLPLAN_MODEL_MOE_CALIBRATE_LEVELS_H
#define COLLPLAN_MODEL_MOE_CALIBRATE_LEVELS_H

#include "model/moe/fits.h"
#include "model/moe/timings.h"

/* Fits the timings whose indices are listed, and adds to fits or replaces those that it has. */
cp_status cp_moe_fit_levels(const cp_moe_timing *timings, const size_t *rows, size_t count,
                            cp_moe_fits *fits, cp_error *err);

#endif
