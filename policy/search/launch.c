/* The flags and their limits were read from megatron/training/arguments.py and TransformerConfig,
 * and from torchtitan/config/configs.py and its pipeline_parallel.py. */
#include "policy/search/launch.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/phrase.h"
#include "model/step/layers.h"

#define MOST_SPELT_CHUNKS 256 /* a pipeline's layout must fit in the flags */
#define TITAN_END_LAYERS 2    /* torchtitan counts the embeddings and the head as layers */

const char *const cp_trainer_names[CP_TRAINER_COUNT] = {
    "Megatron-LM 0.20 (commit d98e8a64)", "torchtitan (commit b5bcd76c, after 0.2.2)"};

/* A flag starts with a space, which the first one drops. */
static void add(cp_trainer_settings *s, const char *format, ...) CP_PRINTF(2, 3);
static void add(cp_trainer_settings *s, const char *format, ...)
{
    size_t length = strlen(s->flags);
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(s->flags + length, sizeof s->flags - length, format + (length == 0), arguments);
    va_end(arguments);
}

static void caution(cp_trainer_settings *s, const char *sentence)
{
    cp_append(s->caveats, sizeof s->caveats, " ", "%s", sentence);
}

/* Megatron-LM */

/* Returns a stage's layers, without those that predict further tokens. */
static int stage_layers(const cp_transformer *m, int pp, int stage)
{
    return cp_even_share(m->layers + m->mtp_layers, pp, stage) -
           (stage == pp - 1 ? m->mtp_layers : 0);
}

static const char *megatron_obstacle(const cp_recipe *r, const cp_arrangement *a)
{
    const cp_parallelism l = a->layout;

    if (l.cp > 1 && r->sequence % (2 * l.cp) != 0)
        return "it needs a sequence that is a multiple of twice cp";
    if (l.vp > 1 && a->micro_batches % l.pp != 0)
        return "it interleaves only a multiple of pp micro-batches";
    if (r->model.moe_layers && l.tp > 1 && !a->sequence_parallel)
        return "it trains experts under tp only with sequence parallelism";
    if (stage_layers(&r->model, l.pp, l.pp - 1) < 0)
        return "it keeps all the layers that predict further tokens in one stage";
    if (l.pp * l.vp > MOST_SPELT_CHUNKS)
        return "the pipeline has too many chunks to spell out";
    return NULL;
}

/* Each stage has the layers that the model of a step gives it, and its short chunks are next to the
 * embeddings or the loss. A chunk that would be empty takes a layer from the first. */
static void spell_pipeline(cp_trainer_settings *s, const cp_transformer *m, cp_parallelism l)
{
    const int chunks = l.pp * l.vp;
    int layers[MOST_SPELT_CHUNKS] = {0};

    for (int chunk = 0; chunk < chunks; chunk++) {
        const int stage = chunk % l.pp;
        const int held = stage_layers(m, l.pp, stage);
        const int turn = stage == 0 ? l.vp - 1 - chunk / l.pp : chunk / l.pp;

        layers[chunk] = held / l.vp + (turn < held % l.vp);
        if (layers[chunk] == 0 && chunk < chunks - 1 && layers[0] > 0) {
            layers[0]--;
            layers[chunk]++;
        }
    }
    add(s, " --pipeline-model-parallel-layout 'E");
    for (int chunk = 0; chunk < chunks; chunk++)
        if (layers[chunk] > 3)
            add(s, "%st*%d", chunk ? "|" : "", layers[chunk]);
        else
            add(s, "%s%.*s", chunk ? "|" : "", layers[chunk], "ttt");
    if (m->mtp_layers)
        add(s, "m*%d", m->mtp_layers);
    add(s, "L'");
}

static void megatron_sharding(cp_trainer_settings *s, const cp_arrangement *a)
{
    const cp_sharding sharding = a->layout.sharding;

    /* It refuses to overlap the gathers alone, even where there is one replica. */
    if (a->replicas > 1 || sharding != CP_SHARD_NONE)
        add(s, " --overlap-grad-reduce");
    if (sharding != CP_SHARD_NONE)
        add(s, " --use-distributed-optimizer --overlap-param-gather");
    if (sharding == CP_SHARD_NONE || sharding == CP_SHARD_OPTIMIZER)
        return;
    add(s, " --use-megatron-fsdp --data-parallel-sharding-strategy %s --ckpt-format fsdp_dtensor",
        sharding == CP_SHARD_GRADIENTS ? "optim_grads" : "optim_grads_params");
    if (sharding == CP_SHARD_HSDP)
        add(s, " --num-distributed-optimizer-instances %d", a->replicas / a->layout.shards);
    caution(s, "Leave CUDA_DEVICE_MAX_CONNECTIONS unset.");
    if (a->layout.pp > 1)
        caution(s, "Its guide does not describe Megatron-FSDP with a pipeline.");
}

