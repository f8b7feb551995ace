#include "cli/print/traces.h"

#include <math.h>

#include "base/phrase.h"
#include "cli/args.h"

#define MOST_ROWS_SHOWN 20

static const char *const titles[CP_TRACE_FORMAT_COUNT] = {
    [CP_TRACE_KINETO] = "Profiler traces",
    [CP_TRACE_FLIGHT] = "Flight recorder dumps",
    [CP_TRACE_INSPECTOR] = "Inspector's lines"};

static cp_cell known_integer(int value, int least)
{
    return value >= least ? cp_cell_integer(value) : cp_cell_empty();
}

static cp_cell known_size(uint64_t bytes)
{
    return bytes > 0 ? cp_cell_size(bytes) : cp_cell_empty();
}

void cli_print_trace_verdicts(cp_output *out, const cp_trace_reports *reports)
{
    for (size_t i = 0; i < CP_TRACE_FORMAT_COUNT; i++) {
        const cp_trace_report *report = &reports->of[i];
        const cp_traces *t = &report->traces;
        const bool some = (size_t)t->world > t->process_count;

        if (t->files > 0)
            cp_output_paragraph(out, "%s of %s%s: %s. %s", titles[i],
                                some ? cp_phrase_of("%zu of ", t->process_count).text : "",
                                cp_counted(some ? t->world : (int)t->process_count, "rank").text,
                                cp_trace_verdict_name(report->verdict), report->reason);
    }
}

static void list_summary(cp_output *out, const char *format, const cp_trace_report *report)
{
    const cp_traces *t = &report->traces;
    const cp_field fields[] = {
        {{"format", NULL}, cp_cell_text(format)},
        {{"files", NULL}, cp_cell_integer((int64_t)t->files)},
        {{"traced_ranks", NULL}, cp_cell_integer((int64_t)t->process_count)},
        {{"ranks", NULL}, known_integer(t->world, 1)},
        {{"verdict", NULL}, cp_cell_text(cp_trace_verdict_name(report->verdict))},
        {{"cause", NULL}, cp_cell_text(report->cause)},
        {{"reason", NULL}, cp_cell_text(report->reason)},
        {{"span_us", "traced time"}, cp_cell_time(report->span_us)},
        {{"measured_us", "in collectives"}, cp_cell_time(report->measured_us)},
        {{"waiting_us", "waiting for other ranks"}, cp_cell_time(report->waiting_us)},
        {{"expected_us", "expected"}, cp_cell_time(report->expected_us)},
        {{"exposed_us", "exposed outside compute"}, cp_cell_time(report->exposed_us)},
        {{"tune_gain_us", "tuning could gain"}, cp_cell_time(report->gain_us)},
    };

    if (cp_output_format(out) == CP_FORMAT_TABLE)
        cp_output_record(out, "traces", fields, CP_COUNT(fields));
    else
        cp_output_fields(out, "traces", fields, CP_COUNT(fields));
}

static void list_row(cp_output *out, const char *format, const cp_trace_row *row)
{
    const bool priced = !isnan(row->expected_us);
    const cp_field fields[] = {
        {{"format", NULL}, cp_cell_text(format)},
        {{"group", "group"}, cp_cell_text(row->group->name)},
        {{"description", NULL}, cp_cell_text(row->group->description)},
        {{"collective", "collective"}, cp_cell_text(cp_collective_name(row->collective))},
        {{"nodes", "nodes"}, known_integer(row->shape.nodes, 1)},
        {{"ranks", "ranks"}, known_integer(row->group->ranks, 1)},
        {{"traced_ranks", NULL}, cp_cell_integer(row->group->traced)},
        {{"calls", "calls"}, cp_cell_number(row->calls)},
        {{"min_bytes", NULL}, known_size(row->least_bytes)},
        {{"max_bytes", "up to"}, known_size(row->most_bytes)},
        {{"algorithm", "ran"}, cp_cell_text(row->algorithm)},
        {{"protocol", NULL}, cp_cell_text(row->protocol)},
        {{"measured_us", "measured"}, cp_cell_time(row->measured_us)},
        {{"waiting_us", "waiting"}, cp_cell_time(row->waiting_us)},
        {{"expected_us", "expected"}, cp_cell_time(row->expected_us)},
        {{"basis", NULL}, cp_cell_text(priced ? cp_basis_name(row->basis) : NULL)},
        {{"slowdown", NULL}, cp_cell_number(row->slowdown)},
        {{"tune_gain_us", NULL}, cp_cell_time(row->gain_us)},
        {{"verdict", "verdict"}, cp_cell_text(cp_trace_verdict_name(row->verdict))},
    };

    cp_output_fields(out, cp_output_format(out) == CP_FORMAT_CSV ? NULL : "trace_collectives",
                     fields, CP_COUNT(fields));
}

