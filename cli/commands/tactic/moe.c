/* `collplan tactic moe`: the time of an MoE layer under each backend, and which to use. */
#include "cli/commands/tactic/moe.h"

#include <stdlib.h>
#include <string.h>

#include "policy/moe/backends.h"

#define USUAL_TOKENS "1,16,256,4096"

static const cli_option layer_options[] = {
    {"model", "NAME", "a preset such as Qwen3-30B-A3B, or a Hugging Face config.json", 0, false},
    {"hidden", "N", "the hidden size; this and the next four override the model's", 0, false},
    {"intermediate", "N", "of one expert, before sharding", 0, false},
    {"experts", "N", "routed experts in a layer", 0, false},
    {"topk", "N", "experts for each token", 0, false},
    {"layers", "N", "MoE layers that a GPU holds, for the memory check (default: all, or 1)", 0,
     false},
    {"tp", "N", "GPUs that split each expert (default: 1)", 0, false},
    {"ep", "N", "GPUs, or such groups, that share out the experts (default: 1)", 0, false},
    {"tokens", "LIST", "in a batch, over all GPUs (default: " USUAL_TOKENS ")", 0, false},
    {"distribution", "NAME", "of tokens over experts: balanced (the default), or power_law_1.2", 0,
     false},
    {"dtype", "TYPE", "bf16, fp8, fp8_block, nvfp4, w4a16_mxfp4 or w4a8_mxfp4_mxfp8", 0, false},
    {"backend", "NAME", "one to force, such as triton", 0, false},
    {0}};

static const cli_option options[] = {
    {"framework", "NAME", "vllm (the default), sglang or trtllm, with any version: vllm-0.24.0", 0,
     false},
    {"refit", NULL, "weights will be reloaded into the live engine, as in RL training", 0, false},
    {"trait", "NAME", "another need of the job that rules can test", 0, true},
    {"batch", "FILE", "answer each row of a CSV file, without communication", 0, false},
    {0}};

static cp_status read_tokens(const char *list, cli_moe_study *study, cp_error *err)
{
    for (;; list += strcspn(list, ",") + 1) {
        cp_text item;
        size_t length = strcspn(list, ",");

        if (study->count == CLI_MOE_MAX_BATCHES)
            return cp_fail(err, CP_ERR_INPUT, "expected at most %d counts", CLI_MOE_MAX_BATCHES);
        (void)snprintf(item.text, sizeof item.text, "%.*s", (int)length, list);
        if (cp_parse_int(item.text, 1, CP_MOE_MAX_TOKENS, &study->tokens[study->count++], err) !=
            CP_OK)
            return CP_ERR_INPUT;
        if (!list[length])
            return CP_OK;
    }
}

static cp_status read_layer(const cli_args *args, cli_moe_study *study, cp_error *err)
{
    const char *name = cli_text(args, "model"), *distribution = cli_text(args, "distribution");
    cp_transformer *model = &study->model;
    cp_moe_layer *layer = &study->question.layer;

    model->moe_layers = 1;
    if (name && cli_blame(cp_transformer_load(name, model, err), "model", err) != CP_OK)
        return CP_ERR_INPUT;
    if (name && !model->experts)
        return cp_fail(err, CP_ERR_INPUT,
                       "--model: %s names no experts, so it is taken to be dense", model->name);
    *layer = (cp_moe_layer){.hidden = model->hidden,
                            .intermediate = model->expert_intermediate,
                            .experts = model->experts,
                            .topk = model->topk,
                            .tp = 1,
                            .ep = 1};
    if (cli_int(args, "hidden", 1, CP_MOE_MAX_WIDTH, &layer->hidden, err) ||
        cli_int(args, "intermediate", 1, CP_MOE_MAX_WIDTH, &layer->intermediate, err) ||
        cli_int(args, "experts", 1, CP_MOE_MAX_EXPERTS, &layer->experts, err) ||
        cli_int(args, "topk", 1, CP_MOE_MAX_EXPERTS, &layer->topk, err) ||
        cli_int(args, "layers", 1, CP_MOE_MAX_EXPERTS, &model->moe_layers, err) ||
        cli_int(args, "tp", 1, CP_MOE_MAX_EXPERTS, &layer->tp, err) ||
        cli_int(args, "ep", 1, CP_MOE_MAX_EXPERTS, &layer->ep, err) ||
        (distribution && cli_blame(cp_moe_parse_distribution(distribution, &layer->skew, err),
                                   "distribution", err)))
        return CP_ERR_INPUT;
    if (!layer->hidden || !layer->intermediate || !layer->experts || !layer->topk)
        return cp_fail(
            err, CP_ERR_INPUT,
            "expected --model, or all of --hidden, --intermediate, --experts and --topk");
    return cp_moe_check_layer(layer, err);
}

