#include "cli/commands/tactic/rows.h"

#include <math.h>
#include <string.h>

static const char *cell(const cli_tactic_rows *rows, const char *column)
{
    return cp_csv_cell(rows->csv, cp_csv_find(rows->csv, column));
}

static cp_status blame(const cli_tactic_rows *rows, cp_status status, const char *column,
                       cp_error *err)
{
    return status == CP_OK ? CP_OK
                           : cp_fail_at(err, status, "%s:%zu: %s", cp_csv_file(rows->csv),
                                        cp_csv_line(rows->csv), column);
}

static cp_status find_platform(cli_tactic_rows *rows, cp_error *err)
{
    const char *name =
        *cell(rows, "platform") ? cell(rows, "platform") : cli_text(rows->args, "platform");

    if (!name)
        return cp_fail(err, CP_ERR_INPUT, "expected a platform, in this column or by -p");
    if (rows->platform && strcmp(name, rows->platform_name.text) == 0)
        return CP_OK;
    cp_platform_free(rows->platform);
    rows->platform = NULL;
    rows->platform_name = cp_phrase_of("%s", name);
    return cli_load_platform(rows->args, name, &rows->platform, err);
}

static cp_status find_framework(cli_tactic_rows *rows, cp_tactic_query *query, cp_error *err)
{
    const char *library = cell(rows, "library");
    cp_job *job = &query->policy.job;
    int last = 0;
    size_t at = 0;

    if ((cp_framework_of(library) && cp_job_set_framework(job, library, err)) ||
        cp_job_set_framework(job, cell(rows, "framework"), err) ||
        (*cell(rows, "version") &&
         cp_parse_version_span(cell(rows, "version"), &job->framework_version, &last, err)))
        return CP_ERR_INPUT;
    while (cp_frameworks[at] && cp_frameworks[at] != job->framework)
        at++;

    cp_status status = rows->frameworks[at]
                           ? CP_OK
                           : cp_framework_load(job->framework, &rows->frameworks[at], err);
    query->framework = rows->frameworks[at];
    return status;
}

static const char *tactic_cell(const cli_tactic_rows *rows)
{
    return *cell(rows, "tactic") ? cell(rows, "tactic") : cell(rows, "algorithm");
}

/* In the measurement format, which names a framework in `library`, no algorithm means the best. */
static bool asks_for_best(const cli_tactic_rows *rows)
{
    const char *tactic = tactic_cell(rows);

    return cp_name_equal(tactic, "best") || cp_name_equal(tactic, "auto") ||
           (!*tactic && !*cell(rows, "framework") && cp_framework_of(cell(rows, "library")));
}

static cp_status read_row(cli_tactic_rows *rows, cp_tactic_query *query, cp_error *err)
{
    const char *tactic = tactic_cell(rows), *fusion = cell(rows, "fusion"),
               *launch = cell(rows, "launch");
    int ranks = 0, nodes = 0;
    bool paced = false, best = asks_for_best(rows);

    query->forced = *tactic && !best && !cp_name_equal(tactic, "default");

    bool bad =
        blame(rows, find_platform(rows, err), "platform", err) ||
        blame(rows, find_framework(rows, query, err), "framework", err) ||
        cp_csv_int(rows->csv, cp_csv_find(rows->csv, "ranks"), 2, INT_MAX, &ranks, err) ||
        (*cell(rows, "nodes") &&
         cp_csv_int(rows->csv, cp_csv_find(rows->csv, "nodes"), 1, CP_MAX_NODES, &nodes, err)) ||
        cp_csv_size(rows->csv, cp_csv_find(rows->csv, "bytes"), &query->bytes, err) ||
        (*fusion && blame(rows, cp_parse_fusion(fusion, &query->fusion, err), "fusion", err)) ||
        (*launch && blame(rows, cp_parse_launch(launch, &query->graph, err), "launch", err)) ||
        (query->forced &&
         blame(rows, cp_parse_tactic(tactic, &query->tactic, err), "tactic", err)) ||
        blame(rows,
              cli_tactic_comm(rows->args, rows->platform, nodes, ranks, &rows->comm, query, &paced,
                              err),
              "ranks", err);

    if (bad)
        return CP_ERR_INPUT;
    if (!query->forced && !best && !query->policy.job.framework)
        return blame(rows,
                     cp_fail(err, CP_ERR_INPUT,
                             "expected a tactic, or a framework to choose one, in this column or "
                             "by --framework"),
                     "framework", err);
    if (query->bytes == 0)
        return blame(rows, cp_fail(err, CP_ERR_INPUT, "expected at least 1 byte, got 0"), "bytes",
                     err);

    /* A tactic that a row names did run, so its token count is left unknown. */
    double tokens =
        ceil((double)query->bytes / query->hidden / (double)cp_tactic_element_bytes(query));
    if (!best)
        query->policy.rules = NULL; /* the row says what ran, and rules say what should */
    query->tokens = query->forced ? 0 : (int)cp_min(tokens, INT_MAX);
    return CP_OK;
}

cp_status cli_tactic_row(cli_tactic_rows *rows, cp_tactic_query *query, cp_tactic_choice *choice,
                         cp_tactic *tactic, cp_error *err)
{
    if (read_row(rows, query, err) ||
        blame(rows, cp_tactic_choose(query, choice, err), "tactic", err))
        return CP_ERR_INPUT;
    *tactic = query->forced || asks_for_best(rows) ? choice->chosen : choice->usual;
    return CP_OK;
}

void cli_tactic_rows_free(cli_tactic_rows *rows)
{
    for (size_t i = 0; i < CLI_MAX_FRAMEWORKS; i++)
        cp_framework_free(rows->frameworks[i]);
    cp_platform_free(rows->platform);
}
