/* Reads a text log line by line, and works out where its runs begin and end. The formats in
 * formats/ say what each line means. */
#include <stdlib.h>
#include <string.h>

#include "hwdb/logs/link_reader.h"
#include "hwdb/logs/markdown.h"

/* The scripts that collplan writes start lines with this. */
#define SCRIPT_LINE "# collplan launch"
#define SCRIPT_HOSTS " hosts: "

typedef struct {
    const cp_log_file *file;
    size_t line;
    cp_raw_run raw;
    int starts[CP_MAX_START_LINES]; /* how often the run has had each kind of starting line */
    int headers;

    /* What echoed commands say about the next benchmark. */
    char program[CP_PROGRAM_NAME_SIZE];
    cp_log_facts settings;

    cp_link_reader link;
    cp_markdown_reader markdown;
    cp_log_facts table_settings; /* the settings as they were where the Markdown table began */
} reader;

static bool has_ended(const reader *r)
{
    return r->raw.footers > 0 && r->raw.footers >= r->raw.jobs;
}

/* Whether the file so far has a line that only a benchmark, or the command for one, would print. */
static bool shows_benchmark(const reader *r)
{
    return r->raw.line || *r->program || r->raw.facts.excerpts[CP_LOGGED_FAILURE].line ||
           r->file->logs->run_count > r->file->first_run;
}

/* A job prints numbers and ranks of its own, so in its log only the benchmark's exact forms count.
 */
static bool may_be_job(const reader *r)
{
    return r->file->logs->job && !shows_benchmark(r);
}

static void take_commands(reader *r)
{
    if (!*r->raw.program)
        memcpy(r->raw.program, r->program, sizeof r->program);
    cp_log_facts_merge(&r->raw.facts, &r->settings);
    r->program[0] = '\0';
    memset(&r->settings, 0, sizeof r->settings);
}

static cp_status finish_run(reader *r, cp_error *err)
{
    const cp_status status =
        cp_raw_run_has_begun(&r->raw) ? cp_accept_run(r->file, &r->raw, err) : CP_OK;

    cp_raw_run_clear(&r->raw);
    memset(r->starts, 0, sizeof r->starts);
    r->headers = 0;
    return status;
}

static void mark_start(reader *r)
{
    if (!r->raw.line)
        r->raw.line = r->line;
}

static cp_status read_start(reader *r, const cp_log_format *format, size_t kind, const char *text,
                            cp_error *err)
{
    const bool stale =
        !cp_raw_run_has_begun(&r->raw) && r->file->logs->run_count > r->file->first_run;
    /* Jobs that start together on a host mix their first lines, but one that got further is over.
     */
    const bool further = r->headers > 0 || r->raw.facts.excerpts[CP_LOGGED_FAILURE].line ||
                         cp_rank_list_spans_hosts(&r->raw.rank_list);
    const bool over = r->raw.row_count > 0 || (further && r->starts[kind] >= r->raw.jobs);
    const cp_status status =
        stale || (cp_raw_run_has_begun(&r->raw) && over) ? finish_run(r, err) : CP_OK;

    mark_start(r);
    take_commands(r);
    if (++r->starts[kind] > r->raw.jobs)
        r->raw.jobs = r->starts[kind];
    format->run.read_start(text, r->line, &r->raw);
    return status;
}

static cp_status located(const reader *r, cp_status status, cp_error *err)
{
    return status == CP_OK ? CP_OK : cp_fail_at(err, status, "%s:%zu", r->file->name, r->line);
}

/* A header or a list of ranks after rows starts another run, unless mixed jobs still owe one. */
static cp_status finish_if_repeated(reader *r, int seen, cp_error *err)
{
    return r->raw.row_count > 0 && seen >= r->raw.jobs ? finish_run(r, err) : CP_OK;
}

/* Without its first lines, a new run shows only in a size that falls. */
static bool restarts(const reader *r, const cp_log_row *row)
{
    const cp_raw_run *raw = &r->raw;

    return raw->jobs == 0 && raw->rank_list.count == 0 && raw->row_count > 0 &&
           row->bytes < raw->rows[raw->row_count - 1].bytes;
}

static cp_status read_row(reader *r, cp_log_row *row, cp_error *err)
{
    if (has_ended(r) || restarts(r, row)) {
        const cp_log_columns columns = r->raw.columns;
        const cp_status status = finish_run(r, err);

        if (status != CP_OK)
            return status;
        r->raw.columns = columns;
    }
    mark_start(r);
    if (r->raw.row_count == 0)
        take_commands(r);
    row->line = r->line;
    r->raw.row_open = row->timing_count < 2 && cp_format_of_rows(&r->raw.columns)->run.rest_of_row;
    return located(r, cp_raw_run_add_row(&r->raw, row, err), err);
}