/* A trainer sends bf16, which is what to refit in if Triton cannot take the checkpoint's type. */
static void prefer_a_type_for_triton(cp_moe_question *question)
{
    cp_moe_kernel stored = {question->kernel.framework, CP_MOE_TRITON, question->kernel.dtype};
    cp_moe_kernel plain = {stored.framework, CP_MOE_TRITON, CP_MOE_BF16};
    int sm = question->hardware->accelerator.sm;

    if (!cp_moe_obstacle(stored, sm, &question->layer) ||
        cp_moe_obstacle(plain, sm, &question->layer))
        return;
    cli_warn("triton cannot run the checkpoint's %s here, so the refit is taken to be in bf16; "
             "--dtype overrides that",
             cp_moe_dtypes[stored.dtype]);
    question->kernel.dtype = CP_MOE_BF16;
}

static cp_status read_kernel(const cli_args *args, cli_moe_study *study, cp_job *job, cp_error *err)
{
    const char *backend = cli_text(args, "backend"), *dtype = cli_text(args, "dtype");
    cp_moe_kernel *kernel = &study->question.kernel;

    *kernel = (cp_moe_kernel){CP_MOE_VLLM, CP_MOE_ANY, CP_MOE_BF16};
    if (cp_moe_parse_framework(job->framework, &kernel->framework, err) ||
        (backend && !cp_name_equal(backend, "best") &&
         cli_blame(cp_moe_parse_backend(backend, &kernel->backend, err), "backend", err)) ||
        (dtype && cli_blame(cp_moe_parse_dtype(dtype, &kernel->dtype, err), "dtype", err)))
        return CP_ERR_INPUT;
    if (!dtype && *study->model.dtype &&
        cp_moe_parse_dtype(study->model.dtype, &kernel->dtype, err) != CP_OK)
        return cp_fail(err, CP_ERR_INPUT,
                       "%s is stored as '%s', which is not modelled; choose a type with --dtype",
                       study->model.name, study->model.dtype);
    if (!dtype && (job->traits & CP_BIT(CP_TRAIT_REFIT)) &&
        (kernel->backend == CP_MOE_ANY || kernel->backend == CP_MOE_TRITON))
        prefer_a_type_for_triton(&study->question);
    job->dtype = cp_moe_dtypes[kernel->dtype];
    return CP_OK;
}

static cp_status open_exchange(const cli_args *args, cli_moe_study *study, cp_error *err)
{
    const cp_moe_layer *layer = &study->question.layer;
    const cp_profile *profile = NULL;
    cp_status status =
        cp_platform_profile(study->platform, cli_text(args, "profile"), &profile, err);

    if (status != CP_OK || layer->ep == 1)
        return cli_blame(status, "profile", err);
    return cp_comm_init(study->platform, profile,
                        cp_moe_exchange_shape(&study->platform->hardware, layer),
                        cli_text(args, "library"), &study->comm, err);
}

