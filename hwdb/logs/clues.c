#include "hwdb/logs/clues.h"

#include <stdio.h>
#include <string.h>

#include "hwdb/logs/words.h"

static const char *const algorithms[] = {
    "tree", "ring", "collnet_direct", "collnet_chain", "nvls", "nvls_tree", "pat"};

static const char *const variables[CP_CLUE_COUNT] = {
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

/* A message is the clue of the first row that it starts with and, if given, contains. */
static const struct {
    const char *start, *part;
    cp_clue clue;
} patterns[] = {
    {"Channel ", "GDRDMA", CP_CLUE_GPUDIRECT},
    {"Channel ", "via NET/", CP_CLUE_STAGED},
    {"Channel ", "via SHM", CP_CLUE_SHARED_MEMORY},
    {"Channel ", "via direct shared memory", CP_CLUE_SHARED_MEMORY},
    {"Could not find a path", NULL, CP_CLUE_NO_PATH},
    {"comm ", " nNodes ", CP_CLUE_SHAPE},
    {"NCCL version ", NULL, CP_CLUE_VERSION},
    {"NET/OFI Selected ", "rovider is tcp", CP_CLUE_SOCKETS},
    {"NET/OFI Selected ", "rovider is sockets", CP_CLUE_SOCKETS},
    {"NET/OFI Selected ", "rovider is ", CP_CLUE_PROVIDER},
    {"NET/OFI Running on ", "large platform", CP_CLUE_INSTANCE},
    {"NET/OFI ", "initialization failed", CP_CLUE_PLUGIN_FAILED},
    {"NET/IB : Using", NULL, CP_CLUE_NICS},
    {"NET/", "GPU Direct RDMA Disabled", CP_CLUE_GPUDIRECT_DISABLED},
    {"NVLS multicast support is not", NULL, CP_CLUE_NO_NVLS},
    {"Using network Socket", NULL, CP_CLUE_SOCKETS},
    {"Using network ", NULL, CP_CLUE_NETWORK},
    {"Using tuner plugin", NULL, CP_CLUE_TUNER},
    {"TUNER/collplan: ", NULL, CP_CLUE_OWN_TUNER},
    {"TUNER/Plugin: ", "internal tuner", CP_CLUE_NO_TUNER},
    {"TUNER/Plugin: Could not find", NULL, CP_CLUE_NO_TUNER},
    {"TUNER/Plugin: Using ", NULL, CP_CLUE_TUNER},
};

const char *cp_logged_algorithm_name(int algorithm)
{
    return algorithm >= 0 && (size_t)algorithm < CP_COUNT(algorithms) ? algorithms[algorithm]
                                                                      : NULL;
}

void cp_clues_quote(cp_clues *clues, cp_clue clue, const char *text, size_t line)
{
    cp_quote *quote = &clues->quotes[clue];
    size_t length = 0;

    if (quote->line)
        return;
    quote->line = line;
    for (; text[length] && length + 1 < sizeof quote->text; length++)
        quote->text[length] =
            (char)(text[length] >= ' ' && text[length] <= '~' ? text[length] : '?');
    while (length > 0 && quote->text[length - 1] == ' ')
        length--;
    quote->text[length] = '\0';
}

static void set_variable(cp_clues *clues, cp_word name, cp_word value, size_t line)
{
    for (cp_clue clue = CP_FIRST_SETTING; clue < CP_CLUE_COUNT; clue++) {
        char text[sizeof clues->quotes[clue].text];

        if (!cp_word_is(name, variables[clue]))
            continue;
        (void)snprintf(text, sizeof text, "%s=%.*s", variables[clue],
                       (int)(value.length < 80 ? value.length : 80), value.text);
        clues->quotes[clue].line = 0;
        if (value.length > 0 && value.text[0] != '$')
            cp_clues_quote(clues, clue, text, line);
    }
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

void cp_clues_read_settings(cp_clues *clues, const char *text, size_t line)
{
    const char *at = strstr(text, "NCCL_");
    const char *comment = at ? find_comment(text) : NULL;
    const char *unset = at ? strstr(text, "unset ") : NULL;

    for (; at && !is_before(comment, at); at = strstr(at, "NCCL_")) {
        const cp_word name = {at, strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")};
        const bool whole = at == text || at[-1] != '_';

        at += name.length;
        if (whole && *at != '=' && is_before(unset, at))
            set_variable(clues, name, (cp_word){at, 0}, line);
        if (!whole || *at != '=')
            continue;
        at += 1 + (at[1] == '"' || at[1] == '\'');
        set_variable(clues, name, (cp_word){at, strcspn(at, " \t\"'\\)")}, line);
    }
}

static void read_variable(cp_clues *clues, const char *message, size_t line)
{
    static const char middle[] = " set by environment to ";
    const cp_word name = {message, strcspn(message, " ")};

    if (strncmp(message + name.length, middle, sizeof middle - 1) != 0)
        return;

    const char *text = message + name.length + sizeof middle - 1;
    cp_word value = {text, strcspn(text, " \"\\")};
    if (value.length > 0 && text[value.length - 1] == '.')
        value.length--;
    set_variable(clues, name, value, line);
}

static void count_nics(cp_clues *clues, int nics, const char *message, size_t line)
{
    if (nics <= 0 || (clues->nics > 0 && nics >= clues->nics))
        return;
    clues->nics = nics;
    clues->quotes[CP_CLUE_NICS].line = 0;
    cp_clues_quote(clues, CP_CLUE_NICS, message, line);
}

/* "NET/IB : Using [0]mlx5_0:1/IB [1]={[1] mlx5_1:1/RoCE, [2] mlx5_2:1/RoCE} [RO]; OOB eth0" */
static int count_ib_devices(const char *message)
{
    int count = 0;

    for (const char *at = message; (at = strchr(at, '/')); at++)
        count += at > message && at[-1] >= '0' && at[-1] <= '9' && (at[1] == 'I' || at[1] == 'R');
    return count;
}

/* A name, or in older versions a number. */
static int number_of(cp_word word, bool protocol)
{
    char name[24];
    uint64_t number = 0;
    const size_t count = protocol ? CP_PROTOCOL_COUNT : CP_COUNT(algorithms);

    if (cp_word_count(word, &number))
        return number < count ? (int)number : -1;
    cp_word_copy(word, name, sizeof name);
    for (size_t i = 0; i < count; i++)
        if (cp_name_equal(name, protocol ? cp_protocol_name((cp_protocol)i) : algorithms[i]))
            return (int)i;
    return -1;
}

static cp_logged_pick *pick_for(cp_clues *clues, uint64_t bytes)
{
    for (size_t i = clues->pick_count; i-- > 0;)
        if (clues->picks[i].bytes == bytes)
            return &clues->picks[i];
    if (clues->pick_count == CP_MAX_LOGGED_PICKS)
        return NULL;
    clues->picks[clues->pick_count] = (cp_logged_pick){bytes, {-1, -1}, {-1, -1}};
    return &clues->picks[clues->pick_count++];
}

/* NCCL's "AllReduce: 1024 Bytes -> Algo RING proto LL ...", or the "... choosing algo 1 proto 0
 * ... size 1024." of a tuner. */
static void read_pick(cp_clues *clues, const char *message, bool ran)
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

    cp_logged_pick *pick = cp_word_count(size, &bytes) ? pick_for(clues, bytes) : NULL;
    if (!pick)
        return;

    cp_logged_choice *choice = ran ? &pick->ran : &pick->wanted;
    if (choice->algorithm < 0)
        *choice = (cp_logged_choice){number_of(words.at[at - 1], false),
                                     number_of(words.at[at + 1], true)};
}

static bool read_pattern(cp_clues *clues, const char *message, size_t line)
{
    for (size_t i = 0; i < CP_COUNT(patterns); i++) {
        const char *start = patterns[i].start;

        if (message[0] != start[0] || strncmp(message, start, strlen(start)) != 0 ||
            (patterns[i].part && !strstr(message, patterns[i].part)))
            continue;
        cp_clues_quote(clues, patterns[i].clue, message, line);
        if (patterns[i].clue == CP_CLUE_PROVIDER)
            count_nics(clues, cp_count_after(message, "(found"), message, line);
        if (patterns[i].clue == CP_CLUE_NICS)
            count_nics(clues, count_ib_devices(message), message, line);
        return true;
    }
    return false;
}

void cp_clues_read(cp_clues *clues, const char *message, size_t line)
{
    if (read_pattern(clues, message, line))
        return;
    if (strncmp(message, "NCCL_", 5) == 0)
        read_variable(clues, message, line);
    else if (strstr(message, " Bytes -> Algo "))
        read_pick(clues, message, true);
    else if (strstr(message, "hoosing algo "))
        read_pick(clues, message, false);
    else if (strstr(message, " coll channels"))
        cp_clues_quote(clues, CP_CLUE_CHANNELS, message, line);
}

void cp_clues_merge(cp_clues *clues, const cp_clues *more)
{
    for (size_t i = 0; i < CP_CLUE_COUNT; i++)
        if (!clues->quotes[i].line)
            clues->quotes[i] = more->quotes[i];
}

const char *cp_clues_setting(const cp_clues *clues, cp_clue variable)
{
    const cp_quote *quote = &clues->quotes[variable];

    return quote->line ? quote->text + strlen(variables[variable]) + 1 : NULL;
}

const cp_logged_pick *cp_clues_pick(const cp_clues *clues, cp_collective collective, int ranks,
                                    uint64_t bytes)
{
    const bool in_parts = collective == CP_ALLGATHER || collective == CP_REDUCESCATTER;

    for (size_t i = 0; i < clues->pick_count; i++)
        if (clues->picks[i].bytes == (in_parts ? bytes / (uint64_t)ranks : bytes))
            return &clues->picks[i];
    return NULL;
}
