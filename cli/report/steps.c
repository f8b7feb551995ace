/* The charts of a training step and its layouts, which `step` and `whatif` share. */
#include <math.h>

#include "cli/report/frame.h"
#include "cli/report/views.h"

#define MOST_POINTS 400 /* besides those that no other layout beats in both time and memory */
#define SLOWEST_SHOWN 2 /* times the fastest layout's step */
#define LAYOUT_BARS 8
#define MAX_BARS CP_MAX_SIDES

typedef struct {
    cp_text names[MAX_BARS];
    const cp_ranked_layout *layouts[MAX_BARS];
    size_t count;
} bars;

static void add_bar(bars *b, const char *name, const cp_ranked_layout *layout)
{
    (void)snprintf(b->names[b->count].text, sizeof b->names->text, "%.39s", name);
    b->layouts[b->count++] = layout;
}

static cli_mark limit_mark(const cp_step_memory *memory, double y)
{
    return (cli_mark){.kind = CLI_MARK_LIMIT,
                      .look = cli_series_look("capacity", 2),
                      .x = memory->capacity,
                      .y = y};
}

/* Draws each step as a stacked bar, of its time or of its memory. */
static void draw_bars(FILE *stream, const bars *b, cp_phrase title, bool memory)
{
    cli_chart chart = {.title = title,
                       .x = memory ? (cli_axis){CLI_AXIS_MEMORY, "Predicted peak on one rank"}
                                   : (cli_axis){CLI_AXIS_DURATION, "Predicted time of a step"},
                       .y = {CLI_AXIS_STEPS, ""},
                       .steps = b->names};

    for (size_t row = 0; row < b->count; row++) {
        const cp_step_prediction *p = &b->layouts[row]->step;
        const double *values = memory ? p->memory.parts : p->terms;
        const double total = memory ? p->memory.bytes : p->us;
        const cli_mark limit = limit_mark(&p->memory, (double)row);
        cli_mark span = {.kind = CLI_MARK_SPAN, .y = (double)row};

        for (int i = 0; i < (memory ? (int)CP_MEMORY_PART_COUNT : (int)CP_STEP_TERM_COUNT); i++) {
            span.look = memory ? cli_memory_look(i) : cli_step_term_look(i);
            span.low = span.high;
            span.x = span.high += values[i];
            span.note = cp_phrase_of("predicted %s, %.0f%% of %s, with %.150s",
                                     cli_value_text(&chart, chart.x.kind, values[i]).text,
                                     100 * values[i] / total,
                                     cli_value_text(&chart, chart.x.kind, total).text,
                                     cp_format_ranked(b->layouts[row]).text);
            if (values[i] > 0)
                cli_chart_add(&chart, &span);
        }
        if (memory)
            cli_chart_add(&chart, &limit);
        else
            cli_chart_add(&chart, &(cli_mark){.kind = CLI_MARK_WHISKER,
                                              .look = cli_series_look("90% range", 0),
                                              .x = p->us,
                                              .y = (double)row,
                                              .low = p->low_us,
                                              .high = p->high_us});
    }
    cli_draw_strips(stream, &chart);
}

static cli_mark layout_mark(const cp_ranking *ranking, size_t index)
{
    static const char *const names[] = {"fastest", "tied", "slower"};
    static const unsigned colours[] = {0x000000, 0x0077bb, 0xbbbbbb};
    const cp_step_prediction *p = &ranking->items[index].step;
    const size_t kind = index == 0 ? 0 : index < ranking->ties ? 1 : 2;
    const bool tight = cp_room_of(&p->memory) == CP_ROOM_TIGHT;
    cli_mark mark = {
        .kind = CLI_MARK_POINT,
        .look = cli_series_look(
            cp_phrase_of("%s%s", names[kind], tight ? ", only just fits" : "").text, 0),
        .x = p->memory.bytes,
        .y = p->us,
        .note =
            cp_phrase_of("rank %zu; %s", index + 1, cp_format_ranked(&ranking->items[index]).text)};

    mark.look.colour = colours[kind];
    mark.look.style = tight ? CP_LL : CP_SIMPLE;
    mark.look.rank = (int)kind;
    return mark;
}

/* A long ranking is thinned evenly, but keeps its best layouts and its frontier. */
static void draw_layouts(FILE *stream, const cp_side *side)
{
    const cp_ranking *ranking = &side->ranking;
    const cp_step_prediction *best = &ranking->items->step;
    const cli_mark limit = limit_mark(&best->memory, best->us);
    cli_chart chart = {.title = cp_phrase_of("Layouts on %s", side->name),
                       .x = {CLI_AXIS_MEMORY, "Predicted peak memory"},
                       .y = {CLI_AXIS_DURATION, "Predicted time of a step"}};
    double least = INFINITY;
    size_t shown = 0;

    while (shown < ranking->count && ranking->items[shown].step.us <= SLOWEST_SHOWN * best->us)
        shown++;
    cli_chart_add(&chart, &limit);
    for (size_t i = 0; i < shown; i++) {
        const double bytes = ranking->items[i].step.memory.bytes;

        if (i < LAYOUT_BARS || bytes < least || i % (1 + shown / MOST_POINTS) == 0) {
            const cli_mark mark = layout_mark(ranking, i);

            cli_chart_add(&chart, &mark);
        }
        least = fmin(least, bytes);
    }
    cli_draw_points(stream, &chart);
}

static void draw_ranking(FILE *stream, const cp_side *side)
{
    bars best = {0};

    draw_layouts(stream, side);
    for (size_t i = 0; i < side->ranking.count && i < LAYOUT_BARS; i++)
        add_bar(&best, cp_phrase_of("rank %zu", i + 1).text, &side->ranking.items[i]);
    draw_bars(stream, &best, cp_phrase_of("The best layouts on %s", side->name), false);
}

void cli_report_sides(cp_output *out, const cp_side *sides, size_t count)
{
    bars chosen = {0};

    if (!cp_output_is_page(out))
        return;
    for (const cp_side *side = sides; side < sides + count; side++)
        if (cp_side_answered(side))
            add_bar(&chosen, side->name, &side->chosen);

    FILE *stream = cli_charts_begin(out, "The step");
    draw_bars(stream, &chosen, (cp_phrase){"Where the time goes"}, false);
    draw_bars(stream, &chosen, (cp_phrase){"Where the memory goes"}, true);
    for (const cp_side *side = sides; side < sides + count; side++)
        if (side->ranking.count)
            draw_ranking(stream, side);
    cli_charts_end(stream);
    cp_output_paragraph(out, "Nothing on this page was measured. Hover for values%s.",
                        sides->ranking.count ? ". Of the layouts, a sample of those within twice "
                                               "the fastest one's time is drawn"
                                             : "");
    cli_report_heading(out, "The figures");
}
