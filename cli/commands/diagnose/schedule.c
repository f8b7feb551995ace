#include "cli/commands/diagnose/schedule.h"

#include <stdlib.h>

#include "base/memstream.h"
#include "base/phrase.h"
#include "exec/diagnose/fleet/schedule.h"

const cli_option cli_schedule_options[] = {
    {"schedule", "NODES", "print rounds of runs that test so many nodes, and read no log", 0,
     false},
    {"group-size", "NODES", "schedule: the nodes of one run (default: 2)", 0, false},
    {"rounds", "N", "schedule: how many rounds (default: enough to find a node that is 10% slow)",
     0, false},
    {"script", "KIND", "schedule: print it as a job for slurm", 0, false},
    {0}};

bool cli_wants_schedule(const cli_args *args)
{
    for (const cli_option *option = cli_schedule_options; option->name; option++)
        if (cli_has(args, option->name))
            return true;
    return false;
}

static cp_status print_group(cp_output *out, const cp_rounds *schedule, int round, int group,
                             cp_error *err)
{
    cp_memstream nodes = {0};
    cp_status status = cp_memstream_open(&nodes, err);

    if (status != CP_OK)
        return status;
    for (int i = 0; i < schedule->group_size; i++)
        (void)fprintf(nodes.out, "%s%d", i ? " " : "", cp_rounds_group(schedule, round, group)[i]);
    status = cp_memstream_close(&nodes, CP_OK, err);
    if (status == CP_OK)
        cp_output_row(out, (const cp_cell[]){cp_cell_integer(round + 1), cp_cell_integer(group + 1),
                                             cp_cell_text(nodes.text)});
    free(nodes.text);
    return status;
}

static cp_status print_schedule(const cli_args *args, const cp_rounds *schedule, cp_error *err)
{
    static const cp_column columns[] = {{"round", "round"}, {"group", "group"}, {"nodes", "nodes"}};
    cp_output *out = NULL;
    cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);

    if (status != CP_OK)
        return status;
    cp_output_paragraph(
        out,
        "%s of %s. The nodes are numbered from 0, and the groups of a round can run "
        "at once. --script slurm writes a job that does so.",
        cp_counted(schedule->rounds, "round").text, cp_counted(schedule->groups, "group").text);
    cp_output_list(out, NULL, columns, CP_COUNT(columns));
    for (int i = 0; i < schedule->rounds * schedule->groups && status == CP_OK; i++)
        status = print_group(out, schedule, i / schedule->groups, i % schedule->groups, err);
    return cli_output_close(out, status, err);
}

static cp_status write_script(const cli_args *args, const cp_rounds *schedule, cp_error *err)
{
    const char *named = cli_text(args, "collective");
    cp_collective collective = CP_ALLREDUCE;
    cp_platform *platform = NULL;
    size_t scheduler = 0;

    if (cp_parse_name(cli_text(args, "script"), "scheduler",
                      &cp_scheduler_names[CP_SCHEDULER_SLURM], 1, &scheduler, err) != CP_OK)
        return cli_blame(CP_ERR_INPUT, "script", err);
    if (named && cp_parse_collective(named, &collective, err) != CP_OK)
        return cli_blame(CP_ERR_INPUT, "collective", err);
    if (cli_has(args, "format"))
        return cp_fail(err, CP_ERR_INPUT, "--script prints a script, so takes no --format");

    cp_status status = cli_load_platform(args, NULL, &platform, err);
    if (status == CP_OK && platform->hardware.scale_up.nodes > 1 &&
        schedule->nodes > platform->hardware.scale_up.nodes)
        cli_warn("groups that span racks cannot be compared with those that do not; schedule each "
                 "rack of %d nodes by itself",
                 platform->hardware.scale_up.nodes);
    if (status == CP_OK)
        status = cp_write_schedule_script(platform, schedule, collective, stdout, err);
    cp_platform_free(platform);
    return status;
}

static cp_status refuse_log_options(const cli_args *args, cp_error *err)
{
    static const char *const names[] = {"nodes",    "ranks",    "groups",   "algorithm",
                                        "protocol", "channels", "settings", "tolerance"};

    if (args->operand_count > 0)
        return cp_fail(err, CP_ERR_INPUT, "--schedule plans runs, so takes no log");
    for (size_t i = 0; i < CP_COUNT(names); i++)
        if (cli_has(args, names[i]))
            return cp_fail(err, CP_ERR_INPUT, "--%s is for logs, and --schedule reads none",
                           names[i]);
    return CP_OK;
}

cp_status cli_write_schedule(const cli_args *args, cp_error *err)
{
    int nodes = 0, group_size = 2, rounds = 0;
    cp_rounds schedule;

    if (cli_require(args, "schedule", err) || refuse_log_options(args, err) ||
        cli_int(args, "schedule", 2, CP_MAX_SCHEDULED_NODES, &nodes, err) ||
        cli_int(args, "group-size", 1, CP_MAX_SCHEDULED_NODES, &group_size, err) ||
        cli_int(args, "rounds", 1, CP_MAX_ROUNDS, &rounds, err))
        return CP_ERR_INPUT;

    cp_status status = cp_schedule_rounds(nodes, group_size, rounds, &schedule, err);
    if (status != CP_OK)
        return status;
    status = cli_has(args, "script") ? write_script(args, &schedule, err)
                                     : print_schedule(args, &schedule, err);
    free(schedule.places);
    return status;
}
