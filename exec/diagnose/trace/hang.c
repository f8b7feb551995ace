/* Finds, in flight recorders' dumps, the ranks that a stuck job is waiting for.
 *
 * Each group is examined at its oldest unfinished collective. A rank that is absent from it may
 * itself be waiting in another group, so only those that wait for nobody are blamed. If every
 * absent rank waits elsewhere, the groups wait for one another. */
#include <stdlib.h>

#include "base/array.h"
#include "base/units.h"
#include "exec/diagnose/trace/analysis.h"

#define MOST_WITHOUT_DUMPS 64 /* to be named, in one group */

/* The symptoms, from the most telling to the least. Only the first that occurs is reported. */
typedef enum {
    MISMATCH,
    NEVER_ARRIVED,
    NO_DUMP,
    DEADLOCK,
    SYMPTOMS
} symptom;

typedef struct {
    int rank;
    symptom symptom;
    cp_phrase evidence;
} charge;

typedef struct {
    const cp_traces *traces;
    const cp_trace_process **by_rank; /* for each of the job's ranks, or NULL */
    const cp_trace_member **members;  /* sorted by group, then by process */
    bool *charged;                    /* for each rank and symptom */
    charge *charges;
    size_t charge_count, charge_room;
    bool out_of_memory;
    cp_phrase stuck; /* the first call in which every traced rank of a group is held up */
    bool all_there;  /* and whether those are all of its ranks */
} search;

/* A group's oldest unfinished collective. */
typedef struct {
    const cp_trace_group *group;
    const cp_trace_member *const *members;
    size_t count;
    int64_t sequence;
    const cp_trace_member *usual; /* one that is in it with what most ranks asked for */
    size_t waiting, started, finished, agreeing;
    cp_phrase name;
} stuck_call;

static void add_charge(search *s, int rank, symptom of, cp_phrase evidence)
{
    if (rank < 0 || rank >= s->traces->world || s->charged[(size_t)rank * SYMPTOMS + of])
        return;
    s->charged[(size_t)rank * SYMPTOMS + of] = true;
    if (CP_RESERVE(s->charges, s->charge_room, s->charge_count + 1))
        s->charges[s->charge_count++] = (charge){rank, of, evidence};
    else
        s->out_of_memory = true;
}

/* The ranks of an all-to-all may send different amounts, and so may those of a call that is not
 * modelled, such as a gather. */
static bool same_call(const cp_trace_member *a, const cp_trace_member *b)
{
    return a->collective == b->collective && (a->bytes == b->bytes || a->collective >= CP_ALLTOALL);
}

static cp_phrase call_name(const cp_trace_member *member)
{
    if (member->collective == CP_COLLECTIVE_COUNT)
        return cp_phrase_of("another collective");
    return cp_phrase_of("%s of %s", cp_collective_name(member->collective),
                        cp_format_size(member->bytes).text);
}

static int ranks_of(const stuck_call *c)
{
    return c->group->ranks > 0 ? c->group->ranks : (int)c->count;
}

/* The usual call is found by Boyer and Moore's majority vote. */
static void describe(stuck_call *c)
{
    size_t lead = 0;

    for (size_t i = 0; i < c->count; i++) {
        const cp_trace_member *m = c->members[i];

        c->finished += m->last_finished >= c->sequence;
        if (m->unfinished != c->sequence)
            continue;
        c->waiting++;
        c->started += m->started;
        c->usual = lead == 0 ? m : c->usual;
        lead = same_call(m, c->usual) ? lead + 1 : lead - 1;
    }
    for (size_t i = 0; i < c->count; i++)
        c->agreeing +=
            c->members[i]->unfinished == c->sequence && same_call(c->members[i], c->usual);
    c->name =
        cp_phrase_of("call %lld of %s", (long long)c->sequence, cp_trace_group_name(c->group).text);
}

/* record is the absent rank's own entry for the call, or -1 if it has none. */
static void charge_absent(search *s, const stuck_call *c, const cp_trace_process *process,
                          int64_t record, const char *how)
{
    const bool held = process->stuck_record >= 0 && process->stuck_record != record;

    if (held)
        add_charge(s, process->rank, DEADLOCK,
                   cp_phrase_of("It waits in %s, while others wait for it in %s.",
                                cp_trace_group_name(&s->traces->groups[process->stuck_group]).text,
                                c->name.text));
    else
        add_charge(s, process->rank, NEVER_ARRIVED,
                   cp_phrase_of("It %s %s, where %zu of %d ranks wait in %s.", how, c->name.text,
                                record < 0 ? c->waiting : c->started, ranks_of(c),
                                call_name(c->usual).text));
}

