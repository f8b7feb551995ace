/* The charts of `verify`. Runs of one job share a pair of charts. */
#include <stdlib.h>
#include <string.h>

#include "cli/report/views.h"

#define MAX_JOBS 24

static bool same_job(const cp_checked_curve *one, const cp_checked_curve *other)
{
    const cp_measurement *a = one->rows->row;
    const cp_measurement *b = other->rows->row;

    return a->collective == b->collective && a->nodes == b->nodes && a->ranks == b->ranks &&
           a->groups == b->groups && a->channels == b->channels &&
           strcmp(a->settings, b->settings) == 0 && one->comm.profile == other->comm.profile;
}

static void add_run(cli_curves *curves, cli_subject *subject, const cp_checked_curve *curve)
{
    for (size_t i = 0; i < curve->count; i++) {
        const cp_checked_row *at = &curve->rows[i];
        const cp_prediction prediction = {.candidate = at->candidate,
                                          .cost = {.us = at->predicted_us},
                                          .low_us = at->low_us,
                                          .high_us = at->high_us,
                                          .basis = at->basis};
        cli_mark mark = cli_prediction_mark(CLI_MARK_BANDED, at->row->bytes, &prediction);

        mark.joined = i > 0;
        cli_curves_add(curves, subject, mark);
        if (at->row->bytes > subject->max_bytes)
            subject->max_bytes = at->row->bytes;
        if (at->row->bytes < subject->min_bytes)
            subject->min_bytes = at->row->bytes;
    }
    for (size_t i = 0; i < curve->count; i++) {
        const cp_checked_row *at = &curve->rows[i];
        const cli_mark mark = {
            .kind = at->flag ? CLI_MARK_FLAGGED : CLI_MARK_MEASURED,
            .look = cli_candidate_look(at->candidate),
            .x = (double)at->row->bytes,
            .y = at->row->time_us,
            .note = cp_phrase_of("run as %.20s/%.20s; the predicted time is off by %s%%; %s",
                                 *at->row->algorithm ? at->row->algorithm : "default",
                                 *at->row->protocol ? at->row->protocol : "default",
                                 cp_format_number(100 * at->error, 2).text,
                                 *at->row->source ? at->row->source : at->row->file)};

        cli_curves_add(curves, subject, mark);
    }
}

/* Draws the charts of one job. mapped has a bit for each collective whose winners and costs have
 * been drawn. */
static void draw_job(cp_output *out, const cp_verification *result, const cp_checked_curve *job,
                     unsigned *mapped, cli_term_list *terms)
{
    const cp_measurement *row = job->rows->row;
    cli_curves curves = cli_curves_titled("Measured and predicted");
    cli_subject subject = {&job->comm, .min_bytes = row->bytes, .max_bytes = row->bytes};
    int runs = 0;
    int passed = 0;

    subject.query = cp_query_best(row->collective, row->bytes);
    for (size_t i = 0; i < result->curve_count; i++) {
        if (!same_job(job, &result->curves[i]))
            continue;
        add_run(&curves, &subject, &result->curves[i]);
        passed += result->curves[i].passed;
        runs++;
    }

    const cp_phrase heading = cp_phrase_of(
        "%s, %s, %s%s%s, profile %.60s: %d of %s passed", cp_collective_name(row->collective),
        cp_counted(row->nodes, "node").text, cp_counted(row->ranks, "rank").text,
        row->groups > 1 ? cp_phrase_of(", %d groups", row->groups).text : "",
        row->channels > 0 ? cp_phrase_of(", %s", cp_counted(row->channels, "channel").text).text
                          : "",
        job->comm.profile->name, passed, cp_counted(runs, "run").text);
    FILE *stream = cli_charts_begin(out, heading.text);

    cli_draw_curves(stream, &curves);
    if (!(*mapped & CP_BIT(row->collective))) {
        cli_draw_winner_map(stream, &subject, NULL);
        cli_draw_breakdown(stream, &subject, NULL, terms);
    }
    *mapped |= CP_BIT(row->collective);
    cli_charts_end(stream);
}

void cli_report_verification(cp_output *out, const cp_verification *result)
{
    const cp_checked_curve *jobs[MAX_JOBS];
    size_t count = 0;
    unsigned mapped = 0;
    cli_term_list terms = {0};
    bool more = false;

    if (!cp_output_is_page(out) || result->curve_count == 0)
        return;
    /* Go through the runs twice, so that those that failed come first. */
    for (size_t i = 0; i < 2 * result->curve_count; i++) {
        const cp_checked_curve *curve = &result->curves[i % result->curve_count];
        size_t k = 0;

        while (k < count && !same_job(jobs[k], curve))
            k++;
        if (k == count && count == MAX_JOBS)
            more = true;
        else if (k == count && curve->passed == (i >= result->curve_count))
            jobs[count++] = curve;
    }
    cp_output_paragraph(
        out, "%s: %s. %zu of %s within the tolerance of %s%%%s.",
        result->curves->comm.platform->name,
        result->passed         ? "passed"
        : result->inconclusive ? "the machine was too busy to tell"
                               : "FAILED",
        result->curve_count - result->failed_curves,
        cp_counted((int)result->curve_count, "run").text,
        cp_format_number(100 * result->tolerance, 4).text,
        result->wrong_runs ? cp_phrase_of(", and %zu went wrong", result->wrong_runs).text : "");
    cp_output_paragraph(
        out,
        "Only the dots were measured. Lines are predictions, and their bands aim to hold nine runs "
        "in ten. A colour is the candidate that a row was priced as, which is the model's guess "
        "if the run forced none. Hover for values.%s",
        more ? " There are too many jobs to draw: failures come first, and the tables have all."
             : "");
    for (size_t i = 0; i < count; i++)
        draw_job(out, result, jobs[i], &mapped, &terms);
    cli_report_heading(out, "Rows, runs and summary");
}
