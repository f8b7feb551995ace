/* `collplan run`: runs collectives for real, checks them and times them. */
#include <string.h>

#include "cli/commands/run/job.h"
#include "cli/print/run/rows.h"
#include "cli/print/run/table.h"

static const cli_option options[] = {
    {"output", "FILE", "also write the measurements there, as CSV; or the probed platform", 'o',
     false},
    {"resume", NULL, "keep the rows of that file, and run only what it lacks", 0, false},
    {"probe", NULL, "measure this machine's links, and write a platform file", 0, false},
    {0}};

static cp_status check_output(const cli_args *args, cp_error *err)
{
    static const char *const operations[] = {"sum", "prod", "min", "max", "avg", "all"};
    const char *path = cli_text(args, "output");

    for (size_t i = 0; path && i < CP_COUNT(operations); i++)
        if (strcmp(path, operations[i]) == 0)
            return cp_fail(err, CP_ERR_INPUT,
                           "-o is an output file here, not nccl-tests' operation, which is always "
                           "sum; for a file of that name write ./%s",
                           path);
    if (cli_has(args, "probe") && (cli_has(args, "resume") || cli_has(args, "platform")))
        return cp_fail(err, CP_ERR_INPUT,
                       "--probe makes a new platform, so takes no -p or --resume");
    if (!cli_has(args, "probe") && path && strcmp(path, "-") == 0)
        return cp_fail(err, CP_ERR_INPUT, "for measurements on standard output, give --format csv");
    return cli_has(args, "resume") ? cli_require(args, "output", err) : CP_OK;
}

static cp_status run_probe(const cli_args *args, cp_benchmark *benchmark, cp_error *err)
{
    const char *path = cli_text(args, "output");
    cp_status status = cp_benchmark_probe(benchmark, err);

    return status == CP_OK ? cp_probe_save(&benchmark->probe, path ? path : "-", err) : status;
}

static cp_status run_sweep(const cli_args *args, cp_benchmark *benchmark, cp_error *err)
{
    cp_results_file file = {.path = cli_text(args, "output")};
    cp_results_file *kept = file.path ? &file : NULL;
    cp_output *out = NULL;
    cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);

    if (status != CP_OK)
        return status;
    status = cp_benchmark_plan(benchmark, err);
    if (status == CP_OK && cli_has(args, "resume"))
        status = cp_results_file_resume(&file, benchmark, err);
    if (status == CP_OK && cp_output_format(out) == CP_FORMAT_TABLE)
        status = cli_run_tables(benchmark, kept, err);
    else if (status == CP_OK)
        status = cli_run_rows(out, benchmark, kept, err);
    return cli_output_close(out, cp_results_file_close(&file, &cli_warnings, status, err), err);
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cli_run job;
    cp_status status = check_output(args, err);

    if (status != CP_OK)
        return status;
    status = cli_run_start(args, CLI_TO_RUN, &job, err);
    if (status == CP_OK && cp_benchmark_is_leader(&job.benchmark))
        status = cli_has(args, "probe") ? run_probe(args, &job.benchmark, err)
                                        : run_sweep(args, &job.benchmark, err);
    return cli_run_end(&job, status, err);
}

const cli_command cmd_run = {
    .name = "run",
    .summary = "run collectives for real, check their results and time them",
    .usage = "--backend fabric|cuda|nccl [OPTION...]\n--probe [-o PLATFORM.yaml] [OPTION...]",
    .details =
        "It starts ranks on this machine by itself; across machines, start it with mpirun or "
        "srun.\n"
        "The algorithm is by default the best on the platform, which the fabric backend probes "
        "for\n"
        "if there is no -p; other backends then run their own default.\n"
        "\n"
        "-b, -e, -f, -w and -d are nccl-tests', and so is the table. Five letters differ: here -n "
        "is\n"
        "nodes (theirs is --iters), -r ranks (--root), -c the collective (results are always\n"
        "checked), -p the platform, and -o an output file (the operation is always sum).",
    .example =
        "collplan run --backend fabric -r 4 -c allreduce --algorithm ring -b 1K -e 16M -f 4\n"
        "collplan run --probe -r 2 -o local.yaml",
    .options = {cli_run_subject_options, cli_run_options, options, cli_platform_options,
                cli_set_options, cli_profile_options, cli_rules_options, cli_format_options},
    .run = run,
};
