/* Lays a node out in rows, so that no link crosses a part: the network, NICs, adapters, PCIe
 * switches inside their sockets, accelerators, and what joins those. Lengths are whole pixels. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/output/markup.h"
#include "cli/print/platform/drawing.h"
#include "cli/print/platform/platform.h"

enum {
    MARGIN = 24,
    LEAST_WIDTH = 640,
    TITLE_HEIGHT = 56,
    ROW = 68,
    BOX_HEIGHT = 28,
    BOX_WIDTH = 72,
    NIC_WIDTH = 48,
    GAP = 8,
    ARC_ROOM = 120,
    LINE_HEIGHT = 18,
    MOST_PARTS = 256 /* of one kind */
};

/* A box's x and y are its centre. A socket that has no switch has no width, and is not drawn. */
typedef struct {
    int x, y, width, height;
} box;

typedef struct {
    FILE *out;
    const cli_drawing *drawing;
    const cp_layout *layout;
    int width; /* between the margins */
    int legend_y;
    box boxes[CP_PART_KIND_COUNT][MOST_PARTS];
} picture;

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static box *box_of(picture *p, cp_part part)
{
    return &p->boxes[part.kind][part.index];
}

static void place_row(picture *p, cp_part_kind kind, int y, int width)
{
    int count = p->layout->part_count[kind];

    for (int i = 0; i < count; i++)
        p->boxes[kind][i] =
            (box){MARGIN + p->width * (2 * i + 1) / (2 * count), y, width, BOX_HEIGHT};
}

/* Widens around to take in a part that has been placed. */
static void enclose(box *around, const box *part, int y, int padding)
{
    int left = part->x - BOX_WIDTH / 2 - padding, right = part->x + BOX_WIDTH / 2 + padding;

    if (around->width) {
        left = -larger(-left, around->width / 2 - around->x);
        right = larger(right, around->x + around->width / 2);
    }
    *around = (box){(left + right) / 2, y, right - left, BOX_HEIGHT + 4 * padding};
}

/* A PCIe link's first end is nearer the socket, and is listed before the links below it. So in
 * reverse order every switch is placed from what hangs under it. A switch spans its accelerators.
 */
static void place_host(picture *p, int y)
{
    const cp_layout *layout = p->layout;
    bool nested = p->drawing->platform->hardware.host.nested_switches;

    for (size_t i = layout->link_count; i-- > 0;) {
        const cp_link *link = &layout->links[i];
        box *upper = box_of(p, link->a);
        const box *lower = box_of(p, link->b);

        if (link->kind != CP_LINK_PCIE)
            continue;
        if (link->a.kind == CP_PART_SOCKET) {
            enclose(upper, &(box){.x = lower->x - (lower->width - BOX_WIDTH) / 2}, y, GAP);
            enclose(upper, &(box){.x = lower->x + (lower->width - BOX_WIDTH) / 2}, y, GAP);
        } else if (nested && link->b.kind != CP_PART_PCIE_SWITCH) {
            enclose(upper, lower, (y + lower->y) / 2, 0);
        } else if (lower->y > y) {
            enclose(upper, lower, y, 0);
        }
    }
}

static void place(picture *p)
{
    const int *counts = p->layout->part_count;
    int step = p->drawing->platform->hardware.host.nested_switches ? 2 * ROW : ROW + GAP;
    int y = TITLE_HEIGHT + MARGIN;

    p->width = larger(LEAST_WIDTH, larger(counts[CP_PART_NIC] * (NIC_WIDTH + GAP),
                                          counts[CP_PART_ACCELERATOR] * (BOX_WIDTH + 4 * GAP)));
    place_row(p, CP_PART_NETWORK, y, p->width);
    place_row(p, CP_PART_NIC, y + ROW, NIC_WIDTH);
    y += 2 * ROW;
    place_row(p, CP_PART_ADAPTER, y, BOX_WIDTH);
    place_row(p, CP_PART_ACCELERATOR, y + 2 * step, BOX_WIDTH);
    place_host(p, y + step);
    y += 2 * step;
    place_row(p, CP_PART_SCALE_UP_SWITCH, y + ROW, p->width);
    if (counts[CP_PART_SCALE_UP_SWITCH])
        y += ROW;
    else if (p->drawing->platform->hardware.scale_up.kind != CP_SCALE_UP_PCIE)
        y += ARC_ROOM;
    p->legend_y = y + 2 * MARGIN;
}

static void write_text(const picture *p, int x, int y, const char *style, const char *text)
{
    (void)fprintf(p->out, "<text x=\"%d\" y=\"%d\"%s>", x, y, style);
    cp_write_escaped(p->out, text);
    (void)fputs("</text>\n", p->out);
}

static void write_parts(picture *p, cp_part_kind kind)
{
    for (int i = 0; i < p->layout->part_count[kind]; i++) {
        const box *b = &p->boxes[kind][i];
        cp_phrase label = cli_part_label(p->drawing, (cp_part){kind, i});

        if (!b->width)
            continue;
        (void)fprintf(p->out,
                      "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"4\" fill=\"%s\" "
                      "stroke=\"#888888\"/>\n",
                      b->x - b->width / 2, b->y - b->height / 2, b->width, b->height,
                      cli_part_colour(kind));
        if (kind == CP_PART_SOCKET)
            write_text(p, b->x - b->width / 2 + 3, b->y + b->height / 2 - 4, " font-size=\"9\"",
                       label.text);
        else
            write_text(p, b->x, b->y + 4, " text-anchor=\"middle\"", label.text);
    }
}

