/* One rank's dump of PyTorch's flight recorder (torch/csrc/distributed/c10d/FlightRecorder*):
 *
 *   {"entries": [{"record_id": 0, "process_group": ["0", "default_pg"], "collective_seq_id": 1,
 *                 "profiling_name": "nccl:all_reduce", "input_sizes": [[1024]],
 *                 "input_dtypes": ["Float"], "state": "completed", "duration_ms": 0.1, ...}],
 *    "pg_config": {"0": {"name": "0", "ranks": "[0, 1]"}}}
 *
 * The groups are described after the entries, so those are held until the end. A dump does not say
 * whose it is; PyTorch puts the rank in the file's name. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/file.h"
#include "hwdb/traces/store.h"
#include "hwdb/traces/torch.h"

#define MAX_ENTRIES 250000 /* the newest are kept, as the recorder itself does */
#define MAX_GROUPS 1024
#define DIGITS "0123456789"

enum {
    RANK = 1,
    LIBRARY,
    OLD_LIBRARY,
    STATUSES,
    STATUS,
    LAST_ENQUEUED,
    CONFIGS,
    CONFIG,
    CONFIG_NAME,
    CONFIG_RANKS,
    ENTRIES,
    ENTRY,
    RECORD,
    GROUP,
    GROUP_WORD,
    SEQUENCE,
    OLD_SEQUENCE,
    NAME,
    STATE,
    RETIRED,
    CREATED,
    DURATION,
    INPUTS,
    INPUT,
    INPUT_EXTENT,
    OUTPUTS,
    OUTPUT,
    OUTPUT_EXTENT,
    TYPES,
    TYPE,
    PLACES
};

static const cp_json_place places[PLACES] = {
    [RANK] = {"rank", CP_JSON_ROOT, false},
    [LIBRARY] = {"comm_lib_version", CP_JSON_ROOT, false},
    [OLD_LIBRARY] = {"nccl_version", CP_JSON_ROOT, false},
    [STATUSES] = {"pg_status", CP_JSON_ROOT, false},
    [STATUS] = {NULL, STATUSES, false},
    [LAST_ENQUEUED] = {"last_enqueued_collective", STATUS, true},
    [CONFIGS] = {"pg_config", CP_JSON_ROOT, false},
    [CONFIG] = {NULL, CONFIGS, true},
    [CONFIG_NAME] = {"name", CONFIG, false},
    [CONFIG_RANKS] = {"ranks", CONFIG, true},
    [ENTRIES] = {"entries", CP_JSON_ROOT, false},
    [ENTRY] = {NULL, ENTRIES, true},
    [RECORD] = {"record_id", ENTRY, false},
    [GROUP] = {"process_group", ENTRY, false},
    [GROUP_WORD] = {NULL, GROUP, true},
    [SEQUENCE] = {"collective_seq_id", ENTRY, false},
    [OLD_SEQUENCE] = {"seq_id", ENTRY, false},
    [NAME] = {"profiling_name", ENTRY, false},
    [STATE] = {"state", ENTRY, false},
    [RETIRED] = {"retired", ENTRY, false},
    [CREATED] = {"time_created_ns", ENTRY, false},
    [DURATION] = {"duration_ms", ENTRY, false},
    [INPUTS] = {"input_sizes", ENTRY, false},
    [INPUT] = {NULL, INPUTS, true},
    [INPUT_EXTENT] = {NULL, INPUT, true},
    [OUTPUTS] = {"output_sizes", ENTRY, false},
    [OUTPUT] = {NULL, OUTPUTS, true},
    [OUTPUT_EXTENT] = {NULL, OUTPUT, true},
    [TYPES] = {"input_dtypes", ENTRY, false},
    [TYPE] = {NULL, TYPES, false},
};

typedef struct {
    int64_t record, sequence;
    uint64_t bytes;
    double created_us;
    float us;
    int group; /* among the dump's own */
    int peer;  /* within the group, or -1 */
    cp_collective collective;
    bool untyped, uneven, receives, started, finished;
    bool closes; /* it ends a coalesced batch, whose other entries get no state or time */
} entry;

typedef struct {
    cp_trace_group group;
    int index, member; /* among the job's; the member is -1 until the group has a call */
    bool in_sends;     /* its last entry was a send or a receive */
    const entry *oldest_unfinished;
} dump_group;

typedef struct {
    cp_traces *traces;
    cp_json_values values;
    int64_t most_enqueued;
    bool progressing;

    cp_trace_group named; /* by the entry or the configuration that is being read */
    int words;
    cp_torch_shapes in, out;

    dump_group *groups;
    entry *entries; /* a ring */
    size_t group_count, group_room, entry_count, entry_room;
} reader;

