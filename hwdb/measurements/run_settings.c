#include "hwdb/run_settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/names.h"
#include "base/units.h"

#define SPACES " \t\r\n"
#define KEY_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-"
#define MAX_SETTINGS 64
#define MAX_COUNT 4096 /* NCCL takes more channels than it has as all that it has */

typedef enum {
    SIZE,
    COUNT,
    GPUS,
    GRAPH,
    REGISTER,
    NVLS
} value_kind;

typedef struct {
    const char *name;
    value_kind kind;
    int least;
    size_t offset; /* of an int */
} key;

#define AT(member) offsetof(cp_run_settings, member)

/* In the order of the canonical form. Of two names for one member, NCCL obeys the later. */
static const key keys[] = {
    {"NCCL_BUFFSIZE", SIZE, 4096, AT(buffer_size)},
    {"NCCL_P2P_NET_CHUNKSIZE", SIZE, 512, AT(p2p_net_chunk)},
    {"NCCL_P2P_NVL_CHUNKSIZE", SIZE, 512, AT(p2p_nvl_chunk)},
    {"NCCL_NVLS_CHUNKSIZE", SIZE, 512, AT(nvls_chunk)},
    {"NCCL_NVLSTREE_MAX_CHUNKSIZE", SIZE, 512, AT(nvls_tree_chunk)},
    {"NCCL_MIN_NRINGS", COUNT, 0, AT(min_channels)},
    {"NCCL_MAX_NRINGS", COUNT, 1, AT(max_channels)},
    {"NCCL_MIN_NCHANNELS", COUNT, 0, AT(min_channels)},
    {"NCCL_MAX_NCHANNELS", COUNT, 1, AT(max_channels)},
    {"NCCL_MIN_CTAS", COUNT, 0, AT(min_ctas)},
    {"NCCL_MAX_CTAS", COUNT, 1, AT(max_ctas)},
    {"NCCL_MIN_P2P_NCHANNELS", COUNT, 0, AT(min_p2p_channels)},
    {"NCCL_MAX_P2P_NCHANNELS", COUNT, 1, AT(max_p2p_channels)},
    {"NCCL_NCHANNELS_PER_NET_PEER", COUNT, 1, AT(net_peer_channels)},
    {"NCCL_NVLS_ENABLE", NVLS, 0, 0},
    {"NCCL_NVLS_NCHANNELS", COUNT, 1, AT(nvls_channels)},
    {"gpus_per_thread", GPUS, 1, 0},
    {"graph", GRAPH, 0, 0},
    {"register", REGISTER, 0, 0},
};

static const char *const registrations[] = {"none", "local", "symmetric"};

typedef struct {
    const key *key; /* NULL if it is not modelled */
    const char *name, *value;
    int number;
} setting;

/* The names and values point into words. */
typedef struct {
    cp_run_settings_text words;
    setting items[MAX_SETTINGS];
    size_t count;
} setting_list;

static const key *key_named(const char *name)
{
    for (const key *k = keys; k < keys + CP_COUNT(keys); k++)
        if (strcmp(name, k->name) == 0)
            return k;
    for (const key *k = keys; k < keys + CP_COUNT(keys); k++)
        if (cp_name_equal(name, k->name))
            return k;
    return NULL;
}

static cp_status read_size(setting *s, cp_error *err)
{
    uint64_t bytes = 0;

    if (cp_parse_size(s->value, &bytes, err) != CP_OK)
        return CP_ERR_INPUT;
    if (bytes < (uint64_t)s->key->least || bytes > CP_GIB)
        return cp_fail(err, CP_ERR_INPUT, "expected %d bytes to 1 GiB, got '%.80s'", s->key->least,
                       s->value);
    s->number = (int)bytes;
    return CP_OK;
}

/* nccl-tests' own values count too: -G is a number of launches, and -R is 0, 1 or 2. */
static cp_status read_value(setting *s, cp_error *err)
{
    const bool numeral = *s->value >= '0' && *s->value <= '9';
    size_t index = 0;
    bool on = false;

    if (s->key->kind == SIZE)
        return read_size(s, err);
    if (s->key->kind == REGISTER && !numeral) {
        if (cp_parse_name(s->value, "registration", registrations, CP_COUNT(registrations), &index,
                          err) != CP_OK)
            return CP_ERR_INPUT;
        s->number = (int)index;
        return CP_OK;
    }
    if (s->key->kind == GRAPH) {
        if (numeral ? cp_parse_int(s->value, 0, 1 << 30, &s->number, err) != CP_OK
                    : cp_parse_bool(s->value, &on, err) != CP_OK)
            return CP_ERR_INPUT;
        s->number = on || s->number > 0;
        return CP_OK;
    }
    return cp_parse_int(s->value, s->key->least,
                        s->key->kind == REGISTER || s->key->kind == NVLS ? 2 : MAX_COUNT,
                        &s->number, err);
}

