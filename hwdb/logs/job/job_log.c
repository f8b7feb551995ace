#include "hwdb/logs/job/job_log.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include "base/array.h"
#include "base/units.h"

#define QUOTE_SIZE 256
#define MOST_OF_A_TOPIC 64 /* statements by one process */
#define MOST_COMM_IDS 4    /* of one process; they serve only to tell jobs apart */

typedef struct {
    cp_job_log *log;
    const char *file, *text;
    size_t line, writer;
} source;

/* Returns the log's one copy of a text, or NULL if memory is short. */
static const char *intern(cp_job_log *log, const char *text)
{
    if (!log->texts)
        log->texts = json_object();

    void *found = json_object_iter_at(log->texts, text);
    if (!found && json_object_set_new_nocheck(log->texts, text, json_null()) == 0)
        found = json_object_iter_at(log->texts, text);
    return json_object_iter_key(found);
}

/* What is kept may be printed, so it is cut short and has only plain characters. */
static void make_plain(const char *text, char *plain, size_t size)
{
    size_t length = 0;

    for (; text[length] && length + 1 < size; length++)
        plain[length] = (char)(text[length] >= ' ' && text[length] <= '~' ? text[length] : '?');
    plain[length] = '\0';
}

/* Returns false if the writer has said this already, or as much on its topic as is kept. */
static bool is_news(const source *s, const cp_job_claim *claim)
{
    size_t others = 0;

    for (size_t at = s->log->writers.items[s->writer].note; at;) {
        cp_job_statement *said = &s->log->statements[at - 1];

        at = said->previous;
        if (said->topic != claim->topic)
            continue;
        if (strcmp(said->value, claim->value) == 0 && strcmp(said->name, claim->name) == 0) {
            said->repeats++;
            return false;
        }
        others++;
    }
    return others < (claim->topic == CP_TOPIC_COMM_ID ? MOST_COMM_IDS : MOST_OF_A_TOPIC);
}

/* A process that goes on to set up a communicator has recovered from its errors. */
static void forgive_failures(const source *s)
{
    for (size_t at = s->log->writers.items[s->writer].note; at;) {
        cp_job_statement *said = &s->log->statements[at - 1];

        if (said->topic == CP_TOPIC_FAILURE && !*said->name)
            said->topic = CP_TOPIC_WARNING;
        at = said->previous;
    }
}

static cp_status add_claim(const source *s, cp_job_claim *claim, cp_error *err)
{
    cp_job_log *log = s->log;
    size_t *newest = &log->writers.items[s->writer].note;
    char quote[QUOTE_SIZE] = "";

    make_plain(claim->name, claim->name, sizeof claim->name);
    make_plain(claim->value, claim->value, sizeof claim->value);
    if (claim->topic == CP_TOPIC_PROGRESS && strcmp(claim->value, CP_PROGRESS_COMPLETE) == 0)
        forgive_failures(s);
    if (!is_news(s, claim))
        return CP_OK;
    if (log->tally.statements == CP_MAX_JOB_STATEMENTS)
        return cp_fail(err, CP_ERR_INPUT, "more than the limit of %d different statements",
                       CP_MAX_JOB_STATEMENTS);
    /* These lines differ in every process, and are never quoted. */
    if (claim->topic != CP_TOPIC_SHAPE && claim->topic != CP_TOPIC_COMM_ID)
        make_plain(s->text, quote, sizeof quote);

    const cp_job_statement made = {claim->topic,
                                   claim->sealed,
                                   claim->rank,
                                   claim->ranks,
                                   claim->nodes,
                                   intern(log, claim->name),
                                   intern(log, claim->value),
                                   intern(log, quote),
                                   intern(log, s->file),
                                   s->line,
                                   0,
                                   s->writer,
                                   *newest};
    if (!made.name || !made.value || !made.text || !made.file ||
        !CP_RESERVE(log->statements, log->capacity, log->tally.statements + 1))
        return cp_out_of_memory(err);
    log->statements[log->tally.statements++] = made;
    *newest = log->tally.statements;
    return CP_OK;
}

static cp_status add_claims(const source *s, cp_job_claims *claims, cp_error *err)
{
    cp_status status = CP_OK;

    for (size_t i = 0; i < claims->count && status == CP_OK; i++)
        status = add_claim(s, &claims->items[i], err);
    return status;
}

