/* `collplan tactic allreduce`: the best tactic at each token count, beside the framework's own. */

#include <stdlib.h>
#include <string.h>

#include "cli/batch.h"
#include "cli/print/tactics.h"
#include "cli/rules.h"
#include "policy/tactic/export.h"

static const cli_option options[] = {
    {"ranks", "RANKS", "the tensor-parallel size (default: one node's accelerators)", 'r', false},
    {"nodes", "NODES", "how many nodes they are on (default: the fewest)", 'n', false},
    {"hidden", "H", "elements in a token (default: 4096)", 0, false},
    {"tokens", "LIST", "such as 1,48,256 (default: the powers of two up to 16384)", 0, false},
    {"fusion", "F", "none, rmsnorm, rmsnorm_fp8 or rmsnorm_nvfp4", 0, false},
    {"launch", "HOW", "graph (the default) or eager", 0, false},
    {"tactic", "T", "auto (the default), or one to force, such as oneshot or nccl", 0, false},
    {"workspace", "SIZE", "the custom kernels' largest message (default: the framework's)", 0,
     false},
    {"cache", "FILE", "measured times, which win over the model; may be repeated", 0, true},
    {"on-miss", "WHAT", "model, or the rules' fallback (the default with --cache)", 0, false},
    {"unknown-capability", NULL, "choose as if the compute capability could not be found", 0,
     false},
    {"explain", NULL, "list every tactic, and what each rule costs", 0, false},
    {"export", "TARGET", "print settings for trtllm, vllm or sglang, or trtllm-table", 0, false},
    {"batch", "FILE", "predict each row of a file of a framework's all-reduce calls", 0, false},
    {"score", NULL, "with --batch, print the errors against the rows' time_us instead", 0, false},
    {0}};

static cp_status check_modes(const cli_args *args, cp_error *err)
{
    static const char *const clashes[][2] = {
        {"batch", "ranks"},   {"batch", "nodes"},   {"batch", "tokens"},   {"batch", "tactic"},
        {"batch", "cache"},   {"batch", "on-miss"}, {"batch", "explain"},  {"batch", "export"},
        {"export", "tactic"}, {"export", "tokens"}, {"export", "explain"}, {"export", "format"},
        {"export", "on-miss"}};

    for (size_t i = 0; i < CP_COUNT(clashes); i++)
        if (cli_has(args, clashes[i][0]) && cli_has(args, clashes[i][1]))
            return cp_fail(err, CP_ERR_INPUT, "--%s cannot be used with --%s", clashes[i][1],
                           clashes[i][0]);
    return cli_has(args, "score") ? cli_require(args, "batch", err) : CP_OK;
}

/* The target of an export is the job's framework. */
static cp_status read_export(const cli_args *args, cp_job *job, cp_error *err)
{
    const char *target = NULL;

    if (cp_export_target_framework(cli_text(args, "export"), &target, err) != CP_OK)
        return cli_blame(CP_ERR_INPUT, "export", err);
    if (job->framework && strcmp(job->framework, target) != 0)
        return cp_fail(err, CP_ERR_INPUT, "--export is for %s, but --framework is %s", target,
                       job->framework);
    job->framework = target;
    return CP_OK;
}

static cp_status print(const cli_args *args, cp_tactic_study *study, cp_error *err)
{
    cp_output *out = NULL;

    if (cli_has(args, "export")) {
        const cp_framework_export request = {.target = cli_text(args, "export"),
                                             .query = &study->query,
                                             .table_label = "--export trtllm-table"};

        study->query.fall_back = false; /* settings cover every size, so the model fills the gaps */
        return cp_export_settings(&request, stdout, err);
    }

    const cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status != CP_OK)
        return status;
    return cli_output_close(out, cli_print_tactics(out, study, cli_has(args, "explain"), err), err);
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cp_loaded_policy policy;
    cp_tactic_study study = {0};
    cp_status status = check_modes(args, err);

    if (status != CP_OK)
        return status;
    if (cli_has(args, "batch"))
        return cli_run_batch(args, &cp_tactic_batch, err);
    status = cp_read_policy(&args->options, &policy, err);
    if (status == CP_OK && cli_has(args, "export"))
        status = read_export(args, &policy.policy.job, err);
    if (status == CP_OK)
        status = cp_tactic_study_open(args->context, &args->options, &policy.policy, &study, err);
    if (status == CP_OK)
        status = print(args, &study, err);
    cp_tactic_study_free(&study);
    cp_loaded_policy_free(&policy);
    return status;
}

const cli_command cli_tactic_allreduce = {
    .name = "allreduce",
    .summary = "choose the all-reduce tactic at each token count, beside the framework's own",
    .usage = "-p P [-r RANKS] [OPTION...]\n--batch FILE [--score] [OPTION...]",
    .details =
        "The tactics are nccl, nccl_symmetric, oneshot (Lamport), oneshot_pull, twoshot,\n"
        "twoshot_symm_mem, multimem and mnnvl. A cache is a file of measurements. A batch has the\n"
        "columns ranks and bytes, and may have platform, framework, version, launch, fusion, "
        "tactic\n"
        "and time_us.",
    .example =
        "collplan tactic allreduce -p hgx-b300 -r 8 --hidden 7168 --framework vllm\n"
        "collplan tactic allreduce -p hgx-b300 -r 8 --rules sm103-no-symmetric --export trtllm",
    .options = {cli_platform_options, options, CLI_POLICY_OPTIONS, cli_set_options,
                cli_profile_options, cli_format_options},
    .run = run,
};
