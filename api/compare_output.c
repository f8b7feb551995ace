/* Writes a comparison of runs: sentences and short lists for people, and every row for scripts. */
#include <math.h>
#include <string.h>

#include "api/compare.h"

#define ROWS_SHOWN 40 /* in one list of a table */

static bool for_people(const cp_output *out)
{
    return cp_output_format(out) == CP_FORMAT_TABLE;
}

static cp_phrase percent(double share)
{
    const cp_cell cell = cp_cell_percent(share);
    cp_text scratch;

    return cp_phrase_of("%s", cp_cell_for_people(&cell, &scratch));
}

static cp_phrase counted(size_t count, const char *noun)
{
    return cp_counted((int)count, noun);
}

cp_phrase cp_compare_headline(const cp_compare_job *job)
{
    const cp_run_comparison *c = &job->runs;
    const cp_phrase tolerance = percent(c->tolerance), all = counted(c->matched, "case");

    if (job->verdict == CP_VERDICT_FAILED)
        return cp_phrase_of("Failed: %s of the second side went wrong",
                            counted(c->failed_runs, "run").text);
    if (job->verdict == CP_VERDICT_REGRESSION && !c->worst)
        return cp_phrase_of("Regression: the workload's step is more than %s slower",
                            tolerance.text);
    if (job->verdict == CP_VERDICT_REGRESSION)
        return cp_phrase_of(
            "Regression: more than %s slower in %zu of %s; the worst takes %s longer, at %s of %s",
            tolerance.text, c->of_kind[CP_CHANGE_SLOWER], all.text,
            percent(-cp_change_gain(&c->worst->change)).text,
            cp_format_size(c->worst->before->bytes).text,
            cp_case_subject(c->worst->before->collective, c->worst->before->shape).text);
    if (job->verdict == CP_VERDICT_INCOMPLETE)
        return cp_phrase_of("Incomplete: the second side lacks %s that the first has",
                            counted(c->of_kind[CP_CHANGE_MISSING], "case").text);
    if (job->verdict == CP_VERDICT_UNSETTLED)
        return cp_phrase_of("Unsettled: more than %s slower in %zu of %s, but noise or a stall may "
                            "be the cause; more repeats would tell",
                            tolerance.text, c->unsettled, all.text);
    return cp_phrase_of("No regression beyond %s in %s", tolerance.text, all.text);
}

static void describe_counts(cp_output *out, const cp_compare_job *job)
{
    static const char *const words[CP_CHANGE_COUNT] = {
        "within the tolerance", "faster",  "slower", "within the noise",
        "like a stall",         "missing", "new"};
    const cp_run_comparison *c = &job->runs;
    cp_phrase counts = {""}, noise = {""}, stalls = {""};

    for (cp_change_kind kind = 0; kind < CP_CHANGE_COUNT; kind++)
        if (c->of_kind[kind])
            counts = cp_phrase_of("%s%s%zu %s", counts.text, *counts.text ? ", " : "",
                                  c->of_kind[kind], words[kind]);
    if (c->without_noise)
        noise =
            cp_phrase_of(" The noise is unknown%s, for want of repeats, so a difference may be "
                         "chance.",
                         c->without_noise < c->matched
                             ? cp_phrase_of(" in %s", counted(c->without_noise, "case").text).text
                             : "");
    if (c->stalls)
        stalls = cp_phrase_of(" Left out: %s that stalled.", counted(c->stalls, "repeat").text);
    cp_output_paragraph(out, "%s.", cp_compare_headline(job).text);
    cp_output_paragraph(out, "Cases: %s.%s%s", counts.text, noise.text, stalls.text);
}

static void write_summary(cp_output *out, const cp_compare_job *job)
{
    const cp_run_comparison *c = &job->runs;
    const cp_phrase headline = cp_compare_headline(job);
    const cp_field fields[] = {
        {{"verdict", NULL}, cp_cell_text(cp_runs_verdict_names[job->verdict])},
        {{"passed", NULL}, cp_cell_bool(job->verdict < CP_VERDICT_INCOMPLETE)},
        {{"reason", NULL}, cp_cell_text(headline.text)},
        {{"tolerance_percent", NULL}, cp_cell_percent(c->tolerance)},
        {{"compared", NULL}, cp_cell_integer((int64_t)c->matched)},
        {{"slower", NULL}, cp_cell_integer((int64_t)c->of_kind[CP_CHANGE_SLOWER])},
        {{"faster", NULL}, cp_cell_integer((int64_t)c->of_kind[CP_CHANGE_FASTER])},
        {{"unsettled", NULL}, cp_cell_integer((int64_t)c->unsettled)},
        {{"missing", NULL}, cp_cell_integer((int64_t)c->of_kind[CP_CHANGE_MISSING])},
        {{"new", NULL}, cp_cell_integer((int64_t)c->of_kind[CP_CHANGE_NEW])},
        {{"noise_unknown", NULL}, cp_cell_integer((int64_t)c->without_noise)},
        {{"stalled_repeats", NULL}, cp_cell_integer((int64_t)c->stalls)},
        {{"failed_runs", NULL}, cp_cell_integer((int64_t)c->failed_runs)},
    };

    if (for_people(out))
        describe_counts(out, job);
    else
        cp_output_record(out, "summary", fields, CP_COUNT(fields));
}

