#include "model/schedule/schedule.h"

#include <stdlib.h>

#include "model/schedule/builder.h"

extern const cp_builder cp_tree_builder, cp_ring_builder, cp_collnet_direct_builder,
    cp_collnet_chain_builder, cp_nvls_builder, cp_nvls_tree_builder, cp_pat_builder, cp_p2p_builder,
    cp_mesh_builder, cp_single_step_mesh_builder, cp_rdh_builder, cp_kangaring_builder,
    cp_hier_ring_builder, cp_hier_mesh_builder, cp_hier_rdh_builder;

static const struct {
    const char *name;
    const cp_builder *builder;
} algorithms[] = {
    {"tree", &cp_tree_builder},
    {"ring", &cp_ring_builder},
    {"collnet_direct", &cp_collnet_direct_builder},
    {"collnet_chain", &cp_collnet_chain_builder},
    {"nvls", &cp_nvls_builder},
    {"nvls_tree", &cp_nvls_tree_builder},
    {"pat", &cp_pat_builder},
    {"p2p", &cp_p2p_builder},
    {"mesh", &cp_mesh_builder},
    {"single_step_mesh", &cp_single_step_mesh_builder},
    {"rdh", &cp_rdh_builder},
    {"kangaring", &cp_kangaring_builder},
    {"hier_ring", &cp_hier_ring_builder},
    {"hier_mesh", &cp_hier_mesh_builder},
    {"hier_rdh", &cp_hier_rdh_builder},
};

/* nccl_symmetric is not here, as it is whatever NCCL picks. */
static const struct {
    const char *tactic, *algorithm;
} tactics[] = {
    {"oneshot", "single_step_mesh"},
    {"oneshot_pull", "single_step_mesh"},
    {"twoshot", "mesh"},
    {"twoshot_symm_mem", "mesh"},
    {"multimem", "nvls"},
    {"mnnvl", "nvls"},
};

const char *cp_schedule_algorithm_at(size_t index)
{
    return index < CP_COUNT(algorithms) ? algorithms[index].name : NULL;
}

static cp_status find_builder(const char *algorithm, cp_collective collective,
                              const cp_builder **builder, cp_error *err)
{
    const char *names[CP_COUNT(algorithms)];
    size_t index = 0;

    for (size_t i = 0; i < CP_COUNT(tactics); i++)
        if (cp_name_equal(algorithm, tactics[i].tactic))
            algorithm = tactics[i].algorithm;
    for (size_t i = 0; i < CP_COUNT(algorithms); i++)
        names[i] = algorithms[i].name;
    cp_status status = cp_parse_name(algorithm, "algorithm", names, CP_COUNT(names), &index, err);

    if (status != CP_OK)
        return status;
    if (!(algorithms[index].builder->collectives & CP_ONLY(collective)))
        return cp_fail(err, CP_ERR_INPUT, "%s does not implement %s", names[index],
                       cp_collective_name(collective));
    *builder = algorithms[index].builder;
    return CP_OK;
}

bool cp_schedule_implements(const char *algorithm, cp_collective collective)
{
    const cp_builder *builder = NULL;
    cp_error ignored;

    return find_builder(algorithm, collective, &builder, &ignored) == CP_OK;
}

static bool has_block_per_rank(cp_collective collective, cp_buffer buffer)
{
    return collective == CP_ALLTOALL ||
           collective == (buffer == CP_BUFFER_INPUT ? CP_REDUCESCATTER : CP_ALLGATHER);
}

static uint64_t blocks_in(const cp_schedule_spec *spec, cp_buffer buffer)
{
    return has_block_per_rank(spec->collective, buffer) ? (uint64_t)spec->ranks : 1;
}

static cp_status check_spec(const cp_schedule_spec *spec, cp_error *err)
{
    if (spec->ranks < 1 || spec->ranks > CP_SCHEDULE_MAX_RANKS)
        return cp_fail(err, CP_ERR_INPUT, "a schedule has 1 to %d ranks, not %d",
                       CP_SCHEDULE_MAX_RANKS, spec->ranks);
    if (spec->channels < 0 || spec->channels > CP_SCHEDULE_MAX_CHANNELS)
        return cp_fail(err, CP_ERR_INPUT, "a schedule has 1 to %d channels, not %d",
                       CP_SCHEDULE_MAX_CHANNELS, spec->channels);
    if (spec->root < 0 || spec->root >= spec->ranks)
        return cp_fail(err, CP_ERR_INPUT, "the root must be a rank from 0 to %d, not %d",
                       spec->ranks - 1, spec->root);
    if (spec->ranks_per_domain < 0 || spec->ranks_per_chip < 0 || spec->heads < 0 ||
        spec->batch < 0 || spec->order_count < 0)
        return cp_fail(err, CP_ERR_INPUT, "a schedule's counts cannot be negative");
    if ((unsigned)spec->local > CP_LOCAL_RING)
        return cp_fail(err, CP_ERR_INPUT, "a schedule's local pattern is unknown");
    if (spec->orders && spec->ranks_per_domain > spec->ranks)
        return cp_fail(err, CP_ERR_INPUT, "an order cannot list more ranks than there are");
    if (spec->count > CP_SCHEDULE_MAX_ELEMENTS / blocks_in(spec, CP_BUFFER_INPUT) ||
        spec->count > CP_SCHEDULE_MAX_ELEMENTS / blocks_in(spec, CP_BUFFER_OUTPUT))
        return cp_fail(err, CP_ERR_INPUT, "a schedule's buffers hold at most 2^50 elements");
    return CP_OK;
}

