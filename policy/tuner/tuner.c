#include "policy/tuner/tuner.h"

#include <stdlib.h>
#include <string.h>

#include "policy/tuner/abi.h"

/* Sizes are indexed by their leading one and so many bits after it. That is the grid on which built
 * tables start their regions, so only others need a search, and that within one bucket. */
#define BUCKET_BITS 6U
#define BUCKETS ((64U - BUCKET_BITS + 1) << BUCKET_BITS)

/* To keep fp8 sums precise, NCCL multiplies its ring costs by 1024, and tells a tuner nothing else.
 * Without that, ring costs at least 0.4 of the cheapest other entry, and at least 0.6 us a step. So
 * a guarded cost passes both of these bounds. The ratio alone would also catch small messages on
 * hundreds of nodes, and there undo a rule that allows only ring. */
#define FP8_GUARD_RATIO 64.0F
#define FP8_GUARD_STEP_US 512.0F

/* For each bucket of sizes, this has the regions that hold its first and last sizes. */
typedef struct {
    const cp_region *regions;
    float least_guarded_us;
    struct {
        uint8_t first, last;
    } buckets[BUCKETS];
} size_index;

struct cp_tuner {
    int nodes;
    size_index indexes[CP_ABI_COLLECTIVES];
    cp_region regions[];
};

int cp_abi_collective(cp_collective collective)
{
    static const int numbers[CP_TUNED_COLLECTIVES] = {[CP_ALLREDUCE] = CP_ABI_ALLREDUCE,
                                                      [CP_ALLGATHER] = CP_ABI_ALLGATHER,
                                                      [CP_REDUCESCATTER] = CP_ABI_REDUCESCATTER,
                                                      [CP_BROADCAST] = CP_ABI_BROADCAST,
                                                      [CP_REDUCE] = CP_ABI_REDUCE};

    return numbers[collective];
}

static inline size_t bucket_of(uint64_t bytes)
{
    unsigned shift = 63U - BUCKET_BITS - (unsigned)__builtin_clzll(bytes | 1U << BUCKET_BITS);

    return ((size_t)shift << BUCKET_BITS) + (bytes >> shift);
}

static void build_index(const cp_region *regions, size_t count, size_index *sizes)
{
    sizes->regions = regions;
    for (size_t i = 1; i < count; i++) {
        size_t bucket = bucket_of(regions[i].from);
        bool at_start = bucket_of(regions[i].from - 1) < bucket;

        sizes->buckets[bucket].last = (uint8_t)i;
        if (at_start)
            sizes->buckets[bucket].first = (uint8_t)i;
    }
    /* Where no region starts, the one before goes on. */
    for (size_t bucket = 1; bucket < BUCKETS; bucket++) {
        if (sizes->buckets[bucket].first == 0)
            sizes->buckets[bucket].first = sizes->buckets[bucket - 1].last;
        if (sizes->buckets[bucket].last == 0)
            sizes->buckets[bucket].last = sizes->buckets[bucket].first;
    }
}

static void drop_uncapped_channels(cp_region *region, int nodes)
{
    for (size_t i = 0; i < CP_REGION_PICKS && region->picks[i].algorithm; i++)
        region->picks[i].channels = cp_steered_channels(region->picks[i], nodes);
}

cp_status cp_tuner_make(const cp_table *table, int nodes, int per_node, cp_tuner **tuner,
                        cp_error *err)
{
    cp_tuner *made = calloc(1, sizeof *made + table->region_count * sizeof *made->regions);

    if (!made)
        return cp_out_of_memory(err);
    made->nodes = nodes;
    for (size_t i = 0; i < table->band_count; i++) {
        const cp_band *band = &table->bands[i];
        cp_region *regions = made->regions + band->first;
        size_index *sizes = &made->indexes[cp_abi_collective(band->collective)];
        int ring_steps = (nodes * per_node - 1) * (band->collective == CP_ALLREDUCE ? 2 : 1);

        memcpy(regions, table->regions + band->first, band->count * sizeof *regions);
        for (size_t k = 0; k < band->count; k++)
            drop_uncapped_channels(&regions[k], nodes);
        build_index(regions, band->count, sizes);
        sizes->least_guarded_us = FP8_GUARD_STEP_US * (float)ring_steps;
    }
    *tuner = made;
    return CP_OK;
}

