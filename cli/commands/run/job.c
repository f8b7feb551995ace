#include "cli/commands/run/job.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/dtype.h"
#include "exec/launch/wait.h"

#define QUIET_US 10e6 /* between lines of progress, when they cannot be rubbed out */

static void show_progress(const char *text)
{
    static double last_us;
    double now = cp_wait_clock();

    if (isatty(STDERR_FILENO)) {
        (void)fprintf(stderr, "\r\033[K%s", text);
    } else if (last_us == 0) {
        last_us = now;
    } else if (*text && now - last_us > QUIET_US) {
        (void)fprintf(stderr, "collplan: %s\n", text);
        last_us = now;
    }
}

static cp_status check_nodes(const cli_run *job, cp_error *err)
{
    int nodes = job->request.nodes;

    if (nodes && nodes != job->world.nodes)
        return cp_fail(err, CP_ERR_INPUT,
                       "--nodes: expected %d, where the ranks were started, got %d; "
                       "nccl-tests' -n is --iters here",
                       job->world.nodes, nodes);
    return CP_OK;
}

cp_status cli_run_start(const cli_args *args, cli_run_purpose purpose, cli_run *job, cp_error *err)
{
    *job = (cli_run){.args = args};
    cp_status status = cli_read_run_request(args, purpose, &job->request, err);

    if (status == CP_OK)
        status = cli_policy_load(args, &job->policy, err);
    if (status == CP_OK && cli_has(args, "platform"))
        status = cli_load_platform(args, NULL, &job->cluster.platform, err);
    if (status == CP_OK)
        status = cp_runner_start(&job->request.runner, &job->runner, err);
    if (status != CP_OK)
        return status;
    job->request.sweep.query.filter = &job->policy.filter;
    job->policy.policy.job.dtype = cp_dtype_names[cp_element_dtype(job->request.sweep.element)];
    job->policy.policy.job.traits |= job->request.runner.job.graph ? CP_BIT(CP_TRAIT_GRAPH) : 0;
    job->world = *cp_runner_world(job->runner);
    job->policy.policy.job.sm = job->world.setup.sm;
    if (job->world.rank != 0)
        return CP_OK;
    (void)snprintf(job->source, sizeof job->source, "collplan run on %s%s%s",
                   job->request.backend_name, job->request.runner.job.graph ? " in a graph" : "",
                   job->world.setup.shared_device ? ": " CP_SHARED_GPU_LABEL : "");
    if (*job->world.setup.warning)
        cli_warn("%s", job->world.setup.warning);
    if (job->world.setup.shared_device)
        cli_warn(CP_SHARED_GPU_LABEL ", so results are checked but times say nothing of hardware");
    return check_nodes(job, err);
}

cp_status cli_run_probe(cli_run *job, cp_probe *probe, cp_error *err)
{
    show_progress("probing the machine");
    cp_status status = cp_probe_measure(job->runner, probe, err);

    show_progress("");
    return status;
}

static cp_status probe_platform(cli_run *job, cp_error *err)
{
    const char **overrides = (const char **)calloc(job->args->setting_count + 1, sizeof *overrides);
    size_t count = 0;
    cp_probe probe;

    if (!overrides)
        return cp_out_of_memory(err);
    for (; cli_text_at(job->args, "set", count); count++)
        overrides[count] = cli_text_at(job->args, "set", count);
    cp_status status = cli_run_probe(job, &probe, err);

    if (status == CP_OK)
        status = cp_probe_platform(&probe, overrides, count, &job->cluster.platform, err);
    free((void *)overrides);
    return status;
}

static cp_status place_on_platform(cli_run *job, cp_error *err)
{
    const cp_platform *platform = job->cluster.platform;
    const cp_shape shape = {job->world.nodes, job->world.ranks, 1};
    const char *library = cli_text(job->args, "library");
    const cp_profile *profile = NULL;
    bool on_host = job->request.runner.backend->time_local != NULL;
    cp_status status = cp_platform_profile(platform, cli_text(job->args, "profile"), &profile, err);

    if (status == CP_OK)
        status =
            cp_comm_init(platform, profile, shape, library ? library : job->world.setup.library,
                         &job->cluster.comm, err);
    if (status != CP_OK)
        return cp_fail_at(err, status, "%s", platform->name);
    if (on_host != (platform->hardware.runtime.kind == CP_RUNTIME_HOST))
        cli_warn("the model of %s is of another runtime than this backend's%s", platform->name,
                 on_host ? "; without -p, the machine is probed" : "");
    return CP_OK;
}

