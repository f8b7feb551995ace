#include "policy/table/build/evidence.h"

#include <string.h>

/* Coverage keeps only the least and the greatest of what was run. Times are smooth in the node
 * count, so the counts between those two are covered. Across a network they are not smooth in the
 * ranks per node, which change the channels and the adapters, so only the two ends are. */
static bool has_shape(const cp_coverage *fitted, const cp_topology *topology)
{
    int local = topology->ranks_per_node;

    if (topology->shape.nodes < fitted->min_nodes || topology->shape.nodes > fitted->max_nodes)
        return false;
    if (topology->domains > 1)
        return local == fitted->min_ranks_per_node || local == fitted->max_ranks_per_node;
    return local >= fitted->min_ranks_per_node && local <= fitted->max_ranks_per_node;
}

void cp_evidence_find(const cp_platform *platform, const cp_comm *comm, cp_collective collective,
                      cp_evidence *evidence)
{
    const cp_profile *profile = comm->profile;
    const cp_topology *topology = &comm->topology;
    /* Runs have their hosts in the fewest scale-up domains, and a tuner's shape need not. */
    bool spread =
        topology->domains > (topology->shape.nodes - 1) / platform->hardware.scale_up.nodes + 1;
    /* A setting that is not modelled may be part of the user's cluster, but not of another's. */
    bool configured = profile->published && comm->settings.unmodelled[0];

    evidence->count = 0;
    if (spread || configured || profile->borrowed || profile->departure.software ||
        profile->rows == 0 || topology->tiers.unmeasured)
        return;
    for (size_t i = 0; i < profile->coverage_count && evidence->count < CP_MAX_EVIDENCE; i++)
        if (profile->coverage[i].collective == collective &&
            profile->coverage[i].settings == comm->settings_digest &&
            has_shape(&profile->coverage[i], topology))
            evidence->items[evidence->count++] = &profile->coverage[i];
}

bool cp_evidence_covers(const cp_evidence *evidence, const cp_comm *comm, cp_candidate pick,
                        uint64_t bytes, bool forced)
{
    for (size_t i = 0; i < evidence->count; i++) {
        const cp_coverage *fitted = evidence->items[i];

        if ((forced && fitted->unforced) || fitted->protocol != pick.protocol ||
            bytes < fitted->min_bytes || bytes > fitted->max_bytes ||
            strcmp(fitted->algorithm, pick.algorithm->name) != 0)
            continue;
        int most = pick.algorithm->channels(comm);
        int channels = pick.channels > 0 && pick.channels < most ? pick.channels : most;

        if (fitted->max_channels == 0
                ? channels == most
                : channels >= fitted->min_channels && channels <= fitted->max_channels)
            return true;
    }
    return false;
}