/* The point of a box's width that is nearest to x, so that links are upright where they can be. */
static int nearest_x(const box *b, int x)
{
    int reach = larger(0, b->width - BOX_WIDTH) / 2;

    return larger(b->x - reach, -larger(-x, -(b->x + reach)));
}

/* A socket's link to a switch is shown by the one enclosing the other. */
static void write_link(picture *p, const cp_link *link)
{
    const box *a = box_of(p, link->a), *b = box_of(p, link->b);

    if (link->a.kind == CP_PART_SOCKET && (link->kind != CP_LINK_SOCKET || !a->width || !b->width))
        return;
    (void)fprintf(p->out, "<path fill=\"none\" stroke-width=\"1.5\" stroke=\"%s\" d=\"",
                  cli_link_colour(link->kind));
    if (link->kind == CP_LINK_SOCKET) {
        (void)fprintf(p->out, "M%d %dH%d", a->x, a->y, b->x);
    } else if (a->y == b->y) {
        int y = a->y + BOX_HEIGHT / 2;
        int dip = y + (int)(ARC_ROOM * 4.0 / 3 * sqrt((double)abs(a->x - b->x) / p->width));

        (void)fprintf(p->out, "M%d %dC%d %d %d %d %d %d", a->x, y, a->x, dip, b->x, dip, b->x, y);
    } else {
        int edge = a->y < b->y ? BOX_HEIGHT / 2 : -BOX_HEIGHT / 2;

        (void)fprintf(p->out, "M%d %dL%d %d", nearest_x(a, b->x), a->y + edge, nearest_x(b, a->x),
                      b->y - edge);
    }
    (void)fputs("\"/>\n", p->out);
}

static void write_links(picture *p, bool between_sockets)
{
    for (size_t i = 0; i < p->layout->link_count; i++)
        if ((p->layout->links[i].kind == CP_LINK_SOCKET) == between_sockets)
            write_link(p, &p->layout->links[i]);
}

static void write_legend(const picture *p)
{
    static const char *const names[] = {[CP_LINK_SOCKET] = "between sockets",
                                        [CP_LINK_PCIE] = "PCIe",
                                        [CP_LINK_SCALE_UP] = "scale-up link",
                                        [CP_LINK_RAIL] = "rail, from an adapter to a NIC",
                                        [CP_LINK_NETWORK] = "network"};
    int y = p->legend_y;

    for (cp_link_kind kind = 0; kind < CP_COUNT(names); kind++) {
        double least = INFINITY, most = 0;

        for (size_t i = 0; i < p->layout->link_count; i++) {
            if (p->layout->links[i].kind == kind) {
                least = fmin(least, p->layout->links[i].rate);
                most = fmax(most, p->layout->links[i].rate);
            }
        }
        if (most == 0)
            continue;
        cp_phrase rate = cp_phrase_of(": %s%s each way", least < most ? "up to " : "",
                                      cp_format_rate(most).text);

        (void)fprintf(p->out, "<path stroke-width=\"3\" stroke=\"%s\" d=\"M%d %dh20\"/>\n",
                      cli_link_colour(kind), MARGIN, y - 4);
        write_text(p, MARGIN + 28, y, "",
                   cp_phrase_of("%s%s", names[kind], isfinite(most) ? rate.text : "").text);
        y += LINE_HEIGHT;
    }
}

static void write_heading(const picture *p)
{
    const cp_platform *platform = p->drawing->platform;
    int width = p->width + 2 * MARGIN, height = p->legend_y + 5 * LINE_HEIGHT;

    (void)fprintf(p->out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                  "viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"12\">\n"
                  "<rect width=\"100%%\" height=\"100%%\" fill=\"#ffffff\"/>\n",
                  width, height, width, height);
    write_text(p, MARGIN, MARGIN + 4, " font-size=\"18\" font-weight=\"bold\"", platform->name);
    write_text(p, MARGIN, MARGIN + 24, "",
               cp_phrase_of("One node: %s, joined by %s", cp_describe_accelerators(platform).text,
                            cp_figure_value(platform, "scale_up.kind"))
                   .text);
}

cp_status cli_write_svg(FILE *out, const cli_drawing *drawing, cp_error *err)
{
    for (cp_part_kind kind = 0; kind < CP_PART_KIND_COUNT; kind++)
        if (drawing->layout.part_count[kind] > MOST_PARTS)
            return cp_fail(err, CP_ERR_INPUT, "cannot draw more than %d of a kind of part",
                           MOST_PARTS);
    picture *p = calloc(1, sizeof *p);

    if (!p)
        return cp_out_of_memory(err);
    p->out = out;
    p->drawing = drawing;
    p->layout = &drawing->layout;
    place(p);
    write_heading(p);
    write_links(p, true);
    write_parts(p, CP_PART_SOCKET);
    write_links(p, false);
    for (cp_part_kind kind = CP_PART_SOCKET + 1; kind < CP_PART_KIND_COUNT; kind++)
        write_parts(p, kind);
    write_legend(p);
    (void)fputs("</svg>\n", out);
    free(p);
    return CP_OK;
}
