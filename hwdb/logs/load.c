#include "hwdb/logs/load.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/phrase.h"
#include "hwdb/logs/formats/format.h"

void cp_log_file_warn(const cp_log_file *file, size_t line, const char *format, ...)
{
    cp_error note;
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(note.message, sizeof note.message, format, arguments);
    va_end(arguments);
    cp_warn(&file->options->warnings, "%s:%zu: %s", file->name, line, note.message);
}

static cp_log_option_names complete_names(const cp_log_option_names *given)
{
    return (cp_log_option_names){
        .platform = given->platform ? given->platform : "the platform",
        .collective = given->collective ? given->collective : "the collective option",
        .nodes = given->nodes ? given->nodes : "the nodes option",
        .ranks = given->ranks ? given->ranks : "the ranks option",
        .groups = given->groups ? given->groups : "the groups option",
        .algorithm = given->algorithm ? given->algorithm : "the algorithm option",
        .protocol = given->protocol ? given->protocol : "the protocol option",
        .settings = given->settings ? given->settings : "the settings option",
    };
}

/* Moves to the first line that is not blank, and leaves it to be read again. */
static cp_status skip_blank_lines(cp_lines *lines, bool *empty, cp_error *err)
{
    char *line = NULL;
    size_t length = 0;

    do {
        const cp_status status = cp_lines_next(lines, &line, &length, err);

        *empty = !line;
        if (status != CP_OK || !line)
            return status;
    } while (!line[strspn(line, " \t")]);
    cp_lines_unread(lines);
    return CP_OK;
}

static cp_status read_file(cp_lines *lines, const cp_log_file *file, cp_error *err)
{
    const cp_logs *logs = file->logs;
    const size_t links = logs->link_count, job_files = logs->job ? logs->job->files : 0;
    const cp_log_format *format = NULL;
    bool empty = false;
    cp_status status = skip_blank_lines(lines, &empty, err);

    if (status == CP_OK && empty)
        return cp_accept_silent_run(file, "the file is empty", err);
    if (status == CP_OK)
        status = cp_read_text_log(lines, file, &format, err);
    if (status != CP_OK)
        return status;
    if (format)
        return format->document.read(lines, file, err);
    if (logs->run_count == file->first_run && logs->link_count == links &&
        !(logs->job && logs->job->files > job_files))
        return cp_accept_silent_run(
            file, cp_phrase_of("found no results; expected %s", cp_log_format_names().text).text,
            err);
    return CP_OK;
}

cp_status cp_logs_load(const char *path, const cp_log_options *options, cp_logs *logs,
                       cp_error *err)
{
    cp_lines *lines = NULL;
    cp_status status = cp_lines_open(path, CP_MAX_LOG_LINE, &lines, err);

    if (status != CP_OK)
        return status;

    const cp_log_file file = {cp_lines_name(lines), options, complete_names(&options->names), logs,
                              logs->run_count};
    status = read_file(lines, &file, err);
    cp_lines_close(lines);
    return status;
}

void cp_logs_free(cp_logs *logs)
{
    for (size_t i = 0; i < logs->run_count; i++)
        cp_host_list_free(&logs->runs[i].hosts);
    free(logs->runs);
    free(logs->links);
    cp_measurement_set_free(&logs->rows);
    cp_measurement_set_free(&logs->untimed);
    *logs = (cp_logs){0};
}

static int against_run(const void *key, const void *item)
{
    const size_t index = *(const size_t *)key;
    const cp_log_run *run = item;

    return index < run->first_row ? -1 : index - run->first_row >= run->row_count;
}

const cp_log_run *cp_logs_run_of(const cp_logs *logs, const cp_measurement *row)
{
    const size_t index = (size_t)(row - logs->rows.rows);

    if (logs->run_count == 0)
        return NULL;
    return bsearch(&index, logs->runs, logs->run_count, sizeof *logs->runs, against_run);
}
