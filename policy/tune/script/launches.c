#include "policy/tune/script/launches.h"

#include <math.h>
#include <string.h>

#include "base/units.h"
#include "hwdb/logs/formats/nccl_tests.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_"
#define DIGITS "0123456789"

/* A launch counts as hung after so long, plus so many times what it should take. */
#define PATIENCE_SECONDS 120
#define PATIENCE_FACTOR 3

/* Runs that differ only in size share a launch, which also times the steps between them. */
typedef struct {
    const cp_planned_run *run; /* the first */
    size_t count;
    unsigned long long first, last;
    int factor;
    double seconds;
    int algorithm, protocol; /* NCCL's numbers, or -1 if not forced */
    cp_run_settings_text settings;
    cp_run_settings values;
} launch;

static bool is_a_step(uint64_t first, uint64_t bytes, int factor)
{
    while (first > 0 && first < bytes)
        first *= (uint64_t)factor;
    return first == bytes;
}

static bool differ_only_in_size(const cp_planned_run *a, const cp_planned_run *b)
{
    return memcmp(&a->shape, &b->shape, sizeof a->shape) == 0 && a->collective == b->collective &&
           strcmp(a->algorithm, b->algorithm) == 0 && strcmp(a->protocol, b->protocol) == 0 &&
           a->channels == b->channels && strcmp(a->settings.text, b->settings.text) == 0;
}

static launch launch_from(const cp_planned_run *first, const cp_planned_run *end)
{
    launch l = {.run = first, .first = first->bytes, .factor = 16, .seconds = PATIENCE_SECONDS};

    for (const cp_planned_run *run = first; run < end; run++) {
        if (run > first && (!differ_only_in_size(first, run) || run->bytes <= l.last ||
                            !is_a_step(l.first, run->bytes, 2)))
            break;
        if (!is_a_step(l.first, run->bytes, l.factor))
            l.factor = l.factor == 16 && is_a_step(l.first, run->bytes, 4) ? 4 : 2;
        l.count++;
        l.last = run->bytes;
        l.seconds += PATIENCE_FACTOR * run->cluster_us / 1e6;
    }
    l.seconds = ceil(l.seconds);
    return l;
}

static bool is_tuned(cp_collective collective)
{
    return collective != CP_ALLTOALL && collective != CP_SENDRECV;
}

static cp_status find_choice(const cp_planned_run *run, bool algorithm, int *number, cp_error *err)
{
    const char *name = algorithm ? run->algorithm : run->protocol;

    *number = -1;
    if (!is_tuned(run->collective) || strcmp(name, "default") == 0)
        return CP_OK;
    while (cp_nccl_choice_name(algorithm, ++*number))
        if (strcmp(name, cp_nccl_choice_name(algorithm, *number)) == 0)
            return CP_OK;
    return cp_fail(err, CP_ERR_INPUT, "a script cannot force %s, which is not one of NCCL's %s",
                   name, algorithm ? "algorithms" : "protocols");
}

static cp_status set(launch *l, cp_phrase setting, cp_error *err)
{
    return cp_run_settings_merge(l->settings.text, setting.text, &l->settings, err);
}

static cp_word word_of(const cp_run_settings_text *setting)
{
    return (cp_word){setting->text, strlen(setting->text)};
}

/* Writes a KEY=VALUE as one word, in printable ASCII. The value has no '$', since Kubernetes
 * expands that even between quotes. */
static cp_status write_setting(FILE *stream, cp_word word, cp_error *err)
{
    const size_t key = strspn(word.text, LETTERS DIGITS) + 1;

    if (word.text[key - 1] != '=' || !strchr(LETTERS, *word.text))
        return cp_fail(err, CP_ERR_INPUT, "a script cannot set %.*s, which is no variable's name",
                       (int)strcspn(word.text, "="), word.text);
    if (strspn(word.text, LETTERS DIGITS "=,.:/+-") == word.length) {
        (void)fprintf(stream, " %.*s", (int)word.length, word.text);
        return CP_OK;
    }
    (void)fprintf(stream, " %.*s$'", (int)key, word.text);
    for (size_t i = key; i < word.length; i++) {
        const unsigned char c = (unsigned char)word.text[i];

        (void)fprintf(stream, c > ' ' && c <= '~' && !strchr("$'\\", c) ? "%c" : "\\x%02x", c);
    }
    (void)fputc('\'', stream);
    return CP_OK;
}