static cp_status find_group(reader *r, int *index, cp_error *err)
{
    for (*index = 0; (size_t)*index < r->group_count; ++*index)
        if (strcmp(r->groups[*index].group.name, r->named.name) == 0)
            return CP_OK;
    if (r->group_count == MAX_GROUPS)
        return cp_fail(err, CP_ERR_INPUT, "more than the limit of %d groups", MAX_GROUPS);
    if (!CP_RESERVE(r->groups, r->group_room, r->group_count + 1))
        return cp_out_of_memory(err);
    r->groups[r->group_count++] = (dump_group){.group = r->named, .member = -1};
    return CP_OK;
}

static cp_status read_config(reader *r, cp_error *err)
{
    int index = 0;

    cp_json_copy(&r->values, CONFIG_NAME, r->named.name, sizeof r->named.name);

    const cp_status status = find_group(r, &index, err);
    if (status != CP_OK)
        return status;
    r->groups[index].group.ranks = r->named.ranks;
    r->groups[index].group.first = r->named.first;
    r->groups[index].group.stride = r->named.stride;
    return CP_OK;
}

/* Returns the number at the start of text, or -1 if it is no rank. */
static int rank_at(const char *text)
{
    const size_t digits = strspn(text, DIGITS);
    const long rank = digits > 0 && digits < 10 ? strtol(text, NULL, 10) : -1;

    return rank < CP_MAX_TRACE_RANKS ? (int)rank : -1;
}

/* A send is named like "nccl:send 0->1", and a receive like "nccl:recv 1<-0". */
static int peer_of(const char *name)
{
    const char *arrow = strpbrk(name, "-<");

    return arrow && arrow[1] ? rank_at(arrow + 2) : -1;
}

static cp_status read_numbers(const cp_json_values *v, entry *e, cp_error *err)
{
    const int sequence = cp_json_has(v, OLD_SEQUENCE) ? OLD_SEQUENCE : SEQUENCE;
    double ms = NAN, ns = NAN;

    if (cp_json_whole(v, sequence, 0, CP_MAX_TRACE_SEQUENCE, &e->sequence, err) ||
        (cp_json_has(v, RECORD) &&
         cp_json_whole(v, RECORD, 0, INT64_C(1) << 53, &e->record, err)) ||
        (cp_json_has(v, DURATION) &&
         cp_json_number(v, DURATION, 0, CP_MAX_TRACE_US / 1e3, &ms, err)) ||
        (cp_json_has(v, CREATED) && cp_json_number(v, CREATED, 0, 1e19, &ns, err)))
        return CP_ERR_INPUT;
    e->us = (float)(1e3 * ms);
    e->created_us = ns / 1e3;
    return CP_OK;
}

static cp_status read_entry(reader *r, cp_error *err)
{
    const char *name = cp_json_text(&r->values, NAME), *state = cp_json_text(&r->values, STATE);
    const char *colon = strchr(name, ':');
    const cp_torch_operation operation = cp_torch_operation_named(name);
    const double width = cp_torch_type_bytes(cp_json_text(&r->values, TYPE));
    entry e = {.record = (int64_t)r->entry_count, .receives = operation.receives, .peer = -1};
    cp_trace_kind kind = {0};

    if (!*name || r->words == 0)
        return cp_fail(err, CP_ERR_INPUT, "an entry lacks '%s'", places[*name ? GROUP : NAME].key);

    cp_status status = read_numbers(&r->values, &e, err);
    if (status == CP_OK)
        status =
            cp_torch_set_size(operation, r->in.total * width, r->out.total * width, &kind, err);
    if (status == CP_OK)
        status = find_group(r, &e.group, err);
    if (status != CP_OK)
        return status;

    /* Gloo has no GPU events to follow, so its entries are only ever retired. */
    cp_trace_group *group = &r->groups[e.group].group;
    group->foreign = colon && strncmp(name, "nccl:", strlen("nccl:")) != 0;
    memcpy(group->description, r->named.description, sizeof group->description);
    e.finished = strcmp(state, "completed") == 0 ||
                 (group->foreign && strcmp(cp_json_text(&r->values, RETIRED), "true") == 0);
    /* PyTorch's watchdog retires what has completed, ten times a second. */
    r->progressing |= e.finished && strcmp(cp_json_text(&r->values, RETIRED), "false") == 0;
    e.started = strcmp(state, "started") == 0;
    e.closes = colon && strcmp(colon, ":coalesced") == 0;
    e.collective = kind.collective;
    e.bytes = kind.bytes;
    e.uneven = kind.uneven;
    e.untyped = width == 0 && !operation.barrier;
    if (e.collective == CP_SENDRECV)
        e.peer = peer_of(name);
    if (r->entry_count < MAX_ENTRIES && !CP_RESERVE(r->entries, r->entry_room, r->entry_count + 1))
        return cp_out_of_memory(err);
    r->entries[r->entry_count++ % MAX_ENTRIES] = e;
    return CP_OK;
}

