#include "hwdb/logs/load.h"

#include <stdlib.h>
#include <string.h>

#include "hwdb/logs/draft.h"

/* Moves to the first line that is not blank, and leaves it to be read again. */
static cp_status peek(cp_lines *lines, const char **first, cp_error *err)
{
    char *line = NULL;
    size_t length = 0;
    cp_status status = CP_OK;

    do {
        status = cp_lines_next(lines, &line, &length, err);
    } while (status == CP_OK && line && !line[strspn(line, " \t")]);
    if (status == CP_OK && line)
        cp_lines_unread(lines);
    *first = line ? line + strspn(line, " \t") : NULL;
    return status;
}

/* A container runtime's log is JSON too, with a line of text in each object. */
static bool is_json_report(const char *first)
{
    return first[0] == '{' && !strstr(first, "\"log\":") && !strstr(first, "\"message\":") &&
           !strstr(first, "\"textPayload\":");
}

static cp_status read_csv(cp_lines *lines, const cp_log_file *intake, cp_error *err)
{
    cp_measurement_set *set = &intake->logs->rows;
    const cp_platform *platform = intake->options->platform;
    const size_t before = set->count;
    cp_status status = cp_measurement_load_lines(lines, set, err);

    for (size_t i = before; status == CP_OK && platform && i < set->count; i++)
        if (strcmp(set->rows[i].platform, CP_UNKNOWN_PLATFORM) == 0)
            set->rows[i].platform = platform->name;
    return status;
}

static cp_status read_file(cp_lines *lines, const cp_log_file *intake, cp_error *err)
{
    const cp_logs *logs = intake->logs;
    const size_t links = logs->link_count;
    const char *next = NULL;
    cp_status status = peek(lines, &next, err);

    if (status != CP_OK)
        return status;
    if (!next)
        return cp_fail(err, CP_ERR_INPUT, "%s: the file is empty", intake->file);
    status = (is_json_report(next) ? cp_read_json_log : cp_read_text_log)(lines, intake, err);
    if (status == CP_OK)
        status = peek(lines, &next, err);
    if (status != CP_OK)
        return status;
    if (next)
        return read_csv(lines, intake, err);
    if (logs->run_count == intake->first_run && logs->link_count == links)
        return cp_fail(err, CP_ERR_INPUT,
                       "%s: found no results; expected measurement CSV, or the output of "
                       "nccl-tests, nccom-test, OSU's link tests or fabtests",
                       intake->file);
    return CP_OK;
}

cp_status cp_logs_load(const char *path, const cp_log_options *options, cp_logs *logs,
                       cp_error *err)
{
    cp_lines *lines = NULL;
    cp_status status = cp_lines_open(path, CP_MAX_LOG_LINE, &lines, err);

    if (status != CP_OK)
        return status;

    const cp_log_file intake = {cp_lines_name(lines), options, logs, logs->run_count};
    status = read_file(lines, &intake, err);
    cp_lines_close(lines);
    return status;
}

void cp_logs_free(cp_logs *logs)
{
    free(logs->runs);
    free(logs->links);
    cp_measurement_set_free(&logs->rows);
    *logs = (cp_logs){0};
}

const cp_log_run *cp_logs_run_of(const cp_logs *logs, const cp_measurement *row)
{
    const size_t index = (size_t)(row - logs->rows.rows);

    for (size_t i = 0; i < logs->run_count; i++)
        if (index - logs->runs[i].first_row < logs->runs[i].row_count)
            return &logs->runs[i];
    return NULL;
}
