/* Gathers a platform's hardware figures, and where each came from. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "hwdb/loader/record.h"

static bool is_stated(const cp_origin *origin)
{
    return origin->node || origin->overridden;
}

static size_t index_of(const char *name)
{
    size_t index = 0;
    while (index + 1 < CP_KEY_COUNT && strcmp(cp_keys[index].name, name) != 0)
        index++;
    return index;
}

/* node is NULL for an override. Whatever source the figure had no longer applies. */
static cp_status state(cp_platform *platform, size_t index, const char *text, const cp_yaml *node,
                       cp_error *err)
{
    cp_status status = cp_key_parse(&cp_keys[index], text, &platform->hardware, err);
    if (status != CP_OK)
        return status;
    cp_origin *origin = &platform->record->origins[index];
    *origin = (cp_origin){
        .node = node, .overridden = !node, .source = node ? NULL : platform->override_origin};
    cp_key_show(&cp_keys[index], text, &platform->hardware, origin->value);
    return CP_OK;
}

static cp_status join_list(const cp_yaml *list, char *text, cp_error *err)
{
    size_t used = 0;
    for (const cp_yaml *item = list->first; item; item = item->next) {
        cp_status status = cp_yaml_expect(item, CP_YAML_SCALAR, err);
        if (status != CP_OK)
            return status;
        used += (size_t)snprintf(text + used, CP_VALUE_SIZE - used, "%s,", item->text);
        if (used >= CP_VALUE_SIZE)
            return cp_yaml_fail(list, err, "the list is too long");
    }
    return CP_OK;
}

static cp_status read_figure(cp_platform *platform, size_t index, const cp_yaml *node,
                             cp_error *err)
{
    char joined[CP_VALUE_SIZE] = "";
    bool list = node->kind == CP_YAML_LIST && cp_keys[index].type == CP_KEY_RANKS;
    cp_status status =
        list ? join_list(node, joined, err) : cp_yaml_expect(node, CP_YAML_SCALAR, err);
    if (status == CP_OK && state(platform, index, list ? joined : node->text, node, err) != CP_OK)
        return cp_yaml_fail_at(node, err);
    return status;
}

/* The section's keys are the count rows from first on. */
static cp_status read_section(cp_platform *platform, const cp_yaml *section, size_t first,
                              size_t count, cp_error *err)
{
    const char *members[CP_KEY_COUNT] = {NULL};
    for (size_t i = 0; i < count; i++)
        members[i] = cp_keys[first + i].member;
    cp_status status = cp_yaml_keys(section, members, count, err);
    for (size_t i = 0; i < count && status == CP_OK; i++) {
        /* A blank figure is refused, since its default would silently change the answers. */
        bool is_label = cp_keys[first + i].cosmetic && cp_keys[first + i].type == CP_KEY_TEXT;
        const cp_yaml *node = is_label ? cp_yaml_find_nonblank(section, members[i])
                                       : cp_yaml_find(section, members[i]);
        if (node)
            status = read_figure(platform, first + i, node, err);
    }
    return status;
}

static cp_status read_sections(cp_platform *platform, const cp_yaml *root, cp_error *err)
{
    cp_status status = CP_OK;
    for (size_t first = 0, end = 0; first < CP_KEY_COUNT && status == CP_OK; first = end) {
        const char *name = cp_keys[first].section;
        while (end < CP_KEY_COUNT && strcmp(cp_keys[end].section, name) == 0)
            end++;
        const cp_yaml *section = cp_yaml_find(root, name);
        if (section && strcmp(name, "vendor_tuner") == 0 && cp_name_equal(section->text, "none"))
            status = read_figure(platform, index_of("vendor_tuner.name"), section, err);
        else
            status = read_section(platform, section, first, end - first, err);
    }
    return status;
}

