#include "hwdb/loader/profile_yaml.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/units.h"
#include "base/yaml/edit.h"
#include "hwdb/measurements.h"

#define DIGITS 5
/* A value may pass its bounds by this share, since it was rounded to DIGITS figures. */
#define ROUNDING 1e-4
#define MAX_PERCENT 1e6
#define EXTENT_DIGITS 15

/* Parameters */

static cp_text with_unit(double value, int digits, const char *unit)
{
    cp_text text;
    snprintf(text.text, sizeof text.text, "%.32s%s", cp_format_number(value, digits).text, unit);
    return text;
}

static cp_text format_parameter(const cp_profile_schema *schema, size_t index, double value)
{
    int digits = schema->digits ? schema->digits : DIGITS;
    switch (schema->parameters[index].unit) {
    case CP_UNIT_TIME:
        return with_unit(value, digits, " us");
    case CP_UNIT_RATE:
        return with_unit(value / CP_GB_PER_S, digits, " GB/s");
    case CP_UNIT_SIZE:
        if (value >= CP_MIB)
            return with_unit(value / CP_MIB, digits, " MiB");
        return value >= CP_KIB ? with_unit(value / CP_KIB, digits, " KiB")
                               : with_unit(value, digits, " B");
    default:
        return with_unit(value, digits, "");
    }
}

/* Reads a size as cp_parse_size() does, but keeps any fraction of a byte. */
static cp_status parse_fractional_size(const char *text, double *bytes, cp_error *err)
{
    char number[64];
    char one_unit[64];
    int length = (int)strcspn(text, " bBkKmMgGtT");
    double count = 0;
    uint64_t unit = 0;
    if (snprintf(number, sizeof number, "%.*s", length, text) >= (int)sizeof number ||
        snprintf(one_unit, sizeof one_unit, "1%s", text + length) >= (int)sizeof one_unit ||
        cp_parse_number(number, &count, err) != CP_OK ||
        cp_parse_size(one_unit, &unit, err) != CP_OK)
        return cp_fail(err, CP_ERR_INPUT, "expected a size such as '1.5 KiB', found '%s'", text);
    *bytes = count * (double)unit;
    return CP_OK;
}

static cp_status parse_in_unit(cp_unit unit, const char *text, double *value, cp_error *err)
{
    switch (unit) {
    case CP_UNIT_TIME:
        return cp_parse_time(text, value, err);
    case CP_UNIT_RATE:
        return cp_parse_rate(text, value, err);
    case CP_UNIT_SIZE:
        return parse_fractional_size(text, value, err);
    default:
        return cp_parse_number(text, value, err);
    }
}

static cp_status find_parameter(const cp_profile_schema *schema, const char *name, size_t *index,
                                cp_error *err)
{
    const char *names[CP_MAX_PARAMETERS];
    for (size_t i = 0; i < schema->count; i++) {
        names[i] = schema->parameters[i].name;
        if (strcmp(names[i], name) == 0) {
            *index = i;
            return CP_OK;
        }
    }
    return cp_parse_name(name, "parameter", names, schema->count, index, err);
}

cp_status cp_parameter_parse(const cp_profile_schema *schema, const char *name, const char *text,
                             size_t *index, double *value, cp_error *err)
{
    cp_status status = find_parameter(schema, name, index, err);
    if (status != CP_OK)
        return status;
    const cp_parameter *parameter = &schema->parameters[*index];
    double found = 0;
    status = parse_in_unit(parameter->unit, text, &found, err);
    if (status != CP_OK)
        return status;
    if (found < parameter->min * (1 - ROUNDING) || found > parameter->max * (1 + ROUNDING))
        return cp_fail(err, CP_ERR_INPUT, "expected %s to %s, found '%s'",
                       format_parameter(schema, *index, parameter->min).text,
                       format_parameter(schema, *index, parameter->max).text, text);
    *value = fmin(fmax(found, parameter->min), parameter->max);
    return CP_OK;
}

/* Reading */

void cp_profile_start(cp_profile *profile, const char *name, const cp_profile_schema *schema)
{
    memset(profile, 0, sizeof *profile);
    snprintf(profile->name, sizeof profile->name, "%s", name);
    profile->model_version = schema->model_version;
    for (size_t i = 0; i < schema->count; i++) {
        profile->values[i] = schema->parameters[i].initial;
        profile->shared[i] = schema->parameters[i].owner != CP_OF_PROFILE;
    }
}

