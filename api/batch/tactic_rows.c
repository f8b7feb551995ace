#include "api/batch/tactic_rows.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "api/tactic.h"

static const char *cell(const cp_tactic_rows *rows, const char *column)
{
    return cp_csv_cell(rows->csv, cp_csv_find(rows->csv, column));
}

static cp_status blame(const cp_tactic_rows *rows, cp_status status, const char *column,
                       cp_error *err)
{
    return status == CP_OK ? CP_OK
                           : cp_fail_at(err, status, "%s:%zu: %s", cp_csv_file(rows->csv),
                                        cp_csv_line(rows->csv), column);
}

static cp_status find_platform(cp_tactic_rows *rows, cp_error *err)
{
    const char *own = cell(rows, "platform");
    const char *name = *own ? own : cp_option_text(rows->options, "platform");

    if (!name || strcmp(own, "-") == 0)
        return cp_fail(err, CP_ERR_INPUT, "expected a platform, in this column or by %s",
                       rows->options->style->platform);
    return cp_lease_take(&rows->lease, name, err);
}

/* A row's profile beats the option's. One that is named after a framework and a launch says no more
 * than those do, and the platform need not have it yet. */
static cp_status find_profile(const cp_tactic_rows *rows, const char **name, cp_error *err)
{
    const char *own = cell(rows, "profile");
    const cp_profile *profile = NULL;

    *name = cp_option_text(rows->options, "profile");
    if (!*own || cp_launch_profile_index(own) >= 0)
        return CP_OK;
    *name = own;
    return cp_platform_profile(rows->lease.platform, own, &profile, err);
}

static cp_status find_framework(cp_tactic_rows *rows, cp_tactic_query *query, cp_error *err)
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

static const char *tactic_cell(const cp_tactic_rows *rows)
{
    return *cell(rows, "tactic") ? cell(rows, "tactic") : cell(rows, "algorithm");
}

/* In the measurement format, which names a framework in `library`, no algorithm means the best. */
static bool asks_for_best(const cp_tactic_rows *rows)
{
    const char *tactic = tactic_cell(rows);

    return cp_name_equal(tactic, "best") || cp_name_equal(tactic, "auto") ||
           (!*tactic && !*cell(rows, "framework") && cp_framework_of(cell(rows, "library")));
}

/* The tactic nccl is stock NCCL's own pick, so it cannot stand for a run that was forced. */
static cp_status refuse_forced_nccl(const cp_tactic_rows *rows, cp_error *err)
{
    for (size_t i = 0; i < cp_csv_column_count(rows->csv); i++) {
        if (rows->aliases[i] && *cp_csv_cell(rows->csv, i)) {
            cp_error_set(err,
                         "a tactic is priced with NCCL left to itself; give the tactic that ran "
                         "in a column 'tactic', and time a forced NCCL as a plain all-reduce");
            return cp_csv_fail_at(rows->csv, i, err);
        }
    }
    return CP_OK;
}

/* A run's rows have their fusion in their settings, which then also tell the launch. */
static cp_status read_fused_run(const cp_tactic_rows *rows, cp_tactic_query *query, cp_error *err)
{
    const char *text = cell(rows, "settings");
    cp_run_settings settings = {0};
    cp_status status =
        strstr(text, "fusion=") ? cp_run_settings_parse(text, &settings, err) : CP_OK;

    if (settings.fused) {
        query->fusion = CP_FUSION_RMSNORM;
        query->graph = settings.graph;
        query->hidden = settings.hidden ? settings.hidden : query->hidden;
    }
    return status;
}

static cp_status read_row(cp_tactic_rows *rows, cp_tactic_answer *answer, cp_error *err)
{
    const char *tactic = tactic_cell(rows), *fusion = cell(rows, "fusion"),
               *launch = cell(rows, "launch");
    const char *profile = NULL;
    cp_tactic_query *query = &answer->query;
    int ranks = 0, nodes = 0;
    bool paced = false, best = asks_for_best(rows);

    query->forced = *tactic && !best && !cp_name_equal(tactic, "default");

    bool bad =
        blame(rows, find_platform(rows, err), "platform", err) ||
        blame(rows, find_profile(rows, &profile, err), "profile", err) ||
        blame(rows, find_framework(rows, query, err), "framework", err) ||
        cp_csv_int(rows->csv, cp_csv_find(rows->csv, "ranks"), 2, INT_MAX, &ranks, err) ||
        (*cell(rows, "nodes") &&
         cp_csv_int(rows->csv, cp_csv_find(rows->csv, "nodes"), 1, CP_MAX_NODES, &nodes, err)) ||
        cp_csv_size(rows->csv, cp_csv_find(rows->csv, "bytes"), &query->bytes, err) ||
        blame(rows, read_fused_run(rows, query, err), "settings", err) ||
        (*fusion && blame(rows, cp_parse_fusion(fusion, &query->fusion, err), "fusion", err)) ||
        (*launch && blame(rows, cp_parse_launch(launch, &query->graph, err), "launch", err)) ||
        (query->forced &&
         blame(rows, cp_parse_tactic(tactic, &query->tactic, err), "tactic", err)) ||
        blame(rows,
              cp_read_tactic_comm(rows->options, rows->lease.platform, profile, nodes, ranks,
                                  &rows->comm, query, &paced, err),
              "ranks", err);

    if (bad)
        return CP_ERR_INPUT;
    answer->profile_named = profile != NULL;
    if ((!query->forced || query->tactic == CP_TACTIC_NCCL) &&
        refuse_forced_nccl(rows, err) != CP_OK)
        return CP_ERR_INPUT;
    if (!query->forced && !best && !query->policy.job.framework)
        return blame(rows,
                     cp_fail(err, CP_ERR_INPUT,
                             "expected a tactic, or a framework to choose one, in this column or "
                             "by %s",
                             cp_option_name(rows->options, "framework").text),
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

cp_status cp_tactic_rows_answer(cp_tactic_rows *rows, cp_tactic_answer *answer, cp_error *err)
{
    cp_tactic_choice choice;

    answer->query = rows->base;
    if (read_row(rows, answer, err) ||
        blame(rows, cp_tactic_choose(&answer->query, &choice, err), "tactic", err))
        return CP_ERR_INPUT;
    answer->tactic = answer->query.forced || asks_for_best(rows) ? choice.chosen : choice.usual;
    answer->option = choice.options[answer->tactic];
    return CP_OK;
}

cp_status cp_tactic_rows_open(const cp_batch_request *request, cp_tactic_rows *rows, cp_error *err)
{
    rows->options = request->options;
    rows->base =
        (cp_tactic_query){.policy = *request->policy, .hidden = CP_DEFAULT_HIDDEN, .graph = true};
    if (!rows->base.policy.job.dtype)
        rows->base.policy.job.dtype = cp_dtype_names[CP_BF16];
    return cp_lease_open(request->context, request->options, CP_PLATFORM_ALONE, &rows->lease, err);
}

void cp_tactic_rows_start(cp_tactic_rows *rows, cp_csv *csv)
{
    rows->csv = csv;
    for (size_t i = 0; i < cp_csv_column_count(csv); i++)
        rows->aliases[i] = cp_is_column_alias(cp_csv_column_name(csv, i));
}

void cp_tactic_rows_close(cp_tactic_rows *rows)
{
    for (size_t i = 0; i < CP_MAX_FRAMEWORKS; i++)
        cp_framework_free(rows->frameworks[i]);
    cp_lease_close(&rows->lease);
}