static cp_status check_sources(const cp_yaml *sources, cp_error *err)
{
    const char *names[2 * CP_KEY_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < CP_KEY_COUNT; i++) {
        if (i == 0 || strcmp(cp_keys[i].section, cp_keys[i - 1].section) != 0)
            names[count++] = cp_keys[i].section;
        names[count++] = cp_keys[i].name;
    }
    cp_status status = cp_yaml_keys(sources, names, count, err);
    for (const cp_yaml *node = sources->first; node && status == CP_OK; node = node->next)
        if (node->kind != CP_YAML_NULL)
            status = cp_yaml_expect(node, CP_YAML_SCALAR, err);
    return status;
}

/* A section's source covers the figures that the same file states. */
static cp_status read_sources(cp_platform_record *record, const cp_yaml *root, cp_error *err)
{
    const cp_yaml *sources = cp_yaml_find_nonblank(root, "sources");
    cp_status status = sources ? check_sources(sources, err) : CP_OK;
    for (size_t i = 0; i < CP_KEY_COUNT && status == CP_OK; i++) {
        cp_origin *origin = &record->origins[i];
        const cp_yaml *source = cp_yaml_find_nonblank(sources, cp_keys[i].name);
        if (!source && origin->node && origin->node->file == root->file)
            source = cp_yaml_find_nonblank(sources, cp_keys[i].section);
        if (source && origin->node)
            origin->source = source->text;
    }
    return status;
}

static cp_status fill_defaults(const cp_origin *origins, cp_hardware *hardware, cp_error *err)
{
    cp_status status = CP_OK;
    for (size_t i = 0; i < CP_KEY_COUNT && status == CP_OK; i++) {
        const char *text = is_stated(&origins[i]) ? NULL : cp_key_default(&cp_keys[i], hardware);
        if (text)
            status = cp_key_parse(&cp_keys[i], text, hardware, err);
    }
    return status;
}

/* Whoever takes accelerators out of a node need not restate how many share a PCIe switch. root is
 * the file that has just been read, or NULL after the overrides. */
static void shrink_switches(cp_platform *platform, const cp_yaml *root)
{
    cp_hardware *hardware = &platform->hardware;
    cp_origin *origin = &platform->record->origins[index_of("host.accelerators_per_switch")];
    const cp_origin *count = &platform->record->origins[index_of("accelerator.count")];
    if (!origin->node || !is_stated(count) ||
        hardware->host.accelerators_per_switch <= hardware->accelerator.count)
        return;
    bool count_is_later = count->overridden;
    if (root)
        count_is_later =
            count->node && count->node->file == root->file && origin->node->file != root->file;
    if (count_is_later) {
        hardware->host.accelerators_per_switch = hardware->accelerator.count;
        *origin = *count;
        origin->source = "lowered to accelerator.count";
    }
}

cp_status cp_figures_read(cp_platform *platform, cp_layer *layer, cp_error *err)
{
    const cp_yaml *root = cp_yaml_root(layer->document);
    cp_status status = read_sections(platform, root, err);
    if (status == CP_OK)
        status = read_sources(platform->record, root, err);
    shrink_switches(platform, root);
    layer->hardware = platform->hardware;
    return status == CP_OK ? fill_defaults(platform->record->origins, &layer->hardware, err)
                           : status;
}

cp_status cp_figures_override(cp_platform *platform, const char *key, const char *text,
                              cp_error *err)
{
    if (strcmp(key, "vendor_tuner") == 0 && cp_name_equal(text, "none"))
        key = "vendor_tuner.name";
    size_t index = 0;
    cp_status status = cp_key_find(key, &index, err);
    return status == CP_OK ? state(platform, index, text, NULL, err) : status;
}

static cp_status check_required(const cp_platform *platform, cp_error *err)
{
    const cp_yaml *root = cp_yaml_root(platform->record->layers[0].document);
    for (size_t i = 0; i < CP_KEY_COUNT; i++) {
        const cp_key *key = &cp_keys[i];
        if (is_stated(&platform->record->origins[i]) || cp_key_default(key, &platform->hardware))
            continue;
        const cp_yaml *section = cp_yaml_find(root, key->section);
        return cp_fail(err, CP_ERR_INPUT, "%s:%zu: %s: missing; expected %s", root->file,
                       section ? section->line : root->line, key->name, key->help);
    }
    return CP_OK;
}

