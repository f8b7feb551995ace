/* Compares the processes of a job with one another, subject by subject. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "exec/diagnose/job/steps.h"
#include "hwdb/run_settings.h"

#define FEWEST_TO_OUTVOTE 2 /* hosts that agree, before one that lacks a NIC is called faulty */

#define ALIKE "Ranks that differ in this can hang or fail. Give every rank the same "

typedef struct {
    cp_job_topic topic;
    cp_health health;    /* healthy if a difference is only worth knowing */
    const char *symptom; /* of a suspect */
    const char *subject; /* the statement's name follows it */
    const char *good;    /* the value that is right, however few have it; or NULL */
    const char *advice;
} rule;

static const rule rules[] = {
    {CP_TOPIC_VERSION, CP_WRONG, "version", "NCCL's version", NULL, ALIKE "library."},
    {CP_TOPIC_SOFTWARE, CP_WRONG, "version", "the version of ", NULL, ALIKE "image."},
    {CP_TOPIC_NETWORK, CP_WRONG, "network", "the network", NULL, ALIKE "plugin and devices."},
    {CP_TOPIC_PROVIDER, CP_WRONG, "network", "libfabric's provider", NULL, ALIKE "devices."},
    {CP_TOPIC_SETTING, CP_WRONG, "setting", "", NULL, ALIKE "variables and nccl.conf."},
    {CP_TOPIC_TUNER, CP_WRONG, "tuner", "the tuner", NULL, ALIKE "tuner plugin."},
    {CP_TOPIC_DECISIONS, CP_WRONG, "tuner", "the digest of collplan's decisions for ", NULL,
     ALIKE "table and next tuner."},
    {CP_TOPIC_TABLE, CP_WRONG, "tuner", "the digest of collplan's table", NULL, ALIKE "table."},
    {CP_TOPIC_NICS, CP_SLOW, "nics", "the count of NICs in NET/", NULL,
     "The host with the fewest sets the pace. Count its devices with fi_info -p efa, or ibstat."},
    {CP_TOPIC_GPUDIRECT, CP_SLOW, "gpudirect", "GPUDirect RDMA", "on",
     "Check that host's peer-memory module or DMA-BUF support."},
    {CP_TOPIC_NVLS, CP_SLOW, "nvls", "NVLS", "available", "Check that host's fabric manager."},
    {CP_TOPIC_DRIVER, CP_HEALTHY, "", "the CUDA driver's version", NULL, ""},
};

/* What one process has for a subject. said is NULL if that is shown by the lack of a line. */
typedef struct {
    const cp_job_process *by;
    const char *value;
    const cp_job_statement *said;
} vote;

/* The votes for one value in one job. */
typedef struct {
    const vote *first, *end;
    size_t hosts; /* a line that names none counts as one */
} camp;

typedef struct {
    const cp_job_inquiry *q;
    const rule *rule;
    cp_phrase subject;
    bool chose_nics; /* a variable says which to use, so a host may have more than it lists */
    vote *votes;
    size_t count;

    /* A process or a host is marked while its entry here equals the mark. */
    size_t *process_marks, *host_marks, *odd_marks, *blamed_marks;
    size_t mark;
} poll;

static size_t index_of(const poll *p, const cp_job_process *process)
{
    return (size_t)(process - p->q->roster.processes);
}

static void mark(poll *p, const cp_job_process *process)
{
    p->process_marks[index_of(p, process)] = p->host_marks[process->host_number] = p->mark;
}

/* NCCL logs a variable when it first reads it, and some only on one rank. Every rank reads these
 * while a communicator starts, so a whole start without the line shows that it is not set. */
