/* The two distributions are those of ai-dynamo/aiconfigurator's benchmarks. In the skewed one each
 * expert's popularity is drawn from a truncated power law; we average a fixed set of such draws. */
#include "model/moe/routing.h"

#include <math.h>
#include <stddef.h>

#include "model/moe/balancer.h"

#define DRAWS 128

/* Adds so many experts of count rows each to a load, but for its tokens. */
static void add_experts(cp_moe_load *load, double experts, double count)
{
    load->rows += experts * count;
    /* The copies of an expert may have less than a row each. */
    load->active_experts += experts * fmin(count, 1);
    for (int i = 0; i < CP_MOE_TILE_HEIGHTS; i++) {
        double height = ldexp(1, i);

        load->tiled_rows[i] += experts * fmin(count, 1) * ceil(count / height) * height;
    }
}

/* Returns the rows of the GPU that has the most, one count for each of its experts. It rearranges
 * counts, which must have room for the redundant experts. */
static const double *busiest(const cp_moe_layer *layer, double *counts)
{
    int local = cp_moe_local_experts(layer);
    const double *found = counts;
    double most = 0;

    if (layer->redundant)
        cp_moe_balance(layer, counts);
    for (int gpu = 0; gpu < layer->ep; gpu++) {
        const double *own = counts + (ptrdiff_t)gpu * local;
        double rows = 0;

        for (int i = 0; i < local; i++)
            rows += own[i];
        if (rows > most) {
            most = rows;
            found = own;
        }
    }
    return found;
}

/* Returns the busiest GPU's load in whole experts, when all are equally popular. Copies may not
 * even it out: of 320 GPUs for 256 experts, 192 still serve a whole one. */
static double balanced_share(const cp_moe_layer *layer)
{
    double counts[CP_MOE_MAX_EXPERTS] = {0}, share = 0;

    for (int i = 0; i < layer->experts; i++)
        counts[i] = 1;
    const double *own = busiest(layer, counts);

    for (int i = 0; i < cp_moe_local_experts(layer); i++)
        share += own[i];
    return share;
}

static cp_moe_load balanced_load(const cp_moe_layer *layer)
{
    double local = cp_moe_local_experts(layer);
    double share = layer->redundant ? balanced_share(layer) : local;
    double rows = ceil((double)layer->tokens * layer->topk * share / layer->experts);
    double active = fmin(rows, local), each = rows / active;
    cp_moe_load load = {0};

    add_experts(&load, active, each);
    load.rows = rows;
    load.tokens = layer->tokens * (1 - pow(1 - fmin(each / layer->tokens, 1), active));
    return load;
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
    /* A load balancer has yet to give the experts their GPUs. */
    int groups = layer->redundant ? 1 : layer->ep, local = layer->experts / groups;

    for (int turn = 0; missing != 0; turn = (turn + 1) % groups) {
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

static cp_moe_load skewed_load(const cp_moe_layer *layer)
{
    double counts[CP_MOE_MAX_EXPERTS] = {0};
    cp_moe_load mean = {0};
    uint64_t state = 1;

    for (int draw = 0; draw < DRAWS; draw++) {
        double passing = 1; /* the share of the tokens that no expert here gets */

        draw_counts(layer, &state, counts);
        const double *own = busiest(layer, counts);

        for (int i = 0; i < cp_moe_local_experts(layer); i++) {
            add_experts(&mean, 1.0 / DRAWS, own[i]);
            passing *= 1 - own[i] / layer->tokens;
        }
        mean.tokens += layer->tokens * (1 - passing) / DRAWS;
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
        known->topk != layer->topk || known->ep != layer->ep || known->skew != layer->skew ||
        known->redundant != layer->redundant) {
        *known = *layer;
        router->slots[slot].load = skewed_load(layer);
    }
    return router->slots[slot].load;
}
