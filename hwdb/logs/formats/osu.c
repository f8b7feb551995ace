/* The tables of OSU's osu_latency, osu_bw and osu_bibw. Only the title says which it is. */
#include <string.h>

#include "hwdb/logs/formats/format.h"

static const char *find_title(const char *line)
{
    const char *title = strstr(line, "OSU ");

    return title && strstr(title, " Test") ? title : NULL;
}

static bool is_header(const char *line, const cp_words *words)
{
    return cp_has_word(words, "Size") && (strstr(line, "Latency") || strstr(line, "MB/s"));
}

static cp_status begin(const cp_words *header, cp_link_table *table, cp_error *err)
{
    static const char *const others[] = {"All",     "Barrier", "Broadcast", "Gather",
                                         "Scatter", "Reduce",  "Multiple"};

    for (size_t i = 0; i < CP_COUNT(others); i++)
        if (strstr(table->title, others[i]))
            return cp_fail(err, CP_ERR_INPUT,
                           "'%s' does not test one link; expected osu_latency, osu_bw or osu_bibw",
                           table->title);
    if (!*table->title)
        return cp_fail(err, CP_ERR_INPUT,
                       "it is like OSU's, but without the title that says which test it is; put "
                       "back the line such as '# OSU MPI Bandwidth Test'");
    if (!cp_has_word(header, "(MB/s)") && !cp_has_word(header, "MB/s"))
        table->kind = CP_LINK_PINGPONG;
    else
        table->kind = strstr(table->title, "Bi-") ? CP_LINK_TWO_WAY_STREAM : CP_LINK_STREAM;
    return CP_OK;
}

/* The size is the first whole number that a decimal one follows. A megabyte is 10^6 bytes to OSU.
 */
static bool read_row(const cp_words *words, const cp_link_table *table, cp_link_point *point)
{
    for (size_t at = 0; at + 1 < words->count; at++) {
        const cp_word value = words->at[at + 1];

        if (!cp_word_count(words->at[at], &point->bytes) || value.length < 4 ||
            !memchr(value.text, '.', value.length - 2) || !cp_word_figure(value, &point->us))
            continue;
        if (table->kind != CP_LINK_PINGPONG)
            point->us =
                (double)point->bytes / point->us * (table->kind == CP_LINK_TWO_WAY_STREAM ? 2 : 1);
        return true;
    }
    return false;
}

const cp_log_format cp_osu_format = {
    .name = "OSU's link tests",
    .link = {find_title, is_header, begin, read_row},
};