/* Appends the fields of a change, and returns how many fields there are then. */
static size_t add_change(cp_field *fields, size_t count, const cp_change *change)
{
    const cp_field more[] = {
        {{"before_us", "Before"}, cp_cell_time(change->before_us)},
        {{"after_us", "After"}, cp_cell_time(change->after_us)},
        {{"gain_percent", "Gain"}, cp_cell_percent(cp_change_gain(change))},
        {{"noise_percent", "Noise"}, cp_cell_percent(change->noise)},
        {{"result", "Result"}, cp_cell_text(cp_change_names[change->kind])},
    };

    memcpy(fields + count, more, sizeof more);
    return count + CP_COUNT(more);
}

static void write_workload(cp_output *out, const cp_compare_job *job)
{
    const cp_workload_effect *e = &job->effect;
    const double gain = cp_change_gain(&e->change);
    cp_field fields[16] = {
        {{"workload", NULL}, cp_cell_text(job->workload.name)},
        {{"nodes", NULL}, cp_cell_integer(e->nodes)},
        {{"covered_calls_percent", NULL}, cp_cell_percent(e->call_share)},
        {{"covered_bytes_percent", NULL}, cp_cell_percent(e->byte_share)},
    };

    if (!for_people(out))
        cp_output_record(out, "workload", fields, add_change(fields, 4, &e->change));
    else if (isnan(gain))
        cp_output_paragraph(out, "The runs cover none of the calls of %s on %s.",
                            job->workload.name, cp_counted(e->nodes, "node").text);
    else
        cp_output_paragraph(
            out,
            "The runs cover %s of the calls and %s of the bytes of %s on %s. Those took %s a step "
            "and now take %s: a %s of %s, with a noise %s%s. A size between two measured ones is "
            "interpolated, and none is extrapolated.",
            percent(e->call_share).text, percent(e->byte_share).text, job->workload.name,
            cp_counted(e->nodes, "node").text, cp_format_time(e->change.before_us).text,
            cp_format_time(e->change.after_us).text, gain < 0 ? "loss" : "gain",
            percent(fabs(gain)).text, isnan(e->change.noise) ? "that is unknown" : "of ",
            percent(e->change.noise).text);
}

static void write_differences(cp_output *out, const cp_run_comparison *c)
{
    static const cp_column columns[] = {
        {"difference", "Differs in"}, {"before", "Only before"}, {"after", "Only after"}};

    if (c->difference_count || cp_output_format(out) == CP_FORMAT_JSON)
        cp_output_list(out, "differences", columns, CP_COUNT(columns));
    for (const cp_side_difference *d = c->differences; d < c->differences + c->difference_count;
         d++)
        cp_output_row(out, (cp_cell[]){cp_cell_text(d->what), cp_cell_text(d->before.text),
                                       cp_cell_text(d->after.text)});
}

static void write_failures(cp_output *out, const cp_compare_job *job)
{
    static const cp_column columns[] = {{"file", "File"}, {"line", "Line"}, {"problem", "Problem"}};

    if (job->runs.failed_runs || cp_output_format(out) == CP_FORMAT_JSON)
        cp_output_list(out, "failures", columns, CP_COUNT(columns));
    for (size_t i = 0; i < job->after.run_count; i++) {
        const cp_log_run *run = &job->after.runs[i];

        if (cp_run_failure(run))
            cp_output_row(out,
                          (cp_cell[]){cp_cell_text(run->file), cp_cell_integer((int64_t)run->line),
                                      cp_cell_text(cp_run_failure(run))});
    }
}

/* Gives those of a case's labels that have a bit in the mask, such as "algorithm=ring graph=1". */
static cp_phrase labels_of(const cp_timed_case *c, unsigned mask)
{
    cp_phrase all = {""};

    for (unsigned i = 0; c && i < CP_LABEL_COUNT; i++)
        if ((mask >> i & 1U) && *c->labels[i])
            all = cp_phrase_of("%s%s%s%s%s", all.text, *all.text ? " " : "",
                               i == CP_LABEL_SETTINGS ? "" : cp_case_label_names[i],
                               i == CP_LABEL_SETTINGS ? "" : "=", c->labels[i]);
    return all;
}

/* Returns a bit for each label in which a side's cases are not all alike. */
static unsigned telling_labels(const cp_timed_cases *cases)
{
    unsigned mask = 0;

    for (size_t k = 1; k < cases->count; k++)
        mask |= ~cp_shared_labels(&cases->items[0], &cases->items[k]);
    return mask;
}

