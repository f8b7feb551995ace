/* A tuner table in memory: what to run, by collective, shape and size.
 *
 * Shapes are as NCCL tells them to a tuner. A node is a scale-up domain, so a rack of an NVL72
 * system is one node of up to 72 ranks. */
#ifndef COLLPLAN_POLICY_TABLE_TABLE_H
#define COLLPLAN_POLICY_TABLE_TABLE_H

#include "base/units.h"
#include "model/predict.h"

#define CP_TUNED_COLLECTIVES (CP_REDUCE + 1) /* NCCL asks a tuner about no others */
#define CP_MAX_PER_NODE 1024
#define CP_MAX_REGIONS 255 /* in one band */
#define CP_MAX_TABLE_REGIONS 1000000
#define CP_MAX_NOTES 256
#define CP_REGION_PICKS 2

typedef struct {
    int min, max; /* inclusive */
} cp_span;

/* A region covers the sizes from its own `from` up to the next region's. Picks are in order of
 * preference, and one without an algorithm leaves the choice to NCCL. Channels are
 * CP_CHANNELS_LIBRARY unless the table sets them. A region that is not the baseline's is an
 * override. */
typedef struct {
    uint64_t from;
    cp_candidate picks[CP_REGION_PICKS];
    bool baseline; /* the picks only repeat those of the tuner that the table replaces */
} cp_region;

/* One band's regions while they are being put together. The first starts at size 0. */
typedef struct {
    size_t count;
    cp_region items[CP_MAX_REGIONS];
} cp_regions;

/* A band is the shapes that share one list of regions for a collective. */
typedef struct {
    cp_collective collective;
    cp_span per_node, nodes;
    size_t first, count; /* its stretch of the table's regions */
    size_t line;         /* its line in the table's file, or 0 */
} cp_band;

/* A note is one line that says how the table was made. */
typedef struct {
    char *key, *value;
} cp_note;

/* A table starts zeroed. */
typedef struct {
    cp_note notes[CP_MAX_NOTES];
    size_t note_count;
    cp_band *bands;
    size_t band_count, band_capacity;
    cp_region *regions;
    size_t region_count, region_capacity;
    uint64_t digest; /* the digest of the text last read or written */
} cp_table;

void cp_table_free(cp_table *table);

cp_status cp_table_note(cp_table *table, const char *key, const char *value, cp_error *err);

/* Returns the values noted under a key, in order of index, and then NULL. */
const char *cp_table_noted(const cp_table *table, const char *key, size_t index);

/* Returns the name of the tuner that the table starts from, or NULL if all of it is overrides. */
const char *cp_table_baseline(const cp_table *table);

/* Appends a band, of which it reads the collective, spans and line. */
cp_status cp_table_add(cp_table *table, cp_band band, const cp_regions *regions, cp_error *err);

/* Appends a band as cp_table_add() does, unless the last band ends one node before it and is
 * otherwise alike. Then it widens that one. */
cp_status cp_table_extend(cp_table *table, cp_band band, const cp_regions *regions, cp_error *err);

/* Returns the band that serves a shape, or NULL if the table has none. */
const cp_band *cp_table_find(const cp_table *table, cp_collective collective, int nodes,
                             int per_node);

/* The bands of one collective and count of ranks per node, in order of nodes. */
typedef struct {
    cp_band *bands;
    size_t count;
    int last_per_node; /* the same bands serve every count up to this one */
} cp_series;

/* On CP_OK the caller frees series->bands. */
cp_status cp_table_series(const cp_table *table, cp_collective collective, int per_node,
                          cp_series *series, cp_error *err);

/* Returns the region that holds a size. It is inline, as the plugin calls it for every collective.
 */
static inline const cp_region *cp_region_at(const cp_region *regions, size_t count, uint64_t bytes)
{
    while (count > 1) {
        size_t half = count / 2;

        regions += regions[half].from <= bytes ? half : 0;
        count -= half;
    }
    return regions;
}

const cp_region *cp_band_region_at(const cp_table *table, const cp_band *band, uint64_t bytes);

/* Returns the largest size in a region, which is UINT64_MAX for a band's last region. */
uint64_t cp_region_last(const cp_table *table, const cp_band *band, const cp_region *region);

/* Whether two regions have the same picks, and are both overrides or both the baseline's. */
bool cp_same_picks(const cp_region *a, const cp_region *b);

/* Appends a region, unless it only continues the last. */
cp_status cp_regions_add(cp_regions *regions, cp_region region, cp_error *err);

/* Returns the largest size, up to CP_MAX_SIZE, in the region that holds bytes. */
uint64_t cp_regions_last(const cp_regions *regions, uint64_t bytes);

void cp_regions_copy(const cp_regions *from, cp_regions *to);

/* Returns the largest power of two that is at most value, which must be positive. */
static inline uint64_t cp_power_of_two_within(uint64_t value)
{
    return UINT64_C(1) << (63U - (unsigned)__builtin_clzll(value));
}

/* Returns the channels that the plugin asks for with a pick. Where the network reduces, NCCL
 * launches as many channels as a tuner asks for, even ones that the communicator lacks
 * (scheduleCollTasksToPlan), and no tuner is told how many it has. */
static inline int cp_steered_channels(cp_candidate pick, int nodes)
{
    const cp_nccl_algorithm algorithm = pick.algorithm->nccl;
    const bool uncapped = algorithm == CP_NCCL_COLLNET_DIRECT ||
                          algorithm == CP_NCCL_COLLNET_CHAIN ||
                          (algorithm == CP_NCCL_NVLS && nodes > 1);

    return uncapped ? CP_CHANNELS_LIBRARY : pick.channels;
}

bool cp_span_holds(cp_span span, int value);

#endif
