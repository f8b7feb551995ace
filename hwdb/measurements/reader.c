/* Reads measurement CSV row by row, and checks each row's cells. */
#include "hwdb/measurements.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hwdb/measurements/columns.h"

/* Loose bounds under which ranks * groups fits an int. The model knows what fits a machine. */
enum {
    MAX_NODES = 1 << 20,
    MAX_RANKS = 1 << 22,
    MAX_GROUPS = 1 << 8
};

struct cp_measurement_reader {
    cp_csv *csv;
    cp_read_mode mode;
    bool time_optional;
    size_t passed_over;
    cp_measurement_columns columns;
    cp_run_settings_text settings; /* of the last row */
};

/* Reads from lines, or opens path if lines is NULL. */
static cp_status open_reader(const char *path, cp_lines *lines, cp_read_mode mode,
                             cp_measurement_reader **reader, cp_error *err)
{
    const size_t required = mode == CP_READ_TIMINGS ? CP_MEASURED_TIME_US + 1 : CP_MEASURED_TIME_US;
    cp_measurement_reader *opened = calloc(1, sizeof *opened);

    if (!opened)
        return cp_fail(err, CP_ERR_FAILED, "%s: out of memory", path);
    opened->mode = mode;

    cp_status status =
        lines ? cp_csv_open_lines(lines, cp_measured_field_names, required, &opened->csv, err)
              : cp_csv_open(path, cp_measured_field_names, required, &opened->csv, err);
    if (status == CP_OK)
        status = cp_measurement_columns_find(opened->csv, &opened->columns, err);
    if (status != CP_OK) {
        cp_measurement_close(opened);
        return status;
    }
    *reader = opened;
    return CP_OK;
}

cp_status cp_measurement_open(const char *path, cp_read_mode mode, cp_measurement_reader **reader,
                              cp_error *err)
{
    return open_reader(path, NULL, mode, reader, err);
}

cp_status cp_measurement_open_lines(cp_lines *lines, cp_read_mode mode,
                                    cp_measurement_reader **reader, cp_error *err)
{
    return open_reader(cp_lines_name(lines), lines, mode, reader, err);
}

cp_csv *cp_measurement_csv(const cp_measurement_reader *reader)
{
    return reader->csv;
}

void cp_measurement_close(cp_measurement_reader *reader)
{
    if (reader)
        cp_csv_close(reader->csv);
    free(reader);
}

static const char *cell(const cp_measurement_reader *reader, cp_measured_field which)
{
    return cp_csv_cell(reader->csv, reader->columns.of[which]);
}

static cp_status refuse(const cp_measurement_reader *reader, cp_measured_field which,
                        const char *expected, cp_error *err)
{
    cp_error_set(err, "expected %s, got '%.80s'", expected, cell(reader, which));
    return cp_csv_fail_at(reader->csv, reader->columns.of[which], err);
}

/* An optional count that is empty leaves *value as it is. */
static bool read_count(cp_measurement_reader *reader, cp_measured_field which, int min, int max,
                       int *value, cp_error *err)
{
    return (which > CP_MEASURED_TIME_US && !*cell(reader, which)) ||
           cp_csv_int(reader->csv, reader->columns.of[which], min, max, value, err) == CP_OK;
}

/* A variable that leaves one choice means what the column with that choice does. If the column has
 * another, both stay, and the model refuses the row. */
static void move_to_column(const char *only, const char *variable, const char **column,
                           cp_run_settings_text *settings)
{
    if (only && (!**column || cp_name_equal(*column, "default") || cp_name_equal(*column, only))) {
        *column = only;
        cp_run_settings_drop(settings, variable);
    }
}

/* A question keeps its text, in which graph=0 overrides a caller's graph=1. The model checks it. */
static cp_status read_settings(cp_measurement_reader *reader, cp_measurement *row, cp_error *err)
{
    const bool chooses =
        strstr(row->settings, "NCCL_ALGO=") || strstr(row->settings, "NCCL_PROTO=");
    cp_run_settings settings = {0};

    if (reader->mode == CP_READ_QUESTIONS && !chooses)
        return CP_OK;
    if (cp_run_settings_format(row->settings, &reader->settings, err) != CP_OK ||
        (chooses && cp_run_settings_parse(row->settings, &settings, err) != CP_OK))
        return CP_ERR_INPUT;
    move_to_column(cp_only_choice_left(true, settings.algorithms_off[row->collective]),
                   "NCCL_ALGO=*", &row->algorithm, &reader->settings);
    move_to_column(cp_only_choice_left(false, settings.protocols_off[row->collective]),
                   "NCCL_PROTO=*", &row->protocol, &reader->settings);
    row->settings = reader->settings.text;
    return CP_OK;
}

