/* Recording which candidates a profile was fitted on, and at what scale. */
#include <stdio.h>
#include <string.h>

#include "model/calibrate/assess.h"

/* A run that the profile misses by a larger factor is no evidence for it. */
#define MOST_MISS 2

static cp_coverage coverage_of(const cp_estimate *estimate)
{
    const cp_topology *topology = &estimate->observation->comm.topology;
    const cp_query *query = &estimate->observation->query;
    int channels = query->channels > 0 ? query->channels : 0;
    cp_coverage point = {
        .collective = query->collective,
        .protocol = estimate->candidate.protocol,
        .min_nodes = topology->shape.nodes,
        .max_nodes = topology->shape.nodes,
        .min_ranks_per_node = topology->ranks_per_node,
        .max_ranks_per_node = topology->ranks_per_node,
        .min_channels = channels,
        .max_channels = channels,
        .min_bytes = query->bytes,
        .max_bytes = query->bytes,
        .unforced = query->pick != CP_PICK_FORCED && !query->protocol_forced,
        .settings = estimate->observation->comm.settings_digest,
    };

    (void)snprintf(point.algorithm, sizeof point.algorithm, "%s",
                   estimate->candidate.algorithm->name);
    return point;
}

/* One node is a regime apart from several, and one domain from several. So are forced channels and
 * pairs from the library's, and one group of settings from another. */
static bool same_regime(const cp_coverage *a, const cp_coverage *b, int domain_nodes)
{
    return a->settings == b->settings && a->collective == b->collective &&
           a->protocol == b->protocol && strcmp(a->algorithm, b->algorithm) == 0 &&
           (a->min_nodes == 1) == (b->min_nodes == 1) &&
           (a->min_nodes > domain_nodes) == (b->min_nodes > domain_nodes) &&
           (a->max_channels == 0) == (b->max_channels == 0) && a->unforced == b->unforced;
}

#define WIDEN(box, point, name)                                                                    \
    do {                                                                                           \
        if ((point)->min_##name < (box)->min_##name)                                               \
            (box)->min_##name = (point)->min_##name;                                               \
        if ((point)->max_##name > (box)->max_##name)                                               \
            (box)->max_##name = (point)->max_##name;                                               \
    } while (0)

static void widen(cp_coverage *box, const cp_coverage *point)
{
    WIDEN(box, point, nodes);
    WIDEN(box, point, ranks_per_node);
    WIDEN(box, point, channels);
    WIDEN(box, point, bytes);
}

void cp_set_coverage(const cp_estimate *estimates, size_t count, cp_profile *profile)
{
    profile->coverage_count = 0;
    for (const cp_estimate *estimate = estimates; estimate < estimates + count; estimate++) {
        double ratio = estimate->us / estimate->observation->us;

        if (cp_max(ratio, 1 / ratio) > MOST_MISS)
            continue;
        cp_coverage point = coverage_of(estimate);
        int domain_nodes = estimate->observation->comm.topology.hardware->scale_up.nodes;
        size_t at = 0;

        while (at < profile->coverage_count &&
               !same_regime(&profile->coverage[at], &point, domain_nodes))
            at++;
        if (at < profile->coverage_count)
            widen(&profile->coverage[at], &point);
        else if (at < CP_MAX_COVERAGE) /* past that, the profile claims less than it could */
            profile->coverage[profile->coverage_count++] = point;
    }
}
