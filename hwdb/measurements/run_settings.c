#include "hwdb/run_settings.h"

#include <fnmatch.h>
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
    FUSION,
    NVLS,
    ALGORITHMS,
    PROTOCOLS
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
    {"NCCL_ALGO", ALGORITHMS, 0, 0},
    {"NCCL_PROTO", PROTOCOLS, 0, 0},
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
    {"fusion", FUSION, 0, 0},
    {"hidden", SIZE, 1, AT(hidden)},
};

static const char *const registrations[] = {"none", "local", "symmetric"};
static const char *const fusions[] = {"none", "rmsnorm"};
static const char *const algorithms[] = {
    "tree", "ring", "collnet_direct", "collnet_chain", "nvls", "nvls_tree", "pat"};
static const char *const protocols[] = {"ll", "ll128", "simple"};

/* These say what to log, where software is, how to reach the network at all, or when to give up.
 * Some state a default, or what aws-ofi-nccl or `collplan run` always sets. Any NCCL_NET but
 * Socket is taken to be the platform's network. */
static const char *const harmless[] = {"NCCL_DEBUG*",
                                       "NCCL_TESTS_*",
                                       "NCCL_*VERSION*",
                                       "NCCL_HOME=*",
                                       "NCCL_*_HOME=*",
                                       "NCCL_ROOT=*",
                                       "NCCL_*DIR=*",
                                       "NCCL_*PATH=*",
                                       "NCCL_*_FILE=*",
                                       "NCCL_*_PLUGIN=*",
                                       "NCCL_NET=[!Ss]*",
                                       "NCCL_NET_PLUGIN_REF_COUNT=*",
                                       "NCCL_SOCKET_IFNAME=*",
                                       "NCCL_SOCKET_FAMILY=*",
                                       "NCCL_OOB_*",
                                       "NCCL_COMM_ID=*",
                                       "NCCL_HOSTID=*",
                                       "NCCL_IB_HCA=*",
                                       "NCCL_IB_GID_INDEX=*",
                                       "NCCL_IB_ADDR_*",
                                       "NCCL_IB_PKEY=*",
                                       "NCCL_IB_SL=*",
                                       "NCCL_IB_TC=*",
                                       "NCCL_*TIMEOUT*",
                                       "NCCL_*RETRY_*",
                                       "NCCL_RAS_*",
                                       "NCCL_*ERROR_HANDLING=*",
                                       "NCCL_BLOCKING_WAIT=*",
                                       "NCCL_SET_THREAD_NAME=*",
                                       "NCCL_CUMEM_*",
                                       "NCCL_*_DISABLE=0",
                                       "NCCL_NET_FORCE_FLUSH=0",
                                       "NCCL_NETDEVS_POLICY=[Mm][Aa][Xx]:1",
                                       "NCCL_ALLGATHERV_ENABLE=0",
                                       "agg_iters=1",
                                       "blocking=0",
                                       "device_implementation=0",
                                       "cta_policy=0"};

