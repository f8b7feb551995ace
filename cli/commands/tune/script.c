#include "cli/commands/tune/script.h"

#include "policy/tune/script/script.h"

const cli_option cli_script_options[] = {
    {"script", "KIND", "print the next runs as a job for slurm or kubernetes", 0, false},
    {"benchmark", "NAME", "what that job runs: nccl-tests (the default) or collplan", 0, false},
    {"image", "IMAGE", "kubernetes: the container with Open MPI, sshd and the benchmark", 0, false},
    {0}};

bool cli_wants_script(const cli_args *args)
{
    return cli_has(args, "script") || cli_has(args, "benchmark") || cli_has(args, "image");
}

cp_status cli_write_script(const cli_args *args, const cp_platform *platform,
                           const cp_planned_runs *runs, cp_error *err)
{
    const char *named = cli_text(args, "benchmark"), *image = cli_text(args, "image");
    size_t scheduler = 0, benchmark = CP_WITH_NCCL_TESTS;

    if (cli_require(args, "script", err) != CP_OK)
        return CP_ERR_INPUT;
    if (cp_parse_name(cli_text(args, "script"), "scheduler", cp_scheduler_names, CP_SCHEDULER_COUNT,
                      &scheduler, err) != CP_OK)
        return cli_blame(CP_ERR_INPUT, "script", err);
    if (named && cp_parse_name(named, "benchmark", cp_script_benchmark_names,
                               CP_SCRIPT_BENCHMARK_COUNT, &benchmark, err) != CP_OK)
        return cli_blame(CP_ERR_INPUT, "benchmark", err);
    if (image && scheduler != CP_SCHEDULER_KUBERNETES)
        return cp_fail(err, CP_ERR_INPUT,
                       "--image is for kubernetes; under Slurm, give srun's options to sbatch "
                       "after the script's name");
    if (cli_has(args, "format"))
        return cp_fail(err, CP_ERR_INPUT, "--script prints a script, so takes no --format");

    const cp_script_request request = {
        platform, (cp_scheduler)scheduler, (cp_script_benchmark)benchmark, image, cli_warnings,
        NULL};

    return cp_write_script(&request, runs, stdout, err);
}
