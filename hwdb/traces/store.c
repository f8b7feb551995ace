#include "hwdb/traces/store.h"

#include <math.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/file.h"

#define MAX_PROCESSES 65536
#define MAX_MEMBERS (1 << 19)
#define MAX_KINDS 65536
#define EXACT_KINDS (MAX_KINDS / 2) /* after so many, new sizes are rounded */
#define ROUNDED_BITS 4
#define MAX_THINNING 31

typedef enum {
    PROCESSES,
    GROUPS,
    MEMBERS,
    KINDS
} table;

/* One search tree finds the items of every table. */
typedef struct cp_trace_key {
    uint64_t high, low;
    const char *text;
    struct cp_trace_key *next;
    int index;
} key;

static int by_key(const void *left, const void *right)
{
    const key *a = left, *b = right;

    if (a->high != b->high)
        return CP_ORDER(a->high, b->high);
    return a->low != b->low ? CP_ORDER(a->low, b->low) : strcmp(a->text, b->text);
}

static key key_of(table of, int number, uint64_t low, const char *text)
{
    return (key){.high = (uint64_t)of << 32U | (uint32_t)number, .low = low, .text = text};
}

static bool find(const cp_traces *traces, const key *wanted, int *index)
{
    const key *const *found = tfind(wanted, &traces->index, by_key);

    if (found)
        *index = (*found)->index;
    return found != NULL;
}

/* Gives a new key the next index of its table. */
static cp_status enter(cp_traces *traces, const key *wanted, size_t count, size_t most,
                       const char *what, int *index, cp_error *err)
{
    const size_t size = strlen(wanted->text) + 1;

    if (count == most)
        return cp_fail(err, CP_ERR_INPUT, "more than the limit of %zu %s", most, what);

    key *made = malloc(sizeof *made + size);
    if (!made)
        return cp_out_of_memory(err);
    *made = (key){wanted->high, wanted->low, memcpy(made + 1, wanted->text, size), traces->keys,
                  (int)count};
    traces->keys = made;
    *index = made->index;
    return tsearch(made, &traces->index, by_key) ? CP_OK : cp_out_of_memory(err);
}

cp_status cp_traces_process(cp_traces *traces, const char *path, const char *host, int number,
                            int other, int *index, cp_error *err)
{
    const key wanted = key_of(PROCESSES, number, (uint32_t)other, host);

    if (find(traces, &wanted, index))
        return CP_OK;
    if (!CP_RESERVE(traces->processes, traces->process_room, traces->process_count + 1))
        return cp_out_of_memory(err);

    cp_trace_process *made = &traces->processes[traces->process_count];
    *made = (cp_trace_process){.file = cp_file_name(path),
                               .pid = -1,
                               .rank = -1,
                               .first_step = -1,
                               .span_us = NAN,
                               .busy_us = NAN,
                               .exposed_us = NAN,
                               .most_enqueued = -1,
                               .stuck_record = -1,
                               .stuck_group = -1,
                               .stuck_peer = -1};
    (void)snprintf(made->host, sizeof made->host, "%s", host);
    return enter(traces, &wanted, traces->process_count++, MAX_PROCESSES, "ranks", index, err);
}

cp_status cp_traces_group(cp_traces *traces, const cp_trace_group *group, int *index, cp_error *err)
{
    const key wanted = key_of(GROUPS, group->first, group->foreign, group->name);

    if (find(traces, &wanted, index)) {
        const int earlier = traces->groups[*index].ranks;

        return earlier == group->ranks || group->ranks == 0
                   ? CP_OK
                   : cp_fail(err, CP_ERR_INPUT,
                             "group '%s' has %d ranks, but had %d before; expected the traces of "
                             "one job",
                             group->name, group->ranks, earlier);
    }
    if (!CP_RESERVE(traces->groups, traces->group_room, traces->group_count + 1))
        return cp_out_of_memory(err);
    traces->groups[traces->group_count] = *group;

    const int64_t reach =
        group->stride > 0 ? group->first + (int64_t)group->stride * (group->ranks - 1) + 1 : 0;
    if (group->ranks > traces->world)
        traces->world = group->ranks;
    if (reach > traces->world && reach <= CP_MAX_TRACE_RANKS)
        traces->world = (int)reach;
    return enter(traces, &wanted, traces->group_count++, CP_MAX_TRACE_GROUPS, "groups", index, err);
}

