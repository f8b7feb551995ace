/* The registry of the formats that cp_logs_load() reads. Private to hwdb/logs.
 *
 * A new format is one file in this folder that defines a cp_log_format, and one row of the table in
 * registry.c. A format is one of three kinds, and leaves the members of the other two zeroed. */
#ifndef COLLPLAN_HWDB_LOGS_FORMATS_FORMAT_H
#define COLLPLAN_HWDB_LOGS_FORMATS_FORMAT_H

#include "base/phrase.h"
#include "hwdb/logs/log_file.h"

#define CP_MAX_LOG_FORMATS 16
#define CP_MAX_START_LINES 3 /* kinds of line that one benchmark starts with */

/* A document takes the rest of the file, from the line that opens it. */
typedef struct {
    /* Whether the line opens one. first is true for the file's first line that is not blank. */
    bool (*opens)(const char *line, bool first);
    cp_status (*read)(cp_lines *lines, const cp_log_file *file, cp_error *err);
} cp_document_format;

/* A run is a table of one collective's times, among other output. Its rows start with a size, a
 * count and a type. Only header() and row() are required. */
typedef struct {
    /* Whether the words are the table's header; if so, sets *columns, apart from their format. */
    bool (*header)(const cp_words *words, cp_log_columns *columns);

    /* Reads the figures of a row whose size is the word with that index. */
    void (*row)(const cp_words *words, size_t size, const cp_log_columns *columns, cp_log_row *row);

    /* Reads more figures of a row that other output broke into several lines. */
    void (*rest_of_row)(const cp_words *words, const cp_log_columns *columns, cp_log_row *row);

    /* If the line is one that the benchmark starts with, returns where its text begins and sets
     * *kind to a number below CP_MAX_START_LINES. Otherwise returns NULL. */
    const char *(*start)(const char *line, size_t *kind);

    /* Reads the text that start() returned. A format has both functions or neither. */
    void (*read_start)(const char *text, size_t number, cp_raw_run *raw);

    /* Reads a line such as a footer, and returns whether it was the benchmark's own. */
    bool (*read_remark)(const char *line, size_t number, cp_raw_run *raw);

    /* Whether the line is an echoed command that starts the benchmark. If it names a collective,
     * that is written to program. */
    bool (*command)(const char *line, const cp_words *words, char program[CP_PROGRAM_NAME_SIZE]);

    /* Reads the ways of running from a line that command() took. */
    void (*read_options)(const char *line, size_t number, cp_log_facts *facts);

    bool uses_nccl; /* so NCCL's variables on its command line bear on it */
} cp_run_format;

/* What a format of link tests knows of its latest table. It starts zeroed. */
typedef struct {
    char title[96]; /* the last text that title() returned */
    cp_link_test_kind kind;
    size_t columns; /* for the format's own use */
} cp_link_table;

/* A link test is a table of times or rates between two nodes, among other output. */
typedef struct {
    /* If the line says which test follows, returns the text that does. Otherwise returns NULL. */
    const char *(*title)(const char *line);

    bool (*header)(const char *line, const cp_words *words);

    /* Sets the table's kind, or fails if the table is not a test of one link. */
    cp_status (*begin)(const cp_words *header, cp_link_table *table, cp_error *err);

    /* Whether the words are a row; if so, sets *point. */
    bool (*row)(const cp_words *words, const cp_link_table *table, cp_link_point *point);
} cp_link_format;

struct cp_log_format {
    const char *name; /* as messages list it; the formats of one program share a name */
    cp_document_format document;
    cp_run_format run;
    cp_link_format link;
};

/* The table ends in NULL. Of the formats of one kind, the first to recognise a line has it. */
extern const cp_log_format *const cp_log_formats[];

/* Returns the format of the rows below a header, or the one assumed for rows that have none. */
const cp_log_format *cp_format_of_rows(const cp_log_columns *columns);

/* Lists the formats for a message, as "A, or the output of B, C or D". */
cp_phrase cp_log_format_names(void);

#endif
