/* Rows that each describe a training run, answered with the time and the memory of its step. */
#include <string.h>

#include "api/batch/row_platform.h"
#include "base/file.h"
#include "model/nccl/version.h"
#include "model/step/runs.h"
#include "model/step/step.h"
#include "policy/table/file.h"
#include "policy/table/steer.h"

static const cp_column columns[] = {
    {"predicted_ms", "Step, ms"}, {"low_ms", "Low"},
    {"high_ms", "High"},          {"predicted_memory_gib", "Memory, GiB"},
    {"basis", "Basis"},           {"note", "Note"}};

typedef struct {
    const cp_options *options;
    cp_step_reader reader;
    cp_row_platforms platforms;
    cp_run_settings settings;
    cp_table table;
    cp_filter filter;
    cp_query query;

    cp_step_predictor *predictor; /* for the platform of job, which the last row named thus */
    cp_comm job;
    char platform[PATH_MAX];

    cp_step_run run;
    cp_step_prediction prediction;
    cp_error note;
} state;

/* Collectives run as they do out of the box, unless the options choose or give a tuner table. */
static cp_status read_query(state *s, const cp_policy *policy, cp_error *err)
{
    const cp_options *options = s->options;
    const char *table = cp_option_text(options, "table");
    const char *algorithm = cp_option_text(options, "algorithm");
    const char *protocol = cp_option_text(options, "protocol");

    if (table && (algorithm || protocol))
        return cp_fail(err, CP_ERR_INPUT, "%s cannot be used with %s",
                       cp_option_name(options, algorithm ? "algorithm" : "protocol").text,
                       cp_option_name(options, "table").text);
    if (table) {
        s->query = cp_query_steered(&s->table, &s->filter);
        return cp_table_load(table, &s->table, err);
    }
    s->filter = cp_policy_filter(policy);
    s->query = cp_query_best(CP_ALLREDUCE, 0);
    s->query.filter = &s->filter;
    return cp_query_choose(algorithm, protocol, CP_PICK_DEFAULT, &s->query, err);
}

static cp_status open_rows(void *context, const cp_batch_request *request, cp_csv **csv,
                           cp_error *err)
{
    const cp_options *options = request->options;
    const char *library = cp_option_text(options, "library");
    const bool scoring = cp_option_given(options, "score");
    state *s = context;
    int version = 0;

    s->options = options;
    if (library && cp_nccl_parse_version(library, &version, err) != CP_OK)
        return cp_option_blame(options, "library", CP_ERR_INPUT, err);
    if (cp_read_run_settings(options, &s->settings, err) || read_query(s, request->policy, err))
        return CP_ERR_INPUT;

    cp_status status = cp_row_platforms_open(request, CP_PLATFORM_ALONE, &s->platforms, err);
    if (status == CP_OK)
        status = cp_step_reader_open(request->path, scoring ? CP_READ_TIMINGS : CP_READ_QUESTIONS,
                                     &s->reader, err);
    if (status == CP_OK && scoring && cp_csv_find(s->reader.csv, "step_ms") == CP_CSV_ABSENT)
        status = cp_fail(err, CP_ERR_INPUT, "%s: expected a column step_ms to score against",
                         cp_csv_file(s->reader.csv));
    *csv = s->reader.csv;
    return status;
}

static void close_rows(void *context)
{
    state *s = context;

    cp_step_predictor_close(s->predictor);
    cp_table_free(&s->table);
    cp_csv_close(s->reader.csv);
    cp_row_platforms_close(&s->platforms);
}

static cp_status use_platform(state *s, const char *name, cp_error *err)
{
    const cp_profile *profile = NULL;
    const char *library = cp_option_text(s->options, "library");
    const cp_lease *lease = NULL;

    if (s->predictor && strcmp(name, s->platform) == 0)
        return CP_OK;
    cp_step_predictor_close(s->predictor);
    s->predictor = NULL;
    (void)snprintf(s->platform, sizeof s->platform, "%s", name);
    if (cp_row_platform(&s->platforms, name, &lease, err) ||
        cp_platform_profile(lease->platform, cp_option_text(s->options, "profile"), &profile,
                            err) ||
        cp_comm_init(lease->platform, profile, (cp_shape){1, 0, 1}, library, &s->job, err))
        return CP_ERR_INPUT;
    if (s->settings.given)
        cp_comm_configure(&s->job, &s->settings);
    return cp_step_predictor_open(&s->job, library, &s->query, &s->predictor, err);
}

static const char *note_of(state *s)
{
    const cp_step_prediction *p = &s->prediction;

    if (p->memory.fits)
        return p->note;
    cp_error_set(&s->note, "%s fit in %s%s%s",
                 p->memory.low_bytes > p->memory.capacity ? "does not" : "may not",
                 cp_format_size((uint64_t)p->memory.capacity).text, *p->note ? "; " : "", p->note);
    return s->note.message;
}

static const char *with_caveat(state *s, const char *note)
{
    const char *caveat = s->run.recipe.model.caveat;
    cp_error both;

    if (!*caveat)
        return note;
    cp_error_set(&both, "%s%s%s", note, *note ? "; " : "", caveat);
    s->note = both;
    return s->note.message;
}

static cp_row_status next_row(void *context, cp_cell *cells, cp_error *err)
{
    state *s = context;
    const cp_step_prediction *p = &s->prediction;
    const cp_row_status read = cp_step_reader_next(&s->reader, &s->run, err);

    if (read != CP_ROW_OK)
        return read;

    if (use_platform(s, s->run.platform, err) ||
        cp_step_predict(s->predictor, &s->run.recipe, s->run.accelerators, &s->prediction, err))
        return cp_fail_at(err, CP_ROW_BAD, "%s:%zu", cp_csv_file(s->reader.csv),
                          cp_csv_line(s->reader.csv));
    cells[0] = cp_cell_number(p->us / 1e3);
    cells[1] = cp_cell_number(p->low_us / 1e3);
    cells[2] = cp_cell_number(p->high_us / 1e3);
    cells[3] = cp_cell_number(p->memory.bytes / (double)CP_GIB);
    cells[4] = cp_cell_text(cp_basis_name(p->basis));
    cells[5] = cp_cell_text(with_caveat(s, note_of(s)));
    return CP_ROW_OK;
}

/* The layouts that ran one job with one stack are rivals. */
static cp_scored_row score(const void *context)
{
    const state *s = context;
    const cp_recipe *r = &s->run.recipe;
    cp_scored_row row = {.predicted_us = s->prediction.us, .measured_us = s->run.us};

    (void)snprintf(row.group, sizeof row.group, "%s",
                   *r->stack.family ? r->stack.family : CP_ANY_STACK);
    (void)snprintf(row.question, sizeof row.question, "%d %d %d %d %g %.30s %.40s",
                   s->run.accelerators, r->sequence, r->batch, (int)r->precision, r->stack.version,
                   s->job.platform->name, cp_base_name(s->reader.model_name));
    return row;
}

static cp_echo echo(const char *column)
{
    bool name = cp_name_equal(column, "stack") || cp_name_equal(column, "model");

    return name ? CP_ECHO_TEXT : CP_ECHO_AS_WRITTEN;
}

const cp_batch_kind cp_step_batch = {
    .state_size = sizeof(state),
    .open = open_rows,
    .next = next_row,
    .score = score,
    .group_title = "Stack",
    .close = close_rows,
    .columns = columns,
    .column_count = CP_COUNT(columns),
    .echo = echo,
};
