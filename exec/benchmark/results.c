#include "exec/benchmark/results.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/dtype.h"
#include "base/file.h"
#include "base/phrase.h"
#include "exec/launch/wait.h"

#define SAVE_EVERY_US 1e6
#define MAX_FILE_BYTES ((size_t)64 << 20)

/* The measurement format's columns come first, and then the details of the run. */
static const cp_column columns[] = {
    {"platform", NULL},   {"nodes", NULL},     {"ranks", NULL},    {"groups", NULL},
    {"collective", NULL}, {"algorithm", NULL}, {"protocol", NULL}, {"channels", NULL},
    {"bytes", NULL},      {"time_us", NULL},   {"library", NULL},  {"profile", NULL},
    {"source", NULL},     {"asked", NULL},     {"datatype", NULL}, {"in_place", NULL},
    {"transport", NULL},  {"ran", NULL},       {"min_us", NULL},   {"spread_percent", NULL},
    {"calls", NULL},      {"runs", NULL},      {"settings", NULL}, {"network", NULL}};

enum {
    ASKED = 13,
    DATATYPE,
    IN_PLACE,
    TRANSPORT,
    SETTINGS = 22, /* an older file may end before this column, or any later one */
    NETWORK
};

static const char *network_of(const cp_setup *setup)
{
    return setup->networked ? setup->network : "none";
}

/* A pick made by a table or for a window must not pass for the library's default. */
static const cp_choice *choice_to_record(const cp_result *result)
{
    static const cp_choice window = {.algorithm = "nccl_symmetric", .protocol = "simple"};
    static const cp_choice unknown = {.algorithm = "table", .protocol = "default"};
    const cp_choice *asked = &result->call.choice;
    const cp_choice *ran = &result->outcome.ran;

    if (asked->symmetric)
        return &window;
    if (asked->table)
        return strcmp(ran->algorithm, "default") == 0 ? &unknown : ran;
    return result->call.hidden ? ran : asked;
}

cp_measurement cp_result_measurement(const cp_benchmark *benchmark, const cp_result *result)
{
    const cp_platform *platform = benchmark->platform;
    const cp_choice *choice = choice_to_record(result);

    return (cp_measurement){
        .platform = platform ? platform->name : CP_PROBED_NAME,
        .nodes = benchmark->world.nodes,
        .ranks = benchmark->world.ranks,
        .groups = 1,
        .collective = result->call.collective,
        .algorithm = choice->algorithm,
        .protocol = choice->protocol,
        .channels = choice->channels,
        .bytes = result->call.bytes,
        .time_us = result->timing.median_us,
        .library = benchmark->world.setup.library,
        .profile = "",
        .source = benchmark->source,
        .file = "the run",
        .settings = benchmark->world.setup.settings.text,
    };
}

void cp_write_result_row(cp_output *out, const cp_benchmark *benchmark, const cp_result *result)
{
    const cp_measurement row = cp_result_measurement(benchmark, result);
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
        [TRANSPORT] = cp_cell_text(benchmark->world.setup.transport),
        cp_cell_text(ran.text),
        cp_cell_time(result->timing.min_us),
        cp_cell_percent(cp_run_spread(result->timing)),
        cp_cell_integer(result->calls),
        cp_cell_integer(benchmark->request.method.runs),
        [SETTINGS] = cp_cell_text(row.settings),
        [NETWORK] = cp_cell_text(network_of(&benchmark->world.setup)),
    };

    if (cp_result_is_timed(result))
        cp_output_row(out, cells);
}

void cp_begin_result_rows(cp_output *out)
{
    cp_output_list(out, NULL, columns, CP_COUNT(columns));
}

/* The reader also takes other separators and encodings, to which rows of ours cannot be added. */
static bool has_our_columns(const cp_measurement_reader *reader, const char *text)
{
    const size_t count = cp_measurement_column_count(reader);

    if (!strstr(text, "platform,nodes,") || count > CP_COUNT(columns) || count < SETTINGS)
        return false;
    for (size_t i = 0; i < count; i++)
        if (strcmp(cp_measurement_column_name(reader, i), columns[i].key) != 0)
            return false;
    return true;
}

/* A file from before the column does not say, so any settings will do. */
static bool has_same_settings(const cp_measurement_reader *reader, const cp_benchmark *benchmark)
{
    return cp_measurement_column_count(reader) == SETTINGS ||
           !strcmp(cp_measurement_cell(reader, SETTINGS), benchmark->world.setup.settings.text);
}

