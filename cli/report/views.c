#include "cli/report/views.h"

#include <math.h>
#include <string.h>

#include "base/output/markup.h"
#include "policy/whatif/winners.h"

#define MAP_NODES 256 /* or the subject's, if that is more */
#define MAX_ROWS 20
#define BREAKDOWN_ROWS 9

const cli_axis cli_size_axis = {CLI_AXIS_SIZE, "Size (log scale)"};

void cli_report_heading(cp_output *out, const char *heading)
{
    cp_write_element(cp_output_markup(out), "h2", heading);
}

FILE *cli_charts_begin(cp_output *out, const char *heading)
{
    FILE *stream = cp_output_markup(out);

    cli_report_heading(out, heading);
    (void)fputs("<div class=\"charts\">\n", stream);
    return stream;
}

void cli_charts_end(FILE *stream)
{
    (void)fputs("</div>\n", stream);
}

uint64_t cli_next_size(const cli_subject *subject, uint64_t bytes)
{
    uint64_t next = 1;

    while (next <= bytes)
        next *= 2;
    if (bytes >= subject->max_bytes)
        return 0;
    return next < subject->max_bytes ? next : subject->max_bytes;
}

bool cli_predict_at(const cli_subject *subject, uint64_t bytes, cp_prediction *prediction)
{
    cp_query query = subject->query;
    cp_error unused;

    query.bytes = bytes;
    return cp_predict(subject->comm, &query, prediction, &unused) == CP_OK;
}

cli_mark cli_prediction_mark(cli_mark_kind kind, uint64_t bytes, const cp_prediction *prediction)
{
    return (cli_mark){.kind = kind,
                      .look = cli_candidate_look(prediction->candidate),
                      .x = (double)bytes,
                      .y = prediction->cost.us,
                      .low = prediction->low_us,
                      .high = prediction->high_us,
                      .note = cp_phrase_of("%s", cp_basis_name(prediction->basis))};
}

cli_curves cli_curves_titled(const char *prefix)
{
    return (cli_curves){.time = {.title = cp_phrase_of("%s time", prefix),
                                 .x = cli_size_axis,
                                 .y = {CLI_AXIS_TIME, "Time (log scale)"}},
                        .rate = {.title = cp_phrase_of("%s bus bandwidth", prefix),
                                 .x = cli_size_axis,
                                 .y = {CLI_AXIS_RATE, "Bus bandwidth (GB/s)"}}};
}

void cli_curves_add(cli_curves *curves, const cli_subject *subject, cli_mark time)
{
    const double bus_bytes = cp_bus_bandwidth(
        subject->query.collective, subject->comm->topology.shape.ranks, (uint64_t)time.x, 1);
    cli_mark rate = time;

    if (!(time.y > 0))
        return;
    rate.y = bus_bytes / time.y;
    if (time.low > 0) {
        rate.low = bus_bytes / time.high;
        rate.high = bus_bytes / time.low;
    }
    cli_chart_add(&curves->time, &time);
    cli_chart_add(&curves->rate, &rate);
}

void cli_draw_curves(FILE *stream, cli_curves *curves)
{
    cli_draw_lines(stream, &curves->time);
    cli_draw_lines(stream, &curves->rate);
}

void cli_add_winners(cli_chart *chart, const cli_subject *subject, size_t row)
{
    cp_ranges ranges;
    cp_error unused;

    if (cp_winners_find(subject->comm, &subject->query, subject->min_bytes, subject->max_bytes,
                        &ranges, &unused) != CP_OK)
        return;
    for (size_t i = 0; i < ranges.count; i++) {
        const cp_range *range = &ranges.items[i];
        const uint64_t last = range->max_bytes;
        cp_prediction from;
        cp_prediction to;

        if (!cli_predict_at(subject, range->min_bytes, &from) ||
            !cli_predict_at(subject, last, &to))
            continue;
        const cli_mark span = {
            .kind = CLI_MARK_SPAN,
            .look = cli_candidate_look(range->candidate),
            .x = (double)last,
            .y = (double)row,
            .low = (double)range->min_bytes,
            .high = (double)(last + (i + 1 < ranges.count)),
            .note = cp_phrase_of("%s, %s to %s: predicted %s to %s; %s",
                                 cp_counted(subject->comm->topology.shape.nodes, "node").text,
                                 cp_format_size(range->min_bytes).text, cp_format_size(last).text,
                                 cp_format_time(from.cost.us).text, cp_format_time(to.cost.us).text,
                                 cp_basis_name(from.basis > to.basis ? from.basis : to.basis))};
        cli_chart_add(chart, &span);
    }
    cp_ranges_free(&ranges);
}

