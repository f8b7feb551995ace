#include "cli/print/audit.h"

#include "base/phrase.h"

#define SHOWN_RANGES 20 /* in a table for people */

static void print_summary(cp_output *out, const cp_audit_request *request, const cp_audit *audit,
                          const cp_plugin_report *live)
{
    cp_phrase call = cp_phrase_of("%s ns", cp_format_number(live ? live->call_ns : 0, 3).text);
    cp_cell none = cp_cell_empty();
    const cp_field fields[] = {
        {{"tuner", "Tuner"}, live ? cp_cell_text(live->name) : none},
        {{"api", "API"}, live ? cp_cell_integer(live->api) : none},
        {{NULL, "Time of a call"}, live ? cp_cell_text(call.text) : none},
        {{"call_ns", NULL}, live ? cp_cell_number(live->call_ns) : none},
        {{"slowest_init_us", "Slowest init"}, live ? cp_cell_time(live->slowest_init_us) : none},
        {{"decisions", "Decisions"}, cp_cell_integer((int64_t)request->decisions->count)},
        {{"changed", "Changed from NCCL's"},
         live ? cp_cell_integer((int64_t)audit->changed) : none},
        {{"faults", "Faults"}, cp_cell_integer((int64_t)audit->faults)},
        {{"mean_loss_percent", "Mean loss"}, cp_cell_percent(audit->mean_loss)},
        {{"most_loss_percent", "Largest loss"}, cp_cell_percent(audit->most_loss)},
        {{"threshold_percent", "Threshold"}, cp_cell_percent(request->threshold)},
        {{"slower", "Slower by more"}, cp_cell_integer((int64_t)audit->slower)},
        {{"faster", "Faster by more"}, cp_cell_integer((int64_t)audit->faster)},
        {{"table_digest", "Packed table"},
         live && *live->table.text ? cp_cell_text(live->table.text) : none},
    };

    cp_output_record(out, "summary", fields, CP_COUNT(fields));
}

static void print_ranges(cp_output *out, const cp_audit *audit)
{
    static const cp_column columns[] = {{"collective", "Collective"},
                                        {"nodes", "Nodes"},
                                        {"per_node", "Per node"},
                                        {"min_bytes", "From"},
                                        {"max_bytes", "To"},
                                        {"theirs", "Theirs"},
                                        {"ours", "Ours"},
                                        {"loss_percent", "Loss"},
                                        {"basis", "Basis"},
                                        {"fault", "Fault"}};
    bool for_people = cp_output_format(out) == CP_FORMAT_TABLE;
    size_t shown = for_people && audit->count > SHOWN_RANGES ? SHOWN_RANGES : audit->count;

    if (shown > 0 || !for_people)
        cp_output_list(out, "differences", columns, CP_COUNT(columns));
    for (const cp_audit_range *range = audit->ranges; range < audit->ranges + shown; range++) {
        cp_text theirs = cp_pick_name(range->first->pick);
        cp_text ours = cp_pick_name(range->ours);
        const cp_cell cells[CP_COUNT(columns)] = {
            cp_cell_text(cp_collective_name(range->first->collective)),
            cp_cell_integer(range->first->nodes),
            cp_cell_integer(range->first->per_node),
            cp_cell_size(range->first->bytes),
            cp_cell_size(range->last->bytes),
            cp_cell_text(theirs.text),
            cp_cell_text(ours.text),
            cp_cell_percent(range->loss),
            cp_cell_text(cp_basis_name(range->basis)),
            cp_cell_text(range->fault),
        };

        cp_output_row(out, cells);
    }
    if (shown < audit->count)
        cp_output_paragraph(out, "%zu more; --format csv lists them all.", audit->count - shown);
}

void cli_print_audit(cp_output *out, const cp_audit_request *request, const cp_audit *audit,
                     const cp_plugin_report *live)
{
    print_summary(out, request, audit, live);
    print_ranges(out, audit);
    cp_output_paragraph(out,
                        "A loss is their time over that of %s, less 1, as predicted for %s "
                        "with profile %s. It is not measured.",
                        request->against ? "the table's pick" : "the best pick",
                        request->tuning->platform->name, request->tuning->profile->name);
}
