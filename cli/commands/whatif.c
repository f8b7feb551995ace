/* `collplan whatif`: what a change of hardware is worth. This file reads the question. */
#include <stdlib.h>
#include <string.h>

#include "cli/commands/whatif/whatif.h"

static const cli_option side_options[] = {
    {"against", "Q", "the platform of the second side (default: that of -p)", 0, false},
    {"against-profile", "NAME", "the second side's calibration", 0, false},
    {"set", "KEY=VALUE", "change a key on the second side only; may be repeated", 0, true},
    {0}};

static const cli_option subject_options[] = {
    {"min-size", "SIZE", "the smallest size to compare (default: 1 KiB)", 'b', false},
    {"max-size", "SIZE", "the largest (default: 16 GiB)", 'e', false},
    {"workload", "W", "time a step of a shipped workload, a YAML file or an NCCL log", 0, false},
    {"layout", "LIST", "replace the workload's layout: tp=8,pp=4,ep=1,sharding=fsdp", 0, false},
    {"steps", "N", "how many steps the log covers (default: 1)", 0, false},
    {0}};

static const cli_option mode_options[] = {
    {"sweep", "KEY=A,B,C", "try each value of a key, or of nodes; may be given twice", 0, true},
    {"sensitivity", NULL, "rank the hardware figures by their effect", 0, false},
    {"goal", "[KEY=]TIME", "the least value of a figure that reaches this time", 0, false},
    {"rank-layouts", NULL, "rank the workload's valid layouts by communication time", 0, false},
    {0}};

static cp_status check_combination(const cli_args *args, cp_error *err)
{
    /* Each option, then those that cannot go with it. */
    static const char *const clashes[][9] = {
        {"workload", "collective", "size", "min-size", "max-size", "ranks", "groups"},
        {"size", "min-size", "max-size"},
        {"sweep", "sensitivity", "goal", "rank-layouts", "min-size", "max-size"},
        {"sensitivity", "goal", "rank-layouts", "min-size", "max-size"},
        {"rank-layouts", "goal", "layout"},
    };
    static const char *const of_workload[] = {"layout", "steps", "rank-layouts"};

    for (size_t i = 0; i < CP_COUNT(clashes); i++)
        for (const char *const *other = clashes[i] + 1; *other; other++)
            if (cli_has(args, clashes[i][0]) && cli_has(args, *other))
                return cp_fail(err, CP_ERR_INPUT, "--%s cannot go with --%s", *other,
                               clashes[i][0]);
    for (size_t i = 0; i < CP_COUNT(of_workload); i++)
        if (cli_has(args, of_workload[i]) && !cli_has(args, "workload"))
            return cp_fail(err, CP_ERR_INPUT, "--%s needs --workload", of_workload[i]);
    if (cli_has(args, "goal") && !cli_has(args, "workload") && !cli_has(args, "size"))
        return cp_fail(err, CP_ERR_INPUT, "--goal needs something to time: -s SIZE or --workload");
    return cli_require(args, "platform", err);
}

static cp_status load_platforms(cli_whatif *w, cp_error *err)
{
    const cli_args *args = w->args;
    cp_status status =
        cp_platform_open(cli_text(args, "platform"), (cp_overrides){.origin = CLI_SET},
                         cp_model_schema(), &w->platforms[CP_BEFORE], err);
    const char **changes = (const char **)calloc(args->setting_count + 1, sizeof *changes);
    size_t count = 0;

    if (!changes)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    for (; (changes[count] = cli_text_at(args, "set", count)); count++)
        if (status == CP_OK && strncmp(changes[count], "nodes=", strlen("nodes=")) == 0)
            status =
                cp_fail(err, CP_ERR_INPUT,
                        "--set changes the hardware; compare node counts with --sweep nodes=A,B");
    if (status == CP_OK && cli_has(args, "against"))
        status =
            cp_platform_open(cli_text(args, "against"), (cp_overrides){changes, count, CLI_SET},
                             cp_model_schema(), &w->platforms[CP_AFTER], err);
    else if (status == CP_OK)
        status = cp_platform_vary(w->platforms[CP_BEFORE], (cp_overrides){changes, count, CLI_SET},
                                  &w->platforms[CP_AFTER], err);
    free((void *)changes);
    w->two_sided = count || cli_has(args, "against") || cli_has(args, "against-profile");
    return status;
}

