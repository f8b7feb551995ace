/* Both maps share one scale of colours. A run that broke also has a letter, and a suspect has a
 * border, so that nothing rests on colour alone. */
#include "cli/report/fleet.h"

#include <math.h>
#include <string.h>

#include "base/output/markup.h"
#include "cli/print/fleet.h"

#define MOST_LABELLED_TILES 128
#define MOST_IN_MATRIX 64
#define MOST_WITH_FIGURES 24 /* hosts in a matrix whose cells have room for a number */
#define CHARACTER_WIDTH 6.7  /* of an 11 px monospace font */
#define LONGEST_LABEL 24

static const char style[] =
    "<style>\n"
    ".tiles{display:grid;gap:3px;margin:12px 0;font:12px/1.3 ui-monospace,monospace;"
    "grid-template-columns:repeat(auto-fill,minmax(var(--width),1fr))}\n"
    ".tiles div{padding:5px 4px;text-align:center;overflow-wrap:anywhere;border-radius:2px}\n"
    ".tiles b{display:block} .tiles.small div{padding:0;height:22px;line-height:22px}\n"
    ".faulty{outline:3px solid #000;outline-offset:-1px}"
    ".suspect{outline:2px dashed #000;outline-offset:-1px}\n"
    ".legend{display:flex;flex-wrap:wrap;gap:6px 14px;font-size:13px;margin:8px 0}\n"
    ".legend i{display:inline-block;width:16px;height:16px;margin-right:5px;vertical-align:-3px}\n"
    ".matrix{max-width:100%;height:auto;font:11px ui-monospace,monospace}\n"
    "</style>\n";

typedef struct {
    double least; /* time over the peers' */
    const char *fill, *ink, *label;
} shade;

static const shade shades[] = {{0, "#dbe9f1", "#1f2328", "under 3% slower"},
                               {1.03, "#fff3c4", "#1f2328", "3%"},
                               {1.05, "#fed976", "#1f2328", "5%"},
                               {1.1, "#fd8d3c", "#1f2328", "10%"},
                               {1.25, "#d7301f", "#fff", "25%"},
                               {2, "#7f0000", "#fff", "twice as long"}};
static const shade broken = {0, "#54278f", "#fff", "H hung, F failed, W wrong values"};
static const shade unknown = {0, "#d9d9d9", "#1f2328", "not compared"};

static const shade *shade_of(cp_symptom symptom, double ratio)
{
    size_t i = CP_COUNT(shades) - 1;

    if (symptom > CP_SYMPTOM_SLOW)
        return &broken;
    if (isnan(ratio))
        return &unknown;
    while (i > 0 && ratio < shades[i].least)
        i--;
    return &shades[i];
}

static const char *letter_of(cp_symptom symptom)
{
    static const char *const letters[CP_SYMPTOM_COUNT] = {"", "", "H", "F", "W"};

    return letters[symptom];
}

/* Gives "+12%", "hung" or "not compared". */
static cp_phrase state_of(cp_symptom symptom, double ratio)
{
    if (symptom > CP_SYMPTOM_SLOW)
        return cp_phrase_of("%s", cp_symptom_name(symptom));
    if (isnan(ratio))
        return cp_phrase_of("%s", unknown.label);

    const long percent = lround(100 * (ratio - 1));
    return cp_phrase_of(percent ? "%+ld%%" : "%ld%%", percent);
}

static void draw_key(FILE *stream, const shade *s)
{
    (void)fprintf(stream, "<span><i style=\"background:%s\"></i>%s</span>\n", s->fill, s->label);
}

static void draw_legend(FILE *stream)
{
    (void)fputs("<div class=\"legend\">\n", stream);
    for (size_t i = 0; i < CP_COUNT(shades); i++)
        draw_key(stream, &shades[i]);
    draw_key(stream, &broken);
    draw_key(stream, &unknown);
    (void)fputs("<span><i class=\"faulty\"></i>faulty</span>\n"
                "<span><i class=\"suspect\"></i>suspect</span>\n</div>\n",
                stream);
}

static double label_width(const cp_fleet *fleet)
{
    size_t longest = 0;

    for (size_t i = 0; i < fleet->host_count; i++)
        if (strlen(fleet->hosts[i].name) > longest)
            longest = strlen(fleet->hosts[i].name);
    return CHARACTER_WIDTH * fmin((double)longest, LONGEST_LABEL);
}

static void draw_tiles(FILE *stream, const cp_fleet *fleet)
{
    const bool labelled = fleet->host_count <= MOST_LABELLED_TILES;

    (void)fprintf(stream, "<div class=\"tiles%s\" style=\"--width:%.0fpx\">\n",
                  labelled ? "" : " small",
                  labelled ? fmax(1.1 * label_width(fleet), 56) + 12 : 22);
    for (const cp_fleet_host *h = fleet->hosts; h < fleet->hosts + fleet->host_count; h++) {
        const shade *s = shade_of(h->symptom, h->peer_ratio);
        const cp_phrase state = state_of(h->symptom, h->peer_ratio);

        (void)fprintf(stream, "<div class=\"%s\" style=\"background:%s;color:%s\" title=\"",
                      cli_standing_name(h->standing), s->fill, s->ink);
        cp_write_escaped(stream, h->name);
        (void)fprintf(stream, ": %s, %s\">", cli_standing_name(h->standing), state.text);
        cp_write_escaped(stream, labelled ? h->name : letter_of(h->symptom));
        if (labelled)
            cp_write_element(stream, "b", state.text);
        (void)fputs("</div>\n", stream);
    }
    (void)fputs("</div>\n", stream);
}

