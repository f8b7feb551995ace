/* `collplan plan`: the best candidate for each collective, by size. */
#include <math.h>
#include <string.h>

#include "cli/print/answer.h"
#include "cli/report/report.h"
#include "cli/rules.h"
#include "policy/plan/plan.h"

#define DEFAULT_MAX_BYTES (16 * CP_GIB)
#define NEURON_NOTE                                                                                \
    "Neuron offers no way to force an algorithm, so use this plan for the time, the algorithm to " \
    "expect and the choice of group layout"

static const cli_option options[] = {
    {"collective", "NAME", "plan only this one (default: all seven)", 'c', false},
    {"min-size", "SIZE", "the smallest size (default: 1 B)", 'b', false},
    {"max-size", "SIZE", "the largest size (default: 16 GiB)", 'e', false},
    {0}};

typedef struct {
    bool wanted[CP_COLLECTIVE_COUNT];
    uint64_t min_bytes, max_bytes;
} request;

static cp_status read_request(const cli_args *args, request *asked, cp_error *err)
{
    const char *name = cli_text(args, "collective");
    cp_collective only = CP_ALLREDUCE;
    cp_status status =
        name ? cli_blame(cp_parse_collective(name, &only, err), "collective", err) : CP_OK;

    *asked = (request){.min_bytes = 1, .max_bytes = DEFAULT_MAX_BYTES};
    for (cp_collective c = 0; c < CP_COLLECTIVE_COUNT; c++)
        asked->wanted[c] = !name || c == only;
    if (status == CP_OK)
        status = cli_size(args, "min-size", &asked->min_bytes, err);
    if (status == CP_OK)
        status = cli_size(args, "max-size", &asked->max_bytes, err);
    if (status != CP_OK)
        return status;
    if (asked->min_bytes == 0)
        return cp_fail(err, CP_ERR_INPUT, "--min-size: expected at least 1 byte, got 0");
    if (asked->min_bytes > asked->max_bytes)
        return cp_fail(err, CP_ERR_INPUT, "--max-size: expected at least --min-size, %s, got %s",
                       cp_format_size(asked->min_bytes).text,
                       cp_format_size(asked->max_bytes).text);
    return CP_OK;
}

static double bus_rate(const cp_comm *comm, cp_collective collective, cp_plan_point point)
{
    return cp_bus_bandwidth(collective, comm->topology.shape.ranks, point.bytes, point.us);
}

static bool is_neuron(const cp_comm *comm)
{
    return comm->platform->hardware.runtime.kind == CP_RUNTIME_NEURON;
}

static double gain(cp_plan_point point)
{
    return point.nccl_us / point.us - 1;
}

static void print_script_row(cp_output *out, const cp_comm *comm, cp_collective collective,
                             const cp_plan_row *row, const char *note)
{
    const cp_algorithm *second = row->runner_up.algorithm;
    const cp_algorithm *nccl = row->nccl.algorithm;
    cp_text library = cp_library_name(comm);
    const cp_field fields[] = {
        {{"platform", NULL}, cp_cell_text(comm->platform->name)},
        {{"nodes", NULL}, cp_cell_integer(comm->topology.shape.nodes)},
        {{"ranks", NULL}, cp_cell_integer(comm->topology.shape.ranks)},
        {{"groups", NULL}, cp_cell_integer(comm->topology.shape.groups)},
        {{"collective", NULL}, cp_cell_text(cp_collective_name(collective))},
        {{"min_bytes", NULL}, cp_cell_size(row->first.bytes)},
        {{"max_bytes", NULL}, cp_cell_size(row->last.bytes)},
        {{"algorithm", NULL}, cp_cell_text(row->best.algorithm->name)},
        {{"protocol", NULL}, cp_cell_text(cp_protocol_name(row->best.protocol))},
        {{"channels", NULL}, cp_cell_integer(row->best.channels)},
        {{"first_us", NULL}, cp_cell_time(row->first.us)},
        {{"last_us", NULL}, cp_cell_time(row->last.us)},
        {{"first_busbw_gb_per_s", NULL}, cp_cell_rate(bus_rate(comm, collective, row->first))},
        {{"last_busbw_gb_per_s", NULL}, cp_cell_rate(bus_rate(comm, collective, row->last))},
        {{"runner_up_algorithm", NULL}, cp_cell_text(second ? second->name : NULL)},
        {{"runner_up_protocol", NULL},
         cp_cell_text(second ? cp_protocol_name(row->runner_up.protocol) : NULL)},
        {{"runner_up_channels", NULL},
         second ? cp_cell_integer(row->runner_up.channels) : cp_cell_empty()},
        {{"runner_up_slower_percent", NULL}, cp_cell_percent(second ? row->runner_up_loss : NAN)},
        {{"tie", NULL}, cp_cell_bool(row->tie)},
        {{"nccl_algorithm", NULL}, cp_cell_text(nccl ? nccl->name : NULL)},
        {{"nccl_protocol", NULL}, cp_cell_text(nccl ? cp_protocol_name(row->nccl.protocol) : NULL)},
        {{"nccl_channels", NULL}, nccl ? cp_cell_integer(row->nccl.channels) : cp_cell_empty()},
        {{"first_gain_percent", NULL}, cp_cell_percent(gain(row->first))},
        {{"last_gain_percent", NULL}, cp_cell_percent(gain(row->last))},
        {{"basis", NULL}, cp_cell_text(cp_basis_name(row->basis))},
        {{"library", NULL}, cp_cell_text(library.text)},
        {{"profile", NULL}, cp_cell_text(comm->profile->name)},
        {{"note", NULL}, cp_cell_text(note)},
    };

    cp_output_fields(out, NULL, fields, CP_COUNT(fields));
}

