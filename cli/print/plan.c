#include "cli/print/plan.h"

#include <math.h>
#include <string.h>

#include "cli/print/answer.h"
#include "cli/report/report.h"

static bool is_neuron(const cp_comm *comm)
{
    return comm->platform->hardware.runtime.kind == CP_RUNTIME_NEURON;
}

/* "12.5-80 us", "950 us-1.2 ms", "-2..5%", or one value if both read the same. */
static cp_phrase span(const char *first, const char *last)
{
    size_t digits = strspn(first, "-.0123456789");
    bool same_unit = strcmp(first + digits, last + strspn(last, "-.0123456789")) == 0;

    if (strcmp(first, last) == 0)
        return cp_phrase_of("%s", first);
    return cp_phrase_of("%.*s%s%s", (int)(same_unit ? digits : strlen(first)), first,
                        *first == '-' || *last == '-' ? ".." : "-", last);
}

/* In GB/s, no finer than a tenth. */
static cp_text short_rate(double rate)
{
    double value = rate / CP_GB_PER_S;

    return cp_format_number(value < 10 ? round(10 * value) / 10 : round(value), 6);
}

static cp_text whole_percent(double fraction)
{
    cp_text text;

    (void)snprintf(text.text, sizeof text.text, "%ld%%", lround(100 * fraction));
    return text;
}

/* Leaves out the protocol where the algorithm has only one. */
static cp_phrase short_name(cp_candidate candidate)
{
    bool only = candidate.algorithm->protocols == 1U << candidate.protocol;

    return cp_phrase_of("%s", only ? candidate.algorithm->name : cp_pair_name(candidate).text);
}

static cp_phrase runner_up(const cp_comm *comm, const cp_plan_row *row)
{
    cp_candidate second = row->runner_up;

    if (!second.algorithm)
        return (cp_phrase){"none"};

    cp_phrase name = short_name(second);
    if (second.channels != second.algorithm->channels(comm) || cp_same_pair(second, row->best))
        name = cp_phrase_of("%s %dch", name.text, second.channels);
    if (row->tie)
        return cp_phrase_of("%s tie", name.text);
    if (row->runner_up_loss >= 0.995)
        return cp_phrase_of("%s %sx", name.text, cp_format_number(1 + row->runner_up_loss, 2).text);
    return cp_phrase_of("%s +%s", name.text, whole_percent(row->runner_up_loss).text);
}

static cp_phrase other_pick(const cp_comm *comm, const cp_plan_row *row, cp_candidate other)
{
    if (!other.algorithm)
        return (cp_phrase){""};
    if (cp_same_candidate(row->best, other))
        return (cp_phrase){"same"};

    cp_phrase name = cp_same_pair(row->best, other) ? (cp_phrase){"same"} : short_name(other);
    if (cp_same_pair(row->best, other) || other.channels != other.algorithm->channels(comm))
        return cp_phrase_of("%s, %dch", name.text, other.channels);
    return name;
}

static cp_phrase gain_span(const cp_plan_row *row, cp_candidate other,
                           double (*gain)(cp_plan_point))
{
    if (!other.algorithm)
        return (cp_phrase){""};
    if (cp_same_candidate(row->best, other))
        return (cp_phrase){"-"};
    return span(whole_percent(gain(row->first)).text, whole_percent(gain(row->last)).text);
}

/* The default gets columns of its own only if it is not stock NCCL's pick throughout. */
static bool default_differs(const cp_plan *plans)
{
    for (cp_collective c = 0; c < CP_COLLECTIVE_COUNT; c++)
        for (size_t i = 0; i < plans[c].count; i++)
            if (plans[c].rows[i].usual.algorithm &&
                !cp_same_candidate(plans[c].rows[i].usual, plans[c].rows[i].nccl))
                return true;
    return false;
}

static const cp_column table_columns[] = {
    {NULL, "Up to"},    {NULL, "Best"},      {NULL, "Ch"},           {NULL, "Time"},
    {NULL, "Bus GB/s"}, {NULL, "Runner-up"}, {NULL, "Stock NCCL"},   {NULL, "Gain"},
    {NULL, "Basis"},    {NULL, "Default"},   {NULL, "Gain over it"},
};

static void print_table_row(cp_output *out, const cp_comm *comm, cp_collective collective,
                            const cp_plan_row *row)
{
    cp_text best = cp_pair_name(row->best);
    cp_phrase times = span(cp_format_time(row->first.us).text, cp_format_time(row->last.us).text);
    cp_phrase rates = span(short_rate(cp_plan_bus_rate(comm, collective, row->first)).text,
                           short_rate(cp_plan_bus_rate(comm, collective, row->last)).text);
    cp_phrase second = runner_up(comm, row);
    cp_phrase nccl = other_pick(comm, row, row->nccl);
    cp_phrase gains = gain_span(row, row->nccl, cp_plan_gain);
    cp_phrase usual = other_pick(comm, row, row->usual);
    cp_phrase usual_gains = gain_span(row, row->usual, cp_plan_default_gain);
    const cp_cell cells[CP_COUNT(table_columns)] = {
        cp_cell_size(row->last.bytes),
        cp_cell_text(best.text),
        is_neuron(comm) ? cp_cell_empty() : cp_cell_integer(row->best.channels),
        cp_cell_numeral(times.text),
        cp_cell_numeral(rates.text),
        cp_cell_text(second.text),
        cp_cell_text(nccl.text),
        cp_cell_numeral(gains.text),
        cp_cell_text(cp_basis_name(row->basis)),
        cp_cell_text(usual.text),
        cp_cell_numeral(usual_gains.text),
    };

    cp_output_row(out, cells);
}