/* Sets *nodes if an axis is of node counts. */
static cp_status read_axes(cli_whatif *w, int *nodes, cp_error *err)
{
    for (const char *text = NULL; (text = cli_text_at(w->args, "sweep", w->axis_count));) {
        if (w->axis_count == CP_MAX_AXES)
            return cp_fail(err, CP_ERR_INPUT, "expected one or two keys");

        cp_sweep_axis *axis = &w->axes[w->axis_count++];
        if (cp_sweep_axis_parse(text, w->platforms[CP_AFTER], axis, err) != CP_OK)
            return CP_ERR_INPUT;
        if (axis != w->axes && strcmp(axis->key, w->axes->key) == 0)
            return cp_fail(err, CP_ERR_INPUT, "%s is swept twice", axis->key);
        if (cp_sweep_axis_nodes(axis, 0))
            *nodes = cp_sweep_axis_nodes(axis, 0);
    }
    return CP_OK;
}

static cp_status read_sides(cli_whatif *w, cp_error *err)
{
    const cli_args *args = w->args;
    cp_side side = {.platform = w->platforms[CP_BEFORE],
                    .profile = cli_text(args, "profile"),
                    .library = cli_text(args, "library"),
                    .shape.groups = 1,
                    .query = cp_query_best(CP_ALLREDUCE, 1)};

    side.query.filter = &w->policy.filter;
    if (cli_int(args, "nodes", 1, CP_MAX_NODES, &side.shape.nodes, err) ||
        cli_blame(read_axes(w, &side.shape.nodes, err), "sweep", err) ||
        (!side.shape.nodes && cli_require(args, "nodes", err)) ||
        cli_int(args, "ranks", 1, INT_MAX, &side.shape.ranks, err) ||
        cli_int(args, "groups", 1, INT_MAX, &side.shape.groups, err) ||
        cli_int(args, "channels", 0, CP_MAX_CHANNELS, &side.query.channels, err) ||
        cp_query_choose(cli_text(args, "algorithm"), cli_text(args, "protocol"), CP_PICK_BEST,
                        &side.query, err))
        return CP_ERR_INPUT;
    w->sides[CP_BEFORE] = side;
    side.platform = w->platforms[CP_AFTER];
    if (cli_has(args, "against") || cli_has(args, "against-profile"))
        side.profile = cli_text(args, "against-profile");
    w->sides[CP_AFTER] = side;
    return CP_OK;
}

static cp_status read_workload(cli_whatif *w, cp_error *err)
{
    const char *layout = cli_text(w->args, "layout");
    cp_workload *loaded = &w->loaded;
    int steps = 1;
    cp_status status = cp_workload_load(cli_text(w->args, "workload"), loaded, err);

    if (status != CP_OK)
        return status;
    if (layout && loaded->calls)
        return cp_fail(err, CP_ERR_INPUT, "--layout needs a workload with a model");
    if (cli_has(w->args, "steps") && !loaded->logged)
        return cp_fail(err, CP_ERR_INPUT, "--steps needs a workload from a log");
    if (cli_int(w->args, "steps", 1, INT_MAX, &steps, err) ||
        (layout &&
         cli_blame(cp_parallelism_parse(layout, &loaded->recipe.layout, err), "layout", err)))
        return CP_ERR_INPUT;
    if (loaded->logged)
        cp_workload_settle_log(loaded, w->platforms[CP_BEFORE]->hardware.accelerator.count, steps);
    w->subjects[w->subject_count++] = *loaded;
    if (!cli_whatif_sweeps_nodes(w))
        w->sides[CP_AFTER].accelerators =
            w->platforms[CP_BEFORE]->hardware.accelerator.count * w->sides[CP_BEFORE].shape.nodes;
    return CP_OK;
}

