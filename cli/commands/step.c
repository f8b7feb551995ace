/* `collplan step`: the time and the memory of a training step. */
#include "cli/batch.h"
#include "cli/rules.h"

static const cli_option options[] = {
    {"batch", "FILE", "predict each row of a file of training runs", 0, false},
    {"score", NULL, "with --batch, print the errors against the rows' step_ms instead", 0, false},
    {"algorithm", "A", "of the collectives: default (as out of the box), nccl, best or a name", 0,
     false},
    {"table", "TABLE", "the tuner table that the job follows", 0, false},
    {0}};

static cp_status run(const cli_args *args, cp_error *err)
{
    return cli_run_batch(args, &cp_step_batch, err);
}

const cli_command cmd_step = {
    .name = "step",
    .summary = "predict the time and the memory of a training step",
    .usage = "--batch FILE [--score] [OPTION...]",
    .example = "collplan step --batch runs.csv",
    .options = {options, cli_platform_options, cli_set_options, cli_profile_options,
                cli_settings_options, cli_rules_options, cli_format_options},
    .run = run,
};