static void continue_row(reader *r, const cp_words *words)
{
    if (!r->raw.row_open || !r->raw.rows)
        return;

    cp_log_row *row = &r->raw.rows[r->raw.row_count - 1];
    const cp_run_format *format = &cp_format_of_rows(&r->raw.columns)->run;

    if (format->rest_of_row)
        format->rest_of_row(words, &r->raw.columns, row);
    r->raw.row_open = row->timing_count < 2;
}

/* Reads an echoed command or any other stray line, which may set NCCL's variables. */
static void read_command(reader *r, const char *line, const cp_words *words)
{
    for (const cp_log_format *const *format = cp_log_formats; *format; format++) {
        const cp_run_format *run = &(*format)->run;

        if (run->command && run->command(line, words, r->program)) {
            if (run->read_options)
                run->read_options(line, r->line, &r->settings);
            if (!run->uses_nccl)
                return;
            break;
        }
    }
    cp_log_facts_read_settings(&r->settings, line, r->line);
}

/* Reads a line that is no row and no header. */
static void read_remark(reader *r, const char *line, const cp_words *words)
{
    const char *found = NULL;

    for (const cp_log_format *const *format = cp_log_formats; *format; format++)
        if ((*format)->run.read_remark && (*format)->run.read_remark(line, r->line, &r->raw))
            return;
    if ((found = strstr(line, "NCCL version ")))
        cp_log_facts_keep(&r->raw.facts, CP_LOGGED_VERSION, found, r->line);
    else if ((found = strstr(line, "# collplan run on ")))
        cp_log_facts_keep(&r->settings, CP_LOGGED_OWN_TABLE, found, r->line);
    else
        read_command(r, line, words);
}

static cp_status read_rank(reader *r, const cp_words *words, cp_error *err)
{
    const cp_status status = finish_if_repeated(r, r->raw.rank_list.jobs, err);

    mark_start(r);
    return status == CP_OK ? located(r, cp_rank_list_read(&r->raw.rank_list, words, err), err)
                           : status;
}

static cp_status read_header(reader *r, const cp_log_columns *columns, cp_error *err)
{
    const cp_status status = finish_if_repeated(r, r->headers, err);

    mark_start(r);
    r->headers++;
    r->raw.columns = *columns;
    return status == CP_OK ? cp_link_finish(&r->link, err) : status;
}

/* Reads a line that starts no row of a run and has no message of NCCL's. */
static cp_status read_other(reader *r, const char *line, const cp_words *words, cp_error *err)
{
    cp_log_columns columns;
    size_t kind = 0;
    bool link_header = false;

    for (const cp_log_format *const *format = cp_log_formats; *format; format++) {
        const char *start = (*format)->run.start ? (*format)->run.start(line, &kind) : NULL;

        if (start)
            return read_start(r, *format, kind, start, err);
    }
    if (cp_is_rank_list_line(words) && (!may_be_job(r) || cp_has_word(words, "Pid")))
        return read_rank(r, words, err);
    for (const cp_log_format *const *format = cp_log_formats; *format; format++) {
        if ((*format)->run.header && (*format)->run.header(words, &columns)) {
            columns.format = *format;
            return read_header(r, &columns, err);
        }
    }

    const cp_status status = cp_link_read_line(&r->link, line, r->line, words, &link_header, err);
    if (status == CP_OK && !link_header) {
        continue_row(r, words);
        read_remark(r, line, words);
    }
    return status;
}

static cp_status read_script_hosts(reader *r, const char *names, cp_error *err)
{
    cp_status status = CP_OK;

    for (size_t length = 0; status == CP_OK && *names; names += length + (names[length] != '\0')) {
        length = strcspn(names, ", ");
        status = cp_host_list_add(&r->raw.launched_on, (cp_word){names, length}, err);
    }
    return located(r, status, err);
}

/* Reads ": KEY=VALUE... on PLATFORM", which starts a run and gives all that its script set, or else
 * that run's hosts, or why it has no results. */
static cp_status read_script_line(reader *r, const char *text, cp_error *err)
{
    if (strncmp(text, SCRIPT_HOSTS, strlen(SCRIPT_HOSTS)) == 0)
        return read_script_hosts(r, text + strlen(SCRIPT_HOSTS), err);
    if (*text != ':') {
        cp_log_facts_keep(&r->raw.facts, CP_LOGGED_FAILURE, text + strspn(text, " "), r->line);
        return CP_OK;
    }

    const cp_status status = finish_run(r, err);

    memset(&r->settings, 0, sizeof r->settings);
    mark_start(r);
    r->raw.jobs = 1;
    for (text += strspn(text, ": "); text[strcspn(text, "= ")] == '='; text += strspn(text, " ")) {
        const cp_word name = {text, strcspn(text, "=")};
        const cp_word value = {text + name.length + 1, strcspn(text + name.length + 1, " ")};

        cp_log_facts_set(&r->raw.facts, name, value, r->line);
        text = value.text + value.length;
    }
    if (strncmp(text, "on ", 3) == 0)
        cp_log_facts_keep(&r->raw.facts, CP_LOGGED_PLANNED, text + 3, r->line);
    return status;
}

