#include "cli/commands/calibrate/steps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/calibrate/timings.h"
#include "cli/options.h"
#include "model/step/calibrate/from_files.h"
#include "model/step/doubt.h"
#include "model/step/runs.h"

static const char *const usable[] = {"platform", "set", "output", "format", "training"};

bool cli_has_step_timings(const cli_args *args)
{
    return cli_has_timings(args, "training", cp_is_step_file);
}

static void print_stack(cp_output *out, const cp_step_calibration *c, size_t index)
{
    const cp_step_profile *p = &c->profiles.items[index];
    const bool tested = p->held_out_error.p90 > 0;
    const cp_field fields[] = {
        {{"stack", "Stack"}, cp_cell_text(p->name)},
        {{"parent", "Started from"}, cp_cell_text(p->parent)},
        {{"rows", "Steps"}, cp_cell_integer(p->rows)},
        {{"median_error_before_percent", "Before"}, cp_cell_percent(c->before[index].median)},
        {{"median_error_percent", "Fitted"}, cp_cell_percent(p->rows ? p->error.median : NAN)},
        {{"p90_error_percent", NULL}, cp_cell_percent(p->rows ? p->error.p90 : NAN)},
        {{"held_out_median_error_percent", "Left out"},
         cp_cell_percent(tested ? p->held_out_error.median : NAN)},
        {{"held_out_p90_error_percent", "Left out, p90"},
         cp_cell_percent(tested ? p->held_out_error.p90 : NAN)},
        {{"memory_median_error_percent", "Memory"}, cp_cell_percent(c->memory[index].median)},
    };

    cp_output_fields(out, NULL, fields, CP_COUNT(fields));
}

static void warn(const cp_step_calibration *c)
{
    for (const cp_step_profile *p = c->profiles.items + c->first;
         p < c->profiles.items + c->profiles.count; p++) {
        if (fmax(p->error.median, c->memory[p - c->profiles.items].median) > CP_POOR_STEP_FIT)
            cli_warn("the fit of %s is poor: check that the rows are from this hardware", p->name);
        if (!cp_step_profile_is_tested(p))
            cli_warn(
                "the ranges of %s stay wide: they narrow with %d timed steps of two layouts or "
                "more",
                p->name, CP_STEP_ROWS_FOR_RANGE);
    }
}

static cp_status write_results(const cli_args *args, const cp_platform *platform,
                               const cp_step_calibration *c, cp_error *err)
{
    const char *path = cli_text(args, "output");
    cp_output *out = NULL;
    cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);

    if (status != CP_OK)
        return status;
    status = cp_step_profiles_save(platform, &c->profiles, path, err);
    if (status != CP_OK || strcmp(path, "-") == 0)
        return cli_output_close(out, status, err);
    warn(c);
    if (c->fold == CP_FOLD_KINDS)
        cp_output_paragraph(out, "Median errors on %s:", platform->name);
    else
        cp_output_paragraph(out, "Median errors on %s, also with each %s left out of the fit:",
                            platform->name, cp_step_fold_names[c->fold]);
    for (size_t i = c->first; i < c->profiles.count; i++)
        print_stack(out, c, i);
    cp_output_paragraph(out, "Wrote %s.", path);
    return cp_output_close(out, err);
}

cp_status cli_calibrate_steps(const cli_args *args, cp_error *err)
{
    cp_platform *platform = NULL;
    cp_step_calibration *result = NULL;
    cp_status status = cli_require(args, "output", err);

    if (status == CP_OK)
        status = cli_refuse_other_options(args, usable, CP_COUNT(usable), "training steps", err);
    if (status == CP_OK)
        status = cli_load_platform(args, NULL, &platform, err);
    if (status == CP_OK)
        status = cp_step_calibrate_files(platform, args->operands, args->operand_count,
                                         &cli_warnings, &result, err);
    if (status == CP_OK)
        status = write_results(args, platform, result, err);
    free(result);
    cp_platform_free(platform);
    return status;
}
