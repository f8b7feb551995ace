#include "exec/diagnose/job/roster.h"

#include <stdlib.h>
#include <string.h>

static int compare_text(const char *a, const char *b)
{
    return a == b ? 0 : strcmp(a, b);
}

static int by_subject(const cp_job_entry *a, const cp_job_entry *b)
{
    const int order = CP_ORDER(a->said->topic, b->said->topic);

    return order ? order : compare_text(a->said->name, b->said->name);
}

static int first_of(int a, int b, int c, int d)
{
    return a ? a : b ? b : c ? c : d;
}

static int by_host_then_value(const void *left, const void *right)
{
    const cp_job_entry *a = left, *b = right;

    return first_of(by_subject(a, b), CP_ORDER(a->by->host_number, b->by->host_number),
                    compare_text(a->said->value, b->said->value), CP_ORDER(a->said, b->said));
}

static int by_value_then_host(const void *left, const void *right)
{
    const cp_job_entry *a = left, *b = right;

    return first_of(by_subject(a, b), compare_text(a->said->value, b->said->value),
                    CP_ORDER(a->by->host_number, b->by->host_number), CP_ORDER(a->said, b->said));
}

static int by_host_name(const void *a, const void *b)
{
    return strcmp((*(cp_job_process *const *)a)->host, (*(cp_job_process *const *)b)->host);
}

bool cp_job_says_sockets(const cp_job_statement *said)
{
    if (said->topic == CP_TOPIC_PROVIDER)
        return strncmp(said->value, "tcp", 3) == 0 || strcmp(said->value, "sockets") == 0;
    return said->topic == CP_TOPIC_NETWORK && strcmp(said->value, "Socket") == 0;
}

static void enter(cp_job_roster *r, const cp_job_statement *said)
{
    const cp_log_writer *writers = r->log->writers.items;
    const size_t writer = writers[said->writer].same_as;
    cp_job_process *by = &r->processes[writer];

    by->host = writers[writer].host;
    by->present = true;
    by->has_network |= said->topic == CP_TOPIC_NETWORK;
    by->has_end |=
        said->topic == CP_TOPIC_PROGRESS && strcmp(said->value, CP_PROGRESS_COMPLETE) == 0;
    by->has_id |= said->topic == CP_TOPIC_COMM_ID;
    by->uses_sockets |= cp_job_says_sockets(said);
    if (said->ranks > by->ranks) {
        by->ranks = said->ranks;
        by->rank = said->rank;
    }
    r->entries[r->count++] = (cp_job_entry){said, by};
}

static cp_status number_hosts(cp_job_roster *r, cp_error *err)
{
    cp_job_process **named = (cp_job_process **)calloc(r->process_count + 1, sizeof(void *));

    if (!named)
        return cp_out_of_memory(err);
    for (cp_job_process *at = r->processes; at < r->processes + r->process_count; at++)
        if (at->present && *at->host)
            named[r->named++] = at;
    qsort((void *)named, r->named, sizeof(void *), by_host_name);
    for (size_t i = 0; i < r->named; i++) {
        r->hosts += i == 0 || strcmp(named[i]->host, named[i - 1]->host) != 0;
        named[i]->host_number = r->hosts;
    }
    free((void *)named);
    return CP_OK;
}

/* Other output may cut a line short and go on where it stopped. So if one line alone differs from
 * what two or more processes of its host say, and has no syntax to show that it is whole, it is
 * taken to be torn if it starts as they do or the log has other tears. The entries are of one
 * subject and host, by value. */
static void mark_torn(cp_job_entry *first, const cp_job_entry *end, bool tears)
{
    bool repeated[256] = {false}; /* by the first character of a value */
    bool any = false;

    for (const cp_job_entry *at = first + 1; at < end; at++)
        if (at->said->value == at[-1].said->value)
            any = repeated[(unsigned char)*at->said->value] = true;
    for (cp_job_entry *at = first; at < end; at++) {
        const cp_job_statement *said = at->said;

        if (!said->sealed && said->repeats == 0 &&
            (repeated[(unsigned char)*said->value] || (any && tears)) &&
            (at == first || at[-1].said->value != said->value) &&
            (at + 1 == end || at[1].said->value != said->value))
            at->by = NULL;
    }
}

static void drop_torn(cp_job_roster *r)
{
    static const bool free_text[CP_TOPIC_COUNT] = {
        [CP_TOPIC_VERSION] = true, [CP_TOPIC_SOFTWARE] = true, [CP_TOPIC_DRIVER] = true,
        [CP_TOPIC_NETWORK] = true, [CP_TOPIC_PROVIDER] = true, [CP_TOPIC_TUNER] = true,
        [CP_TOPIC_SETTING] = true};
    cp_job_entry *all_end = r->entries + r->count;
    size_t kept = 0;

    qsort(r->entries, r->count, sizeof *r->entries, by_host_then_value);
    for (cp_job_entry *first = r->entries, *end = first; first < all_end; first = end) {
        while (end < all_end && by_subject(first, end) == 0 &&
               end->by->host_number == first->by->host_number)
            end++;
        if (free_text[first->said->topic] && first->by->host_number)
            mark_torn(first, end, r->torn > 0);
    }
    for (size_t i = 0; i < r->count; i++)
        if (r->entries[i].by)
            r->entries[kept++] = r->entries[i];
    r->torn += r->count - kept;
    r->count = kept;
}

