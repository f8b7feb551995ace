/* The tables of libfabric's fabtests. An echoed command, or a column "#ack", marks a ping-pong. */
#include <string.h>

#include "hwdb/logs/formats/format.h"

static const char *find_title(const char *line)
{
    return strstr(line, "pingpong");
}

static bool is_header(const char *line, const cp_words *words)
{
    (void)line;
    return cp_has_word(words, "usec/xfer") && cp_has_word(words, "bytes");
}

static cp_status begin(const cp_words *header, cp_link_table *table, cp_error *err)
{
    (void)err;
    table->columns = header->count - cp_find_word(header, "bytes");
    table->kind = *table->title || cp_has_word(header, "#ack") ? CP_LINK_PINGPONG : CP_LINK_STREAM;
    table->title[0] = '\0'; /* a command prints one table */
    return CP_OK;
}

/* Columns are counted from the end of a row such as "4m 200 800m 0.08s 10826.94 387.39 0.00". */
static bool read_row(const cp_words *words, const cp_link_table *table, cp_link_point *point)
{
    cp_text size;
    cp_error unused;

    if (table->columns < 3 || words->count < table->columns)
        return false;
    cp_word_copy(words->at[words->count - table->columns], size.text, sizeof size.text);
    return cp_word_figure(words->at[words->count - 1], &point->us) &&
           cp_word_figure(words->at[words->count - 2], &point->us) &&
           cp_parse_size(size.text, &point->bytes, &unused) == CP_OK;
}

const cp_log_format cp_fabtests_format = {
    .name = "fabtests",
    .link = {find_title, is_header, begin, read_row},
};