cp_status cp_traces_member(cp_traces *traces, int process, int group, int *index, cp_error *err)
{
    const key wanted = key_of(MEMBERS, process, (uint64_t)group, "");

    if (find(traces, &wanted, index))
        return CP_OK;
    if (!CP_RESERVE(traces->members, traces->member_room, traces->member_count + 1))
        return cp_out_of_memory(err);
    traces->members[traces->member_count] = (cp_trace_member){.process = process,
                                                              .group = group,
                                                              .rank = -1,
                                                              .last_enqueued = -1,
                                                              .last_finished = -1,
                                                              .unfinished = -1};
    traces->groups[group].traced++;
    return enter(traces, &wanted, traces->member_count++, MAX_MEMBERS, "ranks in all groups", index,
                 err);
}

uint64_t cp_round_to_bits(uint64_t bytes, int bits)
{
    uint64_t unit = 1;

    while (bytes / unit >> (unsigned)bits)
        unit *= 2;
    return (bytes + unit / 2) / unit * unit;
}

static cp_status find_kind(cp_traces *traces, const cp_trace_kind *like, int *index, cp_error *err)
{
    const size_t length = strlen(like->algorithm);
    char pick[2 * CP_TRACE_WORD_SIZE];
    key wanted = key_of(KINDS, 2 * cp_trace_series(like->group, like->collective) + like->uneven,
                        like->bytes, pick);

    memcpy(pick, like->algorithm, length);
    pick[length] = '/';
    memcpy(pick + length + 1, like->protocol, CP_TRACE_WORD_SIZE);
    if (find(traces, &wanted, index))
        return CP_OK;
    if (traces->kind_count >= EXACT_KINDS) {
        wanted.low = cp_round_to_bits(like->bytes, ROUNDED_BITS);
        traces->rounded += wanted.low != like->bytes;
        if (find(traces, &wanted, index))
            return CP_OK;
    }
    if (!CP_RESERVE(traces->kinds, traces->kind_room, traces->kind_count + 1))
        return cp_out_of_memory(err);
    traces->kinds[traces->kind_count] = *like;
    traces->kinds[traces->kind_count].bytes = wanted.low;
    return enter(traces, &wanted, traces->kind_count++, MAX_KINDS, "sizes in all groups", index,
                 err);
}

cp_status cp_traces_count(cp_traces *traces, const cp_trace_kind *like, double us, int *kind,
                          cp_error *err)
{
    const cp_status status = find_kind(traces, like, kind, err);

    if (status != CP_OK)
        return status;
    traces->kinds[*kind].count++;
    if (!isnan(us)) {
        traces->kinds[*kind].timed++;
        traces->kinds[*kind].total_us += us;
    }
    return CP_OK;
}

/* A job repeats its calls with a period, so the sample goes by a hash. It is SplitMix64's. */
static bool is_sampled(uint64_t sequence, int thinning)
{
    uint64_t hash = (uint32_t)sequence + UINT64_C(0x9e3779b97f4a7c15);

    hash = (hash ^ hash >> 30U) * UINT64_C(0xbf58476d1ce4e5b9);
    hash = (hash ^ hash >> 27U) * UINT64_C(0x94d049bb133111eb);
    return (hash >> 32U & ((UINT64_C(1) << (unsigned)thinning) - 1)) == 0;
}

cp_status cp_traces_sample(cp_traces *traces, cp_trace_call call, cp_error *err)
{
    while (traces->call_count == CP_MAX_SAMPLED_CALLS && traces->thinning < MAX_THINNING) {
        traces->thinning++;
        traces->call_count = 0;
        for (size_t i = 0; i < CP_MAX_SAMPLED_CALLS; i++)
            if (is_sampled(traces->calls[i].sequence, traces->thinning))
                traces->calls[traces->call_count++] = traces->calls[i];
    }
    if (traces->call_count == CP_MAX_SAMPLED_CALLS || !is_sampled(call.sequence, traces->thinning))
        return CP_OK;
    if (!CP_RESERVE(traces->calls, traces->call_room, traces->call_count + 1))
        return cp_out_of_memory(err);
    traces->calls[traces->call_count++] = call;
    return CP_OK;
}

void cp_traces_free(cp_traces *traces)
{
    for (key *at = traces->keys, *next = NULL; at; at = next) {
        next = at->next;
        (void)tdelete(at, &traces->index, by_key);
        free(at);
    }
    free(traces->processes);
    free(traces->groups);
    free(traces->members);
    free(traces->kinds);
    free(traces->calls);
    *traces = (cp_traces){0};
}
