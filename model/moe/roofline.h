/* The time of one MoE layer on its busiest GPU, without communication.
 * docs/reference/model.md explains it. */
#ifndef COLLPLAN_MODEL_MOE_ROOFLINE_H
#define COLLPLAN_MODEL_MOE_ROOFLINE_H

#include "model/cost.h"
#include "model/moe/routing.h"

#define CP_MOE_MODEL 2

/* The parameters are listed in the order in which a fit to few rows frees them. */
typedef enum {
    CP_MOE_LAUNCH,
    CP_MOE_MEMORY_EFFICIENCY,
    CP_MOE_COMPUTE_EFFICIENCY,
    CP_MOE_ROW_PASSES,
    CP_MOE_PADDING,
    CP_MOE_TILE_PASSES,
    CP_MOE_DEPTH,
    CP_MOE_SLOT_PASSES,
    CP_MOE_INNER_PASSES,
    CP_MOE_OVERLAP,
    CP_MOE_SORT,
    CP_MOE_LEAST_TILE,
    CP_MOE_EXPERT,
    CP_MOE_WALK,
    CP_MOE_REREADS,
    CP_MOE_TRIM,
    CP_MOE_UNPACK,
    CP_MOE_ON_CHIP,
    CP_MOE_PARAMETER_COUNT
} cp_moe_parameter;

extern const cp_parameter cp_moe_parameters[CP_MOE_PARAMETER_COUNT];

/* Returns a parameter as a fit of this model may set it. The first model charged small batches for
 * whole tiles of 128 rows, and its fits made up for that with memory efficiencies above 1. */
cp_parameter cp_moe_parameter_in(int model, size_t index);

/* What a layer asks of a GPU, whatever the kernel. Times are at the datasheet's rates. */
typedef struct {
    cp_moe_load load;
    double mean_rows;     /* of an expert, over the whole layer */
    double local_experts; /* active or not */

    /* These are for one expert, with its widths rounded up to whole tiles. */
    double read_us, reread_us; /* its weights from memory, and again from the cache */
    double unpack_us;          /* widening them for the matrix units; 0 if they need none */
    double arithmetic_us;      /* of one row */
    double empty_share;        /* what the rounding added, as a share of the weights */

    double row_us, slot_us, inner_us; /* the time of one pass through memory over each */
    double tile_row_us;               /* the same for one row of a tile */
    double on_chip_ratio;             /* how much longer a pass takes at the SMs' rate */
    double depth_kb, sort_levels;
    double memory_bandwidth; /* tells the GPUs of a family apart */
} cp_moe_demand;

/* Works out a layer's demand. If the hardware lacks a figure that the data type needs, the error
 * names the key, and suggests override_origin (as in cp_overrides, or NULL) as a way to give it. */
cp_status cp_moe_demand_of(const cp_hardware *hardware, const char *override_origin,
                           const cp_moe_layer *layer, int dtype, cp_moe_load load,
                           cp_moe_demand *demand, cp_error *err);

/* Returns the layer's time in microseconds. values are in the order of cp_moe_parameters. terms may
 * be NULL. */
double cp_moe_time(const cp_moe_demand *demand, const double *values, cp_cost *terms);

#endif
