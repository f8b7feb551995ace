/* Aligned tables. Rows are held back to learn the columns' widths, but only so many: a longer
 * table goes out in blocks, and its columns may widen from one to the next. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/output/writer.h"

#define PAGE_WIDTH 120
#define MIN_WRAP_WIDTH 40 /* less room than this is not worth wrapping into */
#define MAX_COLUMN_WIDTH 80
#define GAP 2
#define HOLD_SIZE (128 * 1024L)

/* What is held is a run of entries: a tag, then one string for a heading or one for each cell. */
#define HEADING_TAG 'h'
#define ROW_TAG 'r'

/* In characters of UTF-8. */
static size_t width_of(const char *text, size_t length)
{
    size_t width = 0;

    for (size_t i = 0; i < length; i++)
        width += ((unsigned char)text[i] & 0xc0) != 0x80;
    return width;
}

static void put_spaces(cp_output *out, size_t count)
{
    while (count--)
        cp_put_char(out, ' ');
}

/* Text from a user's file must not steer the terminal. */
static void put_printable(cp_output *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)text[i] < ' ' || text[i] == 0x7f)
            cp_put_char(out, '?');
        else
            cp_put_char(out, text[i]);
    }
}

/* Writes text from column indent, where the line now stands, folding it at spaces. */
static void put_wrapped(cp_output *out, const char *text, size_t indent)
{
    bool wraps = indent + MIN_WRAP_WIDTH <= PAGE_WIDTH;
    size_t at = indent;

    while (*text) {
        size_t spaces = strspn(text, " \n");
        size_t length = strcspn(text + spaces, " \n");
        size_t width = width_of(text + spaces, length);

        if (length == 0)
            break;
        if (wraps && at > indent && at + spaces + width > PAGE_WIDTH) {
            cp_put_char(out, '\n');
            put_spaces(out, indent);
            at = indent;
        } else {
            put_spaces(out, spaces);
            at += spaces;
        }
        put_printable(out, text + spaces, length);
        at += width;
        text += spaces + length;
    }
}

bool cp_is_column_shown(const cp_output *out, size_t column)
{
    return out->columns[column].title &&
           (out->table->shapes[column].filled || out->table->overflowed);
}

/* A line being written. Spaces are owed, not written, so that no line ends in them. */
typedef struct {
    size_t at, owed;
} line_position;

static void put_cell(cp_output *out, size_t column, const char *text, line_position *line)
{
    const cp_column_shape *shape = &out->table->shapes[column];
    size_t length = strlen(text);
    size_t width = width_of(text, length);
    size_t padding = width < shape->width ? shape->width - width : 0;
    bool last = true;

    if (!cp_is_column_shown(out, column))
        return;
    for (size_t i = column + 1; i < out->column_count; i++)
        last = last && !cp_is_column_shown(out, i);
    if (shape->numeric)
        line->owed += padding;
    if (length) {
        put_spaces(out, line->owed);
        line->at += line->owed;
        line->owed = 0;
        if (last)
            put_wrapped(out, text, line->at);
        else
            put_printable(out, text, length);
        line->at += width;
    }
    line->owed += GAP + (shape->numeric ? 0 : padding);
}

static void put_titles(cp_output *out)
{
    line_position line = {0};

    for (size_t i = 0; i < out->column_count; i++)
        if (out->columns[i].title)
            put_cell(out, i, out->columns[i].title, &line);
    cp_put_char(out, '\n');
    out->table->titled = true;
}

static const char *put_entry(cp_output *out, bool is_heading, const char *text)
{
    struct cp_held_table *table = out->table;
    line_position line = {0};

    if (table->started ? is_heading : out->parts > 0)
        cp_put_char(out, '\n');
    table->started = true;
    if (is_heading) {
        put_wrapped(out, text, 0);
        cp_put_char(out, '\n');
        table->titled = false;
        return text + strlen(text) + 1;
    }
    if (!table->titled)
        put_titles(out);
    for (size_t i = 0; i < out->column_count; i++) {
        put_cell(out, i, text, &line);
        text += strlen(text) + 1;
    }
    cp_put_char(out, '\n');
    return text;
}