static cp_status read_setting(char *word, setting *s, cp_error *err)
{
    const size_t length = strspn(word, KEY_CHARACTERS);

    if (length == 0 || word[length] != '=' || !word[length + 1])
        return cp_fail(err, CP_ERR_INPUT, "expected KEY=VALUE with spaces between, got '%.80s'",
                       word);
    word[length] = '\0';
    *s = (setting){.key = key_named(word), .name = word, .value = word + length + 1};
    if (!s->key)
        return CP_OK;
    s->name = s->key->name;
    return read_value(s, err) == CP_OK ? CP_OK : cp_fail_at(err, CP_ERR_INPUT, "%s", s->name);
}

static int compare(const setting *a, const setting *b)
{
    if (a->key && b->key)
        return (int)(a->key - b->key);
    return a->key || b->key ? (a->key ? -1 : 1) : strcmp(a->name, b->name);
}

static cp_status insert(setting_list *list, setting s, cp_error *err)
{
    size_t at = 0;

    while (at < list->count && compare(&list->items[at], &s) < 0)
        at++;

    setting *there = &list->items[at];
    if (at < list->count && compare(there, &s) == 0) {
        if (s.key ? there->number == s.number : strcmp(there->value, s.value) == 0)
            return CP_OK;
        return cp_fail(err, CP_ERR_INPUT,
                       "%.80s is both '%.80s' and '%.80s'; keep the one that ran", s.name,
                       there->value, s.value);
    }
    if (list->count == MAX_SETTINGS)
        return cp_fail(err, CP_ERR_INPUT, "more than the limit of %d settings", MAX_SETTINGS);
    memmove(there + 1, there, (list->count++ - at) * sizeof s);
    *there = s;
    return CP_OK;
}

static cp_status too_long(cp_error *err)
{
    return cp_fail(err, CP_ERR_INPUT, "longer than the limit of %zu characters",
                   sizeof(cp_run_settings_text) - 1);
}

/* Lists the settings in the canonical order. */
static cp_status read_list(const char *text, setting_list *list, cp_error *err)
{
    const size_t size = text ? strlen(text) + 1 : 1;
    char *rest = NULL;

    list->count = 0;
    if (size == 1)
        return CP_OK;
    if (size > sizeof list->words.text)
        return too_long(err);
    memcpy(list->words.text, text, size);
    for (char *word = strtok_r(list->words.text, SPACES, &rest); word;
         word = strtok_r(NULL, SPACES, &rest)) {
        setting s;

        if (read_setting(word, &s, err) != CP_OK || insert(list, s, err) != CP_OK)
            return CP_ERR_INPUT;
    }
    return CP_OK;
}

static void store(const setting *s, cp_run_settings *settings)
{
    if (s->key->kind == GPUS)
        settings->gpus_per_thread = s->number > 1 ? s->number : 0;
    else if (s->key->kind == GRAPH)
        settings->graph = s->number > 0;
    else if (s->key->kind == REGISTER)
        settings->registration = (cp_registration)s->number;
    else if (s->key->kind == NVLS)
        settings->nvls_off = s->number == 0;
    else
        memcpy((char *)settings + s->key->offset, &s->number, sizeof s->number);
}

cp_status cp_run_settings_parse(const char *text, cp_run_settings *settings, cp_error *err)
{
    setting_list list;

    if (read_list(text, &list, err) != CP_OK)
        return CP_ERR_INPUT;
    for (const setting *s = list.items; s < list.items + list.count; s++)
        if (s->key)
            store(s, settings);
    return CP_OK;
}

static bool says_nothing(const setting *s)
{
    return s->key && (s->key->kind == GPUS || s->key->kind == GRAPH || s->key->kind == REGISTER) &&
           s->number == s->key->least;
}

cp_status cp_run_settings_format(const char *text, cp_run_settings_text *canonical, cp_error *err)
{
    setting_list list;
    size_t used = 0;

    if (read_list(text, &list, err) != CP_OK)
        return CP_ERR_INPUT;
    canonical->text[0] = '\0';
    for (const setting *s = list.items; s < list.items + list.count; s++) {
        const cp_text number = cp_format_number(s->number, 10);
        const char *value = !s->key                    ? s->value
                            : s->key->kind == REGISTER ? registrations[s->number]
                                                       : number.text;

        if (says_nothing(s))
            continue;
        used += (size_t)snprintf(canonical->text + used, sizeof canonical->text - used, "%s%s=%s",
                                 used ? " " : "", s->name, value);
        if (used >= sizeof canonical->text)
            return too_long(err);
    }
    return CP_OK;
}
