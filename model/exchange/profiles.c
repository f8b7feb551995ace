#include "model/exchange/profiles.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "hwdb/profile_set.h"

#define SECTION "exchange"
#define ROUNDING 1e-5 /* a distance that rounding in a file can cause */

extern const cp_embedded_file cp_shipped_exchange_profiles[];

static const char *const dimensions[CP_SPAN_COUNT] = {
    "ranks", "tokens", "tokens_at_most_ranks", "copy_bytes", "topk", "sms"};
static const char *const hardware_keys[] = {"accelerator.sm",
                                            "accelerator.count",
                                            "accelerator.memory_bandwidth",
                                            "scale_up.kind",
                                            "scale_up.bandwidth",
                                            "scale_up.nodes",
                                            "network.kind",
                                            "network.nics",
                                            "network.bandwidth",
                                            "network.latency",
                                            "network.oversubscription"};
static const cp_profile_set_schema schema = {
    .section = SECTION,
    .profile = {.model_version = 1,
                .parameters = cp_exchange_parameters,
                .count = CP_EXCHANGE_PARAMETER_COUNT,
                .digits = 4,
                .dimensions = dimensions,
                .dimension_count = CP_SPAN_COUNT},
    .hardware_keys = hardware_keys,
    .hardware_key_count = CP_COUNT(hardware_keys),
};

_Static_assert(CP_SPAN_COUNT <= CP_MAX_DIMENSIONS, "a profile has an extent for each");

cp_exchange_site cp_exchange_site_of(const cp_hardware *hardware)
{
    return (cp_exchange_site){.sm = hardware->accelerator.sm,
                              .per_node = hardware->accelerator.count,
                              .domain_nodes = hardware->scale_up.nodes,
                              .memory_bandwidth = hardware->accelerator.memory_bandwidth,
                              .nvlink_bandwidth = hardware->scale_up.bandwidth,
                              .scale_up = hardware->scale_up.kind,
                              .network = hardware->network.kind,
                              .nics = hardware->network.nics,
                              .nic_bandwidth = hardware->network.bandwidth,
                              .oversubscription = hardware->network.oversubscription,
                              .latency = hardware->network.latency};
}

/* The result lies between 0 and 1. */
static double gap(double a, double b)
{
    double share = a == b ? 0 : fabs(a - b) / cp_max(a, b);

    return share > ROUNDING ? share : 0;
}

/* A compute capability's tens are its generation. */
double cp_node_distance(const cp_exchange_site *a, const cp_exchange_site *b)
{
    return CP_OTHER_KIND * (abs(a->sm / 10 - b->sm / 10) + (a->scale_up != b->scale_up)) +
           gap(a->sm, b->sm) + gap(a->per_node, b->per_node) +
           gap(a->domain_nodes, b->domain_nodes) + gap(a->memory_bandwidth, b->memory_bandwidth) +
           gap(a->nvlink_bandwidth, b->nvlink_bandwidth);
}

/* RoCE runs InfiniBand's verbs on the same NICs, so EFA is further from either. A NIC's rate marks
 * its model, and so counts for more than how many there are. */
double cp_network_distance(const cp_exchange_site *a, const cp_exchange_site *b)
{
    int kinds = (a->network != b->network) +
                ((a->network == CP_NETWORK_EFA) != (b->network == CP_NETWORK_EFA));

    return CP_OTHER_KIND * kinds + 4 * gap(a->nic_bandwidth, b->nic_bandwidth) +
           gap(a->nics, b->nics) + gap(a->latency, b->latency) +
           gap(a->oversubscription, b->oversubscription);
}

bool cp_same_site(const cp_exchange_site *a, const cp_exchange_site *b)
{
    return cp_node_distance(a, b) + cp_network_distance(a, b) == 0;
}

cp_exchange_key cp_exchange_key_at(int index)
{
    return (cp_exchange_key){(cp_exchange_backend)(index / 2 / CP_EXCHANGE_PHASE_COUNT),
                             (cp_exchange_phase)(index / 2 % CP_EXCHANGE_PHASE_COUNT),
                             index % 2 != 0};
}

bool cp_exchange_key_equal(cp_exchange_key a, cp_exchange_key b)
{
    return a.backend == b.backend && a.phase == b.phase && a.networked == b.networked;
}

void cp_exchange_key_name(cp_exchange_key key, char name[CP_NAME_SIZE])
{
    (void)snprintf(name, CP_NAME_SIZE, "%s/%s%s", cp_exchange_backends[key.backend],
                   cp_exchange_phases[key.phase], key.networked ? "/network" : "");
}

static cp_status parse_key(const char *text, cp_exchange_key *key, cp_error *err)
{
    char name[CP_NAME_SIZE];

    for (int i = 0; i < CP_EXCHANGE_KEY_COUNT; i++) {
        *key = cp_exchange_key_at(i);
        cp_exchange_key_name(*key, name);
        if (cp_name_equal(text, name) &&
            cp_exchange_designs[key->backend].copying != CP_COPY_BY_COLLECTIVE)
            return CP_OK;
    }
    return cp_fail(err, CP_ERR_INPUT,
                   "expected a name such as deepep_normal/dispatch or pplx/combine/network");
}