static void examine_member(search *s, const stuck_call *c, const cp_trace_member *m)
{
    const cp_trace_process *process = &s->traces->processes[m->process];
    const bool majority = 2 * c->agreeing > c->waiting;

    if (m->last_enqueued < c->sequence)
        charge_absent(s, c, process, -1, "never made");
    if (m->unfinished != c->sequence)
        return;
    if (!m->started && c->started > 0)
        charge_absent(s, c, process, m->record, "enqueued, but its GPU never started,");
    if (c->agreeing < c->waiting && (!majority || !same_call(m, c->usual)))
        add_charge(s, process->rank, MISMATCH,
                   cp_phrase_of("It made %s as %s, and %s.", call_name(m).text, c->name.text,
                                majority
                                    ? cp_phrase_of("most made %s", call_name(c->usual).text).text
                                    : "others made another"));
}

static int by_process(const void *process, const void *member)
{
    return CP_ORDER(*(const int *)process, (*(const cp_trace_member *const *)member)->process);
}

/* A dump may lack a group's calls only because newer ones replaced them, or because it lists only
 * what is unfinished. A missing dump is evidence only where most ranks have one. */
static void examine_strangers(search *s, const stuck_call *c)
{
    const cp_trace_group *group = c->group;
    const size_t missing = (size_t)group->ranks - c->count;

    for (int i = 0; group->stride > 0 && i < group->ranks; i++) {
        const int64_t rank = group->first + (int64_t)i * group->stride;
        const cp_trace_process *process = rank < s->traces->world ? s->by_rank[rank] : NULL;
        const int index = process ? (int)(process - s->traces->processes) : -1;

        if (!process && missing < c->count && missing <= MOST_WITHOUT_DUMPS)
            add_charge(s, (int)rank, NO_DUMP,
                       cp_phrase_of("It has no dump, and %zu of %d ranks wait in %s.", c->waiting,
                                    ranks_of(c), c->name.text));
        if (process && (process->from_start || process->most_enqueued < c->sequence) &&
            !bsearch(&index, (const void *)c->members, c->count, sizeof(void *), by_process))
            charge_absent(s, c, process, -1, "never made");
    }
}

static void examine_group(search *s, const cp_trace_member *const *members, size_t count)
{
    stuck_call c = {.group = &s->traces->groups[(*members)->group],
                    .members = members,
                    .count = count,
                    .sequence = -1};
    size_t held = 0;

    for (size_t i = 0; i < count; i++) {
        held += members[i]->unfinished >= 0;
        if (members[i]->unfinished >= 0 && (c.sequence < 0 || members[i]->unfinished < c.sequence))
            c.sequence = members[i]->unfinished;
    }
    if (held == 0)
        return;
    describe(&c);
    if (!c.usual)
        return;

    /* Unless it has a root, a call that has finished anywhere was reached by every rank. Dumps of a
     * running job, taken at different moments, look like that. */
    const cp_collective collective = c.usual->collective;
    if (c.finished == 0 || collective == CP_BROADCAST || collective == CP_REDUCE) {
        for (size_t i = 0; i < count; i++)
            examine_member(s, &c, members[i]);
        examine_strangers(s, &c);
    }
    if (held == count && !*s->stuck.text) {
        s->stuck = cp_phrase_of("%s, %s", c.name.text, call_name(c.usual).text);
        s->all_there = count == (size_t)c.group->ranks;
    }
}

/* A send or a receive that is unfinished waits for one peer. */
static void examine_peers(search *s)
{
    const cp_traces *t = s->traces;

    for (const cp_trace_process *p = t->processes; p < t->processes + t->process_count; p++) {
        if (p->stuck_peer < 0 || p->stuck_peer >= t->world)
            continue;

        const cp_trace_process *peer = s->by_rank[p->stuck_peer];
        const cp_phrase group = cp_trace_group_name(&t->groups[p->stuck_group]);
        if (peer && peer->stuck_record < 0)
            add_charge(s, peer->rank, NEVER_ARRIVED,
                       cp_phrase_of("It has no unfinished call, while rank %d waits to send to it "
                                    "or to receive from it in %s.",
                                    p->rank, group.text));
        else if (!peer && 2 * t->process_count > (size_t)t->world)
            add_charge(s, p->stuck_peer, NO_DUMP,
                       cp_phrase_of("It has no dump, and rank %d waits for it in %s.", p->rank,
                                    group.text));
        if (!*s->stuck.text)
            s->stuck = cp_phrase_of("a send or a receive of %s", group.text);
    }
}

static int by_group(const void *left, const void *right)
{
    const cp_trace_member *a = *(const cp_trace_member *const *)left;
    const cp_trace_member *b = *(const cp_trace_member *const *)right;

    return a->group != b->group ? CP_ORDER(a->group, b->group) : CP_ORDER(a->process, b->process);
}

static void examine(search *s)
{
    const cp_traces *t = s->traces;

    for (size_t i = 0; i < t->process_count; i++)
        if (t->processes[i].rank >= 0 && t->processes[i].rank < t->world)
            s->by_rank[t->processes[i].rank] = &t->processes[i];
    for (size_t i = 0; i < t->member_count; i++)
        s->members[i] = &t->members[i];
    qsort((void *)s->members, t->member_count, sizeof(void *), by_group);
    for (size_t first = 0, end = 0; first < t->member_count; first = end) {
        while (end < t->member_count && s->members[end]->group == s->members[first]->group)
            end++;
        examine_group(s, s->members + first, end - first);
    }
    examine_peers(s);
}

