/* Few model shapes are ever timed, so a kernel's own rows cannot settle all its parameters. The GPU
 * is fitted first, then each backend, then each kernel, and each is pulled towards the one before.
 */
#include "model/moe/calibrate/calibrate.h"

#include <math.h>
#include <stdlib.h>

#include "model/calibrate/fitter.h"
#include "model/calibrate/solver.h"

/* These are the widths of the prior. A GPU's or a backend's rows mix unlike kernels, and a loose
 * fit to them would bend the terms that tell shapes apart so as to tell kernels apart. */
#define POOLED_WIDTH 0.07
#define KERNEL_WIDTH 0.25

#define MOST_FOLDS 8 /* each shape gets a fold, and any beyond this many share them */

typedef struct {
    const cp_moe_timing *timings;
    const size_t *training; /* indices of the timings that may be used */
    size_t training_count;
    const cp_moe_timing **rows; /* those that the fit at hand uses */
    size_t row_count;
    cp_moe_fit fit;
} fitter;

bool cp_moe_same_shape(const cp_moe_layer *a, const cp_moe_layer *b)
{
    return a->hidden == b->hidden && a->intermediate == b->intermediate &&
           a->experts == b->experts && a->topk == b->topk;
}

static double residual(void *context, size_t row)
{
    const fitter *f = context;

    return cp_residual(cp_moe_time(&f->rows[row]->demand, f->fit.values, NULL), f->rows[row]->us);
}

/* Gathers the rows of a kernel or pattern, and returns how many parameters they may free. */
static int gather(fitter *f, cp_moe_kernel kernel)
{
    f->row_count = 0;
    for (size_t i = 0; i < f->training_count; i++)
        if (cp_moe_kernel_covers(kernel, f->timings[f->training[i]].kernel))
            f->rows[f->row_count++] = &f->timings[f->training[i]];
    size_t allowed = cp_parameter_budget(f->row_count);

    return allowed < CP_MOE_PARAMETER_COUNT ? (int)allowed : CP_MOE_PARAMETER_COUNT;
}

static void note_coverage(fitter *f)
{
    cp_moe_fit *fit = &f->fit;

    fit->min_tokens = fit->min_expert = fit->min_ep = INFINITY;
    fit->max_tokens = fit->max_expert = fit->max_ep = 0;
    for (size_t i = 0; i < f->row_count; i++) {
        const cp_moe_layer *layer = &f->rows[i]->layer;
        double expert = (double)layer->hidden * layer->intermediate;

        fit->min_tokens = cp_min(fit->min_tokens, layer->tokens);
        fit->max_tokens = cp_max(fit->max_tokens, layer->tokens);
        fit->min_expert = cp_min(fit->min_expert, expert);
        fit->max_expert = cp_max(fit->max_expert, expert);
        fit->min_ep = cp_min(fit->min_ep, layer->ep);
        fit->max_ep = cp_max(fit->max_ep, layer->ep);
    }
}

/* Fits the gathered rows, from the kernel's earlier fit or else its backend's. */
static cp_status fit_kernel(fitter *f, cp_moe_kernel kernel, int freed, cp_moe_fits *fits,
                            cp_error *err)
{
    const cp_moe_fit *earlier = cp_moe_fit_of(fits, kernel);
    cp_moe_fit parent =
        earlier ? *earlier
                : cp_moe_nearest_fit(fits, (cp_moe_kernel){CP_MOE_ANY, kernel.backend, CP_MOE_ANY});
    double width = kernel.dtype == CP_MOE_ANY ? POOLED_WIDTH : KERNEL_WIDTH;
    size_t free_ones[CP_MOE_PARAMETER_COUNT];

    for (size_t i = 0; i < CP_MOE_PARAMETER_COUNT; i++)
        free_ones[i] = i;
    f->fit = parent;
    f->fit.kernel = kernel;
    f->fit.rows = (int)f->row_count;
    f->fit.freed = freed;
    f->fit.borrowed = false;
    note_coverage(f);

    const cp_least_squares problem = {.parameters = cp_moe_parameters,
                                      .values = f->fit.values,
                                      .prior = parent.values,
                                      .prior_width = width,
                                      .free = free_ones,
                                      .free_count = (size_t)freed,
                                      .row_count = f->row_count,
                                      .residual = residual,
                                      .context = f};
    cp_status status = cp_solve(&problem, err);

    fits->fits[earlier ? (size_t)(earlier - fits->fits) : fits->count++] = f->fit;
    return status;
}

