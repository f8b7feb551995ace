#include "base/csv.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/lines.h"
#include "base/names.h"
#include "base/numeral.h"
#include "base/record.h"
#include "base/units.h"

#define DELIMITERS ",;\t"

struct cp_csv {
    cp_lines *lines;
    bool owns_lines;
    const char *const *required;
    size_t required_count;
    char delimiter;
    size_t columns; /* the header's cells, less any nameless ones at its end */
    size_t format_column;
    size_t line;
    bool stopped;
    cp_numeral_style styles[CP_CSV_MAX_COLUMNS];
    cp_record header, row;
};

static size_t kept_cells(const cp_record *record)
{
    return record->count < CP_CSV_MAX_COLUMNS ? record->count : CP_CSV_MAX_COLUMNS;
}

/* The cells up to the last that is not empty. */
static size_t filled_cells(const cp_record *record)
{
    size_t count = kept_cells(record);

    while (count > 0 && !*record->cells[count - 1])
        count--;
    return count;
}

static size_t find_name(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (cp_name_equal(name, names[i]))
            return i;
    return CP_CSV_ABSENT;
}

static bool is_required(const cp_csv *csv, const char *name)
{
    return find_name(name, csv->required, csv->required_count) != CP_CSV_ABSENT;
}

static size_t count_required(const cp_csv *csv, const cp_record *record)
{
    size_t found = 0;

    for (size_t i = 0; i < csv->required_count; i++)
        found += find_name(csv->required[i], record->cells, kept_cells(record)) != CP_CSV_ABSENT;
    return found;
}

static bool has_number(const cp_record *record)
{
    for (size_t i = 0; i < kept_cells(record); i++)
        if (*record->cells[i] >= '0' && *record->cells[i] <= '9')
            return true;
    return false;
}

/* Spreadsheets call a column of row numbers "#", and write "#N/A" where a formula failed. */
static bool is_comment(const char *line)
{
    static const char *const cells[] = {"#,",    "#;",     "#\t",     "#N/A",
                                        "#REF!", "#NAME?", "#VALUE!", "#DIV/0!"};

    while (*line == ' ')
        line++;
    for (size_t i = 0; *line == '#' && i < CP_COUNT(cells); i++)
        if (strncmp(line, cells[i], strlen(cells[i])) == 0)
            return false;
    return *line == '#';
}

/* The delimiter that a line such as "sep=;" declares, or 0. */
static char declared_delimiter(const char *line)
{
    line += *line == '"';
    if ((strncmp(line, "sep=", 4) != 0 && strncmp(line, "SEP=", 4) != 0) || !line[4] ||
        line[4] == '"' || line[5 + strspn(line + 5, "\" " DELIMITERS)])
        return 0;
    return line[4];
}

/* Finding the header. Until it is found, csv->header holds the line most like it. */

typedef struct {
    char delimiters[sizeof DELIMITERS];
    size_t found; /* required columns in csv->header */
    size_t
        data_line[CP_CSV_MAX_COLUMNS + 1]; /* by cell count: the first line that looks like data */
    bool any_text;
} header_search;

static void note_if_data(const cp_csv *csv, header_search *search)
{
    const cp_record *row = &csv->row;
    size_t filled = 0;

    for (size_t i = 0; i < kept_cells(row); i++)
        filled += *row->cells[i] != '\0';
    if (filled > 1 && filled >= csv->required_count && has_number(row) &&
        !search->data_line[kept_cells(row)])
        search->data_line[kept_cells(row)] = cp_lines_number(csv->lines);
}

static void consider_line(cp_csv *csv, const char *line, size_t length, header_search *search)
{
    cp_error ignored; /* a title need not be valid CSV */

    search->any_text |= length > 0;
    for (const char *delimiter = search->delimiters; *delimiter; delimiter++) {
        (void)cp_record_split(line, length, *delimiter, NULL, &csv->row, &ignored);

        const size_t found = count_required(csv, &csv->row);
        if (found == 0)
            note_if_data(csv, search);
        if (found > search->found) {
            (void)cp_record_split(line, length, *delimiter, NULL, &csv->header, &ignored);
            search->found = found;
            csv->delimiter = *delimiter;
            csv->line = cp_lines_number(csv->lines);
        }
    }
}

