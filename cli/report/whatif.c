/* The charts of `whatif`. */
#include <math.h>
#include <stdlib.h>

#include "cli/report/views.h"

#define MAX_SWEEP_LINES 12

static void introduce(cp_output *out)
{
    cp_output_paragraph(out, "Nothing on this page was measured: every figure is a prediction. A "
                             "band aims to hold nine real runs in ten. Hover for values.");
}

static cp_text row_name(const cp_scenario *scenario)
{
    cp_text name;

    (void)snprintf(name.text, sizeof name.text, "%.39s", scenario->name);
    return name;
}

static void draw_scenarios(FILE *stream, const cp_scenario *scenarios,
                           const cli_subject subjects[CP_SCENARIO_COUNT])
{
    cli_curves curves = cli_curves_titled("Predicted");
    const cp_phrase over = cp_phrase_of("Over %s", scenarios[CP_BEFORE].name);
    cli_chart gain = {.title = cp_phrase_of("Predicted speed-up of %s", scenarios[CP_AFTER].name),
                      .x = cli_size_axis,
                      .y = {CLI_AXIS_RATIO, over.text}};

    for (size_t scenario = 0; scenario < CP_SCENARIO_COUNT; scenario++) {
        const cli_subject *subject = &subjects[scenario];
        cp_prediction now;
        cp_prediction before;

        for (uint64_t bytes = subject->min_bytes; bytes && cli_predict_at(subject, bytes, &now);
             bytes = cli_next_size(subject, bytes)) {
            cli_mark mark = cli_prediction_mark(CLI_MARK_BANDED, bytes, &now);

            mark.note = cp_phrase_of("%s; %s", mark.look.name, mark.note.text);
            mark.look = cli_series_look(scenarios[scenario].name, scenario);
            mark.joined = bytes > subject->min_bytes;
            cli_curves_add(&curves, subject, mark);
            if (scenario == CP_BEFORE || !cli_predict_at(&subjects[CP_BEFORE], bytes, &before))
                continue;
            mark.look = cli_series_look("speed-up", scenario);
            mark.y = before.cost.us / now.cost.us;
            mark.low = mark.high = 0;
            mark.note = cp_phrase_of("%s on %s, %s on %s", cp_basis_name(before.basis),
                                     scenarios[CP_BEFORE].name, cp_basis_name(now.basis),
                                     scenarios[CP_AFTER].name);
            cli_chart_add(&gain, &mark);
        }
    }
    cli_draw_curves(stream, &curves);
    cli_draw_lines(stream, &gain);
}

void cli_report_comparison(cp_output *out, const cp_scenario scenarios[CP_SCENARIO_COUNT],
                           const cp_comparison *comparison)
{
    cp_text rows[CP_SCENARIO_COUNT];
    cli_term_list terms = {0};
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
        rows[scenario] = row_name(&scenarios[scenario]);
        cli_add_winners(&winners, &subjects[scenario], scenario);
    }
    introduce(out);

    FILE *stream = cli_charts_begin(out, cp_collective_name(comparison->collective));
    draw_scenarios(stream, scenarios, subjects);
    cli_draw_strips(stream, &winners);
    for (size_t i = 0; i < CP_SCENARIO_COUNT; i++)
        cli_draw_breakdown(stream, &subjects[i],
                           cp_phrase_of("Where the time goes on %s", scenarios[i].name).text,
                           &terms);
    for (size_t i = 0; i < CP_SCENARIO_COUNT; i++)
        cli_draw_winner_map(stream, &subjects[i],
                            cp_phrase_of("Picks by node count on %s", scenarios[i].name).text);
    cli_charts_end(stream);
    cli_report_heading(out, "The figures");
}