cp_status cp_profile_read_values(const cp_yaml *node, const cp_profile_schema *schema,
                                 cp_profile *profile, cp_error *err)
{
    static const char *const groups[] = {"fitted", "inherited"};
    const cp_yaml *seen[CP_MAX_PARAMETERS] = {NULL};
    for (size_t i = 0; i < schema->count; i++) {
        if (schema->parameters[i].since > profile->model_version)
            profile->values[i] = 0;
        if (schema->shared_since > profile->model_version)
            profile->shared[i] = false;
    }
    for (size_t group = 0; group < CP_COUNT(groups); group++) {
        const cp_yaml *map = cp_yaml_find(node, groups[group]);
        if (cp_yaml_expect(map, CP_YAML_MAP, err) != CP_OK)
            return CP_ERR_INPUT;
        for (const cp_yaml *entry = map ? map->first : NULL; entry; entry = entry->next) {
            size_t index = 0;
            double value = 0;
            if (cp_yaml_expect(entry, CP_YAML_SCALAR, err) != CP_OK)
                return CP_ERR_INPUT;
            if (cp_parameter_parse(schema, entry->key, entry->text, &index, &value, err) != CP_OK)
                return cp_yaml_fail_at(entry, err);
            if (seen[index])
                return cp_yaml_fail(entry, err, "also given on line %zu", seen[index]->line);
            seen[index] = entry;
            profile->values[index] = value;
            profile->fitted[index] = group == 0;
            profile->shared[index] = false;
        }
    }
    return CP_OK;
}

static cp_status read_percent(const cp_yaml *map, const char *key, double *fraction, cp_error *err)
{
    const cp_yaml *node = cp_yaml_find(map, key);
    char text[64] = "";
    cp_status status = cp_yaml_copy(node, text, sizeof text, err);
    if (!node || status != CP_OK)
        return status;
    size_t length = strcspn(text, " %");
    bool has_sign = strcmp(text + length, "%") == 0 || strcmp(text + length, " %") == 0;
    text[length] = '\0';
    double percent = 0;
    if (!has_sign || cp_parse_number(text, &percent, err) != CP_OK || percent < 0 ||
        percent > MAX_PERCENT)
        return cp_yaml_fail(node, err, "expected a percentage such as '3.5%%', found '%s'",
                            node->text);
    *fraction = percent / 100;
    return CP_OK;
}

cp_status cp_accuracy_read(const cp_yaml *node, cp_accuracy *accuracy, cp_error *err)
{
    static const char *const keys[] = {"median", "p90"};
    bool bad = cp_yaml_keys(node, keys, CP_COUNT(keys), err) ||
               read_percent(node, "median", &accuracy->median, err) ||
               read_percent(node, "p90", &accuracy->p90, err);
    return bad ? CP_ERR_INPUT : CP_OK;
}

/* The two ends of "2..16", or of "8". */
typedef struct {
    const cp_yaml *node;
    char text[96];
    const char *low, *high;
} range;

static cp_status split_range(const cp_yaml *map, const char *key, range *ends, cp_error *err)
{
    if (cp_yaml_require(map, key, &ends->node, err) != CP_OK ||
        cp_yaml_copy(ends->node, ends->text, sizeof ends->text, err) != CP_OK)
        return CP_ERR_INPUT;
    char *dots = strstr(ends->text, "..");
    ends->low = ends->text;
    ends->high = dots ? dots + 2 : ends->text;
    if (dots)
        *dots = '\0';
    return CP_OK;
}

static cp_status refuse_backward(const range *ends, cp_error *err)
{
    return cp_yaml_fail(ends->node, err, "expected LOW..HIGH, found '%s'", ends->node->text);
}

static cp_status read_counts(const cp_yaml *map, const char *key, int min, int max, int *low,
                             int *high, cp_error *err)
{
    range ends;
    if (split_range(map, key, &ends, err) != CP_OK)
        return CP_ERR_INPUT;
    if (cp_parse_int(ends.low, min, max, low, err) || cp_parse_int(ends.high, min, max, high, err))
        return cp_yaml_fail_at(ends.node, err);
    return *low <= *high ? CP_OK : refuse_backward(&ends, err);
}

