#include "model/moe/calibrate/check.h"

#include "model/calibrate/calibrate.h"

static cp_status add_subset(const cp_moe_timings *timings, cp_moe_subset subset,
                            cp_moe_scores *scores, cp_error *err)
{
    cp_moe_subset_score scored = {.subset = subset};
    const cp_status status = cp_moe_score_of(timings, subset, &scored.score, err);

    if (status == CP_OK && scored.score.rows > 0)
        scores->subsets[scores->count++] = scored;
    return status;
}

static cp_status add_shapes(const cp_moe_timings *timings, cp_moe_scores *scores, cp_error *err)
{
    const cp_moe_layer *shapes[CP_MOE_MAX_SCORED_SHAPES] = {NULL};
    size_t count = 0;
    cp_status status = CP_OK;

    for (size_t i = 0; i < timings->count && count < CP_COUNT(shapes) && status == CP_OK; i++) {
        const cp_moe_layer *shape = &timings->rows[i].layer;
        size_t known = 0;

        while (known < count && !cp_moe_same_shape(shapes[known], shape))
            known++;
        if (known < count)
            continue;
        shapes[count++] = shape;
        status =
            add_subset(timings, (cp_moe_subset){CP_MOE_EVERY_KERNEL, .shape = shape}, scores, err);
    }
    return status;
}

cp_status cp_moe_score_subsets(const cp_moe_timings *timings, cp_moe_scores *scores, cp_error *err)
{
    bool some_unknown = false;
    cp_status status = CP_OK;

    scores->count = 0;
    for (size_t i = 0; i < timings->count; i++)
        some_unknown |= !timings->rows[i].kernel_known;
    for (size_t i = 0; i < (some_unknown ? 4U : 2U) && status == CP_OK; i++) {
        const cp_moe_subset subset = {CP_MOE_EVERY_KERNEL, .ep_of_one = i % 2 == 0,
                                      .known_kernels = i >= 2};

        status = add_subset(timings, subset, scores, err);
    }
    return status == CP_OK ? add_shapes(timings, scores, err) : status;
}

cp_status cp_moe_check_fits(const cp_moe_fits *fits, cp_moe_timings *timings, double tolerance,
                            cp_moe_check *check, cp_error *err)
{
    check->kernel_count = 0;
    check->failed_kernels = 0;
    cp_moe_predict_timings(fits, timings);
    for (int i = 0; i < CP_MOE_KERNEL_COUNT; i++) {
        cp_moe_kernel_check checked = {.kernel = cp_moe_kernel_at(i)};
        const cp_moe_fit *fit = cp_moe_fit_of(fits, checked.kernel);
        const cp_status status = cp_moe_score_of(timings, (cp_moe_subset){.kernel = checked.kernel},
                                                 &checked.score, err);

        if (status != CP_OK)
            return status;
        if (checked.score.rows == 0)
            continue;
        checked.freed = fit && checked.score.rows >= CP_ROWS_PER_PARAMETER ? fit->freed : 0;
        checked.passed = checked.score.error.median <= tolerance;
        check->failed_kernels += !checked.passed;
        check->kernels[check->kernel_count++] = checked;
    }
    return cp_moe_score_subsets(timings, &check->scores, err);
}