typedef struct {
    const key *key; /* NULL if it is not modelled */
    const char *name, *value;
    int number;
    unsigned char off[CP_COLLECTIVE_COUNT];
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

const char *cp_nccl_choice_name(bool algorithm, int number)
{
    if (number < 0 || (size_t)number >= (algorithm ? CP_COUNT(algorithms) : CP_COUNT(protocols)))
        return NULL;
    return algorithm ? algorithms[number] : protocols[number];
}

const char *cp_nccl_choice_spelling(bool algorithm, int number)
{
    static const char *const spelt_algorithms[CP_COUNT(algorithms)] = {
        "Tree", "Ring", "CollNetDirect", "CollNetChain", "NVLS", "NVLSTree", "PAT"};
    static const char *const spelt_protocols[CP_COUNT(protocols)] = {"LL", "LL128", "Simple"};

    return algorithm ? spelt_algorithms[number] : spelt_protocols[number];
}

static unsigned every_choice(bool algorithm)
{
    return (1U << (algorithm ? CP_COUNT(algorithms) : CP_COUNT(protocols))) - 1;
}

const char *cp_only_choice_left(bool algorithm, unsigned off)
{
    for (int i = 0; cp_nccl_choice_name(algorithm, i); i++)
        if ((off ^ every_choice(algorithm)) == 1U << (unsigned)i)
            return cp_nccl_choice_name(algorithm, i);
    return NULL;
}

/* Reads a list such as "ring,tree" or "^LL". */
static cp_status read_choices(bool algorithm, char *list, unsigned *off, cp_error *err)
{
    const bool negated = *list == '^';
    unsigned listed = 0;
    char *rest = NULL;

    for (char *name = strtok_r(list + negated, ",", &rest); name;
         name = strtok_r(NULL, ",", &rest)) {
        size_t index = 0;

        if (cp_parse_name(name, algorithm ? "algorithm" : "protocol",
                          algorithm ? algorithms : protocols,
                          algorithm ? CP_COUNT(algorithms) : CP_COUNT(protocols), &index, err))
            return CP_ERR_INPUT;
        listed |= 1U << index;
    }
    *off = negated ? listed : listed ^ every_choice(algorithm);
    return *off == every_choice(algorithm) ? cp_fail(err, CP_ERR_INPUT, "it leaves nothing to run")
                                           : CP_OK;
}

/* NCCL tunes no sends. A list that has none of a collective's algorithms is taken not to be meant
 * for it. */
static bool bears_on(bool algorithm, unsigned off, cp_collective collective)
{
    const unsigned gathering = 0x56; /* ring, collnet_direct, nvls and pat */

    if (collective == CP_ALLTOALL || collective == CP_SENDRECV)
        return false;
    if (!algorithm || collective == CP_ALLREDUCE)
        return true;
    return (collective == CP_ALLGATHER || collective == CP_REDUCESCATTER) && (gathering & ~off);
}

/* Reads a value such as "ring;allreduce:tree,nvls". */
static cp_status read_lists(setting *s, cp_error *err)
{
    const bool algorithm = s->key->kind == ALGORITHMS;
    cp_phrase lists = cp_phrase_of("%s", s->value);
    char *rest = NULL;

    for (char *part = strtok_r(lists.text, ";", &rest); part; part = strtok_r(NULL, ";", &rest)) {
        char *colon = strchr(part, ':');
        cp_collective only = CP_COLLECTIVE_COUNT;
        unsigned off = 0;

        if (colon)
            *colon = '\0';
        if ((colon && cp_parse_collective(part, &only, err) != CP_OK) ||
            read_choices(algorithm, colon ? colon + 1 : part, &off, err) != CP_OK)
            return CP_ERR_INPUT;
        for (cp_collective c = 0; c < CP_COLLECTIVE_COUNT; c++)
            if (!colon || c == only)
                s->off[c] = (unsigned char)(bears_on(algorithm, off, c) ? off : 0);
    }
    return CP_OK;
}

static bool has_number(const setting *s)
{
    return s->key && s->key->kind != ALGORITHMS && s->key->kind != PROTOCOLS;
}

static cp_status read_size(setting *s, cp_error *err)
{
    uint64_t bytes = 0;
    char *end = NULL;

    if (strncmp(s->value, "0x", 2) == 0)
        bytes = strtoull(s->value, &end, 16);
    if ((!end || *end) && cp_parse_size(s->value, &bytes, err) != CP_OK)
        return CP_ERR_INPUT;
    if (bytes < (uint64_t)s->key->least || bytes > CP_GIB)
        return cp_fail(err, CP_ERR_INPUT, "expected %d bytes to 1 GiB, got '%.80s'", s->key->least,
                       s->value);
    s->number = (int)bytes;
    return CP_OK;
}

static cp_status read_named(setting *s, const char *what, const char *const *names, size_t count,
                            cp_error *err)
{
    size_t index = 0;
    cp_status status = cp_parse_name(s->value, what, names, count, &index, err);

    s->number = (int)index;
    return status;
}

/* nccl-tests' own values count too: -G is a number of launches, and -R is 0, 1 or 2. */
static cp_status read_value(setting *s, cp_error *err)
{
    const bool numeral = *s->value >= '0' && *s->value <= '9';
    bool on = false;

    if (!has_number(s))
        return read_lists(s, err);
    if (s->key->kind == SIZE)
        return read_size(s, err);
    if (s->key->kind == REGISTER && !numeral)
        return read_named(s, "registration", registrations, CP_COUNT(registrations), err);
    if (s->key->kind == FUSION)
        return read_named(s, "fusion", fusions, CP_COUNT(fusions), err);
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

/* A default gives way to what the list has. */
static cp_status insert(setting_list *list, setting s, bool is_default, cp_error *err)
{
    size_t at = 0;

    while (at < list->count && compare(&list->items[at], &s) < 0)
        at++;

    setting *there = &list->items[at];
    if (at < list->count && compare(there, &s) == 0) {
        if (is_default ||
            (has_number(&s) ? there->number == s.number : strcmp(there->value, s.value) == 0))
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
    for (char *at = list->words.text; (at = strstr(at, "\xc2\xa0"));)
        at[0] = at[1] = ' '; /* a no-break space */
    for (char *word = strtok_r(list->words.text, SPACES, &rest); word;
         word = strtok_r(NULL, SPACES, &rest)) {
        setting s;

        if (read_setting(word, &s, err) != CP_OK || insert(list, s, false, err) != CP_OK)
            return CP_ERR_INPUT;
    }
    return CP_OK;
}

static bool matches(const char *const *patterns, size_t count, const char *text)
{
    for (size_t i = 0; i < count; i++)
        if (fnmatch(patterns[i], text, 0) == 0)
            return true;
    return false;
}

bool cp_run_setting_is_harmless(const char *text)
{
    return matches(harmless, CP_COUNT(harmless), text);
}

static void list_unmodelled(const setting *s, cp_run_settings *settings)
{
    static const char *const transports[] = {"NCCL_NET=[Ss]*", "NCCL_IB_DISABLE=1",
                                             "NCCL_P2P_DISABLE=1", "NCCL_MNNVL_ENABLE=0",
                                             "NCCL_NET_GDR_LEVEL=[0L]*"};
    const cp_phrase text = cp_phrase_of("%s=%s", s->name, s->value);
    char *names = settings->unmodelled;
    const size_t used = strlen(names), room = sizeof settings->unmodelled - used;

    settings->lacks_transport |= matches(transports, CP_COUNT(transports), text.text);
    if (!cp_run_setting_is_harmless(text.text) &&
        (size_t)snprintf(names + used, room, "%s%s", used ? ", " : "", s->name) >= room)
        memcpy(names + sizeof settings->unmodelled - sizeof "...", "...", sizeof "...");
}

cp_phrase cp_run_settings_note(const cp_run_settings *settings)
{
    const char *names = settings->unmodelled;

    if (!*names)
        return (cp_phrase){""};
    for (const key *k = keys; k < keys + CP_COUNT(keys); k++)
        if (cp_name_resembles(names, k->name) ||
            (strncmp(k->name, "NCCL_", 5) == 0 && cp_name_equal(names, k->name + 5)))
            return cp_phrase_of("the effect of %s is not modelled; did you mean %s?", names,
                                k->name);
    return cp_phrase_of("the effect of %s is not modelled", names);
}

int cp_run_settings_digest(const cp_run_settings *s)
{
    const int values[] = {s->gpus_per_thread,  s->graph,
                          s->nvls_off,         (int)s->registration,
                          s->buffer_size,      s->p2p_net_chunk,
                          s->p2p_nvl_chunk,    s->nvls_chunk,
                          s->nvls_tree_chunk,  s->min_channels,
                          s->max_channels,     s->min_ctas,
                          s->max_ctas,         s->min_p2p_channels,
                          s->max_p2p_channels, s->net_peer_channels,
                          s->nvls_channels};
    const int64_t base = 1000003, prime = 2147483629;
    int64_t digest = 0;

    for (size_t i = 0; i < CP_COUNT(values); i++)
        digest = (digest * base + values[i]) % prime;
    if (s->fused)
        digest = (digest * base + 1) % prime;
    return (int)digest + 1;
}

static void store(const setting *s, cp_run_settings *settings)
{
    if (!s->key)
        list_unmodelled(s, settings);
    else if (!has_number(s))
        memcpy(s->key->kind == ALGORITHMS ? settings->algorithms_off : settings->protocols_off,
               s->off, sizeof s->off);
    else if (s->key->kind == GPUS)
        settings->gpus_per_thread = s->number > 1 ? s->number : 0;
    else if (s->key->kind == GRAPH)
        settings->graph = s->number > 0;
    else if (s->key->kind == REGISTER)
        settings->registration = (cp_registration)s->number;
    else if (s->key->kind == FUSION)
        settings->fused = s->number > 0;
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
        store(s, settings);
    settings->given |= list.count > 0;
    return CP_OK;
}

static bool says_nothing(const setting *s)
{
    return s->key &&
           (s->key->kind == GPUS || s->key->kind == GRAPH || s->key->kind == REGISTER ||
            s->key->kind == FUSION) &&
           s->number == s->key->least;
}

static cp_status write_list(const setting_list *list, cp_run_settings_text *canonical,
                            cp_error *err)
{
    cp_run_settings_text made;
    size_t used = 0;

    made.text[0] = '\0';
    for (const setting *s = list->items; s < list->items + list->count; s++) {
        const cp_text number = cp_format_number(s->number, 10);
        const char *value = has_number(s) ? number.text : s->value;

        if (says_nothing(s))
            continue;
        if (s->key && s->key->kind == REGISTER)
            value = registrations[s->number];
        if (s->key && s->key->kind == FUSION)
            value = fusions[s->number];
        used += (size_t)snprintf(made.text + used, sizeof made.text - used, "%s%s=%s",
                                 used ? " " : "", s->name, value);
        if (used >= sizeof made.text)
            return too_long(err);
    }
    memcpy(canonical->text, made.text, used + 1);
    return CP_OK;
}

cp_status cp_run_settings_merge(const char *defaults, const char *text,
                                cp_run_settings_text *merged, cp_error *err)
{
    setting_list list, more;

    if (read_list(text, &list, err) != CP_OK || read_list(defaults, &more, err) != CP_OK)
        return CP_ERR_INPUT;
    for (size_t i = 0; i < more.count; i++)
        if (insert(&list, more.items[i], true, err) != CP_OK)
            return CP_ERR_INPUT;
    return write_list(&list, merged, err);
}

cp_status cp_run_settings_format(const char *text, cp_run_settings_text *canonical, cp_error *err)
{
    return cp_run_settings_merge(NULL, text, canonical, err);
}

bool cp_next_setting(const char **text, cp_run_settings_text *next)
{
    const char *start = *text + strspn(*text, " ");
    const size_t length = strcspn(start, " ");

    (void)snprintf(next->text, sizeof next->text, "%.*s", (int)length, start);
    *text = start + length;
    return length > 0;
}

void cp_run_settings_drop(cp_run_settings_text *settings, const char *pattern)
{
    char *to = settings->text, *rest = NULL;

    for (char *word = strtok_r(settings->text, " ", &rest); word;
         word = strtok_r(NULL, " ", &rest)) {
        const size_t length = strlen(word);

        if (fnmatch(pattern, word, 0) == 0)
            continue;
        if (to > settings->text)
            *to++ = ' ';
        memmove(to, word, length);
        to += length;
    }
    *to = '\0';
}
