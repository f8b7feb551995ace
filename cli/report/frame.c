#include "cli/report/frame.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/output/markup.h"

enum {
    WIDTH = 460, /* still legible when shrunk to a phone */
    WIDTH_ALONE = 760,
    TOP = 38,
    LEFT = 72,
    RIGHT = 30,
    PLOT_HEIGHT = 230,
    PLOT_HEIGHT_ALONE = 300,
    STRIP_HEIGHT = 23,
    BAR_HEIGHT = 38, /* a strip with room for a whisker */
    AXIS_HEIGHT = 66,
    LINE_HEIGHT = 19,
    KEY_WIDTH = 30,
    SIX_LABELS = 320 /* the width that they need on an axis */
};

static const char style[] =
    "<style>.chart text{pointer-events:none}.chart .column{fill:#000;opacity:0}"
    ".chart .column:hover{opacity:.07}.chart .range{opacity:0;pointer-events:none}"
    ".chart .line:hover .range{opacity:.25}.chart .line:hover{stroke-width:3.5}"
    ".chart .span:hover{opacity:.75}</style>\n";

static bool is_log(cli_axis_kind kind)
{
    return kind == CLI_AXIS_SIZE || kind == CLI_AXIS_TIME;
}

static bool can_show(cli_axis_kind kind, double value)
{
    return isfinite(value) && (value > 0 || !is_log(kind));
}

void cli_chart_add(cli_chart *chart, const cli_mark *mark)
{
    if (!can_show(chart->x.kind, mark->x) || !can_show(chart->y.kind, mark->y))
        return;
    if (!CP_RESERVE(chart->marks, chart->capacity, chart->count + 1)) {
        chart->failed = true;
        return;
    }
    chart->marks[chart->count++] = *mark;
}

double cli_place(const cli_scale *scale, double value)
{
    double share = is_log(scale->kind) ? log(value / scale->min) / log(scale->max / scale->min)
                                       : (value - scale->min) / (scale->max - scale->min);

    return scale->start + fmin(fmax(share, 0), 1) * (scale->end - scale->start);
}

cp_text cli_value_text(const cli_chart *chart, cli_axis_kind kind, double value)
{
    cp_text text;

    if (kind == CLI_AXIS_SIZE || kind == CLI_AXIS_MEMORY)
        return cp_format_size((uint64_t)fmin(value, 1e18));
    if (kind == CLI_AXIS_TIME || kind == CLI_AXIS_DURATION)
        return cp_format_time(value);
    if (kind == CLI_AXIS_STEPS)
        return chart->steps[lround(value)];
    if (kind == CLI_AXIS_RATE)
        (void)snprintf(text.text, sizeof text.text, "%.30s GB/s",
                       cp_format_number(value / CP_GB_PER_S, 3).text);
    else
        (void)snprintf(text.text, sizeof text.text, "%.30s%s",
                       cp_format_number(kind == CLI_AXIS_SHARE ? 100 * value : value, 3).text,
                       kind == CLI_AXIS_SHARE ? "%" : "x");
    return text;
}

void cli_svg_text(FILE *out, double x, double y, const char *anchor, const char *more,
                  const char *text)
{
    (void)fprintf(out, "<text x=\"%.0f\" y=\"%.0f\" text-anchor=\"%s\"%s>", x, y, anchor, more);
    cp_write_escaped(out, text);
    (void)fputs("</text>\n", out);
}

void cli_svg_stroke(FILE *out, const cli_look *look)
{
    static const char *const dashes[] = {[CP_LL] = "2 3", [CP_LL128] = "7 3", [CP_SIMPLE] = "none"};

    (void)fprintf(out, "<path fill=\"none\" stroke=\"#%06x\" stroke-dasharray=\"%s\"", look->colour,
                  dashes[look->style]);
}

void cli_svg_dot(FILE *out, double x, double y, unsigned colour, bool hollow)
{
    (void)fprintf(out,
                  "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"#%06x\" stroke=\"#%06x\" "
                  "stroke-width=\"1\"",
                  x, y, hollow ? 0xffffff : colour, hollow ? colour : 0xffffff);
}

