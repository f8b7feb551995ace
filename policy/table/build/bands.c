#include "policy/table/build/bands.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "policy/table/build/baseline.h"
#include "policy/table/build/decide.h"
#include "policy/table/build/trim.h"

#define MOST_THREADS 15

/* An override is checked at every node count of its band. A margin that needs no runs gives too
 * many overrides for that, so then a band is checked at so many counts, which lie under 2% apart.
 */
#define CHECKED_COUNTS 5
/* Node counts share the baseline's regions only if its edges move by less than this factor. */
#define MOST_SHIFT 1.1

/* A band takes the draft of its middle, and is halved if either end then forgoes too much. */
typedef struct {
    const cp_tuning *tuning;
    const cp_timings *timings;
    cp_table *table;
    cp_selector middle;
    cp_regions draft;
    size_t overrides;
} builder;

/* Returns false if the platform cannot hold the shape evenly. */
static bool open_shape(const cp_tuning *tuning, const cp_band *band, int nodes,
                       cp_tuner_comm *assumed, cp_selector *selector)
{
    cp_error unused;

    if (cp_tuner_comm_init(tuning, nodes, band->per_node.min, assumed, &unused) != CP_OK)
        return false;
    cp_selector_init(tuning, &assumed->comm, band->collective, selector);
    return true;
}

/* Whether the regions serve another node count well enough, at every power of two in size. The best
 * score may hide the least gain twice, for a pair and for its channels. */
static bool serves(const cp_regions *regions, const cp_selector *selector)
{
    if (!selector->ruled && !selector->may_override)
        return true;
    for (unsigned octave = 0; octave <= CP_DECIDED_OCTAVES; octave++) {
        uint64_t bytes = CP_FIRST_DECIDED << octave;
        const cp_region *region = cp_region_at(regions->items, regions->count, bytes);
        double best = 0;
        cp_prices prices;

        cp_selector_price(selector, bytes, &prices);
        (void)cp_best_pick(&prices, &best);
        if (cp_pick_score(&prices, region->picks[0]) >
            best * (1 + CP_MOST_LOSS - 2 * CP_LEAST_GAIN))
            return false;
    }
    return true;
}

static bool claims_gain(const cp_regions *draft)
{
    for (size_t i = 0; i < draft->count; i++)
        if (!draft->items[i].baseline)
            return true;
    return false;
}

static cp_status trim_for_band(builder *b, const cp_band *band, cp_error *err)
{
    int width = band->nodes.max - band->nodes.min;
    bool all = isinf(b->tuning->unmeasured_margin) || width < CHECKED_COUNTS;
    cp_status status = CP_OK;
    cp_tuner_comm assumed;
    cp_selector selector;

    for (int i = 0;
         i < (all ? width + 1 : CHECKED_COUNTS) && status == CP_OK && claims_gain(&b->draft); i++)
        if (open_shape(b->tuning, band,
                       band->nodes.min + (all ? i : i * width / (CHECKED_COUNTS - 1)), &assumed,
                       &selector))
            status = cp_trim_regions(&selector, &b->draft, err);
    return status;
}

/* Moves the draft's edges to suit both ends of a band, and trims it. Unless it then still serves
 * both, *fits is false. Trimming is the slow part, so the ends are tried before it too. */