static cp_status read_status(reader *r, cp_error *err)
{
    double last = 0;

    if (cp_json_number(&r->values, LAST_ENQUEUED, -1, 2e19, &last, err) != CP_OK)
        return CP_ERR_INPUT;
    if (last > (double)r->most_enqueued && last <= (double)CP_MAX_TRACE_SEQUENCE)
        r->most_enqueued = (int64_t)last;
    return CP_OK;
}

static cp_status take(void *context, int place, const char *text, size_t length, cp_error *err)
{
    reader *r = context;
    cp_status status = CP_OK;

    if (place == ENTRY || place == CONFIG) {
        status = place == ENTRY ? read_entry(r, err) : read_config(r, err);
        cp_json_forget(&r->values, CONFIG, PLACES - 1);
        r->named = (cp_trace_group){0};
        r->in = r->out = (cp_torch_shapes){0};
        r->words = 0;
    } else if (place == GROUP_WORD && r->words < 2) {
        cp_json_copy(&r->values, place, r->words++ ? r->named.description : r->named.name,
                     CP_NAME_SIZE);
    } else if (place == INPUT_EXTENT || place == OUTPUT_EXTENT) {
        status = cp_torch_add_dimension(place == INPUT_EXTENT ? &r->in : &r->out, &r->values, place,
                                        err);
    } else if (place == INPUT || place == OUTPUT) {
        cp_torch_end_shape(place == INPUT ? &r->in : &r->out);
    } else if (place == CONFIG_RANKS && text) {
        r->named.ranks = cp_torch_read_ranks(text, length, &r->named);
    } else if (place == LAST_ENQUEUED) {
        status = read_status(r, err);
    }
    return status;
}

/* Takes the number after the last "rank" in the name, or else the name's last number. A name
 * without a number may be in a folder like "rank3". */
static int rank_in_name(const char *path)
{
    const char *name = cp_base_name(path);
    int marked = -1, last = -1;

    if (strncmp(path, "/dev/", strlen("/dev/")) == 0)
        return -1;
    for (const char *at = path; (at = strstr(at, "rank")); at++) {
        const int rank = rank_at(at + strlen("rank") + strspn(at + strlen("rank"), "_-"));

        if (rank >= 0 && (at >= name || !strpbrk(name, DIGITS)))
            marked = rank;
    }
    for (const char *at = name; (at = strpbrk(at, DIGITS)); at += strspn(at, DIGITS))
        last = rank_at(at);
    return marked >= 0 ? marked : last;
}

static bool may_hold(const cp_trace_group *group, int rank)
{
    return group->stride == 0 || group->ranks == 0 ||
           (rank >= group->first && (rank - group->first) % group->stride == 0 &&
            (rank - group->first) / group->stride < group->ranks);
}

static cp_status find_process(reader *r, const char *path, int *index, cp_error *err)
{
    cp_traces *t = r->traces;
    const size_t before = t->process_count;
    int rank = rank_in_name(path);

    if (cp_json_optional_int(&r->values, RANK, 0, CP_MAX_TRACE_RANKS - 1, &rank, err) != CP_OK)
        return CP_ERR_INPUT;
    for (size_t i = 0; i < r->group_count; i++)
        if (!may_hold(&r->groups[i].group, rank))
            rank = -1;
    if (before > 0 && (rank < 0 || t->processes->rank < 0))
        return cp_fail(err, CP_ERR_INPUT,
                       "the name of %s does not end in a rank of its groups, and a dump does not "
                       "say whose it is; expected a name like nccl_trace_rank_3.json",
                       rank < 0 ? "the file" : t->processes->file);

    const cp_status status = cp_traces_process(t, path, "", rank, 0, index, err);
    if (status != CP_OK)
        return status;
    if (t->process_count == before)
        return cp_fail(err, CP_ERR_INPUT,
                       "by their names, this and %s are both of rank %d; expected one dump of each",
                       t->processes[*index].file, rank);
    t->processes[*index].rank = rank;
    return CP_OK;
}

/* A group's calls run in order, so one that has finished shows that all before it have. Sends may
 * overtake collectives, as they have their own stream. */
static void follow(const entry *e, dump_group *group, cp_trace_member *member)
{
    group->in_sends = e->collective == CP_SENDRECV || (e->closes && group->in_sends);
    if (e->finished && !(group->in_sends && member->unfinished >= 0)) {
        group->oldest_unfinished = NULL;
        member->unfinished = -1;
    } else if (!e->finished && !group->oldest_unfinished) {
        group->oldest_unfinished = e;
    }
    member->last_enqueued = e->sequence; /* a send bears the number of the collective before it */
    if (group->in_sends)
        return;
    if (e->finished)
        member->last_finished = e->sequence;
    if (member->unfinished < 0) {
        member->unfinished = e->finished ? -1 : e->sequence;
        member->record = e->record;
        member->collective = e->collective;
        member->bytes = e->bytes;
        member->started = false;
    }
    member->started |= e->started && e->sequence == member->unfinished;
}

