#include "policy/table/table.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "model/candidate.h"

void cp_table_free(cp_table *table)
{
    for (size_t i = 0; i < table->note_count; i++) {
        free(table->notes[i].key);
        free(table->notes[i].value);
    }
    free(table->bands);
    free(table->regions);
    *table = (cp_table){0};
}

cp_status cp_table_note(cp_table *table, const char *key, const char *value, cp_error *err)
{
    if (table->note_count == CP_MAX_NOTES)
        return cp_fail(err, CP_ERR_INPUT, "expected at most %d lines of provenance", CP_MAX_NOTES);

    cp_note *note = &table->notes[table->note_count];

    *note = (cp_note){strdup(key), strdup(value)};
    if (!note->key || !note->value) {
        free(note->key);
        free(note->value);
        return cp_out_of_memory(err);
    }
    /* A file's name may hold a line break, and a note must stay one line. */
    for (char *c = note->value; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
    table->note_count++;
    return CP_OK;
}

const char *cp_table_noted(const cp_table *table, const char *key, size_t index)
{
    for (size_t i = 0; i < table->note_count; i++)
        if (strcmp(table->notes[i].key, key) == 0 && index-- == 0)
            return table->notes[i].value;
    return NULL;
}

const char *cp_table_baseline(const cp_table *table)
{
    return cp_table_noted(table, "baseline", 0);
}

cp_status cp_table_add(cp_table *table, cp_band band, const cp_regions *regions, cp_error *err)
{
    if (table->region_count + regions->count > CP_MAX_TABLE_REGIONS)
        return cp_fail(err, CP_ERR_INPUT, "expected at most %d regions in a table",
                       CP_MAX_TABLE_REGIONS);
    if (!CP_RESERVE(table->bands, table->band_capacity, table->band_count + 1) ||
        !CP_RESERVE(table->regions, table->region_capacity,
                    table->region_count + regions->count + 1))
        return cp_out_of_memory(err);

    band.first = table->region_count;
    band.count = regions->count;
    memcpy(table->regions + band.first, regions->items, band.count * sizeof *regions->items);
    table->region_count += band.count;
    table->bands[table->band_count++] = band;
    return CP_OK;
}

static bool continues(const cp_table *table, const cp_band *last, const cp_band *band,
                      const cp_regions *regions)
{
    if (last->collective != band->collective || last->per_node.min != band->per_node.min ||
        last->per_node.max != band->per_node.max || last->nodes.max + 1 != band->nodes.min ||
        last->count != regions->count)
        return false;
    for (size_t i = 0; i < last->count; i++) {
        const cp_region *old = &table->regions[last->first + i];

        if (old->from != regions->items[i].from || !cp_same_picks(old, &regions->items[i]))
            return false;
    }
    return true;
}

cp_status cp_table_extend(cp_table *table, cp_band band, const cp_regions *regions, cp_error *err)
{
    size_t count = table->band_count;

    if (count == 0 || !continues(table, &table->bands[count - 1], &band, regions))
        return cp_table_add(table, band, regions, err);
    table->bands[count - 1].nodes.max = band.nodes.max;
    return CP_OK;
}

bool cp_span_holds(cp_span span, int value)
{
    return value >= span.min && value <= span.max;
}

const cp_band *cp_table_find(const cp_table *table, cp_collective collective, int nodes,
                             int per_node)
{
    for (size_t i = 0; i < table->band_count; i++) {
        const cp_band *band = &table->bands[i];

        if (band->collective == collective && cp_span_holds(band->per_node, per_node) &&
            cp_span_holds(band->nodes, nodes))
            return band;
    }
    return NULL;
}

static int by_nodes(const void *left, const void *right)
{
    const cp_band *a = left;
    const cp_band *b = right;

    if (a->nodes.min != b->nodes.min)
        return a->nodes.min - b->nodes.min;
    return (a->first > b->first) - (a->first < b->first);
}

cp_status cp_table_series(const cp_table *table, cp_collective collective, int per_node,
                          cp_series *series, cp_error *err)
{
    cp_series found = {malloc((table->band_count + 1) * sizeof *found.bands), 0, CP_MAX_PER_NODE};

    if (!found.bands)
        return cp_out_of_memory(err);
    for (size_t i = 0; i < table->band_count; i++) {
        const cp_band *band = &table->bands[i];

        if (band->collective != collective || band->per_node.max < per_node)
            continue;
        bool serves = band->per_node.min <= per_node;
        int last = serves ? band->per_node.max : band->per_node.min - 1;

        if (last < found.last_per_node)
            found.last_per_node = last;
        if (serves)
            found.bands[found.count++] = *band;
    }
    qsort(found.bands, found.count, sizeof *found.bands, by_nodes);
    *series = found;
    return CP_OK;
}

const cp_region *cp_band_region_at(const cp_table *table, const cp_band *band, uint64_t bytes)
{
    return cp_region_at(table->regions + band->first, band->count, bytes);
}

uint64_t cp_region_last(const cp_table *table, const cp_band *band, const cp_region *region)
{
    return region + 1 < table->regions + band->first + band->count ? region[1].from - 1
                                                                   : UINT64_MAX;
}

bool cp_same_picks(const cp_region *a, const cp_region *b)
{
    for (size_t i = 0; i < CP_REGION_PICKS; i++)
        if (!cp_same_candidate(a->picks[i], b->picks[i]))
            return false;
    return a->baseline == b->baseline;
}

cp_status cp_regions_add(cp_regions *regions, cp_region region, cp_error *err)
{
    if (regions->count > 0 && cp_same_picks(&regions->items[regions->count - 1], &region))
        return CP_OK;
    if (regions->count == CP_MAX_REGIONS)
        return cp_fail(err, CP_ERR_INPUT,
                       "expected at most %d ranges of size for one collective and shape",
                       CP_MAX_REGIONS);
    regions->items[regions->count++] = region;
    return CP_OK;
}

uint64_t cp_regions_last(const cp_regions *regions, uint64_t bytes)
{
    const cp_region *next = cp_region_at(regions->items, regions->count, bytes) + 1;

    return next < regions->items + regions->count ? next->from - 1 : CP_MAX_SIZE;
}

void cp_regions_copy(const cp_regions *from, cp_regions *to)
{
    to->count = from->count;
    memcpy(to->items, from->items, from->count * sizeof *from->items);
}
