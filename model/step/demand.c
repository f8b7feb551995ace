#include "model/step/demand.h"

#include <math.h>
#include <string.h>

/* Returns the datasheet's key for matmuls of a precision, and their rate. Those in fp32 run as
 * TF32, at half the rate of bf16. */
static const char *rate_of(const cp_hardware *h, cp_dtype precision, double *flops)
{
    switch (precision) {
    case CP_FP8:
        *flops = h->accelerator.fp8_flops;
        return "fp8_flops";
    case CP_NVFP4:
        *flops = h->accelerator.fp4_flops;
        return "fp4_flops";
    default:
        *flops = h->accelerator.bf16_flops / (precision == CP_FP32 ? 2 : 1);
        return "bf16_flops";
    }
}

bool cp_same_accelerator(const cp_hardware *a, const cp_hardware *b)
{
    return a->accelerator.sm == b->accelerator.sm &&
           a->accelerator.memory_bandwidth == b->accelerator.memory_bandwidth &&
           a->accelerator.bf16_flops == b->accelerator.bf16_flops &&
           a->accelerator.fp8_flops == b->accelerator.fp8_flops &&
           a->accelerator.fp4_flops == b->accelerator.fp4_flops;
}

cp_status cp_step_device_of(const cp_platform *platform, const cp_recipe *recipe,
                            cp_step_device *device, cp_error *err)
{
    const cp_hardware *h = &platform->hardware;
    double cores = cp_cores_per_chip(h);
    double flops = 0;
    const char *key = rate_of(h, recipe->precision, &flops);
    const char *missing = h->accelerator.bf16_flops <= 0         ? "bf16_flops"
                          : h->accelerator.memory_bandwidth <= 0 ? "memory_bandwidth"
                          : flops <= 0                           ? key
                                                                 : NULL;

    if (recipe->decode)
        return cp_fail(err, CP_ERR_INPUT, "only training steps are modelled, and this is decode");
    if (missing)
        return cp_fail(err, CP_ERR_INPUT, "%s states no accelerator.%s, which a step in %s needs",
                       platform->name, missing, cp_dtype_names[recipe->precision]);
    *device = (cp_step_device){
        .sm = h->accelerator.sm,
        .bf16_flops = h->accelerator.bf16_flops / cores,
        .flops = flops / cores,
        .memory_bandwidth = h->accelerator.memory_bandwidth / cores,
        .memory = h->accelerator.memory ? (double)h->accelerator.memory / cores : INFINITY};
    return CP_OK;
}

cp_status cp_step_demand_init(const cp_platform *platform, const cp_recipe *recipe,
                              int accelerators, cp_step_demand *d, cp_error *err)
{
    if (cp_step_device_of(platform, recipe, &d->device, err) ||
        cp_recipe_arrange(recipe, accelerators, &d->arranged, err))
        return CP_ERR_INPUT;
    d->arranged.exchange = cp_exchange_backend_on(&platform->hardware, d->arranged.exchange);
    d->work = cp_model_work_of(recipe, &d->arranged);
    cp_stages_of(recipe, &d->arranged, &d->stages);
    d->precision = recipe->precision;
    /* Narrower types are for travel and matmuls. What they are cast from is still stored. */
    d->value_bytes = cp_max(recipe->activation_bytes, 2);
    d->weight_bytes = cp_max(recipe->weight_bytes, 2);
    return CP_OK;
}

cp_status cp_step_demand_price(cp_call_pricer *pricer, const cp_recipe *recipe, int accelerators,
                               cp_step_demand *d, cp_error *err)
{
    cp_derivation derived;

    if (cp_recipe_derive(recipe, accelerators, &derived, err) != CP_OK)
        return CP_ERR_INPUT;
    memset(d->calls_us, 0, sizeof d->calls_us);
    memset(d->calls_high_us, 0, sizeof d->calls_high_us);
    d->layers = derived.layers;
    d->moe_layers = derived.moe_layers;
    for (const cp_workload_call *call = derived.calls; call < derived.calls + derived.count;
         call++) {
        cp_call_price price;
        cp_status status = cp_call_pricer_price(pricer, call, accelerators, &price, err);

        if (status != CP_OK)
            return cp_fail_at(err, status, "%s", call->group);
        d->calls_us[call->role] += call->count * price.us;
        d->calls_high_us[call->role] += call->count * price.high_us;
    }
    return CP_OK;
}

cp_stage_weights cp_stage_weights_of(const cp_step_demand *d, const cp_stage_kind *stage)
{
    double dense = stage->tables * d->work.table_weights;
    double experts = 0;

    for (int kind = 0; kind < CP_LAYER_KINDS; kind++) {
        dense += stage->layers[kind] * d->work.layers[kind].weights;
        experts += stage->layers[kind] * d->work.layers[kind].expert_weights;
    }
    return (cp_stage_weights){dense + experts, dense / d->arranged.layout.shards +
                                                   experts / d->arranged.expert_shards};
}
