/* The charts of `plan`. */
#include <stdlib.h>

#include "cli/report/views.h"
#include "policy/whatif/winners.h"

/* Adds one pair's line, which breaks where the pair cannot run or a rule excludes it. */
static void add_pair(cli_curves *curves, const cli_subject *subject, cp_candidate pair)
{
    bool joined = false;

    for (uint64_t bytes = subject->min_bytes; bytes; bytes = cli_next_size(subject, bytes)) {
        cp_query query = subject->query;
        cp_prediction prediction;

        query.bytes = bytes;
        if (!cp_predict_pair(subject->comm, &query, pair, &prediction)) {
            joined = false;
            continue;
        }
        cli_mark mark = cli_prediction_mark(CLI_MARK_LINE, bytes, &prediction);
        mark.joined = joined;
        cli_curves_add(curves, subject, mark);
        joined = true;
    }
}

static cli_curves candidate_curves(const cli_subject *subject)
{
    cli_curves curves = cli_curves_titled("Predicted");
    cp_prediction best;

    for (size_t i = 0; cp_algorithm_at(i); i++)
        for (cp_protocol protocol = 0; protocol < CP_PROTOCOL_COUNT; protocol++)
            if (cp_algorithm_at(i)->runtime == subject->comm->platform->hardware.runtime.kind &&
                cp_algorithm_at(i)->collectives & CP_BIT(subject->query.collective))
                add_pair(&curves, subject, (cp_candidate){cp_algorithm_at(i), protocol, 0});
    for (uint64_t bytes = subject->min_bytes; bytes && cli_predict_at(subject, bytes, &best);
         bytes = cli_next_size(subject, bytes)) {
        cli_mark mark = cli_prediction_mark(CLI_MARK_RANGE, bytes, &best);

        mark.look = cli_series_look("90% range of the best", 0);
        mark.joined = bytes > subject->min_bytes;
        cli_curves_add(&curves, subject, mark);
    }
    return curves;
}

static void conclude(cp_output *out, const cli_subject *subject)
{
    const uint64_t sizes[] = {subject->min_bytes, subject->max_bytes};
    cp_prediction small;
    cp_prediction large;

    if (cli_predict_at(subject, sizes[0], &small) && cli_predict_at(subject, sizes[1], &large))
        cp_output_paragraph(out, "For %s, %s is the fastest at %s (%s), and %s at %s (%s).",
                            cp_collective_name(subject->query.collective),
                            cp_pair_name(small.candidate).text, cp_format_size(sizes[0]).text,
                            cp_format_time(small.cost.us).text, cp_pair_name(large.candidate).text,
                            cp_format_size(sizes[1]).text, cp_format_time(large.cost.us).text);
}

void cli_report_plan(cp_output *out, const cli_subject *subjects, size_t count)
{
    cli_term_list terms = {0};

    if (!cp_output_is_page(out))
        return;
    for (size_t i = 0; i < count; i++)
        conclude(out, &subjects[i]);
    cp_output_paragraph(out,
                        "Nothing on this page was measured: every figure is a prediction. The grey "
                        "band aims to hold nine in ten real runs of the best candidate. Hover over "
                        "a chart for values and their basis, and over a line for its own range.");
    for (size_t i = 0; i < count; i++) {
        FILE *stream = cli_charts_begin(out, cp_collective_name(subjects[i].query.collective));
        cli_curves curves = candidate_curves(&subjects[i]);

        cli_draw_curves(stream, &curves);
        cli_draw_winner_map(stream, &subjects[i], NULL);
        cli_draw_breakdown(stream, &subjects[i], NULL, &terms);
        cli_charts_end(stream);
    }
    cli_report_heading(out, "The plan");
}

void cli_draw_plan(FILE *stream, const cli_subject *subject)
{
    const cp_shape shape = subject->comm->topology.shape;
    cli_curves curves = candidate_curves(subject);

    curves.rate.alone = true;
    curves.rate.title =
        cp_phrase_of("Predicted %s bus bandwidth on %.24s: %s, %s",
                     cp_collective_name(subject->query.collective), subject->comm->platform->name,
                     cp_counted(shape.nodes, "node").text, cp_counted(shape.ranks, "rank").text);
    cli_draw_lines(stream, &curves.rate);
    free(curves.time.marks);
}
