#include "cli/commands/run/job.h"

#include <stdlib.h>

#include "cli/print/progress.h"

/* Every --set applies to the platform of -p, or else to the one that is probed. */
static cp_status read_platform(const cli_args *args, cli_run *job, cp_error *err)
{
    cp_benchmark_request *request = &job->request.benchmark;

    request->profile = cli_text(args, "profile");
    request->library = cli_text(args, "library");
    if (cli_has(args, "platform")) {
        cp_status status = cli_load_platform(args, NULL, &job->platform, err);

        request->platform = job->platform;
        return status;
    }
    request->probe_overrides = args->options.overrides;
    return CP_OK;
}

static cp_status check_nodes(int stated, const cp_world *world, cp_error *err)
{
    if (stated && stated != world->nodes)
        return cp_fail(err, CP_ERR_INPUT,
                       "--nodes: expected %d, where the ranks were started, got %d; "
                       "nccl-tests' -n is --iters here",
                       world->nodes, stated);
    return CP_OK;
}

cp_status cli_run_start(const cli_args *args, cli_run_purpose purpose, cli_run *job, cp_error *err)
{
    cp_benchmark_request *request = &job->request.benchmark;

    *job = (cli_run){0};
    cp_status status = cli_read_run_request(args, purpose, &job->request, err);

    if (status == CP_OK)
        status = cp_read_policy(&args->options, &job->policy, err);
    if (status == CP_OK)
        status = read_platform(args, job, err);
    if (status != CP_OK)
        return status;
    request->policy = job->policy.policy;
    request->progress = cli_step_progress;
    request->warnings = cli_warnings;
    status = cp_benchmark_start(request, &job->benchmark, err);
    if (status == CP_OK && cp_benchmark_is_leader(&job->benchmark))
        status = check_nodes(job->request.nodes, &job->benchmark.world, err);
    return status;
}

cp_status cli_run_end(cli_run *job, cp_status status, cp_error *err)
{
    status = cp_benchmark_end(&job->benchmark, status, err);
    cp_platform_free(job->platform);
    cp_loaded_policy_free(&job->policy);
    return status;
}
