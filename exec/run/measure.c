#include "exec/run/measure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "exec/launch/wait.h"

#define SHORTEST_RUN_US 1000.0
#define LONGEST_RUN_US 50000.0

/* What a rank tells the others between the stages of a case. */
typedef struct {
    char refusal[sizeof((cp_outcome *)NULL)->refusal];
    cp_mismatches mismatches;
    double cpu_wait;
    double us[CP_MAX_RUNS]; /* of one call in each run; only those in use are sent */
} report;

typedef struct {
    const cp_rank *rank;
    const cp_request *request;
    cp_result *result;
    report own, merged;
} case_state;

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static cp_run_times summarise(double *us, int runs)
{
    qsort(us, (size_t)runs, sizeof *us, by_value);
    return (cp_run_times){us[0], (us[(runs - 1) / 2] + us[runs / 2]) / 2, us[runs - 1]};
}

static void merge(report *merged, const report *next, int runs)
{
    uint64_t wrong = merged->mismatches.count + next->mismatches.count;

    if (!*merged->refusal)
        memcpy(merged->refusal, next->refusal, sizeof merged->refusal);
    if (merged->mismatches.count == 0)
        merged->mismatches = next->mismatches;
    merged->mismatches.count = wrong;
    merged->cpu_wait = fmax(merged->cpu_wait, next->cpu_wait);
    for (int run = 0; run < runs; run++)
        merged->us[run] = fmax(merged->us[run], next->us[run]);
}

/* Afterwards every rank has the same merged report, so all take the same next step. */
static cp_status exchange_reports(case_state *state, int runs, cp_error *err)
{
    const cp_team *team = state->rank->team;
    size_t bytes = offsetof(report, us) + (size_t)runs * sizeof(double);
    char *all = calloc((size_t)team->ranks, bytes);

    if (!all)
        return cp_out_of_memory(err);
    memcpy(state->own.refusal, state->result->outcome.refusal, sizeof state->own.refusal);
    cp_status status = team->allgather(team, &state->own, bytes, all, err);

    memset(&state->merged, 0, sizeof state->merged);
    for (int rank = 0; rank < team->ranks; rank++) {
        report next = {0};

        memcpy(&next, all + (size_t)rank * bytes, bytes);
        merge(&state->merged, &next, runs);
    }
    free(all);
    return status;
}

static bool is_valid(const case_state *state)
{
    return !*state->merged.refusal && state->merged.mismatches.count == 0;
}

static cp_status time_run(const case_state *state, int calls, double *us, cp_error *err)
{
    const cp_rank *rank = state->rank;
    cp_status status = rank->team->check(rank->team, err);

    if (status == CP_OK && state->request->kind == CP_REQUEST_LOCAL)
        status = rank->backend->time_local(rank->session, state->request->step,
                                           state->request->call.bytes, calls, us, err);
    else if (status == CP_OK)
        status = rank->backend->run(rank->session, calls, us, err);
    *us /= calls;
    return status;
}

static int calls_for(double call_us)
{
    double us = fmax(call_us, 1);

    return (int)ceil(fmin(fmax(CP_USUAL_CALLS * us, SHORTEST_RUN_US), LONGEST_RUN_US) / us - 1e-9);
}

static double cpu_wait_us(const cp_rank *rank)
{
    return rank->backend->cpu_wait_us ? rank->backend->cpu_wait_us(rank->session) : 0;
}

/* Warms up, which also shows how many calls make a run, and then times the runs. */
static cp_status time_runs(case_state *state, cp_error *err)
{
    cp_method method = state->request->method;
    cp_status status =
        method.warmup ? time_run(state, method.warmup, &state->own.us[0], err) : CP_OK;

    if (status == CP_OK)
        status = exchange_reports(state, 1, err);
    if (method.calls == 0)
        method.calls = method.warmup ? calls_for(state->merged.us[0]) : CP_USUAL_CALLS;
    state->result->calls = method.calls;

    const double start_us = cp_wait_clock(), waited_us = cpu_wait_us(state->rank);

    for (int run = 0; run < method.runs && status == CP_OK && is_valid(state); run++)
        status = time_run(state, method.calls, &state->own.us[run], err);
    state->own.cpu_wait =
        (cpu_wait_us(state->rank) - waited_us) / fmax(cp_wait_clock() - start_us, 1);
    return status;
}

/* The first call is checked, and so is one after all the others, with other data: that one finds
 * flags and scratch space that are wrongly carried over. */
static cp_status check_and_time(case_state *state, uint64_t serial, cp_error *err)
{
    const cp_case *call = &state->request->call;
    cp_status status = cp_check_call(state->rank, call, 2 * serial, &state->own.mismatches, err);

    if (status == CP_OK)
        status = time_runs(state, err);
    if (status == CP_OK && is_valid(state))
        status = cp_check_call(state->rank, call, 2 * serial + 1, &state->own.mismatches, err);
    return status;
}

static cp_status try_case(case_state *state, uint64_t serial, cp_error *err)
{
    const cp_backend *backend = state->rank->backend;
    cp_session *session = state->rank->session;
    cp_result *result = state->result;
    cp_status status = backend->prepare(session, &state->request->call, &result->outcome, err);

    if (status == CP_OK)
        status = exchange_reports(state, 0, err);
    if (status == CP_OK && is_valid(state))
        status = check_and_time(state, serial, err);
    if (status == CP_OK)
        status = backend->finish(session, &result->outcome, err);
    while (
        status == CP_OK && backend->traffic && result->traffic_count < CP_MAX_TRAFFIC &&
        backend->traffic(session, result->traffic_count, &result->traffic[result->traffic_count]))
        result->traffic_count++;
    return status;
}

cp_status cp_measure(const cp_rank *rank, const cp_request *request, uint64_t serial,
                     cp_result *result, cp_error *err)
{
    case_state state = {.rank = rank, .request = request, .result = result};

    *result = (cp_result){.call = request->call, .outcome.ran = request->call.choice};
    cp_status status =
        request->kind == CP_REQUEST_LOCAL ? time_runs(&state, err) : try_case(&state, serial, err);

    if (status == CP_OK)
        status = exchange_reports(&state, request->method.runs, err);
    if (status != CP_OK)
        return status;
    memcpy(result->outcome.refusal, state.merged.refusal, sizeof state.merged.refusal);
    result->mismatches = state.merged.mismatches;
    result->cpu_wait = state.merged.cpu_wait;
    if (is_valid(&state))
        result->timing = summarise(state.merged.us, request->method.runs);
    return CP_OK;
}