static cp_status read_line(reader *r, const char *line, cp_error *err)
{
    const char *message = cp_find_nccl_message(line), *script = strstr(line, SCRIPT_LINE);
    cp_words words;
    cp_log_row row;
    cp_status status = CP_OK;

    if (script)
        return read_script_line(r, script + strlen(SCRIPT_LINE), err);
    /* NCCL writes whole lines, but may start one in the middle of a row. */
    cp_split_words(line, message ? (size_t)(message - line) : strlen(line), &words);
    if (cp_row_start(&words, &r->raw.columns, &row) &&
        !(may_be_job(r) && cp_job_log_has_news(r->file->logs->job) && row.timing_count == 0 &&
          row.redop == CP_REDOP_ABSENT))
        status = read_row(r, &row, err);
    else if (message)
        continue_row(r, &words);
    else
        return read_other(r, line, &words, err);
    if (status != CP_OK || !message)
        return status;

    const char *text = message + strlen("NCCL INFO ");
    /* NCCL's lines after a footer are the next run's, unless a benchmark starts after them. */
    if (has_ended(r) &&
        (strstr(text, "Init START") || strncmp(text, "Bootstrap", strlen("Bootstrap")) == 0))
        status = finish_run(r, err);
    if (message[5] == 'W')
        cp_log_facts_keep(&r->raw.facts, CP_LOGGED_WARNING, text, r->line);
    cp_log_facts_read(&r->raw.facts, text, r->line);
    return status;
}

/* A Markdown table usually sums up a benchmark, so it counts only in a file that has none. */
static cp_status finish_markdown(reader *r, cp_error *err)
{
    if (r->raw.row_count > 0 || r->file->logs->run_count > r->file->first_run ||
        !r->markdown.tables)
        return CP_OK;
    r->settings = r->table_settings;
    take_commands(r);
    return cp_markdown_finish(&r->markdown, r->file, &r->raw, err);
}

static cp_status finish_job(reader *r, cp_error *err)
{
    cp_job_log *job = r->file->logs->job;

    cp_log_facts_merge(&job->echoed, &r->settings);
    job->nodes = r->file->options->nodes;
    job->ranks = r->file->options->ranks;
    job->settings = r->file->options->settings;
    return cp_job_log_keep_file(job, r->file->name, err);
}

/* A benchmark that failed before its first line is a run too, and so is a job that nobody takes. */
static cp_status finish_file(reader *r, cp_error *err)
{
    cp_job_log *job = r->file->logs->job;
    cp_status status = cp_link_finish(&r->link, err);

    if (status == CP_OK)
        status = finish_markdown(r, err);
    if (status != CP_OK)
        return status;
    if (may_be_job(r) && cp_job_log_has_news(job))
        return finish_job(r, err);
    if (job)
        cp_job_log_drop_file(job);
    r->raw.no_benchmark = !shows_benchmark(r);
    for (size_t i = 0; i < CP_LOG_FACT_COUNT; i++) {
        if (!cp_raw_run_has_begun(&r->raw) && r->raw.facts.excerpts[i].line &&
            r->file->logs->run_count == r->file->first_run) {
            r->raw.jobs = 1;
            r->raw.line = r->raw.facts.excerpts[i].line;
        }
    }
    return finish_run(r, err);
}

/* Returns the format of the document that a line opens, or NULL. */
static const cp_log_format *find_document(const reader *r, const char *line, bool first)
{
    if (!first && (r->line > CP_CSV_MAX_PREAMBLE || cp_raw_run_has_begun(&r->raw)))
        return NULL;
    for (const cp_log_format *const *format = cp_log_formats; *format; format++)
        if ((*format)->document.opens && (*format)->document.opens(line, first))
            return *format;
    return NULL;
}

cp_status cp_read_text_log(cp_lines *lines, const cp_log_file *file, const cp_log_format **document,
                           cp_error *err)
{
    reader *r = calloc(1, sizeof *r);
    cp_status status = CP_OK;

    if (!r)
        return cp_out_of_memory(err);
    r->file = r->link.file = file;
    *document = NULL;
    for (bool first = true; status == CP_OK; first = false) {
        char *line = NULL;
        size_t length = 0;

        status = cp_lines_next(lines, &line, &length, err);
        if (status != CP_OK || !line)
            break;
        r->line = cp_lines_number(lines);
        *document = find_document(r, line, first);
        if (*document) {
            cp_lines_unread(lines);
            break;
        }
        cp_clean_line(line, length);
        cp_markdown_read_line(&r->markdown, line, r->line);
        if (r->markdown.table.line == r->line)
            r->table_settings = r->settings;
        status = read_line(r, line, err);
        if (status == CP_OK && may_be_job(r))
            status = cp_job_log_read_line(file->logs->job, file->name, r->line, line, err);
    }
    if (status == CP_OK)
        status = finish_file(r, err);
    cp_raw_run_clear(&r->raw);
    cp_raw_run_clear(&r->markdown.table);
    free(r);
    return status;
}
