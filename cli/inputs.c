#include "cli/inputs.h"

#include "cli/options.h"
#include "hwdb/logs/screen.h"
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

/* Both tables have their rows in this order. */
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

#define FLAGS(prefix)                                                                              \
    {                                                                                              \
        .platform = "-p", .collective = prefix "collective", .nodes = prefix "nodes",              \
        .ranks = prefix "ranks", .groups = prefix "groups", .algorithm = prefix "algorithm",       \
        .protocol = prefix "protocol"                                                              \
    }

static const cp_log_option_names flags = FLAGS("--"), prefixed_flags = FLAGS("--" PREFIX);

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
    return cp_logs_check_runs(logs, first, anything, &cli_warnings, err);
}

cp_status cli_load_logs(const cli_args *args, const char *const *paths, size_t count,
                        const cp_platform *platform, cli_input_use use, cp_logs *logs,
                        cp_error *err)
{
    static const cp_screening screenings[] = {[CLI_EVERY_RUN] = CP_SCREEN_NOTHING,
                                              [CLI_MEASUREMENTS] = CP_SCREEN_WARN,
                                              [CLI_TUNING_DATA] = CP_SCREEN_DROP};
    const cli_option *table = table_of(args);
    cp_log_options options = {.platform = platform,
                              .names = table == cli_log_options ? flags : prefixed_flags,
                              .warnings = cli_warnings};
    cp_status status = read_options(args, table, &options, err);

    if (status == CP_OK)
        status = cp_logs_load_files(paths, count, &options, screenings[use], logs, err);
    for (const cli_option *option = table; status == CP_OK && option->name; option++)
        if (logs->run_count == 0 && cli_has(args, option->name))
            status =
                cp_fail(err, CP_ERR_INPUT, "--%s describes a log of collectives, and there is none",
                        option->name);
    return status == CP_OK ? cp_logs_screen_rows(logs, screenings[use], &cli_warnings, err)
                           : status;
}

void cli_ignore_link_tests(const cp_logs *logs)
{
    for (size_t i = 0; i < logs->link_count; i++)
        cli_warn("%s:%zu: left out a link test, which is for 'collplan calibrate'",
                 logs->links[i].file, logs->links[i].line);
}
