#include "policy/table/build/gain.h"

#include "policy/table/build/decide.h"

static void add_gains(const cp_table *table, const cp_tuning *tuning, int nodes,
                      cp_collective collective, cp_table_gain *gain)
{
    int per_node = cp_most_per_node(tuning->platform);
    const cp_band *band = cp_table_find(table, collective, nodes, per_node);
    cp_tuner_comm assumed;
    cp_error unused;

    if (!band || cp_tuner_comm_init(tuning, nodes, per_node, &assumed, &unused) != CP_OK)
        return;
    for (uint64_t bytes = CP_KIB; bytes <= 16 * CP_GIB; bytes *= 2) {
        cp_candidate pick = cp_band_region_at(table, band, bytes)->picks[0];
        cp_prediction ours;
        cp_prediction stock;

        if (cp_pick_outcome(&assumed.comm, collective, bytes, pick, &ours, &unused) != CP_OK ||
            cp_pick_outcome(&assumed.comm, collective, bytes, (cp_candidate){0}, &stock, &unused) !=
                CP_OK)
            continue;
        double here = stock.cost.us / ours.cost.us - 1;

        gain->cases++;
        gain->overridden += pick.algorithm != NULL;
        gain->with_channels += pick.channels > 0;
        gain->mean_gain += (here - gain->mean_gain) / (double)gain->cases;
        gain->most_gain = cp_max(gain->most_gain, here);
    }
}

cp_table_gain cp_table_expect(const cp_table *table, const cp_tuning *tuning, const cp_spans *nodes,
                              cp_collective collective)
{
    cp_table_gain gain = {0};

    for (size_t i = 0; i < nodes->count; i++) {
        cp_span span = nodes->items[i];

        for (int n = span.min; n < span.max; n = 2 * (int)cp_power_of_two_within((uint64_t)n))
            add_gains(table, tuning, n, collective, &gain);
        add_gains(table, tuning, span.max, collective, &gain);
    }
    return gain;
}
