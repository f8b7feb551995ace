/* `tactic moe --batch`: one row out for each row in, in constant memory. */
#include <stdlib.h>
#include <string.h>

#include "cli/commands/tactic/moe.h"
#include "model/moe/timings.h"

#define SITES 32 /* platforms that are kept loaded */

static const cp_column answer_columns[] = {
    {"chosen_backend", "Chosen"}, {"predicted_us", "Time"}, {"low_us", "Low"},
    {"high_us", "High"},          {"basis", "Basis"},       {"note", "Note"}};

#define ANSWERS CP_COUNT(answer_columns)

typedef struct {
    char name[PATH_MAX]; /* as the rows have it; empty until it has loaded */
    cp_platform *platform;
    cp_moe_fits fits;
} site;

typedef struct {
    const cli_args *args;
    const cp_policy *policy;
    cp_moe_reader reader;
    cp_moe_router router;
    site given; /* by -p */
    site sites[SITES];
    size_t loads;

    size_t echoes[CP_CSV_MAX_COLUMNS], echo_count;
    cp_column columns[CP_CSV_MAX_COLUMNS + ANSWERS];
    cp_cell cells[CP_CSV_MAX_COLUMNS + ANSWERS];
} batch;

static void close_site(site *s)
{
    cp_platform_free(s->platform);
    *s->name = '\0';
    s->platform = NULL;
}

static cp_status open_site(const cli_args *args, const char *name, site *s, cp_error *err)
{
    close_site(s);
    cp_status status = cli_load_platform(args, name, &s->platform, err);

    if (status == CP_OK)
        status = cp_moe_fits_load(s->platform, cli_text(args, "profile"), &s->fits, err);
    if (status == CP_OK)
        (void)snprintf(s->name, sizeof s->name, "%s", name);
    return status;
}

/* The platform of -p answers the rows that name none, or name it or one that it extends. */
static cp_status find_site(batch *b, const char *name, site **found, cp_error *err)
{
    *found = &b->given;
    if (b->given.platform && (!*name || cp_platform_answers_to(b->given.platform, name)))
        return CP_OK;
    if (!*name || strcmp(name, "-") == 0)
        return cp_fail(err, CP_ERR_INPUT, "expected a platform, in the row or by -p");
    for (*found = b->sites; *found < b->sites + SITES; ++*found)
        if (strcmp((*found)->name, name) == 0)
            return CP_OK;
    *found = &b->sites[b->loads++ % SITES];
    return open_site(b->args, name, *found, err);
}

static cp_status choose(batch *b, const cp_moe_row *row, cp_moe_choice *choice, cp_error *err)
{
    cp_policy policy = *b->policy;
    cp_moe_question question = {.policy = &policy, .kernel = row->kernel, .layer = row->layer};
    site *s = NULL;
    int last = 0;

    if (find_site(b, row->platform, &s, err) != CP_OK)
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
    question.hardware = &s->platform->hardware;
    question.fits = &s->fits;
    question.load = cp_moe_route(&b->router, &row->layer);
    return cp_moe_choose(&question, choice, err);
}

/* The note may lie in err. */
static cp_status answer(batch *b, const cp_moe_row *row, cp_cell *cells, cp_error *err)
{
    cp_moe_choice choice;

    if (choose(b, row, &choice, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "%s:%zu", cp_csv_file(b->reader.csv),
                          cp_csv_line(b->reader.csv));
    const cp_moe_option *option = &choice.options[choice.chosen];

    if (option->obstacle)
        cp_error_set(err, "not known to run: %s", option->obstacle);
    else
        cp_error_set(err, "%s",
                     option->excluded ? option->excluded->veto : option->prediction.caveat);
    cells[0] = cp_cell_text(cp_moe_backends[choice.chosen]);
    cells[1] = cp_cell_time(option->prediction.cost.us);
    cells[2] = cp_cell_time(option->prediction.low_us);
    cells[3] = cp_cell_time(option->prediction.high_us);
    cells[4] = cp_cell_text(cp_basis_name(option->prediction.basis));
    return CP_OK;
}

/* An earlier run's answers are replaced. */
static void start_list(batch *b, cp_output *out)
{
    for (size_t i = 0; i < cp_csv_column_count(b->reader.csv); i++) {
        const char *name = cp_csv_column_name(b->reader.csv, i);
        bool stale = false;

        for (size_t k = 0; k < ANSWERS; k++)
            stale |= cp_name_equal(name, answer_columns[k].key);
        if (!stale) {
            b->columns[b->echo_count] = (cp_column){name, name};
            b->echoes[b->echo_count++] = i;
        }
    }
    memcpy(b->columns + b->echo_count, answer_columns, sizeof answer_columns);
    cp_output_list(out, NULL, b->columns, b->echo_count + ANSWERS);
}

static void echo_row(batch *b)
{
    size_t version = cp_csv_find(b->reader.csv, "version");

    for (size_t i = 0; i < b->echo_count; i++) {
        const char *text = cp_csv_cell(b->reader.csv, b->echoes[i]);

        b->cells[i] = b->echoes[i] != version && cp_is_plain_number(text) ? cp_cell_numeral(text)
                                                                          : cp_cell_text(text);
    }
}

static cp_status answer_rows(batch *b, cp_output *out, cp_error *err)
{
    size_t rows = 0, bad_rows = 0;
    cp_error first = {""};

    start_list(b, out);
    for (; !cp_output_failed(out); rows++) {
        cp_cell *cells = b->cells + b->echo_count;
        cp_moe_row row;
        cp_row_status read = cp_moe_next(&b->reader, &row, err);

        if (read == CP_ROW_END)
            break;
        if (read == CP_ROW_FATAL)
            return CP_ERR_INPUT;
        memset(cells, 0, ANSWERS * sizeof *cells);
        if ((read != CP_ROW_OK || answer(b, &row, cells, err) != CP_OK) && bad_rows++ == 0)
            first = *err;
        cells[ANSWERS - 1] = cp_cell_text(err->message);
        echo_row(b);
        cp_output_row(out, b->cells);
    }
    if (bad_rows)
        return cp_fail(err, CP_ERR_INPUT, "%zu of %zu rows had no answer; the first: %s", bad_rows,
                       rows, first.message);
    return CP_OK;
}

cp_status cli_moe_batch(const cli_args *args, const cp_policy *policy, cp_error *err)
{
    batch *b = calloc(1, sizeof *b);
    cp_output *out = NULL;
    cp_status status = CP_OK;

    if (!b)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    b->args = args;
    b->policy = policy;
    if (cli_has(args, "platform"))
        status = open_site(args, cli_text(args, "platform"), &b->given, err);
    if (status == CP_OK)
        status = cp_moe_open(cli_text(args, "batch"), CP_READ_QUESTIONS, &b->reader, err);
    if (status == CP_OK) {
        status = cli_output_open(args, CP_FORMAT_CSV, &out, err);
        if (status == CP_OK)
            status = cli_output_close(out, answer_rows(b, out, err), err);
        cp_csv_close(b->reader.csv);
    }
    close_site(&b->given);
    for (size_t i = 0; i < SITES; i++)
        close_site(&b->sites[i]);
    free(b);
    return status;
}
