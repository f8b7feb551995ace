#include "model/moe/roofline.h"

#include <math.h>

#define ACTIVATION_BYTES 2 /* between kernels, whatever the weights' type */

const cp_parameter cp_moe_parameters[] = {
    [CP_MOE_LAUNCH] = {"launch_us", .unit = CP_UNIT_NONE, 15, 0.5, 1000,
                       "of the layer's kernels together"},
    [CP_MOE_MEMORY_EFFICIENCY] = {"memory_efficiency", .unit = CP_UNIT_NONE, 0.85, 0.02, 1.5,
                                  "of reading weights; the L2 cache can lift it above 1"},
    [CP_MOE_COMPUTE_EFFICIENCY] = {"compute_efficiency", .unit = CP_UNIT_NONE, 0.6, 0.01, 1,
                                   "of the matrix products"},
    [CP_MOE_ROW_PASSES] = {"row_passes", .unit = CP_UNIT_NONE, 3, 0.01, 300,
                           "over the hidden vector of each local row"},
    [CP_MOE_PADDING] = {"padding", .unit = CP_UNIT_NONE, 0.5, 0.005, 2,
                        "the share of a tile's empty rows that is computed"},
    [CP_MOE_TILE_PASSES] = {"tile_passes", .unit = CP_UNIT_NONE, 0.2, 0.001, 30,
                            "over each tile's input and output, empty rows included"},
    [CP_MOE_DEPTH] = {"depth_us", .unit = CP_UNIT_NONE, 0.5, 0.005, 30,
                      "per kB of a column of weights, which one block walks in order"},
    [CP_MOE_SLOT_PASSES] = {"slot_passes", .unit = CP_UNIT_NONE, 2, 0.01, 100,
                            "over the hidden vector of each row of the batch, local or not"},
    [CP_MOE_INNER_PASSES] = {"inner_passes", .unit = CP_UNIT_NONE, 2, 0.01, 100,
                             "over the intermediate vector of each row of the batch"},
    [CP_MOE_OVERLAP] = {"overlap", .unit = CP_UNIT_NONE, 2.5, 1, 12,
                        "the norm that joins reading and arithmetic: 1 adds them"},
    [CP_MOE_SORT] = {"sort_us", .unit = CP_UNIT_NONE, 0.3, 0.005, 30,
                     "of sorting tokens by expert, for each doubling of the batch"},
};

static double in_tiles(double width)
{
    return ceil(width / CP_MOE_TILE) * CP_MOE_TILE;
}

/* The matrix units run at the activations' precision. */
static double flops_for(const cp_hardware *hardware, int dtype, const char **key)
{
    double bytes = cp_moe_activation_bytes(dtype);

    if (bytes > 1) {
        *key = "bf16_flops";
        return hardware->accelerator.bf16_flops;
    }
    *key = bytes < 1 ? "fp4_flops" : "fp8_flops";
    return bytes < 1 ? hardware->accelerator.fp4_flops : hardware->accelerator.fp8_flops;
}

cp_status cp_moe_demand_of(const cp_hardware *hardware, const char *override_origin,
                           const cp_moe_layer *layer, int dtype, cp_moe_load load,
                           cp_moe_demand *demand, cp_error *err)
{
    const char *key = NULL;
    double flops = flops_for(hardware, dtype, &key), rate = hardware->accelerator.memory_bandwidth;

    if (!override_origin || !*override_origin)
        override_origin = "an override";
    if (flops <= 0 || rate <= 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "%s needs accelerator.%s, which the platform does not state; if the GPU has "
                       "it, add it to the file or give it with %s",
                       cp_moe_dtypes[dtype], rate <= 0 ? "memory_bandwidth" : key, override_origin);
    double hidden = in_tiles(layer->hidden),
           inner = in_tiles((double)layer->intermediate / layer->tp);
    /* Each weight of an expert costs one multiply and one add for each row. */
    double weights = 3 * hidden * inner;
    double slots = (double)layer->tokens * layer->topk;
    double element_us = ACTIVATION_BYTES / rate;

    *demand = (cp_moe_demand){
        .weights_us = load.active_experts * weights * cp_moe_weight_bytes(dtype) / rate,
        .arithmetic_us = load.rows * 2 * weights / flops,
        .padding_us = (load.tiled_rows - load.rows) * 2 * weights / flops,
        .row_us = load.rows * hidden * element_us,
        .tile_us = load.tiled_rows * (hidden + inner) * element_us,
        .slot_us = slots * hidden * element_us,
        .inner_us = slots * inner * element_us,
        .depth_kb = (hidden + inner) * cp_moe_weight_bytes(dtype) / 1000,
        .sort_levels = log2(layer->tokens),
    };
    return CP_OK;
}

double cp_moe_time(const cp_moe_demand *demand, const double *values, cp_cost *terms)
{
    cp_term reading = {"reading weights", demand->weights_us / values[CP_MOE_MEMORY_EFFICIENCY]};
    cp_term arithmetic = {"arithmetic",
                          (demand->arithmetic_us + values[CP_MOE_PADDING] * demand->padding_us) /
                              values[CP_MOE_COMPUTE_EFFICIENCY]};
    cp_term products = cp_longer(reading, arithmetic);
    double norm = values[CP_MOE_OVERLAP];

    products.us *= pow(1 + pow(cp_min(reading.us, arithmetic.us) / products.us, norm), 1 / norm);
    cp_term latency = {"latency", values[CP_MOE_LAUNCH] + values[CP_MOE_DEPTH] * demand->depth_kb +
                                      values[CP_MOE_SORT] * demand->sort_levels};
    cp_term moving = {"moving activations", values[CP_MOE_ROW_PASSES] * demand->row_us +
                                                values[CP_MOE_TILE_PASSES] * demand->tile_us +
                                                values[CP_MOE_SLOT_PASSES] * demand->slot_us +
                                                values[CP_MOE_INNER_PASSES] * demand->inner_us};
    double us = latency.us + products.us + moving.us;

    if (terms)
        *terms = (cp_cost){.us = us,
                           .terms = {latency, products, moving},
                           .term_count = 3,
                           .bottleneck = cp_longer(products, cp_longer(latency, moving)).name};
    return us;
}