void cli_svg_diamond(FILE *out, double x, double y, const cli_look *look)
{
    (void)fprintf(out, "<path fill=\"#%06x\" stroke=\"#%06x\" d=\"M%.1f %.1fl4 4-4 4-4-4z\"",
                  look->style == CP_SIMPLE ? look->colour : 0xffffff, look->colour, x, y - 4);
}

unsigned cli_area_colour(const cli_look *look)
{
    static const unsigned percents[] = {[CP_LL] = 30, [CP_LL128] = 62, [CP_SIMPLE] = 100};
    unsigned colour = 0;

    for (unsigned shift = 0; shift < 24; shift += 8)
        colour |= (255 - (255 - (look->colour >> shift & 255)) * percents[look->style] / 100)
                  << shift;
    return colour;
}

/* The gap between about five ticks from zero to max: 1, 2 or 5 times a power of ten. */
static double round_step(double max)
{
    double power = pow(10, floor(log10(max / 6)));
    double times = max / 6 / power;

    if (times > 2)
        return power * (times > 5 ? 10 : 5);
    return power * (times > 1 ? 2 : 1);
}

static void widen(cli_scale *scale, double value)
{
    scale->min = fmin(scale->min, value);
    scale->max = fmax(scale->max, value);
}

static void round_off(cli_scale *scale)
{
    if (scale->kind == CLI_AXIS_TIME) {
        scale->min = fmin(scale->min / 1.2, sqrt(scale->min * scale->max / 5));
        scale->max = fmax(1.2 * scale->max, 5 * scale->min); /* room for two ticks */
    } else if (scale->kind == CLI_AXIS_SIZE) {
        scale->min /= scale->min == scale->max && scale->min >= 2 ? 2 : 1;
        scale->max = fmax(scale->max, 4 * scale->min);
    } else if (scale->kind == CLI_AXIS_STEPS) {
        scale->min = -0.5;
        scale->max += 0.5;
    } else {
        scale->min = 0;
        scale->max = scale->kind == CLI_AXIS_SHARE || scale->max <= 0 ? 1 : 1.04 * scale->max;
    }
}

static void fit_scales(cli_frame *frame)
{
    for (size_t i = 0; i < frame->chart->count; i++) {
        const cli_mark *mark = &frame->chart->marks[i];
        cli_scale *ranged = frame->y.kind == CLI_AXIS_STEPS ? &frame->x : &frame->y;

        widen(&frame->x, mark->x);
        widen(&frame->y, mark->y);
        if (mark->kind != CLI_MARK_LINE && mark->high > 0) {
            widen(ranged, mark->low);
            widen(ranged, mark->high);
        }
    }
    const double least = frame->y.min;

    round_off(&frame->x);
    round_off(&frame->y);
    /* Points, unlike bars, need no zero, and their differences are what matters. */
    if (frame->chart->marks[frame->chart->count - 1].kind == CLI_MARK_POINT)
        frame->y.min = 0.7 * least;
}

/* Returns the index-th tick, counted from one at or below the scale's start. */
static double tick_at(const cli_frame *frame, const cli_scale *scale, int index)
{
    if (scale->kind == CLI_AXIS_TIME) {
        static const double multiples[] = {1, 2, 5};
        int per_decade = scale->max <= 300 * scale->min ? 3 : 1;
        int decades = index / per_decade;

        return pow(10, floor(log10(scale->min)) + decades) * multiples[index % per_decade];
    }
    if (scale->kind == CLI_AXIS_SIZE) {
        double least = log2(scale->max / scale->min) * 51 / (scale->end - scale->start);
        double doublings = least > 3 ? 5 * ceil(least / 5) : ceil(least);

        return exp2(doublings * (floor(log2(scale->min) / doublings) + index));
    }
    if (scale->kind != CLI_AXIS_STEPS) {
        /* Long names leave a narrow plot, which has room for fewer labels. */
        double crowding =
            scale == &frame->x ? fmax(1, SIX_LABELS / (scale->end - scale->start)) : 1;
        double unit = scale->kind == CLI_AXIS_MEMORY ? (double)CP_GIB : 1;

        return index * round_step(crowding * scale->max / unit) * unit;
    }

    size_t longest = 1;
    for (int i = 0; scale == &frame->x && i < scale->max; i++)
        longest = strlen(frame->chart->steps[i].text) > longest
                      ? strlen(frame->chart->steps[i].text)
                      : longest;
    return index * ceil((scale->max - scale->min) * (double)(longest + 1) * CLI_LETTER_WIDTH /
                        fabs(scale->end - scale->start));
}

