#include "cli/print/job_diagnosis.h"

#include <math.h>

#include "base/phrase.h"

void cli_print_job_verdict(cp_output *out, const cp_job_diagnosis *job)
{
    if (!job->file)
        return;
    cp_output_paragraph(out, "%s%s: %s. %s", job->file,
                        job->files > 1 ? cp_phrase_of(" and %zu more", job->files - 1).text : "",
                        job->health == CP_HEALTHY ? "no fault found" : cp_health_name(job->health),
                        job->reason);
}

static cp_phrase slowdown(double ratio)
{
    if (ratio >= 2)
        return cp_phrase_of("%s times as long", cp_format_number(ratio, 2).text);
    return ratio < 1.005 ? cp_phrase_of("about as long")
                         : cp_phrase_of("%.0f%% longer", 100 * (ratio - 1));
}

static cp_phrase tell_cost(const cp_job_diagnosis *job, const cp_job_cost *cost)
{
    if (isnan(cost->ratio))
        return (cp_phrase){""};

    const bool typical = fabs(cost->ratio - cost->with_us / cost->without_us) < 0.005;
    const cp_phrase all =
        cp_phrase_of(" The logged calls together take %s.", slowdown(cost->ratio).text);
    return cp_phrase_of(
        " Modelled cost (basis: %s): %s of %s on %d ranks takes %s with it and %s without, "
        "%s.%s",
        cp_basis_name(cost->basis), cp_collective_name(cost->collective),
        cp_format_size(cost->bytes).text, cost->ranks, cp_format_time(cost->with_us).text,
        cp_format_time(cost->without_us).text, slowdown(cost->with_us / cost->without_us).text,
        job->logged_calls && !typical ? all.text : "");
}

static void tell(cp_output *out, const cp_job_diagnosis *job)
{
    cp_field facts[CP_MAX_JOB_FACTS];
    bool priced = false;

    for (size_t i = 0; i < job->fault_count; i++) {
        const cp_job_fault *fault = &job->faults[i];

        priced |= !isnan(fault->cost.ratio);
        cp_output_paragraph(out, "%zu. %s: %s. %s%s%s%s", i + 1,
                            fault->health == CP_HEALTHY ? "Note" : "Fault", fault->title,
                            fault->evidence, tell_cost(job, &fault->cost).text,
                            *fault->advice ? " " : "", fault->advice);
    }
    if (priced)
        cp_output_paragraph(out, "Each cost is of that fault alone.%s",
                            job->logged_calls ? ""
                                              : " For the job's own calls, log them with "
                                                "NCCL_DEBUG_SUBSYS=INIT,ENV,COLL.");
    for (size_t i = 0; i < job->fact_count; i++)
        facts[i] = (cp_field){{NULL, job->facts[i].subject}, cp_cell_text(job->facts[i].text)};
    cp_output_record(out, "job_facts", facts, job->fact_count);
}

static cp_cell known(int64_t count)
{
    return count ? cp_cell_integer(count) : cp_cell_empty();
}

static void list_faults(cp_output *out, const cp_job_diagnosis *job)
{
    static const cp_column columns[] = {
        {"fault", NULL},      {"title", NULL}, {"verdict", NULL},  {"time_ratio", NULL},
        {"collective", NULL}, {"bytes", NULL}, {"ranks", NULL},    {"with_us", NULL},
        {"without_us", NULL}, {"basis", NULL}, {"evidence", NULL}, {"advice", NULL}};

    cp_output_list(out, "job_faults", columns, CP_COUNT(columns));
    for (const cp_job_fault *f = job->faults; f < job->faults + job->fault_count; f++) {
        const bool priced = !isnan(f->cost.ratio);

        cp_output_row(out,
                      (const cp_cell[]){
                          cp_cell_text(f->key), cp_cell_text(f->title),
                          cp_cell_text(cp_health_name(f->health)), cp_cell_number(f->cost.ratio),
                          cp_cell_text(priced ? cp_collective_name(f->cost.collective) : ""),
                          known((int64_t)f->cost.bytes), known(f->cost.ranks),
                          cp_cell_time(priced ? f->cost.with_us : NAN),
                          cp_cell_time(priced ? f->cost.without_us : NAN),
                          cp_cell_text(priced ? cp_basis_name(f->cost.basis) : ""),
                          cp_cell_text(f->evidence), cp_cell_text(f->advice)});
    }
}

static void list(cp_output *out, const cp_job_diagnosis *job)
{
    static const cp_column columns[] = {{"subject", NULL}, {"fact", NULL}};
    const cp_field fields[] = {
        {{"verdict", NULL}, cp_cell_text(cp_health_name(job->health))},
        {{"reason", NULL}, cp_cell_text(job->reason)},
        {{"nodes", NULL}, known(job->nodes)},
        {{"ranks", NULL}, known(job->ranks)},
        {{"files", NULL}, cp_cell_integer((int64_t)job->files)},
        {{"hosts", NULL}, cp_cell_integer((int64_t)job->hosts)},
        {{"processes", NULL}, cp_cell_integer((int64_t)job->processes)},
        {{"logged_calls", NULL}, cp_cell_bool(job->logged_calls)},
    };

    cp_output_record(out, "job", fields, CP_COUNT(fields));
    list_faults(out, job);
    cp_output_list(out, "job_facts", columns, CP_COUNT(columns));
    for (const cp_job_fact *fact = job->facts; fact < job->facts + job->fact_count; fact++)
        cp_output_row(out,
                      (const cp_cell[]){cp_cell_text(fact->subject), cp_cell_text(fact->text)});
}

void cli_print_job(cp_output *out, const cp_job_diagnosis *job)
{
    if (job->file && cp_output_format(out) == CP_FORMAT_TABLE)
        tell(out, job);
    else if (job->file && cp_output_format(out) == CP_FORMAT_JSON)
        list(out, job);
}
