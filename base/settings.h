/* The registry of settings: each has a name, a type, a default and help, declared in one row of
 * settings_list.c. A flag beats the environment, which beats the config file, which beats the
 * default. */
#ifndef COLLPLAN_BASE_SETTINGS_H
#define COLLPLAN_BASE_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

#define CP_SETTING_PREFIX "COLLPLAN_"
#define CP_SETTING_MAX_VALUE 4095
#define CP_SETTINGS_MAX_FILE ((size_t)1 << 16)

typedef enum {
    CP_SETTING_TABLE,
    CP_SETTING_PLATFORM,
    CP_SETTING_NEXT_TUNER,
    CP_SETTING_DEFER_ON_ERROR,
    CP_SETTING_CONFIG,
    CP_SETTING_FORMAT,
    CP_SETTING_RULES,
    CP_SETTING_FABRIC_INTERFACES,
    CP_SETTING_FABRIC_TRANSFER,
    CP_SETTING_FABRIC_EAGER_LIMIT,
    CP_SETTING_FABRIC_STRIPE_SIZE,
    CP_SETTING_FABRIC_CHUNK_SIZE,
    CP_SETTING_FABRIC_LOW_LATENCY,
    CP_SETTING_FABRIC_GPUDIRECT,
    CP_SETTING_FABRIC_DMABUF,
    CP_SETTING_PROFILER,
    CP_SETTING_PROFILER_EVERY,
    CP_SETTING_PROFILER_JSON,
    CP_SETTING_PROFILER_TRACE,
    CP_SETTING_MODULES,
    CP_SETTING_COUNT
} cp_setting_id;

typedef enum {
    CP_TYPE_TEXT,
    CP_TYPE_BOOL,
    CP_TYPE_INT,
    CP_TYPE_SIZE,
    CP_TYPE_CHOICE
} cp_setting_type;

typedef struct {
    const char *name; /* the environment variable */
    cp_setting_type type;
    const char *initial; /* the default, as a user would write it; "" only for text */
    const char *help;
    const char *option;         /* the option that also sets it, such as "format", or NULL */
    const char *const *choices; /* for CP_TYPE_CHOICE; ends in NULL */
    int min, max;               /* for CP_TYPE_INT */
    bool plugin;                /* the tuner plugin reads it */
    bool environment_only;      /* a config file may not set it */
} cp_setting;

const cp_setting *cp_setting_at(cp_setting_id id);

/* The sources of a value are listed from the weakest to the strongest. */
typedef enum {
    CP_FROM_DEFAULT,
    CP_FROM_LAYER, /* a default that a layer above has changed */
    CP_FROM_FILE,
    CP_FROM_ENVIRONMENT,
    CP_FROM_FLAG
} cp_setting_source;

typedef enum {
    CP_SETTINGS_PROGRAM, /* the config file, then the environment */
    CP_SETTINGS_PLUGIN   /* the plugin's own variables, and no file */
} cp_settings_mode;

typedef struct cp_settings cp_settings;

/* environment is a list of "NAME=VALUE" that ends in NULL, or NULL for the process's own. An empty
 * variable counts as unset; a malformed value is an error. On CP_OK the caller owns *settings,
 * which borrows nothing. Threads may read it at once. */
cp_status cp_settings_load(cp_settings_mode mode, const char *const *environment,
                           cp_settings **settings, cp_error *err);
void cp_settings_free(cp_settings *settings);

/* Checks text, and takes it unless a stronger source has set the value. So CP_FROM_LAYER changes a
 * default without beating the user. origin is what `collplan vars` and errors call the source. NULL
 * text changes nothing. */
cp_status cp_settings_set(cp_settings *settings, cp_setting_id id, cp_setting_source source,
                          const char *origin, const char *text, cp_error *err);

/* Returns a value of any type as text, never NULL. A choice has its declared spelling. */
const char *cp_settings_text(const cp_settings *settings, cp_setting_id id);
bool cp_settings_bool(const cp_settings *settings, cp_setting_id id);
int cp_settings_int(const cp_settings *settings, cp_setting_id id); /* or a choice's index */
uint64_t cp_settings_size(const cp_settings *settings, cp_setting_id id);

cp_setting_source cp_settings_source(const cp_settings *settings, cp_setting_id id);
/* Returns "default", "environment", "FILE:LINE", or the origin given to cp_settings_set(). */
const char *cp_settings_origin(const cp_settings *settings, cp_setting_id id);

/* Walks the COLLPLAN_ variables that are not declared: start with *cursor at 0. While it returns
 * true, warning names one of them and the nearest setting. */
bool cp_settings_next_unknown(const char *const *environment, size_t *cursor, cp_error *warning);

#endif
