#include "cli/print/answer.h"

#include "api/predict.h"

void cli_print_comm(cp_output *out, const cp_comm *comm)
{
    cp_shape shape = comm->topology.shape;

    cp_output_paragraph(
        out, "%s: %s, %s (%d per node), %s; profile %s%s%s%s", comm->platform->name,
        cp_counted(shape.nodes, "node").text, cp_counted(shape.ranks, "rank").text,
        comm->topology.ranks_per_node, cp_counted(shape.groups, "group").text, comm->profile->name,
        comm->profile->borrowed && comm->profile->rows ? " (fitted on other hardware)" : "",
        cp_runs_nccl(comm) ? "; " : "", cp_library_name(comm).text);
}

static void print_for_people(cp_output *out, const cp_comm *comm, const cp_query *query,
                             const cp_prediction *prediction, const char *note)
{
    static const char *const choosers[] = {[CP_PICK_BEST] = "the fastest",
                                           [CP_PICK_NCCL] = "stock NCCL's pick",
                                           [CP_PICK_DEFAULT] = "the platform's default",
                                           [CP_PICK_FORCED] = "forced"};
    static const char *const bases[] = {
        [CP_BASIS_CALIBRATED] = "fitted on this platform, collective, candidate and scale",
        [CP_BASIS_EXTRAPOLATED] = "fitted on this platform, but not on this case",
        [CP_BASIS_DATASHEET] = "not fitted on this hardware"};
    double us = prediction->cost.us;
    cp_phrase call = cp_phrase_of("%s of %s", cp_collective_name(query->collective),
                                  cp_format_size(query->bytes).text);
    cp_phrase choice = cp_phrase_of("%s (%s)", cp_candidate_name(prediction->candidate).text,
                                    choosers[query->pick]);
    cp_phrase duration = cp_phrase_of("%s (nine runs in ten: %s to %s)", cp_format_time(us).text,
                                      cp_format_time(prediction->low_us).text,
                                      cp_format_time(prediction->high_us).text);
    cp_phrase basis =
        cp_phrase_of("%s (%s)", cp_basis_name(prediction->basis), bases[prediction->basis]);
    double rate = cp_bus_bandwidth(query->collective, comm->topology.shape.ranks, query->bytes, us);
    const cp_field fields[] = {
        {{NULL, "Collective"}, cp_cell_text(call.text)},
        {{NULL, "Choice"}, cp_cell_text(choice.text)},
        {{NULL, "Time"}, cp_cell_text(duration.text)},
        {{NULL, "Bus bandwidth"}, cp_cell_rate(rate)},
        {{NULL, "Basis"}, cp_cell_text(basis.text)},
        {{NULL, "Note"}, cp_cell_text(note)},
    };

    cp_comm shown = *comm;

    if (prediction->candidate.algorithm->tactic)
        shown.profile = comm->tactics;
    cli_print_comm(out, &shown);
    cp_output_record(out, NULL, fields, CP_COUNT(fields));
}

void cli_print_answer(cp_output *out, const char *key, const cp_comm *comm, const cp_query *query,
                      const cp_prediction *prediction, const char *note)
{
    if (cp_output_format(out) == CP_FORMAT_TABLE)
        print_for_people(out, comm, query, prediction, note);
    else
        cp_write_answer(out, key, comm, query, prediction, note);
}
