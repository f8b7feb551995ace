/* `collplan tactic exchange`: the dispatch and combine of each backend, and which to use. */
#include "cli/print/exchange.h"
#include "cli/batch.h"
#include "cli/rules.h"

/* The rows of a batch say all of this for themselves. */
static const cli_option question_options[] = {
    {"nodes", "NODES", "how many nodes (default: the fewest that share the ranks evenly, or 1)",
     'n', false},
    {"ranks", "RANKS", "the expert-parallel size (default: every accelerator)", 'r', false},
    {"ep", "N", "the same as --ranks", 0, false},
    {"tp", "N", "GPUs that split each expert, each in a group of its own (default: 1)", 0, false},
    {"model", "NAME", "a preset such as DeepSeek-V3, or a Hugging Face config.json", 0, false},
    {"model-set", "LIST", "values in place of the model file's: experts=256,topk=8", 0, false},
    {"hidden", "N", "the width of a token; this and the next two override the model's", 0, false},
    {"experts", "N", "routed experts in a layer", 0, false},
    {"topk", "N", "experts for each token", 0, false},
    {"redundant-experts", "N", "copies of busy experts, which let more rank counts divide", 0,
     false},
    {"tokens", "LIST", "on each rank (default: " CP_EXCHANGE_USUAL_TOKENS ")", 0, false},
    {"dtype", "TYPE", "of the dispatch: bf16, fp8 or nvfp4 (default: the model's, or bf16)", 0,
     false},
    {"sms", "N", "for the backends that take a count (default: each one's own)", 0, false},
    {"routing", "HOW", "random (the default with --model), or as each benchmark does", 0, false},
    {"nodes-per-token", "N", "the router's limit on the nodes that a token reaches", 0, false},
    {"backend", "NAME", "one to force, such as deepep_low_latency", 0, false},
    {"explain", NULL, "list the terms of the chosen backend's time", 0, false},
    {0}};

static const cli_option options[] = {
    {"framework", "NAME", "vllm, sglang, trtllm or megatron", 0, false},
    {"trait", "NAME", "a need of the job that rules can test, such as graph", 0, true},
    {"batch", "FILE", "predict each row of a CSV file of dispatches and combines", 0, false},
    {"score", NULL, "with --batch, print the errors against the rows' time_us instead", 0, false},
    {0}};

static cp_status run(const cli_args *args, cp_error *err)
{
    cp_exchange_answer *answer = NULL;
    cp_output *out = NULL;

    for (const cli_option *option = question_options; option->name; option++)
        if (cli_has(args, "batch") && cli_has(args, option->name))
            return cp_fail(err, CP_ERR_INPUT, "--%s cannot be used with --batch", option->name);
    if (cli_has(args, "batch") || cli_has(args, "score"))
        return cli_run_batch(args, &cp_exchange_batch, err);

    cp_status status = cp_exchange_ask(args->context, &args->options, &answer, err);
    if (status != CP_OK)
        return status;
    status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status == CP_OK) {
        cli_print_exchange(out, answer, cli_has(args, "explain"));
        status = cp_output_close(out, err);
    }
    cp_exchange_answer_free(answer);
    return status;
}

const cli_command cli_tactic_exchange = {
    .name = "exchange",
    .summary = "predict expert parallelism's dispatch and combine, and choose a backend",
    .usage = "-p P -n NODES --model NAME [OPTION...]\n"
             "-p P -n NODES --hidden N --experts N --topk N [OPTION...]\n"
             "--batch FILE [-p P] [OPTION...]",
    .details =
        "Backends: nccl, allgather_reducescatter, deepep_normal, deepep_low_latency, deepep_v2,\n"
        "nvlink_one_sided, nvlink_two_sided, pplx, uccl_normal and uccl_low_latency.",
    .example = "collplan tactic exchange -p p5en -n 2 --model DeepSeek-V3 --framework sglang\n"
               "collplan tactic exchange -p gb200-nvl72 --ep 32 --model DeepSeek-V3 --tokens 64",
    .options = {cli_platform_options, question_options, options, cli_rules_options, cli_set_options,
                cli_profile_options, cli_format_options},
    .run = run,
};
