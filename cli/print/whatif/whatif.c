#include "cli/print/whatif/whatif.h"

#include <string.h>

#include "base/output/markup.h"
#include "cli/options.h"
#include "model/summary.h"

#define KEYS_NAMED 3

cp_phrase cli_before_after(const char *before, const char *after)
{
    if (!before || !after)
        return (cp_phrase){""};
    return strcmp(before, after) == 0 ? cp_phrase_of("%s", before)
                                      : cp_phrase_of("%s -> %s", before, after);
}

/* Says how far a communicator is from the runs that its profile was fitted to. */
static cp_phrase describe_fit(const cp_comm *comm)
{
    const cp_profile *profile = comm->profile;
    cp_phrase keys = {""};
    const char *key = NULL;
    int fewest = 0;
    int most = 0;
    size_t count = 0;

    if (!cp_fitted_nodes(profile, &fewest, &most))
        return (cp_phrase){"not fitted to any run"};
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

static void print_changes(cp_output *out, const cp_whatif *w)
{
    cp_figure before;
    cp_figure after;

    for (size_t i = 0; cp_platform_figure(w->scenarios[CP_BEFORE].platform, i, &before) &&
                       cp_platform_figure(w->scenarios[CP_AFTER].platform, i, &after);
         i++) {
        const cp_field fields[] = {
            {{NULL, "Figure"}, cp_cell_text(after.key)},
            {{NULL, w->scenarios[CP_BEFORE].name}, cp_cell_text(before.value)},
            {{NULL, w->scenarios[CP_AFTER].name}, cp_cell_text(after.value)},
            {{NULL, "Note"}, cp_cell_text(after.assumed ? "assumed" : "")}};

        if (strcmp(before.value, after.value) != 0)
            cp_output_fields(out, "changes", fields, CP_COUNT(fields));
    }
    if (w->scenarios[CP_AFTER].changed_settings)
        cp_output_paragraph(out, "%s runs with %s.", w->scenarios[CP_AFTER].name,
                            w->scenarios[CP_AFTER].changed_settings);
    if (w->table_name)
        cp_output_paragraph(out, "%s follows %s, and stock NCCL where that has no pick.%s",
                            w->scenarios[CP_AFTER].name, w->table_name,
                            w->scenarios[CP_BEFORE].query.pick == CP_PICK_DEFAULT
                                ? " The other side has the platform's default picks."
                                : "");
}

/* A page travels without its terminal, so it holds the warning too. */
static void warn_on_page(void *out, const char *message)
{
    cli_warn("%s", message);
    if (cp_output_is_page(out))
        cp_output_paragraph(out, "Warning: %s.", message);
}

/* Rows for scripts have no place for the note, so there it is a warning. */
static void note_tiers(cp_output *out, const cli_whatif *a, int which)
{
    const char *note = cp_tiers_note(&a->comms[which].topology);
    const cp_phrase side = cp_phrase_of(" on %s", a->w->scenarios[which].name);

    if (*note && cp_output_format(out) == CP_FORMAT_TABLE)
        cp_output_paragraph(out, "Note%s: %s.", a->both ? side.text : "", note);
    else if (*note)
        cli_warn("note%s: %s", a->both ? side.text : "", note);
}

static void describe_scenarios(cp_output *out, const cp_whatif *w,
                               const cp_comm comms[CP_SCENARIO_COUNT], bool both)
{
    for (int scenario = both ? CP_BEFORE : CP_AFTER; scenario < CP_SCENARIO_COUNT; scenario++) {
        const cp_comm *comm = &comms[scenario];
        cp_shape shape = comm->topology.shape;
        cp_phrase size = cp_phrase_of(", %s, %s", cp_counted(shape.nodes, "node").text,
                                      cp_counted(shape.ranks, "rank").text);

        cp_output_paragraph(out, "%s%s%s%s. Profile %s: %s.", w->scenarios[scenario].name,
                            cp_whatif_sweeps_nodes(w) ? "" : size.text,
                            cp_runs_nccl(comm) ? ", " : "", cp_library_name(comm).text,
                            comm->profile->name, describe_fit(comm).text);
    }
    if (both)
        print_changes(out, w);
    if (w->workload)
        cp_output_paragraph(out, "Workload %s%s%s.", w->workload->name,
                            *w->workload->description ? ": " : "", w->workload->description);
}

void cli_warn_of_whatif(const cli_whatif *a)
{
    const cp_warnings warnings = {warn_on_page, a->out};

    cp_whatif_warn_of_inputs(a->w, &warnings);
    if (a->both) {
        cp_whatif_warn_of_differences(a->w, a->comms, &warnings);
        note_tiers(a->out, a, CP_BEFORE);
    }
    note_tiers(a->out, a, CP_AFTER);
}

void cli_describe_whatif(const cli_whatif *a)
{
    const char *scope = "";

    if (cp_output_format(a->out) != CP_FORMAT_TABLE)
        return;
    if (cp_output_is_page(a->out))
        cp_write_element(cp_output_markup(a->out), "h2", "What was modelled");
    describe_scenarios(a->out, a->w, a->comms, a->both);
    if (cp_workload_trains(a->w->workload))
        scope = "Communication is all of a step's calls, one after another. The step adds compute, "
                "and counts only the communication that it does not hide. ";
    else if (a->w->workload)
        scope = "Times are communication per step, with the calls one after another. Overlap with "
                "compute is not modelled, so a real step gains less. ";
    cp_output_paragraph(
        a->out,
        "%sEvery figure is a prediction, and its range aims to hold nine runs in ten. The basis is "
        "calibrated (fitted to such runs), extrapolated (fitted to other runs on this platform) or "
        "datasheet (not fitted on this hardware).",
        scope);
}
