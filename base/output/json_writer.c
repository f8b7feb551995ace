/* JSON, one row to a line. Jansson encodes the strings that need it; no tree is built, so that a
 * list of any length streams. */
#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/output/writer.h"

static bool needs_encoding(const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
            return true;
    return false;
}

/* Text that is not UTF-8 is in an unknown encoding, so only its ASCII is kept. */
static json_t *ascii_string(const char *text)
{
    char *copy = strdup(text);

    if (!copy)
        return NULL;
    for (char *c = copy; *c; c++)
        if ((unsigned char)*c > 0x7f)
            *c = '?';

    json_t *string = json_string(copy);
    free(copy);
    return string;
}

static int put_encoded(const char *text, size_t length, void *out)
{
    cp_put(out, text, length);
    return 0;
}

static void put_string(cp_output *out, const char *text)
{
    if (!needs_encoding(text)) {
        cp_put_char(out, '"');
        cp_put_text(out, text);
        cp_put_char(out, '"');
        return;
    }

    json_t *string = json_string(text);
    if (!string)
        string = ascii_string(text);
    if (!string || json_dump_callback(string, put_encoded, out, JSON_ENCODE_ANY) != 0)
        out->error = ENOMEM;
    json_decref(string);
}

/* Writes a member unless its column is for tables only. *started is false before the first. */
static void put_member(cp_output *out, const cp_column *column, const cp_cell *cell, bool *started)
{
    cp_text scratch;

    if (!column->key)
        return;
    if (*started)
        cp_put_text(out, ", ");
    *started = true;
    put_string(out, column->key);
    cp_put_text(out, ": ");
    if (cell->kind == CP_CELL_EMPTY)
        cp_put_text(out, "null");
    else if (cell->kind == CP_CELL_TEXT ||
             (cell->kind == CP_CELL_NUMERAL && !cp_is_plain_number(cell->text)))
        put_string(out, cell->text);
    else
        cp_put_text(out, cp_cell_for_scripts(cell, &scratch));
}

static void begin_part(cp_output *out, const char *key)
{
    if (!key)
        return;
    cp_put_text(out, out->parts ? ",\n  " : "{\n  ");
    put_string(out, key);
    cp_put_text(out, ": ");
}

static void begin_list(cp_output *out, const char *key)
{
    begin_part(out, key);
    cp_put_char(out, '[');
}

static void row(cp_output *out, const cp_cell *cells)
{
    bool started = false;

    if (out->rows)
        cp_put_char(out, ',');
    cp_put_text(out, out->keyed ? "\n    {" : "\n  {");
    for (size_t i = 0; i < out->column_count; i++)
        put_member(out, &out->columns[i], &cells[i], &started);
    cp_put_char(out, '}');
}

static void end_list(cp_output *out)
{
    if (out->rows)
        cp_put_text(out, out->keyed ? "\n  " : "\n");
    cp_put_char(out, ']');
}

static void record(cp_output *out, const char *key, const cp_field *fields, size_t count)
{
    bool started = false;

    begin_part(out, key);
    cp_put_char(out, '{');
    for (size_t i = 0; i < count; i++)
        put_member(out, &fields[i].column, &fields[i].cell, &started);
    cp_put_char(out, '}');
}

static void finish(cp_output *out)
{
    if (out->parts)
        cp_put_text(out, out->keyed ? "\n}\n" : "\n");
}

const cp_writer cp_json_writer = {
    .begin_list = begin_list, .row = row, .end_list = end_list, .record = record, .finish = finish};