static cp_status answer(cli_moe_study *study, size_t index, cp_error *err)
{
    cp_moe_question *question = &study->question;
    cp_moe_choice *choice = &study->choices[index];

    question->layer.tokens = study->tokens[index];
    question->load = cp_moe_route(&study->router, &question->layer);
    if (cp_moe_choose(question, choice, err) != CP_OK)
        return CP_ERR_INPUT;
    if (choice->options[choice->chosen].obstacle)
        return cp_fail(err, CP_ERR_INPUT, "--backend: %s cannot run %s under %s on SM%d: %s",
                       cp_moe_backends[choice->chosen], cp_moe_dtypes[question->kernel.dtype],
                       cp_moe_frameworks[question->kernel.framework],
                       question->hardware->accelerator.sm,
                       choice->options[choice->chosen].obstacle);
    if (question->layer.ep == 1)
        return CP_OK;
    return cp_moe_predict_exchange(&study->comm, &question->layer, question->kernel.dtype,
                                   question->load, &study->exchanges[index], err);
}

static cp_status study_layer(const cli_args *args, cli_moe_study *study, cp_policy *policy,
                             cp_error *err)
{
    const char *tokens = cli_has(args, "tokens") ? cli_text(args, "tokens") : USUAL_TOKENS;
    cp_output *out = NULL;
    cp_status status = cli_load_platform(args, NULL, &study->platform, err);

    if (status != CP_OK)
        return status;
    study->question = (cp_moe_question){
        .hardware = &study->platform->hardware, .fits = &study->fits, .policy = policy};
    if (read_layer(args, study, err) || read_kernel(args, study, &policy->job, err) ||
        cli_blame(read_tokens(tokens, study, err), "tokens", err))
        return CP_ERR_INPUT;
    status = cp_moe_fits_load(study->platform, cli_text(args, "profile"), &study->fits, err);
    if (status == CP_OK)
        status = open_exchange(args, study, err);
    for (size_t i = 0; i < study->count && status == CP_OK; i++)
        status = answer(study, i, err);
    if (status == CP_OK)
        status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status != CP_OK)
        return status;
    cli_print_moe_study(out, study);
    return cp_output_close(out, err);
}

static cp_status run_with(const cli_args *args, cp_policy *policy, cp_error *err)
{
    if (cli_has(args, "refit"))
        policy->job.traits |= 1U << CP_TRAIT_REFIT;
    if (!policy->job.framework)
        policy->job.framework = cp_moe_frameworks[CP_MOE_VLLM];
    if (cli_has(args, "batch")) {
        for (const cli_option *option = layer_options; option->name; option++)
            if (cli_has(args, option->name))
                return cp_fail(err, CP_ERR_INPUT,
                               "--%s cannot go with --batch, whose rows describe the layers",
                               option->name);
        return cli_moe_batch(args, policy, err);
    }
    cli_moe_study *study = calloc(1, sizeof *study);

    if (!study)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    cp_status status = study_layer(args, study, policy, err);

    cp_platform_free(study->platform);
    free(study);
    return status;
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cli_policy policy;
    cp_status status = cli_policy_load(args, &policy, err);

    if (status == CP_OK)
        status = run_with(args, &policy.policy, err);
    cli_policy_free(&policy);
    return status;
}

const cli_command cli_tactic_moe = {
    .name = "moe",
    .summary = "predict a mixture-of-experts layer under each backend, and choose one",
    .usage = "-p P --model NAME [OPTION...]\n"
             "-p P --hidden N --intermediate N --experts N --topk N [OPTION...]\n"
             "--batch FILE [-p P] [OPTION...]",
    .details =
        "Presets: Qwen3-30B-A3B, DeepSeek-V3, Mixtral-8x7B, gpt-oss-120b. The data type is the\n"
        "checkpoint's, or bf16, unless given. --profile and --library bear on the all-to-alls.",
    .example = "collplan tactic moe -p dgx-b200 --model Qwen3-30B-A3B --refit\n"
               "collplan tactic moe -p p5en --model DeepSeek-V3 --ep 16 --tokens 64,4096",
    .options = {cli_platform_options, layer_options, options, cli_rules_options, cli_set_options,
                cli_profile_options, cli_format_options},
    .run = run,
};