static bool absence_tells(const cp_job_statement *said)
{
    static const char *const always_read[] = {
        "NCCL_ALGO",     "NCCL_PROTO",    "NCCL_MIN_NCHANNELS", "NCCL_MAX_NCHANNELS",
        "NCCL_MIN_CTAS", "NCCL_MAX_CTAS", "NCCL_BUFFSIZE",      "NCCL_NVLS_ENABLE"};

    for (size_t i = 0; said->topic == CP_TOPIC_SETTING && i < CP_COUNT(always_read); i++)
        if (strcmp(said->name, always_read[i]) == 0)
            return true;
    return said->topic == CP_TOPIC_TUNER;
}

/* These variables name a host's own devices or place. */
static bool is_local(const char *variable)
{
    static const char *const patterns[] = {"*_IFNAME", "*_DEV", "NCCL_MNNVL_*ID"};

    for (size_t i = 0; i < CP_COUNT(patterns); i++)
        if (fnmatch(patterns[i], variable, 0) == 0)
            return true;
    return false;
}

/* Ray breaks lines where its buffer ends. So in a log that has lost text, a value that one line
 * alone has, and that the next value starts with, is taken to be cut short. */
static bool is_cut_short(const cp_job_roster *roster, cp_job_span span, const cp_job_entry *at)
{
    const cp_job_statement *said = at->said;

    return (roster->torn || roster->log->kept.thinned) && !said->sealed && !said->repeats &&
           (at == span.first || at[-1].said->value != said->value) && at + 1 < span.end &&
           at[1].said->value != said->value &&
           strncmp(at[1].said->value, said->value, strlen(said->value)) == 0;
}

static bool has_a_vote(const cp_job_entry *entry)
{
    const cp_job_statement *said = entry->said;

    if (said->topic == CP_TOPIC_SETTING)
        return !is_local(said->name) &&
               !cp_run_setting_is_harmless(cp_phrase_of("%s=%s", said->name, said->value).text);
    return said->topic != CP_TOPIC_GPUDIRECT || !entry->by->uses_sockets;
}

static int by_job_then_value(const void *left, const void *right)
{
    const vote *a = left, *b = right;
    int order = CP_ORDER(a->by->job, b->by->job);

    if (!order)
        order = strcmp(a->value, b->value);
    if (!order)
        order = CP_ORDER(a->by->host_number, b->by->host_number);
    return order ? order : CP_ORDER(a->by, b->by);
}

/* Where lines were torn, one process may have lost the line, so then its whole host must lack it.
 */
static void gather(poll *p, cp_job_span span)
{
    const cp_job_roster *roster = &p->q->roster;

    p->count = 0;
    p->mark++;
    for (const cp_job_entry *at = span.first; at < span.end; at++) {
        mark(p, at->by);
        if (has_a_vote(at) && !is_cut_short(roster, span, at))
            p->votes[p->count++] = (vote){at->by, at->said->value, at->said};
    }

    const bool absences = absence_tells(span.first->said) && !roster->log->kept.thinned;
    for (size_t i = 0; absences && i < roster->process_count; i++) {
        const cp_job_process *by = &roster->processes[i];

        if (by->has_network && by->has_end && by->host_number && p->process_marks[i] != p->mark &&
            (!roster->torn || p->host_marks[by->host_number] != p->mark))
            p->votes[p->count++] = (vote){by, "none", NULL};
    }
    qsort(p->votes, p->count, sizeof *p->votes, by_job_then_value);
}

static camp camp_at(const vote *first, const vote *end)
{
    camp c = {first, first, 0};

    for (; c.end < end && strcmp(c.end->value, first->value) == 0; c.end++)
        c.hosts += c.end == first || !c.end->by->host_number ||
                   c.end->by->host_number != c.end[-1].by->host_number;
    return c;
}

static int count_of(const camp *c)
{
    return cp_count_after(c->first->value, "");
}

static bool is_good(const rule *r, const camp *c)
{
    if (r->good)
        return strcmp(c->first->value, r->good) == 0;
    return !c->first->said || !cp_job_says_sockets(c->first->said);
}

