#include "hwdb/logs/link_reader.h"

#include <math.h>
#include <stdio.h>

cp_status cp_link_finish(cp_link_reader *reader, cp_error *err)
{
    const cp_link_test *test = &reader->test;
    const bool found = reader->open && test->count > 0;

    reader->open = false;
    if (!found)
        return CP_OK;
    if (reader->skipped)
        cp_log_file_warn(reader->file, test->line,
                         "skipped %zu rows that are zero, or beyond the limit of %d",
                         reader->skipped, CP_MAX_LINK_POINTS);
    return cp_accept_link_test(reader->file->logs, test, err);
}

static cp_status begin(cp_link_reader *reader, size_t format, const cp_words *header, size_t number,
                       cp_error *err)
{
    const cp_status status = cp_link_finish(reader, err);
    cp_link_table *table = &reader->tables[format];

    if (status != CP_OK)
        return status;
    if (cp_log_formats[format]->link.begin(header, table, err) != CP_OK) {
        cp_log_file_warn(reader->file, number, "skipped a table: %s", err->message);
        return CP_OK;
    }
    reader->open = true;
    reader->format = format;
    reader->skipped = 0;
    reader->test = (cp_link_test){.line = number, .kind = table->kind};
    (void)snprintf(reader->test.file, sizeof reader->test.file, "%s", reader->file->name);
    return CP_OK;
}

static void read_row(cp_link_reader *reader, const cp_words *words)
{
    cp_link_test *test = &reader->test;
    cp_link_point point;

    /* Sizes rise, so figures that do not are some other program's. */
    if (!cp_log_formats[reader->format]->link.row(words, &reader->tables[reader->format], &point) ||
        (test->count > 0 && point.bytes < test->points[test->count - 1].bytes))
        return;
    if (isfinite(point.us) && point.us > 0 && test->count < CP_MAX_LINK_POINTS)
        test->points[test->count++] = point;
    else
        reader->skipped++;
}

cp_status cp_link_read_line(cp_link_reader *reader, const char *line, size_t number,
                            const cp_words *words, bool *header, cp_error *err)
{
    *header = false;
    for (size_t i = 0; cp_log_formats[i]; i++) {
        const cp_link_format *format = &cp_log_formats[i]->link;

        if (!format->header)
            continue;

        const char *title = format->title(line);
        if (title)
            (void)snprintf(reader->tables[i].title, sizeof reader->tables[i].title, "%s", title);
        *header = format->header(line, words);
        if (*header)
            return begin(reader, i, words, number, err);
    }
    if (reader->open)
        read_row(reader, words);
    return CP_OK;
}
