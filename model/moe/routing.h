/* How much of a batch reaches the busiest GPU. A row is one token sent to one expert. */
#ifndef COLLPLAN_MODEL_MOE_ROUTING_H
#define COLLPLAN_MODEL_MOE_ROUTING_H

#include "model/moe/layer.h"

#define CP_MOE_TILE 128 /* kernels work in tiles of this many columns, and up to as many rows */
#define CP_MOE_TILE_HEIGHTS 8 /* the powers of two from 1 to CP_MOE_TILE */

/* These are expected values, so they need not be whole numbers. */
typedef struct {
    double rows;
    double active_experts; /* experts that get any rows */
    double tokens;         /* tokens that have any row here */
    /* These are the rows with each expert's rounded up to whole tiles of 1, 2, 4... rows. */
    double tiled_rows[CP_MOE_TILE_HEIGHTS];
} cp_moe_load;

/* A router remembers recent answers, because skewed routing is slow to sample. It starts zeroed. */
typedef struct {
    struct {
        cp_moe_layer layer;
        cp_moe_load load;
    } slots[2039];
} cp_moe_router;

/* The layer must have passed cp_moe_check_layer(). The same layer always gives the same load. */
cp_moe_load cp_moe_route(cp_moe_router *router, const cp_moe_layer *layer);

#endif
