#include "policy/tuner/tuner.h"

#include <stdlib.h>
#include <string.h>

#include "policy/tuner/abi.h"

#define OCTAVES 64

/* To keep fp8 sums precise, NCCL multiplies its ring costs by 1024, and tells a tuner nothing else.
 * Without that, ring costs at least 0.4 of the cheapest other entry, and where a table picks it,
 * far less than this many times. Seeing a guard that is not there only defers. */
#define FP8_GUARD_RATIO 64.0F

/* The region that holds each power of two, so that a search covers one octave. */
typedef struct {
    const cp_region *regions;
    uint8_t at_power[OCTAVES + 1];
} ladder;

struct cp_tuner {
    int nodes;
    ladder ladders[CP_ABI_COLLECTIVES];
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

static void build_ladder(const cp_region *regions, size_t count, ladder *steps)
{
    steps->regions = regions;
    for (unsigned power = 1; power < OCTAVES; power++)
        steps->at_power[power] =
            (uint8_t)(cp_region_at(regions, count, UINT64_C(1) << power) - regions);
    steps->at_power[OCTAVES] = (uint8_t)(count - 1);
}

cp_status cp_tuner_make(const cp_table *table, int nodes, cp_tuner **tuner, cp_error *err)
{
    cp_tuner *made = calloc(1, sizeof *made + table->region_count * sizeof *made->regions);

    if (!made)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    made->nodes = nodes;
    for (size_t i = 0; i < table->band_count; i++) {
        const cp_band *band = &table->bands[i];
        cp_region *regions = made->regions + band->first;

        memcpy(regions, table->regions + band->first, band->count * sizeof *regions);
        build_ladder(regions, band->count, &made->ladders[cp_abi_collective(band->collective)]);
    }
    *tuner = made;
    return CP_OK;
}

static inline const cp_candidate *picks_for(const cp_tuner *tuner, int collective, uint64_t bytes)
{
    static const cp_region none = {0};

    if (!tuner || collective < 0 || collective >= CP_ABI_COLLECTIVES ||
        !tuner->ladders[collective].regions)
        return none.picks;

    const ladder *steps = &tuner->ladders[collective];
    int power = OCTAVES - 1 - __builtin_clzll(bytes | 1U);
    const cp_region *first = steps->regions + steps->at_power[power];
    size_t count = (size_t)(steps->at_power[power + 1] - steps->at_power[power]) + 1;

    return cp_region_at(first, count, bytes)->picks;
}

/* Only tree has more protocols than Simple, besides ring. */
static bool guards_fp8(const float *costs, int algorithms, float ring_cost)
{
    float bound = ring_cost * (1 / FP8_GUARD_RATIO);
    bool guarded = false;

    for (int p = 0; p < CP_PROTOCOL_COUNT; p++)
        guarded |= costs[p] < bound && costs[p] >= 0;
    for (int a = CP_NCCL_RING + 1; a < algorithms; a++) {
        float cost = costs[a * CP_PROTOCOL_COUNT + CP_SIMPLE];

        guarded |= cost < bound && cost >= 0;
    }
    return guarded;
}

void cp_tuner_steer(const cp_tuner *tuner, int collective, uint64_t bytes, float *costs,
                    int algorithms, int protocols, int *channels)
{
    const cp_candidate *picks = picks_for(tuner, collective, bytes);

    if (!costs || protocols != CP_PROTOCOL_COUNT)
        return;
    for (size_t i = 0; i < CP_REGION_PICKS && picks[i].algorithm; i++) {
        int algorithm = picks[i].algorithm->nccl;

        if (algorithm >= algorithms)
            continue;
        float *cost = &costs[algorithm * CP_PROTOCOL_COUNT + (int)picks[i].protocol];
        bool enabled = *cost >= 0;

        if (!enabled || (algorithm == CP_NCCL_RING && guards_fp8(costs, algorithms, *cost)))
            continue;
        *cost = 0;
        if (channels && picks[i].channels > 0)
            *channels = picks[i].channels;
        return;
    }
}

static bool safe_unseen(const cp_tuner *tuner, int collective, cp_candidate pick, bool has_collnet,
                        bool has_nvls)
{
    bool allreduce = collective == CP_ABI_ALLREDUCE;

    if (pick.protocol != CP_SIMPLE)
        return false;
    switch (pick.algorithm->nccl) {
    case CP_NCCL_RING:
    case CP_NCCL_TREE:
        return true;
    case CP_NCCL_NVLS:
        return allreduce && has_nvls && tuner->nodes == 1;
    case CP_NCCL_NVLS_TREE:
        return has_nvls && tuner->nodes > 1;
    case CP_NCCL_COLLNET_CHAIN:
        return has_collnet;
    default:
        return false;
    }
}

void cp_tuner_name_pick(const cp_tuner *tuner, int collective, uint64_t bytes, bool has_collnet,
                        bool has_nvls, int *algorithm, int *protocol, int *channels)
{
    const cp_candidate *picks = picks_for(tuner, collective, bytes);

    for (size_t i = 0; i < CP_REGION_PICKS && picks[i].algorithm && algorithm && protocol; i++) {
        if (!safe_unseen(tuner, collective, picks[i], has_collnet, has_nvls))
            continue;
        *algorithm = picks[i].algorithm->nccl;
        *protocol = (int)picks[i].protocol;
        if (channels && picks[i].channels > 0)
            *channels = picks[i].channels;
        return;
    }
}