static void release(cp_output *out)
{
    struct cp_held_table *table = out->table;

    if (fflush(table->held) != 0 || ferror(table->held))
        out->error = ENOMEM;
    for (size_t at = 0; !out->error && at < table->size;) {
        const char *entry = table->text + at;

        at = (size_t)(out->writer->put_held(out, *entry == HEADING_TAG, entry + 1) - table->text);
    }
    (void)fseek(table->held, 0, SEEK_SET);
}

static void hold(struct cp_held_table *table, const char *text)
{
    (void)fwrite(text, 1, strlen(text) + 1, table->held);
}

static void widen(cp_column_shape *shape, const char *text)
{
    size_t width = width_of(text, strlen(text));

    if (width > shape->width && width <= MAX_COLUMN_WIDTH)
        shape->width = width;
}

static void begin_list(cp_output *out, const char *key)
{
    (void)key;
    out->table = calloc(1, sizeof *out->table + out->column_count * sizeof(cp_column_shape));
    if (out->table)
        out->table->held = open_memstream(&out->table->text, &out->table->size);
    if (!out->table || !out->table->held) {
        free(out->table);
        out->table = NULL;
        out->error = ENOMEM;
        return;
    }
    for (size_t i = 0; i < out->column_count; i++)
        if (out->columns[i].title)
            widen(&out->table->shapes[i], out->columns[i].title);
}

static void row(cp_output *out, const cp_cell *cells)
{
    if (!out->table)
        return;
    (void)fputc(ROW_TAG, out->table->held);
    for (size_t i = 0; i < out->column_count; i++) {
        cp_column_shape *shape = &out->table->shapes[i];
        cp_cell_kind kind = cells[i].kind;
        cp_text scratch;
        const char *text = out->columns[i].title ? cp_cell_for_people(&cells[i], &scratch) : "";

        hold(out->table, text);
        widen(shape, text);
        shape->filled |= kind != CP_CELL_EMPTY;
        shape->numeric |= kind != CP_CELL_EMPTY && kind != CP_CELL_TEXT && kind != CP_CELL_BOOL;
    }
    if (ftell(out->table->held) > HOLD_SIZE) {
        out->table->overflowed = true;
        release(out);
    }
}

static void heading(cp_output *out, const char *text)
{
    if (!out->table)
        return;
    (void)fputc(HEADING_TAG, out->table->held);
    hold(out->table, text);
}

static void end_list(cp_output *out)
{
    if (!out->table)
        return;
    release(out);
    (void)fclose(out->table->held);
    free(out->table->text);
    free(out->table);
    out->table = NULL;
}

static bool is_field_shown(const cp_field *field)
{
    return field->column.title && field->cell.kind != CP_CELL_EMPTY;
}

static void record(cp_output *out, const char *key, const cp_field *fields, size_t count)
{
    cp_column_shape titles = {0};

    (void)key;
    if (out->parts)
        cp_put_char(out, '\n');
    for (size_t i = 0; i < count; i++)
        if (is_field_shown(&fields[i]))
            widen(&titles, fields[i].column.title);
    for (size_t i = 0; i < count; i++) {
        const char *title = fields[i].column.title;
        cp_text scratch;

        if (!is_field_shown(&fields[i]))
            continue;
        size_t width = width_of(title, strlen(title));
        put_printable(out, title, strlen(title));
        put_spaces(out, GAP + (width < titles.width ? titles.width - width : 0));
        put_wrapped(out, cp_cell_for_people(&fields[i].cell, &scratch), titles.width + GAP);
        cp_put_char(out, '\n');
    }
}

static void paragraph(cp_output *out, const char *text)
{
    if (out->parts)
        cp_put_char(out, '\n');
    put_wrapped(out, text, 0);
    cp_put_char(out, '\n');
}

static void command(cp_output *out, const char *text)
{
    put_spaces(out, GAP);
    put_printable(out, text, strlen(text));
    cp_put_char(out, '\n');
}

const cp_writer cp_table_writer = {.begin_list = begin_list,
                                   .row = row,
                                   .end_list = end_list,
                                   .record = record,
                                   .heading = heading,
                                   .paragraph = paragraph,
                                   .command = command,
                                   .put_held = put_entry};
