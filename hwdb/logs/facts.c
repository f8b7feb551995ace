#include "hwdb/logs/facts.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "hwdb/logs/job/message.h"
#include "hwdb/run_settings.h"

static const char *const variables[CP_LOG_FACT_COUNT] = {
    [CP_SET_ALGO] = "NCCL_ALGO",
    [CP_SET_PROTO] = "NCCL_PROTO",
    [CP_SET_MAX_NCHANNELS] = "NCCL_MAX_NCHANNELS",
    [CP_SET_MAX_CTAS] = "NCCL_MAX_CTAS",
    [CP_SET_NVLS_ENABLE] = "NCCL_NVLS_ENABLE",
    [CP_SET_P2P_DISABLE] = "NCCL_P2P_DISABLE",
    [CP_SET_IB_DISABLE] = "NCCL_IB_DISABLE",
    [CP_SET_NET_GDR_LEVEL] = "NCCL_NET_GDR_LEVEL",
    [CP_SET_TUNER_PLUGIN] = "NCCL_TUNER_PLUGIN",
};

/* A message is the fact of the first row that it starts with and, if given, contains. */
static const struct {
    const char *start, *part;
    cp_log_fact fact;
} patterns[] = {
    {"Channel ", "GDRDMA", CP_LOGGED_GPUDIRECT},
    {"Channel ", "via NET/Socket/", CP_LOGGED_SOCKETS},
    {"Channel ", "via NET/", CP_LOGGED_STAGED},
    {"Channel ", "via SHM", CP_LOGGED_SHARED_MEMORY},
    {"Channel ", "via direct shared memory", CP_LOGGED_SHARED_MEMORY},
    {"Could not find a path", NULL, CP_LOGGED_NO_PATH},
    {"comm ", " nNodes ", CP_LOGGED_SHAPE},
    {"NCCL version ", NULL, CP_LOGGED_VERSION},
    {"NET/OFI Selected ", "rovider is tcp", CP_LOGGED_SOCKETS},
    {"NET/OFI Selected ", "rovider is sockets", CP_LOGGED_SOCKETS},
    {"NET/OFI Selected ", "rovider is ", CP_LOGGED_PROVIDER},
    {"NET/OFI Running on ", "large platform", CP_LOGGED_INSTANCE},
    {"NET/OFI ", "initialization failed", CP_LOGGED_PLUGIN_FAILED},
    {"NET/IB : Using", NULL, CP_LOGGED_NICS},
    {"NET/", "GPU Direct RDMA Disabled", CP_LOGGED_GPUDIRECT_DISABLED},
    {"NVLS multicast support is not", NULL, CP_LOGGED_NO_NVLS},
    {"Using network Socket", NULL, CP_LOGGED_SOCKETS},
    {"Using network ", NULL, CP_LOGGED_NETWORK},
    {"Using tuner plugin", NULL, CP_LOGGED_TUNER},
    {"TUNER/collplan: ", NULL, CP_LOGGED_OWN_TUNER},
    {"TUNER/Plugin: ", "internal tuner", CP_LOGGED_NO_TUNER},
    {"TUNER/Plugin: Could not find", NULL, CP_LOGGED_NO_TUNER},
    {"TUNER/Plugin: Using ", NULL, CP_LOGGED_TUNER},
};

static void copy_excerpt(const char *text, size_t line, cp_log_excerpt *excerpt)
{
    size_t length = 0;

    excerpt->line = line;
    for (; text[length] && length + 1 < sizeof excerpt->text; length++)
        excerpt->text[length] =
            (char)(text[length] >= ' ' && text[length] <= '~' ? text[length] : '?');
    while (length > 0 && excerpt->text[length - 1] == ' ')
        length--;
    excerpt->text[length] = '\0';
}

void cp_log_facts_keep(cp_log_facts *facts, cp_log_fact fact, const char *text, size_t line)
{
    if (!facts->excerpts[fact].line)
        copy_excerpt(text, line, &facts->excerpts[fact]);
}

const cp_log_excerpt *cp_log_facts_stated(const cp_log_facts *facts, const char *text)
{
    const size_t length = strcspn(text, "=");

    for (const cp_log_excerpt *at = facts->settings; at < facts->settings + facts->setting_count;
         at++)
        if (strncmp(at->text, text, length) == 0 && at->text[length] == '=')
            return at;
    return NULL;
}

static void add_setting(cp_log_facts *facts, const char *text, size_t line)
{
    if (facts->setting_count < CP_MAX_LOGGED_SETTINGS)
        copy_excerpt(text, line, &facts->settings[facts->setting_count++]);
    else
        facts->overflow_line = line;
}

