#include "hwdb/logs/markdown.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/phrase.h"

#define MAX_CELLS 32
#define CELL_SIZE 64
#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

/* The cells of a line, without their spaces and emphasis. */
typedef struct {
    char at[MAX_CELLS][CELL_SIZE];
    size_t count;
} cell_list;

static void split_cells(const char *line, cell_list *cells)
{
    size_t used = 0;

    cells->count = 0;
    for (line += strspn(line, " \t"), line += *line == '|'; cells->count < MAX_CELLS; line++) {
        if (*line == '|' || !*line) {
            cells->at[cells->count++][used] = '\0';
            used = 0;
        } else if (!strchr(" \t*`", *line) && used + 1 < CELL_SIZE) {
            cells->at[cells->count][used++] = *line;
        }
        if (!*line)
            break;
    }
}

/* Whether a title has a word, in any case and with or without '_' and '-' in it. */
static bool mentions(const char *title, const char *word)
{
    char letters[CELL_SIZE];
    size_t used = 0;

    for (; *title; title++)
        if (strchr(LETTERS, *title))
            letters[used++] = (char)((unsigned char)*title | 0x20U);
    letters[used] = '\0';
    return strstr(letters, word);
}

static cp_markdown_kind kind_of(const char *title)
{
    static const struct {
        const char *word;
        cp_markdown_kind kind;
    } words[] = {{"busb", CP_MARKDOWN_BUSBW},      {"algb", CP_MARKDOWN_ALGBW},
                 {"algob", CP_MARKDOWN_ALGBW},     {"algorithmb", CP_MARKDOWN_ALGBW},
                 {"time", CP_MARKDOWN_TIME},       {"latency", CP_MARKDOWN_TIME},
                 {"worldsize", CP_MARKDOWN_KINDS}, {"clustersize", CP_MARKDOWN_KINDS},
                 {"groupsize", CP_MARKDOWN_KINDS}, {"batchsize", CP_MARKDOWN_KINDS},
                 {"size", CP_MARKDOWN_SIZE},       {"payload", CP_MARKDOWN_SIZE},
                 {"message", CP_MARKDOWN_SIZE},    {"bytes", CP_MARKDOWN_SIZE}};

    for (size_t i = 0; i < CP_COUNT(words); i++)
        if (mentions(title, words[i].word))
            return words[i].kind;
    return CP_MARKDOWN_KINDS;
}

/* Finds the unit in a title such as "Size(MB)", "time_us" or "busbwGB/s". */
static void find_unit(const char *title, cp_markdown_kind kind, char unit[8])
{
    static const char *const rates[] = {"GiB/s", "MiB/s", "GB/s", "Gb/s", "MB/s",   "Mb/s",
                                        "TB/s",  "GBps",  "Gbps", "MBps", "Gbit/s", NULL};
    static const char *const times[] = {"us", "\u00b5s", "\u03bcs", "ms", "ns", "(s)", NULL};
    static const char *const sizes[] = {"KiB", "MiB", "GiB", "KB", "kB", "MB", "GB", NULL};
    const char *const *known = kind == CP_MARKDOWN_SIZE   ? sizes
                               : kind == CP_MARKDOWN_TIME ? times
                                                          : rates;

    while (*known && !strstr(title, *known))
        known++;
    (void)snprintf(unit, 8, "%s", *known ? *known : "");
}

static void fail(cp_markdown_reader *r, size_t line, const char *message)
{
    if (r->fault_line)
        return;
    r->fault_line = line;
    cp_error_set(&r->fault, "%s", message);
}

/* A table with nccl-tests' own "count" and "type" is read as that program's text. */
static void read_header(cp_markdown_reader *r, const cell_list *cells, size_t line)
{
    cp_markdown_column columns[CP_MARKDOWN_KINDS + 1] = {0};
    bool repeated = false, count = false, type = false;

    for (size_t i = 0; i < cells->count; i++) {
        const char *title = cells->at[i];
        const cp_markdown_kind kind = kind_of(title);
        cp_markdown_column *column = &columns[kind];

        count |= mentions(title, "count");
        type |= mentions(title, "type");
        if (kind == CP_MARKDOWN_KINDS || (kind == CP_MARKDOWN_SIZE && column->count))
            continue;
        repeated |= column->count == 2 || (column->count == 1 && !mentions(title, "place"));
        if (column->count < 2) {
            find_unit(title, kind, column->units[column->count]);
            column->cells[column->count++] = i;
        }
    }
    if (!columns[CP_MARKDOWN_SIZE].count || (count && type) ||
        !(columns[CP_MARKDOWN_BUSBW].count || columns[CP_MARKDOWN_ALGBW].count))
        return;
    if (r->tables++ > 0)
        fail(r, line, "a second table, which may be of another run; put each in a file of its own");
    if (repeated)
        fail(r, line,
             "several columns give one figure, so they may be of different runs; keep one of them");
    memcpy(r->columns, columns, sizeof r->columns);
    r->table.line = line;
    r->open = true;
}

/* Commas may part thousands. In any other place, one is left to be refused. */
static void drop_commas(const char *cell, bool whole, char *to)
{
    for (const char *at = cell; *at; at++)
        if (*at != ',' || strspn(at + 1, "0123456789") != 3 || !(whole || strchr(at, '.')))
            *to++ = *at;
    *to = '\0';
}

