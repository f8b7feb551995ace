#include "exec/benchmark/trial.h"

#include <math.h>
#include <stdlib.h>

#include "exec/benchmark/results.h"
#include "exec/verify/verify.h"

/* If one in this many of the cases that missed was disturbed, the machine probably has other work.
 */
#define DISTURBED_ONE_IN 4
/* Even on an idle machine, runs may differ by this share, and a rank may wait so long for a CPU. */
#define USUAL_NOISE 0.1
#define MAX_ATTEMPTS 3

static cp_row_context context_of(const cp_benchmark *benchmark)
{
    return (cp_row_context){.platform = benchmark->platform,
                            .profile = benchmark->comm.profile,
                            .default_library = benchmark->request.library,
                            .unnamed = CP_PICK_DEFAULT};
}

static cp_status predict(const cp_benchmark *benchmark, const cp_result *result,
                         cp_prediction *prediction, cp_error *err)
{
    const cp_row_context context = context_of(benchmark);
    const cp_measurement row = cp_result_measurement(benchmark, result);
    cp_observation observation;

    if (!context.platform)
        return cp_fail(err, CP_ERR_INPUT, "there is no platform");
    cp_status status = cp_observe(&context, &row, &observation, err);

    return status == CP_OK ? cp_predict(&observation.comm, &observation.query, prediction, err)
                           : status;
}

/* Drops the cases that the model cannot predict. If none is left, the last reason is the error. */
static cp_status keep_predictable(cp_benchmark *benchmark, cp_error *err)
{
    cp_sweep *sweep = &benchmark->sweep;
    cp_status status = CP_OK;
    size_t kept = 0;

    for (size_t i = 0; i < sweep->count; i++) {
        const cp_case *call = &sweep->cases[i].call;
        const cp_result unrun = {.call = *call, .outcome.ran = call->choice};
        cp_prediction prediction;
        cp_status predicted = predict(benchmark, &unrun, &prediction, err);

        if (predicted == CP_OK)
            sweep->cases[kept++] = sweep->cases[i];
        else
            status = predicted;
    }
    sweep->count = kept;
    return kept > 0 ? CP_OK : status;
}

static bool keep_result(void *context, const cp_case_results *results)
{
    cp_trial *trial = context;

    if (cp_result_is_timed(results->result))
        trial->results[trial->count++] = *results->result;
    return true;
}

static cp_status make_rows(cp_trial *trial, cp_error *err)
{
    cp_status status = CP_OK;

    for (size_t i = 0; i < trial->count && status == CP_OK; i++) {
        const cp_result *result = &trial->results[i];
        cp_measurement row = cp_result_measurement(trial->benchmark, result);
        cp_prediction prediction;
        cp_error unpredictable;

        /* The model is of an idle machine, which the fastest run comes nearest to. */
        row.time_us = result->timing.min_us;
        if (predict(trial->benchmark, result, &prediction, &unpredictable) == CP_OK)
            status = cp_measurement_add(&trial->rows, &row, err);
    }
    return status;
}

cp_status cp_trial_run(cp_benchmark *benchmark, cp_trial *trial, cp_error *err)
{
    const cp_benchmark_observer observer = {.on_case = keep_result, .context = trial};
    cp_error unreported;

    *trial = (cp_trial){.benchmark = benchmark, .attempts = 1};
    if (benchmark->world.setup.shared_device)
        return cp_fail(err, CP_ERR_UNAVAILABLE,
                       "verify needs a GPU for each rank; 'collplan run' can check results alone");
    cp_status status = cp_benchmark_plan(benchmark, err);

    if (status == CP_OK && benchmark->request.sweep.kind != CP_SWEEP_TABLE)
        status = keep_predictable(benchmark, err);
    if (status != CP_OK)
        return status;
    trial->results = calloc(benchmark->sweep.count + 1, sizeof *trial->results);
    if (!trial->results)
        return cp_out_of_memory(err);
    status = cp_benchmark_run(benchmark, &observer, NULL, err);
    cp_status made = make_rows(trial, status == CP_OK ? err : &unreported);

    return status == CP_OK ? made : status;
}

static bool misses(const cp_trial *trial, const cp_result *result, double tolerance)
{
    cp_prediction prediction;
    cp_error unpredictable;

    return predict(trial->benchmark, result, &prediction, &unpredictable) == CP_OK &&
           fabs(cp_relative_error(prediction.cost.us, result->timing.min_us)) > tolerance;
}

typedef struct {
    size_t missed, disturbed; /* cases; the second are among the first */
    bool busy;
} noise;

static noise noise_of(const cp_trial *trial, double tolerance)
{
    noise found = {0};

    for (const cp_result *r = trial->results; r < trial->results + trial->count; r++) {
        if (!misses(trial, r, tolerance))
            continue;
        found.missed++;
        found.disturbed +=
            cp_run_spread(r->timing) > fmax(tolerance, USUAL_NOISE) || r->cpu_wait > USUAL_NOISE;
    }
    found.busy = found.missed > 0 && found.disturbed * DISTURBED_ONE_IN >= found.missed;
    return found;
}

