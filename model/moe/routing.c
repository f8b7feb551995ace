/* The two distributions are those of ai-dynamo/aiconfigurator's benchmarks. In the skewed one each
 * expert's popularity is drawn from a truncated power law; we average a fixed set of such draws. */
#include "model/moe/routing.h"

#include <math.h>
#include <stddef.h>

#define DRAWS 128

static double tiled(double rows)
{
    return ceil(rows / CP_MOE_TILE) * CP_MOE_TILE;
}

static cp_moe_load balanced_load(const cp_moe_layer *layer)
{
    double rows = ceil((double)layer->tokens * layer->topk / layer->ep);
    double active = fmin(rows, (double)layer->experts / layer->ep);

    return (cp_moe_load){rows, active, active * tiled(rows / active)};
}

/* Returns a number from 0 to 1, by Knuth's 64-bit congruential generator. */
static double uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11U) * 0x1p-53;
}

/* Rounding, and the limit of one row per token, leave some rows missing or over. The GPUs take
 * turns to add them to their idlest expert, or to take them from their busiest. */
static void settle(const cp_moe_layer *layer, double missing, double *counts)
{
    int local = layer->experts / layer->ep;

    for (int turn = 0; missing != 0; turn = (turn + 1) % layer->ep) {
        double *own = counts + (ptrdiff_t)turn * local, *extreme = own;
        double step = ceil(fabs(missing) / layer->experts);

        for (double *count = own; count < own + local; count++)
            if (missing > 0 ? *count < *extreme : *count > *extreme)
                extreme = count;
        step = missing > 0 ? fmin(step, layer->tokens - *extreme) : -fmin(step, *extreme);
        *extreme += step;
        missing -= step;
    }
}

static void draw_counts(const cp_moe_layer *layer, uint64_t *state, double *counts)
{
    double rows = (double)layer->tokens * layer->topk;
    bool sparse = rows <= layer->experts;
    double exponent = 1 - layer->skew;
    double low = pow(sparse ? 0.01 : 1, exponent);
    double high = pow(sparse ? 2 : 0.8 * layer->tokens, exponent);
    double total = 0, missing = rows;

    for (int i = 0; i < layer->experts; i++) {
        counts[i] = pow(low + (high - low) * uniform(state), 1 / exponent);
        total += counts[i];
    }
    for (int i = 0; i < layer->experts; i++) {
        counts[i] = fmin(round(counts[i] / total * rows), layer->tokens);
        missing -= counts[i];
    }
    settle(layer, missing, counts);
}

static cp_moe_load busiest(const cp_moe_layer *layer, const double *counts)
{
    int local = layer->experts / layer->ep;
    cp_moe_load most = {0}, load = {0};

    for (int i = 0; i < layer->experts; i++) {
        if (i % local == 0)
            load = (cp_moe_load){0};
        load.rows += counts[i];
        load.active_experts += counts[i] > 0;
        load.tiled_rows += tiled(counts[i]);
        if (load.rows > most.rows)
            most = load;
    }
    return most;
}

static cp_moe_load skewed_load(const cp_moe_layer *layer)
{
    double counts[CP_MOE_MAX_EXPERTS] = {0};
    cp_moe_load mean = {0};
    uint64_t state = 1;

    for (int draw = 0; draw < DRAWS; draw++) {
        draw_counts(layer, &state, counts);
        cp_moe_load load = busiest(layer, counts);

        mean.rows += load.rows / DRAWS;
        mean.active_experts += load.active_experts / DRAWS;
        mean.tiled_rows += load.tiled_rows / DRAWS;
    }
    return mean;
}

cp_moe_load cp_moe_route(cp_moe_router *router, const cp_moe_layer *layer)
{
    if (layer->skew == 0)
        return balanced_load(layer);
    size_t hash = (size_t)layer->tokens * 1000003U + (size_t)layer->experts * 7919U +
                  (size_t)layer->topk * 131U + (size_t)layer->ep;
    size_t slot = hash % CP_COUNT(router->slots);
    cp_moe_layer *known = &router->slots[slot].layer;

    if (known->tokens != layer->tokens || known->experts != layer->experts ||
        known->topk != layer->topk || known->ep != layer->ep || known->skew != layer->skew) {
        *known = *layer;
        router->slots[slot].load = skewed_load(layer);
    }
    return router->slots[slot].load;
}