static void explain_without_suspect(const search *s, cp_trace_report *report)
{
    if (s->all_there)
        cp_trace_reason(report,
                        "Every rank made %s, and some have not finished it. No rank is "
                        "missing, so look at the network and at NCCL's own log.",
                        s->stuck.text);
    else
        cp_trace_reason(report, "The job waits in %s. %s", s->stuck.text,
                        report->traces.process_count == 1
                            ? "One rank's dump cannot show who is missing; give those of all ranks."
                            : "These dumps do not show for whom.");
}

static cp_status conclude(const search *s, cp_trace_analysis *a, cp_error *err)
{
    static const char *const words[SYMPTOMS][2] = {
        [MISMATCH] = {"mismatch", "made another call than the others"},
        [NEVER_ARRIVED] = {"never_arrived", "never arrived"},
        [NO_DUMP] = {"no_dump", "left no dump, and may have died"},
        [DEADLOCK] = {"deadlock", "waited in one group while being waited for in another"}};
    cp_trace_report *report = a->report;
    const charge *first = NULL;
    cp_status status = CP_OK;
    int count = 0;

    for (size_t i = 0; i < s->charge_count; i++)
        if (!first || s->charges[i].symptom < first->symptom)
            first = &s->charges[i];
    if (!first && !*s->stuck.text)
        return CP_OK;
    for (const charge *c = first; c && c < s->charges + s->charge_count && status == CP_OK; c++) {
        if (c->symptom != first->symptom)
            continue;
        count++;
        status = cp_suspects_add(a->suspects,
                                 &(cp_suspect){.rank = c->rank,
                                               .symptom = words[c->symptom][0],
                                               .evidence = c->evidence.text},
                                 err);
    }
    report->verdict = CP_TRACE_HUNG;
    report->cause = first ? words[first->symptom][0] : NULL;
    if (first)
        cp_trace_reason(report, "Rank %d%s%s %s.", first->rank, count > 1 ? " and " : "",
                        count > 1 ? cp_counted(count - 1, "other").text : "",
                        words[first->symptom][1]);
    else
        explain_without_suspect(s, report);
    cp_trace_finding(report, "A dump does not say whether the job had stopped. This verdict holds "
                             "if the dumps were taken on a timeout, or while it made no progress.");
    return status;
}

/* Gloo records a call that timed out as finished. It cannot have been if a rank stopped just short
 * of it, so it is made unfinished again. */
static cp_status reopen_failed_calls(cp_traces *t, cp_error *err)
{
    int64_t *furthest_behind = calloc(t->group_count + 1, sizeof *furthest_behind);

    if (!furthest_behind)
        return cp_out_of_memory(err);
    for (size_t i = 0; i < t->group_count; i++)
        furthest_behind[i] = INT64_MAX;
    for (size_t i = 0; i < t->member_count; i++)
        if (t->members[i].last_enqueued < furthest_behind[t->members[i].group])
            furthest_behind[t->members[i].group] = t->members[i].last_enqueued;
    for (size_t i = 0; i < t->member_count; i++) {
        cp_trace_member *m = &t->members[i];

        if (!t->groups[m->group].foreign || m->unfinished >= 0 ||
            m->collective > CP_REDUCESCATTER || m->last_finished - 1 != furthest_behind[m->group])
            continue;
        m->unfinished = m->last_finished--;
        t->processes[m->process].stuck_record = m->record;
        t->processes[m->process].stuck_group = m->group;
    }
    free(furthest_behind);
    return CP_OK;
}

/* Whether some rank has an unfinished call, and had not just finished another. */
static bool may_be_stuck(const cp_traces *t)
{
    for (size_t i = 0; i < t->process_count; i++)
        if (t->processes[i].stuck_record >= 0 && !t->processes[i].progressing)
            return true;
    return false;
}

cp_status cp_trace_find_hang(cp_trace_analysis *analysis, cp_error *err)
{
    cp_traces *t = &analysis->report->traces;
    cp_status status = reopen_failed_calls(t, err);

    if (status != CP_OK || !may_be_stuck(t))
        return status;

    search s = {.traces = t,
                .by_rank = (const cp_trace_process **)calloc((size_t)t->world + 1, sizeof(void *)),
                .members = (const cp_trace_member **)calloc(t->member_count + 1, sizeof(void *)),
                .charged = calloc((size_t)t->world + 1, SYMPTOMS * sizeof *s.charged)};

    s.out_of_memory = !s.by_rank || !s.members || !s.charged;
    if (!s.out_of_memory)
        examine(&s);
    if (s.out_of_memory)
        status = cp_out_of_memory(err);
    else
        status = conclude(&s, analysis, err);
    free((void *)s.by_rank);
    free((void *)s.members);
    free(s.charged);
    free(s.charges);
    return status;
}
