#include "policy/tactic/cache.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "hwdb/platform_match.h"
#include "model/nccl/version.h"

typedef struct {
    const cp_comm *comm;
    const cp_job *job;
    cp_measurement_reader *reader;
    char platform[PATH_MAX]; /* the last name that was looked at, and the verdict on it */
    bool same_device;
} loader;

/* A platform answers to the name of one that it extends, even if it has changed the device. */
static bool is_same_device(const cp_platform *ours, const char *name)
{
    cp_platform *theirs = NULL;
    cp_error unused;

    if (!cp_platform_matches(&(cp_platform_matcher){.platform = ours}, name))
        return false;
    if (cp_platform_load(name, NULL, 0, cp_model_schema(), &theirs, &unused) != CP_OK)
        return true; /* the name of the user's own file */

    const cp_hardware *a = &ours->hardware, *b = &theirs->hardware;
    bool same = a->accelerator.sm == b->accelerator.sm &&
                strcmp(a->accelerator.model, b->accelerator.model) == 0 &&
                a->scale_up.kind == b->scale_up.kind &&
                a->scale_up.bandwidth == b->scale_up.bandwidth;

    cp_platform_free(theirs);
    return same;
}

static bool is_our_device(loader *l, const char *name)
{
    if (strcmp(name, l->platform) != 0) {
        (void)snprintf(l->platform, sizeof l->platform, "%s", name);
        l->same_device = is_same_device(l->comm->platform, name);
    }
    return l->same_device;
}

/* NCCL's own times are good for any framework that runs on that NCCL. */
static bool is_our_version(const loader *l, const char *library, cp_tactic tactic)
{
    bool by_nccl = tactic == CP_TACTIC_NCCL || tactic == CP_TACTIC_NCCL_SYMMETRIC;
    cp_job theirs = {0};
    int version = 0;
    cp_error unused;

    if (!*library)
        return l->job->framework_version == 0;
    if (cp_job_set_framework(&theirs, library, &unused) == CP_OK)
        return theirs.framework == l->job->framework &&
               theirs.framework_version == l->job->framework_version;
    if (cp_nccl_parse_version(library, &version, &unused) == CP_OK)
        return version == l->comm->nccl.version && (by_nccl || !l->job->framework);
    return !l->job->framework;
}

/* A framework's row that names no tactic could have been any. */
static bool find_tactic(const cp_measurement *row, cp_tactic *tactic)
{
    cp_error unused;

    if (row->collective != CP_ALLREDUCE || row->groups > 1 ||
        (*row->protocol && !cp_name_equal(row->protocol, "default") &&
         !cp_tactic_named(row->algorithm)))
        return false;
    if (*row->algorithm && !cp_name_equal(row->algorithm, "default"))
        return cp_parse_tactic(row->algorithm, tactic, &unused) == CP_OK;
    *tactic = CP_TACTIC_NCCL;
    return !cp_framework_of(row->library);
}

static const char *extra_cell(const loader *l, const char *name)
{
    for (size_t i = 0; i < cp_measurement_column_count(l->reader); i++)
        if (cp_name_equal(cp_measurement_column_name(l->reader, i), name))
            return cp_measurement_cell(l->reader, i);
    return "";
}

static cp_status append(cp_tactic_cache *cache, cp_tactic_entry entry, cp_error *err)
{
    if (cache->count == CP_MAX_MEASUREMENTS)
        return cp_fail(err, CP_ERR_INPUT, "a cache holds at most %d entries", CP_MAX_MEASUREMENTS);
    if (!CP_RESERVE(cache->entries, cache->capacity, cache->count + 1))
        return cp_out_of_memory(err);
    cache->entries[cache->count++] = entry;
    return CP_OK;
}

static cp_status add_row(loader *l, const cp_measurement *row, cp_tactic_cache *cache,
                         cp_error *err)
{
    cp_tactic_entry entry = {
        .nodes = row->nodes, .ranks = row->ranks, .bytes = row->bytes, .us = row->time_us};
    const char *launch = extra_cell(l, "launch");
    cp_run_settings settings = {0};
    cp_query query = {0};

    if (cp_query_choose(row->algorithm, row->protocol, CP_PICK_DEFAULT, &query, err) ||
        cp_parse_fusion(extra_cell(l, "fusion"), &entry.fusion, err) ||
        cp_parse_launch(launch, &entry.graph, err) ||
        cp_run_settings_parse(row->settings, &settings, err))
        return CP_ERR_INPUT;
    entry.eager = !entry.graph || !*launch;
    entry.hidden = settings.hidden;
    if (settings.fused && entry.fusion == CP_FUSION_NONE)
        entry.fusion = CP_FUSION_RMSNORM;
    if (settings.fused && !*launch) {
        entry.graph = settings.graph;
        entry.eager = !settings.graph;
    }
    if (!is_our_device(l, row->platform))
        cache->other_device++;
    else if (!find_tactic(row, &entry.tactic))
        cache->other_kind++;
    else if (!is_our_version(l, row->library, entry.tactic))
        cache->other_version++;
    else
        return append(cache, entry, err);
    return CP_OK;
}

cp_status cp_tactic_cache_load(cp_tactic_cache *cache, const char *path, const cp_comm *comm,
                               const cp_job *job, cp_error *err)
{
    loader l = {.comm = comm, .job = job};
    cp_status status = cp_measurement_open(path, CP_READ_TIMINGS, &l.reader, err);

    if (status != CP_OK)
        return status;
    while (status == CP_OK) {
        cp_measurement row;
        cp_row_status read = cp_measurement_next(l.reader, &row, err);

        if (read == CP_ROW_END)
            break;
        if (read != CP_ROW_OK)
            status = CP_ERR_INPUT;
        else if ((status = add_row(&l, &row, cache, err)) != CP_OK)
            cp_error_locate(err, "%s:%zu", row.file, row.line);
    }
    cp_measurement_close(l.reader);
    return status;
}

void cp_tactic_cache_free(cp_tactic_cache *cache)
{
    free(cache->entries);
    *cache = (cp_tactic_cache){0};
}

static uint64_t distance(uint64_t a, uint64_t b)
{
    return a > b ? a - b : b - a;
}

const cp_tactic_entry *cp_tactic_cache_find(const cp_tactic_cache *cache,
                                            const cp_tactic_query *query, cp_tactic tactic)
{
    const cp_shape shape = query->comm->topology.shape;
    const cp_tactic_entry *found = NULL;

    for (size_t i = 0; i < cache->count; i++) {
        const cp_tactic_entry *e = &cache->entries[i];
        bool same_octave = (e->bytes ^ query->bytes) < (e->bytes & query->bytes);

        if (e->tactic == tactic && same_octave && e->nodes == shape.nodes &&
            e->ranks == shape.ranks && e->fusion == query->fusion &&
            (!e->hidden || e->hidden == query->hidden) && (query->graph ? e->graph : e->eager) &&
            (!found || distance(e->bytes, query->bytes) <= distance(found->bytes, query->bytes)))
            found = e;
    }
    return found;
}
