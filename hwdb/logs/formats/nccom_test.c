/* The table of nccom-test, AWS Neuron's benchmark. Its options choose the columns, so rows can be
 * read only below their header. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "hwdb/logs/formats/format.h"

#define MAX_COLUMNS 32 /* beyond it, a header's words are not looked at */

static cp_log_columns find_columns(const cp_words *words, size_t size)
{
    cp_log_columns columns = {
        .unchecked = true, .own_algbw = true, .whole_count = true, .no_operation = true};

    for (size_t i = 1; size + i < words->count && i < MAX_COLUMNS; i++) {
        const cp_word word = words->at[size + i];

        if (cp_word_starts(word, "time:avg") || (cp_word_starts(word, "time") && !columns.time))
            columns.time = i;
        else if (cp_word_starts(word, "algbw"))
            columns.algbw = i;
        else if (cp_word_starts(word, "busbw"))
            columns.busbw = i;
        else if (cp_word_is(word, "algorithm"))
            columns.algorithm = i;
    }
    return columns;
}

static bool read_header(const cp_words *words, cp_log_columns *columns)
{
    const size_t type = cp_find_word(words, "type");

    if (type < 2 || type == words->count || !cp_word_is(words->at[type - 1], "count(elems)"))
        return false;
    *columns = find_columns(words, type - 2);
    return true;
}

static void read_row(const cp_words *words, size_t size, const cp_log_columns *columns,
                     cp_log_row *row)
{
    cp_log_timing *timing = &row->timings[0];

    *timing = (cp_log_timing){.algbw.slack = INFINITY, .busbw.slack = INFINITY, .wrong = NAN};
    row->timing_count =
        columns->time && cp_plain_number_at(words, size + columns->time, &timing->time) &&
        (!columns->algbw || cp_plain_number_at(words, size + columns->algbw, &timing->algbw)) &&
        (!columns->busbw || cp_plain_number_at(words, size + columns->busbw, &timing->busbw));
    if (columns->algorithm && size + columns->algorithm < words->count)
        cp_word_copy(words->at[size + columns->algorithm], row->algorithm, sizeof row->algorithm);
}

static bool read_command(const char *line, const cp_words *words,
                         char program[CP_PROGRAM_NAME_SIZE])
{
    static const char *const operations[][2] = {
        {"allr", "all_reduce"},       {"all_reduce", "all_reduce"},
        {"allg", "all_gather"},       {"all_gather", "all_gather"},
        {"redsct", "reduce_scatter"}, {"reduce_scatter", "reduce_scatter"},
        {"alltoall", "alltoall"},     {"sendrecv", "sendrecv"},
        {"permute", "permute"}};

    if (!strstr(line, "nccom-test"))
        return false;
    for (size_t i = 0; i < CP_COUNT(operations); i++)
        if (cp_has_word(words, operations[i][0]))
            (void)snprintf(program, CP_PROGRAM_NAME_SIZE, "%s", operations[i][1]);
    return true;
}

const cp_log_format cp_nccom_test_format = {
    .name = "nccom-test",
    .run = {.header = read_header, .row = read_row, .command = read_command},
};