static cp_status write_settings(FILE *stream, const launch *l, cp_error *err)
{
    cp_status status = CP_OK;
    cp_run_settings_text setting;

    for (const char *rest = l->settings.text; status == CP_OK && cp_next_setting(&rest, &setting);)
        status = write_setting(stream, word_of(&setting), err);
    return status;
}

/* Whether NCCL_PROTO would turn on a protocol without NCCL's checks, as even "^LL" does LL128. */
static bool is_unchecked(const launch *l, cp_protocol protocol)
{
    return is_tuned(l->run->collective) && strstr(l->settings.text, "NCCL_PROTO=") &&
           !(l->values.protocols_off[l->run->collective] & CP_BIT(protocol));
}

/* Writes the pairs that must first be shown to be safe, and returns for how many algorithms. Only
 * tree and ring have LL and LL128. */
static int write_pairs_to_check(FILE *stream, const launch *l)
{
    const cp_collective collective = l->run->collective;
    const char *space = "";
    int sweeps = 0;

    (void)fputs(" '", stream);
    for (int a = collective == CP_ALLREDUCE ? CP_NCCL_TREE : CP_NCCL_RING; a <= CP_NCCL_RING; a++) {
        if (l->values.algorithms_off[collective] & CP_BIT(a))
            continue;
        sweeps += is_unchecked(l, CP_LL) || is_unchecked(l, CP_LL128);
        for (cp_protocol p = CP_LL; p <= CP_LL128; p++) {
            if (!is_unchecked(l, p))
                continue;
            (void)fprintf(stream, "%s%s/%s", space, cp_nccl_choice_spelling(true, a),
                          cp_nccl_choice_spelling(false, (int)p));
            space = " ";
        }
    }
    (void)fputc('\'', stream);
    return sweeps;
}

/* NCCL_MAX_CTAS also limits NVLS, which NCCL_MAX_NCHANNELS does not. */
static cp_status force_by_variables(launch *l, cp_error *err)
{
    const int channels = l->run->channels;
    cp_status status = CP_OK;

    if (l->algorithm >= 0)
        status =
            set(l, cp_phrase_of("NCCL_ALGO=%s", cp_nccl_choice_spelling(true, l->algorithm)), err);
    if (status == CP_OK && l->protocol >= 0)
        status =
            set(l, cp_phrase_of("NCCL_PROTO=%s", cp_nccl_choice_spelling(false, l->protocol)), err);
    if (status == CP_OK && (l->algorithm >= 0 || l->protocol >= 0))
        status = set(l, (cp_phrase){"NCCL_TUNER_PLUGIN=none"}, err);
    if (status == CP_OK && channels > 0 && (!l->values.max_ctas || channels < l->values.max_ctas))
        status = set(l, cp_phrase_of("NCCL_MAX_CTAS=%d", channels), err);
    return status == CP_OK ? cp_run_settings_parse(l->settings.text, &l->values, err) : status;
}

/* Returns the option for a setting that is one of nccl-tests' ways of running, or NULL. */
static const cp_nccl_tests_option *option_for(cp_word setting)
{
    const cp_word key = {setting.text, strcspn(setting.text, "=")};
    size_t i = 0;

    while (cp_nccl_tests_option_at(i) && !cp_word_is(key, cp_nccl_tests_option_at(i)->key))
        i++;
    return cp_nccl_tests_option_at(i);
}

static cp_status write_options(FILE *stream, const launch *l, cp_error *err)
{
    cp_run_settings_text setting;

    for (const char *rest = l->settings.text; cp_next_setting(&rest, &setting);) {
        const cp_word word = word_of(&setting);
        const cp_nccl_tests_option *option = option_for(word);
        const size_t key = strcspn(word.text, "=") + 1;
        uint64_t number = l->values.registration;

        if (!option)
            continue;
        if (!cp_word_starts(word, "register=") &&
            !cp_word_count((cp_word){word.text + key, word.length - key}, &number))
            return cp_fail(err, CP_ERR_INPUT, "%.*s: expected a whole number", (int)word.length,
                           word.text);
        (void)fprintf(stream, " %s %llu", option->flag, (unsigned long long)number);
    }
    return CP_OK;
}