typedef struct {
    double margin, cell;
} layout;

static double middle_of(layout at, size_t host)
{
    return at.margin + ((double)host + 0.5) * at.cell;
}

/* A long name keeps its end, where the names of a fleet mostly differ. */
static void draw_label(FILE *stream, const cp_fleet_host *host, const char *placement)
{
    const size_t length = strlen(host->name);
    const bool cut = length > LONGEST_LABEL;

    (void)fprintf(stream, "<text %s dy=\"4\"%s>%s", placement,
                  host->standing >= CP_HOST_SUSPECT ? " font-weight=\"bold\" fill=\"#b30000\"" : "",
                  cut ? "…" : "");
    cp_write_escaped(stream, host->name + (cut ? length - LONGEST_LABEL + 1 : 0));
    (void)fputs("</text>\n", stream);
}

static void draw_cell(FILE *stream, const cp_fleet *fleet, const cp_fleet_group *pair, layout at,
                      size_t side)
{
    const size_t row = pair->members[side], column = pair->members[1 - side];
    const shade *s = shade_of(pair->symptom, pair->peer_ratio);
    const cp_phrase state = state_of(pair->symptom, pair->peer_ratio);
    const double x = middle_of(at, column), y = middle_of(at, row), size = at.cell - 1;
    const bool figure =
        fleet->host_count <= MOST_WITH_FIGURES && s != &broken && s != shades && s != &unknown;

    (void)fputs("<g><title>", stream);
    cp_write_escaped(stream, fleet->hosts[row].name);
    (void)fputs(" with ", stream);
    cp_write_escaped(stream, fleet->hosts[column].name);
    (void)fprintf(stream,
                  ": %s</title><rect x=\"%.1f\" y=\"%.1f\" width=\"%.0f\" height=\"%.0f\" "
                  "fill=\"%s\"/><text x=\"%.1f\" y=\"%.1f\" dy=\"4\" text-anchor=\"middle\" "
                  "fill=\"%s\">%s</text></g>\n",
                  state.text, x - size / 2, y - size / 2, size, size, s->fill, x, y, s->ink,
                  figure ? state.text : letter_of(pair->symptom));
}

static void draw_matrix(FILE *stream, const cp_fleet *fleet)
{
    const layout at = {label_width(fleet) + 8, fleet->host_count <= MOST_WITH_FIGURES ? 38 : 15};
    const double side = at.cell * (double)fleet->host_count, whole = at.margin + side;

    (void)fprintf(stream,
                  "<svg class=\"matrix\" role=\"img\" aria-label=\"Pairs of hosts\" width=\"%.0f\" "
                  "viewBox=\"0 0 %.0f %.0f\">\n<rect x=\"%.1f\" y=\"%.1f\" width=\"%.0f\" "
                  "height=\"%.0f\" fill=\"#fff\" stroke=\"#d0d7de\"/>\n",
                  whole + 1, whole + 1, whole + 1, at.margin, at.margin, side, side);
    for (size_t i = 0; i < fleet->host_count; i++) {
        draw_label(stream, &fleet->hosts[i],
                   cp_phrase_of("x=\"%.1f\" y=\"%.1f\" text-anchor=\"end\"", at.margin - 5,
                                middle_of(at, i))
                       .text);
        draw_label(stream, &fleet->hosts[i],
                   cp_phrase_of("transform=\"translate(%.1f %.1f) rotate(-90)\"", middle_of(at, i),
                                at.margin - 5)
                       .text);
    }
    for (const cp_fleet_group *g = fleet->groups; g < fleet->groups + fleet->group_count; g++)
        for (size_t end = 0; g->size == 2 && end < 2; end++)
            draw_cell(stream, fleet, g, at, end);
    (void)fputs("</svg>\n", stream);
}

void cli_report_fleet(cp_output *out, const cp_fleet *fleet)
{
    bool pairs = false;

    if (!cp_output_is_page(out) || fleet->host_count == 0)
        return;

    FILE *stream = cp_output_markup(out);
    (void)fputs(style, stream);
    cp_write_element(stream, "h2", "Hosts");
    cp_output_paragraph(out, "Each tile shows how much longer a host's runs took than like runs on "
                             "other hosts. Runs that a faulty host slowed count against it alone. "
                             "Hover for names and values.");
    draw_legend(stream);
    draw_tiles(stream, fleet);
    for (size_t i = 0; i < fleet->group_count; i++)
        pairs |= fleet->groups[i].size == 2;
    if (pairs && fleet->host_count <= MOST_IN_MATRIX) {
        cp_write_element(stream, "h2", "Pairs");
        cp_output_paragraph(out,
                            "Each cell shows a pair's worst kind of run, and is white if the "
                            "pair did not run. A bad node colours its whole row, and a bad path "
                            "one cell of it.");
        draw_matrix(stream, fleet);
    }
    cp_write_element(stream, "h2", "Suspects and runs");
}