/* Stops at a line with most of the required columns: if it lacks one, that is the error to give. */
static cp_status search_header(cp_csv *csv, header_search *search, cp_error *err)
{
    while (cp_lines_number(csv->lines) <= CP_CSV_MAX_PREAMBLE &&
           2 * search->found <= csv->required_count) {
        char *line = NULL;
        size_t length = 0;

        if (cp_lines_next(csv->lines, &line, &length, err) != CP_OK)
            return CP_ERR_INPUT;
        if (!line)
            break;
        if (declared_delimiter(line)) {
            search->delimiters[0] = declared_delimiter(line);
            search->delimiters[1] = '\0';
        } else if (!is_comment(line)) {
            consider_line(csv, line, length, search);
        }
    }
    return CP_OK;
}

static cp_status refuse_headless(const cp_csv *csv, const header_search *search, cp_error *err)
{
    const size_t read = cp_lines_number(csv->lines);
    char names[512] = "";
    char where[64] = "no header";

    for (size_t i = 0, used = 0; i < csv->required_count && used < sizeof names; i++)
        used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "",
                                 csv->required[i]);
    if (read > CP_CSV_MAX_PREAMBLE)
        (void)snprintf(where, sizeof where, "no header within %d lines", CP_CSV_MAX_PREAMBLE);
    return cp_fail(
        err, CP_ERR_INPUT,
        "%s: %s; expected a line, not starting with '#', that names the columns %s, "
        "divided by %s",
        cp_csv_file(csv), search->any_text || read > 1 ? where : "the file is empty", names,
        search->delimiters[1] ? "commas, semicolons or tabs" : "what its sep= line says");
}

static cp_status refuse_missing(const cp_csv *csv, const char *name, cp_error *err)
{
    const char *others[CP_CSV_MAX_COLUMNS] = {0};
    size_t count = 0;

    for (size_t i = 0; i < csv->columns; i++)
        if (*csv->header.cells[i] && !is_required(csv, csv->header.cells[i]))
            others[count++] = csv->header.cells[i];
    if (count == 0)
        return cp_fail(err, CP_ERR_INPUT, "the header has no column '%s'", name);
    return cp_fail(err, CP_ERR_INPUT,
                   "the header has no column '%s'; the nearest it has is '%.80s'", name,
                   cp_name_nearest(name, others, count));
}

static cp_status check_header(const cp_csv *csv, const header_search *search, cp_error *err)
{
    const cp_record *header = &csv->header;

    if (header->count > CP_CSV_MAX_COLUMNS)
        return cp_fail(err, CP_ERR_INPUT, "the header has %zu columns, over the limit of %d",
                       header->count, CP_CSV_MAX_COLUMNS);
    for (size_t i = 0; i < csv->required_count; i++)
        if (cp_csv_find(csv, csv->required[i]) == CP_CSV_ABSENT)
            return refuse_missing(csv, csv->required[i], err);
    for (size_t i = 0; i < csv->columns; i++) {
        const size_t first = cp_csv_find(csv, header->cells[i]);

        if (*header->cells[i] && first != i)
            return cp_fail(err, CP_ERR_INPUT, "columns %zu and %zu are both called '%.80s'",
                           first + 1, i + 1, header->cells[i]);
    }
    if (search->data_line[header->count] && search->data_line[header->count] < csv->line)
        return cp_fail(err, CP_ERR_INPUT,
                       "the header is below line %zu, which looks like a row of data; move the "
                       "header up, or start that line with '#'",
                       search->data_line[header->count]);
    return CP_OK;
}

static cp_status read_header(cp_csv *csv, cp_error *err)
{
    header_search search = {.delimiters = DELIMITERS};

    if (search_header(csv, &search, err) != CP_OK)
        return CP_ERR_INPUT;
    if (search.found == 0)
        return refuse_headless(csv, &search, err);
    csv->columns = filled_cells(&csv->header);
    csv->row.count = 0;
    for (size_t i = 0; i < csv->columns; i++)
        csv->styles[i].comma_is_usual = csv->delimiter == ';';
    if (check_header(csv, &search, err) != CP_OK)
        return cp_csv_fail_at(csv, CP_CSV_ABSENT, err);
    return CP_OK;
}

