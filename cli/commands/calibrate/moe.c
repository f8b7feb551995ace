#include "cli/commands/calibrate/moe.h"

#include <stdlib.h>
#include <string.h>

#include "cli/options.h"
#include "cli/print/answer.h"
#include "model/calibrate/calibrate.h"
#include "model/moe/calibrate/calibrate.h"

#define MOST_SHAPES 16 /* that are listed */
#define POOR_FIT 0.25  /* median error */

typedef struct {
    cp_platform *platform;
    cp_moe_fits fits;
    cp_moe_timings timings;
    double tolerance;
    int failed_kernels;
} job;

bool cli_has_moe_timings(const cli_args *args)
{
    bool found = cli_has(args, "moe");

    for (size_t i = 0; i < args->operand_count && !found; i++)
        found = cp_moe_is_file(args->operands[i]);
    return found;
}

static cp_status refuse_other_options(const cli_args *args, cp_error *err)
{
    static const char *const usable[] = {"platform", "set",       "profile", "output",
                                         "format",   "tolerance", "moe"};
    const char *profile = cli_text(args, "profile");
    size_t index = 0;

    for (size_t i = 0; i < args->setting_count; i++) {
        const char *name = args->settings[i].option->name;

        if (cp_parse_name(name, "option", usable, CP_COUNT(usable), &index, err) != CP_OK)
            return cp_fail(err, CP_ERR_INPUT, "--%s does not apply to MoE timings", name);
    }
    if (profile && !cp_name_equal(profile, "datasheet"))
        return cp_fail(err, CP_ERR_INPUT,
                       "--profile: MoE fits have no profiles, but 'datasheet' leaves them out");
    return CP_OK;
}

