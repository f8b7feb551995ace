/* Reads traces, takes each step of their analysis, and words the verdict. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "exec/diagnose/trace/analysis.h"

#define NOTABLE_WAITING 0.3 /* of the time in collectives */
#define TOO_FAST 0.5

const char *cp_trace_verdict_name(cp_trace_verdict verdict)
{
    static const char *const names[] = {[CP_TRACE_UNJUDGED] = "unjudged",
                                        [CP_TRACE_HEALTHY] = "healthy",
                                        [CP_TRACE_SLOW] = "slow",
                                        [CP_TRACE_HUNG] = "hung"};

    return names[verdict];
}

void cp_trace_finding(cp_trace_report *report, const char *format, ...)
{
    va_list arguments;

    if (report->finding_count == CP_MAX_TRACE_FINDINGS)
        return;
    va_start(arguments, format);
    (void)vsnprintf(report->findings[report->finding_count++], CP_TEXT_SIZE, format, arguments);
    va_end(arguments);
}

void cp_trace_reason(cp_trace_report *report, const char *format, ...)
{
    size_t used = strlen(report->reason);
    va_list arguments;

    if (used > 0 && used + 1 < sizeof report->reason)
        report->reason[used++] = ' ';
    va_start(arguments, format);
    (void)vsnprintf(report->reason + used, sizeof report->reason - used, format, arguments);
    va_end(arguments);
}

cp_phrase cp_trace_process_name(const cp_trace_process *process)
{
    const char *on = *process->host ? " on " : "";

    if (process->rank >= 0)
        return cp_phrase_of("rank %d%s%s", process->rank, on, process->host);
    if (process->pid >= 0)
        return cp_phrase_of("process %d%s%s", process->pid, on, process->host);
    return cp_phrase_of("the rank of %s", process->file);
}

cp_phrase cp_trace_group_name(const cp_trace_group *group)
{
    if (!*group->description || strcmp(group->description, "undefined") == 0)
        return cp_phrase_of("group %s", group->name);
    return cp_phrase_of("group %s (%s)", group->name, group->description);
}

/* Returns the slow row that takes longest, preferring one that is shown to be the network's. */
static const cp_trace_row *slowest_row(const cp_trace_report *report)
{
    const cp_trace_row *worst = NULL;

    for (size_t i = 0; i < report->row_count; i++)
        if (report->rows[i].verdict == CP_TRACE_SLOW &&
            (!worst || report->rows[i].by_network > worst->by_network))
            worst = &report->rows[i];
    return worst;
}

static void explain_slow_row(cp_trace_report *report, const cp_trace_row *row)
{
    const cp_trace_group *group = row->group;

    cp_trace_reason(report, "The %s calls of %s take %s times as long as expected%s%s.",
                    cp_collective_name(row->collective), cp_trace_group_name(group).text,
                    cp_format_number(row->slowdown, 3).text,
                    row->basis == CP_BASIS_DATASHEET ? " from the datasheet, which is not fitted"
                                                     : "",
                    row->by_network ? ", even on the last rank to arrive" : "");
    if (row->by_network)
        cp_trace_reason(report,
                        "So the network is slow, or compute holds the calls back; nccl-tests "
                        "on the same nodes would tell which.");
    else if (group->traced == 1)
        cp_trace_reason(report,
                        "That includes waiting for the last rank, so one rank's trace cannot "
                        "tell a straggler from a slow network. Give those of all ranks.");
    else if (group->traced < group->ranks)
        cp_trace_reason(report,
                        "Only %d of its %d ranks are traced, so a straggler among the others "
                        "cannot be told from a slow network.",
                        group->traced, group->ranks);
    else
        cp_trace_reason(report,
                        "Its calls could not be matched across ranks, so a straggler cannot "
                        "be told from a slow network.");
}

