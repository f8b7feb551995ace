#include "policy/table/build/baseline.h"

#include <string.h>

#include "model/nccl/vendor.h"

#define EXACT_HOSTS 512
#define BANDS_PER_OCTAVE 16

static void ask_vendor(const cp_vendor_tuner *vendor, cp_comm comm, cp_collective collective,
                       cp_regions *regions)
{
    cp_error unused; /* no shipped tuner comes near the limit on regions */

    comm.vendor_tuner = vendor;
    for (uint64_t last = 0; last < CP_MAX_SIZE;) {
        cp_vendor_decision decision =
            cp_vendor_decide(&comm, collective, last + 1, CP_ALL_PROTOCOLS);
        cp_region region = {.from = last ? last + 1 : 0, .baseline = true};

        if (decision.verdict == CP_VENDOR_PICKS)
            region.picks[0] = decision.candidate;
        (void)cp_regions_add(regions, region, &unused);
        last = decision.until;
    }
}

void cp_baseline_regions(const cp_baseline *baseline, const cp_comm *comm, cp_collective collective,
                         cp_regions *regions)
{
    const cp_table *table = baseline->decisions;
    const cp_band *band = table ? cp_table_find(table, collective, comm->topology.domains,
                                                comm->topology.ranks_per_domain)
                                : NULL;

    regions->count = 0;
    if (band) {
        regions->count = band->count;
        memcpy(regions->items, table->regions + band->first, band->count * sizeof(cp_region));
    } else if (baseline->vendor) {
        ask_vendor(baseline->vendor, *comm, collective, regions);
    } else {
        regions->items[regions->count++] = (cp_region){.baseline = true};
    }
}

int cp_exact_nodes(const cp_platform *platform)
{
    return (EXACT_HOSTS - 1) / platform->hardware.scale_up.nodes + 1;
}

int cp_band_end(int nodes)
{
    int power = (int)cp_power_of_two_within((uint64_t)nodes);
    int width = power / BANDS_PER_OCTAVE;

    return nodes == power || width <= 1 ? nodes : (nodes / width + 1) * width - 1;
}
