#include "cli/print/diagnosis.h"

#include "cli/print/verification.h"

static cp_phrase name_of(const cp_diagnosed_run *at)
{
    if (at->run)
        return cp_phrase_of("%s:%zu", at->run->file, at->run->line);
    return at->row ? cp_phrase_of("%s:%zu", at->row->file, at->row->line) : (cp_phrase){""};
}

static void tell_run(cp_output *out, const cp_diagnosed_run *at)
{
    const cp_diagnosis *d = &at->diagnosis;

    cp_output_paragraph(out, "%s: %s. %s",
                        at->row ? cli_curve_title(at->row).text : name_of(at).text,
                        cp_health_name(d->health), d->reason);
    if (d->health == CP_SLOW && !d->determined)
        cp_output_paragraph(out, "Slow, cause not determined.%s",
                            d->cause_count ? " The candidates, and the tests that tell them apart:"
                                           : "");
    for (size_t i = 0; i < d->cause_count; i++) {
        const cp_cause *cause = &d->causes[i];
        const cp_fault *fault = cp_fault_at(cause->fault);
        const cp_phrase support =
            cause->logged ? cp_phrase_of("in the log")
                          : cp_phrase_of("%.0f%% by the curve", 100 * cause->likelihood);

        cp_output_paragraph(out, "%zu. %s: %s (%s). %s To confirm: %s", i + 1,
                            i == 0 && d->determined ? "Cause" : "Candidate", fault->title,
                            support.text, cause->evidence, fault->test);
    }
    for (size_t i = 0; i < d->finding_count; i++)
        cp_output_paragraph(out, "- %s", d->findings[i]);
}

static void list_run(cp_output *out, const char *key, const cp_diagnosed_run *at)
{
    const cp_diagnosis *d = &at->diagnosis;
    const cp_measurement *row = at->row;
    const cp_phrase name = name_of(at);
    const char *likeliest = d->cause_count ? cp_fault_at(d->causes->fault)->key : "";
    const char *undetermined = d->health == CP_SLOW ? "cause not determined" : "";
    const cp_field fields[] = {
        {{"run", "run"}, cp_cell_text(name.text)},
        {{"collective", NULL}, cp_cell_text(row ? cp_collective_name(row->collective) : "")},
        {{"nodes", NULL}, row ? cp_cell_integer(row->nodes) : cp_cell_empty()},
        {{"ranks", NULL}, row ? cp_cell_integer(row->ranks) : cp_cell_empty()},
        {{"verdict", "verdict"}, cp_cell_text(cp_health_name(d->health))},
        {{"small_ratio", NULL}, cp_cell_number(d->small_ratio)},
        {{"middle_ratio", NULL}, cp_cell_number(d->middle_ratio)},
        {{"large_ratio", NULL}, cp_cell_number(d->large_ratio)},
        {{"busbw_gb_per_s", "busbw"}, cp_cell_rate(d->busbw)},
        {{"expected_busbw_gb_per_s", "expected"}, cp_cell_rate(d->expected_busbw)},
        {{"cause", "cause"}, cp_cell_text(d->determined ? likeliest : undetermined)},
        {{"likeliest", NULL}, cp_cell_text(likeliest)},
        {{"reason", NULL}, cp_cell_text(d->reason)},
        {{"settings", NULL}, cp_cell_text(row ? row->settings : "")},
    };

    cp_output_fields(out, key, fields, CP_COUNT(fields));
}

static void list_causes(cp_output *out, const cp_diagnosed_run *runs, size_t count)
{
    static const cp_column columns[] = {{"run", NULL},      {"rank", NULL},
                                        {"cause", NULL},    {"title", NULL},
                                        {"in_log", NULL},   {"likelihood_percent", NULL},
                                        {"evidence", NULL}, {"test", NULL}};

    cp_output_list(out, "causes", columns, CP_COUNT(columns));
    for (const cp_diagnosed_run *at = runs; at < runs + count; at++) {
        const cp_phrase name = name_of(at);

        for (size_t i = 0; i < at->diagnosis.cause_count; i++) {
            const cp_cause *cause = &at->diagnosis.causes[i];
            const cp_fault *fault = cp_fault_at(cause->fault);

            cp_output_row(out, (const cp_cell[]){
                                   cp_cell_text(name.text), cp_cell_integer((int64_t)i + 1),
                                   cp_cell_text(fault->key), cp_cell_text(fault->title),
                                   cp_cell_bool(cause->logged), cp_cell_percent(cause->likelihood),
                                   cp_cell_text(cause->evidence), cp_cell_text(fault->test)});
        }
    }
}