void cli_report_calls(cp_output *out, const cp_whatif *question, const cp_whatif_job *job)
{
    cp_text rows[CP_SCENARIO_COUNT];
    cli_term_list groups = {{""}, 1}; /* The first colour is grey, which is skipped. */
    cli_chart chart = {.title = {"Communication by group"},
                       .x = {CLI_AXIS_DURATION, "Predicted time of all calls, one after another"},
                       .y = {CLI_AXIS_STEPS, ""},
                       .steps = rows};

    if (!cp_output_is_page(out))
        return;
    for (size_t row = 0; row < job->count; row++) {
        const cp_workload_step *step = &job->calls[row];
        cli_mark span = {.kind = CLI_MARK_SPAN, .y = (double)row};

        rows[row] = row_name(&question->scenarios[row]);
        for (size_t i = 0; i < step->count; i++) {
            const char *group = step->items[i].call.group;

            if (!cp_first_of_its_group(step, i))
                continue;
            span.look = cli_term_look(&groups, group);
            span.low = span.high;
            span.x = span.high += cp_workload_step_sum(step, group).us;
            span.note = cp_phrase_of("predicted %s", cp_format_time(span.high - span.low).text);
            cli_chart_add(&chart, &span);
        }
    }
    introduce(out);

    FILE *stream = cli_charts_begin(out, "The communication");
    cli_draw_strips(stream, &chart);
    cli_charts_end(stream);
    cli_report_heading(out, "The figures");
}

/* The longer axis runs along the chart, and each value of any other is a line. */
static void draw_sweep(FILE *stream, const cp_whatif *w, const cp_sweep_point *points, bool step,
                       cli_chart chart)
{
    const bool grid = w->axis_count > 1;
    const size_t along = grid && w->axes[1].count >= w->axes[0].count;
    const size_t inner = grid ? w->axes[1].count : 1;
    const size_t lines = grid ? w->axes[!along].count : 1;

    for (size_t line = 0; line < lines && line < MAX_SWEEP_LINES; line++) {
        const cp_phrase name =
            grid ? cp_phrase_of("%s = %s", w->axes[!along].key, w->axes[!along].values[line])
                 : cp_phrase_of("%s", w->scenarios[CP_AFTER].name);
        bool joined = false;

        for (size_t x = 0; x < w->axes[along].count; x++) {
            const cp_scenario_result *at =
                &points[along ? line * inner + x : x * inner + line].result;
            const cp_workload_step_time *time = step ? &at->step : &at->time;

            cli_chart_add(&chart,
                          &(cli_mark){.kind = grid ? CLI_MARK_LINE : CLI_MARK_BANDED,
                                      .look = cli_series_look(name.text, line + 1),
                                      .x = (double)x,
                                      .y = time->us,
                                      .low = time->low_us,
                                      .high = time->high_us,
                                      .joined = joined,
                                      .note = cp_phrase_of(
                                          "%s; bottleneck: %s%s%s", cp_basis_name(time->basis),
                                          time->bottleneck ? time->bottleneck : "none",
                                          at->capped_by ? "; capped by " : "",
                                          at->capped_by ? at->capped_by : "")});
            joined = !isnan(time->us);
        }
    }
    if (!step || chart.count > 0)
        cli_draw_lines(stream, &chart);
}

void cli_report_sweep(cp_output *out, const cp_whatif *w, const cp_sweep_point *points)
{
    const bool grid = w->axis_count > 1;
    const cp_sweep_axis *along = &w->axes[grid && w->axes[1].count >= w->axes[0].count];
    const cp_sweep_axis *across = &w->axes[along == w->axes];
    const size_t lines = grid ? across->count : 1;
    cp_text *steps = cp_output_is_page(out) ? calloc(along->count, sizeof *steps) : NULL;

    if (!steps)
        return;
    for (size_t i = 0; i < along->count; i++)
        (void)snprintf(steps[i].text, sizeof steps[i].text, "%.39s", along->values[i]);
    introduce(out);
    if (lines > MAX_SWEEP_LINES)
        cp_output_paragraph(out, "Only the first %d values of %s are drawn.", MAX_SWEEP_LINES,
                            across->key);

    const cp_phrase title = cp_phrase_of("%s (values evenly spaced)", along->key);
    cli_chart chart = {.title = {"The whole step"},
                       .x = {CLI_AXIS_STEPS, title.text},
                       .y = {CLI_AXIS_DURATION, "Predicted time"},
                       .steps = steps};
    FILE *stream = cli_charts_begin(out, "The sweep");

    draw_sweep(stream, w, points, true, chart);
    chart.y = (cli_axis){CLI_AXIS_TIME, "Predicted time (log scale)"};
    for (size_t i = 0; i < w->subject_count; i++) {
        chart.title = cp_phrase_of("%s", w->workload ? "Communication alone" : w->subjects[i].name);
        draw_sweep(stream, w, points + i * lines * along->count, false, chart);
    }
    cli_charts_end(stream);
    cli_report_heading(out, "The figures");
    free(steps);
}
