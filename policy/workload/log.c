/* A workload from the lines that NCCL prints with NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=INIT,COLL:
 *
 *   host:7:9 [0] NCCL INFO comm 0x5 rank 0 nRanks 16 nNodes 2 localRanks 8 ...
 *   host:7:9 [0] NCCL INFO AllReduce: opCount 3 ... count 4096 datatype 9 op 0 root 0 comm 0x5
 *       [nranks=16] ...
 *
 * Every rank logs its own calls, so only the process and device of the first call are read. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/lines.h"
#include "base/phrase.h"
#include "base/units.h"
#include "hwdb/logs/facts.h"
#include "hwdb/logs/job/message.h"
#include "hwdb/logs/job/writers.h"
#include "model/nccl/setup.h"
#include "policy/workload/workload.h"

#define MAX_LINE ((size_t)1 << 20)
#define MAX_COMMS 65536 /* announced before the first call, by all ranks together */
#define RARE 8          /* times fewer lines than the true name has */

typedef struct {
    size_t writer;
    char address[24];
    int ranks, per_node;
    int number; /* from 1, in order of first use */
} communicator;

/* What the lines of NCCL_DEBUG_SUBSYS=TUNING say of one algorithm and protocol. */
typedef struct {
    double bytes;
    int channels; /* the most that a call used */
} pick_tally;

typedef struct {
    cp_workload *workload;
    cp_log_writers writers; /* the note of each counts its calls */
    bool chosen;
    size_t writer; /* whose calls are read, once one is chosen */
    communicator comms[MAX_COMMS];
    size_t comm_count;
    int used, unplaced;
    size_t taken, skipped, merged, spliced, nameless;
    cp_workload_call sends; /* to peers 0, 1, 2...; one to every peer makes an all-to-all */

    pick_tally picks[CP_NCCL_ALGORITHM_COUNT][CP_PROTOCOL_COUNT];
    cp_log_facts facts;
} reader;

/* The chosen process may also appear under a name with other output glued to it. */
static bool is_chosen(const reader *r, size_t writer)
{
    if (!r->chosen || writer == r->writer)
        return r->chosen;

    const cp_log_writer *a = &r->writers.items[writer], *b = &r->writers.items[r->writer];
    const size_t fewer = a->lines < b->lines ? a->lines : b->lines;
    return cp_log_writers_resemble(a, b) && (fewer <= 2 || RARE * fewer <= a->lines + b->lines);
}

static communicator *add_comm(reader *r, size_t writer, cp_word address, int ranks)
{
    if (r->comm_count == MAX_COMMS)
        return NULL;

    communicator *comm = &r->comms[r->comm_count++];
    *comm = (communicator){.writer = writer, .ranks = ranks};
    cp_word_copy(address, comm->address, sizeof comm->address);
    return comm;
}

/* The search runs backwards, as a later communicator may reuse an address. */
static communicator *find_comm(reader *r, cp_word address, int ranks)
{
    for (size_t i = r->comm_count; i-- > 0;)
        if (r->comms[i].ranks == ranks && cp_word_is(address, r->comms[i].address) &&
            is_chosen(r, r->comms[i].writer))
            return &r->comms[i];
    return add_comm(r, r->writer, address, ranks);
}

static uint64_t distance(uint64_t a, uint64_t b)
{
    return a > b ? a - b : b - a;
}

/* Once the list is full, a call counts as the nearest size of its kind. */
static void tally(reader *r, const cp_workload_call *call)
{
    cp_workload *w = r->workload;
    cp_workload_call *nearest = NULL;

    if (call->bytes == 0)
        return;
    for (cp_workload_call *at = w->calls; at < w->calls + w->count; at++)
        if (at->collective == call->collective &&
            (!nearest ||
             distance(at->bytes, call->bytes) < distance(nearest->bytes, call->bytes)) &&
            strcmp(at->group, call->group) == 0)
            nearest = at;

    bool same = nearest && nearest->bytes == call->bytes;
    if (!same && w->count < CP_MAX_WORKLOAD_CALLS) {
        w->calls[w->count++] = *call;
    } else if (nearest) {
        nearest->count += call->count;
        r->merged += !same;
    } else {
        r->skipped++;
    }
}

static void end_sends(reader *r)
{
    cp_workload_call *sends = &r->sends;

    if (sends->count == 0)
        return;
    if (sends->count == sends->ranks) {
        sends->collective = CP_ALLTOALL;
        sends->count = 1;
    } else {
        sends->bytes /= (uint64_t)sends->count;
    }
    tally(r, sends);
    sends->count = 0;
}

static void record(reader *r, const cp_workload_call *call, int peer)
{
    bool send = call->collective == CP_SENDRECV;

    if (send && peer > 0 && peer == r->sends.count && strcmp(call->group, r->sends.group) == 0) {
        r->sends.bytes += call->bytes;
        r->sends.count++;
        return;
    }
    end_sends(r);
    if (send && peer == 0)
        r->sends = *call;
    else
        tally(r, call);
}

