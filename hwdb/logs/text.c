/* A text log, line by line: where its runs begin and end, and which lines belong to them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hwdb/logs/draft.h"

typedef struct {
    const cp_log_file *intake;
    size_t line;
    cp_raw_run draft;
    int preambles[3]; /* how often the draft has had each of a benchmark's first lines */
    int headers;
    bool row_open; /* the last row may go on in a later line */

    /* What echoed commands say about the next benchmark. */
    char program[sizeof((cp_raw_run *)NULL)->program];
    cp_clues settings;

    cp_link_reader link;
} reader;

static bool has_begun(const reader *r)
{
    return r->draft.jobs > 0 || r->draft.row_count > 0;
}

static bool has_ended(const reader *r)
{
    return r->draft.footers > 0 && r->draft.footers >= r->draft.jobs;
}

static void take_commands(reader *r)
{
    if (!*r->draft.program)
        memcpy(r->draft.program, r->program, sizeof r->program);
    cp_clues_merge(&r->draft.clues, &r->settings);
    r->program[0] = '\0';
    memset(&r->settings, 0, sizeof r->settings);
}

static cp_status finish_run(reader *r, cp_error *err)
{
    const cp_status status = has_begun(r) ? cp_accept_draft(r->intake, &r->draft, err) : CP_OK;

    cp_raw_run_clear(&r->draft);
    memset(r->preambles, 0, sizeof r->preambles);
    r->headers = 0;
    r->row_open = false;
    return status;
}

/* NCCL's lines after a footer are the next run's, unless a benchmark starts after them. */
static cp_status finish_if_ended(reader *r, cp_error *err)
{
    return has_ended(r) ? finish_run(r, err) : CP_OK;
}

static void mark_start(reader *r)
{
    if (!r->draft.line)
        r->draft.line = r->line;
}

static cp_status read_preamble(reader *r, size_t kind, const char *line, cp_error *err)
{
    const bool stale = !has_begun(r) && r->intake->logs->run_count > r->intake->first_run;
    /* Jobs that start together mix their first lines, but one that got further is over. */
    const bool further = r->headers > 0 || r->draft.clues.quotes[CP_CLUE_FAILURE].line;
    const bool over = r->draft.row_count > 0 || (further && r->preambles[kind] >= r->draft.jobs);
    const cp_status status = stale || (has_begun(r) && over) ? finish_run(r, err) : CP_OK;
    const int version = cp_count_after(line, "nccl-library=");

    mark_start(r);
    take_commands(r);
    if (++r->preambles[kind] > r->draft.jobs)
        r->draft.jobs = r->preambles[kind];
    if (version > 0)
        r->draft.version = version;
    if (cp_find_program(line, r->draft.program, sizeof r->draft.program))
        r->draft.program_sure = true;
    return status;
}

static cp_status located(const reader *r, cp_status status, cp_error *err)
{
    return status == CP_OK ? CP_OK : cp_fail_at(err, status, "%s:%zu", r->intake->file, r->line);
}

/* A header or a list of ranks after rows starts another run, unless mixed jobs still owe one. */
static cp_status finish_if_repeated(reader *r, int seen, cp_error *err)
{
    return r->draft.row_count > 0 && seen >= r->draft.jobs ? finish_run(r, err) : CP_OK;
}

/* Without its first lines, a new run shows only in a size that falls. */
static bool restarts(const reader *r, const cp_log_row *row)
{
    const cp_raw_run *draft = &r->draft;

    return draft->jobs == 0 && draft->roster.count == 0 && draft->row_count > 0 &&
           row->bytes < draft->rows[draft->row_count - 1].bytes;
}

static cp_status read_row(reader *r, cp_log_row *row, cp_error *err)
{
    if (has_ended(r) || restarts(r, row)) {
        const cp_log_columns columns = r->draft.columns;
        const cp_status status = finish_run(r, err);

        if (status != CP_OK)
            return status;
        r->draft.columns = columns;
    }
    mark_start(r);
    if (r->draft.row_count == 0)
        take_commands(r);
    row->line = r->line;
    r->row_open = row->timing_count < 2 && !r->draft.columns.nccom;
    return located(r, cp_raw_run_add_row(&r->draft, row, err), err);
}