static void megatron_recompute(cp_trainer_settings *s, const cp_transformer *m, cp_recompute how)
{
    if (how == CP_RECOMPUTE_FULL)
        add(s, " --recompute-granularity full --recompute-method uniform --recompute-num-layers 1");
    if (how != CP_RECOMPUTE_SELECTIVE)
        return;
    add(s, " --recompute-granularity selective --recompute-modules layernorm%s%s",
        m->moe_layers ? " moe_act" : "", m->kv_rank ? " mla_up_proj" : "");
    if (m->dense_layers > m->moe_layers)
        caution(s, "It cannot recompute a dense MLP's activation function alone, so it stores more "
                   "than predicted.");
}

static void megatron(cp_trainer_settings *s, const cp_recipe *r, const cp_ranked_layout *ranked)
{
    const cp_arrangement *a = &ranked->step.arranged;
    const cp_transformer *m = &r->model;
    const cp_parallelism l = a->layout;

    add(s, " --tensor-model-parallel-size %d%s --pipeline-model-parallel-size %d", l.tp,
        l.tp > 1 && a->sequence_parallel ? " --sequence-parallel" : "", l.pp);
    if (l.pp > 1 && (m->mtp_layers || m->layers % (l.pp * l.vp) != 0))
        spell_pipeline(s, m, l);
    else if (l.vp > 1)
        add(s, " --num-virtual-stages-per-pipeline-rank %d", l.vp);
    add(s, " --context-parallel-size %d", l.cp);
    if (m->moe_layers)
        add(s,
            " --expert-model-parallel-size %d --expert-tensor-parallel-size %d --moe-grouped-gemm",
            l.ep, l.ep > 1 ? 1 : l.tp);
    if (l.ep > 1 && a->exchange == CP_EXCHANGE_NCCL)
        add(s, " --moe-token-dispatcher-type alltoall");
    else if (l.ep > 1)
        caution(s, "The prediction has a fused exchange: give --moe-token-dispatcher-type flex and "
                   "its --moe-flex-dispatcher-backend.");
    if (l.ep > 1 && cp_hides_exchange(a))
        caution(s, "It also has that exchange overlap another micro-batch: give "
                   "--overlap-moe-expert-parallel-comm.");
    add(s, " --seq-length %d --micro-batch-size %d --global-batch-size %d", r->sequence,
        ranked->micro_batch, r->batch);
    megatron_sharding(s, a);
    megatron_recompute(s, m, l.recompute);
    if (r->precision != CP_FP32)
        add(s, r->precision == CP_FP16 ? " --fp16" : " --bf16");
    if (r->precision != CP_FP32 && r->precision != CP_FP16 && a->gradient_bytes <= 2)
        add(s, " --grad-reduce-in-bf16");
    if (r->precision == CP_FP8)
        add(s, " --fp8-format hybrid --fp8-recipe tensorwise");
    if (r->precision == CP_NVFP4)
        add(s, " --fp4-format e2m1 --fp4-recipe nvfp4");
}

/* torchtitan */

/* Returns the layers per stage from which torchtitan works out so many chunks, or 0. */
static int titan_layers_per_stage(const cp_transformer *m, int chunks)
{
    const int layers = m->layers + TITAN_END_LAYERS;
    const int per_stage = (layers + chunks - 1) / chunks;

    return (layers + per_stage - 1) / per_stage == chunks ? per_stage : 0;
}

static const char *titan_obstacle(const cp_recipe *r, const cp_arrangement *a)
{
    const cp_parallelism l = a->layout;

    if (l.sharding == CP_SHARD_OPTIMIZER)
        return "it cannot shard the optimizer alone";
    if (l.recompute == CP_RECOMPUTE_SELECTIVE)
        return "its selective checkpointing recomputes matmuls, which is not what was predicted";
    if (r->model.kv_heads % l.tp != 0)
        return "it needs a tp that divides the key-value heads";
    if (l.shards % l.cp != 0)
        return "it always shards the weights over cp";
    if (l.shards * l.tp % l.ep != 0)
        return "it needs an ep that divides the ranks that shard the weights";
    if (l.vp > 2 && !titan_layers_per_stage(&r->model, l.pp * l.vp))
        return "no count of layers per stage gives this interleaving";
    if (a->micro_batches < l.pp)
        return "it needs a micro-batch for each stage";
    if (l.vp > 1 && a->micro_batches % l.pp != 0)
        return "it interleaves only whole rounds of micro-batches";
    return r->precision == CP_FP16 ? "it does not train in fp16" : NULL;
}