cp_status cli_run_plan(cli_run *job, cp_error *err)
{
    cp_sweep_request *sweep = &job->request.sweep;
    cp_status status = CP_OK;

    /* One rank has no link to probe, and no choice to make. */
    if (sweep->kind == CP_SWEEP_PLANNED && !job->cluster.platform && job->world.ranks == 1)
        sweep->kind = CP_SWEEP_ONE;
    bool predicts = sweep->kind == CP_SWEEP_PLANNED || job->request.purpose == CLI_TO_VERIFY;

    if (predicts && !job->cluster.platform && sweep->backend->time_local)
        status = probe_platform(job, err);
    if (status == CP_OK && predicts && job->cluster.platform)
        status = place_on_platform(job, err);
    if (status == CP_OK)
        status = cp_sweep_init(sweep, job->world.ranks, &job->cluster.comm, &job->sweep, err);
    return status;
}

static void note_wrong(cli_run *job, const cp_result *result, const char *what)
{
    const cp_mismatches *mismatches = &result->mismatches;
    int digits = 2 * (int)cp_element_size(result->call.element);
    bool poison = mismatches->got == UINT32_MAX >> (32U - 4U * (unsigned)digits);

    if (job->wrong++ == 0)
        cp_error_set(&job->first_wrong,
                     "%s%s has %" PRIu64 " wrong; on rank %d, %s element %" PRIu64
                     " is 0x%0*" PRIx32 "%s, expected 0x%0*" PRIx32,
                     what, result->call.in_place ? ", in place," : "", mismatches->count,
                     mismatches->rank, mismatches->buffer == CP_CASE_INPUT ? "input" : "output",
                     mismatches->index, digits, mismatches->got, poison ? " (the poison)" : "",
                     digits, mismatches->want);
}

/* A series is usually refused at every size for one reason, which is said once. */
static void note_refusal(cli_run *job, const cp_result *result)
{
    cp_error refusal;

    cp_error_set(&refusal, "%s with %s was refused: %s",
                 cp_collective_name(result->call.collective),
                 cp_choice_name_of(&result->call.choice).text, result->outcome.refusal);
    if (strcmp(refusal.message, job->last_refusal.message) != 0)
        cli_warn("%s", refusal.message);
    job->last_refusal = refusal;
}

cp_status cli_run_measure(cli_run *job, size_t index, const cp_case *call, cp_result *result,
                          cp_error *err)
{
    char what[160];
    char progress[sizeof what + 48];

    (void)snprintf(what, sizeof what, "%s of %s with %s", cp_collective_name(call->collective),
                   cp_format_size(call->bytes).text, cp_choice_name_of(&call->choice).text);
    (void)snprintf(progress, sizeof progress, "%zu of %zu: %s", index + 1, job->sweep.count, what);
    show_progress(progress);
    cp_status status = cp_runner_measure(job->runner, call, job->request.method, result, err);

    show_progress("");
    if (status != CP_OK)
        return cp_fail_at(err, status, "%s", what);
    if (*result->outcome.refusal)
        note_refusal(job, result);
    else if (result->mismatches.count)
        note_wrong(job, result, what);
    else
        job->timed++;
    return CP_OK;
}

/* A pick made by a table or for a window must not pass for the library's default. */
static const cp_choice *choice_to_record(const cp_result *result)
{
    static const cp_choice window = {.algorithm = "nccl_symmetric", .protocol = "simple"};
    static const cp_choice unknown = {.algorithm = "table", .protocol = "default"};
    const cp_choice *asked = &result->call.choice;
    const cp_choice *ran = &result->outcome.ran;

    if (asked->symmetric)
        return &window;
    if (asked->table)
        return strcmp(ran->algorithm, "default") == 0 ? &unknown : ran;
    return asked;
}

cp_measurement cli_run_measurement(const cli_run *job, const cp_result *result)
{
    const cp_platform *platform = job->cluster.platform;
    const cp_choice *choice = choice_to_record(result);

    return (cp_measurement){
        .platform = platform ? platform->name : CP_PROBED_NAME,
        .nodes = job->world.nodes,
        .ranks = job->world.ranks,
        .groups = 1,
        .collective = result->call.collective,
        .algorithm = choice->algorithm,
        .protocol = choice->protocol,
        .channels = choice->channels,
        .bytes = result->call.bytes,
        .time_us = result->timing.median_us,
        .library = job->world.setup.library,
        .profile = "",
        .source = job->source,
        .file = "the run",
    };
}

cp_status cli_run_end(cli_run *job, cp_status status, cp_error *err)
{
    if (job->runner)
        status = cp_runner_stop(job->runner, status, err);
    if (status == CP_OK && job->wrong)
        status = cp_fail(err, CP_ERR_FAILED, "wrong results in %zu case%s: %s", job->wrong,
                         job->wrong > 1 ? "s" : "", job->first_wrong.message);
    if (status == CP_OK && !job->timed && *job->last_refusal.message)
        status = cp_fail(err, CP_ERR_INPUT, "every case was refused");
    cp_sweep_free(&job->sweep);
    cli_cluster_free(&job->cluster);
    cli_policy_free(&job->policy);
    return status;
}
