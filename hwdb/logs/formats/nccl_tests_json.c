/* The JSON that nccl-tests writes with -J. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hwdb/logs/formats/format.h"
#include "hwdb/logs/formats/json.h"
#include "hwdb/logs/formats/nccl_tests.h"

#define MAX_DEPTH 16
#define MAX_PER_PROCESS 1024 /* ranks */
#define PRINTED_SLACK 5e-7   /* it writes six decimals */

static void read_timing(const json_t *object, cp_raw_run *raw, cp_log_row *row)
{
    const bool cpu_time = json_object_get(object, "cpu_time") != NULL;
    const cp_log_timing timing = {
        .time = {cp_log_json_number(object, cpu_time ? "cpu_time" : "time", NAN), PRINTED_SLACK,
                 false},
        .algbw = {cp_log_json_number(object, "alg_bw", NAN), PRINTED_SLACK, false},
        .busbw = {cp_log_json_number(object, "bus_bw", NAN), PRINTED_SLACK, false},
        .wrong = cp_log_json_number(object, "nwrong", NAN),
    };

    raw->columns.cpu_time |= cpu_time;
    if (timing.time.value >= 0 && timing.algbw.value >= 0 && timing.busbw.value >= 0)
        row->timings[row->timing_count++] = timing;
}

static cp_status read_result(const json_t *result, cp_raw_run *raw, cp_error *err)
{
    const double bytes = cp_log_json_number(result, "size", -1);
    const double count = cp_log_json_number(result, "count", -1);
    const cp_word redop = cp_log_json_word(result, "redop");
    const cp_word root = cp_log_json_word(result, "root");

    if (bytes < 0 || count < 0 || bytes > (double)CP_MAX_SIZE || count > (double)CP_MAX_SIZE)
        return cp_fail(err, CP_ERR_INPUT, "results[%zu]: expected a size and a count of 0 to %s",
                       raw->row_count, cp_format_size(CP_MAX_SIZE).text);

    cp_log_row row = {
        .line = raw->line,
        .bytes = (uint64_t)bytes,
        .count = (uint64_t)count,
        .element = cp_log_type_size(cp_log_json_word(result, "type")),
        .redop = redop.length == 0 || cp_word_is(redop, "none") ? CP_REDOP_NONE : CP_REDOP_REDUCES,
        .rooted =
            root.length ? !strchr(root.text, '-') : cp_log_json_number(result, "root", -1) >= 0,
    };
    read_timing(json_object_get(result, "out_of_place"), raw, &row);
    read_timing(json_object_get(result, "in_place"), raw, &row);
    return cp_raw_run_add_row(raw, &row, err);
}

/* The list has only the first rank of each process. */
static cp_status read_devices(const json_t *config, cp_rank_list *list, cp_error *err)
{
    const json_t *devices = json_object_get(config, "devices");
    const double each =
        (double)cp_log_json_count(config, "nthreads", 1) * cp_log_json_count(config, "ngpus", 1);
    cp_status status = CP_OK;

    if (each > MAX_PER_PROCESS)
        return cp_fail(err, CP_ERR_INPUT, "config: expected at most %d GPUs in a process, got %.0f",
                       MAX_PER_PROCESS, each);
    cp_word_copy(cp_log_json_word(json_array_get(devices, 0), "device_info"), list->device,
                 sizeof list->device);
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        const int first = cp_log_json_count(device, "rank", 0);
        const int next = cp_log_json_count(json_array_get(devices, i + 1), "rank", -1);
        const int ranks = next == first + 1 || first % (int)fmax(each, 1) ? 1 : (int)each;

        for (int k = 0; k < ranks && status == CP_OK; k++)
            status = cp_rank_list_add(list, first + k, cp_log_json_count(device, "group", 0), 0,
                                      cp_log_json_word(device, "hostname"), err);
    }
    return status;
}

static void read_options(const json_t *report, cp_raw_run *raw)
{
    const json_t *arguments = json_object_get(report, "args");
    const cp_nccl_tests_option *option = NULL;

    for (size_t i = 1; i < json_array_size(arguments); i++) {
        const char *argument = json_string_value(json_array_get(arguments, i));
        const char *next = json_string_value(json_array_get(arguments, i + 1));

        if (argument)
            cp_nccl_tests_read_argument(argument, next ? next : "", raw->line, &raw->facts);
    }
    for (size_t i = 0; (option = cp_nccl_tests_option_at(i)); i++)
        if (option->json_key)
            cp_nccl_tests_set(
                option, cp_log_json_count(json_object_get(report, "config"), option->json_key, -1),
                raw->line, &raw->facts);
}