cp_status cp_csv_open_lines(cp_lines *lines, const char *const *required, size_t count,
                            cp_csv **csv, cp_error *err)
{
    cp_csv *opened = calloc(1, sizeof *opened);

    if (!opened)
        return cp_fail(err, CP_ERR_FAILED, "%s: out of memory", cp_lines_name(lines));
    opened->lines = lines;
    opened->required = required;
    opened->required_count = count;
    cp_lines_narrow(lines, CP_CSV_MAX_ROW);

    const cp_status status = read_header(opened, err);
    if (status != CP_OK) {
        free(opened);
        return status;
    }
    opened->format_column = cp_csv_find(opened, "format");
    *csv = opened;
    return CP_OK;
}

cp_status cp_csv_open(const char *path, const char *const *required, size_t count, cp_csv **csv,
                      cp_error *err)
{
    cp_lines *lines = NULL;
    cp_status status = cp_lines_open(path, CP_CSV_MAX_ROW, &lines, err);

    if (status == CP_OK)
        status = cp_csv_open_lines(lines, required, count, csv, err);
    if (status == CP_OK)
        (*csv)->owns_lines = true;
    else
        cp_lines_close(lines);
    return status;
}

void cp_csv_close(cp_csv *csv)
{
    if (csv && csv->owns_lines)
        cp_lines_close(csv->lines);
    free(csv);
}

size_t cp_csv_column_count(const cp_csv *csv)
{
    return csv->columns;
}

const char *cp_csv_column_name(const cp_csv *csv, size_t column)
{
    return column < csv->columns ? csv->header.cells[column] : "";
}

size_t cp_csv_find(const cp_csv *csv, const char *name)
{
    return find_name(name, csv->header.cells, csv->columns);
}

/* Reading rows. */

static bool repeats_header(const cp_csv *csv)
{
    for (size_t i = 0; i < csv->columns; i++)
        if (!cp_name_equal(cp_csv_cell(csv, i), csv->header.cells[i]))
            return false;
    return filled_cells(&csv->row) == csv->columns;
}

/* An unquoted decimal comma pushes the cells after it along. Spare cells are harmless only if they
 * are empty and a pushed cell could not have been. */
static bool fits_header(const cp_csv *csv)
{
    const cp_record *row = &csv->row;

    if (row->count == csv->columns || row->count == csv->header.count)
        return true;
    return row->count > csv->columns && row->count <= CP_CSV_MAX_COLUMNS &&
           filled_cells(row) <= csv->columns &&
           (csv->delimiter != ',' || is_required(csv, csv->header.cells[csv->columns - 1]));
}

static cp_row_status check_row(const cp_csv *csv, bool is_header, cp_error *err)
{
    const size_t count = csv->row.count;

    if (is_header)
        return cp_fail(
            err, CP_ROW_FATAL,
            "a second header, with other columns than the first; keep them in two files");
    if (fits_header(csv) && csv->format_column != CP_CSV_ABSENT &&
        cp_refuse_newer(cp_csv_cell(csv, csv->format_column), 1, err) != CP_OK)
        return cp_fail_at(err, CP_ROW_FATAL, "format");
    if (fits_header(csv))
        return CP_ROW_OK;
    return cp_fail(err, CP_ROW_BAD, "the row has %zu cell%s and the header has %zu%s", count,
                   count == 1 ? "" : "s", csv->columns,
                   count > csv->columns && csv->delimiter == ','
                       ? "; a value with a comma in it, such as a decimal comma, needs quotes"
                       : "");
}

/* Free text in the first column, such as "#37", must not lose its row as a comment. */
static bool may_be_row(cp_csv *csv, const char *line, size_t length)
{
    cp_error ignored;

    return !is_required(csv, csv->header.cells[0]) && line[0] == '#' && line[1] != ' ' &&
           cp_record_split(line, length, csv->delimiter, NULL, &csv->row, &ignored) == CP_ROW_OK &&
           fits_header(csv);
}

