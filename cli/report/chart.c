/* The marks of a chart. A line is always a prediction, and a dot always a measurement. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/output/markup.h"
#include "cli/report/frame.h"

#define MAX_HOVER_LINES 16

static void put_point(const cli_frame *frame, char command, double x, double y)
{
    (void)fprintf(frame->out, "%c%.1f %.1f", command, cli_place(&frame->x, x),
                  cli_place(&frame->y, y));
}

static void draw_band(const cli_frame *frame, const cli_mark *first, const cli_mark *last)
{
    if (last->high <= 0)
        return;
    (void)fprintf(frame->out, "<path%s fill=\"#%06x\" d=\"",
                  last->kind == CLI_MARK_LINE ? " class=\"range\"" : "", last->look.colour);
    for (const cli_mark *mark = first; mark <= last; mark++)
        put_point(frame, mark == first ? 'M' : 'L', mark->x, mark->high);
    for (ptrdiff_t i = last - first; i >= 0; i--)
        put_point(frame, 'L', first[i].x, first[i].low);
    (void)fputs("z\"", frame->out);
    if (first == last)
        (void)fprintf(frame->out, " stroke=\"#%06x\" stroke-width=\"10\"", last->look.colour);
    (void)fputs("/>\n", frame->out);
}

static void draw_line(const cli_frame *frame, const cli_mark *first, const cli_mark *last)
{
    (void)fputs("<g class=\"line\" stroke-width=\"2\">", frame->out);
    cp_write_element(frame->out, "title", cp_phrase_of("%s, predicted", last->look.name).text);
    if (last->kind == CLI_MARK_LINE)
        draw_band(frame, first, last);
    cli_svg_stroke(frame->out, &last->look);
    (void)fputs(" d=\"", frame->out);
    for (const cli_mark *mark = first; mark <= last; mark++)
        put_point(frame, mark == first ? 'M' : 'L', mark->x, mark->y);
    (void)fputs(first == last ? "m-5 0h10\"/></g>\n" : "\"/></g>\n", frame->out);
}

/* Draws each stretch of joined marks of one look, from the mark before if it is joined to that. */
static void draw_stretches(const cli_frame *frame, bool bands)
{
    const cli_mark *marks = frame->chart->marks;

    for (size_t i = 0, end = 0; i < frame->chart->count; i = end) {
        const cli_mark *first = &marks[i > 0 && marks[i].joined ? i - 1 : i];

        end = i + 1;
        while (end < frame->chart->count && marks[end].joined &&
               strcmp(marks[end].look.name, marks[i].look.name) == 0)
            end++;
        if (cli_is_measured(&marks[i]))
            continue;
        if (bands && marks[i].kind != CLI_MARK_LINE)
            draw_band(frame, first, &marks[end - 1]);
        if (!bands && marks[i].kind != CLI_MARK_RANGE)
            draw_line(frame, first, &marks[end - 1]);
    }
}

static void put_values(const cli_frame *frame, const cli_mark *mark)
{
    const cli_chart *chart = frame->chart;

    (void)fputc('\n', frame->out);
    cp_write_escaped(frame->out, mark->look.name);
    (void)fprintf(frame->out, ": %s %s", cli_is_measured(mark) ? "measured" : "predicted",
                  cli_value_text(chart, chart->y.kind, mark->y).text);
    if (mark->high > 0)
        (void)fprintf(frame->out, " (%s to %s)",
                      cli_value_text(chart, chart->y.kind, mark->low).text,
                      cli_value_text(chart, chart->y.kind, mark->high).text);
    (void)fputs(*mark->note.text ? "; " : "", frame->out);
    cp_write_escaped(frame->out, mark->note.text);
}

static void begin_hover(const cli_frame *frame, double x)
{
    (void)fputs("><title>", frame->out);
    cp_write_escaped(frame->out, cli_value_text(frame->chart, frame->x.kind, x).text);
}

static int by_place(const void *left, const void *right)
{
    const cli_mark *a = *(const cli_mark *const *)left;
    const cli_mark *b = *(const cli_mark *const *)right;

    if (a->x != b->x)
        return a->x < b->x ? -1 : 1;
    if (a->y != b->y)
        return a->y > b->y ? -1 : 1;
    return (a > b) - (a < b);
}

/* Draws an unseen column at each x, which on hover lists the predictions there from the top
 * down. */
static void draw_columns(const cli_frame *frame, const cli_mark **sorted, size_t count)
{
    double left = frame->x.start;

    qsort((void *)sorted, count, sizeof(const cli_mark *), by_place);
    for (size_t i = 0, end = 0; i < count; i = end) {
        double right = frame->x.end;
        int lines = 0;

        end = i + 1;
        while (end < count && sorted[end]->x == sorted[i]->x)
            end++;
        if (end < count)
            right = (cli_place(&frame->x, sorted[i]->x) + cli_place(&frame->x, sorted[end]->x)) / 2;
        (void)fprintf(frame->out, "<path class=\"column\" d=\"M%.1f %.0fH%.1fV%.0fH%.1fz\"", left,
                      frame->y.start, right, frame->y.end, left);
        begin_hover(frame, sorted[i]->x);
        for (size_t k = i; k < end && lines < MAX_HOVER_LINES; k++) {
            if (k > i && sorted[k]->y == sorted[k - 1]->y &&
                strcmp(sorted[k]->look.name, sorted[k - 1]->look.name) == 0)
                continue;
            put_values(frame, sorted[k]);
            lines++;
        }
        (void)fputs("</title></path>\n", frame->out);
        left = right;
    }
}