/* The GPU's and the backends' fits get what the kernels leave of the budget, and are made only
 * where this GPU has none. */
static cp_status fit_all(fitter *f, cp_moe_fits *fits, cp_error *err)
{
    cp_status status = CP_OK;
    int spare = (int)cp_parameter_budget(f->training_count);

    for (int i = 0; i < CP_MOE_KERNEL_COUNT; i++)
        spare -= gather(f, cp_moe_kernel_at(i));
    for (int backend = CP_MOE_ANY; backend < CP_MOE_BACKEND_COUNT && status == CP_OK; backend++) {
        cp_moe_kernel pattern = {CP_MOE_ANY, backend, CP_MOE_ANY};
        const cp_moe_fit *earlier = cp_moe_fit_of(fits, pattern);
        int freed = gather(f, pattern);

        if (freed > 0 && freed <= spare && (!earlier || earlier->borrowed)) {
            spare -= freed;
            status = fit_kernel(f, pattern, freed, fits, err);
        }
    }
    for (int i = 0; i < CP_MOE_KERNEL_COUNT && status == CP_OK; i++) {
        int freed = gather(f, cp_moe_kernel_at(i));

        if (freed > 0)
            status = fit_kernel(f, cp_moe_kernel_at(i), freed, fits, err);
    }
    return status;
}

static cp_status fit_rows(const void *context, const size_t *rows, size_t count, void *fits,
                          cp_error *err)
{
    const cp_moe_timings *timings = context;
    fitter f = {.timings = timings->rows,
                .training = rows,
                .training_count = count,
                .rows = (const cp_moe_timing **)calloc(count + 1, sizeof(cp_moe_timing *))};

    if (!f.rows)
        return cp_out_of_memory(err);
    cp_status status = fit_all(&f, fits, err);

    free((void *)f.rows);
    return status;
}

/* Gives each row the fold of its model shape, and returns how many folds there are. */
static size_t assign_folds(const cp_moe_timings *timings, unsigned char *folds)
{
    const cp_moe_layer *shapes[MOST_FOLDS] = {NULL};
    int count = 0;

    for (size_t i = 0; i < timings->count; i++) {
        const cp_moe_layer *layer = &timings->rows[i].layer;
        int fold = 0;

        while (fold < count && !cp_moe_same_shape(shapes[fold], layer))
            fold++;
        if (fold == MOST_FOLDS)
            fold = (layer->hidden + layer->intermediate) / CP_MOE_TILE % MOST_FOLDS;
        else if (fold == count)
            shapes[count++] = layer;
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

cp_status cp_moe_calibrate(const cp_hardware *hardware, cp_moe_timings *timings, cp_moe_fits *fits,
                           cp_error *err)
{
    unsigned char *folds = calloc(timings->count + 1, sizeof *folds);
    cp_score held_out;

    if (!folds)
        return cp_out_of_memory(err);
    const cp_fitter by_shape = {.row_count = timings->count,
                                .folds = folds,
                                .fold_count = assign_folds(timings, folds),
                                .model_size = sizeof *fits,
                                .context = timings,
                                .fit = fit_rows,
                                .predict = predict_row};

    for (size_t i = 0; i < timings->count; i++)
        timings->rows[i].predicted_us = 0;
    cp_status status = cp_cross_validate(&by_shape, fits, err);

    free(folds);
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
            (!subset.known_kernels || row->kernel_known))
            errors[count++] = cp_relative_error(row->predicted_us, row->us);
    *score = cp_score_of(errors, count);
    free(errors);
    return CP_OK;
}
