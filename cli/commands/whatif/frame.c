/* What stands above and below every answer of `collplan whatif`. */
#include <math.h>
#include <string.h>

#include "cli/commands/whatif/whatif.h"
#include "cli/print/caps.h"

#define KEYS_NAMED 3

cp_text cli_speedup(double before_us, double after_us)
{
    cp_text text = {""};
    double ratio = before_us / after_us;

    if (isfinite(ratio))
        (void)snprintf(text.text, sizeof text.text, "%ld.%02ldx", lround(100 * ratio) / 100,
                       lround(100 * ratio) % 100);
    return text;
}

cp_phrase cli_before_after(const char *before, const char *after)
{
    if (!before || !after)
        return (cp_phrase){""};
    return strcmp(before, after) == 0 ? cp_phrase_of("%s", before)
                                      : cp_phrase_of("%s -> %s", before, after);
}

cp_phrase cli_time_range(double low_us, double high_us)
{
    if (!(high_us > 0))
        return (cp_phrase){""};
    return cp_phrase_of("%s to %s", cp_format_time(low_us).text, cp_format_time(high_us).text);
}

bool cli_whatif_sweeps_nodes(const cli_whatif *w)
{
    return cp_sweep_axis_nodes(&w->axes[0], 0) || cp_sweep_axis_nodes(&w->axes[1], 0);
}

cp_phrase cli_whatif_ground(const cp_comm *comm)
{
    const cp_profile *profile = comm->profile;
    cp_phrase keys = {""};
    const char *key = NULL;
    int fewest = CP_MAX_NODES;
    int most = 0;
    size_t count = 0;

    if (!profile->rows || !profile->coverage_count)
        return (cp_phrase){"not fitted to any run"};
    for (size_t i = 0; i < profile->coverage_count; i++) {
        fewest = profile->coverage[i].min_nodes < fewest ? profile->coverage[i].min_nodes : fewest;
        most = profile->coverage[i].max_nodes > most ? profile->coverage[i].max_nodes : most;
    }
    for (; profile->borrowed && (key = cp_platform_departure(comm->platform, profile, count));
         count++)
        if (count < KEYS_NAMED)
            keys = cp_phrase_of("%s%s%s", keys.text, count ? ", " : " with another ", key);
    if (count > KEYS_NAMED)
        keys = cp_phrase_of("%s and %zu more", keys.text, count - KEYS_NAMED);
    if (profile->borrowed && !count)
        keys = (cp_phrase){", but its parameters have been changed"};
    return cp_phrase_of("fitted to %d runs on %s%s%s", profile->rows,
                        fewest < most ? cp_phrase_of("%d to ", fewest).text : "",
                        cp_counted(most, "node").text, keys.text);
}

static void print_changes(cp_output *out, const cli_whatif *w)
{
    cp_figure before;
    cp_figure after;

    for (size_t i = 0; cp_platform_figure(w->platforms[CP_BEFORE], i, &before) &&
                       cp_platform_figure(w->platforms[CP_AFTER], i, &after);
         i++) {
        const cp_field fields[] = {{{NULL, "Figure"}, cp_cell_text(after.key)},
                                   {{NULL, "Before"}, cp_cell_text(before.value)},
                                   {{NULL, "After"}, cp_cell_text(after.value)},
                                   {{NULL, "Note"}, cp_cell_text(after.assumed ? "assumed" : "")}};

        if (strcmp(before.value, after.value) != 0)
            cp_output_fields(out, "changes", fields, CP_COUNT(fields));
    }
}

/* A page travels without its terminal, so it holds the warning too. */
static void caution(cp_output *out, const char *text)
{
    cli_warn("%s", text);
    if (cp_output_is_page(out))
        cp_output_paragraph(out, "Warning: %s.", text);
}

