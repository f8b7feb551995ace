/* Reads the shipped rules of a platform's tuner. Their files are named TUNER_VERSION_RULES, and are
 * embedded in order of version. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "hwdb/loader/record.h"

extern const cp_embedded_file cp_shipped_tuners[];

static cp_status read_points(const cp_yaml *map, const char *key, cp_tuner_points *points,
                             cp_error *err)
{
    const cp_yaml *list = NULL;

    if (cp_yaml_require(map, key, &list, err) || cp_yaml_expect(list, CP_YAML_LIST, err))
        return CP_ERR_INPUT;
    for (const cp_yaml *node = list->first; node; node = node->next, points->count++) {
        if (node->count != 2 || points->count == CP_MAX_TUNER_POINTS)
            return cp_yaml_fail(node, err, "expected at most %d pairs", CP_MAX_TUNER_POINTS);
        if (cp_yaml_number(node->first, &points->at[points->count].x, err) ||
            cp_yaml_number(node->first->next, &points->at[points->count].y, err))
            return CP_ERR_INPUT;
    }
    return CP_OK;
}

static cp_status read_subject(const cp_yaml *map, cp_tuner_subject *subject, cp_error *err)
{
    const cp_yaml *node = NULL;

    if (cp_yaml_require(map, "algorithm", &node, err) ||
        cp_yaml_copy(node, subject->algorithm, sizeof subject->algorithm, err) ||
        cp_yaml_require(map, "ranks_per_node", &node, err) ||
        cp_yaml_int(node, 1, INT_MAX, &subject->ranks_per_node, err) ||
        cp_yaml_require(map, "protocol", &node, err))
        return CP_ERR_INPUT;
    return cp_parse_protocol(node->text, &subject->protocol, err) ? cp_yaml_fail_at(node, err)
                                                                  : CP_OK;
}

static cp_status read_region(const cp_yaml *map, cp_vendor_tuner *tuner, cp_error *err)
{
    static const char *const keys[] = {"collective", "ranks_per_node", "algorithm", "protocol",
                                       "corners"};
    const cp_yaml *node = NULL;

    if (tuner->region_count == CP_MAX_TUNER_REGIONS)
        return cp_yaml_fail(map, err, "more than %d regions", CP_MAX_TUNER_REGIONS);
    cp_tuner_region *region = &tuner->regions[tuner->region_count++];

    if (cp_yaml_keys(map, keys, CP_COUNT(keys), err) || read_subject(map, &region->subject, err) ||
        read_points(map, "corners", &region->corners, err) ||
        cp_yaml_require(map, "collective", &node, err))
        return CP_ERR_INPUT;
    return cp_parse_collective(node->text, &region->collective, err) ? cp_yaml_fail_at(node, err)
                                                                     : CP_OK;
}

static cp_status read_channels(const cp_yaml *map, cp_vendor_tuner *tuner, cp_error *err)
{
    static const char *const keys[] = {"algorithm", "protocol",       "ranks_per_node", "max_nodes",
                                       "max_bytes", "bytes_per_node", "up_to"};

    if (tuner->channel_rule_count == CP_MAX_TUNER_CHANNEL_RULES)
        return cp_yaml_fail(map, err, "more than %d rules", CP_MAX_TUNER_CHANNEL_RULES);
    cp_tuner_channels *rule = &tuner->channels[tuner->channel_rule_count++];

    rule->max_nodes = INT_MAX;
    rule->max_bytes = UINT64_MAX;
    bool bad = cp_yaml_keys(map, keys, CP_COUNT(keys), err) ||
               read_subject(map, &rule->subject, err) ||
               cp_yaml_int(cp_yaml_find(map, "max_nodes"), 1, INT_MAX, &rule->max_nodes, err) ||
               cp_yaml_size(cp_yaml_find(map, "max_bytes"), &rule->max_bytes, err) ||
               cp_yaml_bool(cp_yaml_find(map, "bytes_per_node"), &rule->bytes_per_node, err) ||
               read_points(map, "up_to", &rule->up_to, err);
    return bad ? CP_ERR_INPUT : CP_OK;
}

static cp_status read_tuner(const cp_yaml *root, cp_vendor_tuner *tuner, cp_error *err)
{
    static const char *const keys[] = {"scale", "min_nodes", "regions", "channels"};
    static const char *const scales[] = {"linear", "logarithmic"};
    const cp_yaml *regions = cp_yaml_find(root, "regions");
    const cp_yaml *channels = cp_yaml_find(root, "channels");
    size_t scale = 0;
    bool bad =
        cp_yaml_keys(root, keys, CP_COUNT(keys), err) ||
        cp_yaml_name(cp_yaml_find(root, "scale"), "scale", scales, CP_COUNT(scales), &scale, err) ||
        cp_yaml_int(cp_yaml_find(root, "min_nodes"), 1, INT_MAX, &tuner->min_nodes, err);

    tuner->logarithmic = scale == 1;
    for (const cp_yaml *node = regions ? regions->first : NULL; node && !bad; node = node->next)
        bad = read_region(node, tuner, err) != CP_OK;
    for (const cp_yaml *node = channels ? channels->first : NULL; node && !bad; node = node->next)
        bad = read_channels(node, tuner, err) != CP_OK;
    return bad ? CP_ERR_INPUT : CP_OK;
}

static cp_status append(cp_platform *platform, const cp_embedded_file *file, const char *name,
                        const char *version, cp_error *err)
{
    cp_platform_record *record = platform->record;
    cp_yaml_document *document = NULL;

    if (!CP_RESERVE(record->tuners, record->tuner_capacity, platform->tuner_count + 1))
        return cp_out_of_memory(err);
    platform->tuners = record->tuners;
    cp_vendor_tuner *tuner = memset(&record->tuners[platform->tuner_count++], 0, sizeof *tuner);

    (void)snprintf(tuner->name, sizeof tuner->name, "%s-%s", name, version);
    (void)snprintf(tuner->version, sizeof tuner->version, "%s", version);
    cp_status status = cp_yaml_parse(file->name, file->text, file->length, &document, err);

    if (status == CP_OK)
        status = read_tuner(cp_yaml_root(document), tuner, err);
    cp_yaml_free(document);
    return status;
}

cp_status cp_tuners_load(cp_platform *platform, cp_error *err)
{
    const char *wanted = platform->hardware.vendor_tuner.rules;
    bool published = false;

    platform->tuners = NULL;
    platform->tuner_count = 0;
    for (const cp_embedded_file *file = cp_shipped_tuners; file->name; file++) {
        char name[32];
        char version[16];
        char rules[32];

        if (sscanf(file->name, "%31[^_]_%15[^_]_%31s", name, version, rules) != 3 ||
            !cp_name_equal(name, platform->hardware.vendor_tuner.name))
            continue;
        published = true;
        if (!cp_name_equal(rules, *wanted ? wanted : platform->name))
            continue;
        cp_status status = append(platform, file, name, version, err);

        if (status != CP_OK)
            return status;
    }
    if (*wanted && published && platform->tuner_count == 0)
        return cp_fail(err, CP_ERR_INPUT, "collplan has no rules of %s for '%s'",
                       platform->hardware.vendor_tuner.name, wanted);
    return CP_OK;
}

cp_status cp_platform_tuner(const cp_platform *platform, const char *name,
                            const cp_vendor_tuner **tuner, cp_error *err)
{
    char shipped[CP_TEXT_SIZE] = "none";
    size_t used = 0;

    for (size_t i = platform->tuner_count; i > 0; i--) {
        const cp_vendor_tuner *at = &platform->tuners[i - 1];

        if (!*name || cp_name_equal(name, at->name) || strcmp(name, at->version) == 0 ||
            cp_name_equal(name, platform->hardware.vendor_tuner.name)) {
            *tuner = at;
            return CP_OK;
        }
        if (used < sizeof shipped)
            used += (size_t)snprintf(shipped + used, sizeof shipped - used, "%s%s",
                                     used ? ", " : "", at->name);
    }
    return cp_fail(err, CP_ERR_INPUT, "unknown vendor's tuner '%.80s'; for %s collplan has %s",
                   name, platform->name, shipped);
}
