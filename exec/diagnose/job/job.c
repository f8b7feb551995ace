#include "exec/diagnose/job/job.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "exec/diagnose/job/steps.h"

cp_job_fault *cp_job_add_fault(cp_job_diagnosis *diagnosis, const char *key, cp_health health,
                               const char *title, const char *advice)
{
    diagnosis->fault_count += diagnosis->fault_count < CP_MAX_JOB_FAULTS;
    diagnosis->health = health > diagnosis->health ? health : diagnosis->health;

    cp_job_fault *fault = &diagnosis->faults[diagnosis->fault_count - 1];
    *fault = (cp_job_fault){.key = key, .health = health, .cost.ratio = NAN, .advice = advice};
    (void)snprintf(fault->title, sizeof fault->title, "%s", title);
    return fault;
}

void cp_job_add_fact(cp_job_diagnosis *diagnosis, const char *subject, const char *format, ...)
{
    va_list arguments;

    if (diagnosis->fact_count == CP_MAX_JOB_FACTS)
        return;

    cp_job_fact *fact = &diagnosis->facts[diagnosis->fact_count++];
    fact->subject = subject;
    va_start(arguments, format);
    (void)vsnprintf(fact->text, sizeof fact->text, format, arguments);
    va_end(arguments);
}

void cp_job_append(char *text, const char *format, ...)
{
    const size_t used = strlen(text), room = CP_JOB_TEXT_SIZE - used;
    va_list arguments;

    va_start(arguments, format);
    if ((size_t)vsnprintf(text + used, room, format, arguments) >= room)
        memcpy(text + CP_JOB_TEXT_SIZE - sizeof "...", "...", sizeof "...");
    va_end(arguments);
}

void cp_job_cite(const cp_job_roster *roster, const cp_job_entry *entry, size_t hosts,
                 cp_job_fault *fault)
{
    cp_job_append(fault->evidence, "%s says '%s'", cp_job_place(entry->said).text,
                  entry->said->text);
    if (roster->hosts > 1 && hosts == roster->hosts)
        cp_job_append(fault->evidence, ", on each of the %zu hosts", hosts);
    else if (roster->hosts > 1 && hosts == 1 && *entry->by->host)
        cp_job_append(fault->evidence, ", only on %s", entry->by->host);
    else if (roster->hosts > 1 && hosts > 0)
        cp_job_append(fault->evidence, ", on %zu of %zu hosts", hosts, roster->hosts);
    cp_job_append(fault->evidence, ".");
}

static bool is_worse(const cp_job_fault *a, const cp_job_fault *b)
{
    if (a->health != b->health)
        return a->health > b->health;
    return a->cost.ratio > b->cost.ratio || (isnan(b->cost.ratio) && !isnan(a->cost.ratio));
}

/* Faults that are as bad as one another keep the order in which they were found. */
static void sort_faults(cp_job_diagnosis *d)
{
    for (size_t i = 1; i < d->fault_count; i++) {
        const cp_job_fault moved = d->faults[i];
        size_t at = i;

        for (; at > 0 && is_worse(&moved, &d->faults[at - 1]); at--)
            d->faults[at] = d->faults[at - 1];
        d->faults[at] = moved;
    }
}

static void conclude(const cp_job_roster *roster, cp_job_diagnosis *d)
{
    const bool informative = cp_job_any(cp_job_find(roster, CP_TOPIC_NETWORK, NULL, NULL)) ||
                             cp_job_any(cp_job_find(roster, CP_TOPIC_GPUDIRECT, NULL, NULL));
    cp_phrase more = {""};
    int counted = 0;

    sort_faults(d);
    for (size_t i = 0; i < d->fault_count; i++)
        counted += d->faults[i].health != CP_HEALTHY;
    if (counted > 1)
        more = cp_phrase_of(", and %s", cp_counted(counted - 1, "more fault").text);
    if (counted)
        (void)snprintf(d->reason, sizeof d->reason,
                       "A job log, with no benchmark table. It shows %s%.40s.", d->faults->title,
                       more.text);
    else
        (void)snprintf(d->reason, sizeof d->reason, "A job log, with no benchmark table. %s",
                       informative ? "NCCL's lines show no fault, though they cannot show how fast "
                                     "it ran."
                                   : "It shows no fault, but has too few of NCCL's lines to tell. "
                                     "Rerun with NCCL_DEBUG=INFO.");
}

static cp_status refuse_amd(const cp_job_roster *roster, cp_error *err)
{
    const cp_job_span signs = cp_job_find(roster, CP_TOPIC_REMARK, CP_REMARK_AMD, NULL);

    if (!cp_job_any(signs))
        return CP_OK;
    return cp_fail(err, CP_ERR_INPUT, "%s: the job ran on AMD's GPUs, which are not modelled",
                   cp_job_place(cp_job_earliest(signs)->said).text);
}

cp_status cp_diagnose_job(const cp_row_context *context, double tolerance, const cp_job_log *log,
                          cp_job_diagnosis *diagnosis, cp_suspects *suspects, cp_error *err)
{
    cp_job_inquiry q = {
        .context = context, .tolerance = tolerance, .diagnosis = diagnosis, .suspects = suspects};

    if (log->files == 0)
        return CP_OK;

    cp_status status = cp_job_roster_make(log, &q.roster, err);
    diagnosis->file = log->first_file;
    diagnosis->files = log->files;
    diagnosis->hosts = q.roster.hosts;
    diagnosis->processes = q.roster.named;
    if (status == CP_OK)
        status = refuse_amd(&q.roster, err);
    if (status == CP_OK)
        status = cp_job_find_failures(&q, err);
    if (status == CP_OK)
        status = cp_job_find_differences(&q, err);
    if (status == CP_OK)
        status = cp_job_find_costly_faults(&q, err);
    if (status == CP_OK) {
        cp_job_describe(&q);
        conclude(&q.roster, diagnosis);
    }
    cp_job_roster_free(&q.roster);
    return status;
}

void cp_job_summarise(const cp_job_diagnosis *diagnosis, cp_diagnosis *summary)
{
    *summary = (cp_diagnosis){.health = diagnosis->health,
                              .small_ratio = NAN,
                              .middle_ratio = NAN,
                              .large_ratio = NAN,
                              .busbw = NAN,
                              .expected_busbw = NAN};
    memcpy(summary->reason, diagnosis->reason, sizeof summary->reason);
    for (size_t i = 0; i < diagnosis->fault_count && !summary->determined; i++) {
        for (cp_fault_id id = CP_FAULT_SOCKETS; id < CP_FAULT_COUNT; id++) {
            if (diagnosis->faults[i].health != CP_SLOW ||
                strcmp(diagnosis->faults[i].key, cp_fault_at(id)->key) != 0)
                continue;
            summary->causes[0] = (cp_cause){.fault = id, .logged = true, .likelihood = 1};
            summary->cause_count = 1;
            summary->determined = true;
        }
    }
}

cp_status cp_job_diagnosis_check(const cp_job_diagnosis *diagnosis, cp_error *err)
{
    if (diagnosis->health == CP_HEALTHY)
        return CP_OK;
    return cp_fail(err, CP_ERR_FAILED, "the job is %s", cp_health_name(diagnosis->health));
}