/* torchtitan names an option by its section and its key. A switch has no value. */
static void add_option(cp_trainer_settings *s, const char *section, const char *key,
                       const char *value)
{
    add(s, " --%s.%s%s%s", section, key, *value ? " " : "", value);
}

static void add_count(cp_trainer_settings *s, const char *section, const char *key, long long count)
{
    add_option(s, section, key, cp_phrase_of("%lld", count).text);
}

static void titan(cp_trainer_settings *s, const cp_recipe *r, const cp_ranked_layout *ranked)
{
    const cp_arrangement *a = &ranked->step.arranged;
    const cp_parallelism l = a->layout;

    add_count(s, "parallelism", "data_parallel_replicate_degree", a->replicas / l.shards);
    add_count(s, "parallelism", "data_parallel_shard_degree", l.shards / l.cp);
    add_count(s, "parallelism", "tensor_parallel_degree", l.tp);
    add_count(s, "parallelism", "context_parallel_degree", l.cp);
    add_count(s, "parallelism", "expert_parallel_degree", l.ep);
    add_count(s, "parallelism", "pipeline_parallel_degree", l.pp);
    if (l.pp > 1) {
        add_option(s, "parallelism", "pipeline_parallel_schedule",
                   l.vp > 1 ? "Interleaved1F1B" : "1F1B");
        add_count(s, "parallelism", "num_pp_microbatches", a->micro_batches);
    }
    if (l.vp > 2)
        add_count(s, "parallelism", "pipeline_parallel_layers_per_stage",
                  titan_layers_per_stage(&r->model, l.pp * l.vp));
    if (l.sharding != CP_SHARD_NONE)
        add_option(s, "parallelism", "fsdp_reshard_after_forward",
                   cp_shards_weights(l.sharding) ? "always" : "never");
    if (l.tp > 1 && !a->sequence_parallel)
        add_option(s, "parallelism", "no-enable-sequence-parallel", "");
    add_count(s, "training", "max_context_length", r->sequence);
    add_count(s, "training", "num_tokens_per_microbatch_per_dp_rank",
              (long long)ranked->micro_batch * r->sequence);
    add_count(s, "training", "num_tokens_per_train_step", (long long)r->batch * r->sequence);
    if (r->precision == CP_FP32)
        add_option(s, "training", "mixed_precision_param", "float32");
    if (l.pp > 1 || l.ep > 1)
        add_option(s, "training", "disable_cuda_graphs", "");
    add(s, " activation-checkpoint:%s", cp_recompute_names[l.recompute]);
    if (l.pp > 1)
        caution(s, "It deals the layers to the stages in its own way.");
    if (l.sharding == CP_SHARD_GRADIENTS)
        caution(s, "It may gather the weights for each micro-batch, not once in a step.");
    if (a->gradient_bytes != 4)
        caution(s, "It reduces gradients in fp32 only, and the prediction has narrower ones.");
    if (r->precision == CP_FP8 || r->precision == CP_NVFP4)
        caution(s, "No flag sets this precision: give the model a quantization converter in its "
                   "configuration.");
}

static const struct {
    const char *(*obstacle)(const cp_recipe *r, const cp_arrangement *a);
    void (*write)(cp_trainer_settings *s, const cp_recipe *r, const cp_ranked_layout *ranked);
} trainers[CP_TRAINER_COUNT] = {{megatron_obstacle, megatron}, {titan_obstacle, titan}};

cp_trainer_settings cp_trainer_settings_of(cp_trainer trainer, const cp_recipe *recipe,
                                           const cp_ranked_layout *ranked)
{
    cp_trainer_settings s = {.obstacle =
                                 trainers[trainer].obstacle(recipe, &ranked->step.arranged)};

    if (!s.obstacle)
        trainers[trainer].write(&s, recipe, ranked);
    return s;
}

const cp_ranked_layout *cp_fastest_for_trainer(cp_trainer trainer, const cp_recipe *recipe,
                                               const cp_ranking *ranking)
{
    for (size_t i = 0; i < ranking->count; i++)
        if (!trainers[trainer].obstacle(recipe, &ranking->items[i].step.arranged))
            return &ranking->items[i];
    return NULL;
}
