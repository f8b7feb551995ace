/* What the loader remembers of how a platform was put together. Private to hwdb/. */
#ifndef COLLPLAN_HWDB_LOADER_RECORD_H
#define COLLPLAN_HWDB_LOADER_RECORD_H

#include "base/embedded.h"
#include "base/yaml/yaml.h"
#include "hwdb/loader/keys.h"

#define CP_PLATFORM_FORMAT 1
#define CP_MAX_LAYERS 16
#define CP_MAX_PROFILES 64
#define CP_DATASHEET "datasheet"

/* One file in a chain of "extends". */
typedef struct {
    cp_yaml_document *document;
    cp_yaml_document *fitted;        /* a built-in's file in hwdb/profiles/, or NULL */
    const cp_embedded_file *builtin; /* or NULL */
    char *real_path;                 /* NULL for a built-in or a pipe */
    bool bare; /* it was opened by a file name that does not look like a path */
    char name[CP_NAME_SIZE];
    cp_hardware hardware; /* as this file and those below it describe it, with defaults */
} cp_layer;

/* Where one figure came from. */
typedef struct {
    char value[CP_VALUE_SIZE];
    const char *source;  /* NULL if none was given */
    const cp_yaml *node; /* where it was last stated; NULL if it is overridden */
    bool overridden;
} cp_origin;

struct cp_platform_record {
    const cp_profile_schema *schema;
    cp_layer layers[CP_MAX_LAYERS]; /* the platform's own file, then those that it extends */
    size_t layer_count;
    bool shares_layers; /* a variant borrows its base's layers, and does not close them */
    cp_origin origins[CP_KEY_COUNT];
    size_t profile_layers[CP_MAX_PROFILES]; /* which layer holds each profile */
    size_t profile_capacity;                /* room in the platform's array of profiles */
    cp_profile datasheet;
    const char *accelerator_class, *network_class; /* whose shared values the profiles hold */
    cp_vendor_tuner *tuners; /* the platform's, or NULL if a variant borrows its base's */
    size_t tuner_capacity;
};

/* layers.c: finding and parsing the files. */

/* Adds the layer for a built-in name, an alias or a path, and those that it extends. */
cp_status cp_layers_open(cp_platform_record *record, const char *name, cp_error *err);

/* Does what cp_layers_open() does, but reads text as if the file at path held it. */
cp_status cp_layers_open_text(cp_platform_record *record, const char *path, const char *text,
                              cp_error *err);
void cp_layers_close(cp_platform_record *record);

/* Tells whether path leads to the file of one of the layers. */
bool cp_layers_include_file(const cp_platform_record *record, const char *path);

/* Writes the file name in path, less its extension, in CP_NAME_SIZE bytes. */
void cp_path_stem(const char *path, char *stem);

/* Returns the absolute path, free of links, of a file that need not exist. The result is NULL if
 * its folder does not exist. The caller frees it. */
char *cp_path_real(const char *path);

/* figures.c: the hardware. */

/* Lays the figures and sources of one file over the platform's. */
cp_status cp_figures_read(cp_platform *platform, cp_layer *layer, cp_error *err);
cp_status cp_figures_override(cp_platform *platform, const char *key, const char *text,
                              cp_error *err);

/* Fills in the defaults and checks the whole. */
cp_status cp_figures_finish(cp_platform *platform, cp_error *err);

/* vendor_tuner.c: loads the rules that the hardware names. */
cp_status cp_tuners_load(cp_platform *platform, cp_error *err);

/* platform.c: putting a platform together. */

/* Splits "KEY=VALUE". key has 2 * CP_NAME_SIZE bytes, and *value points into assignment. */
cp_status cp_override_split(const char *origin, const char *assignment, char *key,
                            const char **value, cp_error *err);

/* Puts the overrides' origin and the key before the message in err, and returns status. */
static inline cp_status cp_fail_at_override(const cp_platform *platform, const char *key,
                                            cp_status status, cp_error *err)
{
    const char *origin = platform->override_origin;

    return cp_fail_at(err, status, "%s%s%s", origin, *origin ? " " : "", key);
}

/* Does what cp_platform_load() does, but reads text as if the file at path held it. */
cp_status cp_platform_parse(const char *path, const char *text, const cp_profile_schema *schema,
                            cp_platform **platform, cp_error *err);

#endif
