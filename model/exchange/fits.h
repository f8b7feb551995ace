/* What a platform takes from the profiles: for each kernel, the values and the runs behind them. */
#ifndef COLLPLAN_MODEL_EXCHANGE_FITS_H
#define COLLPLAN_MODEL_EXCHANGE_FITS_H

#include "model/exchange/profiles.h"

/* Where the nearest runs were made. */
typedef enum {
    CP_RAN_HERE,
    CP_RAN_ON_LIKE_NODES, /* the same generation of GPU, and the same model of NIC if that counts */
    CP_RAN_ON_OTHER_GPUS,
    CP_RAN_ON_OTHER_NICS,
    CP_RAN_ON_OTHER_EFA,
    CP_RAN_ON_OTHER_NETWORK,
    CP_RAN_NOWHERE,
    CP_PROVENANCE_COUNT
} cp_exchange_provenance;

typedef struct {
    cp_exchange_profile profile; /* of the nearest runs, but with the values to use */
    cp_exchange_provenance provenance;
    /* If the profile is the user's own, these are the spans of published runs on like hardware,
     * which still lend support. Otherwise they are 0. */
    cp_interval published_spans[CP_SPAN_COUNT];
} cp_exchange_fit;

struct cp_exchange_fits {
    cp_exchange_fit of[CP_EXCHANGE_BACKEND_COUNT][CP_EXCHANGE_PHASE_COUNT][2]; /* by networked */
};

/* Takes the node's values from the most similar node, and the network's from the most similar
 * network. Where a backend has no runs of that kind, those of its kin stand in. */
cp_exchange_fit cp_exchange_nearest_fit(const cp_exchange_profiles *profiles,
                                        const cp_exchange_site *site, cp_exchange_key key);

/* Returns the profile that would belong to an exchange's runs. */
cp_exchange_key cp_exchange_key_of(const cp_exchange *exchange, const cp_topology *topology);

/* Prices a backend that has kernels of its own, and judges how sure that is. */
cp_exchange_prediction cp_exchange_price(const cp_exchange_fit *fit, const cp_exchange *exchange,
                                         const cp_exchange_traffic *traffic);

/* Does what cp_exchange_fits_load() does, from profiles that are loaded already. */
cp_status cp_exchange_fits_choose(const cp_exchange_profiles *profiles, const cp_hardware *hardware,
                                  cp_exchange_fits **fits, cp_error *err);

#endif
