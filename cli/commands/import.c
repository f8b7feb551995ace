/* `collplan import`: logs as measurement CSV. */
#include "cli/inputs.h"
#include "cli/options.h"

static const cli_option options[] = {
    {"library", "VERSION", "such as nccl-2.30.7, where a log does not tell", 0, false}, {0}};

/* Writes a profile that pandas saved as "2025.0" as the platform spells it. Any other name is kept,
 * since it may be that of a profile which calibrate is to make. platform may be NULL. */
static const char *profile_name(const cp_platform *platform, const char *name)
{
    const cp_profile *profile = NULL;
    cp_error unused;

    if (platform && name[cp_label_length(name)] &&
        cp_platform_profile(platform, name, &profile, &unused) == CP_OK)
        return profile->name;
    return name;
}

static void print_measurement(cp_output *out, const cp_platform *platform,
                              const cp_measurement *row, bool with_settings)
{
    const cp_field fields[] = {
        {{"platform", "platform"}, cp_cell_text(row->platform)},
        {{"nodes", "nodes"}, cp_cell_integer(row->nodes)},
        {{"ranks", "ranks"}, cp_cell_integer(row->ranks)},
        {{"groups", "groups"}, cp_cell_integer(row->groups)},
        {{"collective", "collective"}, cp_cell_text(cp_collective_name(row->collective))},
        {{"algorithm", "algorithm"}, cp_cell_text(row->algorithm)},
        {{"protocol", "protocol"}, cp_cell_text(row->protocol)},
        {{"channels", "channels"}, cp_cell_integer(row->channels)},
        {{"bytes", "size"}, cp_cell_size(row->bytes)},
        {{"time_us", "time"}, cp_cell_time(row->time_us)},
        {{"library", "library"}, cp_cell_text(row->library)},
        {{"profile", "profile"}, cp_cell_text(profile_name(platform, row->profile))},
        {{"source", "source"}, cp_cell_text(row->source)},
        {{"settings", "settings"}, cp_cell_text(row->settings)},
    };

    cp_output_fields(out, NULL, fields, CP_COUNT(fields) - !with_settings);
}

static void print_link_test(cp_output *out, const cp_link_test *test)
{
    for (const cp_link_point *point = test->points; point < test->points + test->count; point++) {
        const cp_field fields[] = {
            {{"test", "test"}, cp_cell_text(cp_link_test_kind_name(test->kind))},
            {{"bytes", "size"}, cp_cell_size(point->bytes)},
            {{"time_us", "time"}, cp_cell_time(point->us)},
            {{"gb_per_s", "rate, one way"}, cp_cell_rate((double)point->bytes / point->us)},
            {{"source", "source"}, cp_cell_text(test->file)},
        };

        cp_output_fields(out, NULL, fields, CP_COUNT(fields));
    }
}

static cp_status print(const cli_args *args, const cp_platform *platform, const cp_logs *logs,
                       cp_error *err)
{
    bool with_settings = false;
    cp_output *out = NULL;
    const cp_status status = cli_output_open(args, CP_FORMAT_CSV, &out, err);

    if (status != CP_OK)
        return status;
    if (logs->rows.count > 0)
        cp_ignore_link_tests(logs, &cli_warnings);
    for (size_t i = 0; i < logs->rows.count; i++)
        with_settings |= *logs->rows.rows[i].settings != '\0';
    for (size_t i = 0; i < logs->rows.count; i++)
        print_measurement(out, platform, &logs->rows.rows[i], with_settings);
    for (size_t i = 0; logs->rows.count == 0 && i < logs->link_count; i++)
        print_link_test(out, &logs->links[i]);
    return cp_output_close(out, err);
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cp_platform *platform = NULL;
    cp_logs logs = {0};
    cp_status status =
        cli_has(args, "platform") ? cli_load_platform(args, NULL, &platform, err) : CP_OK;

    if (status == CP_OK)
        status = cli_load_logs(args, platform, CP_SCREEN_WARN, &logs, err);
    if (status == CP_OK)
        status = print(args, platform, &logs, err);
    cp_logs_free(&logs);
    cp_platform_free(platform);
    return status;
}

const cli_command cmd_import = {
    .name = "import",
    .summary = "turn logs of nccl-tests or nccom-test into measurement CSV",
    .usage = "LOG... [-p P] [OPTION...]",
    .details =
        "A log may have prefixes, NCCL's debug lines and several runs, or be nccl-tests' JSON.\n"
        "What is assumed or left out is said on standard error. Link tests (OSU, fabtests) are\n"
        "printed in columns of their own. calibrate, verify and diagnose read logs directly.",
    .example = "collplan import -p p5 all_reduce.log > measured.csv",
    .options = {cli_platform_options, cli_log_options, options, cli_set_options,
                cli_format_options},
    .min_operands = 1,
    .max_operands = CLI_MANY,
    .run = run,
};