static cp_status blame(const cp_platform *platform, size_t index, cp_error *err)
{
    const cp_yaml *node = platform->record->origins[index].node;
    if (node)
        return cp_yaml_fail_at(node, err);
    return cp_fail_at_override(platform, cp_keys[index].name, CP_ERR_INPUT, err);
}

/* A tuner's keys mean nothing without its name: an omission, unless the name was set to none. */
static cp_status settle_tuner(cp_platform *platform, cp_error *err)
{
    size_t name = index_of("vendor_tuner.name");
    cp_origin *origins = platform->record->origins;
    if (*platform->hardware.vendor_tuner.name)
        return CP_OK;
    for (size_t i = name + 1; i < CP_KEY_COUNT; i++) {
        if (strcmp(cp_keys[i].section, cp_keys[name].section) != 0 || !is_stated(&origins[i]))
            continue;
        if (!is_stated(&origins[name]) || (origins[i].overridden && !origins[name].overridden)) {
            cp_error_set(err, "expected vendor_tuner.name as well");
            return blame(platform, i, err);
        }
        origins[i] = (cp_origin){.node = NULL};
    }
    return CP_OK;
}

/* How bad a fault is means nothing without its place: an omission, unless that was set to none. */
static cp_status check_faults(const cp_platform *platform, cp_error *err)
{
    static const char *const pairs[][2] = {{"faults.slow_nic_share", "faults.slow_nic"},
                                           {"faults.degraded_link_share", "faults.degraded_link"},
                                           {"faults.straggler_delay", "faults.straggler"}};
    const cp_origin *origins = platform->record->origins;
    for (size_t i = 0; i < CP_COUNT(pairs); i++) {
        if (is_stated(&origins[index_of(pairs[i][0])]) &&
            !is_stated(&origins[index_of(pairs[i][1])])) {
            cp_error_set(err, "expected %s as well, to say which", pairs[i][1]);
            return blame(platform, index_of(pairs[i][0]), err);
        }
    }
    return CP_OK;
}

/* A variant keeps the rules of its base, unless an override names others. */
static cp_status load_tuners(cp_platform *platform, cp_error *err)
{
    const cp_platform_record *record = platform->record;
    size_t rules = index_of("vendor_tuner.rules");

    if (record->shares_layers && !record->origins[rules].overridden &&
        !record->origins[index_of("vendor_tuner.name")].overridden)
        return CP_OK;
    cp_status status = cp_tuners_load(platform, err);
    return status == CP_ERR_INPUT ? blame(platform, rules, err) : status;
}

cp_status cp_figures_finish(cp_platform *platform, cp_error *err)
{
    cp_origin *origins = platform->record->origins;
    cp_hardware *hardware = &platform->hardware;
    shrink_switches(platform, NULL);
    cp_status status = check_required(platform, err);
    if (status == CP_OK)
        status = settle_tuner(platform, err);
    if (status == CP_OK)
        status = check_faults(platform, err);
    if (status == CP_OK)
        status = fill_defaults(origins, hardware, err);
    if (status != CP_OK)
        return status;

    for (size_t i = 0; i < CP_KEY_COUNT; i++)
        if (!is_stated(&origins[i]))
            cp_key_show(&cp_keys[i], cp_key_default(&cp_keys[i], hardware), hardware,
                        origins[i].value);
    const char *blamed = "";
    if (cp_hardware_check(hardware, &blamed, err) != CP_OK)
        return blame(platform, index_of(blamed), err);
    return load_tuners(platform, err);
}

bool cp_platform_figure(const cp_platform *platform, size_t index, cp_figure *figure)
{
    if (index >= CP_KEY_COUNT)
        return false;
    const cp_key *key = &cp_keys[index];
    const cp_origin *origin = &platform->record->origins[index];
    *figure = (cp_figure){.key = key->name,
                          .value = origin->value,
                          .source = key->why,
                          .help = key->help,
                          .assumed = key->assumed,
                          .stated = is_stated(origin)};
    if (figure->stated) {
        figure->source = origin->source ? origin->source : "";
        figure->assumed = strncasecmp(figure->source, "assumed", strlen("assumed")) == 0;
    }
    return true;
}