static cp_status read_bytes(const cp_yaml *map, cp_coverage *row, cp_error *err)
{
    range ends;
    if (split_range(map, "bytes", &ends, err) != CP_OK)
        return CP_ERR_INPUT;
    if (cp_parse_size(ends.low, &row->min_bytes, err) ||
        cp_parse_size(ends.high, &row->max_bytes, err))
        return cp_yaml_fail_at(ends.node, err);
    return row->min_bytes <= row->max_bytes ? CP_OK : refuse_backward(&ends, err);
}

static cp_status read_candidate(const cp_yaml *map, cp_coverage *row, cp_error *err)
{
    const cp_yaml *collective = NULL;
    const cp_yaml *algorithm = NULL;
    const cp_yaml *protocol = NULL;
    if (cp_yaml_require(map, "collective", &collective, err) ||
        cp_yaml_require(map, "algorithm", &algorithm, err) ||
        cp_yaml_require(map, "protocol", &protocol, err))
        return CP_ERR_INPUT;
    if (cp_parse_collective(collective->text, &row->collective, err) != CP_OK)
        return cp_yaml_fail_at(collective, err);
    if (cp_parse_protocol(protocol->text, &row->protocol, err) != CP_OK)
        return cp_yaml_fail_at(protocol, err);
    return cp_yaml_copy(algorithm, row->algorithm, sizeof row->algorithm, err);
}

static cp_status read_coverage(const cp_yaml *list, cp_profile *profile, cp_error *err)
{
    static const char *const keys[] = {"collective", "algorithm",      "protocol",
                                       "nodes",      "ranks_per_node", "channels",
                                       "bytes",      "unforced",       "settings"};
    cp_status status = cp_yaml_expect(list, CP_YAML_LIST, err);
    if (!list || status != CP_OK)
        return status;
    if (list->count > CP_MAX_COVERAGE)
        return cp_yaml_fail(list, err, "expected at most %d entries, found %zu", CP_MAX_COVERAGE,
                            list->count);
    for (const cp_yaml *map = list->first; map; map = map->next) {
        cp_coverage *row = &profile->coverage[profile->coverage_count++];
        if (cp_yaml_keys(map, keys, CP_COUNT(keys), err) || read_candidate(map, row, err) ||
            read_counts(map, "nodes", 1, INT_MAX, &row->min_nodes, &row->max_nodes, err) ||
            read_counts(map, "ranks_per_node", 1, INT_MAX, &row->min_ranks_per_node,
                        &row->max_ranks_per_node, err) ||
            (cp_yaml_find(map, "channels") &&
             read_counts(map, "channels", 0, CP_MAX_CHANNELS, &row->min_channels,
                         &row->max_channels, err)) ||
            cp_yaml_int(cp_yaml_find(map, "settings"), 0, INT_MAX, &row->settings, err) ||
            read_bytes(map, row, err) ||
            cp_yaml_bool(cp_yaml_find(map, "unforced"), &row->unforced, err))
            return CP_ERR_INPUT;
    }
    return CP_OK;
}

static cp_status read_extents(const cp_yaml *map, const cp_profile_schema *schema,
                              cp_interval *extents, cp_error *err)
{
    if (cp_yaml_keys(map, schema->dimensions, schema->dimension_count, err) != CP_OK)
        return CP_ERR_INPUT;
    for (size_t i = 0; i < schema->dimension_count; i++) {
        range ends;
        if (!cp_yaml_find(map, schema->dimensions[i]))
            continue;
        if (split_range(map, schema->dimensions[i], &ends, err) != CP_OK)
            return CP_ERR_INPUT;
        if (cp_parse_number(ends.low, &extents[i].min, err) ||
            cp_parse_number(ends.high, &extents[i].max, err))
            return cp_yaml_fail_at(ends.node, err);
        if (extents[i].min > extents[i].max)
            return refuse_backward(&ends, err);
    }
    return CP_OK;
}

