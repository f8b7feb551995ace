#include "base/output/output.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/memstream.h"
#include "base/names.h"
#include "base/output/writer.h"

#define PROSE_SIZE 2048

static const char *const format_names[] = {"table", "csv", "json"};
static const cp_writer *const writers[] = {&cp_table_writer, &cp_csv_writer, &cp_json_writer};

cp_status cp_parse_format(const char *text, cp_format *format, cp_error *err)
{
    size_t index = 0;
    cp_status status =
        cp_parse_name(text, "format", format_names, CP_COUNT(format_names), &index, err);

    if (status == CP_OK)
        *format = (cp_format)index;
    return status;
}

void cp_output_flush(cp_output *out)
{
    errno = 0;
    if (!out->error && out->stream &&
        (fwrite(out->buffer, 1, out->used, out->stream) != out->used || fflush(out->stream) != 0))
        out->error = errno ? errno : EIO;
    out->used = 0;
}

void cp_put_char(cp_output *out, char c)
{
    if (out->used == sizeof out->buffer)
        cp_output_flush(out);
    out->buffer[out->used++] = c;
}

void cp_put(cp_output *out, const char *text, size_t length)
{
    if (length > sizeof out->buffer - out->used) {
        for (size_t i = 0; i < length; i++)
            cp_put_char(out, text[i]);
        return;
    }
    memcpy(out->buffer + out->used, text, length);
    out->used += length;
}

void cp_put_text(cp_output *out, const char *text)
{
    cp_put(out, text, strlen(text));
}

cp_status cp_output_open(FILE *stream, cp_format format, cp_output **out, cp_error *err)
{
    cp_output *opened = calloc(1, sizeof *opened);

    if (!opened)
        return cp_out_of_memory(err);
    opened->stream = stream;
    opened->format = format;
    opened->writer = writers[format];
    *out = opened;
    return CP_OK;
}

static void end_list(cp_output *out)
{
    if (!out->columns)
        return;
    if (out->writer->end_list)
        out->writer->end_list(out);
    free(out->columns);
    free(out->cells);
    out->columns = NULL;
    out->cells = NULL;
    out->parts++;
}

cp_status cp_output_open_page(FILE *stream, const char *title, cp_output **out, cp_error *err)
{
    cp_status status = cp_output_open(stream, CP_FORMAT_TABLE, out, err);

    if (status == CP_OK) {
        (*out)->writer = &cp_html_writer;
        cp_html_begin(*out, title);
    }
    return status;
}

bool cp_output_is_page(const cp_output *out)
{
    return out->writer == &cp_html_writer;
}

FILE *cp_output_markup(cp_output *out)
{
    end_list(out);
    return out->stream;
}

cp_status cp_output_close(cp_output *out, cp_error *err)
{
    end_list(out);
    if (out->writer->finish)
        out->writer->finish(out);
    cp_output_flush(out);

    int error = out->error;
    free(out);
    if (error)
        return cp_fail(err, CP_ERR_FAILED, "cannot write the results: %s",
                       cp_errno_reason(error).text);
    return CP_OK;
}

cp_format cp_output_format(const cp_output *out)
{
    return out->format;
}

bool cp_output_failed(const cp_output *out)
{
    return out->error != 0;
}

/* Ends any list, and makes room for the columns of the next. */
static bool prepare_list(cp_output *out, const char *key, size_t count)
{
    end_list(out);
    out->key = key;
    out->keyed = key != NULL;
    out->column_count = count;
    out->rows = 0;
    out->columns = calloc(count, sizeof *out->columns);
    if (!out->columns)
        out->error = ENOMEM;
    return out->columns != NULL;
}

void cp_output_list(cp_output *out, const char *key, const cp_column *columns, size_t count)
{
    if (!prepare_list(out, key, count))
        return;
    memcpy(out->columns, columns, count * sizeof *columns);
    out->writer->begin_list(out, key);
}

void cp_output_row(cp_output *out, const cp_cell *cells)
{
    if (!out->columns)
        return;
    out->writer->row(out, cells);
    out->rows++;
}

void cp_output_fields(cp_output *out, const char *key, const cp_field *fields, size_t count)
{
    bool same_key = key && out->key ? strcmp(key, out->key) == 0 : key == out->key;

    if (!out->cells || !same_key) {
        if (!prepare_list(out, key, count))
            return;
        for (size_t i = 0; i < count; i++)
            out->columns[i] = fields[i].column;
        out->writer->begin_list(out, key);
        out->cells = calloc(count, sizeof *out->cells);
    }
    if (!out->cells) {
        out->error = ENOMEM;
        return;
    }
    for (size_t i = 0; i < count; i++)
        out->cells[i] = fields[i].cell;
    cp_output_row(out, out->cells);
}

void cp_output_record(cp_output *out, const char *key, const cp_field *fields, size_t count)
{
    end_list(out);
    out->keyed = key != NULL;
    out->writer->record(out, key, fields, count);
    out->parts++;
}

void cp_output_heading(cp_output *out, const char *format, ...)
{
    char text[PROSE_SIZE];
    va_list arguments;

    if (!out->writer->heading)
        return;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    out->writer->heading(out, text);
}

void cp_output_paragraph(cp_output *out, const char *format, ...)
{
    char text[PROSE_SIZE];
    va_list arguments;

    if (!out->writer->paragraph)
        return;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    end_list(out);
    out->writer->paragraph(out, text);
    out->parts++;
}

void cp_output_command(cp_output *out, const char *format, ...)
{
    cp_memstream line = {0};
    cp_error unused;
    va_list arguments;

    if (!out->writer->command)
        return;
    end_list(out);

    cp_status status = cp_memstream_open(&line, &unused);
    if (status == CP_OK) {
        va_start(arguments, format);
        (void)vfprintf(line.out, format, arguments);
        va_end(arguments);
        status = cp_memstream_close(&line, CP_OK, &unused);
    }
    if (status == CP_OK)
        out->writer->command(out, line.text);
    else
        out->error = ENOMEM;
    free(line.text);
    out->parts++;
}