static void take_call(reader *r, const cp_logged_call *logged)
{
    cp_workload_call call = {.collective = logged->collective,
                             .bytes = logged->bytes,
                             .count = 1,
                             .stride = 1,
                             .ranks = logged->ranks};
    communicator *comm = find_comm(r, logged->comm, logged->ranks);

    if (!comm) {
        r->skipped++;
        return;
    }
    if (!comm->number) {
        comm->number = ++r->used;
        r->unplaced += !comm->per_node;
    }
    call.per_node = comm->per_node;
    (void)snprintf(call.group, sizeof call.group, "comm %d", comm->number);
    record(r, &call, logged->peer);
}

/* Calls that name no process are read only while the log has no others. */
static void choose(reader *r, size_t writer)
{
    const cp_log_writer *all = r->writers.items;

    if (r->chosen && !all[r->writer].pid && all[writer].pid) {
        for (size_t i = 0; i < r->comm_count; i++)
            r->comms[i].number = 0;
        r->workload->count = r->taken = r->skipped = r->merged = 0;
        r->sends.count = r->used = r->unplaced = 0;
        r->chosen = false;
    }
    if (!r->chosen || (is_chosen(r, writer) && all[writer].lines > all[r->writer].lines))
        r->writer = writer;
    r->chosen = true;
}

/* Reads "AllReduce: 1024 Bytes -> Algo RING proto LL channel{Lo..Hi}={0..3}". */
static void read_pick(reader *r, const char *text)
{
    cp_words words;
    uint64_t bytes = 0;

    cp_split_words(text, strlen(text), &words);

    const size_t at = cp_find_word(&words, "Algo");
    if (at < 3 || at + 3 >= words.count || !cp_word_count(words.at[at - 3], &bytes))
        return;

    const int algorithm = cp_logged_choice_number(words.at[at + 1], true);
    const int protocol = cp_logged_choice_number(words.at[at + 3], false);
    const char *range = strstr(text, "={");
    if (algorithm < 0 || algorithm >= CP_NCCL_ALGORITHM_COUNT || protocol < 0)
        return;

    pick_tally *pick = &r->picks[algorithm][protocol];
    const int channels = range ? cp_count_after(range, "..") - cp_count_after(range, "{") + 1 : 0;
    pick->bytes += (double)bytes;
    pick->channels = channels > pick->channels ? channels : pick->channels;
}

static void read_setup(reader *r, size_t writer, const char *text, size_t line)
{
    const int per_node = cp_count_after(text, " localRanks ");

    if (strstr(text, " Bytes -> Algo ")) {
        read_pick(r, text);
    } else if (per_node <= 0) {
        cp_log_facts_read(&r->facts, text, line);
    } else if (!r->chosen || is_chosen(r, writer)) {
        const char *address = text + strcspn(text, " ") + 1;
        communicator *comm = add_comm(r, writer, (cp_word){address, strcspn(address, " ")},
                                      cp_count_after(text, " nRanks "));

        if (comm)
            comm->per_node = per_node;
    }
}

static cp_status read_line(reader *r, const char *line, size_t number, cp_error *err)
{
    const char *rest = line;
    cp_nccl_message message;
    bool spliced = false;

    while (cp_next_nccl_message(&rest, &message)) {
        cp_logged_call call;
        const cp_call_reading reading = cp_read_logged_call(message.text, &call);
        size_t writer = 0;
        const cp_status status = cp_log_writers_add(&r->writers, message.host, message.pid,
                                                    message.device, &writer, err);

        if (status != CP_OK)
            return status;
        spliced |= message.torn;
        if (reading == CP_CALL_NONE && !message.torn)
            read_setup(r, writer, message.text, number);
        if (reading == CP_CALL_NONE || reading == CP_CALL_IDLE)
            continue;
        r->writers.items[writer].note++;
        if (!spliced)
            choose(r, writer);
        if (!is_chosen(r, writer))
            continue;
        r->taken++;
        if (reading == CP_CALL_READ)
            take_call(r, &call);
        else
            r->skipped++;
    }
    r->spliced += spliced;
    r->nameless += rest == line && strstr(line, "[nranks=");
    return CP_OK;
}

static void say(cp_workload *workload, const char *text)
{
    cp_append(workload->caveat, CP_TEXT_SIZE, "; ", "%s", text);
}

void cp_workload_note_count(cp_workload *workload, size_t count, const char *what)
{
    if (count)
        say(workload, cp_phrase_of("%s: %zu", what, count).text);
}