static void draw_ticks(const cli_frame *frame, const cli_scale *scale)
{
    for (int i = 0; tick_at(frame, scale, i) <= scale->max * (1 + 1e-9); i++) {
        double value = tick_at(frame, scale, i);
        double at = cli_place(scale, value);
        cp_text text = scale->kind == CLI_AXIS_RATE
                           ? cp_format_number(value / CP_GB_PER_S, 4)
                           : cli_value_text(frame->chart, scale->kind, value);
        const char *ink = scale->kind == CLI_AXIS_RATIO && value == 1 ? "8c959f" : "e3e6ea";

        if (value < scale->min)
            continue;
        if (value == 0 && (scale->kind == CLI_AXIS_DURATION || scale->kind == CLI_AXIS_MEMORY))
            text = (cp_text){"0"};
        if (scale == &frame->x) {
            (void)fprintf(frame->out, "<path stroke=\"#%s\" d=\"M%.1f %dV%.0f\"/>\n", ink, at, TOP,
                          fmax(frame->y.start, frame->y.end) + 4);
            cli_svg_text(frame->out, at, fmax(frame->y.start, frame->y.end) + 18, "middle", "",
                         text.text);
            continue;
        }
        if (scale->kind != CLI_AXIS_STEPS)
            (void)fprintf(frame->out, "<path stroke=\"#%s\" d=\"M%.0f %.1fH%.0f\"/>\n", ink,
                          frame->x.start, at, frame->x.end);
        cli_svg_text(frame->out, frame->x.start - 6, at + 4, "end", "", text.text);
    }
}

static const char *key_name(const cli_mark *mark)
{
    if (mark->kind == CLI_MARK_FLAGGED)
        return "measured, not counted";
    return mark->kind == CLI_MARK_MEASURED ? "measured" : mark->look.name;
}

static void draw_key(FILE *out, const cli_mark *mark, double x, double y)
{
    if (cli_is_measured(mark)) {
        cli_svg_dot(out, x + 16, y - 4, 0x444444, mark->kind == CLI_MARK_FLAGGED);
    } else if (mark->kind == CLI_MARK_POINT) {
        cli_svg_diamond(out, x + 16, y - 4, &mark->look);
    } else if (mark->kind == CLI_MARK_SPAN || mark->kind == CLI_MARK_RANGE) {
        (void)fprintf(out, "<path fill=\"#%06x\" opacity=\"%s\" d=\"M%.0f %.0fh24v12h-24z\"",
                      cli_area_colour(&mark->look), mark->kind == CLI_MARK_SPAN ? "1" : ".25", x,
                      y - 10);
    } else {
        cli_svg_stroke(out, &mark->look);
        (void)fprintf(out, " stroke-width=\"2.5\" d=\"M%.0f %.0fh24\"", x, y - 4);
    }
    (void)fputs("/>", out);
    cli_svg_text(out, x + KEY_WIDTH, y, "start", "", key_name(mark));
}

/* The legend lists lines and areas, then the range, then the dots. */
static int key_order(const cli_mark *a, const cli_mark *b)
{
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    return a->look.rank != b->look.rank ? a->look.rank - b->look.rank
                                        : strcmp(key_name(a), key_name(b));
}

