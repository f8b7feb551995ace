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

#include "base/dtype.h"
#include "base/lines.h"
#include "base/units.h"
#include "hwdb/logs/words.h"
#include "policy/workload/workload.h"

#define MARK " NCCL INFO "
#define MAX_LINE ((size_t)1 << 20)
#define MAX_COMMS 65536 /* announced before the first call, by all ranks together */
#define WHO_SIZE 128

typedef struct {
    char who[WHO_SIZE], address[24];
    int ranks, per_node;
    int number; /* from 1, in order of first use */
} communicator;

typedef struct {
    cp_workload *workload;
    char who[WHO_SIZE]; /* "host:pid [device]" */
    communicator *comms;
    size_t comm_count;
    int used, unplaced;
    size_t skipped, merged;
    cp_workload_call sends; /* to peers 0, 1, 2...; one to every peer makes an all-to-all */
} reader;

static void name_writer(const char *line, const char *mark, char *who)
{
    cp_words words;

    cp_split_words(line, (size_t)(mark - line), &words);

    cp_word process = words.count > 1 ? words.at[words.count - 2] : (cp_word){"", 0};
    cp_word device = words.count > 0 ? words.at[words.count - 1] : (cp_word){"", 0};
    while (process.length > 0 && process.text[process.length - 1] != ':')
        process.length--; /* the thread differs between the forward and the backward pass */
    (void)snprintf(who, WHO_SIZE, "%.*s %.*s", (int)process.length - (process.length > 0),
                   process.text, (int)device.length, device.text);
}

static cp_word after(const cp_words *words, const char *label)
{
    size_t at = cp_find_word(words, label) + 1;

    return at < words->count ? words->at[at] : (cp_word){"", 0};
}

static communicator *add_comm(reader *r, const char *who, cp_word address, int ranks)
{
    if (r->comm_count == MAX_COMMS)
        return NULL;

    communicator *comm = &r->comms[r->comm_count++];
    (void)snprintf(comm->who, WHO_SIZE, "%s", who);
    cp_word_copy(address, comm->address, sizeof comm->address);
    comm->ranks = ranks;
    return comm;
}

/* The search runs backwards, as a later communicator may reuse an address. */
static communicator *find_comm(reader *r, cp_word address, int ranks)
{
    for (size_t i = r->comm_count; i-- > 0;)
        if (r->comms[i].ranks == ranks && cp_word_is(address, r->comms[i].address) &&
            strcmp(r->comms[i].who, r->who) == 0)
            return &r->comms[i];
    return add_comm(r, r->who, address, ranks);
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

/* Returns false for a call that is cut short or is of no collective that we model. */
static bool read_call(reader *r, const char *text, const cp_words *words)
{
    /* These are in the order of ncclDataType_t. */
    static const cp_dtype types[] = {CP_INT8, CP_INT8, CP_INT32, CP_INT32, CP_INT64, CP_INT64,
                                     CP_FP16, CP_FP32, CP_FP64,  CP_BF16,  CP_FP8,   CP_FP8};
    cp_workload_call call = {.count = 1, .stride = 1, .ranks = cp_count_after(text, "[nranks=")};
    char name[CP_NAME_SIZE];
    uint64_t type = 0;
    cp_error unused;

    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(text, ":"), text);
    if (strcmp(name, "Recv") == 0 || (call.ranks == 1 && strstr(text, "[nranks=1]")))
        return true;
    if (cp_parse_collective(strcmp(name, "Send") == 0 ? "sendrecv" : name, &call.collective,
                            &unused) != CP_OK ||
        call.ranks < 2 || call.ranks > CP_MAX_DEGREE || !strstr(text, "] stream") ||
        !cp_word_count(after(words, "count"), &call.bytes) ||
        !cp_word_count(after(words, "datatype"), &type) || type >= CP_COUNT(types))
        return false;

    bool per_rank = call.collective == CP_ALLGATHER || call.collective == CP_REDUCESCATTER ||
                    call.collective == CP_ALLTOALL;
    uint64_t scale = (uint64_t)cp_dtypes[types[type]].bytes * (per_rank ? (uint64_t)call.ranks : 1);
    communicator *comm = find_comm(r, after(words, "comm"), call.ranks);
    if (!comm || call.bytes > CP_MAX_SIZE / scale)
        return false;
    if (!comm->number) {
        comm->number = ++r->used;
        r->unplaced += !comm->per_node;
    }
    call.bytes *= scale;
    call.per_node = comm->per_node;
    (void)snprintf(call.group, sizeof call.group, "comm %d", comm->number);
    record(r, &call, cp_count_after(text, " root "));
    return true;
}

static void read_line(reader *r, char *line, size_t length)
{
    char who[WHO_SIZE];
    cp_words words;

    cp_clean_line(line, length);
    const char *mark = strstr(line, MARK);
    bool call = mark && strstr(mark, ": opCount ");
    if (!call && !(mark && strstr(mark, " localRanks ")))
        return;
    name_writer(line, mark, who);
    if (call && !*r->who)
        memcpy(r->who, who, WHO_SIZE);
    if (*r->who && strcmp(who, r->who) != 0)
        return;

    const char *text = mark + strlen(MARK);
    cp_split_words(text, strlen(text), &words);
    if (call) {
        r->skipped += !read_call(r, text, &words);
        return;
    }
    communicator *comm = add_comm(r, who, after(&words, "comm"), cp_count_after(text, " nRanks "));
    int per_node = cp_count_after(text, " localRanks ");
    if (comm && per_node > 0)
        comm->per_node = per_node;
}

static void note(cp_workload *workload, size_t count, const char *what)
{
    size_t used = strlen(workload->caveat);

    if (count)
        (void)snprintf(workload->caveat + used, CP_TEXT_SIZE - used, "%s%s: %zu", used ? "; " : "",
                       what, count);
}

cp_status cp_workload_read_log(const char *path, cp_workload *workload, cp_error *err)
{
    reader r = {.workload = workload, .comms = calloc(MAX_COMMS, sizeof *r.comms)};
    cp_lines *lines = NULL;
    char *line = NULL;
    size_t length = 0;

    if (!r.comms)
        return cp_out_of_memory(err);

    cp_status status = cp_lines_open(path, MAX_LINE, &lines, err);
    while (status == CP_OK && (status = cp_lines_next(lines, &line, &length, err)) == CP_OK && line)
        read_line(&r, line, length);
    end_sends(&r);
    if (status == CP_OK && workload->count == 0)
        status = cp_fail(err, CP_ERR_INPUT,
                         "%s: found no collectives; expected a log made with NCCL_DEBUG=INFO "
                         "NCCL_DEBUG_SUBSYS=INIT,COLL, or a workload file named *.yaml",
                         cp_lines_name(lines));
    workload->logged = true;
    (void)snprintf(workload->description, CP_TEXT_SIZE, "the calls of %s", r.who);
    note(workload, (size_t)r.unplaced,
         "communicators with no INIT line, whose ranks are taken to be neighbours");
    note(workload, r.skipped, "calls left out as unreadable or not modelled");
    note(workload, r.merged, "calls counted at the nearest size, as there are too many sizes");
    cp_lines_close(lines);
    free(r.comms);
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
