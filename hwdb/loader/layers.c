/* Follows "extends" from a platform's own file down to the one that stands alone. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "hwdb/loader/builtin.h"
#include "hwdb/loader/record.h"

void cp_path_stem(const char *path, char *stem)
{
    const char *start = cp_base_name(path);
    const char *dot = strrchr(start, '.');
    size_t length = dot && dot != start ? (size_t)(dot - start) : strlen(start);
    snprintf(stem, CP_NAME_SIZE, "%.*s", (int)length, start);
}

static bool looks_like_path(const char *name)
{
    return strchr(name, '/') || strcmp(name, "-") == 0 || cp_is_yaml_name(name);
}

static bool is_file(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && !S_ISDIR(about.st_mode);
}

/* Writes in PATH_MAX bytes the path that name means inside child, which may be NULL. */
static cp_status resolve(const char *name, const cp_layer *child, char *path, cp_error *err)
{
    const char *from = child && child->real_path && *name != '/' ? child->real_path : "";
    if (snprintf(path, PATH_MAX, "%.*s%s", cp_folder_length(from), from, name) >= PATH_MAX)
        return cp_fail(err, CP_ERR_INPUT, "the path '%.60s...' is too long", name);
    return CP_OK;
}

/* Decides what name stands for: layer->builtin, or else path. */
static cp_status find(const char *name, const cp_layer *child, cp_layer *layer, char *path,
                      cp_error *err)
{
    cp_status status = resolve(name, child, path, err);
    if (status != CP_OK)
        return status;
    if (!looks_like_path(name)) {
        status = cp_builtin_find(name, &layer->builtin, err);
        if (status != CP_ERR_INPUT || !is_file(path))
            return status;
        layer->bare = true;
    }
    if (child && !is_file(path))
        return cp_fail(err, CP_ERR_INPUT, "there is no file '%s'", path);
    layer->real_path = strcmp(path, "-") == 0 ? NULL : realpath(path, NULL);
    return CP_OK;
}

static cp_status parse_embedded(const cp_embedded_file *file, const char *prefix,
                                cp_yaml_document **document, cp_error *err)
{
    char name[2 * CP_NAME_SIZE];
    snprintf(name, sizeof name, "built-in %s%s", prefix, file->name);
    return cp_yaml_parse(name, file->text, file->length, document, err);
}

static cp_status parse(cp_layer *layer, const char *path, cp_error *err)
{
    if (!layer->builtin) {
        cp_path_stem(path, layer->name);
        return cp_yaml_load(path, &layer->document, err);
    }
    const cp_embedded_file *profiles = cp_builtin_profiles_of(layer->builtin);
    snprintf(layer->name, sizeof layer->name, "%s", layer->builtin->name);
    cp_status status = parse_embedded(layer->builtin, "", &layer->document, err);
    if (status == CP_OK && profiles)
        status = parse_embedded(profiles, "profiles of ", &layer->fitted, err);
    return status;
}

static bool same_file(const cp_layer *a, const cp_layer *b)
{
    if (a->builtin)
        return a->builtin == b->builtin;
    return a->real_path && b->real_path && strcmp(a->real_path, b->real_path) == 0;
}

static cp_status refuse_cycle(const cp_platform_record *record, cp_error *err)
{
    size_t last = record->layer_count - 1;
    for (size_t first = 0; first < last; first++) {
        if (!same_file(&record->layers[first], &record->layers[last]))
            continue;
        char chain[CP_MAX_LAYERS * (CP_NAME_SIZE + 4)] = "";
        size_t used = 0;
        for (size_t i = first; i < last; i++)
            used += (size_t)snprintf(chain + used, sizeof chain - used, "%s -> ",
                                     record->layers[i].name);
        return cp_fail(err, CP_ERR_INPUT, "a cycle: %s%s", chain, record->layers[first].name);
    }
    return CP_OK;
}

/* The format is checked before anything that a newer one might have changed. */
static cp_status read_header(const cp_layer *layer, const cp_yaml **extends, cp_error *err)
{
    const cp_yaml *root = cp_yaml_root(layer->document);
    int format = CP_PLATFORM_FORMAT;
    *extends = cp_yaml_find(root, "extends");
    cp_status status = cp_yaml_expect(root, CP_YAML_MAP, err);
    if (status == CP_OK)
        status = cp_yaml_version(cp_yaml_find(root, "format"), CP_PLATFORM_FORMAT, &format, err);
    return status == CP_OK ? cp_yaml_expect(*extends, CP_YAML_SCALAR, err) : status;
}

static cp_status open_parents(cp_platform_record *record, cp_error *err)
{
    for (;;) {
        const cp_layer *child = &record->layers[record->layer_count - 1];
        const cp_yaml *extends = NULL;
        cp_status status = read_header(child, &extends, err);
        if (status != CP_OK || !extends)
            return status;
        if (record->layer_count == CP_MAX_LAYERS)
            return cp_yaml_fail(extends, err, "a chain of more than %d files", CP_MAX_LAYERS);

        cp_layer *layer = &record->layers[record->layer_count++];
        char path[PATH_MAX];
        if (find(extends->text, child, layer, path, err) != CP_OK ||
            refuse_cycle(record, err) != CP_OK)
            return cp_yaml_fail_at(extends, err);
        status = parse(layer, path, err);
        if (status != CP_OK)
            return status;
    }
}

cp_status cp_layers_open(cp_platform_record *record, const char *name, cp_error *err)
{
    cp_layer *layer = &record->layers[record->layer_count++];
    char path[PATH_MAX];
    cp_status status = find(name, NULL, layer, path, err);
    if (status == CP_OK)
        status = parse(layer, path, err);
    return status == CP_OK ? open_parents(record, err) : status;
}

char *cp_path_real(const char *path)
{
    char *real = strcmp(path, "-") == 0 ? NULL : realpath(path, NULL);
    if (real)
        return real;
    char text[PATH_MAX];
    const char *name = cp_base_name(path);
    snprintf(text, sizeof text, "%.*s.", (int)(name - path), path);
    char *folder = realpath(text, NULL);
    if (!folder)
        return NULL;
    snprintf(text, sizeof text, "%s/%s", folder[1] ? folder : "", name);
    free(folder);
    return strdup(text);
}

cp_status cp_layers_open_text(cp_platform_record *record, const char *path, const char *text,
                              cp_error *err)
{
    cp_layer *layer = &record->layers[record->layer_count++];
    cp_path_stem(path, layer->name);
    layer->real_path = cp_path_real(path);
    cp_status status = cp_yaml_parse(path, text, strlen(text), &layer->document, err);
    return status == CP_OK ? open_parents(record, err) : status;
}

static bool leads_to(const char *path, const char *other)
{
    struct stat a;
    struct stat b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* This runs for every row of a file, so a plain name must not reach the file system. */
bool cp_layers_include_file(const cp_platform_record *record, const char *path)
{
    for (const cp_layer *at = record->layers; at < record->layers + record->layer_count; at++)
        if (at->real_path && (at->bare || looks_like_path(path)) && leads_to(path, at->real_path))
            return true;
    return false;
}

void cp_layers_close(cp_platform_record *record)
{
    for (size_t i = 0; i < record->layer_count; i++) {
        cp_yaml_free(record->layers[i].document);
        cp_yaml_free(record->layers[i].fitted);
        free(record->layers[i].real_path);
    }
}