static cp_status read_fields(cp_measurement_reader *reader, cp_measurement *row, cp_error *err)
{
    if (!*row->platform)
        return refuse(reader, CP_MEASURED_PLATFORM, "a platform's name or file", err);
    if (!read_count(reader, CP_MEASURED_NODES, 1, MAX_NODES, &row->nodes, err) ||
        !read_count(reader, CP_MEASURED_RANKS, 1, MAX_RANKS, &row->ranks, err) ||
        !read_count(reader, CP_MEASURED_GROUPS, 1, MAX_GROUPS, &row->groups, err) ||
        !read_count(reader, CP_MEASURED_CHANNELS, 0, CP_MAX_CHANNELS, &row->channels, err))
        return CP_ERR_INPUT;
    if (cp_parse_collective(cell(reader, CP_MEASURED_COLLECTIVE), &row->collective, err) != CP_OK)
        return cp_csv_fail_at(reader->csv, reader->columns.of[CP_MEASURED_COLLECTIVE], err);
    if (reader->columns.alias_count &&
        cp_measurement_read_aliases(reader->csv, &reader->columns, row, err) != CP_OK)
        return CP_ERR_INPUT;
    if (cp_csv_size(reader->csv, reader->columns.of[CP_MEASURED_BYTES], &row->bytes, err) != CP_OK)
        return CP_ERR_INPUT;
    if (row->bytes == 0)
        return refuse(reader, CP_MEASURED_BYTES, "a size of at least 1 byte", err);
    if (*row->settings && read_settings(reader, row, err) != CP_OK)
        return cp_csv_fail_at(reader->csv, reader->columns.of[CP_MEASURED_SETTINGS], err);
    if (reader->mode == CP_READ_QUESTIONS ||
        (reader->time_optional && !*cell(reader, CP_MEASURED_TIME_US)))
        return CP_OK;
    if (strstr(row->source, CP_SHARED_GPU_LABEL))
        return refuse(reader, CP_MEASURED_SOURCE, "a run with a GPU for each rank", err);
    if (cp_csv_number(reader->csv, reader->columns.of[CP_MEASURED_TIME_US], &row->time_us, err) !=
        CP_OK)
        return CP_ERR_INPUT;
    return row->time_us > 0 ? CP_OK : refuse(reader, CP_MEASURED_TIME_US, "a time above zero", err);
}

static cp_row_status read_row(cp_measurement_reader *reader, cp_measurement *row, cp_error *err)
{
    const cp_row_status status = cp_csv_next(reader->csv, err);

    if (status != CP_ROW_OK)
        return status;

    cp_measurement read = {
        .platform = cell(reader, CP_MEASURED_PLATFORM),
        .groups = 1,
        .algorithm = cell(reader, CP_MEASURED_ALGORITHM),
        .protocol = cell(reader, CP_MEASURED_PROTOCOL),
        .channels = reader->mode == CP_READ_TIMINGS ? CP_CHANNELS_LIBRARY : CP_CHANNELS_UNSET,
        .library = cell(reader, CP_MEASURED_LIBRARY),
        .profile = cell(reader, CP_MEASURED_PROFILE),
        .source = cell(reader, CP_MEASURED_SOURCE),
        .settings = cell(reader, CP_MEASURED_SETTINGS),
        .file = cp_csv_file(reader->csv),
        .line = cp_csv_line(reader->csv),
    };
    if (read_fields(reader, &read, err) != CP_OK)
        return CP_ROW_BAD;
    *row = read;
    return CP_ROW_OK;
}

bool cp_only_named_as_nccl(const cp_measurement *row)
{
    return strstr(row->source, "collplan run on cuda") &&
           (cp_name_equal(row->algorithm, "ring") || cp_name_equal(row->algorithm, "default"));
}

bool cp_channels_only_limited(const cp_measurement *row)
{
    return strstr(row->source, "collplan run on nccl") != NULL;
}

cp_run_settings_text cp_settings_beside_channels(const cp_measurement *row)
{
    cp_run_settings_text rest;

    (void)snprintf(rest.text, sizeof rest.text, "%s", row->settings ? row->settings : "");
    if (*rest.text && row->channels > 0) {
        cp_run_settings_drop(&rest, cp_phrase_of("NCCL_M*_CTAS=%d", row->channels).text);
        cp_run_settings_drop(&rest,
                             cp_phrase_of("NCCL_M[AI][XN]_NCHANNELS=%d", row->channels).text);
    }
    return rest;
}

cp_row_status cp_measurement_next(cp_measurement_reader *reader, cp_measurement *row, cp_error *err)
{
    for (;; reader->passed_over++) {
        const cp_row_status status = read_row(reader, row, err);

        if (status != CP_ROW_OK || reader->mode != CP_READ_TIMINGS || !cp_only_named_as_nccl(row))
            return status;
    }
}

size_t cp_measurement_column_count(const cp_measurement_reader *reader)
{
    return cp_csv_column_count(reader->csv);
}

const char *cp_measurement_column_name(const cp_measurement_reader *reader, size_t column)
{
    return cp_csv_column_name(reader->csv, column);
}

const char *cp_measurement_cell(const cp_measurement_reader *reader, size_t column)
{
    return cp_csv_cell(reader->csv, column);
}

static cp_status add_rows(cp_measurement_reader *reader, cp_measurement_set *set, cp_error *err)
{
    for (;;) {
        cp_measurement row = {0};
        const cp_row_status read = cp_measurement_next(reader, &row, err);

        if (read != CP_ROW_OK)
            return read == CP_ROW_END ? CP_OK : CP_ERR_INPUT;

        const cp_status status =
            cp_measurement_add(set->untimed && row.time_us == 0 ? set->untimed : set, &row, err);
        if (status != CP_OK)
            return cp_fail_at(err, status, "%s:%zu", row.file, row.line);
    }
}

cp_status cp_measurement_load_lines(cp_lines *lines, cp_measurement_set *set, cp_error *err)
{
    const size_t before = set->count;
    cp_measurement_reader *reader = NULL;
    cp_status status = cp_measurement_open_lines(lines, CP_READ_TIMINGS, &reader, err);

    if (status != CP_OK)
        return status;
    reader->time_optional = set->untimed != NULL;
    status = add_rows(reader, set, err);
    const size_t passed_over = reader->passed_over;

    cp_measurement_close(reader);
    if (status != CP_OK)
        set->count = before;
    else if (set->count == before && passed_over)
        return cp_fail(
            err, CP_ERR_INPUT,
            "%s: expected tactics, as the cuda backend's ring and default are not NCCL's",
            cp_lines_name(lines));
    else if (set->count == before && !set->untimed)
        return cp_fail(err, CP_ERR_INPUT, "%s: a header, but no rows", cp_lines_name(lines));
    else
        set->passed_over += passed_over;
    return status;
}
