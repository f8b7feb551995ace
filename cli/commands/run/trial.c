#include "cli/commands/run/trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/row_context.h"
#include "exec/profiler/profiler.h"
#include "exec/profiler/terms.h"
#include "exec/verify/verify.h"

#define UNSTEADY_ONE_IN 4 /* so many unsteady cases point to other work on the machine */

static cp_status predict(const cli_run *job, const cp_result *result, cp_prediction *prediction,
                         cp_error *err)
{
    const cp_measurement row = cli_run_measurement(job, result);
    cp_row_context context;
    cp_observation asked;

    if (!job->cluster.platform)
        return cp_fail(err, CP_ERR_INPUT, "there is no platform");
    cp_status status = cli_read_row_context(job->args, job->cluster.platform, &context, err);

    if (status == CP_OK)
        status = cp_observe(&context, &row, &asked, err);
    return status == CP_OK ? cp_predict(&asked.comm, &asked.query, prediction, err) : status;
}

/* A sweep of everything passes over what the platform cannot do; one that names it fails. */
static cp_status keep_predictable(cli_run *job, cp_error *err)
{
    cp_sweep *sweep = &job->sweep;
    cp_status status = CP_OK;
    size_t kept = 0;

    for (size_t i = 0; i < sweep->count; i++) {
        const cp_case *call = &sweep->cases[i].call;
        const cp_result unrun = {.call = *call, .outcome.ran = call->choice};
        cp_prediction prediction;
        cp_status predicted = predict(job, &unrun, &prediction, err);

        if (predicted == CP_OK)
            sweep->cases[kept++] = sweep->cases[i];
        else
            status = predicted;
    }
    sweep->count = kept;
    return kept > 0 ? CP_OK : status;
}

static cp_status run_case(cli_trial *trial, size_t index, cp_error *err)
{
    cli_run *job = &trial->job;
    cp_result *result = &trial->results[trial->count];
    cp_prediction prediction;
    cp_error unpredictable;
    cp_status status = cli_run_measure(job, index, &job->sweep.cases[index].call, result, err);

    if (status != CP_OK || !cli_was_timed(result))
        return status;
    trial->count++;
    if (predict(job, result, &prediction, &unpredictable) != CP_OK)
        return CP_OK;
    cp_measurement row = cli_run_measurement(job, result);

    /* The model is of an idle machine, which the fastest run comes nearest to. */
    row.time_us = result->timing.min_us;
    return cp_measurement_add(&trial->rows, &row, err);
}

cp_status cli_trial_run(const cli_args *args, cli_trial *trial, cp_error *err)
{
    cli_run *job = &trial->job;

    *trial = (cli_trial){0};
    cp_status status = cli_run_start(args, CLI_TO_VERIFY, job, err);

    if (status != CP_OK || job->world.rank != 0)
        return status;
    if (job->world.setup.shared_device)
        return cp_fail(err, CP_ERR_UNAVAILABLE,
                       "verify needs a GPU for each rank; 'collplan run' can check results alone");
    status = cli_run_plan(job, err);
    if (status == CP_OK && job->request.sweep.kind != CP_SWEEP_TABLE)
        status = keep_predictable(job, err);
    if (status != CP_OK)
        return status;
    trial->results = calloc(job->sweep.count + 1, sizeof *trial->results);
    if (!trial->results)
        return cp_out_of_memory(err);
    for (size_t i = 0; i < job->sweep.count && status == CP_OK; i++)
        status = run_case(trial, i, err);
    return status;
}

cp_status cli_trial_end(cli_trial *trial, cp_status status, cp_error *err)
{
    free(trial->results);
    cp_measurement_set_free(&trial->rows);
    return cli_run_end(&trial->job, status, err);
}

cp_error cli_trial_advice(const cli_trial *trial, double tolerance)
{
    const cli_run *job = &trial->job;
    bool on_host = job->request.runner.backend->time_local != NULL;
    size_t unsteady = 0;
    cp_error advice;

    for (const cp_result *r = trial->results; r < trial->results + trial->count; r++)
        unsteady += cp_run_spread(r->timing) > tolerance;
    if (unsteady * UNSTEADY_ONE_IN >= trial->count)
        cp_error_set(&advice,
                     "the results were correct, but in %zu of %zu cases the timings differed among "
                     "themselves by more than that; try again when the machine is idle",
                     unsteady, trial->count);
    else if (on_host && !job->world.setup.networked)
        cp_error_set(&advice, "the results were correct, but times over shared memory depend on "
                              "the caches and are hard to predict; raise --tolerance");
    else
        cp_error_set(&advice, "%s",
                     on_host ? "the profile's largest miss shows which term is wrong"
                             : "'collplan diagnose' looks for the cause in the CSV of 'run -o'");
    return advice;
}

static cp_cell phase_cell(const cp_outcome *outcome, cp_phase_kind kind)
{
    for (size_t i = 0; i < outcome->phase_count; i++)
        if (strcmp(outcome->phases[i].name, cp_phase_name(kind)) == 0)
            return cp_cell_time(outcome->phases[i].us);
    return cp_cell_empty();
}

