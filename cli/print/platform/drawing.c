#include "cli/print/platform/drawing.h"

#include <math.h>

#include "cli/print/platform/platform.h"

cp_phrase cli_part_label(const cli_drawing *drawing, cp_part part)
{
    const cp_hardware *hardware = &drawing->platform->hardware;

    switch (part.kind) {
    case CP_PART_ACCELERATOR:
        return cp_phrase_of("%s %d", hardware->accelerator.sm ? "GPU" : "chip", part.index);
    case CP_PART_PCIE_SWITCH:
        return cp_phrase_of("PCIe %d", part.index);
    case CP_PART_NETWORK:
        return cp_phrase_of("network: %s", cp_describe_network(drawing->platform).text);
    case CP_PART_SCALE_UP_SWITCH:
        if (hardware->scale_up.nodes == 1)
            return cp_phrase_of("%s", cp_figure_value(drawing->platform, "scale_up.kind"));
        return cp_phrase_of("%s, shared by %d nodes",
                            cp_figure_value(drawing->platform, "scale_up.kind"),
                            hardware->scale_up.nodes);
    default:
        return cp_phrase_of("%s %d", cp_part_kind_name(part.kind), part.index);
    }
}

const char *cli_part_colour(cp_part_kind kind)
{
    static const char *const colours[CP_PART_KIND_COUNT] = {
        [CP_PART_SOCKET] = "#f1f1f1",      [CP_PART_PCIE_SWITCH] = "#dcdcdc",
        [CP_PART_ACCELERATOR] = "#cdeac0", [CP_PART_SCALE_UP_SWITCH] = "#e6f4df",
        [CP_PART_ADAPTER] = "#fde3bf",     [CP_PART_NIC] = "#cfe3f7",
        [CP_PART_NETWORK] = "#e7f1fb",
    };

    return colours[kind];
}

const char *cli_link_colour(cp_link_kind kind)
{
    static const char *const colours[] = {
        [CP_LINK_SOCKET] = "#8e6bb3", [CP_LINK_PCIE] = "#666666",    [CP_LINK_SCALE_UP] = "#2e8b3d",
        [CP_LINK_RAIL] = "#d9822b",   [CP_LINK_NETWORK] = "#2b6cb0",
    };

    return colours[kind];
}

static void write_quoted(FILE *out, const char *text)
{
    (void)fputc('"', out);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            (void)fputc('\\', out);
        if (*text == '&')
            (void)fputs("&amp;", out); /* Graphviz reads entities in any label */
        else
            (void)fputc((unsigned char)*text < ' ' ? ' ' : *text, out);
    }
    (void)fputc('"', out);
}

static void write_dot(FILE *out, const cli_drawing *drawing)
{
    static const char *const ids[CP_PART_KIND_COUNT] = {
        [CP_PART_SOCKET] = "socket",           [CP_PART_PCIE_SWITCH] = "pcie",
        [CP_PART_ACCELERATOR] = "accelerator", [CP_PART_SCALE_UP_SWITCH] = "scale_up",
        [CP_PART_ADAPTER] = "adapter",         [CP_PART_NIC] = "nic",
        [CP_PART_NETWORK] = "network",
    };
    const cp_platform *platform = drawing->platform;
    const cp_layout *layout = &drawing->layout;

    (void)fputs("graph platform {\n  labelloc=t;\n  label=", out);
    write_quoted(
        out, cp_phrase_of("%s: %s", platform->name, cp_describe_accelerators(platform).text).text);
    (void)fputs(";\n  node [shape=box, style=filled];\n  edge [fontsize=10];\n", out);
    for (cp_part_kind kind = 0; kind < CP_PART_KIND_COUNT; kind++) {
        for (int i = 0; i < layout->part_count[kind]; i++) {
            (void)fprintf(out, "  %s%d [fillcolor=\"%s\", label=", ids[kind], i,
                          cli_part_colour(kind));
            write_quoted(out, cli_part_label(drawing, (cp_part){kind, i}).text);
            (void)fputs("];\n", out);
        }
    }
    for (const cp_link *link = layout->links; link < layout->links + layout->link_count; link++)
        (void)fprintf(out, "  %s%d -- %s%d [color=\"%s\", label=\"%s\"];\n", ids[link->a.kind],
                      link->a.index, ids[link->b.kind], link->b.index, cli_link_colour(link->kind),
                      isfinite(link->rate) ? cp_format_rate(link->rate).text : "");
    (void)fputs("}\n", out);
}

bool cli_is_drawing_format(const char *format)
{
    return format && (cp_name_equal(format, "dot") || cp_name_equal(format, "svg"));
}

cp_status cli_draw_platform(const cp_platform *platform, const char *format, cp_error *err)
{
    cli_drawing drawing = {.platform = platform};
    cp_status status = cp_layout_init(&platform->hardware, &drawing.layout, err);

    if (status != CP_OK)
        return status;
    if (cp_name_equal(format, "dot"))
        write_dot(stdout, &drawing);
    else
        status = cli_write_svg(stdout, &drawing, err);
    cp_layout_free(&drawing.layout);
    return status;
}
