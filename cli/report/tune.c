/* The charts of `tune`. */
#include "cli/print/tune.h"
#include "cli/report/views.h"
#include "model/candidate.h"

static void add_estimates(cli_chart *chart, cp_contender contender, cli_look look,
                          cp_contender against)
{
    const cp_tune_job *job = contender.setup->study->job;

    for (size_t i = 0; i < job->count; i++) {
        const cp_time_estimate time = cp_contender_time(contender, i);

        cli_chart_add(chart, &(cli_mark){.kind = CLI_MARK_LINE,
                                         .look = look,
                                         .x = (double)job->calls[i].bytes,
                                         .y = cp_contender_time(against, i).us / time.us,
                                         .joined = i > 0,
                                         .note = cli_pick_name(time.pick)});
    }
}

static void draw_speed_up(FILE *stream, const cp_tune_verdict *verdict)
{
    const cp_contender by_default = {verdict->usual, cp_default_pick};
    cli_chart chart = {.title = {"Estimated speed-up over the default"},
                       .x = cli_size_axis,
                       .y = {CLI_AXIS_RATIO, "Default's time / this time"}};

    add_estimates(&chart, (cp_contender){verdict->usual, cp_stock_pick},
                  cli_series_look("stock NCCL", 0), by_default);
    add_estimates(&chart, (cp_contender){verdict->best, cp_tuned_pick},
                  cli_series_look("collplan", 1), by_default);
    cli_draw_lines(stream, &chart);
}

/* Runs under the settings that won are dots, joined for each pick. The others are rings. */
static void draw_runs(FILE *stream, const cp_estimator *e)
{
    const cp_points *points = &e->study->points;
    const cp_shape shape = e->key.shape;
    cli_chart chart = {.title = cp_phrase_of("Measured %s, %d ranks on %s",
                                             cp_collective_name(e->key.collective), shape.ranks,
                                             cp_counted(shape.nodes, "node").text),
                       .x = cli_size_axis,
                       .y = {CLI_AXIS_RATE, "Bus bandwidth (GB/s)"}};

    const cp_point *last = NULL;

    for (int dots = 0; dots < 2; dots++) {
        for (const cp_point *p = points->items; p < points->items + points->count; p++) {
            const bool counted = p->key.settings == e->key.settings && !p->suspect;

            if (cp_kind_order(p->key.collective, p->key.shape, e->key.collective, shape) != 0 ||
                !(dots || counted))
                continue;
            const cli_mark_kind dot = counted ? CLI_MARK_MEASURED : CLI_MARK_FLAGGED;

            cli_chart_add(
                &chart,
                &(cli_mark){
                    .kind = dots ? dot : CLI_MARK_LINE,
                    .look = cli_candidate_look(p->key.pick),
                    .x = (double)p->key.bytes,
                    .y = cp_bus_bandwidth(p->key.collective, shape.ranks, p->key.bytes, p->us),
                    .joined = !dots && last && cp_same_candidate(last->key.pick, p->key.pick),
                    .note = cp_phrase_of("%s, %s%s %s", cli_pick_name(p->key.pick).text,
                                         cp_counted(p->runs, "run").text,
                                         p->suspect ? ", perhaps a stall" : "", p->row->settings)});
            last = p;
        }
    }
    if (chart.count > 0)
        cli_draw_lines(stream, &chart);
}

void cli_report_tuning(cp_output *out, const cp_tune_verdict *verdict)
{
    const cp_study *study = verdict->usual->study;

    if (study->points.count > 0) {
        FILE *stream = cli_charts_begin(out, "The runs");

        if (study->job->sweep)
            draw_speed_up(stream, verdict);
        for (size_t kind = 0; kind < study->job->kinds; kind++)
            draw_runs(stream, &verdict->best->estimators[kind]);
        cli_charts_end(stream);
        cp_output_paragraph(out,
                            "A dot is a run under collplan's settings. A ring ran under others, "
                            "or may have stalled. Hover for values.");
    }
    cli_report_heading(out, "The calls");
}
