#include "policy/workload/trace/trace.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "hwdb/traces/trace.h"

#define FINEST_BITS 16

/* What a workload cannot take as the trace gives it. */
typedef struct {
    size_t unsized, unplaced, rounded;
} losses;

static int by_call(const void *left, const void *right)
{
    const cp_trace_kind *a = left, *b = right;

    if (a->group != b->group)
        return CP_ORDER(a->group, b->group);
    return a->collective != b->collective ? CP_ORDER(a->collective, b->collective)
                                          : CP_ORDER(a->bytes, b->bytes);
}

/* Adds up kinds that are the same call once their sizes are rounded, and returns how many are left.
 * They are sorted, and rounding keeps them so. */
static size_t merge(cp_trace_kind *kinds, size_t count, int bits)
{
    size_t kept = 0;

    for (size_t i = 0; i < count; i++) {
        if (bits > 0)
            kinds[i].bytes = cp_round_to_bits(kinds[i].bytes, bits);
        if (kept > 0 && by_call(&kinds[kept - 1], &kinds[i]) == 0)
            kinds[kept - 1].count += kinds[i].count;
        else
            kinds[kept++] = kinds[i];
    }
    return kept;
}

/* Leaves in the traces only the first process's kinds, as few as a workload holds if it can. */
static cp_status choose_kinds(cp_traces *t, losses *lost, cp_error *err)
{
    bool *own = calloc(t->group_count + 1, sizeof *own);
    size_t count = 0;

    if (!own)
        return cp_out_of_memory(err);
    for (size_t i = 0; i < t->member_count; i++)
        own[t->members[i].group] |= t->members[i].process == 0;
    for (size_t i = 0; i < t->kind_count; i++) {
        const cp_trace_kind kind = t->kinds[i];

        if (own[kind.group] && kind.bytes > 0 && t->groups[kind.group].ranks > 1)
            t->kinds[count++] = kind;
        else if (own[kind.group])
            lost->unsized += kind.count;
    }
    free(own);
    if (count > 0)
        qsort(t->kinds, count, sizeof *t->kinds, by_call);
    t->kind_count = count = merge(t->kinds, count, 0);
    for (int bits = FINEST_BITS; bits > 0 && t->kind_count > CP_MAX_WORKLOAD_CALLS; bits--)
        t->kind_count = merge(t->kinds, t->kind_count, bits);
    lost->rounded = count - t->kind_count;
    return CP_OK;
}

static cp_workload_call call_of(const cp_trace_group *group, const cp_trace_kind *kind)
{
    cp_workload_call call = {.collective = kind->collective,
                             .bytes = kind->bytes,
                             .count = (double)kind->count / group->traced,
                             .ranks = group->ranks,
                             .stride = group->stride > 0 ? group->stride : 1,
                             .per_node = group->nodes > 0 ? group->ranks / group->nodes : 0};
    const bool described = *group->description && strcmp(group->description, "undefined") != 0;

    (void)snprintf(call.group, sizeof call.group, "%.30s %.30s",
                   described ? group->description : "group", group->name);
    return call;
}

static cp_status convert(const char *path, cp_traces *t, cp_workload *workload, cp_error *err)
{
    cp_workload made = {.logged = true};
    losses lost = {0};
    const cp_status status = choose_kinds(t, &lost, err);

    if (status != CP_OK)
        return status;
    cp_traces_caveat(t, made.caveat);
    cp_workload_note_count(&made, lost.unsized,
                           "calls left out, as they or their groups have no size");
    if (t->kind_count == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s: found no collectives with sizes%s%s",
                       cp_file_name(path), *made.caveat ? "; " : "", made.caveat);
    if (t->kind_count > CP_MAX_WORKLOAD_CALLS)
        return cp_fail(err, CP_ERR_INPUT, "%s: more than the limit of %d kinds of call",
                       cp_file_name(path), CP_MAX_WORKLOAD_CALLS);
    made.calls = calloc(t->kind_count, sizeof *made.calls);
    if (!made.calls)
        return cp_out_of_memory(err);
    for (size_t i = 0; i < t->kind_count; i++) {
        const cp_trace_group *group = &t->groups[t->kinds[i].group];

        made.calls[made.count++] = call_of(group, &t->kinds[i]);
        lost.unplaced += group->stride == 0 && group->nodes == 0 &&
                         (i == 0 || t->kinds[i].group != t->kinds[i - 1].group);
    }
    cp_workload_note_count(&made, lost.unplaced,
                           "groups without even spacing, whose ranks are taken to be neighbours");
    cp_workload_note_count(&made, lost.rounded,
                           "sizes merged with a nearby one, as there are too many");
    made.steps = t->processes->steps;
    (void)snprintf(made.name, sizeof made.name, "%s", cp_base_name(path));
    (void)snprintf(made.description, sizeof made.description, "the calls of one rank's trace");
    *workload = made;
    return CP_OK;
}

cp_status cp_workload_read_any(const char *name, const char *model_set, cp_workload *workload,
                               cp_error *err)
{
    cp_traces traces = {0};
    cp_trace_file file;
    cp_status status = cp_trace_open(name, &file, err);

    if (file.format == CP_TRACE_NONE)
        return status == CP_OK ? cp_workload_read(name, model_set, workload, err) : status;
    if (model_set)
        status =
            cp_fail(err, CP_ERR_INPUT, "%s is a trace, which has no model to set values of", name);
    else
        status = cp_traces_read(&file, &traces, err);
    cp_trace_close(&file);
    if (status == CP_OK)
        status = convert(name, &traces, workload, err);
    cp_traces_free(&traces);
    return status;
}
