#include "hwdb/measurements.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/units.h"

/* Loose bounds under which ranks * groups fits an int. The model knows what fits a machine. */
enum {
    MAX_NODES = 1 << 20,
    MAX_RANKS = 1 << 22,
    MAX_GROUPS = 1 << 8
};

/* The required columns come first, and time_us last of them. */
typedef enum {
    PLATFORM,
    NODES,
    RANKS,
    COLLECTIVE,
    BYTES,
    TIME_US,
    GROUPS,
    ALGORITHM,
    PROTOCOL,
    CHANNELS,
    LIBRARY,
    PROFILE,
    SOURCE,
    FIELD_COUNT
} field;

static const char *const field_names[FIELD_COUNT] = {
    "platform",  "nodes",    "ranks",    "collective", "bytes",   "time_us", "groups",
    "algorithm", "protocol", "channels", "library",    "profile", "source"};

struct cp_measurement_reader {
    cp_csv *csv;
    cp_read_mode mode;
    size_t passed_over;
    size_t column[FIELD_COUNT];
};

/* With "algoritm" taken for a column of the user's own, every row would quietly mean `default`. */
static cp_status refuse_slips(const cp_measurement_reader *reader, cp_error *err)
{
    for (field absent = GROUPS; absent < SOURCE; absent++) {
        if (reader->column[absent] != CP_CSV_ABSENT)
            continue;
        for (size_t i = 0; i < cp_csv_column_count(reader->csv); i++) {
            if (cp_name_resembles(cp_csv_column_name(reader->csv, i), field_names[absent])) {
                cp_error_set(err, "unknown column; did you mean '%s'? If not, rename it",
                             field_names[absent]);
                return cp_csv_fail_at(reader->csv, i, err);
            }
        }
    }
    return CP_OK;
}

