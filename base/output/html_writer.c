/* One HTML page with all that a table shows. It writes to the stream, not the buffer, so that a
 * caller's own markup falls in place. */
#include <errno.h>
#include <string.h>

#include "base/output/markup.h"
#include "base/output/writer.h"

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\"/>\n"
    "<style>\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:#1f2328;background:#fff;max-width:1120px;"
    "margin:0 auto;padding:8px 14px 40px}\n"
    "h1{font-size:26px;line-height:1.2}\n"
    "h2{font-size:19px;margin:32px 0 8px;padding-top:12px;border-top:1px solid #d0d7de}\n"
    "h1,h2,p{overflow-wrap:anywhere} p{max-width:56em}\n"
    "pre{background:#f3f5f7;padding:8px 12px;white-space:pre-wrap;overflow-wrap:anywhere}\n"
    ".charts{display:grid;grid-template-columns:1fr 1fr;gap:16px 32px;align-items:start}\n"
    ".charts svg{width:100%;height:auto}\n"
    "@media(max-width:760px){.charts{grid-template-columns:1fr}}\n"
    /* A shadow at the edge shows that a table goes on; the white that scrolls with it hides that.
     */
    ".scroll{overflow-x:auto;margin:16px 0;background:linear-gradient(#fff,#fff) right/16px 100% "
    "no-repeat local,linear-gradient(90deg,#0000,#0004) right/14px 100% no-repeat}\n"
    "table{border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:3px 10px;text-align:left;white-space:nowrap;border-bottom:1px solid #e6e9ed}\n"
    "th{background:#f3f5f7} tr:hover td{background:#f8f9fb} .number{text-align:right}\n"
    ".heading th{background:none;padding:20px 0 4px;font-size:15px}\n"
    ".prose,.record td{white-space:normal;min-width:9em} .prose{min-width:24em}\n"
    "</style>\n";

#define PROSE_WIDTH 48 /* a column of more characters may wrap */

void cp_html_begin(cp_output *out, const char *title)
{
    (void)fputs(head, out->stream);
    cp_write_element(out->stream, "title", title);
    (void)fputs("</head>\n<body>\n", out->stream);
    cp_write_element(out->stream, "h1", title);
}

static void put_cell(cp_output *out, const char *tag, size_t column, const char *text)
{
    const cp_column_shape *shape = &out->table->shapes[column];
    const char *class = shape->numeric ? " class=\"number\"" : "";

    if (!cp_is_column_shown(out, column))
        return;
    (void)fprintf(out->stream, "<%s%s>", tag,
                  shape->width > PROSE_WIDTH || strlen(text) > PROSE_WIDTH ? " class=\"prose\""
                                                                           : class);
    cp_write_escaped(out->stream, text);
    (void)fprintf(out->stream, "</%s>", tag);
}

static const char *put_entry(cp_output *out, bool is_heading, const char *text)
{
    if (is_heading) {
        (void)fprintf(out->stream, "<tr class=\"heading\"><th colspan=\"%zu\">", out->column_count);
        cp_write_escaped(out->stream, text);
        (void)fputs("</th></tr>\n", out->stream);
        out->table->titled = false;
        return text + strlen(text) + 1;
    }
    (void)fputs("<tr>", out->stream);
    if (!out->table->titled) {
        for (size_t i = 0; i < out->column_count; i++)
            put_cell(out, "th", i, out->columns[i].title);
        (void)fputs("</tr>\n<tr>", out->stream);
        out->table->titled = true;
    }
    for (size_t i = 0; i < out->column_count; i++) {
        put_cell(out, "td", i, text);
        text += strlen(text) + 1;
    }
    (void)fputs("</tr>\n", out->stream);
    return text;
}

static void begin_list(cp_output *out, const char *key)
{
    (void)fputs("<div class=\"scroll\"><table>\n", out->stream);
    cp_table_writer.begin_list(out, key);
}

static void row(cp_output *out, const cp_cell *cells)
{
    cp_table_writer.row(out, cells);
}

static void heading(cp_output *out, const char *text)
{
    cp_table_writer.heading(out, text);
}

static void end_list(cp_output *out)
{
    cp_table_writer.end_list(out);
    (void)fputs("</table></div>\n", out->stream);
}

static void record(cp_output *out, const char *key, const cp_field *fields, size_t count)
{
    (void)key;
    (void)fputs("<div class=\"scroll\"><table class=\"record\">\n", out->stream);
    for (size_t i = 0; i < count; i++) {
        cp_text scratch;

        if (!fields[i].column.title || fields[i].cell.kind == CP_CELL_EMPTY)
            continue;
        (void)fputs("<tr>", out->stream);
        cp_write_element(out->stream, "th", fields[i].column.title);
        cp_write_element(out->stream, "td", cp_cell_for_people(&fields[i].cell, &scratch));
        (void)fputs("</tr>\n", out->stream);
    }
    (void)fputs("</table></div>\n", out->stream);
}

static void paragraph(cp_output *out, const char *text)
{
    cp_write_element(out->stream, "p", text);
}

static void command(cp_output *out, const char *text)
{
    cp_write_element(out->stream, "pre", text);
}

static void finish(cp_output *out)
{
    (void)fputs("</body>\n</html>\n", out->stream);
    cp_output_flush(out);
    if (!out->error && ferror(out->stream))
        out->error = EIO;
}

const cp_writer cp_html_writer = {.begin_list = begin_list,
                                  .row = row,
                                  .end_list = end_list,
                                  .record = record,
                                  .heading = heading,
                                  .paragraph = paragraph,
                                  .command = command,
                                  .finish = finish,
                                  .put_held = put_entry};
