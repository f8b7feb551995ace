/* The JSON that rccl-tests writes with -Z json. It has one flat object for each timing, either on
 * lines of their own or, in later versions, in an array. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "hwdb/logs/formats/format.h"
#include "hwdb/logs/formats/json.h"

#define PRECISION 1e-5 /* some versions write six significant figures */
#define USUAL_NODE 8   /* GPUs */

/* Consecutive results are one run while these stay the same. */
typedef struct {
    char name[CP_PROGRAM_NAME_SIZE];
    int ranks, nodes;
    int processes;
} heading;

typedef struct {
    const cp_log_file *file;
    size_t line;
    cp_raw_run raw;
    int processes;
    bool in_place; /* of the last result */
} reader;

/* "ranks" counts processes. "nodes" is 1 on any number of hosts, because rccl-tests takes all the
 * processes of a communicator for those of one node, so it is believed only if it is more. */
static cp_status read_heading(const json_t *result, heading *h, cp_error *err)
{
    const int gpus = cp_log_json_count(result, "gpus", cp_log_json_count(result, "gpusPerRank", 1));

    h->processes = cp_log_json_count(result, "ranks", 1);
    h->nodes = cp_log_json_count(result, "nodes", 0);
    cp_word_copy(cp_log_json_word(result, "name"), h->name, sizeof h->name);
    if (!*h->name || gpus < 1 || h->processes < 1 || gpus > CP_MAX_LISTED_RANKS / h->processes)
        return cp_fail(err, CP_ERR_INPUT,
                       "expected a result of rccl-tests, with a 'name' and 1 to %d GPUs",
                       CP_MAX_LISTED_RANKS);
    h->ranks = gpus * h->processes;
    if (h->nodes <= 1)
        h->nodes = h->processes == 1 || (h->nodes == 1 && h->ranks <= USUAL_NODE);
    return CP_OK;
}

static cp_printed figure(const json_t *result, const char *key)
{
    const double value = cp_log_json_number(result, key, NAN);

    return (cp_printed){.value = value, .slack = fmax(value * PRECISION, 5e-7)};
}

/* The count of wrong values is text, which is "N/A" if they were not checked. */
static cp_status read_timing(const json_t *result, cp_log_row *row, cp_error *err)
{
    const char *key = json_object_get(result, "wrong") ? "wrong" : "#wrong";
    const cp_word wrong = cp_log_json_word(result, key);
    const double bytes = cp_log_json_number(result, "size", -1);
    cp_log_timing *timing = row->timings;

    *timing = (cp_log_timing){figure(result, "time"), figure(result, "algBw"),
                              figure(result, "busBw"), cp_log_json_number(result, key, NAN)};
    if (wrong.length)
        (void)cp_word_figure(wrong, &timing->wrong);
    if (bytes < 0 || bytes > (double)CP_MAX_SIZE || !(timing->time.value >= 0) ||
        !(timing->algbw.value >= 0) || !(timing->busbw.value >= 0))
        return cp_fail(err, CP_ERR_INPUT,
                       "expected numbers of 0 or more in 'size', 'time', 'algBw' and 'busBw'");
    row->bytes = (uint64_t)bytes;
    row->timing_count = 1;
    return CP_OK;
}

static cp_status finish_run(reader *r, cp_error *err)
{
    const cp_log_file *file = r->file;

    if (r->raw.nodes == 1 && r->processes > 1 && !file->options->nodes)
        cp_log_file_warn(file, r->raw.line,
                         "rccl-tests writes 1 node for any number of hosts; if there were more, "
                         "pass %s",
                         file->option_names.nodes);

    const cp_status status = r->raw.row_count ? cp_accept_run(file, &r->raw, err) : CP_OK;
    cp_raw_run_clear(&r->raw);
    return status;
}

static void start_run(reader *r, const heading *h)
{
    r->raw.line = r->line;
    r->raw.ranks = h->ranks;
    r->raw.nodes = h->nodes;
    r->raw.program_sure = true;
    r->raw.columns = (cp_log_columns){.whole_count = true, .no_operation = true};
    memcpy(r->raw.program, h->name, sizeof h->name);
    r->processes = h->processes;
}

/* A size's time in place follows its time out of place, and completes that row. */
static cp_status read_result(reader *r, const json_t *result, cp_error *err)
{
    const bool in_place = cp_log_json_count(result, "inPlace", 0) != 0;
    cp_log_row row = {.line = r->line};
    cp_raw_run *raw = &r->raw;
    heading h;

    if (read_heading(result, &h, err) != CP_OK || read_timing(result, &row, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "%s:%zu", r->file->name, r->line);
    if (strcmp(h.name, raw->program) != 0 || h.ranks != raw->ranks || h.nodes != raw->nodes) {
        const cp_status status = finish_run(r, err);

        if (status != CP_OK)
            return status;
        start_run(r, &h);
    }

    cp_log_row *last = raw->rows && !r->in_place ? &raw->rows[raw->row_count - 1] : NULL;
    r->in_place = in_place;
    if (in_place && last && last->bytes == row.bytes) {
        last->timings[last->timing_count++] = row.timings[0];
        return CP_OK;
    }

    const cp_status status = cp_raw_run_add_row(raw, &row, err);
    return status == CP_OK ? CP_OK : cp_fail_at(err, status, "%s:%zu", r->file->name, r->line);
}

/* Reads the object at text, and sets *length to how much of the text it took. */
static cp_status read_object(reader *r, const char *text, size_t *length, cp_error *err)
{
    json_error_t error;
    json_t *result = json_loadb(text, *length, JSON_DISABLE_EOF_CHECK, &error);

    if (!result && r->raw.row_count && !strchr(text, '}')) {
        cp_log_file_warn(r->file, r->line, "the last result is cut short");
        return CP_OK;
    }
    if (!result)
        return cp_fail(err, CP_ERR_INPUT, "%s:%zu: not valid JSON: %s", r->file->name,
                       r->line + (size_t)(error.line > 0 ? error.line - 1 : 0), error.text);

    const cp_status status = read_result(r, result, err);
    json_decref(result);
    *length = (size_t)error.position;
    return status;
}

static cp_status read_json(cp_lines *lines, const cp_log_file *file, cp_error *err)
{
    reader r = {.file = file, .line = cp_lines_number(lines) + 1};
    cp_log_json_text all = {0};
    cp_status status = cp_log_json_read(lines, &all, err);

    for (size_t at = 0; status == CP_OK && all.text && at < all.length;) {
        size_t length = strspn(all.text + at, "[], \t\n");

        if (length == 0) {
            length = all.length - at;
            status = read_object(&r, all.text + at, &length, err);
        }
        for (; length > 0; length--)
            r.line += all.text[at++] == '\n';
    }
    if (status == CP_OK && r.raw.row_count == 0)
        status = cp_fail(err, CP_ERR_INPUT, "%s: the JSON has no results", file->name);
    if (status == CP_OK)
        status = finish_run(&r, err);
    cp_raw_run_clear(&r.raw);
    free(all.text);
    return status;
}

/* No other format is an array, and a launcher's prefix has more on its line than a bracket. */
static bool opens(const char *line, bool first)
{
    const char *start = line + strspn(line, " \t");

    if (!first || (*start != '{' && *start != '['))
        return false;
    return strstr(start, "\"busBw\"") || (*start == '[' && !start[1 + strspn(start + 1, " \t{")]);
}

const cp_log_format cp_rccl_tests_json_format = {
    .name = "rccl-tests",
    .document = {opens, read_json},
};
