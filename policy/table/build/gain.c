#include "policy/table/build/gain.h"

#include "policy/table/build/selector.h"

#define WORTHWHILE_GAIN 0.01

static double gain_of(const cp_selector *selector, cp_candidate pick, uint64_t bytes)
{
    return cp_scenario_time(selector, 0, cp_incumbent(selector, 0, bytes), bytes) /
               cp_scenario_time(selector, 0, pick, bytes) -
           1;
}

static void add_cases(const cp_table *table, const cp_tuning *tuning, int nodes,
                      cp_collective collective, cp_table_gain *gain)
{
    int per_node = cp_most_per_node(tuning->platform);
    const cp_band *band = cp_table_find(table, collective, nodes, per_node);
    cp_tuner_comm assumed;
    cp_selector selector;
    cp_error unused;

    if (!band || cp_tuner_comm_init(tuning, nodes, per_node, &assumed, &unused) != CP_OK)
        return;
    cp_selector_init(tuning, &assumed.comm, collective, &selector);
    for (uint64_t bytes = CP_KIB; bytes <= 16 * CP_GIB; bytes *= 2) {
        const cp_region *region = cp_band_region_at(table, band, bytes);
        double here = region->baseline ? 0 : gain_of(&selector, region->picks[0], bytes);

        gain->cases++;
        gain->overridden += !region->baseline;
        gain->with_channels += !region->baseline && region->picks[0].channels > 0;
        gain->mean_gain += (here - gain->mean_gain) / (double)gain->cases;
        gain->most_gain = cp_max(gain->most_gain, here);
    }
}

static cp_span span_of_both(cp_span a, cp_span b)
{
    return (cp_span){a.min && a.min < b.min ? a.min : b.min, a.max > b.max ? a.max : b.max};
}

static void add_overrides(const cp_table *table, const cp_tuning *tuning, const cp_band *band,
                          cp_table_gain *gain)
{
    cp_tuner_comm assumed;
    cp_selector selector;
    bool open = false;
    cp_error unused;

    for (size_t i = 0; i < band->count; i++) {
        const cp_region *region = &table->regions[band->first + i];
        uint64_t last = cp_region_last(table, band, region);
        uint64_t first = region->from ? region->from : 1;
        uint64_t middle = last / 2 < first ? first + (last - first) / 2 : first + first / 2;

        if (region->baseline)
            continue;
        if (!open) {
            if (cp_tuner_comm_init(tuning, band->nodes.min, band->per_node.min, &assumed,
                                   &unused) != CP_OK)
                return;
            cp_selector_init(tuning, &assumed.comm, band->collective, &selector);
            open = true;
        }
        if (cp_is_ruled(&selector, middle)) {
            gain->ruled = true;
            continue;
        }
        gain->first = gain->overrides++ && gain->first < region->from ? gain->first : region->from;
        gain->last = gain->last > last ? gain->last : last;
        gain->per_node = span_of_both(gain->per_node, band->per_node);
        gain->nodes = span_of_both(gain->nodes, band->nodes);
        gain->best_gain = cp_max(gain->best_gain, gain_of(&selector, region->picks[0], middle));
    }
}

cp_table_gain cp_table_expect(const cp_table *table, const cp_tuning *tuning, const cp_spans *nodes,
                              cp_collective collective)
{
    cp_table_gain gain = {0};

    for (size_t i = 0; i < nodes->count; i++) {
        cp_span span = nodes->items[i];

        for (int n = span.min; n < span.max; n = 2 * (int)cp_power_of_two_within((uint64_t)n))
            add_cases(table, tuning, n, collective, &gain);
        add_cases(table, tuning, span.max, collective, &gain);
    }
    for (size_t i = 0; i < table->band_count; i++)
        if (table->bands[i].collective == collective)
            add_overrides(table, tuning, &table->bands[i], &gain);
    return gain;
}

cp_worth cp_table_worth(const cp_table_gain gains[CP_TUNED_COLLECTIVES])
{
    bool overrides = false;
    bool ruled = false;

    for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES; c++) {
        if (gains[c].mean_gain >= WORTHWHILE_GAIN)
            return CP_WORTH_DEPLOYING;
        overrides |= gains[c].overrides > 0;
        ruled |= gains[c].ruled;
    }
    if (ruled)
        return CP_WORTH_RULES;
    return overrides ? CP_WORTH_SOME_CALLS : CP_WORTH_NOTHING;
}
