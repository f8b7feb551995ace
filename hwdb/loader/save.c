/* Writes a platform file by editing the text that the platform was read from. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memstream.h"
#include "base/phrase.h"
#include "base/yaml/edit.h"
#include "hwdb/loader/profile_yaml.h"
#include "hwdb/loader/record.h"

#define PATH(...) ((const char *const[]){__VA_ARGS__, NULL})

static cp_status start_from_builtin(const cp_platform *platform, const char *path,
                                    cp_yaml_document **document, cp_error *err)
{
    char text[2 * CP_NAME_SIZE];
    int length = snprintf(text, sizeof text, "format: %d\n", CP_PLATFORM_FORMAT);
    cp_status status = cp_yaml_parse(path, text, (size_t)length, document, err);

    cp_path_stem(strcmp(path, "-") == 0 ? "calibrated" : path, text);
    if (status == CP_OK)
        status = cp_yaml_set_text(document, PATH("name"), text, err);
    if (status == CP_OK)
        status = cp_yaml_set_text(document, PATH("extends"),
                                  platform->record->layers[0].builtin->name, err);
    return status;
}

/* Writes in PATH_MAX bytes the way from the folder of one absolute path to another. */
static void relative_path(const char *from, const char *to, char *way)
{
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            shared = i + 1;
    size_t used = 0;
    for (const char *at = strchr(from + shared, '/'); at && used + 4 < PATH_MAX;
         at = strchr(at + 1, '/'))
        used += (size_t)snprintf(way + used, PATH_MAX - used, "../");
    snprintf(way + used, PATH_MAX - used, "%s%s", used ? "" : "./", to + shared);
}

static bool same_folder(const char *a, const char *b)
{
    size_t length = (size_t)(strrchr(a, '/') - a) + 1;
    return strncmp(a, b, length) == 0 && !strchr(b + length, '/');
}

/* Keeps a relative "extends" pointing at the same file from the copy's folder. */
static cp_status redirect_extends(const cp_platform_record *record, const char *path,
                                  cp_yaml_document **document, cp_error *err)
{
    const cp_yaml *extends = cp_yaml_find(cp_yaml_root(*document), "extends");
    const char *own = record->layers[0].real_path;
    const char *parent = record->layers[1].real_path;
    if (!extends || !parent || *extends->text == '/')
        return CP_OK;
    char *copy = cp_path_real(path);
    if (!copy)
        return cp_fail(err, CP_ERR_INPUT, "its folder does not exist");
    cp_status status = CP_OK;
    if (!own || !same_folder(own, copy)) {
        char way[PATH_MAX];
        relative_path(copy, parent, way);
        status = cp_yaml_set_text(document, PATH("extends"), way, err);
    }
    free(copy);
    return status;
}

static cp_status start_from_file(const cp_platform *platform, const char *path,
                                 cp_yaml_document **document, cp_error *err)
{
    const cp_yaml_document *own = platform->record->layers[0].document;
    const char *text = cp_yaml_source(own);
    cp_status status = cp_yaml_parse(cp_yaml_root(own)->file, text, strlen(text), document, err);
    return status == CP_OK ? redirect_extends(platform->record, path, document, err) : status;
}

static cp_status write_overrides(const cp_platform *platform, cp_yaml_document **document,
                                 cp_error *err)
{
    const cp_platform_record *record = platform->record;
    const char *given_by = *platform->override_origin ? platform->override_origin : "override";
    const cp_phrase source = cp_phrase_of("given to calibrate, by %s or a link test", given_by);
    cp_status status = CP_OK;
    for (size_t i = 0; i < CP_KEY_COUNT && status == CP_OK; i++) {
        const cp_key *key = &cp_keys[i];
        const cp_origin *origin = &record->origins[i];
        /* A figure that was set to what it already was keeps its source. But a derived default
         * must be pinned, since other overrides may move it. */
        bool same = cp_key_equal(key, &platform->hardware, &record->layers[0].hardware);
        if (!origin->overridden || (same && !key->derive))
            continue;
        const char *const *place = PATH(key->section, key->member);
        status = key->type == CP_KEY_TEXT ? cp_yaml_set_text(document, place, origin->value, err)
                                          : cp_yaml_set(document, place, origin->value, err);
        if (status == CP_OK && !same)
            status = cp_yaml_set_text(document, PATH("sources", key->name), source.text, err);
    }
    return status;
}

/* Returns the first of the profiles that are copied with the platform's own file, or NULL. */
static const cp_yaml *own_profiles(const cp_platform *platform)
{
    const cp_layer *own = &platform->record->layers[0];
    const cp_yaml *profiles = cp_yaml_find_nonblank(cp_yaml_root(own->document), "profiles");
    return profiles && !own->builtin ? profiles->first : NULL;
}

/* Overrides change the hardware under the file's profiles, and nothing else would show it. */
static cp_status mark_borrowed(const cp_platform *platform, cp_yaml_document **document,
                               cp_error *err)
{
    const cp_hardware *home = &platform->record->layers[0].hardware;
    cp_hardware seen = cp_hardware_as_fitted(&platform->hardware, home);
    if (cp_hardware_equal(&seen, home))
        return CP_OK;
    cp_status status = CP_OK;
    for (const cp_yaml *at = own_profiles(platform); at && status == CP_OK; at = at->next)
        status = cp_yaml_set(document, PATH("profiles", at->key, "borrowed"), "true", err);
    return status;
}