/* Reads lines, or if that is NULL opens path. */
static cp_status open_reader(const char *path, cp_lines *lines, cp_read_mode mode,
                             cp_measurement_reader **reader, cp_error *err)
{
    const size_t required = mode == CP_READ_TIMINGS ? TIME_US + 1 : TIME_US;
    cp_measurement_reader *opened = calloc(1, sizeof *opened);

    if (!opened)
        return cp_fail(err, CP_ERR_FAILED, "%s: out of memory", path);
    opened->mode = mode;

    cp_status status = lines ? cp_csv_open_lines(lines, field_names, required, &opened->csv, err)
                             : cp_csv_open(path, field_names, required, &opened->csv, err);
    if (status == CP_OK) {
        for (size_t i = 0; i < FIELD_COUNT; i++)
            opened->column[i] = cp_csv_find(opened->csv, field_names[i]);
        if (opened->column[ALGORITHM] == CP_CSV_ABSENT)
            opened->column[ALGORITHM] = cp_csv_find(opened->csv, "tactic");
        status = refuse_slips(opened, err);
    }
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

static const char *cell(const cp_measurement_reader *reader, field which)
{
    return cp_csv_cell(reader->csv, reader->column[which]);
}

static cp_status refuse(const cp_measurement_reader *reader, field which, const char *expected,
                        cp_error *err)
{
    cp_error_set(err, "expected %s, got '%.80s'", expected, cell(reader, which));
    return cp_csv_fail_at(reader->csv, reader->column[which], err);
}

/* An optional count that is empty leaves *value as it is. */
static bool read_count(cp_measurement_reader *reader, field which, int min, int max, int *value,
                       cp_error *err)
{
    return (which > TIME_US && !*cell(reader, which)) ||
           cp_csv_int(reader->csv, reader->column[which], min, max, value, err) == CP_OK;
}

static cp_status read_fields(cp_measurement_reader *reader, cp_measurement *row, cp_error *err)
{
    if (!*row->platform)
        return refuse(reader, PLATFORM, "a platform's name or file", err);
    if (!read_count(reader, NODES, 1, MAX_NODES, &row->nodes, err) ||
        !read_count(reader, RANKS, 1, MAX_RANKS, &row->ranks, err) ||
        !read_count(reader, GROUPS, 1, MAX_GROUPS, &row->groups, err) ||
        !read_count(reader, CHANNELS, 0, CP_MAX_CHANNELS, &row->channels, err))
        return CP_ERR_INPUT;
    if (cp_parse_collective(cell(reader, COLLECTIVE), &row->collective, err) != CP_OK)
        return cp_csv_fail_at(reader->csv, reader->column[COLLECTIVE], err);
    if (cp_csv_size(reader->csv, reader->column[BYTES], &row->bytes, err) != CP_OK)
        return CP_ERR_INPUT;
    if (row->bytes == 0)
        return refuse(reader, BYTES, "a size of at least 1 byte", err);
    if (reader->mode == CP_READ_QUESTIONS)
        return CP_OK;
    if (strstr(row->source, CP_SHARED_GPU_LABEL))
        return refuse(reader, SOURCE, "a run with a GPU for each rank", err);
    if (cp_csv_number(reader->csv, reader->column[TIME_US], &row->time_us, err) != CP_OK)
        return CP_ERR_INPUT;
    return row->time_us > 0 ? CP_OK : refuse(reader, TIME_US, "a time above zero", err);
}

static cp_row_status read_row(cp_measurement_reader *reader, cp_measurement *row, cp_error *err)
{
    const cp_row_status status = cp_csv_next(reader->csv, err);

    if (status != CP_ROW_OK)
        return status;

    cp_measurement read = {
        .platform = cell(reader, PLATFORM),
        .groups = 1,
        .algorithm = cell(reader, ALGORITHM),
        .protocol = cell(reader, PROTOCOL),
        .channels = reader->mode == CP_READ_TIMINGS ? CP_CHANNELS_LIBRARY : CP_CHANNELS_UNSET,
        .library = cell(reader, LIBRARY),
        .profile = cell(reader, PROFILE),
        .source = cell(reader, SOURCE),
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

/* Sets. */

#define MAX_SET_TEXT (128 * CP_MIB)

/* A list of the set's strings, the newest first. */
struct cp_string_pool {
    struct cp_string_pool *next;
    size_t total; /* bytes, from here to the end of the list */
    char text[];
};

/* Points *text at the set's own copy. Neighbouring rows mostly repeat each other's text. */
static cp_status keep_text(cp_measurement_set *set, const char **text, cp_error *err)
{
    const int recent = 32;
    struct cp_string_pool *entry = set->strings;

    if (!*text || !**text) {
        *text = "";
        return CP_OK;
    }
    for (int i = 0; entry && i < recent; i++, entry = entry->next) {
        if (strcmp(entry->text, *text) == 0) {
            *text = entry->text;
            return CP_OK;
        }
    }

    const size_t size = strlen(*text) + 1;
    const size_t total = sizeof *entry + size + (set->strings ? set->strings->total : 0);
    if (total > MAX_SET_TEXT)
        return cp_fail(err, CP_ERR_INPUT, "the measurements' text is over the limit of %s",
                       cp_format_size(MAX_SET_TEXT).text);
    entry = malloc(sizeof *entry + size);
    if (!entry)
        return cp_out_of_memory(err);
    entry->next = set->strings;
    entry->total = total;
    set->strings = entry;
    *text = memcpy(entry->text, *text, size);
    return CP_OK;
}

static cp_status make_room(cp_measurement_set *set, cp_error *err)
{
    if (set->count >= CP_MAX_MEASUREMENTS)
        return cp_fail(err, CP_ERR_INPUT, "more than the limit of %d measurements",
                       CP_MAX_MEASUREMENTS);
    if (set->count < set->capacity)
        return CP_OK;

    const size_t capacity = set->capacity ? 2 * set->capacity : 256;
    cp_measurement *rows = realloc(set->rows, capacity * sizeof *rows);
    if (!rows)
        return cp_out_of_memory(err);
    set->rows = rows;
    set->capacity = capacity;
    return CP_OK;
}

cp_status cp_measurement_add(cp_measurement_set *set, const cp_measurement *row, cp_error *err)
{
    cp_measurement copy = *row; /* row may be one of the set's own, which growing moves */
    const char **texts[] = {&copy.platform, &copy.algorithm, &copy.protocol, &copy.library,
                            &copy.profile,  &copy.source,    &copy.file};
    cp_status status = make_room(set, err);

    for (size_t i = 0; i < CP_COUNT(texts) && status == CP_OK; i++)
        status = keep_text(set, texts[i], err);
    if (status == CP_OK)
        set->rows[set->count++] = copy;
    return status;
}

static cp_status add_rows(cp_measurement_reader *reader, cp_measurement_set *set, cp_error *err)
{
    for (;;) {
        cp_measurement row = {0};
        const cp_row_status read = cp_measurement_next(reader, &row, err);

        if (read != CP_ROW_OK)
            return read == CP_ROW_END ? CP_OK : CP_ERR_INPUT;

        const cp_status status = cp_measurement_add(set, &row, err);
        if (status != CP_OK)
            return cp_fail_at(err, status, "%s:%zu", row.file, row.line);
    }
}

static cp_status load(const char *path, cp_lines *lines, cp_measurement_set *set, cp_error *err)
{
    const size_t before = set->count;
    cp_measurement_reader *reader = NULL;
    cp_status status = open_reader(path, lines, CP_READ_TIMINGS, &reader, err);

    if (status != CP_OK)
        return status;
    status = add_rows(reader, set, err);
    const size_t passed_over = reader->passed_over;

    cp_measurement_close(reader);
    if (status != CP_OK)
        set->count = before;
    else if (set->count == before && passed_over)
        return cp_fail(
            err, CP_ERR_INPUT,
            "%s: expected tactics, as the cuda backend's ring and default are not NCCL's",
            cp_file_name(path));
    else if (set->count == before)
        return cp_fail(err, CP_ERR_INPUT, "%s: a header, but no rows", cp_file_name(path));
    else
        set->passed_over += passed_over;
    return status;
}

cp_status cp_measurement_load(const char *path, cp_measurement_set *set, cp_error *err)
{
    return load(path, NULL, set, err);
}

cp_status cp_measurement_load_lines(cp_lines *lines, cp_measurement_set *set, cp_error *err)
{
    return load(cp_lines_name(lines), lines, set, err);
}

bool cp_is_measurement_header(const char *line)
{
    size_t found = 0;

    if (line[0] == '#' && !strchr(",;\t", line[1]))
        return false;
    while (*line) {
        char name[16] = "";

        line += strspn(line, ",;|\t\" ");

        const size_t length = strcspn(line, ",;|\t\"");
        if (length < sizeof name)
            memcpy(name, line, length);
        for (field f = PLATFORM; f <= TIME_US; f++)
            found += cp_name_equal(name, field_names[f]);
        line += length;
    }
    return found >= 2;
}

void cp_measurement_set_free(cp_measurement_set *set)
{
    while (set->strings) {
        struct cp_string_pool *next = set->strings->next;

        free(set->strings);
        set->strings = next;
    }
    free(set->rows);
    *set = (cp_measurement_set){0};
}
