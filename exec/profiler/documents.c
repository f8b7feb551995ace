#include "exec/profiler/documents.h"

#include <math.h>

#include "base/dtype.h"

static const char *const span_names[] = {"call", "send", "receive", "reduce", "copy"};

/* Rounds a time to the nanosecond. */
static double tidy(double us)
{
    return round(us * 1e3) / 1e3;
}

/* Appends the item and takes ownership of it. If either is NULL, or memory runs out, it frees the
 * array and returns NULL. */
static json_t *append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *rank_json(const cp_job_profile *profile, int rank)
{
    const cp_profile_summary *summary = &profile->summaries[rank];
    const cp_traffic *traffic = profile->traffic + (size_t)rank * profile->traffic_stride;
    const double *us = summary->phase_us;
    json_t *sent = json_array();

    for (size_t i = 0; i < summary->traffic_count; i++)
        sent = append(sent, json_pack("{si si sf}", "peer", traffic[i].peer, "rail",
                                      traffic[i].rail, "bytes", traffic[i].bytes));
    return json_pack("{si si sf sf sf sf sf so sb}", "rank", rank, "samples", summary->samples,
                     "registration_us", tidy(us[CP_PHASE_REGISTRATION]), "control_us",
                     tidy(us[CP_PHASE_CONTROL]), "data_us", tidy(us[CP_PHASE_DATA]), "reduction_us",
                     tidy(us[CP_PHASE_REDUCTION]), "first_registration_us",
                     tidy(summary->first_registration_us), "sent", sent, "sent_is_complete",
                     !summary->cut_short);
}

static json_t *case_json(const cp_job_profile *profile)
{
    const cp_case *call = profile->call;

    return json_pack("{ss ss si ss sI sb}", "collective", cp_collective_name(call->collective),
                     "algorithm", profile->ran->algorithm, "channels", profile->ran->channels,
                     "type", cp_dtype_names[cp_element_dtype(call->element)], "bytes",
                     (json_int_t)call->bytes, "in_place", call->in_place);
}

json_t *cp_profile_json(const cp_job_profile *profile)
{
    json_t *object = case_json(profile), *ranks = json_array();

    for (int rank = 0; rank < profile->ranks; rank++)
        ranks = append(ranks, rank_json(profile, rank));
    if (json_object_set_new(object, "ranks", ranks) == 0)
        return object;
    json_decref(object);
    return NULL;
}

/* Perfetto takes process 0 to be the kernel, so the ranks start at 1. */
static int process_of(int rank)
{
    return rank + 1;
}

static bool add_slice(json_t *events, const char *name, int rank, const cp_trace_span *span,
                      double shift_us, json_t *details)
{
    double start_us = tidy(span->start_us + shift_us);

    return json_array_append_new(events, json_pack("{ss ss si si sf sf so}", "name", name, "ph",
                                                   "X", "pid", process_of(rank), "tid",
                                                   process_of(rank), "ts", start_us, "dur",
                                                   tidy(tidy(span->end_us + shift_us) - start_us),
                                                   "args", details)) == 0;
}

/* Messages overlap without nesting, so they are asynchronous events, each with an id. */
static bool add_message(json_t *events, int rank, const cp_trace_span *span, double shift_us)
{
    json_int_t id = (json_int_t)json_array_size(events);
    const char *name = span_names[span->kind];

    return json_array_append_new(events, json_pack("{ss ss ss sI si si sf s{si si sI}}", "name",
                                                   name, "cat", name, "ph", "b", "id", id, "pid",
                                                   process_of(rank), "tid", process_of(rank), "ts",
                                                   tidy(span->start_us + shift_us), "args", "peer",
                                                   span->peer, "lane", span->lane, "bytes",
                                                   (json_int_t)span->bytes)) == 0 &&
           json_array_append_new(events, json_pack("{ss ss ss sI si si sf}", "name", name, "cat",
                                                   name, "ph", "e", "id", id, "pid",
                                                   process_of(rank), "tid", process_of(rank), "ts",
                                                   tidy(span->end_us + shift_us))) == 0;
}

static bool add_span(const cp_job_profile *profile, int rank, const cp_trace_span *span,
                     double shift_us, json_t *events)
{
    if (span->kind == CP_SPAN_CALL)
        return add_slice(events, cp_collective_name(profile->call->collective), rank, span,
                         shift_us, case_json(profile));
    if (span->kind == CP_SPAN_SEND || span->kind == CP_SPAN_RECEIVE)
        return add_message(events, rank, span, shift_us);
    return add_slice(events, span_names[span->kind], rank, span, shift_us,
                     json_pack("{si sI}", "lane", span->lane, "bytes", (json_int_t)span->bytes));
}

/* Ranks have their own clocks and may have kept different runs, so their calls start together. */
bool cp_profile_trace(const cp_job_profile *profile, double *clock_us, json_t *events)
{
    double longest_us = 0;

    for (int rank = 0; rank < profile->ranks; rank++) {
        const cp_trace_span *spans = profile->spans + (size_t)rank * profile->span_stride;

        for (size_t i = 0; i < profile->summaries[rank].span_count; i++) {
            if (!add_span(profile, rank, &spans[i], *clock_us - spans[0].start_us, events))
                return false;
            longest_us = fmax(longest_us, spans[i].end_us - spans[0].start_us);
        }
    }
    *clock_us += ceil(1.1 * longest_us);
    return true;
}

bool cp_profile_name_tracks(int ranks, json_t *events)
{
    for (int rank = 0; rank < ranks; rank++)
        if (json_array_append_new(events, json_pack("{ss ss si s{so}}", "name", "process_name",
                                                    "ph", "M", "pid", process_of(rank), "args",
                                                    "name", json_sprintf("rank %d", rank))) != 0)
            return false;
    return true;
}
