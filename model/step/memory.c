/* Peak memory. The counts of activations in flight are those of Korthikanti et al., "Reducing
 * Activation Recomputation in Large Transformer Models" (2022). */
#include <string.h>

#include "model/step/demand.h"

#define GATHERED_LAYERS 2 /* the one in use and the next */

/* Returns the bytes that a layer stores for one micro-batch. */
static double layer_bytes(const cp_step_demand *d, const double *v, const cp_layer_work *layer,
                          cp_recompute recompute)
{
    const cp_parallelism l = d->arranged.layout;
    double whole = d->work.input_values * (d->arranged.sequence_parallel ? l.tp : 1);
    double values = layer->hidden_values + layer->inner_values + layer->expert_values;

    if (recompute == CP_RECOMPUTE_FULL)
        return d->work.input_values * d->value_bytes;
    /* The values that are cheap to recompute are mostly the inputs of matmuls, so they are also
     * those that are kept in the matmuls' type. */
    if (recompute == CP_RECOMPUTE_SELECTIVE)
        values -= layer->cheap_values;
    else
        values -= layer->cheap_values * (1 - cp_min(cp_dtypes[d->precision].bytes / 2, 1));
    return (v[CP_SP_STORED] * values + v[CP_SP_UNSPLIT] * whole * layer->blocks / 2) *
           d->value_bytes;
}

/* Returns how many micro-batches a stage has begun and not finished, at most. */
static double in_flight(const cp_arrangement *a, int stage)
{
    const cp_parallelism l = a->layout;
    double chunks = 2.0 * (l.pp - stage - 1) + (l.vp - 1.0) * l.pp + 1;

    return cp_min(a->micro_batches, l.vp > 1 ? chunks / l.vp : l.pp - stage);
}

static void stage_memory(const cp_step_demand *d, const double *v, const cp_stage_kind *stage,
                         double parts[CP_MEMORY_PART_COUNT])
{
    const cp_arrangement *a = &d->arranged;
    const cp_parallelism l = a->layout;
    const cp_stage_weights w = cp_stage_weights_of(d, stage);
    bool gathers = cp_shards_weights(l.sharding);
    bool scatters = gathers || l.sharding == CP_SHARD_GRADIENTS;
    double stored = 0, rebuilt = 0, largest = stage->tables ? d->work.table_weights : 0;

    for (int kind = 0; kind < CP_LAYER_KINDS; kind++) {
        const cp_layer_work *layer = &d->work.layers[kind];
        double kept = layer_bytes(d, v, layer, l.recompute);

        if (!stage->layers[kind])
            continue;
        stored += stage->layers[kind] * kept;
        rebuilt = cp_max(
            rebuilt, (1 + v[CP_SP_TRANSIENT]) * layer_bytes(d, v, layer, CP_RECOMPUTE_NONE) - kept);
        largest = cp_max(largest, layer->weights + layer->expert_weights);
    }
    parts[CP_MEMORY_WEIGHTS] = (gathers ? w.owned : w.all) * d->weight_bytes;
    parts[CP_MEMORY_GRADIENTS] = (scatters ? w.owned : w.all) * a->gradient_bytes;
    parts[CP_MEMORY_OPTIMIZER] = w.owned * CP_OPTIMIZER_BYTES;
    parts[CP_MEMORY_ACTIVATIONS] = stored * in_flight(a, stage->first) + rebuilt;
    parts[CP_MEMORY_LOGITS] = stage->heads * d->work.logits * v[CP_SP_LOGIT_BYTES];
    parts[CP_MEMORY_BUFFERS] =
        v[CP_SP_WORKSPACE] + (gathers ? w.owned : w.all) * v[CP_SP_WEIGHT_COPIES] +
        largest * (gathers * GATHERED_LAYERS * d->weight_bytes + scatters * a->gradient_bytes);
}

double cp_step_memory_of(const cp_step_demand *d, const double *values,
                         double parts[CP_MEMORY_PART_COUNT], int *stage)
{
    double peak = 0;

    for (size_t i = 0; i < d->stages.count; i++) {
        double own[CP_MEMORY_PART_COUNT];
        double bytes = 0;

        stage_memory(d, values, &d->stages.kinds[i], own);
        for (int part = 0; part < CP_MEMORY_PART_COUNT; part++)
            bytes += own[part];
        if (bytes > peak) {
            peak = bytes;
            *stage = d->stages.kinds[i].first;
            memcpy(parts, own, sizeof own);
        }
    }
    return peak;
}