void cli_draw_lines(FILE *out, cli_chart *chart)
{
    const cli_mark **sorted = (const cli_mark **)calloc(chart->count + 1, sizeof(const cli_mark *));
    size_t count = 0;
    cli_frame frame;

    chart->failed |= !sorted;
    if (cli_frame_begin(out, chart, &frame) && sorted) {
        /* Bands show through each other, and many together stay pale. */
        (void)fputs("<g opacity=\".36\" fill-opacity=\".6\">\n", out);
        draw_stretches(&frame, true);
        (void)fputs("</g>\n", out);
        for (size_t i = 0; i < chart->count; i++)
            if (!cli_is_measured(&chart->marks[i]) && chart->marks[i].kind != CLI_MARK_RANGE)
                sorted[count++] = &chart->marks[i];
        draw_columns(&frame, sorted, count);
        draw_stretches(&frame, false);
        for (size_t i = 0; i < chart->count; i++) {
            const cli_mark *mark = &chart->marks[i];

            if (!cli_is_measured(mark))
                continue;
            cli_svg_dot(out, cli_place(&frame.x, mark->x), cli_place(&frame.y, mark->y),
                        mark->look.colour, mark->kind == CLI_MARK_FLAGGED);
            begin_hover(&frame, mark->x);
            put_values(&frame, mark);
            (void)fputs("</title></circle>\n", out);
        }
        cli_frame_end(&frame);
    }
    free((void *)sorted);
}

static void draw_limit(const cli_frame *frame, const cli_mark *mark, double from, double to)
{
    cli_svg_stroke(frame->out, &mark->look);
    (void)fprintf(frame->out, " stroke-width=\"2.5\" d=\"M%.1f %.1fV%.1f\"",
                  cli_place(&frame->x, mark->x), from, to);
    begin_hover(frame, mark->x);
    (void)fputs("</title></path>\n", frame->out);
}

static void draw_whisker(const cli_frame *frame, const cli_mark *mark, double y)
{
    cli_svg_stroke(frame->out, &mark->look);
    (void)fprintf(frame->out, " stroke-width=\"1.5\" d=\"M%.1f %.1fv6m0-3H%.1fm0-3v6\"/>\n",
                  cli_place(&frame->x, mark->low), y - 3, cli_place(&frame->x, mark->high));
}

void cli_draw_points(FILE *out, cli_chart *chart)
{
    cli_frame frame;

    if (!cli_frame_begin(out, chart, &frame))
        return;
    for (size_t i = chart->count; i-- > 0;) {
        const cli_mark *mark = &chart->marks[i];

        if (mark->kind == CLI_MARK_LIMIT) {
            draw_limit(&frame, mark, frame.y.start, frame.y.end);
            continue;
        }
        cli_svg_diamond(out, cli_place(&frame.x, mark->x), cli_place(&frame.y, mark->y),
                        &mark->look);
        begin_hover(&frame, mark->x);
        put_values(&frame, mark);
        (void)fputs("</title></path>\n", out);
    }
    cli_frame_end(&frame);
}

static bool is_dark(unsigned colour)
{
    return 3 * (colour >> 16) + 6 * (colour >> 8 & 255) + (colour & 255) < 1200;
}

void cli_draw_strips(FILE *out, cli_chart *chart)
{
    cli_frame frame;

    if (!cli_frame_begin(out, chart, &frame))
        return;
    for (size_t i = 0; i < chart->count; i++) {
        const cli_mark *mark = &chart->marks[i];
        const double left = cli_place(&frame.x, mark->low);
        const double width = cli_place(&frame.x, mark->high) - left;
        const double y = cli_place(&frame.y, mark->y);
        const unsigned colour = cli_area_colour(&mark->look);

        if (mark->kind == CLI_MARK_LIMIT)
            draw_limit(&frame, mark, y - 12, y + 12);
        if (mark->kind == CLI_MARK_WHISKER)
            draw_whisker(&frame, mark, y + 15);
        if (mark->kind != CLI_MARK_SPAN)
            continue;
        (void)fprintf(out,
                      "<path class=\"span\" fill=\"#%06x\" d=\"M%.1f %.1fh%.1fv21H%.1fz\"><title>",
                      colour, left, y - 10.5, fmax(width - 0.6, 0.4), left);
        cp_write_escaped(out, mark->look.name);
        (void)fputc('\n', out);
        cp_write_escaped(out, mark->note.text);
        (void)fputs("</title></path>\n", out);
        if (width > 0.85 * CLI_LETTER_WIDTH * (double)strlen(mark->look.name) + 6)
            cli_svg_text(out, left + width / 2, y + 4, "middle",
                         is_dark(colour) ? " font-size=\"12\" fill=\"#fff\"" : " font-size=\"12\"",
                         mark->look.name);
    }
    cli_frame_end(&frame);
}
