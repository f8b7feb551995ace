/* The colours are Okabe and Ito's and Paul Tol's, both made for colour-blind readers. */
#include <string.h>

#include "cli/report/chart.h"
#include "model/step/step.h"

#define GREY 0x777777

static const struct {
    const char *algorithm;
    unsigned colour;
} hues[] = {
    {"ring", 0x0072b2},          {"tree", 0xe69f00},
    {"nvls", 0x009e73},          {"nvls_tree", 0xaa3377},
    {"pat", 0xd55e00},           {"collnet_direct", 0x56b4e9},
    {"collnet_chain", 0x332288}, {"p2p", 0x44aa99},
    {"mesh", 0xcc6677},          {"single_step_mesh", 0x882255},
    {"rdh", 0x999933},           {"kangaring", 0x88ccee},
    {"hier_mesh", 0xee7733},     {"hier_rdh", 0x117733},
    {"hier_ring", 0xaa4499},
};

/* Once the colours are used up, they come again in the next style. */
static const cp_protocol styles[] = {CP_SIMPLE, CP_LL128, CP_LL};

static cli_look look_of(const char *name, unsigned colour, cp_protocol style)
{
    cli_look look = {.colour = colour, .style = style};

    (void)snprintf(look.name, sizeof look.name, "%s", name);
    return look;
}

cli_look cli_candidate_look(cp_candidate candidate)
{
    unsigned colour = GREY;

    for (size_t i = 0; i < CP_COUNT(hues); i++)
        if (strcmp(hues[i].algorithm, candidate.algorithm->name) == 0)
            colour = hues[i].colour;
    return look_of(cp_pair_name(candidate).text, colour, candidate.protocol);
}

cli_look cli_series_look(const char *name, size_t index)
{
    static const unsigned colours[] = {GREY, 0x004488, 0xcc3311, 0x009988, 0xddaa33, 0x33bbee};
    cli_look look = look_of(name, colours[index % CP_COUNT(colours)],
                            styles[index / CP_COUNT(colours) % CP_COUNT(styles)]);

    look.rank = (int)index;
    return look;
}

cli_look cli_area_look(const char *name, size_t index)
{
    static const unsigned colours[] = {0xdddddd, 0x77aadd, 0xeedd88, 0xee8866, 0x99ddff, 0x44bb99,
                                       0xffaabb, 0xbbcc33, 0x888888, 0x225555, 0x663333, 0x222255};

    return look_of(name, colours[index % CP_COUNT(colours)],
                   styles[index / CP_COUNT(colours) % CP_COUNT(styles)]);
}

/* Compute is blue or green, waiting is grey, and communication is warm. */
cli_look cli_step_term_look(int term)
{
    static const unsigned colours[CP_STEP_TERM_COUNT] = {0x004488, 0x6699cc, 0x99ddff, 0x44bb99,
                                                         0x888888, 0x225555, 0xdddddd, 0xee7733,
                                                         0xffaabb, 0xcc3311, 0xeedd88, 0x882255};
    cli_look look = look_of(cp_step_term_names[term], colours[term], CP_SIMPLE);

    look.rank = term;
    return look;
}

/* The optimizer has the colour that it has among the terms of the time. */
cli_look cli_memory_look(int part)
{
    static const unsigned colours[CP_MEMORY_PART_COUNT] = {0x332288, 0xaa99dd, 0x225555,
                                                           0xbbcc33, 0x997700, 0xbbbbbb};
    cli_look look = look_of(cp_memory_part_names[part], colours[part], CP_SIMPLE);

    look.rank = part;
    return look;
}