static cp_status read_collective(cli_whatif *w, cp_error *err)
{
    uint64_t sizes[CLI_WHATIF_SIZES] = {64 * CP_KIB, 16 * CP_MIB, CP_GIB};
    const char *name = cli_text(w->args, "collective");

    if ((name && cli_blame(cp_parse_collective(name, &w->collective, err), "collective", err)) ||
        cli_size(w->args, "size", sizes, err))
        return CP_ERR_INPUT;
    if (sizes[0] == 0)
        return cp_fail(err, CP_ERR_INPUT, "--size: expected at least 1 byte, got 0");
    w->subject_count = cli_has(w->args, "size") ? 1 : CLI_WHATIF_SIZES;
    for (size_t i = 0; i < w->subject_count; i++) {
        w->calls[i] =
            (cp_workload_call){.collective = w->collective, .bytes = sizes[i], .count = 1};
        w->subjects[i] = (cp_workload){.calls = &w->calls[i], .count = 1};
        (void)snprintf(w->subjects[i].name, CP_NAME_SIZE, "%s of %s",
                       cp_collective_name(w->collective), cp_format_size(sizes[i]).text);
    }
    return CP_OK;
}

static cp_status answer(const cli_whatif *w, cp_error *err)
{
    if (w->axis_count)
        return cli_whatif_sweep(w, err);
    if (cli_has(w->args, "sensitivity"))
        return cli_whatif_sensitivity(w, err);
    if (cli_has(w->args, "goal"))
        return cli_whatif_goal(w, err);
    if (cli_has(w->args, "rank-layouts"))
        return cli_whatif_layouts(w, err);
    if (cli_has(w->args, "workload"))
        return cli_whatif_step(w, err);
    if (!w->two_sided)
        return cp_fail(err, CP_ERR_INPUT,
                       "expected a question: --set, --against, --sweep, --sensitivity, --goal or "
                       "--workload");
    return cli_whatif_sizes(w, err);
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cli_whatif *w = calloc(1, sizeof *w);

    if (!w)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    w->args = args;

    cp_status status = check_combination(args, err);
    if (status == CP_OK)
        status = load_platforms(w, err);
    if (status == CP_OK)
        status = cli_policy_load(args, &w->policy, err);
    if (status == CP_OK)
        status = read_sides(w, err);
    if (status == CP_OK)
        status = cli_has(args, "workload") ? read_workload(w, err) : read_collective(w, err);
    if (status == CP_OK)
        status = answer(w, err);
    cp_workload_free(&w->loaded);
    cli_policy_free(&w->policy);
    cp_platform_free(w->platforms[CP_AFTER]);
    cp_platform_free(w->platforms[CP_BEFORE]);
    free(w);
    return status;
}

const cli_command cmd_whatif = {
    .name = "whatif",
    .summary = "show what a collective or a workload gains from other hardware",
    .usage = "-p P -n NODES [--set KEY=VALUE] [--against Q] [--workload W] [OPTION...]",
    .details =
        "The first side is -p as it is. The second is --against, or else -p, with every --set.\n"
        "Each picks its algorithms afresh. Sweeps, goals and rankings work on the second side.\n"
        "The shipped workloads are llama-3-70b-training, deepseek-v3-training and tp8-decode.",
    .example = "collplan whatif -p p5en -n 16 --set network.bandwidth=400Gb/s\n"
               "collplan whatif -p p5en -n 64 --against p6-b300 --workload llama-3-70b-training\n"
               "collplan whatif -p p5en -n 16 -s 1G --sweep network.nics=8,16,32\n"
               "collplan whatif -p p5en -n 16 -s 1M --goal network.latency=150us",
    .options = {cli_platform_options, cli_shape_options, side_options, cli_profile_options,
                cli_query_options, subject_options, mode_options, CLI_POLICY_OPTIONS,
                cli_report_options},
    .run = run,
};
