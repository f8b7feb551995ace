#include "cli/print/moe_check.h"

#include "base/phrase.h"

static cp_phrase subset_name(const cp_moe_subset *subset)
{
    const cp_moe_layer *shape = subset->shape;

    if (shape)
        return cp_phrase_of("%d x %d, top %d of %d", shape->hidden, shape->intermediate,
                            shape->topk, shape->experts);
    if (subset->known_kernels)
        return cp_phrase_of("fitted kernels%s", subset->ep_of_one ? ", ep 1" : "");
    return cp_phrase_of("%s", subset->ep_of_one ? "ep 1" : "all");
}

static void print_scores(cp_output *out, const char *key, const cp_moe_scores *scores)
{
    for (size_t i = 0; i < scores->count; i++) {
        const cp_moe_subset_score *at = &scores->subsets[i];
        const cp_phrase name = subset_name(&at->subset);
        const cp_field fields[] = {
            {{"subset", "Of"}, cp_cell_text(name.text)},
            {{"rows", "Rows"}, cp_cell_integer((int64_t)at->score.rows)},
            {{"median_error_percent", "Median"}, cp_cell_percent(at->score.error.median)},
            {{"p90_error_percent", "p90"}, cp_cell_percent(at->score.error.p90)},
            {{"bias_percent", "Bias"}, cp_cell_percent(at->score.bias)},
        };

        cp_output_fields(out, key, fields, CP_COUNT(fields));
    }
}

static void print_kernel(cp_output *out, const cp_moe_kernel_check *at, bool calibrating)
{
    const cp_field freed = {{"freed", "Freed"}, cp_cell_integer(at->freed)};
    const cp_field verdict = {{"verdict", "Verdict"}, cp_cell_text(at->passed ? "pass" : "fail")};
    const cp_field fields[] = {
        {{"framework", "Framework"}, cp_cell_text(cp_moe_frameworks[at->kernel.framework])},
        {{"backend", "Backend"}, cp_cell_text(cp_moe_backends[at->kernel.backend])},
        {{"dtype", "Type"}, cp_cell_text(cp_moe_dtypes[at->kernel.dtype])},
        {{"rows", "Rows"}, cp_cell_integer((int64_t)at->score.rows)},
        {{"median_error_percent", "Median"}, cp_cell_percent(at->score.error.median)},
        {{"p90_error_percent", "p90"}, cp_cell_percent(at->score.error.p90)},
        {{"bias_percent", "Bias"}, cp_cell_percent(at->score.bias)},
        calibrating ? freed : verdict,
    };

    cp_output_fields(out, "kernels", fields, CP_COUNT(fields));
}

static void print_check(cp_output *out, const cp_platform *platform, const cp_moe_check *check,
                        bool calibrating)
{
    cp_output_paragraph(out, "Errors on %s%s; a bias above zero predicts too long a time:",
                        platform->name, calibrating ? ", on the rows that were fitted" : "");
    for (size_t i = 0; i < check->kernel_count; i++)
        print_kernel(out, &check->kernels[i], calibrating);
    print_scores(out, "errors", &check->scores);
}

void cli_print_moe_calibration(cp_output *out, const cp_platform *platform, const char *path,
                               const cp_moe_files_result *result)
{
    if (result->held_out.count > 0)
        cp_output_paragraph(out, "Errors with each model shape left out of the fit in turn:");
    print_scores(out, "held_out_errors", &result->held_out);
    print_check(out, platform, &result->check, true);
    cp_output_paragraph(out, "Wrote %s.", path);
}

void cli_print_moe_verification(cp_output *out, const cp_platform *platform,
                                const cp_moe_check *check)
{
    print_check(out, platform, check, false);
}
