/* `collplan tactic`: the choices that a framework makes. */
#include "cli/command.h"

extern const cli_command cli_tactic_allreduce, cli_tactic_moe, cli_tactic_exchange;

static const cli_command *const subcommands[] = {&cli_tactic_allreduce, &cli_tactic_moe,
                                                 &cli_tactic_exchange, NULL};

const cli_command cmd_tactic = {
    .name = "tactic",
    .summary = "choose a framework's all-reduce tactic, MoE backend or expert exchange",
    .usage = "allreduce|moe|exchange -p P [OPTION...]",
    .example = "collplan tactic allreduce -p hgx-b300 -r 8 --framework vllm\n"
               "collplan tactic moe -p dgx-b200 --model Qwen3-30B-A3B --refit\n"
               "collplan tactic exchange -p p5en -n 2 --model DeepSeek-V3 --framework sglang",
    .subcommands = subcommands,
};
