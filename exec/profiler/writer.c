#include "exec/profiler/writer.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "exec/launch/wait.h"
#include "exec/profiler/documents.h"

/* These limit the entries of one case, over all ranks. Each rank may always give LEAST_PER_RANK. */
#define MOST_TRAFFIC 65536
#define MOST_SPANS 4096
#define LEAST_PER_RANK 16

/* Writing may take this share of the job's time. */
#define WRITING_SHARE 0.05

struct cp_profile_writer {
    const cp_team *team;
    int rails;
    bool traces;

    /* Only rank 0 uses the rest. */
    const char *json_path, *trace_path;
    json_t *json, *trace;
    double trace_clock_us, next_write_us;
    bool unwritten;
};

static cp_status write_document(const json_t *document, const char *path, size_t flags,
                                cp_error *err)
{
    if (!*path)
        return CP_OK;
    char *text = json_dumps(document, flags | JSON_REAL_PRECISION(14));

    if (!text)
        return cp_fail(err, CP_ERR_FAILED, "%s: out of memory", path);
    size_t length = strlen(text);

    text[length] = '\n';
    cp_status status = cp_file_write(path, text, length + 1, err);

    free(text);
    return status;
}

static cp_status write_files(cp_profile_writer *writer, cp_error *err)
{
    double start_us = cp_wait_clock();
    cp_status status = write_document(writer->json, writer->json_path, JSON_INDENT(1), err);

    if (status == CP_OK)
        status = write_document(writer->trace, writer->trace_path, JSON_COMPACT, err);
    writer->next_write_us = start_us + (cp_wait_clock() - start_us) / WRITING_SHARE;
    writer->unwritten = false;
    return status;
}

static cp_status start_documents(cp_profile_writer *writer, const cp_setup *setup, cp_error *err)
{
    int ranks = writer->team->ranks;

    if (strcmp(writer->json_path, "-") == 0 || strcmp(writer->trace_path, "-") == 0 ||
        strcmp(writer->json_path, writer->trace_path) == 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "the profile and the trace each need a file of their own");
    writer->json = json_pack("{si ss si si s[]}", "format", 1, "transport", setup->transport,
                             "ranks", ranks, "rails", setup->rails, "cases");
    writer->trace = json_pack("{ss s[]}", "displayTimeUnit", "ns", "traceEvents");
    if (!writer->json || !writer->trace ||
        !cp_profile_name_tracks(ranks, json_object_get(writer->trace, "traceEvents")))
        return cp_out_of_memory(err);
    return write_files(writer, err);
}

/* *all is the caller's to free, even after a failure. */
static cp_status gather(const cp_team *team, const void *mine, size_t bytes, void **all,
                        cp_error *err)
{
    *all = calloc((size_t)team->ranks, bytes + 1);
    if (!*all)
        return cp_out_of_memory(err);
    return team->allgather(team, mine, bytes, *all, err);
}

cp_status cp_profile_writer_open(const cp_team *team, const cp_setup *setup, const char *json_path,
                                 const char *trace_path, cp_profile_writer **writer, cp_error *err)
{
    bool wanted[2] = {*json_path, *trace_path};
    void *all = NULL;
    cp_status status = gather(team, wanted, sizeof wanted, &all, err);

    if (status == CP_OK)
        memcpy(wanted, all, sizeof wanted);
    free(all);
    *writer = NULL;
    if (status != CP_OK || !(wanted[0] || wanted[1]))
        return status;

    cp_profile_writer *made = malloc(sizeof *made);

    if (!made)
        return cp_out_of_memory(err);
    *made = (cp_profile_writer){team, setup->rails, wanted[1], json_path, trace_path, .json = NULL};
    status = team->rank == 0 ? start_documents(made, setup, err) : CP_OK;
    if (status == CP_OK)
        *writer = made;
    else
        (void)cp_profile_writer_close(made, err);
    return status;
}