/* Above zero if a has the better claim to be what the job should have. */
static int compare_camps(const rule *r, const camp *a, const camp *b)
{
    int order = CP_ORDER(is_good(r, a), is_good(r, b));

    if (!order)
        order = CP_ORDER(a->hosts, b->hosts);
    if (!order && r->topic == CP_TOPIC_NICS)
        order = CP_ORDER(count_of(a), count_of(b));
    return order ? order : CP_ORDER(a->end - a->first, b->end - b->first);
}

static bool is_odd(const poll *p, const vote *v, const camp *usual)
{
    return p->process_marks[index_of(p, v->by)] != p->mark &&
           (p->rule->topic != CP_TOPIC_NICS || cp_count_after(v->value, "") < count_of(usual));
}

/* Gives "node3", or "rank 9 on node3" if other processes there have the usual value. */
static cp_phrase name_of(const poll *p, const vote *v, bool usual)
{
    if (!v->by->host_number)
        return cp_phrase_of("a process");
    if (usual || p->host_marks[v->by->host_number] != p->mark)
        return cp_phrase_of("%s", v->by->host);
    return v->by->ranks ? cp_phrase_of("rank %d on %s", v->by->rank, v->by->host)
                        : cp_phrase_of("a process on %s", v->by->host);
}

static void describe(const poll *p, const vote *odd, const camp *usual, bool tie, char *text)
{
    const bool named = usual->first->by->host_number;

    cp_job_append(text, "For %s, %s has %s", p->subject.text, name_of(p, odd, tie).text,
                  odd->value);
    if (odd->said)
        cp_job_append(text, " (%s)", cp_job_place(odd->said).text);
    if (usual->hosts == 1)
        cp_job_append(text, ", and %s has %s", name_of(p, usual->first, true).text,
                      usual->first->value);
    else
        cp_job_append(text, ", and %zu %s have %s", usual->hosts, named ? "hosts" : "processes",
                      usual->first->value);
    if (usual->first->said)
        cp_job_append(text, " (%s)", cp_job_place(usual->first->said).text);
    cp_job_append(text, ".%s", tie ? " As many have each, so either may be the wrong one." : "");
}

/* Only a missing NIC is surely the host's fault: the rest may come from how the job was launched. A
 * host that has as many as the platform needs may only lack a spare one, such as for storage. */
static bool lacks_a_nic(const poll *p, const vote *odd, const camp *usual)
{
    return p->rule->topic == CP_TOPIC_NICS && usual->hosts >= FEWEST_TO_OUTVOTE && !p->chose_nics &&
           cp_count_after(odd->value, "") < p->q->context->platform->hardware.network.nics;
}

static cp_status blame(poll *p, const vote *odd, const camp *usual, bool tie, cp_error *err)
{
    const size_t host = odd->by->host_number;
    const bool whole_host = tie || p->host_marks[host] != p->mark;
    char evidence[CP_JOB_TEXT_SIZE] = "";

    if (!host || p->blamed_marks[host] == p->mark || p->rule->health == CP_HEALTHY)
        return CP_OK;
    p->blamed_marks[host] = p->mark;
    describe(p, odd, usual, tie, evidence);

    const cp_suspect suspect = {.host = odd->by->host,
                                .rank = whole_host || !odd->by->ranks ? CP_NO_RANK : odd->by->rank,
                                .symptom = p->rule->symptom,
                                .drain = whole_host && lacks_a_nic(p, odd, usual),
                                .evidence = evidence};
    return cp_suspects_add(p->q->suspects, &suspect, err);
}

/* Counts the hosts with an odd vote, and finds the first such vote. */
static size_t find_odd(poll *p, camp all, const camp *usual, const vote **first)
{
    size_t hosts = 0;

    p->mark++;
    for (const vote *v = usual->first; v < usual->end; v++)
        mark(p, v->by);
    for (const vote *v = all.first; v < all.end; v++) {
        if (!is_odd(p, v, usual))
            continue;
        *first = *first ? *first : v;
        hosts += p->odd_marks[v->by->host_number] != p->mark;
        p->odd_marks[v->by->host_number] = p->mark;
    }
    return hosts;
}

