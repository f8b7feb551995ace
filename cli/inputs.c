#include "cli/inputs.h"

#include <stdio.h>
#include <string.h>

#include "cli/options.h"
#include "cli/print/answer.h"
#include "hwdb/logs/curves.h"
#include "model/nccl/version.h"

#define PREFIX "log-"

const cli_option cli_log_options[] = {
    {"collective", "NAME", "of the runs, where a log does not tell", 'c', false},
    {"nodes", "NODES", "that each communicator spanned, likewise", 'n', false},
    {"ranks", "RANKS", "in one communicator, likewise", 'r', false},
    {"groups", "N", "communicators that ran at once on those nodes, likewise", 0, false},
    {"algorithm", "NAME", "that was forced on the runs, as by NCCL_ALGO", 0, false},
    {"protocol", "NAME", "that was forced on them, as by NCCL_PROTO", 0, false},
    {"channels", "N", "that they were limited to, as by NCCL_MAX_NCHANNELS", 0, false},
    {0}};

const cli_option cli_prefixed_log_options[] = {
    {PREFIX "collective", "NAME", "of the runs in logs, where a log does not tell", 0, false},
    {PREFIX "nodes", "NODES", "that each of their communicators spanned, likewise", 0, false},
    {PREFIX "ranks", "RANKS", "in one of their communicators, likewise", 0, false},
    {PREFIX "groups", "N", "communicators that ran at once, likewise", 0, false},
    {PREFIX "algorithm", "NAME", "that was forced on the runs", 0, false},
    {PREFIX "protocol", "NAME", "that was forced on them", 0, false},
    {PREFIX "channels", "N", "that they were limited to", 0, false},
    {0}};

/* The rows of both tables. */
enum {
    COLLECTIVE,
    NODES,
    RANKS,
    GROUPS,
    ALGORITHM,
    PROTOCOL,
    CHANNELS
};

static const cli_option *table_of(const cli_args *args)
{
    for (size_t i = 0; i < CLI_MAX_OPTION_TABLES; i++)
        if (args->command->options[i] == cli_prefixed_log_options)
            return cli_prefixed_log_options;
    return cli_log_options;
}

/* The library's messages name the options without their prefix. */
static void rename_options(const cli_option *table, cp_error *message)
{
    const size_t prefix = strlen(PREFIX);

    if (table != cli_prefixed_log_options)
        return;
    for (char *at = message->message; (at = strstr(at, " --"));) {
        at += strlen(" --");
        if (strlen(message->message) + prefix >= sizeof message->message)
            return;
        memmove(at + prefix, at, strlen(at) + 1);
        for (size_t i = 0; i < prefix; i++)
            at[i] = PREFIX[i];
    }
}

static void warn(void *context, const char *message)
{
    cp_error renamed;

    cp_error_set(&renamed, "%s", message);
    rename_options(*(const cli_option **)context, &renamed);
    cli_warn("%s", renamed.message);
}

static cp_status read_options(const cli_args *args, const cli_option *table,
                              cp_log_options *options, cp_error *err)
{
    const struct {
        int row, least, most, *value;
    } counts[] = {{NODES, 1, CP_MAX_NODES, &options->nodes},
                  {RANKS, 1, 1 << 22, &options->ranks},
                  {GROUPS, 1, 64, &options->groups},
                  {CHANNELS, 0, CP_MAX_CHANNELS, &options->channels}};
    const char *collective = cli_text(args, table[COLLECTIVE].name);
    cp_query query = cp_query_best(CP_ALLREDUCE, 1);
    int version = 0;

    options->algorithm = cli_text(args, table[ALGORITHM].name);
    options->protocol = cli_text(args, table[PROTOCOL].name);
    options->library = cli_text(args, "library");
    options->collective_given = collective != NULL;

    cp_status status =
        cp_query_choose(options->algorithm, options->protocol, CP_PICK_DEFAULT, &query, err);
    if (status == CP_OK && collective)
        status = cli_blame(cp_parse_collective(collective, &options->collective, err),
                           table[COLLECTIVE].name, err);
    if (status == CP_OK && options->library)
        status = cli_blame(cp_nccl_parse_version(options->library, &version, err), "library", err);
    for (size_t i = 0; i < CP_COUNT(counts) && status == CP_OK; i++)
        status = cli_int(args, table[counts[i].row].name, counts[i].least, counts[i].most,
                         counts[i].value, err);
    return status;
}

