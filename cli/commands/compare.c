/* `collplan compare`: two sets of runs, side by side. */
#include <ctype.h>

#include "api/compare.h"
#include "cli/inputs.h"
#include "cli/options.h"
#include "policy/workload/trace/trace.h"

static const cli_option options[] = {
    {"tolerance", "SHARE", "how much longer a case may take (default: 5%)", 0, false},
    {"allow-missing", NULL, "pass even if AFTER lacks cases that BEFORE has", 0, false},
    {"workload", "W", "add up a step of a shipped workload, a YAML file, an NCCL log or a trace", 0,
     false},
    {"job-nodes", "NODES", "that the workload runs on (default: the most in BEFORE)", 0, false},
    {"model-set", "LIST", "values in place of the model file's: experts=256,topk=8", 0, false},
    {"steps", "N", "how many steps the workload's log covers (default: 1, or as a trace marks)", 0,
     false},
    {0}};

static cp_status conclude(const cp_compare_job *job, cp_error *err)
{
    cp_phrase headline = cp_compare_headline(job);

    headline.text[0] = (char)tolower((unsigned char)headline.text[0]);
    return job->verdict < CP_VERDICT_INCOMPLETE ? CP_OK
                                                : cp_fail(err, CP_ERR_FAILED, "%s", headline.text);
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cp_compare_job job;
    cp_output *out = NULL;
    cp_status status = cp_compare_job_run(args->context, &args->options, args->operands[0],
                                          args->operands[1], cp_workload_read_any, &job, err);

    if (status == CP_OK)
        status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status == CP_OK) {
        cp_write_comparison(out, &job);
        status = cp_output_close(out, err);
    }
    if (status == CP_OK)
        status = conclude(&job, err);
    cp_compare_job_free(&job);
    return status;
}

const cli_command cmd_compare = {
    .name = "compare",
    .summary = "set two sets of logs or measurements side by side, and fail on a regression",
    .usage = "BEFORE AFTER [--tolerance SHARE] [--workload W] [OPTION...]",
    .details =
        "Each side is a file, a folder of files, or - for standard input. No model is used.\n"
        "The exit status is 1 if a case is slower by more than both the tolerance and the noise "
        "of\n"
        "its repeats, or if AFTER lacks a case, or has a run that failed or gave wrong values.\n"
        "The options that describe logs, -p among them, apply to both sides.",
    .example = "collplan compare before.log after.log\n"
               "collplan compare before/ after/ --tolerance 3% --workload job.yaml",
    .options = {options, cli_platform_options, cli_log_options, cli_format_options},
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