/* Only now is it known which names were the chosen process's. */
static void note_losses(reader *r)
{
    const cp_log_writer *all = r->writers.items;
    size_t own = 0, most = 0;

    cp_log_writers_settle(&r->writers);
    r->writer = all[r->writer].same_as;
    for (size_t i = 0; i < r->writers.count; i++) {
        if (all[i].same_as == r->writer)
            own += all[i].note;
        else if (!all[i].pid && all[r->writer].pid)
            r->nameless += all[i].note;
        else if (all[i].note > most)
            most = all[i].note;
    }
    cp_workload_note_count(r->workload, r->skipped + (own > r->taken ? own - r->taken : 0),
                           "calls left out as unreadable or not modelled");
    cp_workload_note_count(r->workload, r->spliced,
                           "lines where two ranks' output is spliced, which may hide calls");
    cp_workload_note_count(r->workload, r->nameless,
                           "calls left out as a torn line names no process");
    cp_workload_note_count(r->workload, r->merged,
                           "calls counted at the nearest size, as there are too many sizes");
    if (most > 2 * r->taken)
        say(r->workload,
            cp_phrase_of("another process logged %zu calls, against the %zu that were read", most,
                         r->taken)
                .text);
}

/* The workload is only the calls, so what the job made of them would otherwise be lost. */
static void note_what_ran(const reader *r)
{
    const pick_tally *most = &r->picks[0][0];
    cp_phrase ran = {""};
    bool crosses_nodes = false;

    for (int algorithm = 0; algorithm < CP_NCCL_ALGORITHM_COUNT; algorithm++) {
        for (int protocol = 0; protocol < CP_PROTOCOL_COUNT; protocol++) {
            const pick_tally *pick = &r->picks[algorithm][protocol];

            if (pick->bytes == 0 || pick->bytes < most->bytes)
                continue;
            most = pick;
            ran = cp_phrase_of(" mostly %s/%s", cp_nccl_choice_name(true, algorithm),
                               cp_nccl_choice_name(false, protocol));
        }
    }
    if (most->channels > 0)
        ran = cp_phrase_of("%s on %s", ran.text, cp_counted(most->channels, "channel").text);
    for (const cp_workload_call *at = r->workload->calls;
         at < r->workload->calls + r->workload->count; at++)
        crosses_nodes |= at->per_node && at->per_node < at->ranks;
    if (crosses_nodes && r->facts.excerpts[CP_LOGGED_SOCKETS].line)
        ran = cp_phrase_of("%s over TCP sockets", ran.text);
    for (cp_log_fact set = CP_SET_ALGO, said = 0; set <= CP_SET_NVLS_ENABLE; set++)
        if (r->facts.excerpts[set].line)
            ran = cp_phrase_of("%s%s %.40s", ran.text, said++ ? "" : " with",
                               r->facts.excerpts[set].text);
    if (*ran.text)
        say(r->workload,
            cp_phrase_of("the job itself ran%s, which the modelled times do not assume", ran.text)
                .text);
}

static void describe(reader *r)
{
    cp_workload_note_count(
        r->workload, (size_t)r->unplaced,
        "communicators with no INIT line, whose ranks are taken to be neighbours");
    note_losses(r);
    note_what_ran(r);

    const cp_log_writer *writer = &r->writers.items[r->writer];
    (void)snprintf(r->workload->description, CP_TEXT_SIZE, "the calls of %s:%d [%d]", writer->host,
                   writer->pid, writer->device);
}

cp_status cp_workload_read_log(const char *path, cp_workload *workload, cp_error *err)
{
    reader *r = calloc(1, sizeof *r);
    cp_lines *lines = NULL;
    char *line = NULL;
    size_t length = 0;

    if (!r)
        return cp_out_of_memory(err);
    r->workload = workload;

    cp_status status = cp_lines_open(path, MAX_LINE, &lines, err);
    while (status == CP_OK && (status = cp_lines_next(lines, &line, &length, err)) == CP_OK &&
           line) {
        cp_clean_line(line, length);
        status = read_line(r, line, cp_lines_number(lines), err);
        if (status != CP_OK)
            status =
                cp_fail_at(err, status, "%s:%zu", cp_lines_name(lines), cp_lines_number(lines));
    }
    end_sends(r);
    if (status == CP_OK && workload->count == 0)
        status = cp_fail(err, CP_ERR_INPUT,
                         "%s: found no collectives; expected a log made with NCCL_DEBUG=INFO "
                         "NCCL_DEBUG_SUBSYS=INIT,COLL, or a workload file named *.yaml",
                         cp_lines_name(lines));
    workload->logged = true;
    if (status == CP_OK && r->writers.items)
        describe(r);
    cp_lines_close(lines);
    cp_log_writers_free(&r->writers);
    free(r);
    return status;
}

void cp_workload_settle_log(cp_workload *workload, int node_size, int steps)
{
    for (size_t i = 0; i < workload->count; i++) {
        cp_workload_call *call = &workload->calls[i];

        call->count /= steps;
        if (call->per_node && call->per_node < call->ranks && call->per_node < node_size)
            call->stride = node_size / call->per_node;
    }
}
