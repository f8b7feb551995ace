/* Charts of the model's answers, which several reports share. Private to this folder. */
#ifndef COLLPLAN_CLI_REPORT_VIEWS_H
#define COLLPLAN_CLI_REPORT_VIEWS_H

#include "cli/report/chart.h"
#include "cli/report/report.h"

extern const cli_axis cli_size_axis;

/* Starts a grid of charts under a heading, and returns the stream to draw them on. */
FILE *cli_charts_begin(cp_output *out, const char *heading);
void cli_charts_end(FILE *stream);
void cli_report_heading(cp_output *out, const char *heading);

/* Returns the size to draw after this one, or 0 after the subject's largest. */
uint64_t cli_next_size(const cli_subject *subject, uint64_t bytes);
bool cli_predict_at(const cli_subject *subject, uint64_t bytes, cp_prediction *prediction);
cli_mark cli_prediction_mark(cli_mark_kind kind, uint64_t bytes, const cp_prediction *prediction);

/* Two charts that show the same marks, as time and as bus bandwidth. */
typedef struct {
    cli_chart time, rate;
} cli_curves;

cli_curves cli_curves_titled(const char *prefix);
void cli_curves_add(cli_curves *curves, const cli_subject *subject, cli_mark time);
void cli_draw_curves(FILE *stream, cli_curves *curves);

/* Adds the subject's winners by size, as one row of a chart of strips. */
void cli_add_winners(cli_chart *chart, const cli_subject *subject, size_t row);

/* Draws the winners by size and node count. A NULL title stands for the usual one. */
void cli_draw_winner_map(FILE *stream, const cli_subject *subject, const char *title);

#define CLI_MAX_TERM_NAMES 36

/* The terms of a page, which take their colours in the order that they turn up. It starts zeroed.
 */
typedef struct {
    const char *names[CLI_MAX_TERM_NAMES];
    size_t count;
} cli_term_list;

/* The list borrows the name. */
cli_look cli_term_look(cli_term_list *terms, const char *name);

/* Draws where the time goes. A NULL title stands for the usual one. */
void cli_draw_breakdown(FILE *stream, const cli_subject *subject, const char *title,
                        cli_term_list *terms);

#endif
