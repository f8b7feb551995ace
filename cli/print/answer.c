#include "cli/print/answer.h"

#include <string.h>

const cp_column cli_question_columns[CLI_QUESTION_COLUMNS] = {
    {"platform", NULL},   {"nodes", NULL},     {"ranks", NULL},    {"groups", NULL},
    {"collective", NULL}, {"algorithm", NULL}, {"protocol", NULL}, {"channels", NULL},
    {"bytes", NULL},      {"library", NULL},   {"profile", NULL},
};

const cp_column cli_answer_columns[CLI_ANSWER_COLUMNS] = {
    {"chosen_algorithm", "chosen"},
    {"chosen_protocol", "with"},
    {"chosen_channels", "ch"},
    {"predicted_us", "predicted"},
    {"low_us", "low"},
    {"high_us", "high"},
    {"basis", "basis"},
    {"note", "note"},
};

void cli_answer_cells(const cp_prediction *prediction, const char *note,
                      cp_cell cells[CLI_ANSWER_COLUMNS])
{
    memset(cells, 0, CLI_ANSWER_COLUMNS * sizeof *cells);
    if (prediction) {
        cells[0] = cp_cell_text(prediction->candidate.algorithm->name);
        cells[1] = cp_cell_text(cp_protocol_name(prediction->candidate.protocol));
        cells[2] = cp_cell_integer(prediction->candidate.channels);
        cells[3] = cp_cell_time(prediction->cost.us);
        cells[4] = cp_cell_time(prediction->low_us);
        cells[5] = cp_cell_time(prediction->high_us);
        cells[6] = cp_cell_text(cp_basis_name(prediction->basis));
    }
    cells[7] = cp_cell_text(note);
}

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

static const char *pick_name(const cp_query *query)
{
    static const char *const names[] = {
        [CP_PICK_BEST] = "best", [CP_PICK_NCCL] = "nccl", [CP_PICK_DEFAULT] = "default"};

    return query->pick == CP_PICK_FORCED ? query->algorithm->name : names[query->pick];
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
    cp_column columns[CLI_QUESTION_COLUMNS + CLI_ANSWER_COLUMNS];

    if (cp_output_format(out) == CP_FORMAT_TABLE) {
        print_for_people(out, comm, query, prediction, note);
        return;
    }

    cp_text library = cp_library_name(comm);
    cp_cell cells[CP_COUNT(columns)] = {
        cp_cell_text(comm->platform->name),
        cp_cell_integer(comm->topology.shape.nodes),
        cp_cell_integer(comm->topology.shape.ranks),
        cp_cell_integer(comm->topology.shape.groups),
        cp_cell_text(cp_collective_name(query->collective)),
        cp_cell_text(pick_name(query)),
        cp_cell_text(query->protocol_forced ? cp_protocol_name(query->protocol) : NULL),
        query->channels == CP_CHANNELS_UNSET ? cp_cell_empty() : cp_cell_integer(query->channels),
        cp_cell_size(query->bytes),
        cp_cell_text(library.text),
        cp_cell_text(
            (prediction->candidate.algorithm->tactic ? comm->tactics : comm->profile)->name),
    };

    cli_answer_cells(prediction, note, cells + CLI_QUESTION_COLUMNS);
    memcpy(columns, cli_question_columns, sizeof cli_question_columns);
    memcpy(columns + CLI_QUESTION_COLUMNS, cli_answer_columns, sizeof cli_answer_columns);
    cp_output_list(out, key, columns, CP_COUNT(columns));
    cp_output_row(out, cells);
}
