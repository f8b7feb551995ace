/* Charts as SVG that needs no script, font or other file. Values show on hover.
 *
 * A chart starts with its title and axes set and the rest zeroed. Drawing it frees its marks. */
#ifndef COLLPLAN_CLI_REPORT_CHART_H
#define COLLPLAN_CLI_REPORT_CHART_H

#include "cli/print/answer.h"

typedef enum {
    CLI_AXIS_SIZE,     /* bytes, on a log scale */
    CLI_AXIS_TIME,     /* microseconds, on a log scale */
    CLI_AXIS_DURATION, /* microseconds, from zero */
    CLI_AXIS_MEMORY,   /* bytes, from zero */
    CLI_AXIS_RATE,     /* bytes per microsecond, from zero */
    CLI_AXIS_RATIO,    /* from zero */
    CLI_AXIS_SHARE,    /* from 0 to 1 */
    CLI_AXIS_STEPS     /* 0, 1, 2 ..., which the chart names */
} cli_axis_kind;

typedef struct {
    cli_axis_kind kind;
    const char *title;
} cli_axis;

/* Marks of one name share an entry in the legend. */
typedef struct {
    char name[64];
    unsigned colour;   /* 0xrrggbb */
    cp_protocol style; /* CP_SIMPLE is solid; the others are dashed lines and paler areas */
    int rank;          /* orders the legend; equal ranks go by name */
} cli_look;

/* Returns a candidate's look. The hue stands for the algorithm, on any runtime, and the style for
 * the protocol. */
cli_look cli_candidate_look(cp_candidate candidate);

/* These return a look for what is not a candidate: the index-th of a few colours for lines, or of a
 * few pale ones for areas. */
cli_look cli_series_look(const char *name, size_t index);
cli_look cli_area_look(const char *name, size_t index);

/* These return the look of a cp_step_term or a cp_memory_part, which is the same on every page. */
cli_look cli_step_term_look(int term);
cli_look cli_memory_look(int part);

typedef enum {
    CLI_MARK_LINE,     /* a prediction, whose range shows on hover */
    CLI_MARK_BANDED,   /* a prediction, whose range always shows */
    CLI_MARK_RANGE,    /* a prediction's range, without its line */
    CLI_MARK_MEASURED, /* a dot */
    CLI_MARK_FLAGGED,  /* a ring: measured, but not counted */
    CLI_MARK_SPAN,     /* from low to high in the row y, in a chart of strips */
    CLI_MARK_WHISKER,  /* the range of such a row's total */
    CLI_MARK_POINT,    /* a diamond for a prediction, which is hollow unless its style is solid */
    CLI_MARK_LIMIT     /* an upright line at x, across the row y or a whole chart of points */
} cli_mark_kind;

typedef struct {
    cli_mark_kind kind;
    cli_look look;
    double x, y;
    double low, high; /* both 0 if there is no range */
    bool joined;      /* a line joins it to the mark before */
    cp_phrase note;   /* shown on hover */
} cli_mark;

typedef struct {
    cp_phrase title;
    cli_axis x, y;
    const cp_text *steps; /* the names along an axis of CLI_AXIS_STEPS */
    bool alone;           /* a wider picture, as a file of its own */

    cli_mark *marks;
    size_t count, capacity;
    bool failed; /* memory ran short, which the drawing then says */
} cli_chart;

/* Adds a mark, unless the chart's axes cannot show it. */
void cli_chart_add(cli_chart *chart, const cli_mark *mark);

void cli_draw_lines(FILE *out, cli_chart *chart);

/* Draws points and limits. The earlier points lie on top. */
void cli_draw_points(FILE *out, cli_chart *chart);

/* Draws rows of spans. The y axis must be CLI_AXIS_STEPS, counted from the top, and the last mark
 * must be in the last row. */
void cli_draw_strips(FILE *out, cli_chart *chart);

#endif
