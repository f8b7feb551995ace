/* Exchange profiles: one backend's parameters for one phase, as fitted to the runs of one platform.
 *
 * Runs within an NVLink domain and runs across the network have a profile each, so that neither
 * vouches for the other. A platform file keeps its own in the section "exchange", and the shipped
 * ones are in hwdb/profiles/exchange/. */
#ifndef COLLPLAN_MODEL_EXCHANGE_PROFILES_H
#define COLLPLAN_MODEL_EXCHANGE_PROFILES_H

#include "model/exchange/kernel.h"

#define CP_EXCHANGE_MAX_PROFILES 256

/* The figures of a platform that tell its runs from another's. */
typedef struct {
    int sm, per_node, domain_nodes;
    double memory_bandwidth, nvlink_bandwidth;
    cp_scale_up_kind scale_up;
    cp_network_kind network;
    int nics;
    double nic_bandwidth, oversubscription, latency;
} cp_exchange_site;

cp_exchange_site cp_exchange_site_of(const cp_hardware *hardware);

/* These are 0 for the same hardware. Another generation of GPU, or another kind of network, is at
 * least CP_OTHER_KIND away, and nothing else is. */
#define CP_OTHER_KIND 10.0
double cp_node_distance(const cp_exchange_site *a, const cp_exchange_site *b);
double cp_network_distance(const cp_exchange_site *a, const cp_exchange_site *b);

bool cp_same_site(const cp_exchange_site *a, const cp_exchange_site *b);

/* The quantities over which runs vary. */
typedef enum {
    CP_SPAN_RANKS,
    CP_SPAN_TOKENS,
    CP_SPAN_TOKENS_WHEN_WIDEST, /* of the runs with the most ranks */
    CP_SPAN_COPY_BYTES,
    CP_SPAN_TOPK,
    CP_SPAN_SMS,
    CP_SPAN_COUNT
} cp_exchange_span;

typedef struct {
    cp_exchange_backend backend;
    cp_exchange_phase phase;
    bool networked;
} cp_exchange_key;

#define CP_EXCHANGE_KEY_COUNT (2 * CP_EXCHANGE_BACKEND_COUNT * CP_EXCHANGE_PHASE_COUNT)
cp_exchange_key cp_exchange_key_at(int index);

bool cp_exchange_key_equal(cp_exchange_key a, cp_exchange_key b);

/* Gives a name such as "deepep_normal/dispatch" or "pplx/combine/network". */
void cp_exchange_key_name(cp_exchange_key key, char name[CP_NAME_SIZE]);

typedef struct {
    cp_exchange_key key;
    cp_exchange_site site;
    double values[CP_EXCHANGE_PARAMETER_COUNT];
    int rows;
    bool published; /* the rows are from other people's clusters */
    cp_interval spans[CP_SPAN_COUNT];
    cp_accuracy error, held_out_error; /* the second is 0 if unknown */
} cp_exchange_profile;

/* Of two profiles with one key, site and origin, a set holds the later. It starts zeroed. */
typedef struct {
    cp_exchange_profile items[CP_EXCHANGE_MAX_PROFILES];
    size_t count;
    char fitted_to[CP_TEXT_SIZE]; /* the files behind the platform's own */
} cp_exchange_profiles;

cp_status cp_exchange_profiles_put(cp_exchange_profiles *profiles,
                                   const cp_exchange_profile *profile, cp_error *err);

/* Gives the shipped profiles and the platform's own, or none at all for the profile "datasheet".
 * On CP_OK the caller frees *profiles. */
cp_status cp_exchange_profiles_load(const cp_platform *platform, const char *profile,
                                    cp_exchange_profiles **profiles, cp_error *err);

/* Writes a platform file that is platform plus those profiles of its site that are, or are not,
 * published. They replace any that it had. path may be the platform's own file. */
cp_status cp_exchange_profiles_save(const cp_platform *platform,
                                    const cp_exchange_profiles *profiles, bool published,
                                    const char *path, cp_error *err);

/* Fails if the platform has an "exchange" section that cannot be read. Opening a platform does not
 * check that. */
cp_status cp_exchange_check_section(const cp_platform *platform, cp_error *err);

#endif