void cp_log_facts_set(cp_log_facts *facts, cp_word name, cp_word value, size_t line)
{
    const cp_phrase key =
        cp_phrase_of("%.*s=", (int)(name.length < 64 ? name.length : 64), name.text);
    const cp_phrase text =
        cp_phrase_of("%s%.*s", key.text, (int)(value.length < 80 ? value.length : 80), value.text);
    const cp_log_excerpt *earlier = cp_log_facts_stated(facts, key.text);

    if (earlier && strcmp(earlier->text, text.text) == 0)
        return; /* every rank says the same */
    if (earlier)
        facts->settings[earlier - facts->settings] = facts->settings[--facts->setting_count];
    if (value.length > 0 && !cp_run_setting_is_harmless(key.text))
        add_setting(facts, text.text, line);
    for (cp_log_fact fact = CP_FIRST_SETTING; fact < CP_LOG_FACT_COUNT; fact++) {
        if (!cp_word_is(name, variables[fact]))
            continue;
        facts->excerpts[fact].line = 0;
        if (value.length > 0 && value.text[0] != '$')
            cp_log_facts_keep(facts, fact, text.text, line);
    }
}

/* Slurm's --export puts commas between variables, and a shell semicolons between commands. Lists
 * such as NCCL_ALGO's have both too. */
static cp_word value_at(const char *text)
{
    const size_t most = strcspn(text, " \t\"'\\)");
    size_t length = 0;

    for (; length < most; length++) {
        const char *next = text + length + 1;

        if (strchr(",;", text[length]) && (length + 1 == most || (*text >= '0' && *text <= '9') ||
                                           next[strcspn(next, "=,; \t")] == '='))
            break;
    }
    return (cp_word){text, length};
}

static bool is_before(const char *found, const char *at)
{
    return found && found < at;
}

/* A job that prints its own script also prints the lines that were commented out. */
static const char *find_comment(const char *text)
{
    for (const char *at = text; (at = strchr(at, '#')); at++) {
        const char *next = at + strspn(at, "# \t");

        if (at > text && at[-1] != ' ' && at[-1] != '\t')
            continue; /* root's prompt */
        if (strncmp(next, "export ", strlen("export ")) == 0 || strncmp(next, "-x ", 3) == 0 ||
            strncmp(next, "NCCL_", 5) == 0)
            return at;
    }
    return NULL;
}

