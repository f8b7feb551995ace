#include "cli/print/run_rows.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/dtype.h"
#include "base/file.h"
#include "exec/launch/wait.h"

#define SAVE_EVERY_US 1e6
#define MAX_FILE_BYTES ((size_t)64 << 20)

/* The measurement format's columns, and then our own. */
static const cp_column columns[] = {
    {"platform", NULL},   {"nodes", NULL},     {"ranks", NULL},    {"groups", NULL},
    {"collective", NULL}, {"algorithm", NULL}, {"protocol", NULL}, {"channels", NULL},
    {"bytes", NULL},      {"time_us", NULL},   {"library", NULL},  {"profile", NULL},
    {"source", NULL},     {"asked", NULL},     {"datatype", NULL}, {"in_place", NULL},
    {"transport", NULL},  {"ran", NULL},       {"min_us", NULL},   {"spread_percent", NULL},
    {"calls", NULL},      {"runs", NULL}};

enum {
    ASKED = 13,
    DATATYPE,
    IN_PLACE,
    TRANSPORT
};

void cli_print_run_row(cp_output *out, const cli_run *job, const cp_result *result)
{
    const cp_measurement row = cli_run_measurement(job, result);
    const cp_choice_name asked = cp_choice_name_of(&result->call.choice);
    const cp_choice_name ran = cp_choice_name_of(&result->outcome.ran);
    const cp_cell cells[CP_COUNT(columns)] = {
        cp_cell_text(row.platform),
        cp_cell_integer(row.nodes),
        cp_cell_integer(row.ranks),
        cp_cell_integer(row.groups),
        cp_cell_text(cp_collective_name(row.collective)),
        cp_cell_text(row.algorithm),
        cp_cell_text(row.protocol),
        cp_cell_integer(row.channels),
        cp_cell_size(row.bytes),
        cp_cell_time(row.time_us),
        cp_cell_text(row.library),
        cp_cell_text(row.profile),
        cp_cell_text(row.source),
        [ASKED] = cp_cell_text(asked.text),
        [DATATYPE] = cp_cell_text(cp_dtype_names[cp_element_dtype(result->call.element)]),
        [IN_PLACE] = cp_cell_bool(result->call.in_place),
        [TRANSPORT] = cp_cell_text(job->world.setup.transport),
        cp_cell_text(ran.text),
        cp_cell_time(result->timing.min_us),
        cp_cell_percent(cp_run_spread(result->timing)),
        cp_cell_integer(result->calls),
        cp_cell_integer(job->request.method.runs),
    };

    if (cli_was_timed(result))
        cp_output_row(out, cells);
}

void cli_begin_run_rows(cp_output *out)
{
    cp_output_list(out, NULL, columns, CP_COUNT(columns));
}

/* The reader also takes other separators and encodings, to which rows of ours cannot be added. */
static bool has_our_columns(const cp_measurement_reader *reader, const char *text)
{
    if (!strstr(text, "platform,nodes,") ||
        cp_measurement_column_count(reader) != CP_COUNT(columns))
        return false;
    for (size_t i = 0; i < CP_COUNT(columns); i++)
        if (strcmp(cp_measurement_column_name(reader, i), columns[i].key) != 0)
            return false;
    return true;
}

static bool is_of_case(const cp_measurement_reader *reader, const cp_measurement *row,
                       const cli_run *job, const cp_case *call)
{
    return row->bytes == call->bytes && row->collective == call->collective &&
           row->ranks == job->world.ranks && row->nodes == job->world.nodes &&
           strcmp(row->source, job->source) == 0 &&
           strcmp(row->library, job->world.setup.library) == 0 &&
           !strcmp(cp_measurement_cell(reader, TRANSPORT), job->world.setup.transport) &&
           !strcmp(cp_measurement_cell(reader, ASKED), cp_choice_name_of(&call->choice).text) &&
           !strcmp(cp_measurement_cell(reader, DATATYPE),
                   cp_dtype_names[cp_element_dtype(call->element)]) &&
           cp_name_equal(cp_measurement_cell(reader, IN_PLACE), "true") == call->in_place;
}