/* "12.5-80 us", "950 us-1.2 ms", or one value if both read the same. */
static cp_phrase span(const char *first, const char *last)
{
    size_t digits = strspn(first, "-.0123456789");
    bool same_unit = strcmp(first + digits, last + strspn(last, "-.0123456789")) == 0;

    if (strcmp(first, last) == 0)
        return cp_phrase_of("%s", first);
    return cp_phrase_of("%.*s-%s", (int)(same_unit ? digits : strlen(first)), first, last);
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
    if (second.channels != second.algorithm->channels(comm))
        name = cp_phrase_of("%s %dch", name.text, second.channels);
    if (row->tie)
        return cp_phrase_of("%s tie", name.text);
    if (row->runner_up_loss >= 0.995)
        return cp_phrase_of("%s %sx", name.text, cp_format_number(1 + row->runner_up_loss, 2).text);
    return cp_phrase_of("%s +%s", name.text, whole_percent(row->runner_up_loss).text);
}

static cp_phrase nccl_pick(const cp_plan_row *row)
{
    if (!row->nccl.algorithm)
        return (cp_phrase){""};
    if (cp_same_candidate(row->best, row->nccl))
        return (cp_phrase){"same"};
    if (cp_same_pair(row->best, row->nccl))
        return cp_phrase_of("same, %dch", row->nccl.channels);
    return short_name(row->nccl);
}

static cp_phrase gain_span(const cp_plan_row *row)
{
    if (!row->nccl.algorithm)
        return (cp_phrase){""};
    if (cp_same_candidate(row->best, row->nccl))
        return (cp_phrase){"-"};
    return span(whole_percent(gain(row->first)).text, whole_percent(gain(row->last)).text);
}

static const cp_column table_columns[] = {
    {NULL, "Up to"},     {NULL, "Best"},       {NULL, "Ch"},   {NULL, "Time"},  {NULL, "Bus GB/s"},
    {NULL, "Runner-up"}, {NULL, "Stock NCCL"}, {NULL, "Gain"}, {NULL, "Basis"},
};

static void print_table_row(cp_output *out, const cp_comm *comm, cp_collective collective,
                            const cp_plan_row *row)
{
    cp_text best = cp_pair_name(row->best);
    cp_phrase times = span(cp_format_time(row->first.us).text, cp_format_time(row->last.us).text);
    cp_phrase rates = span(short_rate(bus_rate(comm, collective, row->first)).text,
                           short_rate(bus_rate(comm, collective, row->last)).text);
    cp_phrase second = runner_up(comm, row);
    cp_phrase nccl = nccl_pick(row);
    cp_phrase gains = gain_span(row);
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
    };

    cp_output_row(out, cells);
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