static const char *why_unjudged(const cp_trace_analysis *a, bool comparable)
{
    const cp_trace_report *report = a->report;

    if (report->row_count == 0 && a->format != CP_TRACE_KINETO)
        return "No collective between ranks is described.";
    if (report->row_count == 0 && !isnan(report->exposed_us))
        return "NCCL's kernels name no collective that is modelled. Old versions of PyTorch and "
               "CUDA graphs leave the names out.";
    if (report->row_count == 0)
        return "No collective is described. A profiler needs CUDA activity to record them.";
    if (report->rows->group->foreign)
        return "The calls are not NCCL's, so there is no expected time.";
    if (isnan(report->measured_us))
        return "No call has a duration; a flight recorder keeps those with "
               "TORCH_NCCL_ENABLE_TIMING=1.";
    if (!comparable)
        return "The platform has other GPUs.";
    return "Too few calls can be compared with the model to judge their speed.";
}

static void give_verdict(const cp_trace_analysis *a, bool comparable)
{
    cp_trace_report *report = a->report;
    const cp_trace_row *slow = slowest_row(report);
    const bool network = slow && slow->by_network;
    bool judged = false;

    for (size_t i = 0; i < report->row_count; i++)
        judged |= report->rows[i].verdict != CP_TRACE_UNJUDGED;
    report->verdict = slow || a->stragglers ? CP_TRACE_SLOW
                      : judged              ? CP_TRACE_HEALTHY
                                            : CP_TRACE_UNJUDGED;
    if (a->format == CP_TRACE_FLIGHT)
        cp_trace_reason(report, "No call is shown to be stuck.");
    if (a->stragglers > 0) {
        report->cause = network ? "straggler_and_network" : "straggler";
        cp_trace_reason(report, "The ranks wait for a straggler, %s%s%s.", a->latest.text,
                        a->stragglers > 1 ? ", and for " : "",
                        a->stragglers > 1 ? cp_counted((int)a->stragglers - 1, "other").text : "");
    } else if (slow) {
        report->cause = network ? "network" : "cause not determined";
    }
    if (slow)
        explain_slow_row(report, slow);
    else if (judged)
        cp_trace_reason(report, "The transfers are within their limits.");
    else
        cp_trace_reason(report, "%s", why_unjudged(a, comparable));
    if (slow && a->assumed_per_node > 1)
        cp_trace_reason(
            report,
            "This assumes %d ranks on each node; if there were fewer, give the number of nodes.",
            a->assumed_per_node);
    if (a->stragglers == 0 && a->matched > 0)
        cp_trace_reason(report, "No traced rank is shown to be a straggler.");
    else if (!slow && report->traces.process_count == 1 && !isnan(report->measured_us))
        cp_trace_reason(report, "One rank's trace cannot tell waiting for a straggler from time on "
                                "the network.");
}

static void add_findings(const cp_trace_analysis *a)
{
    cp_trace_report *report = a->report;
    const cp_traces *t = &report->traces;
    char caveat[CP_TEXT_SIZE];

    if (report->gain_us > 0)
        cp_trace_finding(report,
                         "By the runs on record, a tuner table would save %s of the "
                         "expected %s; only what is exposed shortens the job. 'collplan "
                         "tune' takes a trace as its workload, and checks that on your "
                         "cluster.",
                         cp_format_time(report->gain_us).text,
                         cp_format_time(report->expected_us).text);
    if (a->stragglers == 0 && *a->latest.text &&
        report->waiting_us > NOTABLE_WAITING * report->measured_us)
        cp_trace_finding(
            report,
            "Waiting is %.0f%% of the time in collectives, most of all for %s, but that "
            "could be chance or a single delay. A trace of more steps would tell.",
            100 * report->waiting_us / report->measured_us, a->latest.text);
    if (a->matched == 0 && t->process_count > 1 && !isnan(report->measured_us))
        cp_trace_finding(report,
                         "No call that waits for all its ranks was matched across them. "
                         "That needs traces of the same steps, from ranks that share a group.");
    if (report->row_count > 0 && report->rows->slowdown < TOO_FAST)
        cp_trace_finding(report, "The longest row takes under half its expected time. Check the "
                                 "platform and the number of nodes.");
    if (t->thinning > 0)
        cp_trace_finding(report, "Waiting is estimated from one call in %.0f.",
                         ldexp(1, t->thinning));
    if (t->coarse)
        cp_trace_finding(report, "There are so many kernels that the exposed time is an estimate.");
    cp_traces_caveat(t, caveat);
    if (*caveat)
        cp_trace_finding(report, "Not all was read as it is: %.450s.", caveat);
}

