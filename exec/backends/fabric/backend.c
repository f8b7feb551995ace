/* The fabric backend: the model's schedules, run between processes over libfabric. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "exec/backends/fabric/session.h"

/* peers is NULL, or replaces the ranks that the schedule sends to and receives from. */
static cp_status load_case(cp_session *session, const cp_case *call, const int peers[2],
                           cp_choice *ran, cp_error *err)
{
    size_t limit = cp_transport_receive_limit(&session->transport);
    cp_schedule schedule;
    cp_program program;
    cp_status status = cp_fabric_schedule(call, &session->shape, ran, &schedule, err);

    if (status != CP_OK)
        return status;
    status = cp_program_make(&schedule, session->team->rank, &program, err);
    cp_schedule_free(&schedule);
    if (status != CP_OK)
        return status;
    for (size_t i = 0; peers && i < program.count; i++)
        program.instructions[i].step.peer =
            peers[program.instructions[i].step.kind != CP_STEP_SEND];
    /* A rank without peers still makes its empty calls, since all ranks count them alike. */
    if (peers && peers[0] == session->team->rank)
        program.count = program.messages = 0;
    if (program.most_open_receives > limit)
        status =
            cp_fail(err, CP_ERR_INPUT,
                    "it has %zu receives open at once, and the limit is %zu; use fewer channels",
                    program.most_open_receives, limit);
    else
        status = cp_executor_init(&program, call, &session->transport, &session->memory,
                                  &session->executor, err);
    cp_program_free(&program);
    return status;
}

static cp_status prepare(cp_session *session, const cp_case *call, cp_outcome *outcome,
                         cp_error *err)
{
    session->call = call;
    if (session->profiler)
        cp_profiler_begin_case(session->profiler);
    cp_status status = load_case(session, call, NULL, &outcome->ran, err);

    if (status != CP_ERR_INPUT)
        return status;
    snprintf(outcome->refusal, sizeof outcome->refusal, "%.255s", err->message);
    return CP_OK;
}

static cp_status write_buffer(cp_session *session, cp_case_buffer buffer, uint64_t offset,
                              const void *data, size_t bytes, cp_error *err)
{
    return cp_memory_copy(&session->memory, session->executor.buffers[buffer] + offset, data, bytes,
                          err);
}

static cp_status read_buffer(cp_session *session, cp_case_buffer buffer, uint64_t offset,
                             void *data, size_t bytes, cp_error *err)
{
    return cp_memory_copy(&session->memory, data, session->executor.buffers[buffer] + offset, bytes,
                          err);
}

/* The second barrier keeps this rank polling for as long as any other may need it to. */
static cp_status run(cp_session *session, int calls, double *us, cp_error *err)
{
    cp_profiler *profiler = session->profiler;
    cp_status status = cp_transport_barrier(&session->transport, err);

    if (profiler)
        cp_profiler_begin_run(profiler, calls);
    double start_us = cp_wait_clock();

    for (int call = 0; status == CP_OK && call < calls; call++) {
        bool sampled = profiler && cp_profiler_begin_call(profiler);

        status = cp_executor_call(&session->executor, sampled ? profiler : NULL, err);
        if (sampled)
            cp_profiler_end_call(profiler);
    }
    *us = cp_wait_clock() - start_us;
    if (profiler)
        cp_profiler_end_run(profiler);
    return status == CP_OK ? cp_transport_barrier(&session->transport, err) : status;
}

static cp_status finish(cp_session *session, cp_outcome *outcome, cp_error *err)
{
    const cp_rank_profile *profile =
        session->profiler ? cp_profiler_result(session->profiler) : NULL;

    cp_executor_free(&session->executor);
    if (!profile || profile->samples == 0)
        return CP_OK;
    outcome->phase_count = CP_PHASE_COUNT;
    for (int i = 0; i < CP_PHASE_COUNT; i++) {
        cp_phase_time *phase = &outcome->phases[i];

        snprintf(phase->name, sizeof phase->name, "%s", cp_phase_name((cp_phase_kind)i));
        phase->us = profile->phase_us[i];
    }
    if (!session->profile_writer)
        return CP_OK;
    return cp_profile_writer_add(session->profile_writer, session->call, &outcome->ran, profile,
                                 err);
}

static bool traffic_at(const cp_session *session, size_t index, cp_traffic *traffic)
{
    if (!session->profiler)
        return false;
    const double *sent = cp_profiler_result(session->profiler)->sent_bytes;
    int rails = session->transport.rails.count;

    for (int i = 0; i < session->team->ranks * rails; i++) {
        if (sent[i] > 0 && index-- == 0) {
            *traffic = (cp_traffic){i / rails, i % rails, sent[i]};
            return true;
        }
    }
    return false;
}

