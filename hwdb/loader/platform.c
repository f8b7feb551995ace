/* Puts a platform together: each file from the base up, then the overrides, then the defaults. */
#include "hwdb/platform.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "hwdb/loader/profile_yaml.h"
#include "hwdb/loader/record.h"
#include "hwdb/shared_values.h"

#define PARAMETER_PREFIX "parameters."

static cp_status read_identity(cp_platform *platform, cp_layer *layer, cp_error *err)
{
    static const char *const keys[] = {
        "format",      "name",         "description", "aliases", "extends",
        "accelerator", "scale_up",     "host",        "network", "runtime",
        "nccl",        "vendor_tuner", "faults",      "sources", "default_profile",
        "profiles",    "moe",          "step",        "exchange"};
    const cp_yaml *root = cp_yaml_root(layer->document);
    const cp_yaml *name = cp_yaml_find_nonblank(root, "name");
    const cp_yaml *aliases = cp_yaml_find_nonblank(root, "aliases");

    /* A parent's description would tell of hardware that this file may have changed. */
    if (*platform->name)
        snprintf(platform->description, CP_TEXT_SIZE, "Based on %s", platform->name);
    if (cp_yaml_keys(root, keys, CP_COUNT(keys), err) ||
        cp_yaml_copy(name, layer->name, CP_NAME_SIZE, err) ||
        cp_yaml_copy(cp_yaml_find_nonblank(root, "description"), platform->description,
                     CP_TEXT_SIZE, err) ||
        cp_yaml_expect(aliases, CP_YAML_LIST, err))
        return CP_ERR_INPUT;
    if (name && !*name->text)
        return cp_yaml_fail(name, err, "expected a name, found nothing");
    for (const cp_yaml *alias = aliases ? aliases->first : NULL; alias; alias = alias->next)
        if (cp_yaml_expect(alias, CP_YAML_SCALAR, err) != CP_OK)
            return CP_ERR_INPUT;
    memcpy(platform->name, layer->name, CP_NAME_SIZE);
    return CP_OK;
}

/* Returns the profile's place, or profile_count if there is none of that name. */
static size_t profile_index(const cp_platform *platform, const char *name)
{
    size_t index = 0;
    while (index < platform->profile_count && !cp_name_equal(platform->profiles[index].name, name))
        index++;
    return index;
}

/* Makes room for so many more profiles. They are large, so a file's are allocated in one step. */
static cp_status reserve_profiles(cp_platform *platform, size_t more, cp_error *err)
{
    size_t wanted = platform->profile_count + (more < CP_MAX_PROFILES ? more : CP_MAX_PROFILES);
    bool reserved = CP_RESERVE(platform->profiles, platform->record->profile_capacity, wanted);
    if (!reserved || !platform->profiles)
        return cp_out_of_memory(err);
    return CP_OK;
}

static cp_status append_profile(cp_platform *platform, cp_error *err)
{
    if (platform->profile_count == CP_MAX_PROFILES)
        return cp_fail(err, CP_ERR_INPUT, "more than %d profiles", CP_MAX_PROFILES);
    cp_status status = reserve_profiles(platform, 1, err);
    if (status == CP_OK)
        platform->profiles[platform->profile_count++] = platform->record->datasheet;
    return status;
}

static cp_status read_profile(cp_platform *platform, size_t layer, const cp_yaml *node,
                              cp_error *err)
{
    for (const cp_yaml *other = node->parent->first; other != node; other = other->next)
        if (cp_name_equal(other->key, node->key))
            return cp_yaml_fail(node, err, "the same name as '%s' on line %zu", other->key,
                                other->line);
    size_t index = profile_index(platform, node->key);
    if (index == platform->profile_count && append_profile(platform, err) != CP_OK)
        return cp_yaml_fail_at(node, err);
    platform->record->profile_layers[index] = layer;
    if (node == node->parent->first)
        platform->default_profile = index;
    return cp_profile_read(node, platform->record->schema, &platform->profiles[index], err);
}

