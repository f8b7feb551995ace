/* NCCL Inspector's lines (plugins/profiler/inspector in NCCL), one for each finished call:
 *
 *   {"header": {"id": "0x7f", "rank": 2, "n_ranks": 8, "nnodes": 1},
 *    "metadata": {"hostname": "a", "pid": 7},
 *    "coll_perf": {"coll": "AllReduce", "coll_sn": 5, "coll_msg_size_bytes": 4096, ...}}
 *
 * Later versions add "p2p_perf", then the algorithm and the protocol. In the newest, a line of
 * "dump_stats" has the header and the metadata, and they hold for the lines that follow it. */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/units.h"
#include "hwdb/traces/json.h"
#include "hwdb/traces/store.h"

#define MAX_RANKS_IN_PROCESS 128

enum {
    HEADER = 1,
    ID,
    COMM_NAME,
    RANK,
    RANKS,
    NODES,
    METADATA,
    HOST,
    PID,
    COLL,
    COLL_NAME,
    COLL_SEQUENCE,
    COLL_BYTES,
    COLL_US,
    COLL_CLOCK,
    ALGORITHM,
    PROTOCOL,
    P2P,
    P2P_NAME,
    P2P_BYTES,
    P2P_US,
    P2P_CLOCK,
    PLACES
};

static const cp_json_place places[PLACES] = {
    [HEADER] = {"header", CP_JSON_ROOT, false},
    [ID] = {"id", HEADER, false},
    [COMM_NAME] = {"comm_name", HEADER, false},
    [RANK] = {"rank", HEADER, false},
    [RANKS] = {"n_ranks", HEADER, false},
    [NODES] = {"nnodes", HEADER, false},
    [METADATA] = {"metadata", CP_JSON_ROOT, false},
    [HOST] = {"hostname", METADATA, false},
    [PID] = {"pid", METADATA, false},
    [COLL] = {"coll_perf", CP_JSON_ROOT, false},
    [COLL_NAME] = {"coll", COLL, false},
    [COLL_SEQUENCE] = {"coll_sn", COLL, false},
    [COLL_BYTES] = {"coll_msg_size_bytes", COLL, false},
    [COLL_US] = {"coll_exec_time_us", COLL, false},
    [COLL_CLOCK] = {"coll_timing_source", COLL, false},
    [ALGORITHM] = {"coll_algo", COLL, false},
    [PROTOCOL] = {"coll_proto", COLL, false},
    [P2P] = {"p2p_perf", CP_JSON_ROOT, false},
    [P2P_NAME] = {"p2p", P2P, false},
    [P2P_BYTES] = {"p2p_msg_size_bytes", P2P, false},
    [P2P_US] = {"p2p_exec_time_us", P2P, false},
    [P2P_CLOCK] = {"p2p_timing_source", P2P, false},
};

typedef struct {
    const char *path;
    cp_traces *traces;
    cp_json_values values;
    int process, group, member; /* of the last header; the group is -1 before the first */
} reader;

/* A process that drives several GPUs has a rank of the communicator for each. They become several
 * processes here. */
static cp_status find_process(reader *r, int rank, int pid, cp_error *err)
{
    cp_traces *t = r->traces;
    char host[CP_NAME_SIZE];

    cp_json_copy(&r->values, HOST, host, sizeof host);
    for (int slot = 0; slot < MAX_RANKS_IN_PROCESS; slot++) {
        cp_status status = cp_traces_process(t, r->path, host, pid, slot, &r->process, err);

        if (status == CP_OK)
            status = cp_traces_member(t, r->process, r->group, &r->member, err);
        if (status != CP_OK)
            return status;
        t->processes[r->process].pid = pid;
        if (t->members[r->member].rank < 0)
            t->members[r->member].rank = rank;
        if (t->members[r->member].rank == rank)
            return CP_OK;
    }
    return cp_fail(err, CP_ERR_INPUT, "more than the limit of %d ranks in one process",
                   MAX_RANKS_IN_PROCESS);
}

static cp_status read_header(reader *r, cp_error *err)
{
    const cp_json_values *v = &r->values;
    cp_trace_group group = {0};
    int64_t rank = 0, ranks = 0;
    int pid = -1;

    if (cp_json_whole(v, RANKS, 1, CP_MAX_TRACE_RANKS, &ranks, err) ||
        cp_json_whole(v, RANK, 0, ranks - 1, &rank, err) ||
        cp_json_optional_int(v, NODES, 0, (int)ranks, &group.nodes, err) ||
        cp_json_optional_int(v, PID, 0, INT_MAX, &pid, err))
        return CP_ERR_INPUT;
    group.ranks = (int)ranks;
    cp_json_copy(v, ID, group.name, sizeof group.name);
    if (strcmp(cp_json_text(v, COMM_NAME), "unknown") != 0)
        cp_json_copy(v, COMM_NAME, group.description, sizeof group.description);

    const cp_status status = cp_traces_group(r->traces, &group, &r->group, err);
    return status == CP_OK ? find_process(r, (int)rank, pid, err) : status;
}

