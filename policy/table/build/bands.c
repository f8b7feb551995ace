#include "policy/table/build/bands.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "policy/table/build/decide.h"

/* Node counts are first cut into so many bands between powers of two, which each stand alone. A
 * band takes the decisions of its middle, and is halved if either end then loses too much. */
#define BANDS_PER_OCTAVE 16
#define MOST_THREADS 15

typedef struct {
    const cp_tuning *tuning;
    const cp_timings *timings;
    cp_table *table;
    cp_regions regions;
    size_t overrides;
} builder;

/* Returns the last node count that may share a band with this one. */
static int band_end(int nodes)
{
    int power = (int)cp_power_of_two_within((uint64_t)nodes);
    int width = power / BANDS_PER_OCTAVE;

    return nodes == power || width <= 1 ? nodes : (nodes / width + 1) * width - 1;
}

/* Whether the regions serve another node count well enough, at every power of two in size. */
static bool serves(const cp_regions *regions, const cp_selector *selector)
{
    for (unsigned octave = 0; octave <= CP_DECIDED_OCTAVES; octave++) {
        uint64_t bytes = CP_FIRST_DECIDED << octave;
        const cp_region *region = cp_region_at(regions->items, regions->count, bytes);
        double best = 0;
        cp_prices prices;

        cp_selector_price(selector, bytes, &prices);
        (void)cp_best_pick(&prices, &best);
        if (cp_pick_score(&prices, region->picks[0]) > best * (1 + CP_MOST_LOSS))
            return false;
    }
    return true;
}

/* Moves the regions' edges to suit both ends of a band. Returns false if they cannot serve one. */
static bool fit_to_ends(builder *b, const cp_band *band)
{
    const int nodes[] = {band->nodes.min, band->nodes.max};
    cp_tuner_comm assumed[CP_COUNT(nodes)];
    cp_selector ends[CP_COUNT(nodes)];
    size_t count = 0;
    cp_error unused;

    for (size_t i = 0; i < CP_COUNT(nodes); i++) {
        if (cp_tuner_comm_init(b->tuning, nodes[i], band->per_node.min, &assumed[i], &unused) !=
            CP_OK)
            continue;
        cp_selector_init(b->tuning, &assumed[i].comm, band->collective, &ends[count]);
        if (!serves(&b->regions, &ends[count++]))
            return false;
    }
    if (count > 0)
        cp_settle_edges(ends, count, &b->regions);
    return true;
}

/* Whether the same rules fire on all of a band's node counts, at the situation's size. */
static bool same_rules_at(const cp_policy *policy, const cp_band *band, cp_situation situation)
{
    int hosts_per_node = situation.nodes / band->nodes.min;
    cp_ruling first;
    cp_ruling other;
    cp_error conflict; /* deciding reports it */

    (void)cp_policy_rule(policy, &situation, &first, &conflict);
    for (int nodes = band->nodes.min + 1; nodes <= band->nodes.max; nodes++) {
        situation.nodes = nodes * hosts_per_node;
        situation.ranks = nodes * band->per_node.min;
        (void)cp_policy_rule(policy, &situation, &other, &conflict);
        if (other.count != first.count)
            return false;
        for (size_t i = 0; i < first.count; i++)
            if (other.fired[i] != first.fired[i])
                return false;
    }
    return true;
}

static bool has_one_set_of_rules(const cp_tuning *tuning, const cp_band *band)
{
    cp_tuner_comm assumed;
    cp_error unused;

    if (!tuning->policy ||
        cp_tuner_comm_init(tuning, band->nodes.min, band->per_node.min, &assumed, &unused) != CP_OK)
        return true;
    for (uint64_t bytes = 1; bytes <= CP_MAX_SIZE; bytes = cp_rules_steady_until(tuning, bytes) + 1)
        if (!same_rules_at(tuning->policy, band,
                           cp_situation_of(&assumed.comm, band->collective, bytes)))
            return false;
    return true;
}

/* A shape that the platform cannot hold evenly is left to NCCL. */
static cp_status decide(builder *b, const cp_band *band, int nodes, cp_error *err)
{
    cp_tuner_comm assumed;
    cp_selector selector;

    b->regions.count = 0;
    if (cp_tuner_comm_init(b->tuning, nodes, band->per_node.min, &assumed, err) != CP_OK)
        return cp_regions_add(&b->regions, (cp_region){.baseline = true}, err);
    cp_selector_init(b->tuning, &assumed.comm, band->collective, &selector);

    cp_status status = cp_decide_regions(&selector, &b->regions, err);
    if (status == CP_OK && b->timings)
        status = cp_timings_apply(b->timings, &selector, &b->regions, &b->overrides, err);
    return status;
}

