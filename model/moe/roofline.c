#include "model/moe/roofline.h"

#include <math.h>

#define ACTIVATION_BYTES 2 /* between kernels, whatever the weights' type */

/* No datasheet gives the rate at which the SMs take data from the cache. It is taken to follow
 * their arithmetic, at a byte for so many bf16 operations, which is 4 TB/s on Hopper. */
#define FLOPS_PER_ON_CHIP_BYTE 250

const cp_parameter cp_moe_parameters[] = {
    [CP_MOE_LAUNCH] = {"launch_us", .unit = CP_UNIT_NONE, 15, 0.5, 1000,
                       "of the layer's kernels together"},
    [CP_MOE_MEMORY_EFFICIENCY] = {"memory_efficiency", .unit = CP_UNIT_NONE, 0.85, 0.02, 1.5,
                                  "of reading weights; at most 1 since model 2"},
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
    [CP_MOE_LEAST_TILE] = {"least_tile", .unit = CP_UNIT_NONE, 16, 1, CP_MOE_TILE,
                           "rows of the lowest tile; tiles grow with an expert's mean rows",
                           .since = 2},
    [CP_MOE_REREADS] = {"rereads", .unit = CP_UNIT_NONE, 0.1, 0.001, 1,
                        "the share of an expert's weights that each further tile waits for",
                        .since = 2},
    [CP_MOE_WALK] = {"walk_us", .unit = CP_UNIT_NONE, 1, 0.01, 30,
                     "per kB of a column: the least time of reading, when few blocks share it",
                     .since = 2},
    [CP_MOE_EXPERT] = {"expert_us", .unit = CP_UNIT_NONE, 0.05, 0.0005, 5,
                       "for each expert that the GPU holds, active or not", .since = 2},
    [CP_MOE_ON_CHIP] = {"on_chip_share", .unit = CP_UNIT_NONE, 0.5, 0.01, 1,
                        "the share of the passes that the SMs limit, and not the memory",
                        .since = 2},
    [CP_MOE_TRIM] = {"trim", .unit = CP_UNIT_NONE, 0.5, 0.01, 1,
                     "the share of a tile's empty columns that is skipped", .since = 2},
    [CP_MOE_UNPACK] = {"unpack_passes", .unit = CP_UNIT_NONE, 0.75, 0.001, 10,
                       "over 4-bit weights for each tile, to widen them to 16 bits", .since = 2},
};

cp_parameter cp_moe_parameter_in(int model, size_t index)
{
    cp_parameter parameter = cp_moe_parameters[index];

    if (index == CP_MOE_MEMORY_EFFICIENCY && model > 1)
        parameter.max = 1;
    return parameter;
}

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
    double weights = cp_moe_matrices(layer) * hidden * inner;
    double bytes = cp_moe_weight_bytes(dtype), element_us = ACTIVATION_BYTES / rate;
    double chip_rate = hardware->accelerator.bf16_flops > 0
                           ? hardware->accelerator.bf16_flops / FLOPS_PER_ON_CHIP_BYTE
                           : rate;
    /* A token that a GPU holds has a slot for each of its experts, wherever they are. */
    double held = layer->dispatched ? cp_max(load.tokens, 1) : layer->tokens;
    double slots = held * layer->topk;

    *demand = (cp_moe_demand){
        .load = load,
        .mean_rows = (double)layer->tokens * layer->topk / (layer->experts + layer->redundant),
        .local_experts = cp_moe_local_experts(layer),
        .read_us = weights * bytes / rate,
        .reread_us = weights * bytes / chip_rate,
        .unpack_us = dtype == CP_MOE_W4A16_MXFP4 ? weights / chip_rate : 0,
        /* Each weight costs one multiply and one add. */
        .arithmetic_us = 2 * weights / flops,
        .empty_share =
            1 - (double)layer->hidden * layer->intermediate / layer->tp / (hidden * inner),
        .row_us = load.rows * hidden * element_us,
        .slot_us = slots * hidden * element_us,
        .inner_us = slots * inner * element_us,
        .tile_row_us = (hidden + inner) * element_us,
        .on_chip_ratio = rate / chip_rate,
        .depth_kb = (hidden + inner) * bytes / 1000,
        .sort_levels = log2(held),
        .memory_bandwidth = rate,
    };
    return CP_OK;
}

typedef struct {
    double rows, count; /* the rows include the empty ones */
} tiling;

/* Kernels pick a tile's height by the batch. Between two powers of two the rows are interpolated,
 * so that the time is smooth in least_tile. */
static tiling tiling_of(const cp_moe_demand *demand, double least_tile)
{
    const double *rows = demand->load.tiled_rows;
    double height = least_tile + demand->mean_rows;

    if (least_tile == 0 || height >= CP_MOE_TILE)
        return (tiling){rows[CP_MOE_TILE_HEIGHTS - 1], rows[CP_MOE_TILE_HEIGHTS - 1] / CP_MOE_TILE};
    int below = ilogb(height);
    double tiled = rows[below] + (log2(height) - below) * (rows[below + 1] - rows[below]);

    return (tiling){tiled, tiled / height};
}

static cp_term products_of(const cp_moe_demand *demand, const double *values, tiling tiles)
{
    const cp_moe_load *load = &demand->load;
    double kept = 1 - values[CP_MOE_TRIM] * demand->empty_share;
    double streaming =
        load->active_experts * demand->read_us / values[CP_MOE_MEMORY_EFFICIENCY] +
        cp_max(tiles.count - load->active_experts, 0) * values[CP_MOE_REREADS] * demand->reread_us;
    double computed = load->rows + values[CP_MOE_PADDING] * (tiles.rows - load->rows);
    cp_term reading = {"reading weights",
                       hypot(kept * streaming, values[CP_MOE_WALK] * demand->depth_kb)};
    cp_term arithmetic = {
        "arithmetic", kept * (computed * demand->arithmetic_us / values[CP_MOE_COMPUTE_EFFICIENCY] +
                              tiles.count * values[CP_MOE_UNPACK] * demand->unpack_us)};
    cp_term products = cp_longer(reading, arithmetic);
    double norm = values[CP_MOE_OVERLAP];

    products.us *= pow(1 + pow(cp_min(reading.us, arithmetic.us) / products.us, norm), 1 / norm);
    return products;
}

double cp_moe_time(const cp_moe_demand *demand, const double *values, cp_cost *terms)
{
    tiling tiles = tiling_of(demand, values[CP_MOE_LEAST_TILE]);
    cp_term products = products_of(demand, values, tiles);
    cp_term latency = {"latency", values[CP_MOE_LAUNCH] + values[CP_MOE_DEPTH] * demand->depth_kb +
                                      values[CP_MOE_SORT] * demand->sort_levels +
                                      values[CP_MOE_EXPERT] * demand->local_experts};
    double passes_us = values[CP_MOE_ROW_PASSES] * demand->row_us +
                       values[CP_MOE_TILE_PASSES] * tiles.rows * demand->tile_row_us +
                       values[CP_MOE_SLOT_PASSES] * demand->slot_us +
                       values[CP_MOE_INNER_PASSES] * demand->inner_us;
    cp_term moving = {"moving activations",
                      passes_us * (1 + values[CP_MOE_ON_CHIP] * (demand->on_chip_ratio - 1))};
    double us = latency.us + products.us + moving.us;

    if (terms)
        *terms = (cp_cost){.us = us,
                           .terms = {latency, products, moving},
                           .term_count = 3,
                           .bottleneck = cp_longer(products, cp_longer(latency, moving)).name};
    return us;
}
