/* Rows that each describe one MoE layer, answered without its communication. */
#include <string.h>

#include "api/batch/row_platform.h"
#include "api/moe.h"
#include "model/moe/timings.h"

static const cp_column columns[] = {
    {"chosen_backend", "Chosen"}, {"predicted_us", "Time"}, {"low_us", "Low"},
    {"high_us", "High"},          {"basis", "Basis"},       {"note", "Note"}};

typedef struct {
    const cp_options *options;
    cp_policy policy;
    cp_moe_reader reader;
    bool reading;
    cp_moe_router router;
    cp_row_platforms platforms;
    cp_error note;
} state;

static cp_status open_rows(void *context, const cp_batch_request *request, cp_csv **csv,
                           cp_error *err)
{
    state *s = context;

    s->options = request->options;
    s->policy = *request->policy;
    cp_read_moe_job(s->options, &s->policy.job);

    cp_status status = cp_row_platforms_open(request, CP_PLATFORM_WITH_MOE, &s->platforms, err);

    if (status == CP_OK)
        status = cp_moe_open(request->path, CP_READ_QUESTIONS, &s->reader, err);
    s->reading = status == CP_OK;
    *csv = s->reader.csv;
    return status;
}

static void close_rows(void *context)
{
    state *s = context;

    if (s->reading)
        cp_csv_close(s->reader.csv);
    cp_row_platforms_close(&s->platforms);
}

static cp_status choose(state *s, const cp_moe_row *row, cp_moe_choice *choice, cp_error *err)
{
    cp_policy policy = s->policy;
    cp_moe_question question = {
        .policy = &policy, .kernel = row->kernel, .layer = row->layer, .exchange = row->exchange};
    const cp_lease *lease = NULL;
    const cp_profile *profile = NULL; /* only checked, since it bears on the communication */
    int last = 0;

    if (cp_row_platform(&s->platforms, row->platform, &lease, err) != CP_OK ||
        cp_platform_profile(lease->platform, cp_option_text(s->options, "profile"), &profile,
                            err) != CP_OK)
        return CP_ERR_INPUT;
    if (row->kernel.framework == CP_MOE_ANY) {
        (void)cp_moe_parse_framework(policy.job.framework, &question.kernel.framework, err);
    } else if (strcmp(policy.job.framework, cp_moe_frameworks[row->kernel.framework]) != 0) {
        policy.job.framework = cp_moe_frameworks[row->kernel.framework];
        policy.job.framework_version = 0;
    }
    /* To the rules, a version such as "nightly" is unknown. */
    if (*row->version &&
        cp_parse_version_span(row->version, &policy.job.framework_version, &last, err) != CP_OK)
        policy.job.framework_version = 0;
    policy.job.dtype = cp_moe_dtypes[row->kernel.dtype];
    question.hardware = &lease->platform->hardware;
    question.override_origin = lease->platform->override_origin;
    question.fits = lease->moe;
    question.load = cp_moe_route(&s->router, &row->layer);
    return cp_moe_choose(&question, choice, err);
}

static cp_row_status next_row(void *context, cp_cell *cells, cp_error *err)
{
    state *s = context;
    cp_moe_row row;
    cp_moe_choice choice;
    const cp_row_status read = cp_moe_next(&s->reader, &row, err);

    if (read != CP_ROW_OK)
        return read;
    if (choose(s, &row, &choice, err) != CP_OK)
        return cp_fail_at(err, CP_ROW_BAD, "%s:%zu", cp_csv_file(s->reader.csv),
                          cp_csv_line(s->reader.csv));

    const cp_moe_option *option = &choice.options[choice.chosen];
    if (option->obstacle)
        cp_error_set(&s->note, "not known to run: %s", option->obstacle);
    else
        cp_error_set(&s->note, "%s",
                     option->excluded ? option->excluded->veto : option->prediction.caveat);
    cells[0] = cp_cell_text(cp_moe_backends[choice.chosen]);
    cells[1] = cp_cell_time(option->prediction.cost.us);
    cells[2] = cp_cell_time(option->prediction.low_us);
    cells[3] = cp_cell_time(option->prediction.high_us);
    cells[4] = cp_cell_text(cp_basis_name(option->prediction.basis));
    cells[5] = cp_cell_text(s->note.message);
    return CP_ROW_OK;
}

/* A version such as 0.20 is not a number. */
static cp_echo echo(const char *column)
{
    return cp_name_equal(column, "version") ? CP_ECHO_TEXT : CP_ECHO_AS_WRITTEN;
}

const cp_batch_kind cp_moe_batch = {
    .state_size = sizeof(state),
    .open = open_rows,
    .next = next_row,
    .close = close_rows,
    .columns = columns,
    .column_count = CP_COUNT(columns),
    .echo = echo,
};