static cp_status fit_to_band(builder *b, const cp_band *band, bool *fits, cp_error *err)
{
    const int nodes[] = {band->nodes.min, band->nodes.max};
    cp_tuner_comm assumed[CP_COUNT(nodes)];
    cp_selector ends[CP_COUNT(nodes)];
    size_t count = 0;

    *fits = false;
    for (size_t i = 0; i < CP_COUNT(nodes) && nodes[0] < nodes[1]; i++)
        if (open_shape(b->tuning, band, nodes[i], &assumed[count], &ends[count]) &&
            !serves(&b->draft, &ends[count++]))
            return CP_OK;
    if (count > 0)
        cp_settle_edges(ends, count, &b->draft);

    cp_status status = trim_for_band(b, band, err);

    while (count > 0 && serves(&b->draft, &ends[count - 1]))
        count--;
    *fits = count == 0;
    return status;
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

static double time_of(const cp_comm *comm, cp_collective collective, const cp_region *region,
                      uint64_t bytes)
{
    cp_prediction outcome;
    cp_error unused;

    return cp_pick_outcome(comm, collective, bytes, region->picks[0], &outcome, &unused) == CP_OK
               ? outcome.cost.us
               : INFINITY;
}

/* Moves a region's start to low or to high, so that the sizes between go to whichever of it and the
 * region before is the faster, at both ends of a band. Returns false if neither always is. */
static bool give_to_faster(const cp_tuner_comm ends[2], cp_collective collective, cp_region *region,
                           uint64_t low, uint64_t high)
{
    bool never_slower = true;
    bool never_faster = true;

    for (unsigned corner = 0; corner < 4 && low < high; corner++) {
        const cp_comm *comm = &ends[corner & 1U].comm;
        uint64_t bytes = corner & 2U ? low : high - 1;
        double ours = time_of(comm, collective, region, bytes);
        double theirs = time_of(comm, collective, region - 1, bytes);

        never_slower &= ours <= theirs;
        never_faster &= ours >= theirs;
    }
    region->from = never_slower ? low : high;
    return never_slower || never_faster;
}

/* Makes one list of the baseline's regions for a band, or returns false if its ends differ too
 * much. */
static bool join_ends(const cp_tuning *tuning, const cp_band *band, cp_regions *joined)
{
    cp_tuner_comm ends[2];
    cp_regions other;
    cp_error unused;

    joined->count = 1;
    joined->items[0] = (cp_region){.baseline = true};
    if (cp_tuner_comm_init(tuning, band->nodes.min, band->per_node.min, &ends[0], &unused) != CP_OK)
        return true;
    cp_baseline_regions(&tuning->baseline, &ends[0].comm, band->collective, joined);
    if (band->nodes.min == band->nodes.max ||
        cp_tuner_comm_init(tuning, band->nodes.max, band->per_node.min, &ends[1], &unused) != CP_OK)
        return true;
    cp_baseline_regions(&tuning->baseline, &ends[1].comm, band->collective, &other);
    if (other.count != joined->count || !cp_same_picks(other.items, joined->items))
        return false;
    for (size_t i = 1; i < other.count; i++) {
        cp_region *region = &joined->items[i];
        bool rises = region->from < other.items[i].from;
        uint64_t low = rises ? region->from : other.items[i].from;
        uint64_t high = rises ? other.items[i].from : region->from;

        if (!cp_same_picks(region, &other.items[i]) || (double)high > MOST_SHIFT * (double)low ||
            low <= region[-1].from || !give_to_faster(ends, band->collective, region, low, high))
            return false;
    }
    return true;
}

/* Lays the draft over the baseline of each of a band's node counts. A band that leaves everything
 * to NCCL is needed only if it is listed. */
static cp_status add_drafted(builder *b, cp_band band, bool listed, cp_error *err)
{
    const cp_span nodes = band.nodes;
    bool exact = nodes.min <= cp_exact_nodes(b->tuning->platform);
    cp_status status = CP_OK;
    cp_regions baseline;
    cp_regions regions;

    for (int next = nodes.min; next <= nodes.max && status == CP_OK; next = band.nodes.max + 1) {
        band.nodes = (cp_span){next, exact ? next : nodes.max};
        while (!join_ends(b->tuning, &band, &baseline))
            band.nodes.max = (band.nodes.min + band.nodes.max) / 2;
        status = cp_lay_over(&b->middle, &b->draft, &baseline, &regions, err);
        if (status == CP_OK && (listed || regions.count > 1 || regions.items[0].picks[0].algorithm))
            status = cp_table_extend(b->table, band, &regions, err);
    }
    return status;
}

/* A band that is not listed only repeats the baseline. A shape that the platform cannot hold evenly
 * is left to NCCL. */
static cp_status add_band(builder *b, cp_band band, bool listed, cp_error *err)
{
    const cp_span nodes = band.nodes;
    int middle = (nodes.min + nodes.max) / 2;
    cp_tuner_comm assumed;
    cp_status status = CP_OK;
    bool fits = false;

    b->draft.count = 1;
    b->draft.items[0] = (cp_region){.baseline = true};
    if (!open_shape(b->tuning, &band, middle, &assumed, &b->middle))
        return listed ? cp_table_extend(b->table, band, &b->draft, err) : CP_OK;
    if (!listed)
        return add_drafted(b, band, listed, err);
    status = cp_draft_regions(&b->middle, &b->draft, err);
    if (status == CP_OK && has_one_set_of_rules(b->tuning, &band))
        status = fit_to_band(b, &band, &fits, err);
    if (status == CP_OK && !fits) {
        band.nodes = (cp_span){nodes.min, middle};
        status = add_band(b, band, listed, err);
        band.nodes = (cp_span){middle + 1, nodes.max};
        return status == CP_OK ? add_band(b, band, listed, err) : status;
    }
    if (status == CP_OK && b->timings)
        status = cp_timings_apply(b->timings, &b->middle, &b->draft, &b->overrides, err);
    return status == CP_OK ? add_drafted(b, band, listed, err) : status;
}

/* Returns the last of a band's node counts that have the same evidence as its first. One that the
 * user measured stands alone. */
static int last_alike(const builder *b, const cp_band *band)
{
    int first = band->nodes.min;
    int last = band->nodes.max;
    int measured = b->timings ? cp_timings_first_nodes(b->timings, band) : 0;
    cp_tuner_comm assumed;
    cp_error unused;

    if (measured)
        last = measured == first ? first : measured - 1;
    if (cp_tuner_comm_init(b->tuning, 1, band->per_node.min, &assumed, &unused) != CP_OK)
        return last;
    int hosts = assumed.comm.topology.shape.nodes;

    for (size_t s = 0; s < b->tuning->stack_count; s++) {
        const cp_profile *profile = b->tuning->stacks[s];

        for (size_t i = 0; i < profile->coverage_count; i++) {
            const int edges[] = {(profile->coverage[i].min_nodes - 1) / hosts,
                                 profile->coverage[i].max_nodes / hosts};

            for (size_t k = 0; k < CP_COUNT(edges); k++)
                if (edges[k] >= first && edges[k] < last)
                    last = edges[k];
        }
    }
    return last;
}

static cp_status add_span(builder *b, cp_band band, cp_span nodes, bool listed, cp_error *err)
{
    const cp_baseline *baseline = &b->tuning->baseline;
    cp_status status = CP_OK;

    if (!listed && !baseline->vendor && !baseline->decisions)
        return CP_OK;
    for (int next = nodes.min; next <= nodes.max && status == CP_OK; next = band.nodes.max + 1) {
        band.nodes = (cp_span){next, cp_band_end(next) < nodes.max ? cp_band_end(next) : nodes.max};
        band.nodes.max = last_alike(b, &band);
        status = add_band(b, band, listed, err);
    }
    return status;
}

static cp_status add_series(builder *b, cp_band band, const cp_spans *listed, cp_error *err)
{
    cp_status status = CP_OK;
    int next = 1;

    for (const cp_span *span = listed->items;
         span < listed->items + listed->count && status == CP_OK; span++) {
        status = add_span(b, band, (cp_span){next, span->min - 1}, false, err);
        if (status == CP_OK)
            status = add_span(b, band, *span, true, err);
        next = span->max + 1;
    }
    return status == CP_OK ? add_span(b, band, (cp_span){next, CP_MAX_NODES}, false, err) : status;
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

        own->status = add_series(&b, band, work->nodes, &own->err);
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
