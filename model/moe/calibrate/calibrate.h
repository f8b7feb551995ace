/* Fitting the roofline to timings, and scoring it. */
#ifndef COLLPLAN_MODEL_MOE_CALIBRATE_CALIBRATE_H
#define COLLPLAN_MODEL_MOE_CALIBRATE_CALIBRATE_H

#include "model/moe/fits.h"
#include "model/moe/timings.h"
#include "model/score/score.h"

/* Tells whether two layers are of one model: the same widths, experts and topk. */
bool cp_moe_same_shape(const cp_moe_layer *a, const cp_moe_layer *b);

/* Updates fits, freeing at most one parameter for each ten rows in all. Each row's predicted_us
 * becomes that of a fit made without the rows of its shape, or 0 if there is only one shape. */
cp_status cp_moe_calibrate(const cp_hardware *hardware, cp_moe_timings *timings, cp_moe_fits *fits,
                           cp_error *err);

/* Sets each row's predicted_us from fits. */
void cp_moe_predict_timings(const cp_moe_fits *fits, cp_moe_timings *timings);

/* A subset selects the rows that meet all of these conditions. */
typedef struct {
    cp_moe_kernel kernel;      /* a pattern */
    const cp_moe_layer *shape; /* or NULL */
    bool ep_of_one, known_kernels;
} cp_moe_subset;

#define CP_MOE_EVERY_KERNEL ((cp_moe_kernel){CP_MOE_ANY, CP_MOE_ANY, CP_MOE_ANY})

/* Scores predicted_us against us, over the rows of the subset that have a prediction. */
cp_status cp_moe_score_of(const cp_moe_timings *timings, cp_moe_subset subset, cp_score *score,
                          cp_error *err);

#endif