cp_status cli_check_runs(const cp_logs *logs, size_t first, bool anything, cp_error *err)
{
    for (size_t i = first; i < logs->run_count; i++) {
        const cp_log_run *run = &logs->runs[i];

        if (run->state == CP_RUN_TIMED)
            continue;
        if (!anything && i + 1 == logs->run_count)
            return cp_fail(err, CP_ERR_INPUT, "%s:%zu: %s", run->file, run->line, run->problem);
        cli_warn("%s:%zu: %s", run->file, run->line, run->problem);
    }
    return CP_OK;
}

/* A row without a time is one that drop_marked() removes. */
static cp_status mark_stalls(cp_logs *logs, bool drop, cp_error *err)
{
    cp_curves curves;
    const cp_status status = cp_curves_find(&logs->rows, &curves, err);

    if (status != CP_OK)
        return status;
    for (const cp_curve_point *at = curves.points; at < curves.points + logs->rows.count; at++) {
        if (at->flag == CP_POINT_SOUND || !cp_logs_run_of(logs, at->row))
            continue;
        cli_warn("%s:%zu: %s at %s%s", at->row->file, at->row->line, cp_point_flag_name(at->flag),
                 cp_format_size(at->row->bytes).text, drop ? "; left out" : "");
        if (drop)
            logs->rows.rows[at->row - logs->rows.rows].time_us = 0;
    }
    cp_curves_free(&curves);
    return CP_OK;
}

static void drop_marked(cp_logs *logs)
{
    cp_measurement_set *set = &logs->rows;

    for (size_t i = set->count; i-- > 0;) {
        if (set->rows[i].time_us > 0)
            continue;
        memmove(&set->rows[i], &set->rows[i + 1], (--set->count - i) * sizeof *set->rows);
        for (cp_log_run *run = logs->runs; run < logs->runs + logs->run_count; run++) {
            if (run->first_row > i)
                run->first_row--;
            else if (run->first_row + run->row_count > i)
                run->row_count--;
        }
    }
}

cp_status cli_load_logs(const cli_args *args, const char *const *paths, size_t count,
                        const cp_platform *platform, cli_input_use use, cp_logs *logs,
                        cp_error *err)
{
    const cli_option *table = table_of(args);
    cp_log_options options = {.platform = platform, .warn = warn, .context = (void *)&table};
    cp_status status = read_options(args, table, &options, err);

    for (size_t i = 0; i < count && status == CP_OK; i++) {
        const size_t runs = logs->run_count;
        const size_t results = logs->rows.count + logs->link_count;

        status = cp_logs_load(paths[i], &options, logs, err);
        if (status != CP_OK)
            rename_options(table, err);
        else if (use != CLI_EVERY_RUN)
            status = cli_check_runs(logs, runs, logs->rows.count + logs->link_count > results, err);
    }
    for (const cli_option *option = table; status == CP_OK && option->name; option++)
        if (logs->run_count == 0 && cli_has(args, option->name))
            status =
                cp_fail(err, CP_ERR_INPUT, "--%s describes a log of collectives, and there is none",
                        option->name);
    if (status == CP_OK && logs->rows.passed_over)
        cli_warn("left out %s of the cuda backend's ring or default, which are not NCCL's",
                 cp_counted((int)logs->rows.passed_over, "row").text);
    if (status != CP_OK || use == CLI_EVERY_RUN || logs->run_count == 0)
        return status;
    status = mark_stalls(logs, use == CLI_TUNING_DATA, err);
    drop_marked(logs);
    return status;
}

void cli_ignore_link_tests(const cp_logs *logs)
{
    for (size_t i = 0; i < logs->link_count; i++)
        cli_warn("%s:%zu: left out a link test, which is for 'collplan calibrate'",
                 logs->links[i].file, logs->links[i].line);
}