static void copy_pick(const cp_json_values *values, int place, char word[CP_TRACE_WORD_SIZE])
{
    if (strcmp(cp_json_text(values, place), "unknown") != 0)
        cp_json_copy(values, place, word, CP_TRACE_WORD_SIZE);
    for (char *at = word; *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at = (char)(*at - 'A' + 'a');
}

/* The source "collective_cpu" times only the enqueueing, and 0 means that the timing failed. */
static cp_status read_time(const reader *r, int place, int clock, double *us, cp_error *err)
{
    if (cp_json_number(&r->values, place, 0, CP_MAX_TRACE_US, us, err) != CP_OK)
        return CP_ERR_INPUT;
    if (*us == 0 || strcmp(cp_json_text(&r->values, clock), "collective_cpu") == 0)
        *us = NAN;
    return CP_OK;
}

static cp_collective collective_named(const char *name)
{
    static const char *const names[] = {[CP_ALLREDUCE] = "AllReduce",
                                        [CP_ALLGATHER] = "AllGather",
                                        [CP_REDUCESCATTER] = "ReduceScatter",
                                        [CP_BROADCAST] = "Broadcast",
                                        [CP_REDUCE] = "Reduce"};

    for (size_t i = 0; i < CP_COUNT(names); i++)
        if (strcmp(name, names[i]) == 0)
            return (cp_collective)i;
    return CP_COLLECTIVE_COUNT;
}

/* Inspector passes over small calls, and those that its buffer has no room for. They leave gaps in
 * the sequence, unless they only come late. */
static void count_gap(reader *r, cp_collective collective, int64_t sequence)
{
    int64_t *next = &r->traces->members[r->member].next_sequence[collective];

    if (sequence >= *next) {
        r->traces->dropped += (size_t)(sequence - *next);
        *next = sequence + 1;
    } else if (r->traces->dropped > 0) {
        r->traces->dropped--;
    }
}

/* Inspector gives one rank's share of an all-gather or a reduce-scatter, and NCCL numbers each
 * collective apart from the others. */
static cp_status read_collective(reader *r, cp_error *err)
{
    const cp_json_values *v = &r->values;
    cp_trace_kind like = {.group = r->group,
                          .collective = collective_named(cp_json_text(v, COLL_NAME))};
    const bool shares = like.collective == CP_ALLGATHER || like.collective == CP_REDUCESCATTER;
    const int64_t scale = shares ? r->traces->groups[r->group].ranks : 1;
    int64_t bytes = 0, sequence = 0;
    double us = 0;
    int kind = 0;

    if (like.collective == CP_COLLECTIVE_COUNT) {
        r->traces->unmodelled++;
        return CP_OK;
    }
    if (cp_json_whole(v, COLL_BYTES, 0, (int64_t)CP_MAX_SIZE / scale, &bytes, err) ||
        cp_json_whole(v, COLL_SEQUENCE, 0, CP_MAX_TRACE_SEQUENCE, &sequence, err) ||
        read_time(r, COLL_US, COLL_CLOCK, &us, err))
        return CP_ERR_INPUT;
    count_gap(r, like.collective, sequence);
    like.bytes = (uint64_t)(bytes * scale);
    copy_pick(v, ALGORITHM, like.algorithm);
    copy_pick(v, PROTOCOL, like.protocol);

    const cp_status status = cp_traces_count(r->traces, &like, us, &kind, err);
    if (status != CP_OK || isnan(us))
        return status;
    return cp_traces_sample(r->traces,
                            (cp_trace_call){(uint64_t)sequence,
                                            cp_trace_series(r->group, like.collective), kind,
                                            r->process, (float)us},
                            err);
}

static cp_status read_send(reader *r, cp_error *err)
{
    cp_trace_kind like = {.group = r->group, .collective = CP_SENDRECV};
    int64_t bytes = 0;
    double us = 0;
    int kind = 0;

    if (strcmp(cp_json_text(&r->values, P2P_NAME), "Recv") == 0)
        return CP_OK;
    if (cp_json_whole(&r->values, P2P_BYTES, 0, (int64_t)CP_MAX_SIZE, &bytes, err) ||
        read_time(r, P2P_US, P2P_CLOCK, &us, err))
        return CP_ERR_INPUT;
    like.bytes = (uint64_t)bytes;
    return cp_traces_count(r->traces, &like, us, &kind, err);
}

static cp_status read_line(reader *r, cp_error *err)
{
    const cp_json_values *v = &r->values;
    const bool collective = cp_json_has(v, COLL_NAME) || cp_json_has(v, COLL_BYTES);
    const cp_status status =
        cp_json_has(v, ID) || cp_json_has(v, RANKS) ? read_header(r, err) : CP_OK;
    if (status != CP_OK || !(collective || cp_json_has(v, P2P_NAME)))
        return status;
    if (r->group < 0)
        return cp_fail(err, CP_ERR_INPUT, "a call comes before any 'header' that names its group");
    if (r->traces->groups[r->group].ranks == 1)
        return CP_OK;
    return collective ? read_collective(r, err) : read_send(r, err);
}

static cp_status take(void *context, int place, const char *text, size_t length, cp_error *err)
{
    reader *r = context;
    const cp_status status = read_line(r, err);

    (void)place, (void)text, (void)length;
    r->values.present = 0;
    return status;
}

/* Inspector does not know a process's rank in the job, so that in the largest group stands in. */
static void name_ranks(cp_traces *t)
{
    const bool spans_job = (size_t)t->world >= t->process_count;

    for (size_t i = 0; i < t->process_count; i++)
        t->processes[i].rank = -1;
    for (size_t i = t->member_count; spans_job && i-- > 0;)
        if (t->groups[t->members[i].group].ranks == t->world)
            t->processes[t->members[i].process].rank = t->members[i].rank;
}

cp_status cp_read_inspector(const cp_trace_file *file, cp_traces *traces, cp_error *err)
{
    const cp_json_schema schema = {places, PLACES, take, &traces->cut_short};
    reader r = {.path = file->path, .traces = traces, .group = -1};
    const cp_status status = cp_json_stream(file, &schema, &r.values, &r, err);

    if (status == CP_OK && r.group < 0)
        return cp_fail(err, CP_ERR_INPUT, "%s: found no whole line with a 'header'",
                       cp_file_name(file->path));
    if (status == CP_OK)
        name_ranks(traces);
    return status;
}
