/* One node as a picture, for `platforms show --format dot|svg`. */
#ifndef COLLPLAN_CLI_PRINT_PLATFORM_DRAWING_H
#define COLLPLAN_CLI_PRINT_PLATFORM_DRAWING_H

#include <stdio.h>

#include "cli/print/answer.h"
#include "model/layout.h"

typedef struct {
    const cp_platform *platform;
    cp_layout layout;
} cli_drawing;

/* Returns whether --format asks for a picture. */
bool cli_is_drawing_format(const char *format);

/* Draws one node in such a format, on standard output. */
cp_status cli_draw_platform(const cp_platform *platform, const char *format, cp_error *err);

/* Both formats use these labels and colours. Colours are "#rrggbb". */
cp_phrase cli_part_label(const cli_drawing *drawing, cp_part part);
const char *cli_part_colour(cp_part_kind kind);
const char *cli_link_colour(cp_link_kind kind);

/* Writes a whole SVG document that needs no font, script or other file. */
cp_status cli_write_svg(FILE *out, const cli_drawing *drawing, cp_error *err);

#endif