/* A row from before the fabric was named does not say which it was. */
static bool has_same_transport(const cp_measurement_reader *reader, const cp_benchmark *benchmark)
{
    const char *stored = cp_measurement_cell(reader, TRANSPORT);
    const char *now = benchmark->world.setup.transport;
    const size_t length = strlen(stored);

    return strncmp(stored, now, length) == 0 &&
           (!now[length] || strstr(now, CP_FABRIC_LABEL) == now + length);
}

/* Any network will do for a row from before the column. */
static bool has_same_network(const cp_measurement_reader *reader, const cp_benchmark *benchmark)
{
    return cp_measurement_column_count(reader) <= NETWORK ||
           !*cp_measurement_cell(reader, NETWORK) ||
           !strcmp(cp_measurement_cell(reader, NETWORK), network_of(&benchmark->world.setup));
}

static bool is_of_case(const cp_measurement_reader *reader, const cp_measurement *row,
                       const cp_benchmark *benchmark, const cp_case *call)
{
    return row->bytes == call->bytes && row->collective == call->collective &&
           row->ranks == benchmark->world.ranks && row->nodes == benchmark->world.nodes &&
           strcmp(row->source, benchmark->source) == 0 &&
           strcmp(row->library, benchmark->world.setup.library) == 0 &&
           has_same_transport(reader, benchmark) &&
           !strcmp(cp_measurement_cell(reader, ASKED), cp_choice_name_of(&call->choice).text) &&
           !strcmp(cp_measurement_cell(reader, DATATYPE),
                   cp_dtype_names[cp_element_dtype(call->element)]) &&
           cp_name_equal(cp_measurement_cell(reader, IN_PLACE), "true") == call->in_place &&
           has_same_settings(reader, benchmark) && has_same_network(reader, benchmark);
}

static cp_status drop_finished(cp_measurement_reader *reader, cp_benchmark *benchmark,
                               cp_error *err)
{
    cp_sweep *sweep = &benchmark->sweep;
    cp_measurement row;
    cp_row_status status;

    while ((status = cp_measurement_next(reader, &row, err)) == CP_ROW_OK) {
        size_t at = 0;

        while (at < sweep->count && !is_of_case(reader, &row, benchmark, &sweep->cases[at].call))
            at++;
        if (at == sweep->count)
            continue;
        memmove(&sweep->cases[at], &sweep->cases[at + 1],
                (--sweep->count - at) * sizeof *sweep->cases);
        benchmark->timed++;
    }
    return status == CP_ROW_END ? CP_OK : CP_ERR_INPUT;
}

static cp_status append(cp_results_text *to, const char *text, size_t length, cp_error *err)
{
    if (!CP_RESERVE(to->text, to->capacity, to->length + length + 1) || !to->text)
        return cp_out_of_memory(err);
    memcpy(to->text + to->length, text, length);
    to->length += length;
    to->text[to->length] = '\0';
    return CP_OK;
}

/* Reads what the file holds now, and opens *reader on it unless it is empty. The caller releases
 * both, after a failure too. */
static cp_status load(const cp_results_file *file, cp_results_text *held,
                      cp_measurement_reader **reader, cp_error *err)
{
    cp_status status = cp_file_read(file->path, MAX_FILE_BYTES, &held->text, &held->length, err);

    held->capacity = held->length;
    if (status != CP_OK || held->length == 0)
        return status;
    status = cp_measurement_open(file->path, CP_READ_QUESTIONS, reader, err);
    if (status != CP_OK)
        return status;
    if (!has_our_columns(*reader, held->text))
        return cp_fail(err, CP_ERR_INPUT, "%s:1: expected the columns of %s, as it writes them",
                       file->path, file->writer);
    /* An editor may have taken the last line end away. */
    return held->text[held->length - 1] == '\n' ? CP_OK : append(held, "\n", 1, err);
}

cp_status cp_results_file_resume(cp_results_file *file, cp_benchmark *benchmark, cp_error *err)
{
    cp_measurement_reader *reader = NULL;
    cp_results_text held = {0};

    file->resumed = true;
    file->writer = cp_name_or(benchmark->request.runner.job.names.results_writer, "a benchmark");
    if (access(file->path, F_OK) != 0)
        return CP_OK;
    cp_status status = load(file, &held, &reader, err);

    if (status == CP_OK && reader)
        status = drop_finished(reader, benchmark, err);
    cp_measurement_close(reader);
    free(held.text);
    return status;
}

