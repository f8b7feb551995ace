/* `collplan tactic`: the choices that an inference framework makes. */
#include "cli/command.h"

extern const cli_command cli_tactic_allreduce, cli_tactic_moe;

static const cli_command *const subcommands[] = {&cli_tactic_allreduce, &cli_tactic_moe, NULL};

const cli_command cmd_tactic = {
    .name = "tactic",
    .summary = "choose an inference framework's all-reduce tactic or MoE backend",
    .usage = "allreduce|moe -p P [OPTION...]",
    .example = "collplan tactic allreduce -p hgx-b300 -r 8 --framework vllm\n"
               "collplan tactic moe -p dgx-b200 --model Qwen3-30B-A3B --refit",
    .subcommands = subcommands,
};
