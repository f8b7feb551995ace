/* `collplan tactic moe`: the time of an MoE layer under each backend, and which to use. */
#include "cli/print/moe.h"
#include "cli/batch.h"
#include "cli/rules.h"

static const cli_option layer_options[] = {
    {"model", "NAME", "a preset such as Qwen3-30B-A3B, or a Hugging Face config.json", 0, false},
    {"model-set", "LIST", "values in place of the model file's: experts=256,topk=8", 0, false},
    {"hidden", "N", "the hidden size; this and the next four override the model's", 0, false},
    {"intermediate", "N", "of one expert, before sharding", 0, false},
    {"experts", "N", "routed experts in a layer", 0, false},
    {"topk", "N", "experts for each token", 0, false},
    {"layers", "N", "MoE layers that a GPU holds, for the memory check (default: all, or 1)", 0,
     false},
    {"tp", "N", "GPUs that split each expert (default: 1)", 0, false},
    {"ep", "N", "GPUs, or such groups, that share out the experts (default: 1)", 0, false},
    {"redundant-experts", "N",
     "extra copies for a load balancer (default: the fewest that ep needs)", 0, false},
    {"tokens", "LIST", "in a batch, over all GPUs (default: " CP_MOE_USUAL_TOKENS ")", 0, false},
    {"distribution", "NAME", "of tokens over experts: balanced (the default), or power_law_1.2", 0,
     false},
    {"dtype", "TYPE", "bf16, fp8, fp8_block, nvfp4, w4a16_mxfp4 or w4a8_mxfp4_mxfp8", 0, false},
    {"backend", "NAME", "one to force, such as triton", 0, false},
    {"exchange", "NAME", "one to force, such as deepep_low_latency", 0, false},
    {0}};

static const cli_option options[] = {
    {"framework", "NAME", "vllm (the default), sglang or trtllm, with any version: vllm-0.24.0", 0,
     false},
    {"refit", NULL, "weights will be reloaded into the live engine, as in RL training", 0, false},
    {"trait", "NAME", "another need of the job that rules can test", 0, true},
    {"batch", "FILE", "answer each row of a CSV file, without communication", 0, false},
    {0}};

static cp_status run_batch(const cli_args *args, cp_error *err)
{
    for (const cli_option *option = layer_options; option->name; option++)
        if (cli_has(args, option->name))
            return cp_fail(err, CP_ERR_INPUT,
                           "--%s cannot go with --batch, whose rows describe the layers",
                           option->name);
    return cli_run_batch(args, &cp_moe_batch, err);
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cp_moe_answer *answer = NULL;
    cp_output *out = NULL;

    if (cli_has(args, "batch"))
        return run_batch(args, err);

    cp_status status = cp_moe_ask(args->context, &args->options, &answer, err);
    if (status != CP_OK)
        return status;
    status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status == CP_OK) {
        cli_print_moe_study(out, &answer->study, answer->pair);
        status = cp_output_close(out, err);
    }
    cp_moe_answer_free(answer);
    return status;
}

const cli_command cli_tactic_moe = {
    .name = "moe",
    .summary = "predict a mixture-of-experts layer under each backend and exchange, and choose",
    .usage = "-p P --model NAME [OPTION...]\n"
             "-p P --hidden N --intermediate N --experts N --topk N [OPTION...]\n"
             "--batch FILE [-p P] [OPTION...]",
    .details =
        "Presets: Qwen3-30B-A3B, DeepSeek-V3, Mixtral-8x7B, gpt-oss-120b. The data type is the\n"
        "checkpoint's, or bf16, unless given. --profile and --library bear on the exchanges.",
    .example = "collplan tactic moe -p dgx-b200 --model Qwen3-30B-A3B --refit\n"
               "collplan tactic moe -p p5en --model DeepSeek-V3 --ep 16 --tokens 64,4096",
    .options = {cli_platform_options, layer_options, options, cli_rules_options, cli_set_options,
                cli_profile_options, cli_format_options},
    .run = run,
};