static void list_findings(cp_output *out, const cp_diagnosed_run *runs, size_t count)
{
    static const cp_column columns[] = {{"run", NULL}, {"finding", NULL}};

    cp_output_list(out, "findings", columns, CP_COUNT(columns));
    for (const cp_diagnosed_run *at = runs; at < runs + count; at++) {
        const cp_phrase name = name_of(at);

        for (size_t i = 0; i < at->diagnosis.finding_count; i++)
            cp_output_row(out, (const cp_cell[]){cp_cell_text(name.text),
                                                 cp_cell_text(at->diagnosis.findings[i])});
    }
}

static void tell_pair(cp_output *out, const cp_pair_finding *f)
{
    if (f->verdict == CP_BAD_NODE)
        cp_output_paragraph(out, "Bad node: %s is slow with all %d of its partners.", f->hosts[0],
                            f->slow_partners);
    else if (f->verdict == CP_BAD_PATH)
        cp_output_paragraph(out,
                            "Bad path: %s and %s are slow together, but each is fast with another "
                            "node. Check the route between them.",
                            f->hosts[0], f->hosts[1]);
    else if (f->verdict == CP_NODE_OR_PATH)
        cp_output_paragraph(
            out,
            "%s and %s are slow together; whether a node or the path is at fault is "
            "not determined. Next, run %s with %s.",
            f->hosts[0], f->hosts[1], f->next[0], f->next[1] ? f->next[1] : "another node");
    else if (f->hosts[0])
        cp_output_paragraph(out,
                            "Every pair is slow, and %s is in all of them. Next, run %s with %s.",
                            f->hosts[0], f->next[0], f->next[1]);
    else
        cp_output_paragraph(out, "Every pair is slow, so look for a cause that the nodes share.");
}

static void list_pairs(cp_output *out, const cp_pair_finding *pairs, size_t count)
{
    static const cp_column columns[] = {{"verdict", NULL},
                                        {"host", NULL},
                                        {"other_host", NULL},
                                        {"next_host", NULL},
                                        {"next_other_host", NULL}};
    static const char *const verdicts[] = {[CP_BAD_NODE] = "bad_node",
                                           [CP_BAD_PATH] = "bad_path",
                                           [CP_NODE_OR_PATH] = "node_or_path",
                                           [CP_ALL_PAIRS_SLOW] = "all_slow"};

    cp_output_list(out, "pairs", columns, CP_COUNT(columns));
    for (const cp_pair_finding *f = pairs; f < pairs + count; f++)
        cp_output_row(out, (const cp_cell[]){cp_cell_text(verdicts[f->verdict]),
                                             cp_cell_text(f->hosts[0]), cp_cell_text(f->hosts[1]),
                                             cp_cell_text(f->next[0]), cp_cell_text(f->next[1])});
}

void cli_print_runs_verdict(cp_output *out, const cp_diagnosed_runs *result)
{
    if (result->count > 1)
        cp_output_paragraph(out, "Of %zu runs, %zu are healthy, %zu slow and %zu wrong.",
                            result->count, result->by_health[CP_HEALTHY],
                            result->by_health[CP_SLOW], result->by_health[CP_WRONG]);
}

void cli_print_diagnoses(cp_output *out, const cp_diagnosed_runs *result)
{
    const cp_diagnosed_run *runs = result->runs;
    const size_t count = result->count;
    const cp_format format = cp_output_format(out);

    if (format == CP_FORMAT_JSON && count == 0)
        cp_output_list(out, "runs", &(const cp_column){"run", NULL}, 1);
    /* Of many runs, the healthy ones need only their line in the list. */
    for (size_t i = 0; format == CP_FORMAT_TABLE && i < count; i++)
        if (count <= 2 || runs[i].diagnosis.health != CP_HEALTHY)
            tell_run(out, &runs[i]);
    for (size_t i = 0; (format != CP_FORMAT_TABLE || count > 1) && i < count; i++)
        list_run(out, format == CP_FORMAT_CSV ? NULL : "runs", &runs[i]);
    for (size_t i = 0; format == CP_FORMAT_TABLE && i < result->pair_count; i++)
        tell_pair(out, &result->pairs[i]);
    if (format == CP_FORMAT_JSON) {
        list_causes(out, runs, count);
        list_findings(out, runs, count);
        list_pairs(out, result->pairs, result->pair_count);
    }
}
