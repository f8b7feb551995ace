/* How much of a batch reaches the busiest GPU. A row is one token sent to one expert. */
#ifndef COLLPLAN_MODEL_MOE_ROUTING_H
#define COLLPLAN_MODEL_MOE_ROUTING_H

#include "model/moe/layer.h"

#define CP_MOE_TILE 128 /* kernels work in tiles of this many rows and columns */

/* Expected values, so not whole. */
typedef struct {
    double rows;
    double active_experts; /* that get any */
    double tiled_rows;     /* with each expert's rounded up to whole tiles */
} cp_moe_load;

/* Remembers recent answers, as skewed routing is sampled. Starts zeroed. */
typedef struct {
    struct {
        cp_moe_layer layer;
        cp_moe_load load;
    } slots[2039];
} cp_moe_router;

/* The layer has passed cp_moe_check_layer(). The same layer always gives the same load. */
cp_moe_load cp_moe_route(cp_moe_router *router, const cp_moe_layer *layer);

#endif