static void warn_of_inputs(cp_output *out, const cli_whatif *w)
{
    const cp_hardware *after = &w->platforms[CP_AFTER]->hardware;
    cp_cap caps[CP_MAX_CAPS];
    size_t count = cp_caps_find(after, caps);

    for (size_t i = 0; i < count; i++)
        caution(out, cli_cap_text(&caps[i]).text);
    if (cp_has_faults(&after->faults) || cp_has_faults(&w->platforms[CP_BEFORE]->hardware.faults))
        caution(out, "the closed form ignores faults; 'collplan simulate' applies them");
    if (*w->loaded.caveat)
        caution(out, w->loaded.caveat);
}

/* Says what a speed-up holds besides the hardware. */
static void warn_of_unlike_sides(cp_output *out, const cli_whatif *w,
                                 const cp_comm comms[CP_SIDE_COUNT])
{
    const cp_profile *a = comms[CP_BEFORE].profile;
    const cp_profile *b = comms[CP_AFTER].profile;
    int before = comms[CP_BEFORE].topology.shape.ranks;
    int after = comms[CP_AFTER].topology.shape.ranks;

    if (!*w->loaded.name && before != after)
        caution(out,
                cp_phrase_of("the sides have as many nodes, but %d ranks against %d", before, after)
                    .text);
    if (!cli_has(w->args, "against-profile") &&
        (a->rows != b->rows || strcmp(a->fitted_to, b->fitted_to) != 0))
        caution(out, "the sides were fitted to different runs, so their software differs too; "
                     "--set compares the hardware alone");
}

cp_status cli_whatif_open(const cli_whatif *w, int first, cp_output **out, cp_error *err)
{
    static const char *const titles[] = {"Before: ", "After: "};
    bool both = w->two_sided && first == CP_BEFORE;
    cp_comm comms[CP_SIDE_COUNT];

    if (cp_side_comm(&w->sides[CP_AFTER], &comms[CP_AFTER], err) ||
        (both && cp_side_comm(&w->sides[CP_BEFORE], &comms[CP_BEFORE], err)))
        return CP_ERR_INPUT;

    cp_status status = cli_output_open(w->args, CP_FORMAT_TABLE, out, err);
    if (status != CP_OK)
        return status;
    warn_of_inputs(*out, w);
    if (both)
        warn_of_unlike_sides(*out, w, comms);
    if (cp_output_format(*out) != CP_FORMAT_TABLE)
        return CP_OK;
    for (int side = both ? CP_BEFORE : CP_AFTER; side < CP_SIDE_COUNT; side++) {
        const cp_comm *comm = &comms[side];
        cp_shape shape = comm->topology.shape;
        cp_phrase size = cp_phrase_of(", %s, %s", cp_counted(shape.nodes, "node").text,
                                      cp_counted(shape.ranks, "rank").text);

        cp_output_paragraph(*out, "%s%s%s%s%s. Profile %s: %s.", both ? titles[side] : "",
                            comm->platform->name, cli_whatif_sweeps_nodes(w) ? "" : size.text,
                            cp_runs_nccl(comm) ? ", " : "", cp_library_name(comm).text,
                            comm->profile->name, cli_whatif_ground(comm).text);
    }
    if (both)
        print_changes(*out, w);
    if (*w->loaded.name)
        cp_output_paragraph(*out, "Workload %s%s%s.", w->loaded.name,
                            *w->loaded.description ? ": " : "", w->loaded.description);
    return CP_OK;
}

cp_status cli_whatif_close(const cli_whatif *w, cp_output *out, cp_error *err)
{
    cp_output_paragraph(
        out,
        "%sEvery figure is a prediction, and its range aims to hold nine runs in ten. The basis is "
        "calibrated (fitted to such runs), extrapolated (fitted to other runs on this platform) or "
        "datasheet (not fitted on this hardware).",
        *w->loaded.name ? "Times are communication per step, with the calls one after another. "
                          "Overlap with compute is not modelled, so a real step gains less. "
                        : "");
    return cp_output_close(out, err);
}