cp_status cp_exchange_profiles_put(cp_exchange_profiles *profiles,
                                   const cp_exchange_profile *profile, cp_error *err)
{
    size_t at = 0;

    while (at < profiles->count && !(cp_exchange_key_equal(profiles->items[at].key, profile->key) &&
                                     cp_same_site(&profiles->items[at].site, &profile->site) &&
                                     profiles->items[at].published == profile->published))
        at++;
    if (at == CP_EXCHANGE_MAX_PROFILES)
        return cp_fail(err, CP_ERR_INPUT, "more than %d exchange profiles",
                       CP_EXCHANGE_MAX_PROFILES);
    profiles->items[at] = *profile;
    profiles->count += at == profiles->count;
    return CP_OK;
}

/* The profiles of one section, whose site is read after them. */
typedef struct {
    cp_exchange_profile items[CP_EXCHANGE_KEY_COUNT];
    size_t count;
} section_profiles;

static cp_status take_profile(void *context, const cp_profile *stored, cp_error *err)
{
    section_profiles *section = context;
    cp_exchange_profile profile = {.rows = stored->borrowed ? 0 : stored->rows,
                                   .published = stored->published,
                                   .error = stored->error,
                                   .held_out_error = stored->held_out_error};

    if (parse_key(stored->name, &profile.key, err) != CP_OK)
        return CP_ERR_INPUT;
    for (size_t i = 0; i < section->count; i++)
        if (cp_exchange_key_equal(section->items[i].key, profile.key))
            return cp_fail(err, CP_ERR_INPUT, "this profile is given twice");
    memcpy(profile.values, stored->values, sizeof profile.values);
    memcpy(profile.spans, stored->extents, sizeof profile.spans);
    section->items[section->count++] = profile;
    return CP_OK;
}

/* A section that does not say what it was fitted on is taken to be of the given hardware. */
static cp_status read_section(const cp_yaml *node, const cp_hardware *hardware,
                              cp_exchange_profiles *profiles, cp_error *err)
{
    section_profiles section = {0};
    cp_profile_set set;
    cp_status status = cp_profile_set_read(node, &schema, take_profile, &section, &set, err);

    if (status != CP_OK)
        return status;
    memcpy(profiles->fitted_to, set.fitted_to, CP_TEXT_SIZE);
    for (size_t i = 0; i < section.count && status == CP_OK; i++) {
        section.items[i].site =
            cp_exchange_site_of(cp_yaml_find(node, "fitted_on") ? &set.fitted_on : hardware);
        status = cp_exchange_profiles_put(profiles, &section.items[i], err);
    }
    return status;
}

static cp_status read_all(const cp_platform *platform, cp_exchange_profiles *profiles,
                          cp_error *err)
{
    for (const cp_embedded_file *file = cp_shipped_exchange_profiles; file->name; file++) {
        cp_yaml_document *document = NULL;
        cp_status status = cp_yaml_parse(file->name, file->text, file->length, &document, err);

        if (status == CP_OK)
            status = read_section(cp_yaml_find(cp_yaml_root(document), SECTION),
                                  &platform->hardware, profiles, err);
        cp_yaml_free(document);
        if (status != CP_OK)
            return status;
    }
    return read_section(cp_platform_section(platform, SECTION), &platform->hardware, profiles, err);
}

cp_status cp_exchange_profiles_load(const cp_platform *platform, const char *profile,
                                    cp_exchange_profiles **profiles, cp_error *err)
{
    cp_exchange_profiles *loaded = calloc(1, sizeof *loaded);

    if (!loaded)
        return cp_out_of_memory(err);
    cp_status status =
        profile && cp_name_equal(profile, "datasheet") ? CP_OK : read_all(platform, loaded, err);

    if (status == CP_OK)
        *profiles = loaded;
    else
        free(loaded);
    return status;
}

cp_status cp_exchange_check_section(const cp_platform *platform, cp_error *err)
{
    section_profiles section = {0};
    cp_profile_set set;

    return cp_profile_set_read(cp_platform_section(platform, SECTION), &schema, take_profile,
                               &section, &set, err);
}

/* The stored profile starts zeroed. */
static void store(const cp_exchange_profile *profile, cp_profile *stored)
{
    cp_exchange_key_name(profile->key, stored->name);
    for (size_t i = 0; i < CP_EXCHANGE_PARAMETER_COUNT; i++) {
        stored->values[i] = profile->values[i];
        stored->fitted[i] = profile->key.networked || i < CP_EXCHANGE_TRIPS;
    }
    memcpy(stored->extents, profile->spans, sizeof profile->spans);
    stored->rows = profile->rows;
    stored->published = profile->published;
    stored->error = profile->error;
    stored->held_out_error = profile->held_out_error;
}

cp_status cp_exchange_profiles_save(const cp_platform *platform,
                                    const cp_exchange_profiles *profiles, bool published,
                                    const char *path, cp_error *err)
{
    const cp_exchange_site site = cp_exchange_site_of(&platform->hardware);
    cp_profile *stored = calloc(CP_EXCHANGE_KEY_COUNT, sizeof *stored);
    cp_profile_set set = {0};
    size_t count = 0;

    if (!stored)
        return cp_out_of_memory(err);
    memcpy(set.fitted_to, profiles->fitted_to, CP_TEXT_SIZE);
    for (size_t i = 0; i < profiles->count && count < CP_EXCHANGE_KEY_COUNT; i++)
        if (profiles->items[i].published == published &&
            cp_same_site(&profiles->items[i].site, &site))
            store(&profiles->items[i], &stored[count++]);
    cp_status status = cp_platform_save_set(platform, &schema, &set, stored, count, path, err);

    free(stored);
    return status;
}
