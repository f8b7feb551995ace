#include "policy/workload/layouts.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"

typedef struct {
    cp_workload workload; /* a copy, whose layout changes */
    const cp_comm *job;
    const char *library;
    const cp_query *query;
    int accelerators;
    cp_ranking ranking;
    size_t capacity; /* of the ranking's items */
} search;

double cp_accelerator_memory(const cp_hardware *hardware)
{
    double chip = (double)hardware->accelerator.memory;

    return chip > 0 ? chip / cp_cores_per_chip(hardware) : INFINITY;
}

static cp_status consider(search *s, cp_parallelism layout, cp_error *err)
{
    const cp_recipe *recipe = &s->workload.recipe;
    cp_ranking *ranking = &s->ranking;
    cp_derivation derived;
    cp_workload_step step;

    s->workload.recipe.layout = layout;
    if (cp_recipe_derive(recipe, s->accelerators, &derived, err) != CP_OK ||
        (!recipe->decode && derived.micro_batches < layout.pp) ||
        (layout.sharding != CP_SHARD_NONE && derived.layout.dp == 1))
        return CP_OK;
    if (derived.state_bytes > cp_accelerator_memory(&s->job->platform->hardware)) {
        ranking->too_large++;
        return CP_OK;
    }
    cp_status status =
        cp_workload_step_price(&s->workload, s->job, s->library, s->query, &step, err);
    if (status != CP_OK)
        return status == CP_ERR_INPUT ? CP_OK : status;

    double bubble = (layout.pp - 1.0) / (derived.micro_batches + layout.pp - 1);
    cp_ranked_layout found = {step.layout, step.time, step.state_bytes,
                              recipe->decode ? NAN : bubble};
    cp_workload_step_free(&step);

    if (!CP_RESERVE(ranking->items, s->capacity, ranking->count + 1))
        return cp_out_of_memory(err);
    cp_ranked_layout *items = ranking->items;
    size_t at = ranking->count++;
    for (; at > 0 && items[at - 1].time.us > found.time.us; at--)
        items[at] = items[at - 1];
    items[at] = found;
    return CP_OK;
}

static cp_status consider_replica(search *s, int tp, int pp, cp_error *err)
{
    int experts = s->workload.recipe.model.experts;
    cp_status status = CP_OK;

    for (int ep = 1; ep == 1 || ep <= experts; ep++)
        for (cp_sharding h = 0; h <= CP_SHARD_FSDP && experts % ep == 0 && status == CP_OK; h++)
            status =
                consider(s, (cp_parallelism){.tp = tp, .pp = pp, .ep = ep, .sharding = h}, err);
    return status;
}

cp_status cp_layouts_rank(const cp_workload *workload, const cp_comm *job, const char *library,
                          const cp_query *query, cp_ranking *ranking, cp_error *err)
{
    const cp_transformer *model = &workload->recipe.model;
    int accelerators = job->platform->hardware.accelerator.count * job->topology.shape.nodes;
    search s = {*workload, job, library, query, accelerators, {0}, 0};
    cp_status status = CP_OK;

    if (workload->calls)
        return cp_fail(err, CP_ERR_INPUT, "%s has no layouts; expected a workload with a model",
                       workload->name);
    for (int tp = 1; tp <= model->heads; tp++)
        for (int pp = 1; pp <= model->layers && status == CP_OK; pp++)
            if (accelerators % (tp * pp) == 0)
                status = consider_replica(&s, tp, pp, err);
    if (status == CP_OK && s.ranking.count == 0)
        status = cp_fail(err, CP_ERR_INPUT,
                         "%s: no layout is valid on %d accelerators; %zu that divide the model and "
                         "the batch need more than accelerator.memory",
                         workload->name, accelerators, s.ranking.too_large);
    if (status == CP_OK)
        *ranking = s.ranking;
    else
        free(s.ranking.items);
    return status;
}
