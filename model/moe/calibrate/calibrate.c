#include "model/moe/calibrate/calibrate.h"

#include <stdlib.h>

#include "model/calibrate/fitter.h"
#include "model/moe/calibrate/levels.h"

#define MOST_FOLDS 8 /* each shape, GPU or ep gets a fold, and any beyond this many share them */

bool cp_moe_same_shape(const cp_moe_layer *a, const cp_moe_layer *b)
{
    return a->hidden == b->hidden && a->intermediate == b->intermediate &&
           a->experts == b->experts && a->topk == b->topk;
}

static cp_status fit_rows(const void *context, const size_t *rows, size_t count, void *fits,
                          cp_error *err)
{
    const cp_moe_timings *timings = context;

    return cp_moe_fit_levels(timings->rows, rows, count, fits, err);
}

static bool same_fold(cp_moe_leave_out leave_out, const cp_moe_timing *a, const cp_moe_timing *b)
{
    switch (leave_out) {
    case CP_MOE_LEAVE_OUT_SHAPE:
        return cp_moe_same_shape(&a->layer, &b->layer);
    case CP_MOE_LEAVE_OUT_PLATFORM:
        return a->platform == b->platform;
    case CP_MOE_LEAVE_OUT_EP:
        return a->layer.ep == b->layer.ep;
    default:
        return true;
    }
}

/* Gives each row its fold, and returns how many folds there are. */
static size_t assign_folds(const cp_moe_timings *timings, cp_moe_leave_out leave_out,
                           unsigned char *folds)
{
    const cp_moe_timing *firsts[MOST_FOLDS] = {NULL};
    int count = 0;

    for (size_t i = 0; i < timings->count; i++) {
        const cp_moe_timing *row = &timings->rows[i];
        int fold = 0;

        while (fold < count && !same_fold(leave_out, firsts[fold], row))
            fold++;
        if (fold == MOST_FOLDS && leave_out == CP_MOE_LEAVE_OUT_SHAPE)
            fold = (row->layer.hidden + row->layer.intermediate) / CP_MOE_TILE % MOST_FOLDS;
        else if (fold == MOST_FOLDS)
            fold--;
        else if (fold == count)
            firsts[count++] = row;
        folds[i] = (unsigned char)fold;
    }
    return (size_t)count;
}

static void predict_row(void *context, const void *fits, size_t index)
{
    const cp_moe_timings *timings = context;
    cp_moe_timing *row = &timings->rows[index];

    row->predicted_us = cp_moe_predict(fits, row->kernel, &row->layer, &row->demand).cost.us;
    row->kernel_known = cp_moe_fit_of(fits, row->kernel) != NULL;
}

void cp_moe_predict_timings(const cp_moe_fits *fits, cp_moe_timings *timings)
{
    for (size_t i = 0; i < timings->count; i++)
        predict_row(timings, fits, i);
}

cp_status cp_moe_cross_validate(cp_moe_timings *timings, cp_moe_leave_out leave_out,
                                cp_moe_fits *fits, cp_error *err)
{
    unsigned char *folds = calloc(timings->count + 1, sizeof *folds);

    if (!folds)
        return cp_out_of_memory(err);
    const cp_fitter fitter = {.row_count = timings->count,
                              .folds = folds,
                              .fold_count = assign_folds(timings, leave_out, folds),
                              .model_size = sizeof *fits,
                              .context = timings,
                              .fit = fit_rows,
                              .predict = predict_row};

    for (size_t i = 0; i < timings->count; i++)
        timings->rows[i].predicted_us = 0;
    cp_status status = cp_cross_validate(&fitter, fits, err);

    free(folds);
    return status;
}

cp_status cp_moe_calibrate(const cp_hardware *hardware, cp_moe_timings *timings, cp_moe_fits *fits,
                           cp_error *err)
{
    cp_score held_out;
    cp_status status = cp_moe_cross_validate(timings, CP_MOE_LEAVE_OUT_SHAPE, fits, err);

    if (status == CP_OK)
        status = cp_moe_score_of(timings, (cp_moe_subset){.kernel = CP_MOE_EVERY_KERNEL}, &held_out,
                                 err);
    if (status != CP_OK)
        return status;
    /* A few kernels' errors must not narrow the range of those that were fitted earlier. */
    if (held_out.rows > 0 && held_out.error.p90 > fits->held_out_error.p90)
        fits->held_out_error = held_out.error;
    fits->gpu = cp_moe_gpu_of(hardware);
    return CP_OK;
}

cp_status cp_moe_score_of(const cp_moe_timings *timings, cp_moe_subset subset, cp_score *score,
                          cp_error *err)
{
    double *errors = calloc(timings->count + 1, sizeof *errors);
    size_t count = 0;

    if (!errors)
        return cp_out_of_memory(err);
    for (const cp_moe_timing *row = timings->rows; row < timings->rows + timings->count; row++)
        if (row->predicted_us > 0 && cp_moe_kernel_covers(subset.kernel, row->kernel) &&
            (!subset.shape || cp_moe_same_shape(subset.shape, &row->layer)) &&
            (!subset.ep_of_one || row->layer.ep == 1) &&
            (!subset.platform || row->platform == subset.platform) &&
            (subset.arrival == CP_MOE_EITHER_WAY ||
             row->layer.dispatched == (subset.arrival == CP_MOE_DISPATCHED)) &&
            (!subset.known_kernels || row->kernel_known))
            errors[count++] = cp_relative_error(row->predicted_us, row->us);
    *score = cp_score_of(errors, count);
    free(errors);
    return CP_OK;
}
