#include "base/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/lines.h"
#include "base/names.h"
#include "base/units.h"

#define PREFIX_LENGTH (sizeof CP_SETTING_PREFIX - 1)
#define MAX_PATH (CP_SETTING_MAX_VALUE + 1)

extern char **environ;

typedef struct {
    char *text, *origin;
    int64_t number;
    cp_setting_source source;
} value;

struct cp_settings {
    value values[CP_SETTING_COUNT];
};

/* A choice also changes *text, to its declared spelling. */
static cp_status parse(const cp_setting *setting, const char **text, int64_t *number, cp_error *err)
{
    cp_status status = CP_OK;
    bool truth = false;
    int integer = 0;
    uint64_t bytes = 0;
    size_t index = 0, count = 0;

    if (strlen(*text) > CP_SETTING_MAX_VALUE)
        return cp_fail(err, CP_ERR_INPUT, "expected at most %d characters", CP_SETTING_MAX_VALUE);
    switch (setting->type) {
    case CP_TYPE_TEXT:
        break;
    case CP_TYPE_BOOL:
        status = cp_parse_bool(*text, &truth, err);
        *number = truth;
        break;
    case CP_TYPE_INT:
        status = cp_parse_int(*text, setting->min, setting->max, &integer, err);
        *number = integer;
        break;
    case CP_TYPE_SIZE:
        status = cp_parse_size(*text, &bytes, err);
        *number = (int64_t)bytes;
        break;
    case CP_TYPE_CHOICE:
        while (setting->choices[count])
            count++;
        status = cp_parse_name(*text, "value", setting->choices, count, &index, err);
        *number = (int64_t)index;
        *text = setting->choices[index];
        break;
    }
    return status;
}

cp_status cp_settings_set(cp_settings *settings, cp_setting_id id, cp_setting_source source,
                          const char *origin, const char *text, cp_error *err)
{
    const cp_setting *setting = cp_setting_at(id);
    value *old = &settings->values[id];
    int64_t number = 0;

    if (!text)
        return CP_OK;
    if (parse(setting, &text, &number, err) != CP_OK)
        return source == CP_FROM_FLAG
                   ? cp_fail_at(err, CP_ERR_INPUT, "%s", origin)
                   : cp_fail_at(err, CP_ERR_INPUT, "%s: %s", origin, setting->name);
    if (source < old->source)
        return CP_OK;

    value fresh = {strdup(text), strdup(origin), number, source};
    if (!fresh.text || !fresh.origin) {
        free(fresh.text);
        free(fresh.origin);
        return cp_out_of_memory(err);
    }
    free(old->text);
    free(old->origin);
    *old = fresh;
    return CP_OK;
}

static const char *const *or_own(const char *const *environment)
{
    static const char *const empty[] = {NULL};

    if (environment)
        return environment;
    return environ ? (const char *const *)environ : empty;
}

/* The text after "name=" in entry, or NULL. */
static const char *value_in(const char *entry, const char *name)
{
    size_t length = strlen(name);

    return strncmp(entry, name, length) == 0 && entry[length] == '=' ? entry + length + 1 : NULL;
}

static const char *variable(const char *const *environment, const char *name)
{
    for (; *environment; environment++) {
        const char *text = value_in(*environment, name);

        if (text)
            return *text ? text : NULL;
    }
    return NULL;
}

/* The prefix is left out of the comparison, because every name has it. */
static const char *nearest_name(const char *text)
{
    const char *stems[CP_SETTING_COUNT];

    for (cp_setting_id id = 0; id < CP_SETTING_COUNT; id++)
        stems[id] = cp_setting_at(id)->name + PREFIX_LENGTH;
    if (strncmp(text, CP_SETTING_PREFIX, PREFIX_LENGTH) == 0)
        text += PREFIX_LENGTH;
    return cp_name_nearest(text, stems, CP_SETTING_COUNT) - PREFIX_LENGTH;
}

static char *trim(char *text)
{
    text += strspn(text, " \t");
    for (size_t n = strlen(text); n > 0 && (text[n - 1] == ' ' || text[n - 1] == '\t'); n--)
        text[n - 1] = '\0';
    return text;
}

/* Takes off one pair of quotes, or else a comment that follows a blank. */
static char *bare_value(char *text)
{
    char *start = text + strspn(text, " \t");
    char *close = *start == '"' || *start == '\'' ? strchr(start + 1, *start) : NULL;

    if (close) {
        const char *rest = trim(close + 1);

        if (!*rest || *rest == '#') {
            *close = '\0';
            return start + 1;
        }
    }
    for (char *c = text; *c; c++)
        if ((*c == ' ' || *c == '\t') && c[1] == '#')
            c[1] = '\0';
    return trim(text);
}

