#include "model/exchange/fits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TIE_BREAK 1e-3 /* the weight of a difference that counts only among equals */

/* What a profile is wanted for decides which differences count. */
typedef struct {
    double node, network;
    bool either;    /* runs within a domain and runs across the network serve alike */
    bool published; /* only published runs serve */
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
            (p->key.networked != key.networked && !by.either) || (by.published && !p->published))
            continue;
        double distance = by.node * cp_node_distance(site, &p->site) +
                          by.network * cp_network_distance(site, &p->site);

        /* The platform's own profiles come last, and so win a tie. */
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

/* Returns the profile whose runs are the evidence for a key, or NULL. */
static const cp_exchange_profile *nearest_runs(const cp_exchange_profiles *profiles,
                                               const cp_exchange_site *site, cp_exchange_key key,
                                               bool published)
{
    const weights by = {key.networked ? TIE_BREAK : 1, key.networked ? 1 : TIE_BREAK,
                        .published = published};

    return nearest(profiles, site, key, by);
}

static void borrow_values(cp_exchange_fit *fit, const cp_exchange_profiles *profiles,
                          const cp_exchange_site *site, const cp_exchange_profile *runs)
{
    const weights for_node = {1, TIE_BREAK, .either = true};
    const cp_exchange_key key = fit->profile.key;
    const cp_exchange_key kin = {cp_exchange_designs[key.backend].kin, key.phase, key.networked};
    const cp_exchange_profile *node = nearest(profiles, site, key, for_node);
    const cp_exchange_profile *kin_runs = nearest_runs(profiles, site, kin, false);
    bool by_kin = !runs || (kin_runs && runs->site.network != site->network &&
                            cp_network_distance(site, &kin_runs->site) + CP_OTHER_KIND / 2 <
                                cp_network_distance(site, &runs->site));

    take_values(fit, node ? node : nearest(profiles, site, kin, for_node), 0, CP_EXCHANGE_TRIPS);
    take_values(fit, by_kin ? kin_runs : runs, CP_EXCHANGE_TRIPS, CP_EXCHANGE_PARAMETER_COUNT);
}

cp_exchange_fit cp_exchange_nearest_fit(const cp_exchange_profiles *profiles,
                                        const cp_exchange_site *site, cp_exchange_key key)
{
    const cp_exchange_profile *runs = nearest_runs(profiles, site, key, false);
    const cp_exchange_profile *published = nearest_runs(profiles, site, key, true);
    cp_exchange_fit fit = {.profile = {.key = key}, .provenance = CP_RAN_NOWHERE};

    if (runs)
        fit = (cp_exchange_fit){.profile = *runs, .provenance = provenance_of(runs, site)};
    if (published && published != runs && provenance_of(published, site) <= CP_RAN_ON_LIKE_NODES)
        memcpy(fit.published_spans, published->spans, sizeof fit.published_spans);
    if (!runs || !cp_same_site(site, &runs->site))
        borrow_values(&fit, profiles, site, runs);
    return fit;
}

cp_exchange_key cp_exchange_key_of(const cp_exchange *exchange, const cp_topology *topology)
{
    return (cp_exchange_key){exchange->backend, exchange->phase, topology->domains > 1};
}

cp_status cp_exchange_fits_choose(const cp_exchange_profiles *profiles, const cp_hardware *hardware,
                                  cp_exchange_fits **fits, cp_error *err)
{
    const cp_exchange_site site = cp_exchange_site_of(hardware);
    cp_exchange_fits *made = malloc(sizeof *made);

    for (int i = 0; made && i < CP_EXCHANGE_KEY_COUNT; i++) {
        const cp_exchange_key key = cp_exchange_key_at(i);

        made->of[key.backend][key.phase][key.networked] =
            cp_exchange_nearest_fit(profiles, &site, key);
    }
    if (!made)
        return cp_out_of_memory(err);
    *fits = made;
    return CP_OK;
}

cp_status cp_exchange_fits_load(const cp_platform *platform, const char *profile,
                                cp_exchange_fits **fits, cp_error *err)
{
    cp_exchange_profiles *profiles = NULL;
    cp_status status = cp_exchange_profiles_load(platform, profile, &profiles, err);

    if (status == CP_OK)
        status = cp_exchange_fits_choose(profiles, &platform->hardware, fits, err);
    free(profiles);
    return status;
}
