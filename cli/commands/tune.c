/* `collplan tune`: chooses the runs that a job needs, and turns their times into settings. */
#include <stdlib.h>

#include "cli/options.h"
#include "policy/tune/runs.h"

static void print_runs(cp_output *out, const cp_platform *platform, const cp_planned_runs *runs)
{
    for (const cp_planned_run *run = runs->items; run < runs->items + runs->count; run++) {
        const cp_field fields[] = {
            {{"platform", NULL}, cp_cell_text(platform->name)},
            {{"nodes", "Nodes"}, cp_cell_integer(run->shape.nodes)},
            {{"ranks", "Ranks"}, cp_cell_integer(run->shape.ranks)},
            {{"groups", "Groups"}, cp_cell_integer(run->shape.groups)},
            {{"collective", "Collective"}, cp_cell_text(cp_collective_name(run->collective))},
            {{"algorithm", "Algorithm"}, cp_cell_text(run->algorithm)},
            {{"protocol", "Protocol"}, cp_cell_text(run->protocol)},
            {{"channels", "Channels"}, cp_cell_integer(run->channels)},
            {{"bytes", "Size"}, cp_cell_size(run->bytes)},
            {{"settings", "Settings"}, cp_cell_text(run->settings.text)},
            {{"cluster_us", "Cluster time"}, cp_cell_time(run->cluster_us)},
        };

        cp_output_fields(out, NULL, fields, CP_COUNT(fields));
    }
}

/* Writes the runs to standard output, in the form that the options ask for. */
static cp_status write_runs(const cli_args *args, const cp_platform *platform,
                            const cp_planned_runs *runs, cp_error *err)
{
    cp_output *out = NULL;
    const cp_status status = cli_output_open(args, CP_FORMAT_CSV, &out, err);

    if (status != CP_OK)
        return status;
    print_runs(out, platform, runs);
    return cli_output_close(out, CP_OK, err);
}

static cp_status run(const cli_args *args, cp_error *err)
{
    const char *name = cli_text(args, "collective");
    cp_collective collective = CP_ALLREDUCE;
    cp_platform *platform = NULL;
    cp_planned_runs runs = {0};
    cp_comm job;
    int most = 0;
    cp_status status = cli_require(args, "next", err);

    if (status == CP_OK)
        status = cli_int(args, "next", 1, 1000, &most, err);
    if (status == CP_OK && name)
        status = cli_blame(cp_parse_collective(name, &collective, err), "collective", err);
    if (status == CP_OK)
        status = cli_load_platform(args, NULL, &platform, err);
    if (status == CP_OK)
        status = cp_read_comm(&args->options, platform, &job, err);
    if (status == CP_OK)
        status = cp_plan_runs(&job, collective, (size_t)most, &runs, err);
    if (status == CP_OK)
        status = write_runs(args, platform, &runs, err);
    free(runs.items);
    cp_platform_free(platform);
    return status;
}

static const cli_option options[] = {
    {"collective", "NAME", "tune this one at every size (default: allreduce)", 'c', false},
    {"next", "RUNS", "print at most so many runs to make next", 0, false},
    {0}};

const cli_command cmd_tune = {
    .name = "tune",
    .summary = "choose the runs that a job needs, and turn their times into settings to deploy",
    .usage = "-p P -n NODES [-c COLLECTIVE] --next RUNS",
    .example = "collplan tune -p p5en -n 16 -c allgather --next 20",
    .options = {CLI_CLUSTER_OPTIONS, options, cli_format_options},
    .run = run,
};