static int nodes_of(const source *s, const cp_logged_call *call)
{
    for (size_t at = s->log->writers.items[s->writer].note; at;) {
        const cp_job_statement *said = &s->log->statements[at - 1];

        if (said->nodes && said->ranks == call->ranks && cp_word_is(call->comm, said->name))
            return said->nodes;
        at = said->previous;
    }
    return 0;
}

/* A call's latency is worth about a mebibyte. */
static double volume(const cp_job_call *call)
{
    return call->count * (double)(call->bytes + CP_MIB);
}

static void count_call(cp_job_tally *tally, const cp_logged_call *call, int nodes)
{
    const cp_job_call made = {call->collective, call->bytes, call->ranks, nodes, 1};
    cp_job_call *least = tally->calls;

    for (cp_job_call *at = tally->calls; at < tally->calls + tally->call_count; at++) {
        if (at->bytes == made.bytes && at->collective == made.collective &&
            at->ranks == made.ranks && at->nodes == nodes) {
            at->count++;
            return;
        }
        least = volume(at) < volume(least) ? at : least;
    }
    *(tally->call_count < CP_MAX_JOB_CALLS ? &tally->calls[tally->call_count++] : least) = made;
}

static cp_status read_message(source *s, const cp_nccl_message *message, cp_error *err)
{
    cp_job_tally *tally = &s->log->tally;
    cp_job_claims claims;
    cp_logged_call call;

    tally->messages++;
    tally->torn += message->torn;
    tally->thinned |= message->thinned;
    if (message->torn)
        return CP_OK;

    /* Without a pid, only the file tells whose line it is. */
    const cp_status status =
        cp_log_writers_add(&s->log->writers, message->host, message->pid,
                           message->pid ? 0 : (int)s->log->files, &s->writer, err);
    if (status != CP_OK)
        return status;

    const cp_call_reading reading = cp_read_logged_call(message->text, &call);
    if (reading == CP_CALL_READ && call.bytes > 0)
        count_call(tally, &call, nodes_of(s, &call));
    if (reading != CP_CALL_NONE)
        return CP_OK;
    claims.count = 0;
    cp_claims_of_message(message, &claims);
    s->text = message->text;
    return add_claims(s, &claims, err);
}

/* Such a line names no process. Each version gets a writer of its own, so that they can be
 * compared.
 */
static cp_status read_bare_line(source *s, const char *line, cp_error *err)
{
    cp_job_claims claims;

    claims.count = 0;
    s->text = cp_claims_of_line(line, &claims);
    if (claims.count == 0)
        return CP_OK;

    const bool version = claims.items->topic == CP_TOPIC_VERSION;
    const cp_status status = cp_log_writers_add(&s->log->writers, (cp_word){"", 0},
                                                version ? -(int)(s->line % INT_MAX) : 0,
                                                (int)s->log->files, &s->writer, err);
    s->log->tally.messages++;
    return status == CP_OK ? add_claims(s, &claims, err) : status;
}

cp_status cp_job_log_read_line(cp_job_log *log, const char *file, size_t number, const char *line,
                               cp_error *err)
{
    source s = {.log = log, .file = file, .line = number};
    const char *rest = line;
    cp_nccl_message message;
    cp_status status = CP_OK;

    while (status == CP_OK && cp_next_nccl_message(&rest, &message))
        status = read_message(&s, &message, err);
    if (rest == line)
        status = read_bare_line(&s, line, err);
    return status == CP_OK ? CP_OK : cp_fail_at(err, status, "%s:%zu", file, number);
}

bool cp_job_log_has_news(const cp_job_log *log)
{
    return log->tally.messages > log->kept.messages;
}

cp_status cp_job_log_keep_file(cp_job_log *log, const char *file, cp_error *err)
{
    log->kept = log->tally;
    if (log->files++ == 0)
        log->first_file = intern(log, file);
    return log->first_file ? CP_OK : cp_out_of_memory(err);
}

void cp_job_log_drop_file(cp_job_log *log)
{
    for (size_t i = log->tally.statements; i-- > log->kept.statements;)
        log->writers.items[log->statements[i].writer].note = log->statements[i].previous;
    log->tally = log->kept;
}

void cp_job_log_free(cp_job_log *log)
{
    free(log->statements);
    cp_log_writers_free(&log->writers);
    json_decref(log->texts);
    memset(log, 0, sizeof *log);
}