static size_t root_of(cp_job_process *all, size_t at)
{
    while (all[at].job != at)
        at = all[at].job = all[all[at].job].job;
    return at;
}

/* Processes that share a communicator are of one job. The logs are taken to be of several jobs only
 * if several such sets have a rank 0. */
static void find_jobs(cp_job_roster *r)
{
    const cp_job_span ids = cp_job_find(r, CP_TOPIC_COMM_ID, NULL, NULL);
    cp_job_process *all = r->processes;

    for (size_t i = 0; i < r->process_count; i++)
        all[i].job = i;
    for (const cp_job_entry *at = ids.first; at < ids.end; at++) {
        if (at == ids.first || at->said->value != at[-1].said->value)
            continue;

        const size_t a = root_of(all, (size_t)(at->by - all));
        const size_t b = root_of(all, (size_t)(at[-1].by - all));
        const bool a_leads = all[a].ranks && all[a].rank == 0;
        all[a_leads ? b : a].job = a_leads ? a : b;
    }
    for (size_t i = 0; i < r->process_count; i++) {
        all[i].job = root_of(all, i);
        r->jobs += all[i].job == i && all[i].has_id && all[i].rank == 0;
    }
    for (size_t i = 0; i < r->process_count && r->jobs <= 1; i++)
        all[i].job = 0;
}

cp_status cp_job_roster_make(const cp_job_log *log, cp_job_roster *roster, cp_error *err)
{
    *roster = (cp_job_roster){
        .log = log,
        .processes = calloc(log->writers.count + 1, sizeof *roster->processes),
        .process_count = log->writers.count,
        .entries = calloc(log->kept.statements + 1, sizeof *roster->entries),
        .torn = log->kept.torn,
    };
    if (!roster->processes || !roster->entries)
        return cp_out_of_memory(err);
    for (size_t i = 0; i < log->kept.statements; i++)
        enter(roster, &log->statements[i]);

    const cp_status status = number_hosts(roster, err);
    if (status != CP_OK)
        return status;
    drop_torn(roster);
    qsort(roster->entries, roster->count, sizeof *roster->entries, by_value_then_host);
    find_jobs(roster);
    return CP_OK;
}

void cp_job_roster_free(cp_job_roster *roster)
{
    free(roster->processes);
    free(roster->entries);
}

static int against(const cp_job_statement *said, cp_job_topic topic, const char *name,
                   const char *value)
{
    return first_of(CP_ORDER(said->topic, topic), name ? strcmp(said->name, name) : 0,
                    value ? strcmp(said->value, value) : 0, 0);
}

cp_job_span cp_job_find(const cp_job_roster *roster, cp_job_topic topic, const char *name,
                        const char *value)
{
    const cp_job_entry *end = roster->entries + roster->count;
    cp_job_span span = {roster->entries, NULL};

    while (span.first < end && against(span.first->said, topic, name, value) < 0)
        span.first++;
    for (span.end = span.first; span.end < end && !against(span.end->said, topic, name, value);)
        span.end++;
    return span;
}

static bool take(cp_job_span *rest, bool by_value, cp_job_span *taken)
{
    taken->first = rest->first;
    while (rest->first < rest->end && rest->first->said->name == taken->first->said->name &&
           (!by_value || rest->first->said->value == taken->first->said->value))
        rest->first++;
    taken->end = rest->first;
    return cp_job_any(*taken);
}

bool cp_job_next_name(cp_job_span *rest, cp_job_span *taken)
{
    return take(rest, false, taken);
}

bool cp_job_next_value(cp_job_span *rest, cp_job_span *taken)
{
    return take(rest, true, taken);
}

size_t cp_job_count_hosts(cp_job_span span)
{
    size_t count = 0;

    for (const cp_job_entry *at = span.first; at < span.end; at++)
        count += at->by->host_number &&
                 (at == span.first || at->by->host_number != at[-1].by->host_number);
    return count;
}

const cp_job_entry *cp_job_earliest(cp_job_span span)
{
    const cp_job_entry *earliest = span.first;

    for (const cp_job_entry *at = span.first; at < span.end; at++)
        earliest = at->said < earliest->said ? at : earliest;
    return earliest;
}

cp_phrase cp_job_place(const cp_job_statement *said)
{
    const size_t length = strlen(said->file), most = 160;

    return cp_phrase_of("%s%s:%zu", length > most ? "..." : "",
                        said->file + (length > most ? length - most : 0), said->line);
}