static cp_status read_default_profile(cp_platform *platform, const cp_yaml *node, cp_error *err)
{
    const cp_profile *profile = NULL;
    if (cp_yaml_expect(node, CP_YAML_SCALAR, err) != CP_OK)
        return CP_ERR_INPUT;
    if (!*node->text)
        return cp_yaml_fail(node, err, "expected a profile's name, found nothing");
    if (cp_platform_profile(platform, node->text, &profile, err) != CP_OK)
        return cp_yaml_fail_at(node, err);
    platform->default_profile = profile_index(platform, node->text);
    return profile == &platform->record->datasheet ? append_profile(platform, err) : CP_OK;
}

static cp_status read_profiles(cp_platform *platform, size_t layer,
                               const cp_yaml_document *document, cp_error *err)
{
    const cp_yaml *profiles = cp_yaml_find_nonblank(cp_yaml_root(document), "profiles");
    const cp_yaml *chosen = cp_yaml_find(cp_yaml_root(document), "default_profile");

    cp_status status = cp_yaml_expect(profiles, CP_YAML_MAP, err);
    if (status == CP_OK && profiles && profiles->first)
        status = reserve_profiles(platform, profiles->count, err);
    for (const cp_yaml *at = profiles ? profiles->first : NULL; at && status == CP_OK;
         at = at->next)
        status = read_profile(platform, layer, at, err);
    return status == CP_OK && chosen ? read_default_profile(platform, chosen, err) : status;
}

static cp_status read_layer(cp_platform *platform, size_t index, cp_error *err)
{
    cp_layer *layer = &platform->record->layers[index];

    cp_status status = read_identity(platform, layer, err);
    if (status == CP_OK)
        status = cp_figures_read(platform, layer, err);
    if (status == CP_OK)
        status = read_profiles(platform, index, layer->document, err);
    if (status == CP_OK && layer->fitted)
        status = read_profiles(platform, index, layer->fitted, err);
    return status;
}

static cp_status override_parameter(cp_platform *platform, const char *name, const char *text,
                                    cp_error *err)
{
    size_t index = 0;
    double value = 0;
    cp_status status =
        cp_parameter_parse(platform->record->schema, name, text, &index, &value, err);
    if (status != CP_OK)
        return status;
    platform->record->datasheet.values[index] = value;
    platform->record->datasheet.shared[index] = false;
    for (size_t i = 0; i < platform->profile_count; i++) {
        platform->profiles[i].values[index] = value;
        platform->profiles[i].shared[index] = false;
        platform->profiles[i].borrowed = true;
    }
    return CP_OK;
}

cp_status cp_override_split(const char *origin, const char *assignment, char *key,
                            const char **value, cp_error *err)
{
    const char *equals = strchr(assignment, '=');
    if (!equals || equals == assignment)
        return cp_fail(err, CP_ERR_INPUT, "%s %s: expected KEY=VALUE, such as network.nics=8",
                       origin, assignment);
    int length = (int)(equals - assignment);
    while (length > 0 && assignment[length - 1] == ' ')
        length--;
    snprintf(key, (size_t)2 * CP_NAME_SIZE, "%.*s", length, assignment);
    *value = equals + 1 + strspn(equals + 1, " ");
    return CP_OK;
}

static cp_status override(cp_platform *platform, const char *assignment, cp_error *err)
{
    char key[2 * CP_NAME_SIZE];
    const char *text = NULL;
    if (cp_override_split(platform->override_origin, assignment, key, &text, err) != CP_OK)
        return CP_ERR_INPUT;

    size_t prefix = strlen(PARAMETER_PREFIX);
    cp_status status = strncmp(key, PARAMETER_PREFIX, prefix) == 0
                           ? override_parameter(platform, key + prefix, text, err)
                           : cp_figures_override(platform, key, text, err);
    return status == CP_OK ? CP_OK : cp_fail_at_override(platform, key, status, err);
}

static void take_shared(const double *values, cp_profile *profile)
{
    for (size_t i = 0; i < CP_MAX_PARAMETERS; i++)
        if (profile->shared[i])
            profile->values[i] = values[i];
}

