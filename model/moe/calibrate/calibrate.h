/* Fitting the roofline to timings, and scoring it. */
#ifndef COLLPLAN_MODEL_MOE_CALIBRATE_CALIBRATE_H
#define COLLPLAN_MODEL_MOE_CALIBRATE_CALIBRATE_H

#include "model/moe/fits.h"
#include "model/moe/timings.h"
#include "model/score/score.h"

/* Tells whether two layers are of one model: the same widths, experts and topk. */
bool cp_moe_same_shape(const cp_moe_layer *a, const cp_moe_layer *b);

typedef enum {
    CP_MOE_LEAVE_OUT_NOTHING,
    CP_MOE_LEAVE_OUT_SHAPE,
    CP_MOE_LEAVE_OUT_PLATFORM,
    CP_MOE_LEAVE_OUT_EP
} cp_moe_leave_out;

/* Updates the values in fits, freeing at most one parameter for each ten rows in all. The rows may
 * be of several GPUs. Each row's predicted_us becomes that of a fit made without the rows that are
 * like it, or 0 if all are alike. */
cp_status cp_moe_cross_validate(cp_moe_timings *timings, cp_moe_leave_out leave_out,
                                cp_moe_fits *fits, cp_error *err);

/* Does that for one GPU, with each shape left out, and records the GPU and the error in fits. */
cp_status cp_moe_calibrate(const cp_hardware *hardware, cp_moe_timings *timings, cp_moe_fits *fits,
                           cp_error *err);

/* Sets each row's predicted_us from fits. */
void cp_moe_predict_timings(const cp_moe_fits *fits, cp_moe_timings *timings);

/* A subset selects the rows that meet all of these conditions. */
typedef struct {
    cp_moe_kernel kernel;      /* a pattern */
    const cp_moe_layer *shape; /* or NULL */
    bool ep_of_one, known_kernels;
    const cp_platform *platform; /* or NULL */
    enum {
        CP_MOE_EITHER_WAY,
        CP_MOE_WHOLE_BATCH,
        CP_MOE_DISPATCHED
    } arrival;
} cp_moe_subset;

#define CP_MOE_EVERY_KERNEL ((cp_moe_kernel){CP_MOE_ANY, CP_MOE_ANY, CP_MOE_ANY})

/* Scores predicted_us against us, over the rows of the subset that have a prediction. */
cp_status cp_moe_score_of(const cp_moe_timings *timings, cp_moe_subset subset, cp_score *score,
                          cp_error *err);

#endif