static bool is_this_hardware(const cp_trace_analysis *a)
{
    const cp_platform *platform = a->context->platform;
    const int sm = a->report->traces.sm;

    if (sm == 0 || sm == platform->hardware.accelerator.sm)
        return true;
    cp_trace_finding(
        a->report, "The trace is from GPUs of sm %d, and %s has sm %d, so its speed is not judged.",
        sm, platform->name, platform->hardware.accelerator.sm);
    return false;
}

static cp_status analyse(cp_trace_analysis *a, cp_error *err)
{
    const bool comparable = is_this_hardware(a);
    cp_status status = cp_trace_find_hang(a, err);

    if (status == CP_OK)
        status = cp_trace_make_rows(a, err);
    if (status == CP_OK)
        status = cp_trace_expect(a, err);
    if (status == CP_OK)
        status = cp_trace_match(a, err);
    if (status == CP_OK)
        status = cp_trace_judge_rows(a, comparable, err);
    if (status != CP_OK)
        return status;
    if (a->report->verdict != CP_TRACE_HUNG)
        give_verdict(a, comparable);
    add_findings(a);
    return CP_OK;
}

cp_status cp_diagnose_traces(const cp_row_context *context, int nodes, double tolerance,
                             cp_trace_reports *reports, cp_suspects *suspects, cp_error *err)
{
    cp_status status = CP_OK;

    for (size_t i = 0; i < CP_TRACE_FORMAT_COUNT && status == CP_OK; i++) {
        cp_trace_report *report = &reports->of[i];
        const size_t kinds = report->traces.kind_count + 1;

        if (report->traces.files == 0)
            continue;

        cp_trace_analysis a = {.context = context,
                               .nodes = nodes,
                               .tolerance = tolerance,
                               .format = (cp_trace_format)i,
                               .report = report,
                               .suspects = suspects,
                               .kinds = calloc(kinds, sizeof *a.kinds),
                               .sorted = (const cp_trace_kind **)calloc(kinds, sizeof(void *))};
        report->ranks = calloc(report->traces.process_count + 1, sizeof *report->ranks);
        if (a.kinds && a.sorted && report->ranks)
            status = analyse(&a, err);
        else
            status = cp_out_of_memory(err);
        free(a.kinds);
        free((void *)a.sorted);
    }
    return status;
}

cp_status cp_trace_reports_read(const char **paths, size_t *count, cp_trace_reports *reports,
                                cp_error *err)
{
    cp_status status = CP_OK;
    size_t others = 0;

    for (size_t i = 0; i < *count && status == CP_OK; i++) {
        cp_trace_file file;

        status = cp_trace_open(paths[i], &file, err);
        if (file.format == CP_TRACE_NONE)
            paths[others++] = paths[i];
        else
            status = cp_traces_read(&file, &reports->of[file.format].traces, err);
        cp_trace_close(&file);
    }
    *count = others;
    return status;
}

void cp_trace_reports_free(cp_trace_reports *reports)
{
    for (size_t i = 0; i < CP_TRACE_FORMAT_COUNT; i++) {
        cp_traces_free(&reports->of[i].traces);
        free(reports->of[i].rows);
        free(reports->of[i].ranks);
    }
}

cp_status cp_trace_reports_check(const cp_trace_reports *reports, cp_error *err)
{
    cp_trace_verdict worst = CP_TRACE_UNJUDGED;

    for (size_t i = 0; i < CP_TRACE_FORMAT_COUNT; i++)
        if (reports->of[i].verdict > worst)
            worst = reports->of[i].verdict;
    return worst < CP_TRACE_SLOW
               ? CP_OK
               : cp_fail(err, CP_ERR_FAILED, "the job is %s", cp_trace_verdict_name(worst));
}