static void continue_row(reader *r, const cp_words *words)
{
    if (!r->row_open || !r->draft.rows)
        return;

    cp_log_row *row = &r->draft.rows[r->draft.row_count - 1];
    cp_row_continue(words, &r->draft.columns, row);
    r->row_open = row->timing_count < 2;
}

static cp_status finish_link_test(reader *r, cp_error *err)
{
    const cp_link_test *test = &r->link.test;
    const bool found = r->link.open && test->count > 0;

    r->link.open = false;
    if (!found)
        return CP_OK;
    if (r->link.skipped)
        cp_log_file_warn(r->intake, test->line,
                         "skipped %zu rows that are zero, or beyond the limit of %d",
                         r->link.skipped, CP_MAX_LINK_POINTS);
    return cp_accept_link_test(r->intake->logs, test, err);
}

static cp_status begin_link_test(reader *r, const cp_words *header, cp_error *err)
{
    const cp_status status = finish_link_test(r, err);

    (void)snprintf(r->link.test.file, sizeof r->link.test.file, "%s", r->intake->file);
    r->link.test.line = r->line;
    if (status == CP_OK && cp_link_begin(&r->link, header, err) != CP_OK) {
        cp_log_file_warn(r->intake, r->line, "skipped a table: %s", err->message);
        r->link.open = false;
    }
    return status;
}

static void read_nccom_command(reader *r, const cp_words *words)
{
    static const char *const operations[][2] = {
        {"allr", "all_reduce"},       {"all_reduce", "all_reduce"},
        {"allg", "all_gather"},       {"all_gather", "all_gather"},
        {"redsct", "reduce_scatter"}, {"reduce_scatter", "reduce_scatter"},
        {"alltoall", "alltoall"},     {"sendrecv", "sendrecv"},
        {"permute", "permute"}};

    for (size_t i = 0; i < CP_COUNT(operations); i++)
        if (cp_find_word(words, operations[i][0]) < words->count)
            (void)snprintf(r->program, sizeof r->program, "%s", operations[i][1]);
}

/* A line that is no row and no header. */
static void read_remark(reader *r, const char *line, const cp_words *words)
{
    cp_raw_run *draft = &r->draft;
    const char *found = NULL;

    if (strstr(line, "Avg bus bandwidth")) {
        draft->footers += has_begun(r);
        r->row_open = false;
    } else if ((found = strstr(line, "Out of bounds values"))) {
        draft->failed_check |= cp_count_after(found, ":") > 0;
    } else if ((found = strstr(line, "test concluded"))) {
        if (has_begun(r) && cp_find_program(found, draft->program, sizeof draft->program))
            draft->program_sure = true;
    } else if ((found = strstr(line, "Test NCCL failure")) ||
               (found = strstr(line, "Test CUDA failure"))) {
        cp_clues_quote(&draft->clues, CP_CLUE_FAILURE, found, r->line);
    } else if ((found = strstr(line, "NCCL version "))) {
        cp_clues_quote(&draft->clues, CP_CLUE_VERSION, found, r->line);
    } else if ((found = strstr(line, "# collplan run on "))) {
        cp_clues_quote(&r->settings, CP_CLUE_OWN_TABLE, found, r->line);
    } else if (strstr(line, "nccom-test")) {
        read_nccom_command(r, words);
    } else {
        (void)cp_find_program(line, r->program, sizeof r->program);
        cp_clues_read_settings(&r->settings, line, r->line);
    }
}

