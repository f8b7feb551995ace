/* Typed values out of a YAML tree, with errors that say where. */
#include "base/yaml/yaml.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/names.h"
#include "base/units.h"

static size_t position(const cp_yaml *node)
{
    size_t index = 0;
    for (const cp_yaml *at = node->parent->first; at != node; at = at->next)
        index++;
    return index;
}

void cp_yaml_locate(const cp_yaml *node, cp_error *err)
{
    const cp_yaml *steps[CP_YAML_MAX_DEPTH];
    size_t count = 0;
    for (const cp_yaml *at = node; at->parent && count < CP_COUNT(steps); at = at->parent)
        steps[count++] = at;

    char path[256] = "";
    while (count > 0) {
        const cp_yaml *step = steps[--count];
        size_t used = strlen(path);
        if (step->key)
            snprintf(path + used, sizeof path - used, "%s%s", used ? "." : "", step->key);
        else
            snprintf(path + used, sizeof path - used, "[%zu]", position(step));
    }
    cp_error_locate(err, "%s:%zu%s%s", node->file, node->line, *path ? ": " : "", path);
}

const cp_yaml *cp_yaml_find(const cp_yaml *map, const char *key)
{
    if (!map || map->kind != CP_YAML_MAP)
        return NULL;
    for (const cp_yaml *node = map->first; node; node = node->next)
        if (strcmp(node->key, key) == 0)
            return node;
    return NULL;
}

const cp_yaml *cp_yaml_find_nonblank(const cp_yaml *map, const char *key)
{
    const cp_yaml *node = cp_yaml_find(map, key);
    return node && node->kind != CP_YAML_NULL ? node : NULL;
}

cp_status cp_yaml_require(const cp_yaml *map, const char *key, const cp_yaml **node, cp_error *err)
{
    cp_status status = cp_yaml_expect(map, CP_YAML_MAP, err);
    if (status != CP_OK)
        return status;
    const cp_yaml *found = cp_yaml_find(map, key);
    if (!found)
        return cp_yaml_fail(map, err, "missing key '%s'", key);
    *node = found;
    return CP_OK;
}

cp_status cp_yaml_expect(const cp_yaml *node, cp_yaml_kind kind, cp_error *err)
{
    static const char *const kinds[] = {"nothing", "a single value", "a list",
                                        "a map of 'key: value'"};
    if (!node || node->kind == kind || (node->kind == CP_YAML_NULL && kind != CP_YAML_SCALAR))
        return CP_OK;
    if (node->kind == CP_YAML_SCALAR)
        return cp_yaml_fail(node, err, "expected %s, found '%.60s'", kinds[kind], node->text);
    return cp_yaml_fail(node, err, "expected %s, found %s", kinds[kind], kinds[node->kind]);
}

cp_status cp_yaml_keys(const cp_yaml *map, const char *const *keys, size_t count, cp_error *err)
{
    cp_status status = cp_yaml_expect(map, CP_YAML_MAP, err);
    if (!map || status != CP_OK)
        return status;
    for (const cp_yaml *node = map->first; node; node = node->next) {
        size_t index = 0;
        while (index < count && strcmp(keys[index], node->key) != 0)
            index++;
        if (index < count)
            continue;
        /* Unlike other names, a key has one spelling. */
        if (cp_parse_name(node->key, "key", keys, count, &index, err) == CP_OK)
            cp_error_set(err, "unknown key '%s'; did you mean '%s'?", node->key, keys[index]);
        return cp_yaml_fail_at(node, err);
    }
    return CP_OK;
}

cp_status cp_yaml_copy(const cp_yaml *node, char *buffer, size_t size, cp_error *err)
{
    cp_status status = cp_yaml_expect(node, CP_YAML_SCALAR, err);
    if (!node || status != CP_OK)
        return status;
    size_t length = strlen(node->text);
    if (length >= size)
        return cp_yaml_fail(node, err, "expected at most %zu bytes, found %zu", size - 1, length);
    memcpy(buffer, node->text, length + 1);
    return CP_OK;
}

static bool is_scalar(const cp_yaml *node)
{
    return node && node->kind == CP_YAML_SCALAR;
}

static cp_status located(const cp_yaml *node, cp_status status, cp_error *err)
{
    if (status != CP_OK)
        cp_yaml_locate(node, err);
    return status;
}

cp_status cp_yaml_name(const cp_yaml *node, const char *what, const char *const *names,
                       size_t count, size_t *index, cp_error *err)
{
    if (!is_scalar(node))
        return cp_yaml_expect(node, CP_YAML_SCALAR, err);
    return located(node, cp_parse_name(node->text, what, names, count, index, err), err);
}

cp_status cp_yaml_bool(const cp_yaml *node, bool *value, cp_error *err)
{
    if (!is_scalar(node))
        return cp_yaml_expect(node, CP_YAML_SCALAR, err);
    return located(node, cp_parse_bool(node->text, value, err), err);
}

cp_status cp_yaml_int(const cp_yaml *node, int min, int max, int *value, cp_error *err)
{
    if (!is_scalar(node))
        return cp_yaml_expect(node, CP_YAML_SCALAR, err);
    return located(node, cp_parse_int(node->text, min, max, value, err), err);
}

cp_status cp_yaml_number(const cp_yaml *node, double *value, cp_error *err)
{
    if (!is_scalar(node))
        return cp_yaml_expect(node, CP_YAML_SCALAR, err);
    return located(node, cp_parse_number(node->text, value, err), err);
}

cp_status cp_yaml_size(const cp_yaml *node, uint64_t *bytes, cp_error *err)
{
    if (!is_scalar(node))
        return cp_yaml_expect(node, CP_YAML_SCALAR, err);
    return located(node, cp_parse_size(node->text, bytes, err), err);
}

cp_status cp_yaml_version(const cp_yaml *node, int newest, int *version, cp_error *err)
{
    int found = 0;
    cp_status status = cp_yaml_int(node, 1, INT_MAX, &found, err);
    if (!node || status != CP_OK)
        return status;
    if (cp_refuse_newer(node->text, newest, err) != CP_OK)
        return cp_yaml_fail_at(node, err);
    *version = found;
    return CP_OK;
}

bool cp_is_yaml_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && (cp_name_equal(dot, ".yaml") || cp_name_equal(dot, ".yml"));
}