static cp_status drop_finished(cp_measurement_reader *reader, cli_run *job, cp_error *err)
{
    cp_sweep *sweep = &job->sweep;
    cp_measurement row;
    cp_row_status status;

    while ((status = cp_measurement_next(reader, &row, err)) == CP_ROW_OK) {
        size_t at = 0;

        while (at < sweep->count && !is_of_case(reader, &row, job, &sweep->cases[at].call))
            at++;
        if (at == sweep->count)
            continue;
        memmove(&sweep->cases[at], &sweep->cases[at + 1],
                (--sweep->count - at) * sizeof *sweep->cases);
        job->timed++;
    }
    return status == CP_ROW_END ? CP_OK : CP_ERR_INPUT;
}

cp_status cli_run_file_resume(cli_run_file *file, cli_run *job, cp_error *err)
{
    cp_measurement_reader *reader = NULL;

    if (access(file->path, F_OK) != 0)
        return CP_OK;
    cp_status status = cp_file_read(file->path, MAX_FILE_BYTES, &file->text, &file->length, err);

    if (status == CP_OK)
        status = cp_measurement_open(file->path, CP_READ_QUESTIONS, &reader, err);
    if (status != CP_OK)
        return status;
    if (has_our_columns(reader, file->text))
        status = drop_finished(reader, job, err);
    else
        status = cp_fail(err, CP_ERR_INPUT,
                         "%s:1: expected the columns of 'run -o', as it writes them", file->path);
    cp_measurement_close(reader);
    /* The text's NUL gives room for a line end that an editor took away. */
    if (status == CP_OK && file->text[file->length - 1] != '\n')
        file->text[file->length++] = '\n';
    return status;
}

static cp_status save(cli_run_file *file, cp_error *err)
{
    file->unsaved = false;
    file->saved_us = cp_wait_clock();
    return cp_file_write(file->path, file->text, file->length, err);
}

static cp_status append(cli_run_file *file, const char *text, cp_error *err)
{
    size_t length = strlen(text);
    char *longer = realloc(file->text, file->length + length + 1);

    if (!longer)
        return cp_out_of_memory(err);
    memcpy(longer + file->length, text, length + 1);
    file->text = longer;
    file->length += length;
    file->unsaved = true;
    return CP_OK;
}

cp_status cli_run_file_add(cli_run_file *file, const cli_run *job, const cp_result *result,
                           cp_error *err)
{
    char csv[2048] = "";
    cp_output *out = NULL;

    if (!file->path || !cli_was_timed(result))
        return CP_OK;
    FILE *stream = fmemopen(csv, sizeof csv - 1, "w");

    if (!stream)
        return cp_out_of_memory(err);
    cp_status status = cp_output_open(stream, CP_FORMAT_CSV, &out, err);

    if (status == CP_OK) {
        cli_begin_run_rows(out);
        cli_print_run_row(out, job, result);
        status = cp_output_close(out, err);
    }
    if (fclose(stream) != 0 && status == CP_OK)
        status = cp_out_of_memory(err);
    if (status == CP_OK)
        status = append(file, file->length ? csv + strcspn(csv, "\n") + 1 : csv, err);
    if (status == CP_OK && cp_wait_clock() - file->saved_us > SAVE_EVERY_US)
        status = save(file, err);
    return status;
}

cp_status cli_run_file_close(cli_run_file *file, cp_status status, cp_error *err)
{
    cp_error failure;
    cp_status saved = file->unsaved ? save(file, &failure) : CP_OK;

    free(file->text);
    if (saved != CP_OK && status == CP_OK)
        return cp_fail(err, saved, "%s", failure.message);
    if (saved != CP_OK)
        cli_warn("%s", failure.message);
    return status;
}