static cp_status time_memory(cp_session *session, cp_local_step step, uint64_t bytes, int calls,
                             double *us, cp_error *err)
{
    static const char zeros[4096];
    static const cp_arena_kind kinds[] = {CP_ARENA_OUTPUT, CP_ARENA_INPUT, CP_ARENA_LANDING};
    cp_memory *memory = &session->memory;
    char *buffers[CP_COUNT(kinds)] = {0};
    cp_status status = CP_OK;

    /* Untouched pages would all be one, and stale bytes could be slow subnormal numbers. */
    for (size_t i = 0; status == CP_OK && i < CP_COUNT(kinds); i++) {
        status = cp_memory_reserve(memory, kinds[i], bytes, err);
        buffers[i] = memory->arenas[kinds[i]].start;
        for (size_t at = 0; status == CP_OK && at < bytes; at += sizeof zeros)
            status = cp_memory_copy(memory, buffers[i] + at, zeros, sizeof zeros, err);
    }
    if (status == CP_OK)
        status = cp_transport_barrier(&session->transport, err);
    double start_us = cp_wait_clock();

    for (int call = 0; status == CP_OK && call < calls; call++)
        status = step == CP_LOCAL_COPY
                     ? cp_memory_copy(memory, buffers[0], buffers[1], bytes, err)
                     : cp_memory_reduce(memory, CP_ELEMENT_FP32, buffers[0], buffers[1], buffers[2],
                                        bytes / sizeof(float), err);
    *us = cp_wait_clock() - start_us;
    return status;
}

/* Returns the nearest rank of this one's group in a direction, 1 or -1. A rank that is alone in its
 * group, or in none, gets itself. */
static int neighbour(const cp_session *session, cp_local_step step, int direction)
{
    const cp_team *team = session->team;
    const cp_rank_place *places = session->places;
    int rank = team->rank;

    if (step == CP_LOCAL_SEND_ACROSS && team->local_rank > 0)
        return rank;
    do
        rank = (rank + team->ranks + direction) % team->ranks;
    while (step == CP_LOCAL_SEND_WITHIN ? places[rank].machine != team->machine
                                        : places[rank].local_rank != team->local_rank);
    return rank;
}

/* This runs the program of a sendrecv with other peers. */
static cp_status time_messages(cp_session *session, cp_local_step step, uint64_t bytes, int calls,
                               double *us, cp_error *err)
{
    const int peers[] = {neighbour(session, step, 1), neighbour(session, step, -1)};
    cp_case call = {.collective = CP_SENDRECV,
                    .choice = {.algorithm = "p2p", .protocol = "simple"},
                    .element = CP_ELEMENT_FP32,
                    .bytes = bytes,
                    .input_bytes = bytes,
                    .output_bytes = bytes};
    cp_status status = load_case(session, &call, peers, &call.choice, err);

    /* The first call registers the buffers. */
    if (status == CP_OK)
        status = run(session, 1, us, err);
    if (status == CP_OK)
        status = run(session, calls, us, err);
    if (status == CP_OK)
        cp_executor_free(&session->executor);
    return status;
}

static cp_status time_local(cp_session *session, cp_local_step step, uint64_t bytes, int calls,
                            double *us, cp_error *err)
{
    return step == CP_LOCAL_COPY || step == CP_LOCAL_REDUCE
               ? time_memory(session, step, bytes, calls, us, err)
               : time_messages(session, step, bytes, calls, us, err);
}

/* The second number in the file is the time spent on a run queue, in nanoseconds. */
static double cpu_wait_us(const cp_session *session)
{
    char *text = NULL;
    size_t length = 0;
    cp_error ignored;

    (void)session;
    if (cp_file_read("/proc/thread-self/schedstat", 128, &text, &length, &ignored) != CP_OK)
        return 0;
    double us = (double)strtoull(text + strcspn(text, " "), NULL, 10) / 1e3;

    free(text);
    return us;
}

const cp_backend cp_backend_module = {
    .version = CP_BACKEND_VERSION,
    .choices = cp_fabric_choices,
    .open = cp_fabric_open,
    .close = cp_fabric_close,
    .prepare = prepare,
    .write = write_buffer,
    .read = read_buffer,
    .run = run,
    .finish = finish,
    .traffic = traffic_at,
    .time_local = time_local,
    .cpu_wait_us = cpu_wait_us,
};