static cp_status compare_job(poll *p, camp all, cp_error *err)
{
    camp usual = camp_at(all.first, all.end), rival = {0};
    const vote *odd = NULL;
    cp_status status = CP_OK;

    for (camp c = usual; c.end < all.end;) {
        c = camp_at(c.end, all.end);

        const int order = compare_camps(p->rule, &c, &usual);
        rival = order == 0 ? c : order > 0 ? (camp){0} : rival;
        usual = order > 0 ? c : usual;
    }

    /* If every host has some GPUs that lack a feature, that is how they are built. */
    const size_t hosts = find_odd(p, all, &usual, &odd);
    const bool tie = rival.first;
    if (!odd || (p->rule->good && hosts >= p->q->roster.hosts))
        return CP_OK;

    cp_job_fault *fault = cp_job_add_fault(
        p->q->diagnosis, "ranks_differ", p->rule->health,
        cp_phrase_of("ranks that differ in %s", p->subject.text).text, p->rule->advice);
    describe(p, odd, &usual, tie, fault->evidence);
    if (hosts > 1 && !tie)
        cp_job_append(fault->evidence, " In all, %zu hosts differ.", hosts);
    for (const vote *v = all.first; v < all.end && status == CP_OK; v++)
        if (is_odd(p, v, &usual))
            status = blame(p, v, &usual, tie, err);
    for (const vote *v = usual.first; tie && v < usual.end && status == CP_OK; v++)
        status = blame(p, v, &rival, tie, err);
    return status;
}

static cp_status compare_topic(poll *p, cp_error *err)
{
    cp_job_span rest = cp_job_find(&p->q->roster, p->rule->topic, NULL, NULL), span;
    cp_status status = CP_OK;

    while (status == CP_OK && cp_job_next_name(&rest, &span)) {
        p->subject = cp_phrase_of("%s%s", p->rule->subject, span.first->said->name);
        gather(p, span);
        for (camp job = {p->votes, p->votes, 0};
             status == CP_OK && job.end < p->votes + p->count;) {
            for (job.first = job.end;
                 job.end < p->votes + p->count && job.end->by->job == job.first->by->job;)
                job.end++;
            status = compare_job(p, job, err);
        }
    }
    return status;
}

cp_status cp_job_find_differences(const cp_job_inquiry *q, cp_error *err)
{
    const cp_job_roster *roster = &q->roster;
    poll p = {.q = q,
              .votes = calloc(roster->count + roster->process_count + 1, sizeof *p.votes),
              .process_marks = calloc(roster->process_count + 1, sizeof(size_t)),
              .host_marks = calloc(roster->hosts + 1, sizeof(size_t)),
              .odd_marks = calloc(roster->hosts + 1, sizeof(size_t)),
              .blamed_marks = calloc(roster->hosts + 1, sizeof(size_t)),
              .chose_nics = cp_job_any(cp_job_find(roster, CP_TOPIC_SETTING, "NCCL_IB_HCA", NULL))};
    cp_status status = CP_OK;
    bool tuners_differ = false;

    if (!p.votes || !p.process_marks || !p.host_marks || !p.odd_marks || !p.blamed_marks)
        status = cp_out_of_memory(err);
    /* Different tables are the cause of different decisions, and no second fault. */
    for (p.rule = rules; p.rule < rules + CP_COUNT(rules) && status == CP_OK; p.rule++) {
        const size_t before = q->diagnosis->fault_count;

        if (p.rule->topic != CP_TOPIC_TABLE || !tuners_differ)
            status = compare_topic(&p, err);
        tuners_differ = q->diagnosis->fault_count > before;
    }
    free(p.votes);
    free(p.process_marks);
    free(p.host_marks);
    free(p.odd_marks);
    free(p.blamed_marks);
    return status;
}
