/* The text that nccl-tests prints, in every version, and that of its fork rccl-tests. */
#include "hwdb/logs/formats/nccl_tests.h"

#include <stdio.h>
#include <string.h>

#include "hwdb/logs/formats/format.h"

enum {
    TIMING_WORDS = 4, /* time, algbw, busbw, #wrong */
    PER_ITERATION = 4 /* i_min, i_max, i_p99, i_cv%, after each timing with -I 1 */
};

bool cp_nccl_tests_program(const char *text, char program[CP_PROGRAM_NAME_SIZE])
{
    /* A name comes before any that it ends with. */
    static const char *const names[] = {"all_reduce", "all_gather", "reduce_scatter", "broadcast",
                                        "alltoallv",  "alltoall",   "sendrecv",       "hypercube",
                                        "reduce",     "scatter",    "gather"};

    for (const char *end = text; (end = strstr(end, "_perf")); end++) {
        for (size_t i = 0; i < CP_COUNT(names); i++) {
            const size_t length = strlen(names[i]);

            if ((size_t)(end - text) >= length && memcmp(end - length, names[i], length) == 0) {
                (void)snprintf(program, CP_PROGRAM_NAME_SIZE, "%s", names[i]);
                return true;
            }
        }
    }
    return false;
}

static bool read_header(const cp_words *words, cp_log_columns *columns)
{
    const size_t type = cp_find_word(words, "type");

    if (type < 2 || type == words->count || !cp_has_word(words, "algbw"))
        return false;
    *columns = (cp_log_columns){.cpu_time = cp_has_word(words, "cputime"),
                                .milliseconds = cp_word_is(words->at[type - 1], "N")};
    return true;
}

static cp_redop redop_of(cp_word word)
{
    static const char *const reductions[] = {"sum", "prod", "max", "min", "avg", "mulsum"};

    for (size_t i = 0; i < CP_COUNT(reductions); i++)
        if (cp_word_names(word, reductions[i]))
            return CP_REDOP_REDUCES;
    return cp_word_names(word, "none") ? CP_REDOP_NONE : CP_REDOP_ABSENT;
}

/* Only the last word of a timing ends a write, so only it can have other text glued on. */
static bool timing_at(const cp_words *words, size_t at, const cp_log_columns *columns,
                      cp_log_timing *timing)
{
    cp_printed wrong;

    if (at + TIMING_WORDS > words->count || !cp_plain_number_at(words, at, &timing->time) ||
        !cp_plain_number_at(words, at + 1, &timing->algbw) ||
        !cp_plain_number_at(words, at + 2, &timing->busbw) ||
        !cp_word_number(words->at[at + 3], &wrong))
        return false;
    timing->wrong = wrong.value;
    if (columns->milliseconds) {
        timing->time.value *= 1000;
        timing->time.slack *= 1000;
    }
    return true;
}

static void search_timings(const cp_words *words, size_t at, const cp_log_columns *columns,
                           cp_log_row *row)
{
    for (; at < words->count && row->timing_count < 2; at++) {
        cp_log_timing timing;

        /* A bandwidth below 1000 is always printed with decimals. */
        if (timing_at(words, at, columns, &timing) &&
            (timing.algbw.slack < 0.1 || timing.algbw.value >= 1000) &&
            timing.busbw.value <= 2 * (timing.algbw.value + 2 * timing.algbw.slack) &&
            (columns->cpu_time || cp_timing_adds_up(&timing, row->bytes))) {
            row->timings[row->timing_count++] = timing;
            at += TIMING_WORDS - 1;
        }
    }
}

/* Numbers count as the rest of a row only if their bandwidth is its size over their time. */
static void read_rest_of_row(const cp_words *words, const cp_log_columns *columns, cp_log_row *row)
{
    search_timings(words, 0, columns, row);
}

/* How many words from at on are numbers. A time stamp is not one, though it starts like one. */
static size_t count_numbers(const cp_words *words, size_t at)
{
    size_t count = 0;
    cp_printed number;

    for (; at + count < words->count; count++) {
        const cp_word word = words->at[at + count];

        if (!cp_word_number(word, &number) ||
            (number.glued && word.length == strlen("2000-01-01") && word.text[4] == '-'))
            break;
    }
    return count;
}