static cp_status add_entry(reader *r, const entry *e, int process, cp_error *err)
{
    cp_traces *t = r->traces;
    dump_group *group = &r->groups[e->group];
    cp_status status = CP_OK;
    int kind = 0;

    if (group->member < 0) {
        status = cp_traces_group(t, &group->group, &group->index, err);
        if (status == CP_OK)
            status = cp_traces_member(t, process, group->index, &group->member, err);
        if (status != CP_OK)
            return status;
    }
    follow(e, group, &t->members[group->member]);
    if (e->closes || e->receives || group->group.ranks == 1)
        return CP_OK;
    if (e->collective == CP_COLLECTIVE_COUNT || e->untyped) {
        ++*(e->collective == CP_COLLECTIVE_COUNT ? &t->unmodelled : &t->undescribed);
        return CP_OK;
    }

    const cp_trace_kind like = {
        .group = group->index, .collective = e->collective, .bytes = e->bytes, .uneven = e->uneven};
    status = cp_traces_count(t, &like, e->us, &kind, err);
    if (status != CP_OK || isnan(e->us) || e->collective == CP_SENDRECV)
        return status;
    return cp_traces_sample(t,
                            (cp_trace_call){(uint64_t)e->sequence,
                                            cp_trace_series(group->index, CP_COLLECTIVE_COUNT),
                                            kind, process, e->us},
                            err);
}

static void find_oldest_unfinished(const reader *r, cp_trace_process *process)
{
    for (const dump_group *at = r->groups; at < r->groups + r->group_count; at++) {
        const entry *e = at->oldest_unfinished;
        const bool placed = at->group.stride > 0 && e && e->peer >= 0 && e->peer < at->group.ranks;

        if (!e || (process->stuck_record >= 0 && process->stuck_record < e->record))
            continue;
        process->stuck_record = e->record;
        process->stuck_group = at->index;
        process->stuck_peer = placed ? at->group.first + e->peer * at->group.stride : -1;
    }
}

/* Gloo lists the ranks of only its newest group, under no name. The default group has them all. */
static void size_default_groups(const reader *r, int rank)
{
    cp_traces *t = r->traces;

    if (rank >= t->world)
        t->world = rank + 1;
    for (size_t i = 0; i < r->group_count; i++)
        if (r->groups[i].group.ranks > t->world)
            t->world = r->groups[i].group.ranks;
    for (cp_trace_group *group = t->groups; group && group < t->groups + t->group_count; group++) {
        if (group->foreign && strcmp(group->description, "default_pg") == 0) {
            group->ranks = t->world;
            group->stride = 1;
        }
    }
}

static cp_status finish(reader *r, const char *path, cp_error *err)
{
    const size_t first = r->entry_count > MAX_ENTRIES ? r->entry_count - MAX_ENTRIES : 0;
    int index = 0;
    cp_status status = find_process(r, path, &index, err);

    for (size_t i = first; i < r->entry_count && status == CP_OK; i++)
        status = add_entry(r, &r->entries[i % MAX_ENTRIES], index, err);
    if (status != CP_OK)
        return status;

    cp_trace_process *process = &r->traces->processes[index];
    size_default_groups(r, process->rank);
    process->most_enqueued = r->most_enqueued;
    process->progressing = r->progressing;
    if (r->entry_count > 0) {
        const entry *oldest = &r->entries[first % MAX_ENTRIES];

        process->from_start = oldest->record == 0;
        process->span_us =
            r->entries[(r->entry_count - 1) % MAX_ENTRIES].created_us - oldest->created_us;
        find_oldest_unfinished(r, process);
    }
    r->traces->dropped += first;
    cp_torch_note_library(&r->values, OLD_LIBRARY, r->traces);
    cp_torch_note_library(&r->values, LIBRARY, r->traces);
    return CP_OK;
}

cp_status cp_read_flight_dump(const cp_trace_file *file, cp_traces *traces, cp_error *err)
{
    static const cp_json_schema schema = {places, PLACES, take, NULL};
    reader r = {.traces = traces, .most_enqueued = -1};
    cp_status status = cp_json_stream(file, &schema, &r.values, &r, err);

    if (status == CP_OK && (status = finish(&r, file->path, err)) != CP_OK)
        cp_error_locate(err, "%s", cp_file_name(file->path));
    free(r.groups);
    free(r.entries);
    return status;
}
