/* Predicting a file of all-reduce calls. A row that names no tactic gets its framework's default,
 * and comes out in the measurement format, which `calibrate` and `verify` read. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/answer.h"
#include "cli/tactic_allreduce.h"

#define MAX_FRAMEWORKS 8

typedef struct {
    const cli_args *args;
    cp_csv *csv;
    cp_output *out;
    bool scoring;

    cp_platform *platform; /* of the last row */
    cli_phrase platform_name;
    cp_framework *frameworks[MAX_FRAMEWORKS]; /* in the order of cp_frameworks, then that of none */

    cli_scored *scored;
    size_t count, capacity;
} batch;

static const char *cell(const batch *b, const char *column)
{
    return cp_csv_cell(b->csv, cp_csv_find(b->csv, column));
}

static cp_status blame(const batch *b, cp_status status, const char *column, cp_error *err)
{
    return status == CP_OK ? CP_OK
                           : cp_fail_at(err, status, "%s:%zu: %s", cp_csv_file(b->csv),
                                        cp_csv_line(b->csv), column);
}

static cp_status find_platform(batch *b, cp_error *err)
{
    const char *name = *cell(b, "platform") ? cell(b, "platform") : cli_text(b->args, "platform");

    if (!name)
        return cp_fail(err, CP_ERR_INPUT, "expected a platform, in this column or by -p");
    if (b->platform && strcmp(name, b->platform_name.text) == 0)
        return CP_OK;
    cp_platform_free(b->platform);
    b->platform = NULL;
    b->platform_name = cli_phrase_of("%s", name);
    return cli_load_platform(b->args, name, &b->platform, err);
}

static cp_status find_framework(batch *b, cp_tactic_query *query, cp_error *err)
{
    cp_job *job = &query->policy.job;
    int last = 0;
    size_t at = 0;

    if (cp_job_set_framework(job, cell(b, "framework"), err) ||
        (*cell(b, "version") &&
         cp_parse_version_span(cell(b, "version"), &job->framework_version, &last, err)))
        return CP_ERR_INPUT;
    while (cp_frameworks[at] && cp_frameworks[at] != job->framework)
        at++;

    cp_status status =
        b->frameworks[at] ? CP_OK : cp_framework_load(job->framework, &b->frameworks[at], err);
    query->framework = b->frameworks[at];
    return status;
}

static cp_status read_time(batch *b, double *us, cp_error *err)
{
    size_t column = cp_csv_find(b->csv, "time_us");

    *us = NAN;
    if (!b->scoring && !*cp_csv_cell(b->csv, column))
        return CP_OK;
    if (cp_csv_number(b->csv, column, us, err) != CP_OK)
        return CP_ERR_INPUT;
    if (*us <= 0)
        return blame(b, cp_fail(err, CP_ERR_INPUT, "expected a time above 0"), "time_us", err);
    return CP_OK;
}

/* Empty cells leave what the options say. */
static cp_status read_row(batch *b, cp_comm *comm, cp_tactic_query *query, cp_error *err)
{
    const char *tactic = cell(b, "tactic"), *fusion = cell(b, "fusion"),
               *launch = cell(b, "launch");
    int ranks = 0, nodes = 0;
    bool paced = false;
    bool bad =
        blame(b, find_platform(b, err), "platform", err) ||
        blame(b, find_framework(b, query, err), "framework", err) ||
        cp_csv_int(b->csv, cp_csv_find(b->csv, "ranks"), 2, INT_MAX, &ranks, err) ||
        (*cell(b, "nodes") &&
         cp_csv_int(b->csv, cp_csv_find(b->csv, "nodes"), 1, CP_MAX_NODES, &nodes, err)) ||
        cp_csv_size(b->csv, cp_csv_find(b->csv, "bytes"), &query->bytes, err) ||
        (*fusion && blame(b, cp_parse_fusion(fusion, &query->fusion, err), "fusion", err)) ||
        (*launch && blame(b, cp_parse_launch(launch, &query->graph, err), "launch", err)) ||
        (*tactic && blame(b, cp_parse_tactic(tactic, &query->tactic, err), "tactic", err)) ||
        blame(b, cli_tactic_comm(b->args, b->platform, nodes, ranks, comm, query, &paced, err),
              "ranks", err);

    if (bad)
        return CP_ERR_INPUT;
    if (!*tactic && !query->policy.job.framework)
        return blame(b,
                     cp_fail(err, CP_ERR_INPUT,
                             "expected a tactic, or a framework to choose one, in this column or "
                             "by --framework"),
                     "framework", err);
    if (query->bytes == 0)
        return blame(b, cp_fail(err, CP_ERR_INPUT, "expected at least 1 byte, got 0"), "bytes",
                     err);

    /* A tactic that a row names did run, so its token count is left unknown. */
    double tokens = ceil((double)query->bytes / query->hidden / (double)cli_element_bytes(query));
    query->forced = *tactic;
    query->tokens = query->forced ? 0 : (int)cp_min(tokens, INT_MAX);
    return CP_OK;
}

