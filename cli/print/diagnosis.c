#include "cli/print/diagnosis.h"

#include <math.h>
#include <stdlib.h>

#include "base/memstream.h"
#include "cli/print/fleet.h"
#include "cli/print/verification.h"

#define MOST_TOLD 2    /* runs that are told of in prose */
#define MOST_LISTED 10 /* rows of a table */
#define MOST_HOSTS_SHOWN 2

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
                        d->health == CP_HEALTHY && d->unproven ? "not shown to be healthy or slow"
                                                               : cp_health_name(d->health),
                        d->reason);
    if (d->health == CP_SLOW && !d->determined && !at->only_behind)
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

static void list_run_on(cp_output *out, const char *key, const cp_diagnosed_run *at,
                        const char *hosts)
{
    const cp_diagnosis *d = &at->diagnosis;
    const cp_measurement *row = at->row;
    const cp_phrase name = name_of(at);
    const char *likeliest = d->cause_count ? cp_fault_at(d->causes->fault)->key : "";
    const char *undetermined = d->health == CP_SLOW ? "cause not determined" : "";
    const char *broken = at->symptom > CP_SYMPTOM_SLOW ? cp_symptom_name(at->symptom) : NULL;
    const char *cause = d->determined ? likeliest : undetermined;
    const bool named = row || (at->run && at->run->collective_known);
    const cp_collective collective = row ? row->collective : at->run->collective;
    const int nodes = row ? row->nodes : (int)at->hosts.count;
    const cp_field fields[] = {
        {{"run", "run"}, cp_cell_text(name.text)},
        {{NULL, "hosts"}, cp_cell_text(hosts)},
        {{"collective", NULL}, cp_cell_text(named ? cp_collective_name(collective) : "")},
        {{"nodes", NULL}, nodes ? cp_cell_integer(nodes) : cp_cell_empty()},
        {{"ranks", NULL}, row ? cp_cell_integer(row->ranks) : cp_cell_empty()},
        {{"verdict", "verdict"}, cp_cell_text(cp_health_name(d->health))},
        {{"small_ratio", NULL}, cp_cell_number(d->small_ratio)},
        {{"middle_ratio", NULL}, cp_cell_number(d->middle_ratio)},
        {{"large_ratio", NULL}, cp_cell_number(d->large_ratio)},
        {{"busbw_gb_per_s", "busbw"}, cp_cell_rate(d->busbw)},
        {{"expected_busbw_gb_per_s", "expected"}, cp_cell_rate(d->expected_busbw)},
        {{NULL, "vs peers"}, cp_cell_number(round(100 * at->peer_ratio) / 100)},
        {{NULL, "cause"}, cp_cell_text(broken ? broken : cause)},
        {{"cause", NULL}, cp_cell_text(cause)},
        {{"likeliest", NULL}, cp_cell_text(likeliest)},
        {{"reason", NULL}, cp_cell_text(d->reason)},
        {{"settings", NULL}, cp_cell_text(row ? row->settings : "")},
        {{"basis", NULL}, cp_cell_text(d->point_count ? cp_basis_name(d->basis) : "")},
        {{"symptom", NULL}, cp_cell_text(cp_symptom_name(at->symptom))},
        {{"peer_ratio", NULL}, cp_cell_number(at->peer_ratio)},
        {{"hosts", NULL}, cp_cell_text(hosts)},
    };

    cp_output_fields(out, key, fields, CP_COUNT(fields));
}

