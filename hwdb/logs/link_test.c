#include "hwdb/logs/link_test.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"

#define SMALL_MESSAGE 256
#define LARGE_MESSAGE CP_MIB

const char *cp_link_test_kind_name(cp_link_test_kind kind)
{
    static const char *const names[] = {[CP_LINK_PINGPONG] = "pingpong",
                                        [CP_LINK_STREAM] = "stream",
                                        [CP_LINK_TWO_WAY_STREAM] = "two_way_stream"};

    return names[kind];
}

double cp_link_latency(const cp_link_test *test)
{
    double sorted[CP_MAX_LINK_POINTS];
    size_t count = 0;

    for (size_t i = 0; test->kind == CP_LINK_PINGPONG && i < test->count; i++) {
        if (test->points[i].bytes > SMALL_MESSAGE)
            continue;

        size_t at = count++;
        for (; at > 0 && sorted[at - 1] > test->points[i].us; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = test->points[i].us;
    }
    return count ? (sorted[(count - 1) / 2] + sorted[count / 2]) / 2 : 0;
}

double cp_link_rate(const cp_link_test *test)
{
    double best = 0;

    for (size_t i = 0; test->kind != CP_LINK_PINGPONG && i < test->count; i++)
        if (test->points[i].bytes >= LARGE_MESSAGE)
            best = fmax(best, (double)test->points[i].bytes / test->points[i].us);
    return best;
}

static bool has_word(const cp_words *words, const char *text)
{
    return cp_find_word(words, text) < words->count;
}

bool cp_link_header(cp_link_reader *reader, const char *line, const cp_words *words)
{
    const char *title = strstr(line, "OSU ");

    if (title && strstr(title, " Test"))
        (void)snprintf(reader->title, sizeof reader->title, "%s", title);
    if (strstr(line, "pingpong"))
        reader->pingpong = true;
    if (has_word(words, "usec/xfer"))
        return has_word(words, "bytes");
    return has_word(words, "Size") && (strstr(line, "Latency") || strstr(line, "MB/s"));
}

static cp_status begin_osu(cp_link_reader *reader, const cp_words *header, cp_error *err)
{
    static const char *const others[] = {"All",     "Barrier", "Broadcast", "Gather",
                                         "Scatter", "Reduce",  "Multiple"};
    const bool latency = !has_word(header, "(MB/s)") && !has_word(header, "MB/s");

    for (size_t i = 0; i < CP_COUNT(others); i++)
        if (strstr(reader->title, others[i]))
            return cp_fail(err, CP_ERR_INPUT,
                           "'%s' does not test one link; expected osu_latency, osu_bw or osu_bibw",
                           reader->title);
    if (!*reader->title)
        return cp_fail(err, CP_ERR_INPUT,
                       "it is like OSU's, but without the title that says which test it is; put "
                       "back the line such as '# OSU MPI Bandwidth Test'");
    if (latency)
        reader->test.kind = CP_LINK_PINGPONG;
    else if (strstr(reader->title, "Bi-"))
        reader->test.kind = CP_LINK_TWO_WAY_STREAM;
    return CP_OK;
}

cp_status cp_link_begin(cp_link_reader *reader, const cp_words *header, cp_error *err)
{
    reader->open = true;
    reader->skipped = 0;
    reader->test.count = 0;
    reader->test.kind = CP_LINK_STREAM;
    reader->fabtests = has_word(header, "usec/xfer");
    if (!reader->fabtests)
        return begin_osu(reader, header, err);
    reader->columns = header->count - cp_find_word(header, "bytes");
    if (reader->pingpong || has_word(header, "#ack"))
        reader->test.kind = CP_LINK_PINGPONG;
    reader->pingpong = false;
    return CP_OK;
}

static bool figure(cp_word word, double *value)
{
    cp_printed number;

    if (!cp_word_number(word, &number) || number.glued)
        return false;
    *value = number.value;
    return true;
}

/* Both ends of the row are known: "4m 200 800m 0.08s 10826.94 387.39 0.00". */
static bool read_fabtests(const cp_link_reader *reader, const cp_words *words, cp_link_point *point)
{
    cp_text size;
    cp_error unused;

    if (reader->columns < 3 || words->count < reader->columns)
        return false;
    cp_word_copy(words->at[words->count - reader->columns], size.text, sizeof size.text);
    return figure(words->at[words->count - 1], &point->us) &&
           figure(words->at[words->count - 2], &point->us) &&
           cp_parse_size(size.text, &point->bytes, &unused) == CP_OK;
}

/* The first whole number that a decimal one follows. A megabyte is 10^6 bytes to OSU. */
static bool read_osu(const cp_link_reader *reader, const cp_words *words, cp_link_point *point)
{
    for (size_t at = 0; at + 1 < words->count; at++) {
        const cp_word value = words->at[at + 1];

        if (!cp_word_count(words->at[at], &point->bytes) || value.length < 4 ||
            !memchr(value.text, '.', value.length - 2) || !figure(value, &point->us))
            continue;
        if (reader->test.kind != CP_LINK_PINGPONG)
            point->us = (double)point->bytes / point->us *
                        (reader->test.kind == CP_LINK_TWO_WAY_STREAM ? 2 : 1);
        return true;
    }
    return false;
}

void cp_link_row(cp_link_reader *reader, const cp_words *words)
{
    cp_link_test *test = &reader->test;
    cp_link_point point;

    /* Sizes rise, so figures that do not are some other program's. */
    if (!(reader->fabtests ? read_fabtests : read_osu)(reader, words, &point) ||
        (test->count > 0 && point.bytes < test->points[test->count - 1].bytes))
        return;
    if (isfinite(point.us) && point.us > 0 && test->count < CP_MAX_LINK_POINTS)
        test->points[test->count++] = point;
    else
        reader->skipped++;
}