/* A terminal has no room for the last two columns, so they get a table of their own. */
static void print_default_gains(cp_output *out, const cp_comm *comm, const cp_plan *plans)
{
    static const cp_column columns[] = {{NULL, "Collective"}, {NULL, "From"},
                                        {NULL, "Up to"},      {NULL, "Best"},
                                        {NULL, "Default"},    {NULL, "Gain over it"}};

    cp_output_list(out, NULL, columns, CP_COUNT(columns));
    for (cp_collective c = 0; c < CP_COLLECTIVE_COUNT; c++) {
        for (size_t i = 0; i < plans[c].count; i++) {
            const cp_plan_row *row = &plans[c].rows[i];
            const cp_text best = cp_pair_name(row->best);
            const cp_phrase usual = other_pick(comm, row, row->usual);
            const cp_phrase gains = gain_span(row, row->usual, cp_plan_default_gain);
            const cp_cell cells[CP_COUNT(columns)] = {cp_cell_text(cp_collective_name(c)),
                                                      cp_cell_size(row->first.bytes),
                                                      cp_cell_size(row->last.bytes),
                                                      cp_cell_text(best.text),
                                                      cp_cell_text(usual.text),
                                                      cp_cell_numeral(gains.text)};

            if (row->usual.algorithm && !cp_same_candidate(row->best, row->usual))
                cp_output_row(out, cells);
        }
    }
}

/* Names one run, for the first row whose range is wide. */
static void print_narrowing_run(cp_output *out, const cp_plan *plans)
{
    for (cp_collective c = 0; c < CP_COLLECTIVE_COUNT; c++) {
        for (size_t i = 0; i < plans[c].count; i++) {
            const cp_plan_row *row = &plans[c].rows[i];

            if (!row->narrowing_run)
                continue;
            cp_output_paragraph(out, "Some times have a wide range, first %s with %s; %s.",
                                cp_collective_name(c), cp_pair_name(row->best).text,
                                row->narrowing_run);
            return;
        }
    }
}

static size_t list_subjects(const cp_comm *comm, const cp_filter *filter, const cp_plan *plans,
                            cli_subject subjects[CP_COLLECTIVE_COUNT])
{
    size_t count = 0;

    for (cp_collective c = 0; c < CP_COLLECTIVE_COUNT; c++) {
        if (plans[c].count == 0)
            continue;
        subjects[count] = (cli_subject){comm, cp_query_best(c, 1), plans[c].rows[0].first.bytes,
                                        plans[c].rows[plans[c].count - 1].last.bytes};
        if (subjects[count].min_bytes == 1 && subjects[count].max_bytes >= CP_MIB)
            subjects[count].min_bytes = CP_KIB; /* the curves are flat below it */
        subjects[count++].query.filter = filter;
    }
    return count;
}

cp_status cli_print_plan_chart(const cp_comm *comm, const cp_filter *filter, const cp_plan *plans,
                               cp_error *err)
{
    cli_subject subjects[CP_COLLECTIVE_COUNT];

    if (list_subjects(comm, filter, plans, subjects) != 1)
        return cp_fail(err, CP_ERR_INPUT,
                       "--format: svg is one chart, so name a collective with -c");
    cli_draw_plan(stdout, subjects);
    return CP_OK;
}

void cli_print_plans(cp_output *out, const cp_comm *comm, const cp_filter *filter,
                     const cp_plan *plans, const char *note)
{
    cli_subject subjects[CP_COLLECTIVE_COUNT];
    const bool tuned = default_differs(plans);
    const bool wide = tuned && cp_output_is_page(out);

    cli_print_comm(out, comm);
    if (*note)
        cp_output_paragraph(out, "Note: %s.", note);
    cli_report_plan(out, subjects, list_subjects(comm, filter, plans, subjects));
    cp_output_list(out, NULL, table_columns, CP_COUNT(table_columns) - (wide ? 0 : 2));
    for (cp_collective c = 0; c < CP_COLLECTIVE_COUNT; c++) {
        if (plans[c].count)
            cp_output_heading(out, "%s, from %s", cp_collective_name(c),
                              cp_format_size(plans[c].rows[0].first.bytes).text);
        for (size_t i = 0; i < plans[c].count; i++)
            print_table_row(out, comm, c, &plans[c].rows[i]);
    }
    cp_output_paragraph(
        out,
        "Every figure is a prediction. A row covers the sizes above the row before. Time and bus "
        "bandwidth are at its two ends, and the runner-up at its middle; a tie is closer than the "
        "model can tell. A candidate that leads by no more than a tie gets no row of its own, and "
        "is "
        "named as the runner-up. %sThe basis is calibrated (fitted to such runs), extrapolated "
        "(fitted to "
        "other runs on this platform) or datasheet. For the reasons at one size, see 'collplan "
        "predict --explain'.",
        cp_runs_nccl(comm)
            ? "Ch is the most channels to use, and the gain is in speed over stock NCCL. "
            : "");
    print_narrowing_run(out, plans);
    if (tuned)
        cp_output_paragraph(out, "The default is what runs out of the box, with the tuner of %s.",
                            comm->vendor_tuner->name);
    if (tuned && !wide)
        print_default_gains(out, comm, plans);
}