static bool sound_timing_at(const cp_words *words, size_t at, const cp_log_columns *columns,
                            uint64_t bytes)
{
    cp_log_timing timing;

    return timing_at(words, at, columns, &timing) && cp_timing_adds_up(&timing, bytes);
}

/* A root is a whole number. So is a long time, but that has a bandwidth after it. At some size a
 * root times the time after it is that size too, but then a timing also starts after the root. */
static bool root_at(const cp_words *words, size_t at, const cp_log_columns *columns,
                    cp_log_row *row)
{
    cp_printed root;

    if (at >= words->count || !cp_word_number(words->at[at], &root) || root.slack != 0.5 ||
        (root.value > 0 && count_numbers(words, at) == 2 * TIMING_WORDS) ||
        (sound_timing_at(words, at, columns, row->bytes) &&
         (count_numbers(words, at) % TIMING_WORDS != 1 ||
          !sound_timing_at(words, at + 1, columns, row->bytes))))
        return false;
    row->rooted = root.value >= 0;
    return true;
}

/* One timing with its per-iteration columns is as long as two without, but ends like this. */
static bool is_decimal(cp_word word)
{
    return word.length >= 4 && word.text[word.length - 3] == '.';
}

/* With -A 1, rccl-tests ends a row with what ran, as in "RING SIMPLE 32". */
static void read_choice(const cp_words *words, size_t at, cp_log_row *row)
{
    for (; at + 2 < words->count; at++) {
        uint64_t channels = 0;

        if (words->at[at].text[0] < 'A' || words->at[at + 1].text[0] < 'A' ||
            !cp_word_count(words->at[at + 2], &channels))
            continue;

        const int algorithm = cp_logged_choice_number(words->at[at], true);
        const int protocol = cp_logged_choice_number(words->at[at + 1], false);
        if (algorithm < 0 || protocol < 0)
            continue;
        (void)snprintf(row->algorithm, sizeof row->algorithm, "%s",
                       cp_nccl_choice_name(true, algorithm));
        row->protocol = cp_nccl_choice_name(false, protocol);
        row->channels = channels <= CP_MAX_CHANNELS ? (int)channels : 0;
    }
}

static void read_row(const cp_words *words, size_t size, const cp_log_columns *columns,
                     cp_log_row *row)
{
    size_t at = size + 3; /* past the count and the type */

    row->redop = at < words->count ? redop_of(words->at[at]) : CP_REDOP_ABSENT;
    at += row->redop != CP_REDOP_ABSENT;
    at += root_at(words, at, columns, row);

    const size_t half = count_numbers(words, at) / 2;

    if ((half == TIMING_WORDS + PER_ITERATION ||
         (half == TIMING_WORDS && !is_decimal(words->at[at + 2 * half - 1]))) &&
        timing_at(words, at, columns, &row->timings[0]) &&
        timing_at(words, at + half, columns, &row->timings[1]))
        row->timing_count = 2;
    else
        search_timings(words, at, columns, row);
    read_choice(words, at, row);
}

static const char *find_start(const char *line, size_t *kind)
{
    static const char *const starts[CP_MAX_START_LINES] = {"nccl-tests version ",
                                                           "Collective test starting", "nThread "};

    for (size_t i = 0; i < CP_COUNT(starts); i++) {
        const char *found = strstr(line, starts[i]);

        if (found && (i != 2 || strstr(line, " nGpus "))) {
            *kind = i;
            return found;
        }
    }
    return NULL;
}

/* The ways of running that bear on time. Some are also in the first lines, or in the JSON. */
static const cp_nccl_tests_option options[] = {
    {"gpus_per_thread", "-g", "--ngpus", " nGpus ", "ngpus"},
    {"graph", "-G", "--cudagraph", " graph:", "graph"},
    {"register", "-R", "--local_register", NULL, NULL},
    {"agg_iters", "-m", "--agg_iters", " agg iters:", "aggregated_iterations"},
    {"blocking", "-z", "--blocking", NULL, NULL},
    {"cta_policy", "-x", "--cta_policy", NULL, NULL},
    {"device_implementation", "-D", "--device_implementation", NULL, NULL},
};

const cp_nccl_tests_option *cp_nccl_tests_option_at(size_t index)
{
    return index < CP_COUNT(options) ? &options[index] : NULL;
}