static cp_status write_default(const cp_platform *platform, const char *name, bool make_default,
                               cp_yaml_document **document, cp_error *err)
{
    const char *before = platform->profiles[platform->default_profile].name;
    const char *wanted = make_default ? name : before;
    const cp_yaml *stated = cp_yaml_find(cp_yaml_root(*document), "default_profile");
    const cp_yaml *first = own_profiles(platform);
    bool settled =
        stated ? cp_name_equal(stated->text, wanted) : first && cp_name_equal(first->key, wanted);
    return settled ? CP_OK : cp_yaml_set_text(document, PATH("default_profile"), wanted, err);
}

/* Closes the block, and makes it the document's entry at path. */
static cp_status set_block(cp_memstream *b, const char *const *path, cp_yaml_document **document,
                           cp_error *err)
{
    cp_status status = cp_memstream_close(b, CP_OK, err);
    if (status == CP_OK)
        status = cp_yaml_set(document, path, b->text, err);
    free(b->text);
    return status;
}

static cp_status write_profile(const cp_platform *platform, const cp_profile *profile,
                               cp_yaml_document **document, cp_error *err)
{
    const char *name = profile->name;
    for (const cp_yaml *at = own_profiles(platform); at; at = at->next)
        if (cp_name_equal(at->key, name))
            name = at->key;

    cp_memstream b;
    if (cp_memstream_open(&b, err) != CP_OK)
        return CP_ERR_FAILED;
    cp_profile_write(b.out, "", profile, platform->record->schema);
    return set_block(&b, PATH("profiles", name), document, err);
}

static cp_status verify(const cp_platform *platform, const char *path, const char *text,
                        cp_error *err)
{
    cp_platform *copy = NULL;
    cp_status status = cp_platform_parse(path, text, platform->record->schema, &copy, err);
    if (status != CP_OK)
        return cp_fail_at(err, status, "it would not load");
    if (!cp_hardware_equal(&copy->hardware, &platform->hardware))
        status = cp_fail(err, CP_ERR_FAILED, "it would describe other hardware");
    cp_platform_free(copy);
    return status;
}

/* Whether path is a file that defines the platform called name, rather than extending it. */
static bool defines(const char *path, const char *name)
{
    struct stat about;
    cp_yaml_document *document = NULL;
    cp_error ignored;
    if (strcmp(path, "-") == 0 || stat(path, &about) != 0 || !S_ISREG(about.st_mode) ||
        cp_yaml_load(path, &document, &ignored) != CP_OK)
        return false;
    const cp_yaml *own = cp_yaml_find_nonblank(cp_yaml_root(document), "name");
    const cp_yaml *parent = cp_yaml_find(cp_yaml_root(document), "extends");
    bool found =
        own && cp_name_equal(own->text, name) && !(parent && cp_name_equal(parent->text, name));
    cp_yaml_free(document);
    return found;
}

/* A built-in's source must not become a file that extends that built-in: its figures would be lost,
 * and the next build would embed a cycle. */
static cp_status refuse_builtin_source(const cp_platform *platform, const char *path, cp_error *err)
{
    const cp_platform_record *record = platform->record;
    for (size_t i = 0; i < record->layer_count; i++)
        if (record->layers[i].builtin && defines(path, record->layers[i].name))
            return cp_fail(err, CP_ERR_INPUT,
                           "it defines %s, and would only extend the built-in of that name; give "
                           "it to %s to change it in place, or write another file",
                           record->layers[i].name,
                           platform->name_origin ? platform->name_origin : "the loader");
    return CP_OK;
}

/* Makes a document that describes the platform as it is, with its overrides. */
static cp_status start(const cp_platform *platform, const char *path, cp_yaml_document **document,
                       cp_error *err)
{
    cp_status status = refuse_builtin_source(platform, path, err);
    if (status == CP_OK)
        status = platform->record->layers[0].builtin
                     ? start_from_builtin(platform, path, document, err)
                     : start_from_file(platform, path, document, err);
    if (status == CP_OK)
        status = write_overrides(platform, document, err);
    return status == CP_OK ? mark_borrowed(platform, document, err) : status;
}

/* Writes the document unless status is a failure, and frees it. */
static cp_status finish(const cp_platform *platform, const char *path, cp_yaml_document *document,
                        cp_status status, cp_error *err)
{
    if (status == CP_OK)
        status = verify(platform, path, cp_yaml_source(document), err);
    if (status == CP_OK)
        status =
            cp_file_write(path, cp_yaml_source(document), strlen(cp_yaml_source(document)), err);
    else
        cp_error_locate(err, "%s was not written", path);
    cp_yaml_free(document);
    return status;
}

cp_status cp_platform_save(const cp_platform *platform, const cp_profile *profile,
                           bool make_default, const char *path, cp_error *err)
{
    cp_yaml_document *document = NULL;
    cp_status status = start(platform, path, &document, err);
    if (status == CP_OK)
        status = write_default(platform, profile->name, make_default, &document, err);
    if (status == CP_OK)
        status = write_profile(platform, profile, &document, err);
    return finish(platform, path, document, status, err);
}

cp_status cp_platform_save_set(const cp_platform *platform, const cp_profile_set_schema *schema,
                               const cp_profile_set *set, const cp_profile *profiles, size_t count,
                               const char *path, cp_error *err)
{
    cp_yaml_document *document = NULL;
    cp_memstream b;
    cp_status status = start(platform, path, &document, err);
    if (status == CP_OK)
        status = cp_memstream_open(&b, err);
    if (status == CP_OK) {
        cp_profile_set_write(b.out, platform, schema, set, profiles, count);
        status = set_block(&b, PATH(schema->section), &document, err);
    }
    return finish(platform, path, document, status, err);
}
