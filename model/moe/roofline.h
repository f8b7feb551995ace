/* The time of one MoE layer on its busiest GPU, without communication.
 * docs/reference/model.md explains it. */
#ifndef COLLPLAN_MODEL_MOE_ROOFLINE_H
#define COLLPLAN_MODEL_MOE_ROOFLINE_H

#include "model/cost.h"
#include "model/moe/routing.h"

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
    CP_MOE_PARAMETER_COUNT
} cp_moe_parameter;

extern const cp_parameter cp_moe_parameters[CP_MOE_PARAMETER_COUNT];

/* What a layer asks of a GPU, whatever the kernel. Times are at the datasheet's rates. */
typedef struct {
    double weights_us, arithmetic_us, padding_us;
    double row_us, tile_us, slot_us, inner_us; /* the time of one pass over each */
    double depth_kb, sort_levels;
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