static cp_status keep(batch *b, const cp_tactic_query *query, double predicted_us, double us,
                      cp_error *err)
{
    const char *framework = query->policy.job.framework;

    if (b->count == CP_MAX_MEASUREMENTS)
        return cp_fail(err, CP_ERR_INPUT, "at most %d rows can be scored", CP_MAX_MEASUREMENTS);
    if (b->count == b->capacity) {
        size_t capacity = 2 * b->capacity + 256;
        cli_scored *grown = realloc(b->scored, capacity * sizeof *grown);

        if (!grown)
            return cp_fail(err, CP_ERR_FAILED, "out of memory");
        b->scored = grown;
        b->capacity = capacity;
    }

    cli_scored *row = &b->scored[b->count++];
    *row = (cli_scored){.predicted_us = predicted_us, .measured_us = us};
    (void)snprintf(row->group, sizeof row->group, "%s %s", framework ? framework : "any",
                   query->graph ? "graph" : "eager");
    if (query->forced)
        (void)snprintf(row->point, sizeof row->point, "%s %d %d %s %llu", b->platform->name,
                       query->comm->topology.shape.nodes, query->comm->topology.shape.ranks,
                       cp_fusion_name(query->fusion), (unsigned long long)query->bytes);
    return CP_OK;
}

static cp_status answer_row(batch *b, cp_tactic_query query, cp_error *err)
{
    cp_comm comm;
    cp_tactic_choice choice;
    double us = NAN;

    if (read_row(b, &comm, &query, err) || read_time(b, &us, err) ||
        blame(b, cp_tactic_choose(&query, &choice, err), "tactic", err))
        return CP_ERR_INPUT;

    cp_tactic tactic = query.forced ? query.tactic : choice.usual;
    if (b->scoring)
        return keep(b, &query, cp_tactic_time(&choice.options[tactic]), us, err);

    cp_text library = cli_tactic_library(&query);
    cp_field fields[CLI_QUESTION_COLUMNS + CLI_ANSWER_COLUMNS + 4];
    size_t count = cli_tactic_fields(&query, cp_tactic_name(tactic), tactic,
                                     &choice.options[tactic], library.text, NULL, fields);

    /* The profile that the row belongs in, which the platform may not have yet. */
    cp_text profile = cp_launch_profile_name(query.policy.job.framework, query.graph);
    if (!cli_has(b->args, "profile"))
        fields[CLI_QUESTION_COLUMNS - 1].cell = cp_cell_text(profile.text);
    fields[count++] = (cp_field){{"fusion", NULL}, cp_cell_text(cp_fusion_name(query.fusion))};
    fields[count++] = (cp_field){{"launch", NULL}, cp_cell_text(query.graph ? "graph" : "eager")};
    fields[count++] = (cp_field){{"time_us", NULL}, cp_cell_time(us)};
    fields[count++] = (cp_field){{"source", NULL}, cp_cell_text(cell(b, "source"))};
    for (size_t i = 0; i < count; i++)
        fields[i].column.title = fields[i].column.key;
    cp_output_fields(b->out, NULL, fields, count);
    return CP_OK;
}

static cp_status answer_rows(batch *b, cp_tactic_query query, cp_error *err)
{
    cp_status status = CP_OK;
    cp_row_status read = CP_ROW_OK;
    size_t rows = 0;

    query.policy.rules = NULL; /* a row says what ran, and rules say what should */
    while (status == CP_OK && !cp_output_failed(b->out) &&
           (read = cp_csv_next(b->csv, err)) != CP_ROW_END) {
        status = read == CP_ROW_OK ? answer_row(b, query, err) : CP_ERR_INPUT;
        rows++;
    }
    if (rows == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s: expected rows below the header",
                       cp_csv_file(b->csv));
    return status == CP_OK && b->scoring ? cli_print_score(b->out, b->scored, b->count, err)
                                         : status;
}

cp_status cli_tactic_batch(const cli_args *args, const cp_tactic_query *query, cp_error *err)
{
    static const char *const required[] = {"ranks", "bytes", "time_us"};
    batch b = {.args = args, .scoring = cli_has(args, "score")};
    cp_status status =
        cp_csv_open(cli_text(args, "batch"), required, b.scoring ? 3 : 2, &b.csv, err);

    if (status != CP_OK)
        return status;
    status = cli_output_open(args, b.scoring ? CP_FORMAT_TABLE : CP_FORMAT_CSV, &b.out, err);
    if (status == CP_OK)
        status = cli_output_close(b.out, answer_rows(&b, *query, err), err);
    for (size_t i = 0; i < MAX_FRAMEWORKS; i++)
        cp_framework_free(b.frameworks[i]);
    free(b.scored);
    cp_platform_free(b.platform);
    cp_csv_close(b.csv);
    return status;
}