/* A variant whose hardware is in the same classes as that of its base has the values already. */
static cp_status share_values(cp_platform *platform, cp_error *err)
{
    cp_platform_record *record = platform->record;
    const char *accelerator = cp_hardware_class(&platform->hardware, CP_OF_ACCELERATOR);
    const char *network = cp_hardware_class(&platform->hardware, CP_OF_NETWORK);
    double values[CP_MAX_PARAMETERS] = {0};

    if (record->shares_layers && accelerator == record->accelerator_class &&
        network == record->network_class)
        return CP_OK;
    if (cp_shared_values(&platform->hardware, record->schema, values, err) != CP_OK)
        return CP_ERR_FAILED;
    record->accelerator_class = accelerator;
    record->network_class = network;
    take_shared(values, &record->datasheet);
    for (size_t i = 0; i < platform->profile_count; i++)
        take_shared(values, &platform->profiles[i]);
    return CP_OK;
}

static cp_status settle(cp_platform *platform, const char *const *overrides, size_t override_count,
                        cp_error *err)
{
    const cp_platform_record *record = platform->record;
    cp_status status = CP_OK;
    for (size_t i = 0; i < override_count && status == CP_OK; i++)
        status = override(platform, overrides[i], err);
    if (status == CP_OK)
        status = cp_figures_finish(platform, err);
    if (status == CP_OK)
        status = share_values(platform, err);

    for (size_t i = 0; i < platform->profile_count && status == CP_OK; i++) {
        const cp_layer *home = &record->layers[record->profile_layers[i]];
        cp_hardware seen = cp_hardware_as_fitted(&platform->hardware, &home->hardware);
        if (!cp_hardware_equal(&home->hardware, &seen))
            platform->profiles[i].borrowed = true;
        cp_find_departure(&home->hardware, &platform->hardware, &platform->profiles[i].departure);
    }
    return status;
}

static cp_status assemble(cp_platform *platform, const char *const *overrides,
                          size_t override_count, cp_error *err)
{
    cp_status status = CP_OK;
    for (size_t left = platform->record->layer_count; left > 0 && status == CP_OK; left--)
        status = read_layer(platform, left - 1, err);
    if (status == CP_OK && platform->profile_count == 0)
        status = append_profile(platform, err);
    return status == CP_OK ? settle(platform, overrides, override_count, err) : status;
}

/* Reads text if there is any, and otherwise what name stands for. */
static cp_status load(const char *name, const char *text, cp_overrides overrides,
                      const cp_profile_schema *schema, cp_platform **platform, cp_error *err)
{
    if (schema->count > CP_MAX_PARAMETERS)
        return cp_fail(err, CP_ERR_FAILED, "more than %d parameters", CP_MAX_PARAMETERS);
    cp_platform *made = calloc(1, sizeof *made);
    cp_platform_record *record = calloc(1, sizeof *record);
    if (!made || !record) {
        free(made);
        free(record);
        return cp_out_of_memory(err);
    }
    made->record = record;
    made->override_origin = overrides.origin ? overrides.origin : "override";
    record->schema = schema;
    cp_profile_start(&record->datasheet, CP_DATASHEET, schema);
    record->datasheet.borrowed = true;

    cp_status status =
        text ? cp_layers_open_text(record, name, text, err) : cp_layers_open(record, name, err);
    if (status == CP_OK)
        status = assemble(made, overrides.items, overrides.count, err);
    if (status == CP_OK)
        *platform = made;
    else
        cp_platform_free(made);
    return status;
}

cp_status cp_platform_open(const char *name, cp_overrides overrides,
                           const cp_profile_schema *schema, cp_platform **platform, cp_error *err)
{
    return load(name, NULL, overrides, schema, platform, err);
}

cp_status cp_platform_load(const char *name, const char *const *overrides, size_t override_count,
                           const cp_profile_schema *schema, cp_platform **platform, cp_error *err)
{
    return load(name, NULL, (cp_overrides){overrides, override_count, NULL}, schema, platform, err);
}