void cp_nccl_tests_set(const cp_nccl_tests_option *option, int value, size_t line,
                       cp_log_facts *facts)
{
    const cp_text text = cp_format_number(value, 10);

    if (value >= 0)
        cp_log_facts_set(facts, (cp_word){option->key, strlen(option->key)},
                         (cp_word){text.text, strlen(text.text)}, line);
}

void cp_nccl_tests_read_argument(const char *argument, const char *next, size_t line,
                                 cp_log_facts *facts)
{
    for (const cp_nccl_tests_option *o = options; o < options + CP_COUNT(options); o++) {
        const char *flag = argument[0] && argument[1] == '-' ? o->long_flag : o->flag;

        if (strncmp(argument, flag, strlen(flag)) != 0)
            continue;

        const char *value = argument + strlen(flag);
        cp_nccl_tests_set(o, cp_count_after(*value ? value + (*value == '=') : next, ""), line,
                          facts);
    }
}

/* The benchmark's arguments follow its name, up to the end of that command. */
static void read_options(const char *line, size_t number, cp_log_facts *facts)
{
    const char *start = line;
    cp_words words;

    /* The name may also be in a path or a job's name, before the launcher's own options. */
    for (const char *at = line; (at = strstr(at, "_perf")); at++)
        if (at[strcspn(at, "/. ")] == ' ')
            start = at;
    cp_split_words(start, start == line ? 0 : strcspn(start, "|;&>"), &words);
    for (size_t i = 1; i < words.count; i++) {
        cp_text argument, next = {""};

        cp_word_copy(words.at[i], argument.text, sizeof argument.text);
        if (i + 1 < words.count)
            cp_word_copy(words.at[i + 1], next.text, sizeof next.text);
        cp_nccl_tests_read_argument(argument.text, next.text, number, facts);
    }
}

static void read_start(const char *text, size_t number, cp_raw_run *raw)
{
    const int version = cp_count_after(text, "nccl-library=");

    if (version > 0)
        raw->version = version;
    if (cp_nccl_tests_program(text, raw->program))
        raw->program_sure = true;
    for (const cp_nccl_tests_option *o = options; o < options + CP_COUNT(options); o++)
        if (o->label)
            cp_nccl_tests_set(o, cp_count_after(text, o->label), number, &raw->facts);
}

/* A failure is reported as "HOST: Test NCCL failure ...". */
static void read_failed_host(const char *line, const char *failure, cp_host_name *host)
{
    if (*host->text || failure - line < 2 || strncmp(failure - 2, ": ", 2) != 0)
        return;

    const char *end = failure - 2, *start = end;
    while (start > line && !strchr(" :]>", start[-1]))
        start--;
    cp_word_copy((cp_word){start, (size_t)(end - start)}, host->text, sizeof host->text);
}

static bool read_remark(const char *line, size_t number, cp_raw_run *raw)
{
    const char *found = NULL;

    if ((found = strstr(line, "Avg bus bandwidth"))) {
        raw->footers += cp_raw_run_has_begun(raw);
        raw->row_open = false;
    } else if ((found = strstr(line, "Out of bounds values"))) {
        raw->failed_check |= cp_count_after(found, ":") > 0;
    } else if ((found = strstr(line, "test concluded"))) {
        if (cp_raw_run_has_begun(raw) && cp_nccl_tests_program(found, raw->program))
            raw->program_sure = true;
    } else if ((found = strstr(line, "Test NCCL failure")) ||
               (found = strstr(line, "Test CUDA failure"))) {
        read_failed_host(line, found, &raw->failed_host);
        cp_log_facts_keep(&raw->facts, CP_LOGGED_FAILURE, found, number);
    } else if (raw->line && !raw->footers &&
               ((found = strstr(line, "Segmentation fault")) ||
                (found = strstr(line, "Bus error")))) {
        cp_log_facts_keep(&raw->facts, CP_LOGGED_FAILURE, line, number);
    }
    return found != NULL;
}

static bool read_command(const char *line, const cp_words *words,
                         char program[CP_PROGRAM_NAME_SIZE])
{
    (void)words;
    return cp_nccl_tests_program(line, program);
}

const cp_log_format cp_nccl_tests_format = {
    .name = "nccl-tests",
    .run = {.header = read_header,
            .row = read_row,
            .rest_of_row = read_rest_of_row,
            .start = find_start,
            .read_start = read_start,
            .read_remark = read_remark,
            .command = read_command,
            .read_options = read_options,
            .uses_nccl = true},
};