static int default_or_capped(int value, int otherwise, int most)
{
    if (value == 0)
        return otherwise;
    return value < most ? value : most;
}

static cp_schedule_spec with_defaults(cp_schedule_spec spec)
{
    spec.ranks_per_domain = default_or_capped(spec.ranks_per_domain, 1, spec.ranks);
    spec.ranks_per_chip = default_or_capped(spec.ranks_per_chip, 1, spec.ranks);
    spec.channels = default_or_capped(spec.channels, 1, CP_SCHEDULE_MAX_CHANNELS);
    spec.batch = default_or_capped(spec.batch, spec.ranks, spec.ranks);
    spec.order_count = spec.orders ? default_or_capped(spec.order_count, 1, spec.channels) : 1;
    spec.orders = NULL;

    int in_last_domain = (spec.ranks - 1) % spec.ranks_per_domain + 1;

    spec.heads = default_or_capped(spec.heads, in_last_domain, in_last_domain);
    return spec;
}

/* Repeats one domain's order, or rank order if that is NULL, through every domain. */
static bool lay_order(const cp_schedule_spec *spec, const int *order, int *rank_at,
                      int *position_of)
{
    int position = 0;

    for (int rank = 0; rank < spec->ranks; rank++)
        position_of[rank] = -1;
    for (int first = 0; first < spec->ranks; first += spec->ranks_per_domain) {
        for (int i = 0; i < spec->ranks_per_domain; i++) {
            int local = order ? order[i] : i;

            if (local < 0 || local >= spec->ranks_per_domain)
                return false;
            if (first + local >= spec->ranks)
                continue;
            if (position_of[first + local] >= 0)
                return false;
            position_of[first + local] = position;
            rank_at[position++] = first + local;
        }
    }
    return true;
}

static cp_status lay_orders(cp_schedule *schedule, const int *orders, cp_error *err)
{
    const cp_schedule_spec *spec = &schedule->spec;
    size_t ranks = (size_t)spec->ranks;

    schedule->rank_at = calloc((size_t)spec->order_count * ranks, sizeof(int));
    schedule->position_of = calloc((size_t)spec->order_count * ranks, sizeof(int));
    if (!schedule->rank_at || !schedule->position_of)
        return cp_out_of_memory(err);
    for (size_t i = 0; i < (size_t)spec->order_count; i++) {
        const int *order = orders ? orders + i * (size_t)spec->ranks_per_domain : NULL;

        if (!lay_order(spec, order, schedule->rank_at + i * ranks,
                       schedule->position_of + i * ranks))
            return cp_fail(err, CP_ERR_INPUT, "order %zu does not list each rank of a domain once",
                           i);
    }
    return CP_OK;
}

cp_status cp_schedule_init(const char *algorithm, const cp_schedule_spec *spec,
                           cp_schedule *schedule, cp_error *err)
{
    cp_schedule made = {0};
    cp_status status = find_builder(algorithm, spec->collective, &made.builder, err);

    if (status == CP_OK)
        status = check_spec(spec, err);
    if (status != CP_OK)
        return status;
    made.spec = with_defaults(*spec);
    made.domains = (spec->ranks - 1) / made.spec.ranks_per_domain + 1;
    made.endpoints = spec->ranks;
    made.lanes = made.spec.channels;
    made.length[CP_BUFFER_INPUT] = spec->count * blocks_in(spec, CP_BUFFER_INPUT);
    made.length[CP_BUFFER_OUTPUT] = spec->count * blocks_in(spec, CP_BUFFER_OUTPUT);

    const char *obstacle = made.builder->plan(&made);

    if (obstacle)
        return cp_fail(err, CP_ERR_INPUT, "%s %s", algorithm, obstacle);
    status = lay_orders(&made, spec->orders, err);
    if (status == CP_OK)
        *schedule = made;
    else
        cp_schedule_free(&made);
    return status;
}

void cp_schedule_free(cp_schedule *schedule)
{
    free(schedule->rank_at);
    free(schedule->position_of);
    *schedule = (cp_schedule){0};
}

cp_status cp_schedule_round(const cp_schedule *schedule, int endpoint, int lane, uint64_t index,
                            cp_round *round, cp_error *err)
{
    cp_round_writer writer = {schedule, endpoint, lane, index, round, false};

    round->count = 0;
    if (index < schedule->rounds)
        schedule->builder->write(&writer);
    return writer.out_of_memory ? cp_out_of_memory(err) : CP_OK;
}

void cp_round_free(cp_round *round)
{
    free(round->steps);
    *round = (cp_round){0};
}
