#include "cli/print/calibration.h"

#include <math.h>

#include "model/parameters.h"

/* A fit that has to move a parameter further than this has probably found a fault. */
#define SUSPECT_FACTOR 3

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

static const char *remark_on(const cp_parameter *parameter, double parent, double value)
{
    if (value > parameter->max * 0.99 || value < parameter->min * 1.01)
        return "fitted, at its bound";
    if (value > parent * SUSPECT_FACTOR || value < parent / SUSPECT_FACTOR)
        return "fitted, far from the parent";
    return "fitted";
}

static void print_parameters(cp_output *out, const cp_profile *parent,
                             const cp_calibration *calibration)
{
    static const cp_column columns[] = {
        {"parameter", "parameter"}, {"parent", "parent"}, {"value", "value"}, {"status", "status"}};
    static const char *const held[] = {
        [CP_HELD_UNSEEN] = "held: no row depends on it",
        [CP_HELD_UNDETERMINED] = "held: the rows do not determine it",
        [CP_HELD_TOO_FEW_ROWS] = "held: too few rows to free another",
    };
    const cp_profile_schema *schema = cp_model_schema();
    bool touched[CP_MAX_PARAMETERS] = {false}; /* by family */

    for (size_t i = 0; i < schema->count; i++)
        touched[cp_family_of(i)] |= calibration->verdicts[i] != CP_HELD_UNSEEN;
    cp_output_list(out, "parameters", columns, CP_COUNT(columns));
    for (size_t i = 0; i < schema->count; i++) {
        const cp_parameter *parameter = &schema->parameters[i];
        double value = calibration->profile.values[i];
        cp_verdict verdict = calibration->verdicts[i];
        const char *status =
            verdict == CP_FITTED ? remark_on(parameter, parent->values[i], value) : held[verdict];

        if (!touched[cp_family_of(i)])
            continue;
        cp_output_row(out,
                      (const cp_cell[]){cp_cell_text(parameter->name),
                                        value_cell(parameter->unit, parent->values[i]),
                                        value_cell(parameter->unit, value), cp_cell_text(status)});
    }
}

void cli_print_calibration(cp_output *out, const char *path, const cp_profile *parent,
                           const cp_calibration *calibration)
{
    print_parameters(out, parent, calibration);
    print_errors(out, calibration);
    print_summary(out, path, calibration);
}