static inline const cp_region *region_for(const cp_tuner *tuner, int collective, uint64_t bytes)
{
    static const cp_region none = {.baseline = true};

    if (!tuner || collective < 0 || collective >= CP_ABI_COLLECTIVES ||
        !tuner->indexes[collective].regions)
        return &none;

    const size_index *sizes = &tuner->indexes[collective];
    size_t bucket = bucket_of(bytes);
    size_t first = sizes->buckets[bucket].first;

    return cp_region_at(sizes->regions + first, sizes->buckets[bucket].last - first + 1, bytes);
}

/* As unsigned integers, costs keep their order, and disabled ones come after all that are not. */
static inline uint32_t rank_of(float cost)
{
    uint32_t bits = 0;

    memcpy(&bits, &cost, sizeof bits);
    return bits;
}

/* Whether NCCL has raised ring's cost to guard fp8 sums. Among the other algorithms, only tree has
 * protocols besides Simple. */
static bool guards_fp8(const size_index *sizes, const float *costs, int algorithms, float ring_cost)
{
    if (ring_cost < sizes->least_guarded_us)
        return false;

    uint32_t bound = rank_of(ring_cost * (1 / FP8_GUARD_RATIO));
    bool guarded = false;

    for (int p = 0; p < CP_PROTOCOL_COUNT; p++)
        guarded |= rank_of(costs[p]) < bound;
    for (int a = CP_NCCL_RING + 1; a < CP_NCCL_ALGORITHM_COUNT; a++)
        guarded |= a < algorithms && rank_of(costs[a * CP_PROTOCOL_COUNT + CP_SIMPLE]) < bound;
    return guarded;
}

/* A region that names no pick leaves the choice to NCCL, and to no other tuner. */
static bool insists_on_nccl(const cp_region *region)
{
    return !region->baseline && !region->picks[0].algorithm;
}

bool cp_tuner_steer(const cp_tuner *tuner, int collective, uint64_t bytes, float *costs,
                    int algorithms, int protocols, int *channels)
{
    const cp_region *region = region_for(tuner, collective, bytes);
    const cp_candidate *picks = region->picks;

    if (!costs || protocols != CP_PROTOCOL_COUNT)
        return false;
    for (size_t i = 0; i < CP_REGION_PICKS && picks[i].algorithm; i++) {
        int algorithm = picks[i].algorithm->nccl;

        if (algorithm >= algorithms)
            continue;
        float *cost = &costs[algorithm * CP_PROTOCOL_COUNT + (int)picks[i].protocol];
        bool enabled = *cost >= 0;

        if (!enabled || (algorithm == CP_NCCL_RING &&
                         guards_fp8(&tuner->indexes[collective], costs, algorithms, *cost)))
            continue;
        *cost = 0;
        if (channels && picks[i].channels > 0)
            *channels = picks[i].channels;
        return true;
    }
    return insists_on_nccl(region);
}

bool cp_tuner_safe_unseen(const cp_tuner *tuner, int collective, cp_nccl_algorithm algorithm,
                          bool has_collnet, bool has_nvls)
{
    if (collective != CP_ABI_ALLREDUCE)
        return algorithm == CP_NCCL_RING;
    switch (algorithm) {
    case CP_NCCL_RING:
    case CP_NCCL_TREE:
        return true;
    case CP_NCCL_NVLS:
        return has_nvls && tuner->nodes == 1;
    case CP_NCCL_NVLS_TREE:
        return has_nvls && tuner->nodes > 1;
    case CP_NCCL_COLLNET_CHAIN:
        return has_collnet;
    default:
        return false;
    }
}

bool cp_tuner_name_pick(const cp_tuner *tuner, int collective, uint64_t bytes, bool has_collnet,
                        bool has_nvls, int *algorithm, int *protocol, int *channels)
{
    const cp_region *region = region_for(tuner, collective, bytes);
    const cp_candidate *picks = region->picks;

    for (size_t i = 0; i < CP_REGION_PICKS && picks[i].algorithm && algorithm && protocol; i++) {
        if (picks[i].protocol != CP_SIMPLE ||
            !cp_tuner_safe_unseen(tuner, collective, picks[i].algorithm->nccl, has_collnet,
                                  has_nvls))
            continue;
        *algorithm = picks[i].algorithm->nccl;
        *protocol = (int)picks[i].protocol;
        if (channels && picks[i].channels > 0)
            *channels = picks[i].channels;
        return true;
    }
    return insists_on_nccl(region);
}