/* CP_ROW_END here means that the line holds no row. */
static cp_row_status read_row(cp_csv *csv, const char *line, size_t length, cp_error *err)
{
    if (is_comment(line))
        return may_be_row(csv, line, length)
                   ? cp_fail(err, CP_ROW_BAD,
                             "this could be a comment or a row; put a space after the '#' of a "
                             "comment, or quotes round the first cell of a row")
                   : CP_ROW_END;
    if (declared_delimiter(line) == csv->delimiter)
        return CP_ROW_END;

    const cp_row_status status =
        cp_record_split(line, length, csv->delimiter, csv->lines, &csv->row, err);
    if (status != CP_ROW_OK)
        return status;
    if (has_number(&csv->row))
        return check_row(csv, false, err);
    if (filled_cells(&csv->row) == 0 || repeats_header(csv))
        return CP_ROW_END;
    return check_row(csv, 2 * count_required(csv, &csv->row) > csv->required_count, err);
}

cp_row_status cp_csv_next(cp_csv *csv, cp_error *err)
{
    cp_row_status status = CP_ROW_END;

    for (size_t gap = 0; status == CP_ROW_END; gap++) {
        char *line = NULL;
        size_t length = 0;

        csv->row.count = 0;
        if (csv->stopped)
            return CP_ROW_END;
        if (cp_lines_next(csv->lines, &line, &length, err) != CP_OK) {
            csv->stopped = true;
            return CP_ROW_FATAL;
        }
        if (!line)
            return CP_ROW_END;
        csv->line = cp_lines_number(csv->lines);
        status = read_row(csv, line, length, err);
        if (status == CP_ROW_END && gap == CP_CSV_MAX_GAP)
            status = cp_fail(err, CP_ROW_FATAL, "more than the limit of %d lines without a row",
                             CP_CSV_MAX_GAP);
    }
    if (status != CP_ROW_OK)
        cp_csv_locate(csv, CP_CSV_ABSENT, err);
    csv->stopped = status == CP_ROW_FATAL;
    return status;
}

const char *cp_csv_cell(const cp_csv *csv, size_t column)
{
    return column < csv->columns && column < csv->row.count ? csv->row.cells[column] : "";
}

static cp_status plain_cell(cp_csv *csv, size_t column, bool whole, cp_numeral *room,
                            const char **text, cp_error *err)
{
    *text = cp_csv_cell(csv, column);
    return **text ? cp_numeral_plain(*text, whole, &csv->styles[column], room, text, err) : CP_OK;
}

cp_status cp_csv_int(cp_csv *csv, size_t column, int min, int max, int *value, cp_error *err)
{
    cp_numeral room;
    const char *text = NULL;

    if (plain_cell(csv, column, true, &room, &text, err) != CP_OK ||
        cp_parse_int(text, min, max, value, err) != CP_OK)
        return cp_csv_fail_at(csv, column, err);
    return CP_OK;
}

cp_status cp_csv_number(cp_csv *csv, size_t column, double *value, cp_error *err)
{
    cp_numeral room;
    const char *text = NULL;

    if (plain_cell(csv, column, false, &room, &text, err) != CP_OK ||
        cp_parse_number(text, value, err) != CP_OK)
        return cp_csv_fail_at(csv, column, err);
    return CP_OK;
}

cp_status cp_csv_size(cp_csv *csv, size_t column, uint64_t *bytes, cp_error *err)
{
    cp_numeral room;
    const char *text = NULL;

    if (plain_cell(csv, column, true, &room, &text, err) != CP_OK ||
        cp_parse_size(text, bytes, err) != CP_OK)
        return cp_csv_fail_at(csv, column, err);
    return CP_OK;
}

const char *cp_csv_file(const cp_csv *csv)
{
    return cp_lines_name(csv->lines);
}

size_t cp_csv_line(const cp_csv *csv)
{
    return csv->line;
}

void cp_csv_locate(const cp_csv *csv, size_t column, cp_error *err)
{
    cp_error_locate(err, "%s:%zu%s%.80s", cp_csv_file(csv), csv->line,
                    column < csv->columns ? ": " : "", cp_csv_column_name(csv, column));
}
