/* What every chart has: a title, two axes and a legend. Private to this folder. */
#ifndef COLLPLAN_CLI_REPORT_FRAME_H
#define COLLPLAN_CLI_REPORT_FRAME_H

#include "cli/report/chart.h"

#define CLI_LETTER_WIDTH 7.2 /* pixels, on average and a little over */

/* Puts the values from min to max at the pixels from start to end. */
typedef struct {
    cli_axis_kind kind;
    double min, max, start, end;
} cli_scale;

typedef struct {
    FILE *out;
    cli_chart *chart;
    cli_scale x, y;
} cli_frame;

static inline bool cli_is_measured(const cli_mark *mark)
{
    return mark->kind == CLI_MARK_MEASURED || mark->kind == CLI_MARK_FLAGGED;
}

/* Returns the pixel at which a value lies. */
double cli_place(const cli_scale *scale, double value);
cp_text cli_value_text(const cli_chart *chart, cli_axis_kind kind, double value);

/* Draws all but the marks. Returns false, having finished, if there are none. */
bool cli_frame_begin(FILE *out, cli_chart *chart, cli_frame *frame);
void cli_frame_end(cli_frame *frame);

/* Writes a text. anchor is "start", "middle" or "end", and more holds further attributes. */
void cli_svg_text(FILE *out, double x, double y, const char *anchor, const char *more,
                  const char *text);

/* These start a path, a circle and a diamond, and leave the tag open for the caller to finish. */
void cli_svg_stroke(FILE *out, const cli_look *look);
void cli_svg_dot(FILE *out, double x, double y, unsigned colour, bool hollow);
void cli_svg_diamond(FILE *out, double x, double y, const cli_look *look);

unsigned cli_area_colour(const cli_look *look);

#endif
