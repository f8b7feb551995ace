#include "model/exchange/fits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What a profile is wanted for decides which differences count. */
typedef struct {
    double node, network;
    bool either; /* runs within a domain and runs across the network serve alike */
} weights;

static const cp_exchange_profile *nearest(const cp_exchange_profiles *profiles,
                                          const cp_exchange_site *site, cp_exchange_key key,
                                          weights by)
{
    const cp_exchange_profile *best = NULL;
    double least = INFINITY;

    for (const cp_exchange_profile *p = profiles->items; p < profiles->items + profiles->count;
         p++) {
        if (p->key.backend != key.backend || p->key.phase != key.phase ||
            (p->key.networked != key.networked && !by.either))
            continue;
        double distance = by.node * cp_node_distance(site, &p->site) +
                          by.network * cp_network_distance(site, &p->site);

        if (distance < least || (distance == least && p->key.networked == key.networked)) {
            least = distance;
            best = p;
        }
    }
    return best;
}

static cp_exchange_provenance provenance_of(const cp_exchange_profile *profile,
                                            const cp_exchange_site *site)
{
    const cp_exchange_site *there = &profile->site;

    if (profile->rows == 0)
        return CP_RAN_NOWHERE;
    if (cp_same_site(site, there))
        return CP_RAN_HERE;
    if (profile->key.networked && site->network != there->network)
        return CP_RAN_ON_OTHER_NETWORK;
    if (profile->key.networked && site->nic_bandwidth != there->nic_bandwidth)
        return site->network == CP_NETWORK_EFA ? CP_RAN_ON_OTHER_EFA : CP_RAN_ON_OTHER_NICS;
    return cp_node_distance(site, there) < CP_OTHER_KIND ? CP_RAN_ON_LIKE_NODES
                                                         : CP_RAN_ON_OTHER_GPUS;
}

static void take_values(cp_exchange_fit *fit, const cp_exchange_profile *from, size_t first,
                        size_t end)
{
    for (size_t i = first; i < end; i++)
        fit->profile.values[i] = from ? from->values[i] : cp_exchange_parameters[i].initial;
}

cp_exchange_fit cp_exchange_nearest_fit(const cp_exchange_profiles *profiles,
                                        const cp_exchange_site *site, cp_exchange_key key)
{
    const weights for_node = {1, 1e-3, true}, for_network = {1e-3, 1, false};
    const cp_exchange_key kin = {cp_exchange_designs[key.backend].kin, key.phase, key.networked};
    const cp_exchange_profile *runs =
        nearest(profiles, site, key, key.networked ? for_network : (weights){1, 1e-3, false});
    const cp_exchange_profile *node = nearest(profiles, site, key, for_node);
    const cp_exchange_profile *network = runs,
                              *kin_runs = nearest(profiles, site, kin, for_network);
    cp_exchange_fit fit = {.profile = {.key = key}, .provenance = CP_RAN_NOWHERE};

    if (runs)
        fit = (cp_exchange_fit){*runs, provenance_of(runs, site)};
    if (runs && cp_same_site(site, &runs->site))
        return fit;
    if (!runs ||
        (kin_runs && runs->site.network != site->network &&
         cp_network_distance(site, &kin_runs->site) < cp_network_distance(site, &runs->site)))
        network = kin_runs;
    take_values(&fit, node ? node : nearest(profiles, site, kin, for_node), 0, CP_EXCHANGE_TRIPS);
    take_values(&fit, network, CP_EXCHANGE_TRIPS, CP_EXCHANGE_PARAMETER_COUNT);
    return fit;
}

cp_exchange_key cp_exchange_key_of(const cp_exchange *exchange, const cp_topology *topology)
{
    return (cp_exchange_key){exchange->backend, exchange->phase, topology->domains > 1};
}

cp_status cp_exchange_fits_load(const cp_platform *platform, const char *profile,
                                cp_exchange_fits **fits, cp_error *err)
{
    const cp_exchange_site site = cp_exchange_site_of(&platform->hardware);
    cp_exchange_profiles *profiles = NULL;
    cp_status status = cp_exchange_profiles_load(platform, profile, &profiles, err);

    if (status != CP_OK)
        return status;
    cp_exchange_fits *made = malloc(sizeof *made);

    for (cp_exchange_backend b = 0; made && b < CP_EXCHANGE_BACKEND_COUNT; b++)
        for (cp_exchange_phase phase = 0; phase < CP_EXCHANGE_PHASE_COUNT; phase++)
            for (int networked = 0; networked < 2; networked++)
                made->of[b][phase][networked] = cp_exchange_nearest_fit(
                    profiles, &site, (cp_exchange_key){b, phase, networked != 0});
    free(profiles);
    if (!made)
        return cp_out_of_memory(err);
    *fits = made;
    return CP_OK;
}
