#include "model/step/calibrate/validate.h"

#include <stdlib.h>
#include <string.h>

#include "model/score/score.h"
#include "model/step/doubt.h"

#define MAX_FOLDS 24 /* further groups share these */

const char *const cp_step_fold_names[CP_FOLD_KINDS] = {"model", "platform", "stack", "layout"};

/* A model that was cut to fewer layers is still that model. */
static bool same_model(const cp_transformer *a, const cp_transformer *b)
{
    return a->hidden == b->hidden && a->heads == b->heads && a->intermediate == b->intermediate &&
           a->experts == b->experts;
}

static bool same_fold(const cp_step_sample *a, const cp_step_sample *b, cp_step_fold fold)
{
    const cp_parallelism l = a->demand.arranged.layout, m = b->demand.arranged.layout;

    switch (fold) {
    case CP_FOLD_PLATFORM:
        return strcmp(a->platform, b->platform) == 0;
    case CP_FOLD_STACK:
        return strcmp(a->recipe.stack.family, b->recipe.stack.family) == 0;
    case CP_FOLD_LAYOUT:
        return l.tp == m.tp && l.pp == m.pp && l.vp == m.vp && l.cp == m.cp && l.ep == m.ep &&
               l.recompute == m.recompute && a->recipe.micro_batch == b->recipe.micro_batch &&
               a->recipe.sequence == b->recipe.sequence;
    default:
        return same_model(&a->recipe.model, &b->recipe.model);
    }
}

/* Gives each sample the number of its fold, and returns how many there are. */
static size_t number_folds(const cp_step_samples *samples, cp_step_fold fold, size_t *numbers)
{
    size_t groups = 0;

    for (size_t i = 0; i < samples->count; i++) {
        size_t like = 0;

        while (!same_fold(&samples->items[like], &samples->items[i], fold))
            like++;
        numbers[i] = like < i ? numbers[like] : groups++ % MAX_FOLDS;
    }
    return groups < MAX_FOLDS ? groups : MAX_FOLDS;
}

static void predict(const cp_step_profiles *profiles, const cp_step_sample *sample,
                    cp_step_prediction *prediction)
{
    const cp_step_profile *p = cp_step_profile_for(profiles, &sample->recipe.stack);
    const cp_step_evidence evidence = {.profiles = profiles,
                                       .profile = p,
                                       .timed = p,
                                       .measured_here =
                                           p->own || strstr(p->platforms, sample->platform)};

    cp_step_answer(&evidence, &sample->recipe, &sample->demand, prediction);
}

static void copy_errors(const cp_step_profiles *from, cp_step_profiles *to)
{
    for (cp_step_profile *p = to->items; p < to->items + to->count; p++) {
        const cp_step_profile *whole = cp_step_profile_named(from, p->name, p->own);

        if (whole)
            p->held_out_error = whole->held_out_error;
    }
}

cp_status cp_step_cross_validate(const cp_step_samples *samples, cp_step_fold fold, bool own,
                                 const cp_step_profiles *profiles, cp_step_prediction *predictions,
                                 size_t *folds, cp_error *err)
{
    cp_step_profiles *without = malloc(sizeof *without);
    size_t *numbers = calloc(samples->count + 1, sizeof *numbers);
    bool *left_out = calloc(samples->count + 1, sizeof *left_out);
    cp_status status = without && numbers && left_out ? CP_OK : cp_out_of_memory(err);
    size_t count = status == CP_OK ? number_folds(samples, fold, numbers) : 0;

    *folds = count > 1 ? count : 0;
    for (size_t k = 0; k < *folds && status == CP_OK; k++) {
        for (size_t i = 0; i < samples->count; i++)
            left_out[i] = numbers[i] == k;
        *without = *profiles;
        status = cp_step_fit(samples, left_out, own, without, err);
        copy_errors(profiles, without);
        for (size_t i = 0; i < samples->count && status == CP_OK; i++)
            if (left_out[i])
                predict(without, &samples->items[i], &predictions[i]);
    }
    free(left_out);
    free(numbers);
    free(without);
    return status;
}

/* Sets the errors of each profile that has timed samples. errors has room for them all. */
static void score(const cp_step_samples *samples, const cp_step_prediction *predictions, bool own,
                  bool held_out, double *errors, cp_step_profiles *profiles)
{
    for (cp_step_profile *p = profiles->items; p < profiles->items + profiles->count; p++) {
        size_t count = 0;

        for (size_t i = 0; i < samples->count && p->own == own; i++)
            if (samples->items[i].us > 0 && cp_step_profile_has(p, &samples->items[i]))
                errors[count++] = cp_relative_error(predictions[i].us, samples->items[i].us);
        if (count > 0)
            *(held_out ? &p->held_out_error : &p->error) = cp_score_of(errors, count).error;
    }
}

cp_status cp_step_fit_and_score(const cp_step_samples *samples, bool own,
                                cp_step_profiles *profiles, cp_step_fold *fold, cp_error *err)
{
    static const cp_step_fold tried[] = {CP_FOLD_MODEL, CP_FOLD_LAYOUT};
    cp_step_prediction *predictions = calloc(samples->count + 1, sizeof *predictions);
    double *errors = calloc(samples->count + 1, sizeof *errors);
    cp_status status = predictions && errors ? CP_OK : cp_out_of_memory(err);
    size_t folds = 0;

    if (status == CP_OK)
        status = cp_step_fit(samples, NULL, own, profiles, err);
    for (size_t i = 0; i < samples->count && status == CP_OK; i++)
        predict(profiles, &samples->items[i], &predictions[i]);
    if (status == CP_OK)
        score(samples, predictions, own, false, errors, profiles);
    *fold = CP_FOLD_KINDS;
    for (size_t i = 0; i < CP_COUNT(tried) && status == CP_OK && folds == 0; i++) {
        status = cp_step_cross_validate(samples, tried[i], own, profiles, predictions, &folds, err);
        if (status == CP_OK && folds > 0) {
            *fold = tried[i];
            score(samples, predictions, own, true, errors, profiles);
        }
    }
    free(errors);
    free(predictions);
    return status;
}