static cp_status load(const cli_args *args, job *j, cp_error *err)
{
    cp_status status = refuse_other_options(args, err);

    if (status == CP_OK)
        status = cli_load_platform(args, NULL, &j->platform, err);
    if (status == CP_OK)
        status = cp_moe_fits_load(j->platform, cli_text(args, "profile"), &j->fits, err);
    for (size_t i = 0; i < args->operand_count && status == CP_OK; i++)
        status = cp_moe_timings_load(args->operands[i], j->platform, &j->timings, err);
    if (status != CP_OK)
        return status;
    if (j->timings.count + j->timings.other_rows == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s: expected rows below the header", args->operands[0]);
    if (j->timings.count == 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "expected rows for '%s', and found %zu of other platforms only",
                       j->platform->name, j->timings.other_rows);
    if (j->timings.other_rows)
        cli_warn("left out %zu rows of other platforms", j->timings.other_rows);
    return CP_OK;
}

static cp_status print_score(cp_output *out, const char *key, const job *j, const char *label,
                             cp_moe_subset subset, cp_error *err)
{
    cp_moe_score score;

    if (cp_moe_score_of(&j->timings, subset, &score, err) != CP_OK)
        return CP_ERR_FAILED;
    const cp_field fields[] = {
        {{"subset", "Of"}, cp_cell_text(label)},
        {{"rows", "Rows"}, cp_cell_integer((int64_t)score.rows)},
        {{"median_error_percent", "Median"}, cp_cell_percent(score.error.median)},
        {{"p90_error_percent", "p90"}, cp_cell_percent(score.error.p90)},
        {{"bias_percent", "Bias"}, cp_cell_percent(score.bias)},
    };

    if (score.rows)
        cp_output_fields(out, key, fields, CP_COUNT(fields));
    return CP_OK;
}

static cp_status print_scores(cp_output *out, const char *key, const job *j, cp_error *err)
{
    static const char *const labels[] = {"ep 1", "all", "fitted kernels, ep 1", "fitted kernels"};
    const cp_moe_layer *shapes[MOST_SHAPES] = {NULL};
    bool some_unknown = false;
    size_t count = 0;

    for (size_t i = 0; i < j->timings.count; i++)
        some_unknown |= !j->timings.rows[i].kernel_known;
    for (size_t i = 0; i < (some_unknown ? 4U : 2U); i++) {
        cp_moe_subset subset = {CP_MOE_EVERY_KERNEL, .ep_of_one = i % 2 == 0,
                                .known_kernels = i >= 2};

        if (print_score(out, key, j, labels[i], subset, err) != CP_OK)
            return CP_ERR_FAILED;
    }
    for (size_t i = 0; i < j->timings.count && count < MOST_SHAPES; i++) {
        const cp_moe_layer *shape = &j->timings.rows[i].layer;
        size_t known = 0;

        while (known < count && !cp_moe_same_shape(shapes[known], shape))
            known++;
        if (known < count)
            continue;
        shapes[count++] = shape;
        cp_phrase label = cp_phrase_of("%d x %d, top %d of %d", shape->hidden, shape->intermediate,
                                       shape->topk, shape->experts);

        if (print_score(out, key, j, label.text,
                        (cp_moe_subset){CP_MOE_EVERY_KERNEL, .shape = shape}, err))
            return CP_ERR_FAILED;
    }
    return CP_OK;
}

static cp_status print_kernels(cp_output *out, job *j, bool calibrating, cp_error *err)
{
    for (int i = 0; i < CP_MOE_KERNEL_COUNT; i++) {
        cp_moe_kernel kernel = cp_moe_kernel_at(i);
        const cp_moe_fit *fit = cp_moe_fit_of(&j->fits, kernel);
        cp_moe_score score;

        if (cp_moe_score_of(&j->timings, (cp_moe_subset){.kernel = kernel}, &score, err) != CP_OK)
            return CP_ERR_FAILED;
        if (score.rows == 0)
            continue;
        bool passes = score.error.median <= j->tolerance;
        const cp_field freed = {
            {"freed", "Freed"},
            cp_cell_integer(fit && score.rows >= CP_ROWS_PER_PARAMETER ? fit->freed : 0)};
        const cp_field verdict = {{"verdict", "Verdict"}, cp_cell_text(passes ? "pass" : "fail")};
        const cp_field fields[] = {
            {{"framework", "Framework"}, cp_cell_text(cp_moe_frameworks[kernel.framework])},
            {{"backend", "Backend"}, cp_cell_text(cp_moe_backends[kernel.backend])},
            {{"dtype", "Type"}, cp_cell_text(cp_moe_dtypes[kernel.dtype])},
            {{"rows", "Rows"}, cp_cell_integer((int64_t)score.rows)},
            {{"median_error_percent", "Median"}, cp_cell_percent(score.error.median)},
            {{"p90_error_percent", "p90"}, cp_cell_percent(score.error.p90)},
            {{"bias_percent", "Bias"}, cp_cell_percent(score.bias)},
            calibrating ? freed : verdict,
        };

        j->failed_kernels += !passes;
        cp_output_fields(out, "kernels", fields, CP_COUNT(fields));
    }
    return CP_OK;
}

static cp_status print_errors(cp_output *out, job *j, bool calibrating, cp_error *err)
{
    cp_moe_predict_timings(&j->fits, &j->timings);
    cp_output_paragraph(out, "Errors on %s%s; a bias above zero predicts too long a time:",
                        j->platform->name, calibrating ? ", on the rows that were fitted" : "");
    cp_status status = print_kernels(out, j, calibrating, err);

    return status == CP_OK ? print_scores(out, "errors", j, err) : status;
}

static cp_status fit_and_save(const cli_args *args, job *j, cp_error *err)
{
    char *origin = j->fits.fitted_to, *section = NULL;
    int largest = 0;
    int rows[CP_MOE_KERNEL_COUNT] = {0};

    for (size_t i = 0; i < j->timings.count; i++)
        for (int k = 0; k < CP_MOE_KERNEL_COUNT; k++)
            if (cp_moe_kernel_equal(cp_moe_kernel_at(k), j->timings.rows[i].kernel) &&
                ++rows[k] > largest)
                largest = rows[k];
    if (largest < CP_ROWS_PER_PARAMETER)
        return cp_fail(
            err, CP_ERR_INPUT,
            "expected at least %d rows of one framework, backend and data type, found %d",
            CP_ROWS_PER_PARAMETER, largest);
    for (size_t i = 0; i < args->operand_count; i++) {
        const char *slash = strrchr(args->operands[i], '/');
        size_t used = strlen(origin);

        (void)snprintf(origin + used, CP_TEXT_SIZE - used, "%s%s", used ? ", " : "",
                       slash ? slash + 1 : args->operands[i]);
    }
    cp_status status = cp_moe_calibrate(&j->platform->hardware, &j->timings, &j->fits, err);

    if (status == CP_OK)
        status = cp_moe_fits_write(&j->fits, &section, err);
    if (status == CP_OK)
        status = cp_platform_save_moe(j->platform, section, cli_text(args, "output"), err);
    free(section);
    return status;
}

static cp_status calibrate(const cli_args *args, job *j, cp_output *out, cp_error *err)
{
    cp_status status = fit_and_save(args, j, err);

    if (status != CP_OK || strcmp(cli_text(args, "output"), "-") == 0)
        return status;
    if (j->timings.rows[0].predicted_us > 0)
        cp_output_paragraph(out, "Errors with each model shape left out of the fit in turn:");
    else
        cli_warn("the rows are of one model shape, so the error on others is not known");
    status = print_scores(out, "held_out_errors", j, err);
    if (status == CP_OK)
        status = print_errors(out, j, true, err);
    if (j->failed_kernels)
        cli_warn("the fit of %s is poor: check that the rows are from this GPU",
                 cp_counted(j->failed_kernels, "kernel").text);
    cp_output_paragraph(out, "Wrote %s.", cli_text(args, "output"));
    return status;
}

static cp_status verify(const cli_args *args, job *j, cp_output *out, cp_error *err)
{
    cp_status status = print_errors(out, j, false, err);

    (void)args;
    if (status == CP_OK && j->failed_kernels)
        return cp_fail(err, CP_ERR_FAILED, "%s beyond the tolerance of %s%%",
                       cp_counted(j->failed_kernels, "kernel").text,
                       cp_format_number(100 * j->tolerance, 4).text);
    return status;
}

static cp_status with_timings(const cli_args *args, double tolerance,
                              cp_status (*act)(const cli_args *, job *, cp_output *, cp_error *),
                              cp_error *err)
{
    job *j = calloc(1, sizeof *j);
    cp_output *out = NULL;

    if (!j)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    j->tolerance = tolerance;
    cp_status status = load(args, j, err);

    if (status == CP_OK)
        status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status == CP_OK)
        status = cli_output_close(out, act(args, j, out, err), err);
    free(j->timings.rows);
    cp_platform_free(j->platform);
    free(j);
    return status;
}

cp_status cli_calibrate_moe(const cli_args *args, cp_error *err)
{
    cp_status status = cli_require(args, "output", err);

    return status == CP_OK ? with_timings(args, POOR_FIT, calibrate, err) : status;
}

cp_status cli_verify_moe(const cli_args *args, double tolerance, cp_error *err)
{
    return with_timings(args, tolerance, verify, err);
}