static cp_status read_other(reader *r, const char *line, const cp_words *words, cp_error *err)
{
    static const char *const preambles[] = {"nccl-tests version ", "test starting", "nThread "};
    cp_log_columns columns;
    cp_status status = CP_OK;

    for (size_t i = 0; i < CP_COUNT(preambles); i++)
        if (strstr(line, preambles[i]) && (i != 2 || strstr(line, " nGpus ")))
            return read_preamble(r, i, strstr(line, preambles[i]), err);
    if (cp_is_roster_line(words)) {
        status = finish_if_repeated(r, r->draft.roster.jobs, err);
        mark_start(r);
        return status == CP_OK ? located(r, cp_rank_list_read(&r->draft.roster, words, err), err)
                               : status;
    }
    if (cp_row_header(words, &columns)) {
        status = finish_if_repeated(r, r->headers, err);
        mark_start(r);
        r->headers++;
        r->draft.columns = columns;
        return status == CP_OK ? finish_link_test(r, err) : status;
    }
    if (cp_link_header(&r->link, line, words))
        return begin_link_test(r, words, err);
    if (r->link.open)
        cp_link_row(&r->link, words);
    continue_row(r, words);
    read_remark(r, line, words);
    return CP_OK;
}

/* Where "NCCL INFO " or "NCCL WARN " is in line, or NULL. */
static const char *find_message(const char *line)
{
    for (const char *at = line; (at = strstr(at, "NCCL ")); at++)
        if (strncmp(at + 5, "INFO ", 5) == 0 || strncmp(at + 5, "WARN ", 5) == 0)
            return at;
    return NULL;
}

static cp_status read_line(reader *r, const char *line, cp_error *err)
{
    const char *message = find_message(line);
    cp_words words;
    cp_log_row row;
    cp_status status = CP_OK;

    /* NCCL writes whole lines, but may start one in the middle of a row. */
    cp_split_words(line, message ? (size_t)(message - line) : strlen(line), &words);
    if (cp_row_start(&words, &r->draft.columns, &row))
        status = read_row(r, &row, err);
    else if (message)
        continue_row(r, &words);
    else
        return read_other(r, line, &words, err);
    if (status != CP_OK || !message)
        return status;

    const char *text = message + strlen("NCCL INFO ");
    if (strstr(text, "Init START") || strncmp(text, "Bootstrap", strlen("Bootstrap")) == 0)
        status = finish_if_ended(r, err);
    if (message[5] == 'W')
        cp_clues_quote(&r->draft.clues, CP_CLUE_WARNING, text, r->line);
    cp_clues_read(&r->draft.clues, text, r->line);
    return status;
}

/* A log of NCCL's lines alone, or of a benchmark that failed before its first line, is a run too.
 */
static cp_status finish_file(reader *r, cp_error *err)
{
    const cp_status status = finish_link_test(r, err);

    for (size_t i = 0; i < CP_CLUE_COUNT; i++) {
        if (!has_begun(r) && r->draft.clues.quotes[i].line &&
            r->intake->logs->run_count == r->intake->first_run) {
            r->draft.jobs = 1;
            r->draft.line = r->draft.clues.quotes[i].line;
        }
    }
    return status == CP_OK ? finish_run(r, err) : status;
}

cp_status cp_read_text_log(cp_lines *lines, const cp_log_file *intake, cp_error *err)
{
    reader *r = calloc(1, sizeof *r);
    cp_status status = CP_OK;

    if (!r)
        return cp_out_of_memory(err);
    r->intake = intake;
    while (status == CP_OK) {
        char *line = NULL;
        size_t length = 0;

        status = cp_lines_next(lines, &line, &length, err);
        if (status != CP_OK || !line)
            break;
        r->line = cp_lines_number(lines);
        if (r->line <= CP_CSV_MAX_PREAMBLE && !has_begun(r) && cp_is_measurement_header(line)) {
            cp_lines_unread(lines);
            break;
        }
        cp_clean_line(line, length);
        status = read_line(r, line, err);
    }
    if (status == CP_OK)
        status = finish_file(r, err);
    cp_raw_run_clear(&r->draft);
    free(r);
    return status;
}