static void write_case(cp_output *out, const cp_case_pair *pair, const unsigned masks[2])
{
    const cp_timed_case *c = pair->either;
    const cp_phrase before = labels_of(pair->before, masks[0]);
    const cp_phrase after = labels_of(pair->after, masks[1]);
    const size_t runs[] = {pair->before ? pair->before->runs : 0,
                           pair->after ? pair->after->runs : 0};
    const cp_phrase both = cp_phrase_of("%zu, %zu", runs[0], runs[1]);
    cp_field fields[16] = {
        {{"collective", "Collective"}, cp_cell_text(cp_collective_name(c->collective))},
        {{"nodes", "Nodes"}, c->shape.nodes ? cp_cell_integer(c->shape.nodes) : cp_cell_empty()},
        {{"ranks", "Ranks"}, cp_cell_integer(c->shape.ranks)},
        {{"groups", "Groups"},
         c->shape.groups > 1 || !for_people(out) ? cp_cell_integer(c->shape.groups)
                                                 : cp_cell_empty()},
        {{"bytes", "Size"}, cp_cell_size(c->bytes)},
    };
    size_t count = add_change(fields, 5, &pair->change);

    fields[count++] = (cp_field){{NULL, "Runs"}, cp_cell_text(both.text)};
    fields[count++] = (cp_field){{"before_runs", NULL}, cp_cell_integer((int64_t)runs[0])};
    fields[count++] = (cp_field){{"after_runs", NULL}, cp_cell_integer((int64_t)runs[1])};
    if (for_people(out) && strcmp(before.text, after.text) == 0)
        fields[count++] = (cp_field){{"before_labels", "Before with"}, cp_cell_empty()};
    else
        fields[count++] = (cp_field){{"before_labels", "Before with"}, cp_cell_text(before.text)};
    fields[count++] = (cp_field){{"after_labels", "With"}, cp_cell_text(after.text)};
    cp_output_fields(out, "cases", fields, count);
}

/* A table with too many cases shows the kinds that matter most. */
static void write_cases(cp_output *out, const cp_run_comparison *c)
{
    static const cp_change_kind by_weight[CP_CHANGE_COUNT] = {
        CP_CHANGE_SLOWER, CP_CHANGE_MISSING, CP_CHANGE_STALL, CP_CHANGE_NOISE,
        CP_CHANGE_FASTER, CP_CHANGE_SAME,    CP_CHANGE_NEW};
    const unsigned masks[] = {for_people(out) ? telling_labels(&c->before) : ~0U,
                              for_people(out) ? telling_labels(&c->after) : ~0U};
    size_t room = for_people(out) ? ROWS_SHOWN : c->count, allowed[CP_CHANGE_COUNT], shown = 0;

    for (size_t i = 0; i < CP_CHANGE_COUNT; i++) {
        const cp_change_kind kind = by_weight[i];

        allowed[kind] = c->of_kind[kind] < room ? c->of_kind[kind] : room;
        room -= allowed[kind];
    }
    for (size_t i = 0; i < c->count; i++) {
        size_t *left = &allowed[c->pairs[i].change.kind];

        if (*left == 0)
            continue;
        write_case(out, &c->pairs[i], masks);
        --*left;
        shown++;
    }
    if (shown < c->count)
        cp_output_paragraph(out, "These are %zu of %zu cases; CSV and JSON have them all.", shown,
                            c->count);
}

static void write_calls(cp_output *out, const cp_workload_effect *effect)
{
    for (size_t i = 0; i < effect->count && (i < ROWS_SHOWN || !for_people(out)); i++) {
        const cp_call_effect *at = &effect->calls[i];
        cp_field fields[16] = {
            {{"group", "Group"}, cp_cell_text(at->call.group)},
            {{"collective", "Collective"}, cp_cell_text(cp_collective_name(at->call.collective))},
            {{"nodes", "Nodes"}, cp_cell_integer(at->shape.nodes)},
            {{"ranks", "Ranks"}, cp_cell_integer(at->shape.ranks)},
            {{"groups", "Groups"}, cp_cell_integer(at->shape.groups)},
            {{"bytes", "Size"}, cp_cell_size(at->call.bytes)},
            {{"count", "Calls"}, cp_cell_number(at->call.count)},
        };
        const size_t count = add_change(fields, 7, &at->change);

        fields[count - 1] = (cp_field){{"coverage", "Coverage"},
                                       cp_cell_text(cp_call_coverage_names[at->coverage])};
        cp_output_fields(out, "calls", fields, count);
    }
    if (for_people(out) && effect->count > ROWS_SHOWN)
        cp_output_paragraph(out, "These are %d of %zu calls; CSV and JSON have them all.",
                            ROWS_SHOWN, effect->count);
}

void cp_write_comparison(cp_output *out, const cp_compare_job *job)
{
    write_summary(out, job);
    if (*job->workload.name)
        write_workload(out, job);
    write_differences(out, &job->runs);
    write_failures(out, job);
    write_cases(out, &job->runs);
    write_calls(out, &job->effect);
}