/* Lays the legend out from y down, draws it unless out is NULL, and returns where it ends. */
static double draw_legend(FILE *out, const cli_chart *chart, double y, double width)
{
    const double left = chart->alone ? LEFT : 8;
    double x = left;

    for (const cli_mark *last = NULL, *next = NULL;; last = next, next = NULL) {
        for (size_t i = 0; i < chart->count; i++)
            if ((!last || key_order(&chart->marks[i], last) > 0) &&
                (!next || key_order(&chart->marks[i], next) < 0))
                next = &chart->marks[i];
        if (!next)
            return y + 12;

        const double room = KEY_WIDTH + CLI_LETTER_WIDTH * (double)strlen(key_name(next));
        if (x > left && x + room > width) {
            x = left;
            y += LINE_HEIGHT;
        }
        if (out)
            draw_key(out, next, x, y);
        x += room + 8;
    }
}

/* The names of a chart's rows may need more than the usual margin. */
static double left_margin(const cli_chart *chart)
{
    double left = LEFT;

    for (size_t i = 0; chart->y.kind == CLI_AXIS_STEPS && i < chart->count; i++) {
        const char *name = chart->steps[lround(chart->marks[i].y)].text;

        left = fmax(left, CLI_LETTER_WIDTH * (double)strlen(name) + 8);
    }
    return left;
}

bool cli_frame_begin(FILE *out, cli_chart *chart, cli_frame *frame)
{
    const double width = chart->alone ? WIDTH_ALONE : WIDTH;
    const bool strips = chart->y.kind == CLI_AXIS_STEPS;
    const bool drawn = chart->count > 0 && !chart->failed;
    double bottom = TOP + (chart->alone ? PLOT_HEIGHT_ALONE : PLOT_HEIGHT);

    if (strips && drawn)
        bottom = TOP + (chart->x.kind == CLI_AXIS_DURATION || chart->x.kind == CLI_AXIS_MEMORY
                            ? BAR_HEIGHT
                            : STRIP_HEIGHT) *
                           (chart->marks[chart->count - 1].y + 1);
    *frame =
        (cli_frame){out,
                    chart,
                    {chart->x.kind, INFINITY, 0, left_margin(chart), width - RIGHT},
                    {chart->y.kind, INFINITY, 0, strips ? TOP : bottom, strips ? bottom : TOP}};

    const double height = draw_legend(NULL, chart, bottom + AXIS_HEIGHT, width);
    (void)fprintf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"chart\" width=\"%.0f\" "
                  "height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" font-size=\"13\" fill=\"#1f2328\" "
                  "font-family=\"Helvetica,Arial,sans-serif\">\n%s"
                  "<rect width=\"100%%\" height=\"100%%\" rx=\"8\" fill=\"#fff\"/>\n",
                  width, height, width, height, style);
    cli_svg_text(out, chart->alone ? LEFT : 2, 23, "start",
                 " font-size=\"15\" font-weight=\"bold\"", chart->title.text);
    if (!drawn) {
        cli_svg_text(out, width / 2, bottom / 2, "middle", "",
                     chart->failed ? "out of memory" : "nothing to show");
        cli_frame_end(frame);
        return false;
    }
    fit_scales(frame);
    draw_ticks(frame, &frame->x);
    draw_ticks(frame, &frame->y);
    cli_svg_text(out, (frame->x.start + frame->x.end) / 2, bottom + 38, "middle", "",
                 chart->x.title);
    cli_svg_text(out, -(TOP + bottom) / 2, chart->alone ? 26 : 12, "middle",
                 " transform=\"rotate(-90)\"", chart->y.title);
    draw_legend(out, chart, bottom + AXIS_HEIGHT, width);
    return true;
}

void cli_frame_end(cli_frame *frame)
{
    (void)fputs("</svg>\n", frame->out);
    free(frame->chart->marks);
    frame->chart->marks = NULL;
    frame->chart->count = frame->chart->capacity = 0;
}