/* Gives what a figure of 1 means, in microseconds or in GB/s. */
static cp_status scale_of(cp_markdown_kind kind, const char *unit, double *scale, cp_error *err)
{
    static const struct {
        const char *unit;
        double scale;
    } spellings[] = {{"GBps", 1},    {"Gbps", 0.125},        {"Gbit/s", 0.125},
                     {"MBps", 1e-3}, {"GiB/s", 1.073741824}, {"MiB/s", 1.048576e-3},
                     {"\u00b5s", 1}, {"\u03bcs", 1},         {"(s)", 1e6}};
    const cp_phrase one = cp_phrase_of("1 %s", unit);

    for (size_t i = 0; i < CP_COUNT(spellings); i++) {
        if (strcmp(unit, spellings[i].unit) == 0) {
            *scale = spellings[i].scale;
            return CP_OK;
        }
    }
    if (kind == CP_MARKDOWN_TIME)
        return cp_parse_time(one.text, scale, err);

    const cp_status status = cp_parse_rate(one.text, scale, err);
    *scale /= CP_GB_PER_S;
    return status;
}

/* A figure that the table lacks has an infinite slack. So has an empty cell, or one with a dash. */
static cp_status read_figure(cp_markdown_reader *r, const cell_list *cells, cp_markdown_kind kind,
                             size_t side, cp_printed *figure, cp_error *err)
{
    const cp_markdown_column *column = &r->columns[kind];
    char text[CELL_SIZE];
    double scale = 1;

    *figure = (cp_printed){.slack = INFINITY};
    if (side >= column->count || column->cells[side] >= cells->count ||
        !strpbrk(cells->at[column->cells[side]], "0123456789"))
        return CP_OK;
    drop_commas(cells->at[column->cells[side]], false, text);

    const size_t digits = strspn(text, "0123456789.");
    const char *unit = text[digits] ? text + digits : column->units[side];
    if (!*unit && kind == CP_MARKDOWN_TIME)
        return CP_OK; /* the bandwidth gives the time */
    r->assumed_unit |= !*unit;
    if (digits == 0 || !cp_word_number((cp_word){text, digits}, figure) || figure->glued ||
        (*unit && scale_of(kind, unit, &scale, err) != CP_OK))
        return cp_fail(err, CP_ERR_INPUT, "expected %s, got '%s'",
                       kind == CP_MARKDOWN_TIME ? "a time such as 12.5 us"
                                                : "a bandwidth such as 49.5 or 49.5 GB/s",
                       text);
    figure->value *= scale;
    figure->slack *= scale;
    return CP_OK;
}

static cp_status read_row(cp_markdown_reader *r, const cell_list *cells, size_t line, cp_error *err)
{
    const cp_markdown_column *size = &r->columns[CP_MARKDOWN_SIZE];
    cp_log_row row = {.line = line};
    char text[CELL_SIZE];

    drop_commas(size->cells[0] < cells->count ? cells->at[size->cells[0]] : "", true, text);
    if (!strpbrk(text, "0123456789"))
        return CP_OK; /* the rule below the header, an ellipsis or an average */
    text[strcspn(text, "(")] = '\0';
    if (cp_parse_size(cp_phrase_of("%s%s", text, strpbrk(text, LETTERS) ? "" : size->units[0]).text,
                      &row.bytes, err) != CP_OK)
        return CP_ERR_INPUT;
    for (size_t side = 0; side < 2; side++) {
        cp_log_timing t = {.wrong = NAN};

        if (read_figure(r, cells, CP_MARKDOWN_TIME, side, &t.time, err) != CP_OK ||
            read_figure(r, cells, CP_MARKDOWN_ALGBW, side, &t.algbw, err) != CP_OK ||
            read_figure(r, cells, CP_MARKDOWN_BUSBW, side, &t.busbw, err) != CP_OK)
            return CP_ERR_INPUT;
        if (isinf(t.algbw.slack) && isinf(t.busbw.slack))
            continue;
        r->table.columns.rates_only |= isinf(t.time.slack);
        row.timings[row.timing_count++] = t;
    }
    return cp_raw_run_add_row(&r->table, &row, err);
}

void cp_markdown_read_line(cp_markdown_reader *reader, const char *line, size_t number)
{
    cell_list cells;
    cp_error err;

    if (!strchr(line, '|')) {
        reader->open &= !line[strspn(line, " \t")];
        return;
    }
    split_cells(line, &cells);

    const int tables = reader->tables;
    read_header(reader, &cells, number);
    if (reader->tables > tables || !reader->open)
        return;
    if (reader->table.row_count > 0 && strstr(line, "--") && !line[strspn(line, "|-: \t")])
        reader->open = false; /* the line before was the header of some other table */
    else if (read_row(reader, &cells, number, &err) != CP_OK)
        fail(reader, number, err.message);
}

cp_status cp_markdown_finish(cp_markdown_reader *reader, const cp_log_file *file, cp_raw_run *raw,
                             cp_error *err)
{
    cp_raw_run *table = &reader->table;

    if (reader->fault_line)
        return cp_fail(err, CP_ERR_INPUT, "%s:%zu: %s", file->name, reader->fault_line,
                       reader->fault.message);
    if (reader->assumed_unit)
        cp_log_file_warn(file, table->line, "the bandwidth has no unit; taking GB/s");
    if (file->options->collective_given && !raw->program_sure) {
        (void)snprintf(raw->program, sizeof raw->program, "%s",
                       cp_collective_name(file->options->collective));
        raw->program_sure = true;
    }
    raw->line = table->line;
    raw->footers = raw->jobs;
    raw->columns = (cp_log_columns){.rates_only = table->columns.rates_only,
                                    .unchecked = true,
                                    .own_algbw = true,
                                    .whole_count = true,
                                    .no_operation = true};
    raw->rows = table->rows;
    raw->row_count = table->row_count;
    raw->row_capacity = table->row_capacity;
    table->rows = NULL;
    return CP_OK;
}