cp_status cp_platform_parse(const char *path, const char *text, const cp_profile_schema *schema,
                            cp_platform **platform, cp_error *err)
{
    return load(path, text, (cp_overrides){0}, schema, platform, err);
}

cp_status cp_platform_vary(const cp_platform *base, cp_overrides overrides, cp_platform **variant,
                           cp_error *err)
{
    cp_platform *made = malloc(sizeof *made);
    cp_platform_record *record = malloc(sizeof *record);
    cp_profile *profiles = malloc(base->profile_count * sizeof *profiles);
    if (!made || !record || !profiles) {
        free(made);
        free(record);
        free(profiles);
        return cp_out_of_memory(err);
    }
    *made = *base;
    *record = *base->record;
    record->shares_layers = true;
    record->tuners = NULL;
    record->tuner_capacity = 0;
    record->profile_capacity = base->profile_count;
    made->record = record;
    made->profiles = memcpy(profiles, base->profiles, base->profile_count * sizeof *profiles);
    if (overrides.origin)
        made->override_origin = overrides.origin;

    cp_status status = settle(made, overrides.items, overrides.count, err);
    if (status == CP_OK)
        *variant = made;
    else
        cp_platform_free(made);
    return status;
}

const char *cp_platform_departure(const cp_platform *platform, const cp_profile *profile,
                                  size_t index)
{
    const cp_platform_record *record = platform->record;
    size_t place = profile_index(platform, profile->name);
    if (place == platform->profile_count)
        return NULL;
    const cp_hardware *home = &record->layers[record->profile_layers[place]].hardware;
    cp_hardware seen = cp_hardware_as_fitted(&platform->hardware, home);
    for (const cp_key *key = cp_keys; key < cp_keys + CP_KEY_COUNT; key++)
        if (cp_key_is_hardware(key) && !cp_key_equal(key, home, &seen) && index-- == 0)
            return key->name;
    return NULL;
}

void cp_platform_free(cp_platform *platform)
{
    if (!platform)
        return;
    if (!platform->record->shares_layers)
        cp_layers_close(platform->record);
    free(platform->record->tuners);
    free(platform->record);
    free(platform->profiles);
    free(platform);
}

cp_status cp_platform_profile(const cp_platform *platform, const char *name,
                              const cp_profile **profile, cp_error *err)
{
    size_t index = platform->default_profile;
    if (name && *name) {
        const char *names[CP_MAX_PROFILES + 1];
        size_t count = 0;
        for (; count < platform->profile_count; count++)
            names[count] = platform->profiles[count].name;
        if (profile_index(platform, CP_DATASHEET) == count)
            names[count++] = CP_DATASHEET;
        if (profile_index(platform, name) == platform->profile_count)
            for (size_t i = 0; i < count; i++)
                if (cp_label_equal(names[i], name))
                    name = names[i];
        cp_status status = cp_parse_name(name, "profile", names, count, &index, err);
        if (status != CP_OK)
            return status;
    }
    *profile =
        index < platform->profile_count ? &platform->profiles[index] : &platform->record->datasheet;
    return CP_OK;
}

bool cp_platform_answers_to(const cp_platform *platform, const char *name)
{
    const cp_platform_record *record = platform->record;
    for (size_t i = 0; i < record->layer_count; i++)
        if (cp_name_equal(record->layers[i].name, name))
            return true;
    for (size_t i = 0; cp_platform_alias(platform, i); i++)
        if (cp_name_equal(cp_platform_alias(platform, i), name))
            return true;
    return cp_layers_include_file(record, name);
}

const char *cp_platform_alias(const cp_platform *platform, size_t index)
{
    const cp_yaml *root = cp_yaml_root(platform->record->layers[0].document);
    const cp_yaml *aliases = cp_yaml_find_nonblank(root, "aliases");
    const cp_yaml *alias = aliases ? aliases->first : NULL;
    for (; alias && index > 0; index--)
        alias = alias->next;
    return alias ? alias->text : NULL;
}
