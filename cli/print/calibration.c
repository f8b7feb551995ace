#include "cli/print/calibration.h"

#include <math.h>

#include "model/parameters.h"

static void print_summary(cp_output *out, const char *path, const cp_calibration *calibration)
{
    const cp_profile *profile = &calibration->profile;
    int64_t freed = 0;

    for (size_t i = 0; i < cp_model_schema()->count; i++)
        freed += profile->fitted[i];
    const cp_field fields[] = {
        {{"file", "Wrote"}, cp_cell_text(path)},
        {{"profile", "Profile"}, cp_cell_text(profile->name)},
        {{"parent", "Parent"}, cp_cell_text(profile->parent)},
        {{"rows", "Rows"}, cp_cell_integer(profile->rows)},
        {{"parameters_fitted", "Parameters fitted"}, cp_cell_integer(freed)},
        {{"latency_spread_percent", "Range, small sizes"},
         cp_cell_percent(profile->latency_spread)},
        {{"bandwidth_spread_percent", "Range, large sizes"},
         cp_cell_percent(profile->bandwidth_spread)},
        {{"tie_margin_percent", "Tie margin"}, cp_cell_percent(profile->tie_margin)},
    };

    cp_output_record(out, "summary", fields, CP_COUNT(fields));
}

static void print_errors(cp_output *out, const cp_calibration *calibration)
{
    static const cp_column columns[] = {
        {"of", "error of"}, {"median_percent", "median"}, {"p90_percent", "90th percentile"}};
    const struct {
        const char *name;
        cp_accuracy error;
    } rows[] = {{"parent", calibration->parent_error},
                {"fit", calibration->profile.error},
                {"cross-validation", calibration->profile.held_out_error}};

    cp_output_list(out, "errors", columns, CP_COUNT(columns));
    for (size_t i = 0; i < CP_COUNT(rows); i++)
        cp_output_row(out, (const cp_cell[]){cp_cell_text(rows[i].name),
                                             cp_cell_percent(rows[i].error.median),
                                             cp_cell_percent(rows[i].error.p90)});
}

static cp_cell value_cell(cp_unit unit, double value)
{
    if (unit == CP_UNIT_TIME)
        return cp_cell_time(value);
    if (unit == CP_UNIT_RATE)
        return cp_cell_rate(value);
    return unit == CP_UNIT_SIZE ? cp_cell_size((uint64_t)llround(value)) : cp_cell_number(value);
}

static void print_parameters(cp_output *out, const cp_calibration_result *result)
{
    static const cp_column columns[] = {
        {"parameter", "parameter"}, {"parent", "parent"}, {"value", "value"}, {"status", "status"}};
    static const char *const held[] = {
        [CP_HELD_UNSEEN] = "held: no row depends on it",
        [CP_HELD_UNDETERMINED] = "held: the rows do not determine it",
        [CP_HELD_TOO_FEW_ROWS] = "held: too few rows to free another",
    };
    static const char *const fitted[] = {
        [CP_VALUE_PLAUSIBLE] = "fitted",
        [CP_VALUE_AT_BOUND] = "fitted, at its bound",
        [CP_VALUE_FAR_FROM_PARENT] = "fitted, far from the parent",
    };
    const cp_calibration *calibration = &result->fit;
    const cp_profile_schema *schema = cp_model_schema();
    bool touched[CP_MAX_PARAMETERS] = {
        false}; /* whether a row depends on each family of parameters */

    for (size_t i = 0; i < schema->count; i++)
        touched[cp_family_of(i)] |= calibration->verdicts[i] != CP_HELD_UNSEEN;
    cp_output_list(out, "parameters", columns, CP_COUNT(columns));
    for (size_t i = 0; i < schema->count; i++) {
        const cp_parameter *parameter = &schema->parameters[i];
        double value = calibration->profile.values[i];
        cp_verdict verdict = calibration->verdicts[i];
        const char *status =
            verdict == CP_FITTED ? fitted[cp_fitted_plausibility(result, i)] : held[verdict];

        if (!touched[cp_family_of(i)])
            continue;
        cp_output_row(out,
                      (const cp_cell[]){cp_cell_text(parameter->name),
                                        value_cell(parameter->unit, result->parent.values[i]),
                                        value_cell(parameter->unit, value), cp_cell_text(status)});
    }
}

static void print_link_figures(cp_output *out, const cp_link_figures *figures)
{
    const cp_field fields[] = {
        {{"latency_us", "Link latency (network.latency)"},
         cp_cell_time(figures->latency > 0 ? figures->latency : NAN)},
        {{"rate_gb_per_s", "Link rate"}, cp_cell_rate(figures->rate > 0 ? figures->rate : NAN)},
        {{"efficiency_percent", "Share of the NIC's rate (net.efficiency)"},
         cp_cell_percent(figures->rate > 0 ? figures->efficiency : NAN)},
    };

    cp_output_record(out, "link", fields, CP_COUNT(fields));
}

void cli_print_calibration(cp_output *out, const char *path, const cp_calibration_result *result)
{
    if (result->link.latency > 0 || result->link.rate > 0)
        print_link_figures(out, &result->link);
    if (result->fitted_rows == 0) {
        cp_output_paragraph(out, "Wrote %s, with the profile '%s'.", path,
                            result->fit.profile.name);
        return;
    }
    print_parameters(out, result);
    print_errors(out, &result->fit);
    print_summary(out, path, &result->fit);
}
