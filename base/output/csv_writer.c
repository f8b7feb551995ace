/* CSV as in RFC 4180, with LF line ends. */
#include <string.h>

#include "base/output/writer.h"

/* A spreadsheet would evaluate such a cell, quoted or not. */
static bool is_formula(const char *text)
{
    while (*text == ' ' || *text == '\t' || *text == '\r' || *text == '\n')
        text++;
    return *text == '=' || *text == '+' || *text == '@' ||
           (*text == '-' && text[1] != '\0' && !cp_is_plain_number(text));
}

static void put_string(cp_output *out, const char *text)
{
    /* Semicolons and tabs are quoted too, since some spreadsheets split at them. */
    size_t plain = strcspn(text, ",\"\r\n;\t");
    bool formula = is_formula(text);

    if (text[plain] == '\0' && !formula) {
        cp_put(out, text, plain);
        return;
    }
    cp_put_text(out, formula ? "\"'" : "\"");
    for (; *text; text++) {
        if (*text == '"')
            cp_put_char(out, '"');
        cp_put_char(out, *text);
    }
    cp_put_char(out, '"');
}

/* Writes a cell unless its column is for tables only. *started is false at the start of a line. */
static void put_cell(cp_output *out, const cp_column *column, cp_cell cell, bool *started)
{
    cp_text scratch;

    if (!column->key)
        return;
    if (*started)
        cp_put_char(out, ',');
    *started = true;
    if (cell.kind == CP_CELL_TEXT || cell.kind == CP_CELL_NUMERAL)
        put_string(out, cell.text);
    else
        cp_put_text(out, cp_cell_for_scripts(&cell, &scratch));
}

static void end_line(cp_output *out, bool *started)
{
    cp_put_char(out, '\n');
    *started = false;
}

static void begin_list(cp_output *out, const char *key)
{
    bool started = false;

    (void)key;
    if (out->parts)
        end_line(out, &started);
    for (size_t i = 0; i < out->column_count; i++)
        put_cell(out, &out->columns[i], cp_cell_text(out->columns[i].key), &started);
    end_line(out, &started);
}

static void row(cp_output *out, const cp_cell *cells)
{
    bool started = false;

    for (size_t i = 0; i < out->column_count; i++)
        put_cell(out, &out->columns[i], cells[i], &started);
    end_line(out, &started);
}

static void record(cp_output *out, const char *key, const cp_field *fields, size_t count)
{
    bool started = false;

    (void)key;
    if (out->parts)
        end_line(out, &started);
    for (size_t i = 0; i < count; i++)
        put_cell(out, &fields[i].column, cp_cell_text(fields[i].column.key), &started);
    end_line(out, &started);
    for (size_t i = 0; i < count; i++)
        put_cell(out, &fields[i].column, fields[i].cell, &started);
    end_line(out, &started);
}

const cp_writer cp_csv_writer = {.begin_list = begin_list, .row = row, .record = record};
