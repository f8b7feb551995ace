/* The charts of `whatif`. */
#include <stdlib.h>

#include "cli/report/views.h"

#define MAX_SWEEP_LINES 12

static const char *const scenario_names[CP_SCENARIO_COUNT] = {"before", "after"};

static void introduce(cp_output *out)
{
    cp_output_paragraph(out, "Nothing on this page was measured: every figure is a prediction. A "
                             "band aims to hold nine real runs in ten. Hover for values.");
}

static void draw_scenarios(FILE *stream, const cli_subject subjects[CP_SCENARIO_COUNT])
{
    cli_curves curves = cli_curves_titled("Predicted");
    cli_chart gain = {.title = {"Predicted speed-up"},
                      .x = cli_size_axis,
                      .y = {CLI_AXIS_RATIO, "Time before / time after"}};

    for (size_t scenario = 0; scenario < CP_SCENARIO_COUNT; scenario++) {
        const cli_subject *subject = &subjects[scenario];
        cp_prediction now;
        cp_prediction before;

        for (uint64_t bytes = subject->min_bytes; bytes && cli_predict_at(subject, bytes, &now);
             bytes = cli_next_size(subject, bytes)) {
            cli_mark mark = cli_prediction_mark(CLI_MARK_BANDED, bytes, &now);

            mark.note = cp_phrase_of("%s; %s", mark.look.name, mark.note.text);
            mark.look = cli_series_look(scenario_names[scenario], scenario);
            mark.joined = bytes > subject->min_bytes;
            cli_curves_add(&curves, subject, mark);
            if (scenario == CP_BEFORE || !cli_predict_at(&subjects[CP_BEFORE], bytes, &before))
                continue;
            mark.look = cli_series_look("speed-up", scenario);
            mark.y = before.cost.us / now.cost.us;
            mark.low = mark.high = 0;
            mark.note = cp_phrase_of("%s before, %s after", cp_basis_name(before.basis),
                                     cp_basis_name(now.basis));
            cli_chart_add(&gain, &mark);
        }
    }
    cli_draw_curves(stream, &curves);
    cli_draw_lines(stream, &gain);
}

void cli_report_comparison(cp_output *out, const cp_scenario scenarios[CP_SCENARIO_COUNT],
                           const cp_comparison *comparison)
{
    static const cp_text rows[CP_SCENARIO_COUNT] = {{"before"}, {"after"}};
    static const char *const titles[] = {"Where the time goes, before",
                                         "Where the time goes, after"};
    cli_subject subjects[CP_SCENARIO_COUNT];
    cli_chart winners = {.title = {"Predicted pick by size"},
                         .x = cli_size_axis,
                         .y = {CLI_AXIS_STEPS, ""},
                         .steps = rows};

    if (!cp_output_is_page(out))
        return;
    for (size_t scenario = 0; scenario < CP_SCENARIO_COUNT; scenario++) {
        subjects[scenario] = (cli_subject){&comparison->comms[scenario], scenarios[scenario].query,
                                           comparison->sizes[0].bytes,
                                           comparison->sizes[comparison->size_count - 1].bytes};
        subjects[scenario].query.collective = comparison->collective;
        cli_add_winners(&winners, &subjects[scenario], scenario);
    }
    introduce(out);

    FILE *stream = cli_charts_begin(out, cp_collective_name(comparison->collective));
    draw_scenarios(stream, subjects);
    cli_draw_strips(stream, &winners);
    cli_draw_breakdowns(stream, subjects, titles, CP_SCENARIO_COUNT);
    cli_draw_winner_map(stream, &subjects[CP_BEFORE], "Predicted pick by node count, before");
    cli_draw_winner_map(stream, &subjects[CP_AFTER], "Predicted pick by node count, after");
    cli_charts_end(stream);
    cli_report_heading(out, "The figures");
}

/* The last axis runs along the chart, and each value of any other is a line. */
typedef struct {
    cp_sweep_axis axes[CP_MAX_AXES];
    size_t axis_count;
    cp_text steps[CP_MAX_AXIS_VALUES];
    cli_chart chart;
    size_t points;
    bool joined;
} sweep_drawing;

static void add_point(void *context, const cp_sweep_point *point)
{
    sweep_drawing *d = context;
    const cp_workload_step_time *time = &point->result.time;
    const size_t length = d->axes[d->axis_count - 1].count;
    const size_t step = d->points % length;
    const size_t line = d->points++ / length;
    const char *cap = point->result.capped_by;
    const cp_phrase name = d->axis_count > 1
                               ? cp_phrase_of("%s = %s", d->axes[0].key, point->values[0])
                               : (cp_phrase){"predicted time"};
    const cli_mark mark = {.kind = d->axis_count > 1 ? CLI_MARK_LINE : CLI_MARK_BANDED,
                           .look = cli_series_look(name.text, line + 1),
                           .x = (double)step,
                           .y = time->us,
                           .low = time->low_us,
                           .high = time->high_us,
                           .joined = d->joined && step > 0,
                           .note =
                               cp_phrase_of("%s; bottleneck: %s%s%s", cp_basis_name(time->basis),
                                            time->bottleneck ? time->bottleneck : "none",
                                            cap ? "; capped by " : "", cap ? cap : "")};

    d->joined = !point->refusal;
    if (!point->refusal)
        cli_chart_add(&d->chart, &mark);
}

void cli_report_sweep(cp_output *out, const cp_scenario scenarios[CP_SCENARIO_COUNT],
                      const cp_workload *subjects, size_t subject_count, const cp_sweep_axis *axes,
                      size_t axis_count)
{
    sweep_drawing *d = cp_output_is_page(out) ? calloc(1, sizeof *d) : NULL;
    const size_t longer = axis_count > 1 && axes[1].count >= axes[0].count;

    if (!d)
        return;
    d->axis_count = axis_count;
    d->axes[0] = axes[axis_count - 1 - longer];
    d->axes[axis_count - 1] = axes[longer];
    for (size_t i = 0; i < axes[longer].count; i++)
        (void)snprintf(d->steps[i].text, sizeof d->steps[i].text, "%.39s", axes[longer].values[i]);
    introduce(out);
    if (axis_count > 1 && d->axes[0].count > MAX_SWEEP_LINES) {
        d->axes[0].count = MAX_SWEEP_LINES;
        cp_output_paragraph(out, "Only the first %d values of %s are drawn.", MAX_SWEEP_LINES,
                            d->axes[0].key);
    }

    const cp_phrase along = cp_phrase_of("%s (values evenly spaced)", axes[longer].key);
    FILE *stream = cli_charts_begin(out, "The sweep");
    for (size_t i = 0; i < subject_count; i++) {
        d->chart = (cli_chart){.title = cp_phrase_of("%s", subjects[i].name),
                               .x = {CLI_AXIS_STEPS, along.text},
                               .y = {CLI_AXIS_TIME, "Predicted time (log scale)"},
                               .steps = d->steps};
        d->points = 0;
        cp_sweep_grid(scenarios, &subjects[i], d->axes, axis_count, add_point, d);
        cli_draw_lines(stream, &d->chart);
    }
    cli_charts_end(stream);
    cli_report_heading(out, "The figures");
    free(d);
}