void cli_draw_winner_map(FILE *stream, const cli_subject *subject, const char *title)
{
    const int own = subject->comm->topology.shape.nodes;
    cp_text names[MAX_ROWS];
    size_t rows = 0;
    cli_chart chart = {
        .title = cp_phrase_of("%s", title ? title : "Predicted winner by size and node count"),
        .x = cli_size_axis,
        .y = {CLI_AXIS_STEPS, "Nodes"},
        .steps = names};

    for (int power = 1, nodes = 1; nodes <= MAP_NODES || nodes <= own;) {
        const size_t before = chart.count;
        cli_subject other = *subject;
        cp_comm comm;

        other.comm = &comm;
        if (cp_comm_resize(subject->comm, nodes, &comm))
            cli_add_winners(&chart, &other, rows);
        if (chart.count > before)
            (void)snprintf(names[rows++].text, sizeof names->text, "%s%d",
                           nodes == own ? "\u25b8 " : "", nodes);
        power *= nodes == power ? 2 : 1;
        nodes = nodes < own && own < power ? own : power;
    }
    cli_draw_strips(stream, &chart);
}

cli_look cli_term_look(cli_term_list *terms, const char *name)
{
    size_t i = 0;

    while (i < terms->count && strcmp(terms->names[i], name) != 0)
        i++;
    if (i == terms->count && i < CLI_MAX_TERM_NAMES)
        terms->names[terms->count++] = name;
    return cli_area_look(name, i);
}

static void add_terms(cli_chart *chart, cli_term_list *terms, const cp_prediction *best, size_t row)
{
    cli_mark span = {.kind = CLI_MARK_SPAN, .y = (double)row};

    for (size_t i = 0; i < best->cost.term_count; i++) {
        const cp_term *term = &best->cost.terms[i];
        const double share = term->us / best->cost.us;

        if (!(share > 0))
            continue;
        span.look = cli_term_look(terms, term->name);
        span.low = span.high;
        span.x = span.high += share;
        span.note =
            cp_phrase_of("predicted %s, %s%% of %s for %s at %s", cp_format_time(term->us).text,
                         cp_format_number(100 * share, 3).text, cp_format_time(best->cost.us).text,
                         cp_pair_name(best->candidate).text, chart->steps[row].text);
        cli_chart_add(chart, &span);
    }
}

void cli_draw_breakdown(FILE *stream, const cli_subject *subject, const char *title,
                        cli_term_list *terms)
{
    const double doublings = log2((double)subject->max_bytes / (double)subject->min_bytes);
    const int stride = 1 + (int)doublings / BREAKDOWN_ROWS;
    cp_text names[MAX_ROWS];
    size_t rows = 0;
    cli_chart chart = {.title = cp_phrase_of("%s", title ? title : "Where the time goes"),
                       .x = {CLI_AXIS_SHARE, "Share of the winner's predicted time"},
                       .y = {CLI_AXIS_STEPS, ""},
                       .steps = names};

    for (int shift = (int)doublings / stride * stride; shift >= 0; shift -= stride) {
        const uint64_t bytes = subject->max_bytes >> shift;
        cp_prediction best;

        if (!cli_predict_at(subject, bytes, &best))
            continue;
        names[rows] = cp_format_size(bytes);
        add_terms(&chart, terms, &best, rows++);
    }
    cli_draw_strips(stream, &chart);
}