static cp_status read_report(const json_t *report, cp_raw_run *raw, cp_error *err)
{
    const json_t *results = json_object_get(report, "results");
    const json_t *variables = json_object_get(report, "env");
    const char *program = json_string_value(json_array_get(json_object_get(report, "args"), 0));
    const char *failure = json_string_value(json_array_get(json_object_get(report, "errors"), 0));

    if (!json_is_array(results) && !program)
        return cp_fail(err, CP_ERR_INPUT,
                       "JSON, but not from nccl-tests -J: expected the keys 'args' and 'results'");
    raw->jobs = 1;
    raw->version = cp_log_json_count(report, "nccl_version", 0);
    raw->footers = json_object_get(report, "out_of_bounds") != NULL;
    raw->failed_check =
        cp_log_json_number(json_object_get(report, "out_of_bounds"), "count", 0) > 0;
    raw->program_sure = program && cp_nccl_tests_program(program, raw->program);
    if (failure && *failure)
        cp_log_facts_keep(&raw->facts, CP_LOGGED_WARNING, failure, raw->line);
    for (size_t i = 0; i < json_array_size(variables); i++) {
        const char *variable = json_string_value(json_array_get(variables, i));

        if (variable && strncmp(variable, "NCCL_", 5) == 0)
            cp_log_facts_read_settings(&raw->facts, variable, raw->line);
    }
    read_options(report, raw);

    cp_status status = read_devices(json_object_get(report, "config"), &raw->rank_list, err);
    for (size_t i = 0; i < json_array_size(results) && status == CP_OK; i++)
        status = read_result(json_array_get(results, i), raw, err);
    return status;
}

static cp_status read_document(const cp_log_file *file, const char *text, size_t length,
                               size_t line, cp_error *err)
{
    json_error_t error;
    json_t *report = json_loadb(text, length, 0, &error);
    cp_raw_run raw = {.line = line};

    if (!report)
        return cp_fail(err, CP_ERR_INPUT, "%s:%zu: not valid JSON, at column %d: %s", file->name,
                       line + (size_t)(error.line > 0 ? error.line - 1 : 0), error.column,
                       error.text);

    cp_status status = read_report(report, &raw, err);
    json_decref(report);
    status = status == CP_OK ? cp_accept_run(file, &raw, err)
                             : cp_fail_at(err, status, "%s:%zu", file->name, line);
    cp_raw_run_clear(&raw);
    return status;
}

/* Finds the length of the object at text. One that a killed job left open is closed after its last
 * whole result. */
static cp_status measure_object(char *text, size_t *length, bool *last, cp_error *err)
{
    char open[MAX_DEPTH];
    size_t depth = 0;
    size_t whole = 0; /* the end of the last object in a list of the top level */
    bool quoted = false;

    for (size_t at = 0; text[at]; at++) {
        const char c = text[at];

        if (quoted) {
            at += c == '\\' && text[at + 1];
            quoted = c != '"';
        } else if (c == '"') {
            quoted = true;
        } else if (c == '{' || c == '[') {
            if (depth == MAX_DEPTH)
                return cp_fail(err, CP_ERR_INPUT, "nested deeper than the limit of %d", MAX_DEPTH);
            open[depth++] = c;
        } else if (c == '}' || c == ']') {
            *length = at + 1;
            if (depth <= 1)
                return CP_OK;
            if (--depth == 2 && open[1] == '[')
                whole = at + 1;
        }
    }
    if (whole == 0)
        return cp_fail(err, CP_ERR_INPUT, "the JSON is cut short before its first result");
    memcpy(text + whole, "]}", sizeof "]}");
    *length = whole + 2;
    *last = true;
    return CP_OK;
}

static cp_status read_json(cp_lines *lines, const cp_log_file *file, cp_error *err)
{
    size_t line = cp_lines_number(lines) + 1;
    cp_log_json_text all = {0};
    bool last = false;
    cp_status status = cp_log_json_read(lines, &all, err);

    for (char *at = all.text; status == CP_OK && at && *at && !last;) {
        size_t length = strspn(at, " \t\n");

        if (length == 0) {
            status = measure_object(at, &length, &last, err);
            status = status == CP_OK ? read_document(file, at, length, line, err)
                                     : cp_fail_at(err, status, "%s:%zu", file->name, line);
        }
        for (; length > 0; length--)
            line += *at++ == '\n';
    }
    free(all.text);
    return status;
}

/* A container runtime's log is JSON too, with a line of text in each object, and a job may start
 * by printing one of Python's dictionaries. */
static bool opens(const char *line, bool first)
{
    return first && line[strspn(line, " \t")] == '{' && !strstr(line, "{'") &&
           !strstr(line, "\"log\":") && !strstr(line, "\"message\":") &&
           !strstr(line, "\"textPayload\":");
}

const cp_log_format cp_nccl_tests_json_format = {
    .name = "nccl-tests",
    .document = {opens, read_json},
};