static cp_status write_for_nccl_tests(FILE *stream, launch *l, cp_error *err)
{
    static const char *const programs[CP_COLLECTIVE_COUNT] = {
        [CP_ALLREDUCE] = "all_reduce", [CP_ALLGATHER] = "all_gather",
        [CP_REDUCE] = "reduce",        [CP_REDUCESCATTER] = "reduce_scatter",
        [CP_BROADCAST] = "broadcast",  [CP_ALLTOALL] = "alltoall",
        [CP_SENDRECV] = "sendrecv"};
    const cp_shape shape = l->run->shape;
    const int local = shape.ranks / shape.nodes;
    const int gpus = l->values.gpus_per_thread ? l->values.gpus_per_thread : 1;

    if (local % gpus != 0)
        return cp_fail(err, CP_ERR_INPUT, "gpus_per_thread=%d does not divide %s on each node",
                       gpus, cp_counted(local, "rank").text);
    if (force_by_variables(l, err) != CP_OK)
        return CP_ERR_INPUT;
    (void)fprintf(stream, "measure %.0f %d %d %d", l->seconds, shape.nodes,
                  local / gpus * shape.groups, shape.groups);
    l->seconds += CP_SWEEP_SECONDS * write_pairs_to_check(stream, l);
    if (write_settings(stream, l, err) != CP_OK)
        return CP_ERR_INPUT;
    (void)fprintf(stream, " -- %s_perf -b %llu -e %llu -f %d -w %d -n %d -c 1",
                  programs[l->run->collective], l->first, l->last, l->factor, CP_WARM_UP_CALLS,
                  CP_TIMED_CALLS);
    return write_options(stream, l, err);
}

/* Returns what keeps collplan's nccl backend from making a run, or "". */
static cp_phrase beyond_collplan(const launch *l)
{
    cp_run_settings_text setting;

    if (l->run->shape.groups > 1)
        return cp_counted(l->run->shape.groups, "group");
    if (is_unchecked(l, CP_LL) || is_unchecked(l, CP_LL128))
        return (cp_phrase){"an NCCL_PROTO that turns on LL or LL128 unchecked"};
    for (const char *rest = l->settings.text; cp_next_setting(&rest, &setting);) {
        const cp_word word = word_of(&setting);

        if (option_for(word) && !cp_word_is(word, "graph=1"))
            return cp_phrase_of("%.*s", (int)word.length, word.text);
    }
    return (cp_phrase){""};
}

static cp_status write_for_collplan(FILE *stream, const launch *l, cp_error *err)
{
    const cp_planned_run *run = l->run;

    (void)fprintf(
        stream, "measure %.0f %d %d %s %s %s %d %llu %llu %d", l->seconds, run->shape.nodes,
        run->shape.ranks / run->shape.nodes, cp_collective_name(run->collective),
        l->algorithm < 0 ? "default" : run->algorithm, l->protocol < 0 ? "default" : run->protocol,
        run->channels, l->first, l->last, l->factor);
    return write_settings(stream, l, err);
}

static cp_status read_choices(launch *l, cp_error *err)
{
    /* The script sets these itself. */
    l->settings = l->run->settings;
    cp_run_settings_drop(&l->settings, "NCCL_DEBUG*");
    cp_run_settings_drop(&l->settings, "NCCL_TESTS_*");
    if (find_choice(l->run, true, &l->algorithm, err) != CP_OK ||
        find_choice(l->run, false, &l->protocol, err) != CP_OK)
        return CP_ERR_INPUT;
    return cp_run_settings_parse(l->settings.text, &l->values, err);
}

cp_status cp_write_launches(const cp_script_request *request, const cp_planned_runs *runs,
                            FILE *stream, cp_allocation *allocation, cp_error *err)
{
    const bool own = request->benchmark == CP_WITH_COLLPLAN;
    cp_phrase reason = {""};
    size_t left_out = 0;

    *allocation = (cp_allocation){0};
    for (size_t at = 0; at < runs->count;) {
        launch l = launch_from(&runs->items[at], runs->items + runs->count);

        at += l.count;
        if (read_choices(&l, err) != CP_OK)
            return CP_ERR_INPUT;
        if (own && *beyond_collplan(&l).text) {
            reason = beyond_collplan(&l);
            left_out += l.count;
            continue;
        }
        if (own ? write_for_collplan(stream, &l, err) : write_for_nccl_tests(stream, &l, err))
            return CP_ERR_INPUT;
        (void)fputc('\n', stream);
        if (l.run->shape.nodes > allocation->nodes)
            allocation->nodes = l.run->shape.nodes;
        allocation->seconds += l.seconds;
    }
    if (left_out == runs->count)
        return cp_fail(err, CP_ERR_INPUT,
                       "only nccl-tests can make these runs, such as one with %s", reason.text);
    if (left_out)
        cp_warn(&request->warnings,
                "left out %s that only nccl-tests can make, such as one with %s",
                cp_counted((int)left_out, "run").text, reason.text);
    return CP_OK;
}