static cp_status read_line(cp_settings *settings, char *line, const char *origin,
                           bool seen[CP_SETTING_COUNT], cp_error *err)
{
    char *equals = strchr(line, '=');
    cp_setting_id id = 0;

    if (!equals)
        return cp_fail(err, CP_ERR_INPUT, "%s: expected NAME=VALUE, got '%.80s'", origin, line);
    *equals = '\0';

    const char *name = trim(line), *text = bare_value(equals + 1);
    if (strcmp(name, "format") == 0 && strcmp(text, "1") == 0)
        return CP_OK;
    if (strcmp(name, "format") == 0 && cp_refuse_newer(text, 1, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "%s: format", origin);
    while (id < CP_SETTING_COUNT && strcmp(cp_setting_at(id)->name, name) != 0)
        id++;
    if (id == CP_SETTING_COUNT)
        return cp_fail(err, CP_ERR_INPUT, "%s: unknown setting '%.80s'; did you mean %s?", origin,
                       name, nearest_name(name));
    if (cp_setting_at(id)->environment_only)
        return cp_fail(err, CP_ERR_INPUT, "%s: %s is read from the environment only", origin, name);
    if (seen[id])
        return cp_fail(err, CP_ERR_INPUT, "%s: %s is set twice", origin, name);
    seen[id] = true;
    return cp_settings_set(settings, id, CP_FROM_FILE, origin, *text ? text : NULL, err);
}

static cp_status read_file(cp_settings *settings, const char *path, cp_error *err)
{
    bool seen[CP_SETTING_COUNT] = {false};
    char origin[MAX_PATH + 32];
    cp_lines *lines = NULL;
    char *line = NULL;
    size_t length = 0, total = 0;
    cp_status status = cp_lines_open(path, 2 * (size_t)MAX_PATH, &lines, err);

    if (status != CP_OK)
        return cp_fail_at(err, status, "config file");
    while (status == CP_OK && (status = cp_lines_next(lines, &line, &length, err)) == CP_OK &&
           line) {
        (void)snprintf(origin, sizeof origin, "%s:%zu", path, cp_lines_number(lines));
        total += length + 1;
        line = trim(line);
        if (total > CP_SETTINGS_MAX_FILE)
            status = cp_fail(err, CP_ERR_INPUT, "%s: a config file may hold at most %s", origin,
                             cp_format_size(CP_SETTINGS_MAX_FILE).text);
        else if (*line && *line != '#')
            status = read_line(settings, line, origin, seen, err);
    }
    cp_lines_close(lines);
    return status;
}

/* A file that was named must exist; the usual one need not. */
static cp_status read_config(cp_settings *settings, const char *const *environment, cp_error *err)
{
    const char *named = cp_settings_text(settings, CP_SETTING_CONFIG);
    const char *xdg = variable(environment, "XDG_CONFIG_HOME");
    const char *home = variable(environment, "HOME");
    char path[MAX_PATH];

    if (*named)
        return read_file(settings, named, err);
    if (!xdg && !home)
        return CP_OK;

    int length = snprintf(path, sizeof path, "%s%s/collplan/config", xdg ? xdg : home,
                          xdg ? "" : "/.config");
    if (length < 0 || (size_t)length >= sizeof path || access(path, F_OK) != 0)
        return CP_OK;

    cp_status status =
        cp_settings_set(settings, CP_SETTING_CONFIG, CP_FROM_DEFAULT, "default", path, err);
    return status == CP_OK ? read_file(settings, path, err) : status;
}

cp_status cp_settings_load(cp_settings_mode mode, const char *const *environment,
                           cp_settings **settings, cp_error *err)
{
    cp_settings *loaded = calloc(1, sizeof *loaded);
    cp_status status = CP_OK;

    if (!loaded)
        return cp_out_of_memory(err);
    environment = or_own(environment);
    for (cp_setting_id id = 0; status == CP_OK && id < CP_SETTING_COUNT; id++) {
        const cp_setting *setting = cp_setting_at(id);

        status = cp_settings_set(loaded, id, CP_FROM_DEFAULT, "default", setting->initial, err);
        if (status == CP_OK && (mode == CP_SETTINGS_PROGRAM || setting->plugin))
            status = cp_settings_set(loaded, id, CP_FROM_ENVIRONMENT, "environment",
                                     variable(environment, setting->name), err);
    }
    if (status == CP_OK && mode == CP_SETTINGS_PROGRAM)
        status = read_config(loaded, environment, err);
    if (status != CP_OK) {
        cp_settings_free(loaded);
        return status;
    }
    *settings = loaded;
    return CP_OK;
}

void cp_settings_free(cp_settings *settings)
{
    for (size_t i = 0; settings && i < CP_SETTING_COUNT; i++) {
        free(settings->values[i].text);
        free(settings->values[i].origin);
    }
    free(settings);
}

const char *cp_settings_text(const cp_settings *settings, cp_setting_id id)
{
    return settings->values[id].text ? settings->values[id].text : "";
}

bool cp_settings_bool(const cp_settings *settings, cp_setting_id id)
{
    return settings->values[id].number != 0;
}

int cp_settings_int(const cp_settings *settings, cp_setting_id id)
{
    return (int)settings->values[id].number;
}

uint64_t cp_settings_size(const cp_settings *settings, cp_setting_id id)
{
    return (uint64_t)settings->values[id].number;
}

cp_setting_source cp_settings_source(const cp_settings *settings, cp_setting_id id)
{
    return settings->values[id].source;
}

const char *cp_settings_origin(const cp_settings *settings, cp_setting_id id)
{
    return settings->values[id].origin;
}

static bool is_unknown(const char *entry)
{
    if (strncmp(entry, CP_SETTING_PREFIX, PREFIX_LENGTH) != 0)
        return false;
    for (cp_setting_id id = 0; id < CP_SETTING_COUNT; id++)
        if (value_in(entry, cp_setting_at(id)->name))
            return false;
    return true;
}

bool cp_settings_next_unknown(const char *const *environment, size_t *cursor, cp_error *warning)
{
    char name[80];

    environment = or_own(environment);
    while (environment[*cursor] && !is_unknown(environment[*cursor]))
        ++*cursor;
    if (!environment[*cursor])
        return false;

    const char *entry = environment[(*cursor)++];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(entry, "="), entry);
    cp_error_set(warning, "%s is not a setting and is ignored; did you mean %s?", name,
                 nearest_name(name));
    return true;
}