cp_status cp_profile_read(const cp_yaml *node, const cp_profile_schema *schema, cp_profile *profile,
                          cp_error *err)
{
    static const char *const keys[] = {
        "model",    "parent",         "library",        "fitted_to",        "rows",
        "error",    "held_out_error", "latency_spread", "bandwidth_spread", "tie_margin",
        "borrowed", "published",      "skew",           "fitted",           "inherited",
        "coverage", "vendor_tuner"};
    if (!*node->key || strlen(node->key) >= CP_NAME_SIZE)
        return cp_yaml_fail(node, err, "expected a name of 1 to %d bytes", CP_NAME_SIZE - 1);
    const cp_yaml *coverage = cp_yaml_find(node, "coverage");
    cp_profile *p = profile;
    cp_profile_start(p, node->key, schema);
    p->model_version = 1; /* unless it says otherwise */

    /* The version comes first, since a newer model may have keys that this one lacks. */
    bool bad =
        cp_yaml_version(cp_yaml_find(node, "model"), schema->model_version, &p->model_version,
                        err) ||
        cp_yaml_keys(node, keys, CP_COUNT(keys), err) ||
        cp_yaml_copy(cp_yaml_find_nonblank(node, "parent"), p->parent, sizeof p->parent, err) ||
        cp_yaml_copy(cp_yaml_find(node, "library"), p->library, sizeof p->library, err) ||
        cp_yaml_copy(cp_yaml_find(node, "vendor_tuner"), p->vendor_tuner, sizeof p->vendor_tuner,
                     err) ||
        cp_yaml_copy(cp_yaml_find_nonblank(node, "fitted_to"), p->fitted_to, sizeof p->fitted_to,
                     err) ||
        cp_yaml_int(cp_yaml_find(node, "rows"), 0, INT_MAX, &p->rows, err) ||
        cp_accuracy_read(cp_yaml_find(node, "error"), &p->error, err) ||
        cp_accuracy_read(cp_yaml_find(node, "held_out_error"), &p->held_out_error, err) ||
        read_percent(node, "latency_spread", &p->latency_spread, err) ||
        read_percent(node, "bandwidth_spread", &p->bandwidth_spread, err) ||
        read_percent(node, "skew", &p->skew, err) ||
        read_percent(node, "tie_margin", &p->tie_margin, err) ||
        cp_yaml_bool(cp_yaml_find(node, "published"), &p->published, err) ||
        cp_yaml_bool(cp_yaml_find(node, "borrowed"), &p->borrowed, err) ||
        cp_profile_read_values(node, schema, p, err) ||
        (schema->dimensions ? read_extents(coverage, schema, p->extents, err)
                            : read_coverage(coverage, p, err));

    /* The file does not say what hardware a borrowed profile is from. */
    p->departure.other_node = p->departure.other_network = p->borrowed;
    return bad ? CP_ERR_INPUT : CP_OK;
}

/* Writing */

static cp_text format_percent(double fraction)
{
    cp_text text;
    snprintf(text.text, sizeof text.text, "%.32s%%", cp_format_number(100 * fraction, 3).text);
    return text;
}

/* Unlike cp_format_size(), this never rounds. */
static cp_text format_bytes(uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; bytes > 0 && bytes % CP_KIB == 0 && unit + 1 < CP_COUNT(units); bytes /= CP_KIB)
        unit++;
    cp_text text;
    snprintf(text.text, sizeof text.text, "%" PRIu64 " %s", bytes, units[unit]);
    return text;
}

static void write_text(FILE *out, const char *indent, const char *key, const char *text)
{
    if (!*text)
        return;
    fprintf(out, "%s%s: ", indent, key);
    cp_yaml_write_text(out, text);
    fputc('\n', out);
}

void cp_accuracy_write(FILE *out, const char *indent, const char *key, cp_accuracy accuracy)
{
    if (accuracy.median != 0 || accuracy.p90 != 0)
        fprintf(out, "%s%s: {median: %s, p90: %s}\n", indent, key,
                format_percent(accuracy.median).text, format_percent(accuracy.p90).text);
}

static void write_percent(FILE *out, const char *indent, const char *key, double fraction)
{
    if (fraction != 0)
        fprintf(out, "%s%s: %s\n", indent, key, format_percent(fraction).text);
}

/* Whether a value that is left out of the file would be read back as it is. */
static bool goes_without_saying(const cp_profile *profile, const cp_profile_schema *schema,
                                size_t index)
{
    const cp_parameter *parameter = &schema->parameters[index];

    if (parameter->since > profile->model_version)
        return profile->values[index] == 0;
    if (parameter->owner != CP_OF_PROFILE && profile->model_version >= schema->shared_since)
        return profile->shared[index];
    return profile->values[index] == parameter->initial;
}