static size_t share_of(size_t most, size_t most_per_rank, int ranks)
{
    size_t share = most / (size_t)ranks;

    share = share > LEAST_PER_RANK ? share : LEAST_PER_RANK;
    return share < most_per_rank ? share : most_per_rank;
}

static cp_profile_summary summarise(const cp_profile_writer *writer, const cp_rank_profile *profile,
                                    const cp_job_profile *room, cp_traffic *traffic,
                                    cp_trace_span *spans)
{
    cp_profile_summary summary;

    memset(&summary, 0, sizeof summary);
    summary.samples = profile->samples;
    summary.first_registration_us = profile->first_registration_us;
    memcpy(summary.phase_us, profile->phase_us, sizeof summary.phase_us);
    for (int i = 0; i < room->ranks * writer->rails; i++) {
        if (profile->sent_bytes[i] > 0 && summary.traffic_count == room->traffic_stride)
            summary.cut_short = true;
        else if (profile->sent_bytes[i] > 0)
            traffic[summary.traffic_count++] =
                (cp_traffic){i / writer->rails, i % writer->rails, profile->sent_bytes[i]};
    }

    /* The call's own span comes last in the profile, and first here. */
    summary.span_count =
        profile->span_count < room->span_stride ? profile->span_count : room->span_stride;
    for (size_t i = 0; i < summary.span_count; i++)
        spans[i] = profile->spans[i ? i - 1 : profile->span_count - 1];
    return summary;
}

static cp_status record(cp_profile_writer *writer, const cp_job_profile *profile, cp_error *err)
{
    if (json_array_append_new(json_object_get(writer->json, "cases"), cp_profile_json(profile)) ||
        !cp_profile_trace(profile, &writer->trace_clock_us,
                          json_object_get(writer->trace, "traceEvents")))
        return cp_out_of_memory(err);
    writer->unwritten = true;
    return cp_wait_clock() >= writer->next_write_us ? write_files(writer, err) : CP_OK;
}

cp_status cp_profile_writer_add(cp_profile_writer *writer, const cp_case *call,
                                const cp_choice *ran, const cp_rank_profile *profile, cp_error *err)
{
    const cp_team *team = writer->team;
    size_t links = (size_t)team->ranks * (size_t)writer->rails;
    cp_job_profile job = {
        call, ran, team->ranks, .traffic_stride = share_of(MOST_TRAFFIC, links, team->ranks),
        .span_stride = writer->traces ? share_of(MOST_SPANS, CP_MAX_TRACE_SPANS, team->ranks) : 0};
    cp_traffic *traffic = calloc(job.traffic_stride, sizeof *traffic);
    cp_trace_span *spans = calloc(job.span_stride + 1, sizeof *spans);
    void *all[3] = {0};
    cp_status status = traffic && spans ? CP_OK : cp_out_of_memory(err);

    if (status == CP_OK) {
        cp_profile_summary summary = summarise(writer, profile, &job, traffic, spans);

        status = gather(team, &summary, sizeof summary, &all[0], err);
    }
    if (status == CP_OK)
        status = gather(team, traffic, job.traffic_stride * sizeof *traffic, &all[1], err);
    if (status == CP_OK)
        status = gather(team, spans, job.span_stride * sizeof *spans, &all[2], err);
    job.summaries = all[0];
    job.traffic = all[1];
    job.spans = all[2];
    if (status == CP_OK && team->rank == 0)
        status = record(writer, &job, err);
    for (size_t i = 0; i < CP_COUNT(all); i++)
        free(all[i]);
    free(spans);
    free(traffic);
    return status;
}

cp_status cp_profile_writer_close(cp_profile_writer *writer, cp_error *err)
{
    if (!writer)
        return CP_OK;
    cp_status status = writer->unwritten ? write_files(writer, err) : CP_OK;

    json_decref(writer->json);
    json_decref(writer->trace);
    free(writer);
    return status;
}
