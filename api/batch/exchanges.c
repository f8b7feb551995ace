/* Rows that each describe one dispatch or combine. */
#include <stdio.h>
#include <string.h>

#include "api/batch/row_platform.h"
#include "model/exchange/timings.h"
#include "policy/exchange/choose.h"

static const cp_column columns[] = {{"predicted_us", "Time"}, {"low_us", "Low"},
                                    {"high_us", "High"},      {"basis", "Basis"},
                                    {"note", "Note"},         {"chosen_backend", "Chosen"}};

typedef struct {
    const cp_batch_request *request;
    cp_row_platforms platforms;
    cp_exchange_reader reader;
    bool reading;
    cp_exchange_catalog *catalogs[CP_JOB_FRAMEWORK_COUNT + 1]; /* the last is that of none */

    /* These describe the last row. */
    cp_exchange_row row;
    cp_comm comm;
    cp_exchange_prediction prediction;
    cp_error note;
} state;

static cp_status open_rows(void *context, const cp_batch_request *request, cp_csv **csv,
                           cp_error *err)
{
    state *s = context;
    cp_read_mode mode =
        cp_option_given(request->options, "score") ? CP_READ_TIMINGS : CP_READ_QUESTIONS;
    cp_status status =
        cp_row_platforms_open(request, CP_PLATFORM_WITH_EXCHANGES, &s->platforms, err);

    if (status == CP_OK && cp_option_given(request->options, "dtype"))
        status = cp_fail(err, CP_ERR_INPUT, "%s cannot go with a batch, whose rows give the type",
                         cp_option_name(request->options, "dtype").text);
    if (status == CP_OK)
        status = cp_exchange_open(request->path, mode, &s->reader, err);
    s->request = request;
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
    for (size_t i = 0; i < CP_COUNT(s->catalogs); i++)
        cp_exchange_catalog_free(s->catalogs[i]);
}

static cp_status find_catalog(state *s, const char *framework, const cp_exchange_catalog **catalog,
                              cp_error *err)
{
    size_t at = 0;

    while (cp_job_frameworks[at] && cp_job_frameworks[at] != framework)
        at++;
    cp_status status =
        s->catalogs[at] ? CP_OK : cp_exchange_catalog_load(framework, &s->catalogs[at], err);

    *catalog = s->catalogs[at];
    return status;
}

/* A backend that the row names is priced whatever stands against it, which the note then says. */
static cp_status write_note(state *s, const cp_exchange_question *question, cp_error *err)
{
    const cp_exchange_backend backend = question->exchange.backend;
    const cp_situation situation = cp_exchange_situation(question);
    const char *obstacle =
        cp_exchange_obstacle(question->catalog, backend, &question->policy->job, &situation);
    cp_ruling ruling;

    if (cp_policy_rule(question->policy, &situation, &ruling, err) != CP_OK)
        return CP_ERR_INPUT;
    const cp_rule *rule = cp_ruling_against(&ruling, cp_exchange_backends[backend], CP_SIMPLE);

    if (obstacle)
        cp_error_set(&s->note, "not known to run: it %s", obstacle);
    else
        cp_error_set(&s->note, "%s", rule ? rule->veto : s->prediction.caveat);
    return CP_OK;
}

static cp_status answer(state *s, cp_error *err)
{
    const cp_options *options = s->request->options;
    cp_exchange *exchange = &s->row.exchange;
    cp_policy policy = *s->request->policy;
    cp_exchange_question question = {.policy = &policy,
                                     .comm = &s->comm,
                                     .exchange = *exchange,
                                     .expert_tp = s->row.shape.groups};
    const cp_lease *lease = NULL;
    cp_exchange_choice choice;

    policy.job.dtype = cp_dtype_names[exchange->dtype];
    if (cp_job_set_any_framework(&policy.job, s->row.framework, err) ||
        find_catalog(s, policy.job.framework, &question.catalog, err) ||
        cp_row_platform(&s->platforms, s->row.platform, &lease, err) ||
        cp_exchange_comm(lease->platform, cp_option_text(options, "profile"),
                         cp_option_text(options, "library"), s->row.shape, &s->comm, err))
        return CP_ERR_INPUT;
    question.fits = lease->exchanges;
    if (exchange->backend == CP_NO_EXCHANGE) {
        if (cp_exchange_choose(&question, &choice, err) != CP_OK)
            return CP_ERR_INPUT;
        exchange->backend = question.exchange.backend = choice.chosen;
        if (exchange->phase == CP_DISPATCH)
            exchange->dtype = choice.options[choice.chosen].dtype;
    }
    if (cp_exchange_predict(question.fits, &s->comm, exchange, &s->prediction, err) != CP_OK)
        return CP_ERR_INPUT;
    return write_note(s, &question, err);
}

static cp_row_status next_row(void *context, cp_cell *cells, cp_error *err)
{
    state *s = context;
    const cp_row_status read = cp_exchange_next(&s->reader, &s->row, err);

    if (read != CP_ROW_OK)
        return read;
    if (answer(s, err) != CP_OK)
        return cp_fail_at(err, CP_ROW_BAD, "%s:%zu", cp_csv_file(s->reader.csv),
                          cp_csv_line(s->reader.csv));
    cells[0] = cp_cell_time(s->prediction.cost.us);
    cells[1] = cp_cell_time(s->prediction.low_us);
    cells[2] = cp_cell_time(s->prediction.high_us);
    cells[3] = cp_cell_text(cp_basis_name(s->prediction.basis));
    cells[4] = cp_cell_text(s->note.message);
    cells[5] = cp_cell_text(cp_exchange_backends[s->row.exchange.backend]);
    return CP_ROW_OK;
}

static cp_scored_row score_row(const void *context)
{
    const state *s = context;
    cp_scored_row row = {.predicted_us = s->prediction.cost.us, .measured_us = s->row.time_us};

    (void)snprintf(row.group, sizeof row.group, "%s%s",
                   cp_exchange_backends[s->row.exchange.backend],
                   s->comm.topology.domains > 1 ? ", network" : "");
    return row;
}

static cp_echo echo(const char *column)
{
    return cp_name_equal(column, "source") ? CP_ECHO_TEXT : CP_ECHO_AS_WRITTEN;
}

const cp_batch_kind cp_exchange_batch = {
    .state_size = sizeof(state),
    .open = open_rows,
    .next = next_row,
    .score = score_row,
    .group_title = "Backend",
    .close = close_rows,
    .columns = columns,
    .column_count = CP_COUNT(columns),
    .echo = echo,
    .trainers = true,
};