void cp_profile_write_values(FILE *out, const char *indent, const cp_profile *profile,
                             const cp_profile_schema *schema, bool fitted)
{
    size_t written = 0;
    for (size_t i = 0; i < schema->count; i++) {
        if (profile->fitted[i] != fitted || (!fitted && goes_without_saying(profile, schema, i)))
            continue;
        if (written++ == 0)
            fprintf(out, "%s%s:\n", indent, fitted ? "fitted" : "inherited");
        fprintf(out, "%s  %s: %s\n", indent, schema->parameters[i].name,
                format_parameter(schema, i, profile->values[i]).text);
    }
}

static void write_extents(FILE *out, const char *indent, const cp_interval *extents,
                          const cp_profile_schema *schema)
{
    size_t written = 0;
    for (size_t i = 0; i < schema->dimension_count; i++) {
        /* An extent that covers nothing is left out, and is read back as unknown. */
        if (extents[i].max == 0 || extents[i].min > extents[i].max)
            continue;
        if (written++ == 0)
            fprintf(out, "%scoverage: {", indent);
        fprintf(out, "%s%s: %s", written > 1 ? ", " : "", schema->dimensions[i],
                cp_format_number(extents[i].min, EXTENT_DIGITS).text);
        if (extents[i].max != extents[i].min)
            fprintf(out, "..%s", cp_format_number(extents[i].max, EXTENT_DIGITS).text);
    }
    if (written > 0)
        fputs("}\n", out);
}

static void write_counts(FILE *out, const char *key, int low, int high)
{
    fprintf(out, ", %s: %d", key, low);
    if (high != low)
        fprintf(out, "..%d", high);
}

static void write_coverage(FILE *out, const char *indent, const cp_coverage *row)
{
    fprintf(out, "%s  - {collective: %s, algorithm: ", indent, cp_collective_name(row->collective));
    cp_yaml_write_text(out, row->algorithm);
    fprintf(out, ", protocol: %s", cp_protocol_name(row->protocol));
    write_counts(out, "nodes", row->min_nodes, row->max_nodes);
    write_counts(out, "ranks_per_node", row->min_ranks_per_node, row->max_ranks_per_node);
    if (row->max_channels != 0)
        write_counts(out, "channels", row->min_channels, row->max_channels);
    if (row->settings != 0)
        fprintf(out, ", settings: %d", row->settings);
    fprintf(out, ", bytes: %s..%s%s}\n", format_bytes(row->min_bytes).text,
            format_bytes(row->max_bytes).text, row->unforced ? ", unforced: true" : "");
}

void cp_profile_write(FILE *out, const char *indent, const cp_profile *profile,
                      const cp_profile_schema *schema)
{
    fprintf(out, "%smodel: %d\n", indent,
            profile->model_version ? profile->model_version : schema->model_version);
    write_text(out, indent, "parent", profile->parent);
    write_text(out, indent, "library", profile->library);
    write_text(out, indent, "vendor_tuner", profile->vendor_tuner);
    write_text(out, indent, "fitted_to", profile->fitted_to);
    if (profile->rows != 0)
        fprintf(out, "%srows: %d\n", indent, profile->rows);
    if (profile->published)
        fprintf(out, "%spublished: true\n", indent);
    cp_accuracy_write(out, indent, "error", profile->error);
    cp_accuracy_write(out, indent, "held_out_error", profile->held_out_error);
    write_percent(out, indent, "latency_spread", profile->latency_spread);
    write_percent(out, indent, "bandwidth_spread", profile->bandwidth_spread);
    write_percent(out, indent, "skew", profile->skew);
    write_percent(out, indent, "tie_margin", profile->tie_margin);
    cp_profile_write_values(out, indent, profile, schema, true);
    cp_profile_write_values(out, indent, profile, schema, false);
    write_extents(out, indent, profile->extents, schema);
    if (profile->coverage_count > 0)
        fprintf(out, "%scoverage:\n", indent);
    for (size_t i = 0; i < profile->coverage_count; i++)
        write_coverage(out, indent, &profile->coverage[i]);
}