static cp_status print_chart(const cp_comm *comm, const cp_filter *filter, const cp_plan *plans,
                             cp_error *err)
{
    cli_subject subjects[CP_COLLECTIVE_COUNT];

    if (list_subjects(comm, filter, plans, subjects) != 1)
        return cp_fail(err, CP_ERR_INPUT,
                       "--format: svg is one chart, so name a collective with -c");
    cli_draw_plan(stdout, subjects);
    return CP_OK;
}

static void print_table(cp_output *out, const cp_comm *comm, const cp_filter *filter,
                        const cp_plan *plans, const char *note)
{
    cli_subject subjects[CP_COLLECTIVE_COUNT];

    cli_print_comm(out, comm);
    if (*note)
        cp_output_paragraph(out, "Note: %s.", note);
    cli_report_plan(out, subjects, list_subjects(comm, filter, plans, subjects));
    cp_output_list(out, NULL, table_columns, CP_COUNT(table_columns));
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
        "model can tell. %sThe basis is calibrated (fitted to such runs), extrapolated (fitted to "
        "other runs on this platform) or datasheet. For the reasons at one size, see 'collplan "
        "predict --explain'.",
        cp_runs_nccl(comm)
            ? "Ch is the most channels to use, and the gain is in speed over stock NCCL. "
            : "");
}

static void print_for_scripts(cp_output *out, const cp_comm *comm, const cp_plan *plans,
                              const char *note)
{
    for (cp_collective c = 0; c < CP_COLLECTIVE_COUNT; c++)
        for (size_t i = 0; i < plans[c].count; i++)
            print_script_row(out, comm, c, &plans[c].rows[i], note);
}

static cp_status plan_and_print(const cli_args *args, const cp_comm *comm, const cli_policy *policy,
                                cp_error *err)
{
    cp_plan plans[CP_COLLECTIVE_COUNT] = {0};
    cp_output *out = NULL;
    request asked;
    cp_status status = read_request(args, &asked, err);

    for (cp_collective c = 0; c < CP_COLLECTIVE_COUNT && status == CP_OK; c++) {
        cp_query query = cp_query_best(c, asked.min_bytes);

        query.filter = &policy->filter;
        if (asked.wanted[c])
            status = cp_plan_make(comm, &query, asked.min_bytes, asked.max_bytes, &plans[c], err);
    }
    if (status == CP_OK && cli_format_is(args, "svg"))
        status = print_chart(comm, &policy->filter, plans, err);
    else if (status == CP_OK)
        status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (out) {
        cp_phrase note = is_neuron(comm) ? (cp_phrase){NEURON_NOTE} : cp_library_note(comm);

        if (cp_output_format(out) == CP_FORMAT_TABLE)
            print_table(out, comm, &policy->filter, plans, note.text);
        else
            print_for_scripts(out, comm, plans, note.text);
        cli_note_rules(out, &policy->policy, comm, plans);
        status = cp_output_close(out, err);
    }
    for (cp_collective c = 0; c < CP_COLLECTIVE_COUNT; c++)
        cp_plan_free(&plans[c]);
    return status;
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cli_cluster cluster;
    cli_policy policy;
    cp_status status = cli_cluster_load(args, &cluster, err);

    if (status != CP_OK)
        return status;
    status = cli_policy_load(args, &policy, err);
    if (status == CP_OK)
        status = plan_and_print(args, &cluster.comm, &policy, err);
    cli_policy_free(&policy);
    cli_cluster_free(&cluster);
    return status;
}

const cli_command cmd_plan = {
    .name = "plan",
    .summary = "show the best algorithm, protocol and channel count at every size",
    .usage = "-p P -n NODES [OPTION...]",
    .details =
        "A row ends where the best choice changes, or stock NCCL's does. CSV and JSON give the\n"
        "bounds to the byte. With -c, --format svg draws the candidates' bus bandwidth.",
    .example = "collplan plan -p p5en -n 16\n"
               "collplan plan -p p5en -n 16 -r 16 --groups 8 -c allgather --format csv",
    .options = {CLI_CLUSTER_OPTIONS, options, CLI_POLICY_OPTIONS, cli_report_options},
    .run = run,
};