/* Ends the header with the column's name, and each row with an empty cell. */
static cp_status add_column(cp_results_text *held, const char *key, cp_error *err)
{
    const cp_phrase name = cp_phrase_of(",%s", key);
    cp_results_text wider = {0};
    const char *header = strstr(held->text, "platform,nodes,");
    bool quoted = false;
    cp_status status = CP_OK;

    for (const char *at = held->text; *at && status == CP_OK; at++) {
        const char *cell = at == header + strcspn(header, "\r\n") ? name.text : ",";

        quoted ^= *at == '"';
        if (at > header && !quoted && strchr("\r\n", *at) && !strchr("\r\n", at[-1]))
            status = append(&wider, cell, strlen(cell), err);
        if (status == CP_OK)
            status = append(&wider, at, 1, err);
    }
    free(held->text);
    *held = wider;
    return status;
}

static const char *after_header(const char *csv)
{
    return csv + strcspn(csv, "\n") + 1;
}

/* An older file, of count columns, gains another only if the new rows need it. */
static cp_status merge(const cp_results_file *file, size_t count, cp_results_text *held,
                       cp_error *err)
{
    const char *rows = held->length ? after_header(file->rows.text) : file->rows.text;
    cp_status status = CP_OK;

    for (; count < file->needed_columns && held->text && status == CP_OK; count++)
        status = add_column(held, columns[count].key, err);

    /* Each new row loses the cells for which the file has no column. */
    const char *ending = count == SETTINGS ? ",,none\n" : count == NETWORK ? ",none\n" : "\n";

    for (const char *at = rows; *at && status == CP_OK; at++) {
        if (strncmp(at, ending, strlen(ending)) == 0)
            at += strlen(ending) - 1;
        status = append(held, at, 1, err);
    }
    return status;
}

static cp_status add_to_file(cp_results_file *file, cp_error *err)
{
    cp_measurement_reader *reader = NULL;
    cp_results_text held = {0};
    int lock = -1;
    cp_status status = cp_file_lock(file->path, &lock, err);

    if (status != CP_OK)
        return status;
    status = load(file, &held, &reader, err);
    if (status == CP_OK)
        status = merge(file, reader ? cp_measurement_column_count(reader) : CP_COUNT(columns),
                       &held, err);
    cp_measurement_close(reader);
    if (status == CP_OK)
        status = cp_file_write(file->path, held.text, held.length, err);
    if (status == CP_OK)
        file->rows.length = 0;
    cp_file_close(lock);
    free(held.text);
    return status;
}

static cp_status save(cp_results_file *file, cp_error *err)
{
    file->unsaved = false;
    file->saved_us = cp_wait_clock();
    return file->resumed ? add_to_file(file, err)
                         : cp_file_write(file->path, file->rows.text, file->rows.length, err);
}

cp_status cp_results_file_add(cp_results_file *file, const cp_benchmark *benchmark,
                              const cp_result *result, cp_error *err)
{
    const cp_setup *setup = &benchmark->world.setup;
    char csv[8192] = "";
    cp_output *out = NULL;

    if (!cp_result_is_timed(result))
        return CP_OK;
    FILE *stream = fmemopen(csv, sizeof csv - 1, "w");

    if (!stream)
        return cp_out_of_memory(err);
    cp_status status = cp_output_open(stream, CP_FORMAT_CSV, &out, err);

    if (status == CP_OK) {
        cp_begin_result_rows(out);
        cp_write_result_row(out, benchmark, result);
        status = cp_output_close(out, err);
    }
    if (fclose(stream) != 0 && status == CP_OK)
        status = cp_out_of_memory(err);
    const char *added = file->rows.length ? after_header(csv) : csv;

    if (status == CP_OK)
        status = append(&file->rows, added, strlen(added), err);
    file->needed_columns = setup->networked ? NETWORK + 1 : SETTINGS + (*setup->settings.text != 0);
    file->unsaved |= status == CP_OK;
    if (status == CP_OK && cp_wait_clock() - file->saved_us > SAVE_EVERY_US)
        status = save(file, err);
    return status;
}

cp_status cp_results_file_close(cp_results_file *file, const cp_warnings *warnings,
                                cp_status status, cp_error *err)
{
    cp_error failure;
    cp_status saved = file->unsaved ? save(file, &failure) : CP_OK;

    free(file->rows.text);
    if (saved != CP_OK && status == CP_OK)
        return cp_fail(err, saved, "%s", failure.message);
    if (saved != CP_OK)
        cp_warn(warnings, "%s", failure.message);
    return status;
}
