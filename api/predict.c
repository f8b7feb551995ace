#include "api/predict.h"

#include <string.h>

cp_status cp_prepare_comm(cp_context *context, const cp_options *options,
                          cp_prepared_comm *prepared, cp_error *err)
{
    *prepared = (cp_prepared_comm){0};

    cp_status status = cp_read_policy(options, &prepared->policy, err);
    if (status == CP_OK)
        status = cp_lease_named(context, options, CP_PLATFORM_ALONE, &prepared->lease, err);
    return status == CP_OK ? cp_read_comm(options, prepared->lease.platform, &prepared->comm, err)
                           : status;
}

void cp_prepared_comm_free(cp_prepared_comm *prepared)
{
    cp_loaded_policy_free(&prepared->policy);
    cp_lease_close(&prepared->lease);
}

cp_status cp_answer_query(const cp_prepared_comm *prepared, const cp_options *options,
                          cp_query *query, cp_prediction *prediction, cp_error *err)
{
    const cp_status status = cp_read_query(options, query, err);

    query->filter = &prepared->policy.filter;
    return status == CP_OK ? cp_predict(&prepared->comm, query, prediction, err) : status;
}

const cp_column cp_prediction_columns[CP_QUESTION_COLUMNS + CP_ANSWER_COLUMNS] = {
    {"platform", NULL},
    {"nodes", NULL},
    {"ranks", NULL},
    {"groups", NULL},
    {"collective", NULL},
    {"algorithm", NULL},
    {"protocol", NULL},
    {"channels", NULL},
    {"bytes", NULL},
    {"library", NULL},
    {"profile", NULL},
    {"chosen_algorithm", "chosen"},
    {"chosen_protocol", "with"},
    {"chosen_channels", "ch"},
    {"predicted_us", "predicted"},
    {"low_us", "low"},
    {"high_us", "high"},
    {"basis", "basis"},
    {"note", "note"},
};

bool cp_is_answer_column(const char *key)
{
    for (size_t i = CP_QUESTION_COLUMNS; i < CP_COUNT(cp_prediction_columns); i++)
        if (strcmp(key, cp_prediction_columns[i].key) == 0)
            return true;
    return false;
}

void cp_answer_cells(const cp_prediction *prediction, const char *note,
                     cp_cell cells[CP_ANSWER_COLUMNS])
{
    memset(cells, 0, CP_ANSWER_COLUMNS * sizeof *cells);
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

static const char *pick_name(const cp_query *query)
{
    static const char *const names[] = {
        [CP_PICK_BEST] = "best", [CP_PICK_NCCL] = "nccl", [CP_PICK_DEFAULT] = "default"};

    return query->pick == CP_PICK_FORCED ? query->algorithm->name : names[query->pick];
}

void cp_write_answer(cp_output *out, const char *key, const cp_comm *comm, const cp_query *query,
                     const cp_prediction *prediction, const char *note)
{
    cp_text library = cp_library_name(comm);
    cp_cell cells[CP_COUNT(cp_prediction_columns)] = {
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

    cp_answer_cells(prediction, note, cells + CP_QUESTION_COLUMNS);
    cp_output_list(out, key, cp_prediction_columns, CP_COUNT(cells));
    cp_output_row(out, cells);
}