static cp_status add_band(builder *b, cp_band band, cp_error *err)
{
    cp_span nodes = band.nodes;
    int middle = (nodes.min + nodes.max) / 2;
    cp_status status = decide(b, &band, middle, err);

    if (status != CP_OK)
        return status;
    if (nodes.min == nodes.max || (has_one_set_of_rules(b->tuning, &band) && fit_to_ends(b, &band)))
        return cp_table_extend(b->table, band, &b->regions, err);

    band.nodes = (cp_span){nodes.min, middle};
    status = add_band(b, band, err);
    band.nodes = (cp_span){middle + 1, nodes.max};
    return status == CP_OK ? add_band(b, band, err) : status;
}

static cp_status add_span(builder *b, cp_band band, cp_span nodes, cp_error *err)
{
    cp_status status = CP_OK;

    for (int next = nodes.min; next <= nodes.max && status == CP_OK; next = band.nodes.max + 1) {
        band.nodes = (cp_span){next, band_end(next) < nodes.max ? band_end(next) : nodes.max};

        /* A node count that was measured gets a band of its own. */
        int measured = b->timings ? cp_timings_first_nodes(b->timings, &band) : 0;
        if (measured)
            band.nodes.max = measured == next ? next : measured - 1;
        status = add_band(b, band, err);
    }
    return status;
}

/* The bands of one collective and count of ranks per node. */
typedef struct {
    cp_table table;
    size_t overrides;
    cp_status status;
    cp_error err;
} part;

typedef struct {
    const cp_tuning *tuning;
    const cp_spans *nodes;
    const cp_timings *timings;
    part *parts;
    int count;
    atomic_int next;
} work_queue;

static void *build_parts(void *argument)
{
    work_queue *work = argument;
    int most = cp_most_per_node(work->tuning->platform);

    for (int i = work->next++; i < work->count; i = work->next++) {
        part *own = &work->parts[i];
        builder b = {.tuning = work->tuning, .timings = work->timings, .table = &own->table};
        const cp_band band = {.collective = (cp_collective)(i / most),
                              .per_node = {most - i % most, most - i % most}};

        for (size_t k = 0; k < work->nodes->count && own->status == CP_OK; k++)
            own->status = add_span(&b, band, work->nodes->items[k], &own->err);
        own->overrides = b.overrides;
    }
    return NULL;
}

/* The calling thread works too, so a thread that cannot start only costs time. */
static void build_in_parallel(work_queue *work)
{
    pthread_t threads[MOST_THREADS];
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    int started = 0;

    while (started < MOST_THREADS && started + 1 < cores &&
           pthread_create(&threads[started], NULL, build_parts, work) == 0)
        started++;
    (void)build_parts(work);
    while (started > 0)
        (void)pthread_join(threads[--started], NULL);
}

static cp_status append_part(const part *from, cp_table *table, cp_error *err)
{
    cp_status status = from->status;
    cp_regions regions;

    if (status != CP_OK)
        *err = from->err;
    for (size_t i = 0; i < from->table.band_count && status == CP_OK; i++) {
        const cp_band *band = &from->table.bands[i];

        regions.count = band->count;
        memcpy(regions.items, from->table.regions + band->first, band->count * sizeof(cp_region));
        status = cp_table_add(table, *band, &regions, err);
    }
    return status;
}

cp_status cp_table_add_bands(const cp_tuning *tuning, const cp_spans *nodes,
                             const cp_timings *timings, cp_table *table, size_t *overrides,
                             cp_error *err)
{
    int count = CP_TUNED_COLLECTIVES * cp_most_per_node(tuning->platform);
    part *parts = calloc((size_t)count, sizeof *parts);
    cp_status status = CP_OK;

    if (!parts)
        return cp_out_of_memory(err);
    build_in_parallel(&(work_queue){tuning, nodes, timings, parts, count, 0});
    *overrides = 0;
    for (int i = 0; i < count; i++) {
        if (status == CP_OK)
            status = append_part(&parts[i], table, err);
        *overrides += parts[i].overrides;
        cp_table_free(&parts[i].table);
    }
    free(parts);
    return status;
}