static cp_status list_run(cp_output *out, const cp_diagnosed_run *at, cp_error *err)
{
    const cp_format format = cp_output_format(out);
    const bool cut = format == CP_FORMAT_TABLE && at->hosts.count > MOST_HOSTS_SHOWN;
    cp_memstream hosts = {0};
    cp_status status = cp_memstream_open(&hosts, err);

    if (status != CP_OK)
        return status;
    for (size_t i = 0; i < (cut ? 1 : at->hosts.count); i++)
        (void)fprintf(hosts.out, "%s%s", i ? "," : "", at->hosts.names[i].text);
    if (cut)
        (void)fprintf(hosts.out, " and %zu more", at->hosts.count - 1);
    status = cp_memstream_close(&hosts, CP_OK, err);
    if (status == CP_OK)
        list_run_on(out, format == CP_FORMAT_CSV ? NULL : "runs", at, hosts.text);
    free(hosts.text);
    return status;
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

/* Returns the first kind of run that is slow on every group that it finished on, or NULL. */
static const cp_run_kind *find_slow_kind(const cp_diagnosed_runs *result)
{
    for (size_t i = 0; i < result->kind_count && result->fleet.host_count; i++)
        if (result->kinds[i].by_health[CP_HEALTHY] == 0 &&
            result->kinds[i].by_health[CP_SLOW] > MOST_TOLD)
            return &result->kinds[i];
    return NULL;
}

static cp_phrase shared_cause(const cp_diagnosed_runs *result)
{
    const cp_run_kind *kind = find_slow_kind(result);

    if (!kind || result->fleet.shared != CP_SYMPTOM_NONE)
        return cli_shared_cause(&result->fleet);
    return cp_phrase_of(
        " Like runs of %s on %s are all slow against the model, whichever hosts ran them.",
        cp_collective_name(kind->median->row->collective),
        cp_counted(kind->median->row->nodes, "node").text);
}

void cli_print_runs_verdict(cp_output *out, const cp_diagnosed_runs *result)
{
    const cp_fleet *fleet = &result->fleet;
    size_t by_symptom[CP_SYMPTOM_COUNT] = {0};
    size_t unfitted = 0, unproven = 0, hostless = 0;
    cp_phrase broken = {""}, left_out = {""}, caveat = {""};

    if (result->count < 2)
        return;
    for (const cp_diagnosed_run *at = result->runs; at < result->runs + result->count; at++) {
        by_symptom[at->symptom]++;
        hostless += at->hosts.count == 0;
        unfitted += at->diagnosis.unfitted;
        unproven += at->diagnosis.health == CP_HEALTHY && at->diagnosis.unproven;
    }
    if (by_symptom[CP_SYMPTOM_HUNG] || by_symptom[CP_SYMPTOM_FAILED])
        broken = cp_phrase_of(" (%zu hung, %zu failed)", by_symptom[CP_SYMPTOM_HUNG],
                              by_symptom[CP_SYMPTOM_FAILED]);
    if (fleet->host_count && hostless)
        left_out = cp_phrase_of(" The comparison leaves out %s whose hosts are not listed.",
                                cp_counted((int)hostless, "run").text);
    if (unfitted)
        caveat = cp_phrase_of(
            " The expectation for %s is from an unfitted datasheet%s.",
            cp_counted((int)unfitted, "run").text,
            unproven ? cp_phrase_of(", and %zu of those passed only for that reason", unproven).text
                     : "");
    cp_output_paragraph(
        out, "%sOf %zu runs%s: %zu healthy, %zu slow, %zu wrong%s.%s%s%s",
        cli_fleet_verdict(fleet).text, result->count,
        fleet->host_count ? cp_phrase_of(" on %zu hosts", fleet->host_count).text : "",
        result->by_health[CP_HEALTHY], result->by_health[CP_SLOW], result->by_health[CP_WRONG],
        broken.text, shared_cause(result).text, left_out.text, caveat.text);
}

static void list_kind(cp_output *out, const cp_run_kind *kind)
{
    const cp_diagnosed_run *median = kind->median;
    const cp_measurement *row = median->row;
    const cp_field fields[] = {
        {{NULL, "collective"}, cp_cell_text(cp_collective_name(row->collective))},
        {{NULL, "nodes"}, cp_cell_integer(row->nodes)},
        {{NULL, "ranks"}, cp_cell_integer(row->ranks)},
        {{NULL, "runs"}, cp_cell_integer((int64_t)kind->count)},
        {{NULL, "slow"}, cp_cell_integer((int64_t)kind->by_health[CP_SLOW])},
        {{NULL, "least busbw"}, cp_cell_rate(kind->least_busbw)},
        {{NULL, "median"}, cp_cell_rate(median->diagnosis.busbw)},
        {{NULL, "most"}, cp_cell_rate(kind->most_busbw)},
        {{NULL, "expected"}, cp_cell_rate(median->diagnosis.expected_busbw)},
        {{NULL, "forced"}, cp_cell_text(median->run ? median->run->algorithm : "")},
        {{NULL, "settings"}, cp_cell_text(row->settings)},
    };

    cp_output_fields(out, "kinds", fields, CP_COUNT(fields));
}

/* Broken runs come first, then those furthest behind their peers, and then the furthest behind the
 * model. */
static int by_severity(const void *left, const void *right)
{
    const cp_diagnosed_run *a = *(const cp_diagnosed_run *const *)left;
    const cp_diagnosed_run *b = *(const cp_diagnosed_run *const *)right;
    const int keys[] = {
        CP_ORDER(b->diagnosis.health, a->diagnosis.health), CP_ORDER(b->symptom, a->symptom),
        CP_ORDER(fmax(b->peer_ratio, 1), fmax(a->peer_ratio, 1)),
        CP_ORDER(fmax(b->diagnosis.large_ratio, 0), fmax(a->diagnosis.large_ratio, 0))};

    for (size_t i = 0; i < CP_COUNT(keys); i++)
        if (keys[i])
            return keys[i];
    return CP_ORDER(a, b);
}

/* Runs with one symptom mostly tell one story, so only the worst of them is told. Where a whole
 * kind is slow, its median run says more of the cause. */
static void tell_examples(cp_output *out, const cp_run_kind *slow,
                          const cp_diagnosed_run *const *worst, size_t count)
{
    bool told[CP_SYMPTOM_COUNT] = {false};

    if (slow) {
        tell_run(out, slow->median);
        told[slow->median->symptom] = true;
    }
    for (size_t i = 0; i < count; i++) {
        if (!told[worst[i]->symptom])
            tell_run(out, worst[i]);
        told[worst[i]->symptom] = true;
    }
}

static cp_status summarise(cp_output *out, const cp_diagnosed_runs *result, cp_error *err)
{
    const cp_diagnosed_run **worst = calloc(result->count, sizeof(cp_diagnosed_run *));
    const size_t unhealthy = result->count - result->by_health[CP_HEALTHY];
    const bool few = result->count <= MOST_LISTED;
    const size_t listed = few ? result->count : (size_t)fmin((double)unhealthy, MOST_LISTED);
    cp_status status = CP_OK;

    if (!worst)
        return cp_out_of_memory(err);
    for (size_t i = 0; i < result->count; i++)
        worst[i] = &result->runs[i];
    qsort((void *)worst, result->count, sizeof(cp_diagnosed_run *), by_severity);
    for (size_t i = 0; !few && result->kind_count <= MOST_LISTED && i < result->kind_count; i++)
        list_kind(out, &result->kinds[i]);
    for (size_t i = 0; i < listed && status == CP_OK; i++)
        status = list_run(out, few ? &result->runs[i] : worst[i], err);
    tell_examples(out, find_slow_kind(result), worst, unhealthy);
    if (!few || unhealthy > 1)
        cp_output_paragraph(out, "--all lists every run, and tells of each that is not healthy.");
    free((void *)worst);
    return status;
}

/* Scripts find a job's verdict where they find a run's. */
static cp_status list_job(cp_output *out, const cp_job_diagnosis *job, cp_error *err)
{
    cp_log_run source = {.line = 1};
    cp_diagnosed_run run = {.run = &source, .peer_ratio = NAN};

    (void)snprintf(source.file, sizeof source.file, "%s", job->file);
    cp_job_summarise(job, &run.diagnosis);
    return list_run(out, &run, err);
}

cp_status cli_print_diagnoses(cp_output *out, const cp_diagnosed_runs *result,
                              const cp_job_diagnosis *job, bool all, cp_error *err)
{
    const cp_diagnosed_run *runs = result->runs;
    const size_t count = result->count;
    const cp_format format = cp_output_format(out);
    const bool table = format == CP_FORMAT_TABLE;
    cp_status status = cli_print_next_runs(out, &result->fleet, all, err);

    if (status == CP_OK && table && count > MOST_TOLD && !all)
        return summarise(out, result, err);
    if (format == CP_FORMAT_JSON && count == 0 && !job->file)
        cp_output_list(out, "runs", &(const cp_column){"run", NULL}, 1);
    for (size_t i = 0; table && i < count; i++)
        if (count <= MOST_TOLD || runs[i].diagnosis.health != CP_HEALTHY)
            tell_run(out, &runs[i]);
    for (size_t i = 0; (!table || count > 1) && i < count && status == CP_OK; i++)
        status = list_run(out, &runs[i], err);
    if (status == CP_OK && !table && job->file)
        status = list_job(out, job, err);
    if (format == CP_FORMAT_JSON) {
        list_causes(out, runs, count);
        list_findings(out, runs, count);
        cli_list_fleet(out, &result->fleet);
    }
    return status;
}
