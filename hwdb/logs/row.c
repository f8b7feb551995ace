#include "hwdb/logs/row.h"

#include <math.h>
#include <string.h>

#include "base/dtype.h"
#include "base/units.h"

enum {
    TIMING_WORDS = 4,   /* time, algbw, busbw, #wrong */
    PER_ITERATION = 4,  /* i_min, i_max, i_p99, i_cv%, after each timing with -I 1 */
    MAX_NCCOM_WORD = 32 /* beyond it, a header's columns are not looked at */
};

/* The word is name, perhaps with another writer's "host:pid" or "[1,0]<stdout>:" glued on. */
static bool is_named(cp_word word, const char *name)
{
    return cp_word_is(word, name) ||
           (cp_word_starts(word, name) &&
            (memchr(word.text, ':', word.length) || memchr(word.text, '[', word.length)));
}

int cp_log_type_size(cp_word type)
{
    for (cp_dtype dtype = 0; dtype < CP_DTYPE_COUNT; dtype++) {
        bool named = is_named(type, cp_dtype_names[dtype]);

        for (const char *const *other = cp_dtypes[dtype].spellings; *other && !named; other++)
            named = is_named(type, *other);
        if (named)
            return (int)cp_dtypes[dtype].bytes;
    }
    return 0;
}

static cp_redop redop_of(cp_word word)
{
    static const char *const reductions[] = {"sum", "prod", "max", "min", "avg", "mulsum"};

    for (size_t i = 0; i < CP_COUNT(reductions); i++)
        if (is_named(word, reductions[i]))
            return CP_REDOP_REDUCES;
    return is_named(word, "none") ? CP_REDOP_NONE : CP_REDOP_ABSENT;
}

static cp_log_columns nccom_columns(const cp_words *words, size_t size)
{
    cp_log_columns columns = {.nccom = true};

    for (size_t i = 1; size + i < words->count && i < MAX_NCCOM_WORD; i++) {
        const cp_word word = words->at[size + i];

        if (cp_word_starts(word, "time:avg") || (cp_word_starts(word, "time") && !columns.time))
            columns.time = i;
        else if (cp_word_starts(word, "algbw"))
            columns.algbw = i;
        else if (cp_word_starts(word, "busbw"))
            columns.busbw = i;
        else if (cp_word_is(word, "algorithm"))
            columns.algorithm = i;
    }
    return columns;
}

bool cp_row_header(const cp_words *words, cp_log_columns *columns)
{
    const size_t type = cp_find_word(words, "type");

    if (type < 2 || type == words->count)
        return false;
    if (cp_word_is(words->at[type - 1], "count(elems)")) {
        *columns = nccom_columns(words, type - 2);
        return true;
    }
    if (cp_find_word(words, "algbw") == words->count)
        return false;
    *columns = (cp_log_columns){.cpu_time = cp_find_word(words, "cputime") < words->count,
                                .milliseconds = cp_word_is(words->at[type - 1], "N")};
    return true;
}

static bool plain_number(const cp_words *words, size_t at, cp_printed *number)
{
    return at < words->count && cp_word_number(words->at[at], number) && !number->glued &&
           number->value >= 0;
}

/* Only the last word of a timing ends a write, so only it can have other text glued on. */
static bool timing_at(const cp_words *words, size_t at, const cp_log_columns *columns,
                      cp_log_timing *timing)
{
    cp_printed wrong;

    if (at + TIMING_WORDS > words->count || !plain_number(words, at, &timing->time) ||
        !plain_number(words, at + 1, &timing->algbw) ||
        !plain_number(words, at + 2, &timing->busbw) || !cp_word_number(words->at[at + 3], &wrong))
        return false;
    timing->wrong = wrong.value;
    if (columns->milliseconds) {
        timing->time.value *= 1000;
        timing->time.slack *= 1000;
    }
    return true;
}

bool cp_timing_adds_up(const cp_log_timing *timing, uint64_t bytes)
{
    const cp_printed time = timing->time;
    const cp_printed rate = timing->algbw;
    const double margin = 1.001;

    return time.value > 0 &&
           (time.value - time.slack) * (rate.value - rate.slack) * CP_GB_PER_S <=
               (double)bytes * margin &&
           (time.value + time.slack) * (rate.value + rate.slack) * CP_GB_PER_S * margin >=
               (double)bytes;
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

void cp_row_continue(const cp_words *words, const cp_log_columns *columns, cp_log_row *row)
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

static void read_nccl_tests(const cp_words *words, size_t at, const cp_log_columns *columns,
                            cp_log_row *row)
{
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
}

static void read_nccom_test(const cp_words *words, size_t size, const cp_log_columns *columns,
                            cp_log_row *row)
{
    cp_log_timing *timing = &row->timings[0];

    *timing = (cp_log_timing){.algbw.slack = INFINITY, .busbw.slack = INFINITY, .wrong = NAN};
    row->timing_count =
        columns->time && plain_number(words, size + columns->time, &timing->time) &&
        (!columns->algbw || plain_number(words, size + columns->algbw, &timing->algbw)) &&
        (!columns->busbw || plain_number(words, size + columns->busbw, &timing->busbw));
    if (columns->algorithm && size + columns->algorithm < words->count)
        cp_word_copy(words->at[size + columns->algorithm], row->algorithm, sizeof row->algorithm);
}

/* A prefix such as "[1,0]<stdout>:" or "0:" may touch the size. */
static cp_word after_prefix(cp_word word)
{
    size_t start = word.length;

    while (start > 0 && word.text[start - 1] != ':' && word.text[start - 1] != ']')
        start--;
    return (cp_word){word.text + start, word.length - start};
}

bool cp_row_start(const cp_words *words, const cp_log_columns *columns, cp_log_row *row)
{
    for (size_t at = 0; at + 2 < words->count; at++) {
        uint64_t bytes = 0;
        uint64_t count = 0;

        if (!cp_word_count(words->at[at + 1], &count) ||
            !cp_word_count(after_prefix(words->at[at]), &bytes))
            continue;

        const int element = cp_log_type_size(words->at[at + 2]);
        if (element == 0)
            continue;
        *row = (cp_log_row){.bytes = bytes, .count = count, .element = element};
        if (columns->nccom)
            read_nccom_test(words, at, columns, row);
        else
            read_nccl_tests(words, at + 3, columns, row);
        return true;
    }
    return false;
}
