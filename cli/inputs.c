#include "cli/inputs.h"

#include <string.h>

#include "cli/options.h"
#include "cli/print/warnings.h"
#include "policy/workload/trace/trace.h"

const cli_option cli_log_options[] = {
    {"collective", "NAME", "of the runs, where a log does not tell", 'c', false},
    {"nodes", "NODES", "that each communicator spanned, likewise", 'n', false},
    {"ranks", "RANKS", "in one communicator, likewise", 'r', false},
    {"groups", "N", "communicators that ran at once on those nodes, likewise", 0, false},
    {"algorithm", "NAME", "that was forced on the runs, as by NCCL_ALGO", 0, false},
    {"protocol", "NAME", "that was forced on them, as by NCCL_PROTO", 0, false},
    {"channels", "N", "that they were limited to, as by NCCL_MAX_NCHANNELS", 0, false},
    {"settings", "LIST", "that they had but do not state: 'NCCL_BUFFSIZE=1048576 graph=1'", 0,
     false},
    {0}};

const cli_option cli_prefixed_log_options[] = {
    {CP_LOG_PREFIX "collective", "NAME", "of the runs in logs, where a log does not tell", 0,
     false},
    {CP_LOG_PREFIX "nodes", "NODES", "that each of their communicators spanned, likewise", 0,
     false},
    {CP_LOG_PREFIX "ranks", "RANKS", "in one of their communicators, likewise", 0, false},
    {CP_LOG_PREFIX "groups", "N", "communicators that ran at once, likewise", 0, false},
    {CP_LOG_PREFIX "algorithm", "NAME", "that was forced on the runs", 0, false},
    {CP_LOG_PREFIX "protocol", "NAME", "that was forced on them", 0, false},
    {CP_LOG_PREFIX "channels", "N", "that they were limited to", 0, false},
    {CP_LOG_PREFIX "settings", "LIST", "that they had but do not state", 0, false},
    {0}};

cp_status cli_load_logs(const cli_args *args, const cp_platform *platform, cp_screening screening,
                        cp_logs *logs, cp_error *err)
{
    const cp_log_files files = {args->operands, args->operand_count, platform, "", screening};
    cli_repeats repeats = {0};
    const cp_warnings warnings =
        screening == CP_SCREEN_FLEET ? cli_warnings_without_repeats(&repeats) : cli_warnings;
    const cp_status status = cp_read_logs(&args->options, &files, &warnings, logs, err);

    cli_warn_of_repeats(&repeats);
    for (size_t i = 0; status == CP_OK && i < logs->rows.count; i++)
        if (i == 0 || strcmp(logs->rows.rows[i].library, logs->rows.rows[i - 1].library) != 0)
            cli_warn_of_library(args, logs->rows.rows[i].library);
    return status;
}

cp_status cli_load_workload(const cli_args *args, cp_workload *workload, int *steps, cp_error *err)
{
    const char *layout = cli_text(args, "layout");
    const cp_status status = cp_workload_read_any(cli_text(args, "workload"),
                                                  cli_text(args, "model-set"), workload, err);

    if (status != CP_OK)
        return status;
    if (layout && workload->calls)
        return cp_fail(err, CP_ERR_INPUT, "--layout needs a workload with a model");
    if (cli_has(args, "steps") && !workload->logged)
        return cp_fail(err, CP_ERR_INPUT, "--steps needs a workload from a log");
    if (workload->steps > 0)
        *steps = workload->steps;
    if (cli_int(args, "steps", 1, INT_MAX, steps, err) != CP_OK)
        return CP_ERR_INPUT;
    return layout ? cli_blame(cp_recipe_parse_layout(layout, &workload->recipe, err), "layout", err)
                  : CP_OK;
}