static void list_rows(cp_output *out, const char *format, const cp_trace_report *report)
{
    for (size_t i = 0; i < report->row_count; i++)
        list_row(out, format, &report->rows[i]);
}

/* CSV has no place for findings. */
static void warn_of_losses(const cp_traces *traces)
{
    char caveat[CP_TEXT_SIZE];

    cp_traces_caveat(traces, caveat);
    if (*caveat)
        cli_warn("%s", caveat);
}

static void list_ranks(cp_output *out, const char *format, const cp_trace_report *report)
{
    for (size_t i = 0; i < report->traces.process_count; i++) {
        const cp_trace_process *process = &report->traces.processes[i];
        const cp_field fields[] = {
            {{"format", NULL}, cp_cell_text(format)},
            {{"rank", NULL}, known_integer(process->rank, 0)},
            {{"host", NULL}, cp_cell_text(process->host)},
            {{"pid", NULL}, known_integer(process->pid, 0)},
            {{"file", NULL}, cp_cell_text(process->file)},
            {{"steps", NULL}, known_integer(process->steps, 1)},
            {{"span_us", NULL}, cp_cell_time(process->span_us)},
            {{"busy_us", NULL}, cp_cell_time(process->busy_us)},
            {{"exposed_us", NULL}, cp_cell_time(process->exposed_us)},
            {{"waiting_us", NULL}, cp_cell_time(report->ranks[i].waiting_us)},
            {{"late_us", NULL}, cp_cell_time(report->ranks[i].late_us)},
            {{"straggler", NULL}, cp_cell_bool(report->ranks[i].straggler)},
        };

        cp_output_fields(out, "trace_ranks", fields, CP_COUNT(fields));
    }
}

static void list_findings(cp_output *out, const char *format, const cp_trace_report *report)
{
    for (size_t i = 0; i < report->finding_count; i++) {
        const cp_field fields[] = {{{"format", NULL}, cp_cell_text(format)},
                                   {{"finding", NULL}, cp_cell_text(report->findings[i])}};

        cp_output_fields(out, "trace_findings", fields, CP_COUNT(fields));
    }
}

/* Of many rows, a table shows the longest and the slow ones. */
static void tell(cp_output *out, cp_trace_format format, const cp_trace_report *report)
{
    const char *name = cp_trace_format_name(format);
    size_t shown = 0, slow = 0;

    if (report->row_count > 0 || !isnan(report->exposed_us)) {
        cp_output_paragraph(out, "%s, as totals for the mean rank:", titles[format]);
        list_summary(out, name, report);
    }
    for (size_t i = 0; i < report->row_count; i++) {
        const cp_trace_row *row = &report->rows[i];

        if (i < MOST_ROWS_SHOWN || cp_output_is_page(out) ||
            (row->verdict == CP_TRACE_SLOW && slow++ < MOST_ROWS_SHOWN)) {
            list_row(out, name, row);
            shown++;
        }
    }
    if (shown < report->row_count)
        cp_output_paragraph(out, "--format json lists all %zu rows.", report->row_count);
    for (size_t i = 0; i < report->finding_count; i++)
        cp_output_paragraph(out, "- %s", report->findings[i]);
}

typedef void lister(cp_output *out, const char *format, const cp_trace_report *report);

static void list_each(cp_output *out, const cp_trace_reports *reports, lister *list)
{
    for (cp_trace_format i = CP_TRACE_KINETO; i < CP_TRACE_FORMAT_COUNT; i++)
        if (reports->of[i].traces.files > 0)
            list(out, cp_trace_format_name(i), &reports->of[i]);
}

void cli_print_traces(cp_output *out, const cp_trace_reports *reports)
{
    const cp_format output = cp_output_format(out);

    if (output == CP_FORMAT_JSON) {
        list_each(out, reports, list_summary);
        list_each(out, reports, list_rows);
        list_each(out, reports, list_ranks);
        list_each(out, reports, list_findings);
        return;
    }
    for (cp_trace_format i = CP_TRACE_KINETO; i < CP_TRACE_FORMAT_COUNT; i++) {
        if (reports->of[i].traces.files == 0)
            continue;
        if (output == CP_FORMAT_TABLE) {
            tell(out, i, &reports->of[i]);
        } else if (output == CP_FORMAT_CSV) {
            warn_of_losses(&reports->of[i].traces);
            list_rows(out, cp_trace_format_name(i), &reports->of[i]);
        }
    }
}
