/* What the fits of all models share: the limit on how many parameters may move, and
 * cross-validation. A model says how to fit itself to some rows, by calling cp_solve(), and how to
 * predict one row. */
#ifndef COLLPLAN_MODEL_CALIBRATE_FITTER_H
#define COLLPLAN_MODEL_CALIBRATE_FITTER_H

#include <stddef.h>

#include "base/error.h"

#define CP_ROWS_PER_PARAMETER 10

/* Returns how many parameters a fit to so many rows may free. */
static inline size_t cp_parameter_budget(size_t rows)
{
    return rows / CP_ROWS_PER_PARAMETER;
}

typedef struct {
    size_t row_count;
    const unsigned char *folds; /* each row's fold, below fold_count */
    size_t fold_count;          /* with fewer than two, no row is held out */
    size_t model_size;          /* in bytes; a model is copied with memcpy() */
    void *context;

    /* Fits the model to the listed rows. Several threads call it at once, each with its own model.
     * The fit to every row runs on the caller's thread. */
    cp_status (*fit)(const void *context, const size_t *rows, size_t count, void *model,
                     cp_error *err);

    /* Predicts a row from a model that was fitted without the row's fold, and keeps the result in
     * the context. It is called on the caller's thread, after every fit has ended. */
    void (*predict)(void *context, const void *model, size_t row);
} cp_fitter;

/* Fits one copy of model for each fold, without that fold's rows, and predicts those rows from it.
 * On CP_OK, model is replaced by the fit to every row. All the fits start from the given model, so
 * none knows anything of the rows that it leaves out. */
cp_status cp_cross_validate(const cp_fitter *fitter, void *model, cp_error *err);

#endif