static bool is_inconclusive(const cp_trial *trial, double tolerance)
{
    const cp_verify_request request = {
        .context = context_of(trial->benchmark), .rows = &trial->rows, .tolerance = tolerance};
    cp_verification result;
    cp_error reported_later;

    if (trial->benchmark->wrong || !noise_of(trial, tolerance).busy ||
        cp_verify(&request, &(cp_warnings){0}, &result, &reported_later) != CP_OK)
        return false;
    bool failed = !result.passed;

    cp_verification_free(&result);
    return failed;
}

/* A case keeps the noise of its latest attempt, and the fastest run of any. */
static cp_status time_misses(cp_benchmark *benchmark, cp_trial *trial, double tolerance,
                             cp_error *err)
{
    cp_status status = CP_OK;

    for (size_t i = 0; i < trial->count && status == CP_OK; i++) {
        cp_result *kept = &trial->results[i], again;

        if (!misses(trial, kept, tolerance))
            continue;
        status = cp_benchmark_measure(benchmark, i, &kept->call, &again, err);
        if (status == CP_OK && cp_result_is_timed(&again)) {
            again.timing.min_us = fmin(again.timing.min_us, kept->timing.min_us);
            *kept = again;
        }
    }
    return status;
}

cp_status cp_trial_retry(cp_benchmark *benchmark, cp_trial *trial, double tolerance, cp_error *err)
{
    cp_status status = CP_OK;
    cp_error unreported;

    while (status == CP_OK && is_inconclusive(trial, tolerance)) {
        if (trial->attempts == MAX_ATTEMPTS) {
            trial->inconclusive = true;
            break;
        }
        cp_warn(&benchmark->request.warnings,
                "the machine seems busy; timing the cases that missed again (attempt %d of %d)",
                ++trial->attempts, MAX_ATTEMPTS);
        status = cp_benchmark_probe_again(benchmark, err);
        if (status == CP_OK)
            status = time_misses(benchmark, trial, tolerance, err);
        cp_measurement_set_free(&trial->rows);
        trial->rows = (cp_measurement_set){0};

        cp_status made = make_rows(trial, status == CP_OK ? err : &unreported);

        status = status == CP_OK ? made : status;
    }
    return status;
}

void cp_trial_free(cp_trial *trial)
{
    free(trial->results);
    cp_measurement_set_free(&trial->rows);
    *trial = (cp_trial){0};
}

bool cp_trial_terms(const cp_trial *trial, const cp_result *result, cp_term_comparison *comparison)
{
    cp_prediction prediction;
    cp_error unpredictable;

    return predict(trial->benchmark, result, &prediction, &unpredictable) == CP_OK &&
           cp_compare_terms(&result->outcome, &prediction.cost, comparison);
}

cp_phrase cp_trial_advice(const cp_trial *trial, double tolerance)
{
    const cp_runner_options *runner = &trial->benchmark->request.runner;
    const noise found = noise_of(trial, tolerance);

    if (found.busy)
        return cp_phrase_of("in %zu of %zu cases the timings differed among themselves or ranks "
                            "waited for a CPU; try again when the machine is idle",
                            found.disturbed, found.missed);
    if (!cp_backend_is_on_host(runner->backend))
        return cp_phrase_of("'collplan diagnose' looks for the cause in the CSV of %s",
                            cp_name_or(runner->job.names.results_writer, "a benchmark"));
    if (trial->benchmark->world.setup.networked)
        return cp_phrase_of("the profile's largest miss shows which term is wrong");
    return cp_phrase_of("the results were correct, but times over shared memory depend on "
                        "the caches and are hard to predict; raise %s",
                        cp_name_or(runner->job.names.tolerance, "the tolerance"));
}

static const cp_result *default_for(const cp_trial *trial, const cp_case *call)
{
    for (const cp_result *r = trial->results; r < trial->results + trial->count; r++)
        if (!r->call.choice.table && r->call.collective == call->collective &&
            r->call.bytes == call->bytes)
            return r;
    return NULL;
}

bool cp_trial_gain_of(const cp_trial *trial, const cp_result *result, cp_trial_gain *gain)
{
    const cp_result *by_default =
        result->call.choice.table ? default_for(trial, &result->call) : NULL;

    if (!by_default)
        return false;
    const cp_run_times usual = by_default->timing;
    const cp_run_times tuned = result->timing;

    *gain =
        (cp_trial_gain){.by_default = by_default,
                        .by_table = result,
                        .gain = usual.median_us / tuned.median_us - 1,
                        .beyond_noise = tuned.max_us < usual.min_us || usual.max_us < tuned.min_us};
    return true;
}

cp_status cp_trial_check_table(const cp_trial *trial, double tolerance, cp_error *err)
{
    double worst_loss = NAN;
    cp_trial_gain gain;

    for (size_t i = 0; i < trial->count; i++)
        if (cp_trial_gain_of(trial, &trial->results[i], &gain))
            worst_loss = fmax(worst_loss, gain.beyond_noise ? -gain.gain : 0);
    if (isnan(worst_loss))
        return cp_fail(err, CP_ERR_FAILED, "no size ran both with the table and without it");
    if (worst_loss > tolerance)
        return cp_fail(err, CP_ERR_FAILED, "the table loses up to %s%% against the default",
                       cp_format_number(100 * worst_loss, 3).text);
    return CP_OK;
}
