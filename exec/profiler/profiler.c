#include "exec/profiler/profiler.h"

#include <stdlib.h>
#include <string.h>

#include "exec/launch/wait.h"

struct cp_profiler {
    int rails, every;
    size_t counters;
    cp_rank_profile best, run; /* run holds sums until the run ends */
    int best_calls, run_calls, calls_left;
    bool case_sampled;
    double run_start_us, call_start_us, mark_us; /* the last two count from run_start_us */
};

const char *cp_phase_name(cp_phase_kind phase)
{
    static const char *const names[] = {"registration", "control", "data", "reduction"};

    return names[phase];
}

static bool allocate(cp_rank_profile *profile, size_t counters)
{
    profile->sent_bytes = calloc(counters, sizeof *profile->sent_bytes);
    profile->spans = calloc(CP_MAX_TRACE_SPANS, sizeof *profile->spans);
    return profile->sent_bytes && profile->spans;
}

static void clear(cp_rank_profile *profile, size_t counters)
{
    memset(profile->sent_bytes, 0, counters * sizeof *profile->sent_bytes);
    *profile = (cp_rank_profile){.sent_bytes = profile->sent_bytes, .spans = profile->spans};
}

cp_status cp_profiler_create(int ranks, int rails, int every, cp_profiler **profiler, cp_error *err)
{
    cp_profiler *made = calloc(1, sizeof *made);
    size_t counters = (size_t)ranks * (size_t)rails;

    if (!made || !allocate(&made->best, counters) || !allocate(&made->run, counters)) {
        cp_profiler_free(made);
        return cp_out_of_memory(err);
    }
    made->rails = rails;
    made->every = every;
    made->counters = counters;
    *profiler = made;
    return CP_OK;
}

void cp_profiler_free(cp_profiler *profiler)
{
    if (!profiler)
        return;
    free(profiler->best.sent_bytes);
    free(profiler->best.spans);
    free(profiler->run.sent_bytes);
    free(profiler->run.spans);
    free(profiler);
}

void cp_profiler_begin_case(cp_profiler *profiler)
{
    clear(&profiler->best, profiler->counters);
    profiler->best_calls = 0;
    profiler->case_sampled = false;
}

void cp_profiler_begin_run(cp_profiler *profiler, int calls)
{
    clear(&profiler->run, profiler->counters);
    profiler->run_calls = profiler->calls_left = calls;
    profiler->run_start_us = cp_wait_clock();
}

bool cp_profiler_begin_call(cp_profiler *profiler)
{
    if (--profiler->calls_left % profiler->every != 0)
        return false;
    profiler->run.span_count = 0;
    profiler->call_start_us = profiler->mark_us = cp_wait_clock() - profiler->run_start_us;
    return true;
}

void cp_profiler_charge(cp_profiler *profiler, cp_phase_kind phase)
{
    double now_us = cp_wait_clock() - profiler->run_start_us;

    profiler->run.phase_us[phase] += now_us - profiler->mark_us;
    profiler->mark_us = now_us;
}

double cp_profiler_mark(const cp_profiler *profiler)
{
    return profiler->mark_us;
}

void cp_profiler_count(cp_profiler *profiler, int peer, int rail, uint64_t bytes)
{
    profiler->run.sent_bytes[peer * profiler->rails + rail] += (double)bytes;
}

void cp_profiler_span(cp_profiler *profiler, cp_trace_span span)
{
    /* The last place is kept for the call itself. */
    if (profiler->run.span_count < CP_MAX_TRACE_SPANS - (span.kind != CP_SPAN_CALL)) {
        span.end_us = profiler->mark_us;
        profiler->run.spans[profiler->run.span_count++] = span;
    }
}

void cp_profiler_end_call(cp_profiler *profiler)
{
    cp_profiler_span(
        profiler, (cp_trace_span){CP_SPAN_CALL, .peer = -1, .start_us = profiler->call_start_us});
    profiler->run.samples++;
    if (!profiler->case_sampled)
        profiler->best.first_registration_us = profiler->run.phase_us[CP_PHASE_REGISTRATION];
    profiler->case_sampled = true;
}

static double total_us(const cp_rank_profile *profile)
{
    double sum = 0;

    for (int phase = 0; phase < CP_PHASE_COUNT; phase++)
        sum += profile->phase_us[phase];
    return sum;
}

void cp_profiler_end_run(cp_profiler *profiler)
{
    cp_rank_profile run = profiler->run;

    if (run.samples == 0 || profiler->run_calls < profiler->best_calls)
        return;
    for (int phase = 0; phase < CP_PHASE_COUNT; phase++)
        run.phase_us[phase] /= run.samples;
    if (profiler->run_calls == profiler->best_calls && total_us(&run) >= total_us(&profiler->best))
        return;
    for (size_t i = 0; i < profiler->counters; i++)
        run.sent_bytes[i] /= run.samples;
    run.first_registration_us = profiler->best.first_registration_us;
    profiler->run = profiler->best;
    profiler->best = run;
    profiler->best_calls = profiler->run_calls;
}

const cp_rank_profile *cp_profiler_result(const cp_profiler *profiler)
{
    return &profiler->best;
}
