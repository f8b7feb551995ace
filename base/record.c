#include "base/record.h"

#include <stdbool.h>

typedef struct {
    const char *in;
    char *out;
    char delimiter;
    cp_lines *more;
    size_t length; /* of the lines so far, which the output never exceeds */
    bool ran_on;
} splitter;

/* The length of the blank at text, or 0. Spreadsheets and web pages pad with no-break spaces. */
static size_t blank_length(const char *text, char delimiter)
{
    if (text[0] == '\xc2' && text[1] == '\xa0')
        return 2;
    return (*text == ' ' || *text == '\t') && *text != delimiter;
}

static void skip_blanks(splitter *split)
{
    for (size_t length; (length = blank_length(split->in, split->delimiter)) != 0;)
        split->in += length;
}

/* Copies up to the next delimiter, without the blanks before it. */
static void copy_bare(splitter *split)
{
    const char delimiter = split->delimiter;
    const char *in = split->in;
    char *out = split->out;

    while (*in && *in != delimiter)
        *out++ = *in++;
    for (;;) {
        if (out > split->out && (out[-1] == ' ' || out[-1] == '\t'))
            out--;
        else if (out - split->out >= 2 && out[-2] == '\xc2' && out[-1] == '\xa0')
            out -= 2;
        else
            break;
    }
    split->in = in;
    split->out = out;
}

static bool run_on(splitter *split)
{
    cp_error ignored; /* the open quote is the earlier fault */
    char *line = NULL;
    size_t length = 0;

    split->in = "";
    split->ran_on = split->more != NULL;
    if (!split->more || cp_lines_next(split->more, &line, &length, &ignored) != CP_OK || !line)
        return false;
    split->length += length + 1;
    if (split->length > CP_CSV_MAX_ROW)
        return false;
    *split->out++ = '\n';
    split->in = line;
    return true;
}

/* Copies what is between the quotes, less the blanks at its ends. False if it is never closed. */
static bool copy_quoted(splitter *split)
{
    const char *start = split->out;

    for (split->in++; *split->in == ' ';)
        split->in++;
    while (split->in[0] != '"' || split->in[1] == '"') {
        if (*split->in) {
            split->in += *split->in == '"';
            *split->out++ = *split->in++;
        } else if (!run_on(split)) {
            return false;
        }
    }
    split->in++;
    while (split->out > start && split->out[-1] == ' ')
        split->out--;
    return true;
}

/* Returns what is wrong with the cell, or NULL. */
static const char *copy_cell(splitter *split)
{
    const char *fault = NULL;

    skip_blanks(split);
    if (*split->in == '"') {
        if (!copy_quoted(split))
            return "opens a quote that is never closed, or not within the 64 KiB that a row may "
                   "have";
        skip_blanks(split);
        if (*split->in && *split->in != split->delimiter)
            fault = "has text after its closing quote; write a quote inside quotes as \"\"";
    }
    copy_bare(split);
    return fault;
}

cp_row_status cp_record_split(const char *line, size_t length, char delimiter, cp_lines *more,
                              cp_record *record, cp_error *err)
{
    splitter split = {line, record->text, delimiter, more, length, false};
    bool faulty = false;

    record->count = 0;
    do {
        if (record->count < CP_CSV_MAX_COLUMNS)
            record->cells[record->count] = split.out;
        record->count++;

        const char *fault = copy_cell(&split);
        if (fault && !faulty) {
            cp_error_set(err, "cell %zu %s", record->count, fault);
            faulty = true;
        }
        *split.out++ = '\0';
    } while (*split.in++);

    if (!faulty)
        return CP_ROW_OK;
    /* A stray quote may have swallowed other rows, and then nobody knows where they were. */
    return split.ran_on ? CP_ROW_FATAL : CP_ROW_BAD;
}