static void print_phases(cp_output *out, const cli_run *job, const cp_result *result)
{
    const cp_outcome *outcome = &result->outcome;
    const cp_choice_name ran = cp_choice_name_of(&outcome->ran);
    cp_prediction prediction;
    cp_term_comparison comparison;
    cp_error unpredictable;

    if (predict(job, result, &prediction, &unpredictable) != CP_OK ||
        !cp_compare_terms(outcome, &prediction.cost, &comparison))
        return;
    const cp_field fields[] = {
        {{"collective", "collective"}, cp_cell_text(cp_collective_name(result->call.collective))},
        {{"ran", "ran"}, cp_cell_text(ran.text)},
        {{"bytes", "size"}, cp_cell_size(result->call.bytes)},
        {{"registration_us", "register"}, phase_cell(outcome, CP_PHASE_REGISTRATION)},
        {{"control_us", "control"}, phase_cell(outcome, CP_PHASE_CONTROL)},
        {{"data_us", "+ data"}, phase_cell(outcome, CP_PHASE_DATA)},
        {{"model_messages_us", "model"},
         cp_cell_time(comparison.shares[CP_SHARE_MESSAGES].predicted_us)},
        {{"reduction_us", "reduction"}, phase_cell(outcome, CP_PHASE_REDUCTION)},
        {{"model_reduction_us", "model"},
         cp_cell_time(comparison.shares[CP_SHARE_LOCAL].predicted_us)},
        {{"largest_miss", "largest miss"}, cp_cell_text(comparison.shares[comparison.worst].name)},
    };

    cp_output_fields(out, "profile", fields, CP_COUNT(fields));
}

static void print_traffic(cp_output *out, const cp_result *result)
{
    const cp_choice_name ran = cp_choice_name_of(&result->outcome.ran);

    for (const cp_traffic *t = result->traffic; t < result->traffic + result->traffic_count; t++) {
        const cp_field fields[] = {
            {{"collective", "collective"},
             cp_cell_text(cp_collective_name(result->call.collective))},
            {{"ran", "ran"}, cp_cell_text(ran.text)},
            {{"bytes", "size"}, cp_cell_size(result->call.bytes)},
            {{"peer", "from rank 0 to"}, cp_cell_integer(t->peer)},
            {{"rail", "rail"}, cp_cell_integer(t->rail)},
            {{"sent_bytes", "sent in a call"}, cp_cell_size((uint64_t)llround(t->bytes))},
        };

        cp_output_fields(out, "traffic", fields, CP_COUNT(fields));
    }
}

void cli_print_trial_profile(cp_output *out, const cli_trial *trial)
{
    const cp_result *results = trial->results;
    bool for_people = cp_output_format(out) != CP_FORMAT_JSON;

    if (cp_output_format(out) == CP_FORMAT_CSV || trial->count == 0 ||
        !results->outcome.phase_count)
        return;
    cp_output_paragraph(out,
                        "Where rank 0's time went, beside the model's terms, and what it sent:");
    for (size_t i = 0; i < trial->count; i++)
        print_phases(out, &trial->job, &results[i]);
    /* People see only the last size of each series. */
    for (size_t i = 0; i < trial->count; i++)
        if (!for_people || i + 1 == trial->count ||
            results[i + 1].call.bytes <= results[i].call.bytes)
            print_traffic(out, &results[i]);
}

static const cp_result *default_for(const cli_trial *trial, const cp_case *call)
{
    for (const cp_result *r = trial->results; r < trial->results + trial->count; r++)
        if (!r->call.choice.table && r->call.collective == call->collective &&
            r->call.bytes == call->bytes)
            return r;
    return NULL;
}

/* Gains are of medians. One is clear if every run of one side beat every run of the other. */
static double print_gain(cp_output *out, const cp_result *usual, const cp_result *tuned)
{
    cp_choice pick = tuned->outcome.ran;

    pick.table = false;
    const cp_choice_name names[] = {cp_choice_name_of(&usual->outcome.ran),
                                    cp_choice_name_of(&pick)};
    bool clear =
        tuned->timing.max_us < usual->timing.min_us || usual->timing.max_us < tuned->timing.min_us;
    double gain = usual->timing.median_us / tuned->timing.median_us - 1;
    const cp_field fields[] = {
        {{"collective", "collective"}, cp_cell_text(cp_collective_name(tuned->call.collective))},
        {{"bytes", "size"}, cp_cell_size(tuned->call.bytes)},
        {{"default_ran", "default"}, cp_cell_text(names[0].text)},
        {{"default_us", "time"}, cp_cell_time(usual->timing.median_us)},
        {{"table_ran", "table"}, cp_cell_text(names[1].text)},
        {{"table_us", "time"}, cp_cell_time(tuned->timing.median_us)},
        {{"gain_percent", "gain"}, cp_cell_percent(gain)},
        {{"beyond_noise", "beyond noise"}, cp_cell_bool(clear)},
    };

    cp_output_fields(out, "gains", fields, CP_COUNT(fields));
    return clear ? gain : 0;
}

double cli_print_trial_gains(cp_output *out, const cli_trial *trial)
{
    double worst = NAN;

    for (const cp_result *r = trial->results; r < trial->results + trial->count; r++) {
        const cp_result *usual = r->call.choice.table ? default_for(trial, &r->call) : NULL;

        if (usual)
            worst = fmax(worst, -print_gain(out, usual, r));
    }
    return worst;
}