void cp_log_facts_read_settings(cp_log_facts *facts, const char *text, size_t line)
{
    const char *at = strstr(text, "NCCL_");
    const char *comment = at ? find_comment(text) : NULL;
    const char *unset = at ? strstr(text, "unset ") : NULL;

    for (; at && !is_before(comment, at); at = strstr(at, "NCCL_")) {
        const cp_word name = {at, strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")};
        const bool whole = at == text || at[-1] != '_';

        at += name.length;
        if (whole && *at != '=' && is_before(unset, at))
            cp_log_facts_set(facts, name, (cp_word){at, 0}, line);
        if (!whole || *at != '=')
            continue;
        at += 1 + (at[1] == '"' || at[1] == '\'');
        cp_log_facts_set(facts, name, value_at(at), line);
    }
}

static void read_variable(cp_log_facts *facts, const char *message, size_t line)
{
    static const char middle[] = " set by environment to ";
    const cp_word name = {message, strcspn(message, " ")};

    if (strncmp(message + name.length, middle, sizeof middle - 1) != 0)
        return;
    /* A script has given its run's settings. Any other is the cluster's own, which every job has,
     * and it matters only if it changes which candidate ran. */
    if (facts->excerpts[CP_LOGGED_PLANNED].line && !cp_word_is(name, variables[CP_SET_ALGO]) &&
        !cp_word_is(name, variables[CP_SET_PROTO]))
        return;

    const char *text = message + name.length + sizeof middle - 1;
    cp_word value = {text, strcspn(text, " \"\\")};
    if (value.length > 0 && text[value.length - 1] == '.')
        value.length--;
    cp_log_facts_set(facts, name, value, line);
}

/* Reads "NCCL_BUFFSIZE=8388608 to environment", or the older "NCCL_NVLS_CHUNKSIZE to 512KiB". */
static void read_plugin_size(cp_log_facts *facts, const char *text, size_t line)
{
    cp_log_excerpt *all = &facts->excerpts[CP_LOGGED_PLUGIN_SIZES];
    char name[40];
    char value[16];

    if (sscanf(text, "%39[A-Z2_]%*[= to]%15[0-9KMiB]", name, value) == 2 && strstr(name, "SIZE") &&
        !strstr(all->text, name))
        copy_excerpt(cp_phrase_of("%s %s=%s", all->text, name, value).text, line, all);
}

static void count_nics(cp_log_facts *facts, int nics, const char *message, size_t line)
{
    if (nics <= 0 || (facts->nics > 0 && nics >= facts->nics))
        return;
    facts->nics = nics;
    facts->excerpts[CP_LOGGED_NICS].line = 0;
    cp_log_facts_keep(facts, CP_LOGGED_NICS, message, line);
}

int cp_count_ib_devices(const char *message)
{
    int count = 0;

    for (const char *at = message; (at = strchr(at, '/')); at++)
        count += at > message && at[-1] >= '0' && at[-1] <= '9' && (at[1] == 'I' || at[1] == 'R');
    return count;
}

int cp_logged_choice_number(cp_word word, bool algorithm)
{
    char name[24];
    uint64_t number = 0;

    if (cp_word_count(word, &number))
        return number < INT_MAX && cp_nccl_choice_name(algorithm, (int)number) ? (int)number : -1;
    cp_word_copy(word, name, sizeof name);
    for (int i = 0; cp_nccl_choice_name(algorithm, i); i++)
        if (cp_name_equal(name, cp_nccl_choice_name(algorithm, i)))
            return i;
    return -1;
}

static cp_logged_pick *pick_for(cp_log_facts *facts, uint64_t bytes)
{
    for (size_t i = facts->pick_count; i-- > 0;)
        if (facts->picks[i].bytes == bytes)
            return &facts->picks[i];
    if (facts->pick_count == CP_MAX_LOGGED_PICKS)
        return NULL;
    facts->picks[facts->pick_count] = (cp_logged_pick){bytes, {-1, -1}, {-1, -1}};
    return &facts->picks[facts->pick_count++];
}

/* Reads NCCL's "AllReduce: 1024 Bytes -> Algo RING proto LL ...", or a tuner's
 * "... choosing algo 1 proto 0 ... size 1024." */
static void read_pick(cp_log_facts *facts, const char *message, bool ran)
{
    cp_words words;
    uint64_t bytes = 0;

    cp_split_words(message, strlen(message), &words);

    const size_t at = cp_find_word(&words, "proto");
    const size_t size_at = ran ? at - 5 : cp_find_word(&words, "size") + 1;
    if (at == 0 || at + 1 >= words.count || size_at >= words.count)
        return;

    cp_word size = words.at[size_at];
    size.length -= size.text[size.length - 1] == '.';

    cp_logged_pick *pick = cp_word_count(size, &bytes) ? pick_for(facts, bytes) : NULL;
    if (!pick)
        return;

    cp_logged_choice *choice = ran ? &pick->ran : &pick->wanted;
    if (choice->algorithm < 0)
        *choice = (cp_logged_choice){cp_logged_choice_number(words.at[at - 1], true),
                                     cp_logged_choice_number(words.at[at + 1], false)};
}

static bool read_pattern(cp_log_facts *facts, const char *message, size_t line)
{
    for (size_t i = 0; i < CP_COUNT(patterns); i++) {
        const char *start = patterns[i].start;

        if (message[0] != start[0] || strncmp(message, start, strlen(start)) != 0 ||
            (patterns[i].part && !strstr(message, patterns[i].part)))
            continue;
        cp_log_facts_keep(facts, patterns[i].fact, message, line);
        if (patterns[i].fact == CP_LOGGED_PROVIDER)
            count_nics(facts, cp_count_after(message, "(found"), message, line);
        if (patterns[i].fact == CP_LOGGED_NICS)
            count_nics(facts, cp_count_ib_devices(message), message, line);
        return true;
    }
    return false;
}

void cp_log_facts_read(cp_log_facts *facts, const char *message, size_t line)
{
    if (cp_is_logged_call(message) || read_pattern(facts, message, line))
        return;
    if (strncmp(message, "NCCL_", 5) == 0)
        read_variable(facts, message, line);
    else if (strncmp(message, "NET/OFI Adding NCCL_", 20) == 0 ||
             strncmp(message, "NET/OFI Setting NCCL_", 21) == 0)
        read_plugin_size(facts, strstr(message, "NCCL_"), line);
    else if (strstr(message, " Bytes -> Algo "))
        read_pick(facts, message, true);
    else if (strstr(message, "hoosing algo "))
        read_pick(facts, message, false);
    else if (strstr(message, " coll channels"))
        cp_log_facts_keep(facts, CP_LOGGED_CHANNELS, message, line);
}

void cp_log_facts_merge(cp_log_facts *facts, const cp_log_facts *more)
{
    for (size_t i = 0; i < CP_LOG_FACT_COUNT; i++)
        if (!facts->excerpts[i].line)
            facts->excerpts[i] = more->excerpts[i];
    for (const cp_log_excerpt *at = more->settings; at < more->settings + more->setting_count; at++)
        if (!cp_log_facts_stated(facts, at->text))
            add_setting(facts, at->text, at->line);
    if (more->overflow_line)
        facts->overflow_line = more->overflow_line;
}

const char *cp_log_facts_setting(const cp_log_facts *facts, cp_log_fact variable)
{
    const cp_log_excerpt *excerpt = &facts->excerpts[variable];

    return excerpt->line ? excerpt->text + strlen(variables[variable]) + 1 : NULL;
}

const cp_logged_pick *cp_log_facts_pick(const cp_log_facts *facts, cp_collective collective,
                                        int ranks, uint64_t bytes)
{
    const bool in_parts = collective == CP_ALLGATHER || collective == CP_REDUCESCATTER;

    for (size_t i = 0; i < facts->pick_count; i++)
        if (facts->picks[i].bytes == (in_parts ? bytes / (uint64_t)ranks : bytes))
            return &facts->picks[i];
    return NULL;
}
