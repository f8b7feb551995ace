/* `collplan whatif`: what a change of hardware is worth. */
#include <stdlib.h>
#include <string.h>

#include "cli/inputs.h"
#include "cli/print/whatif/whatif.h"
#include "cli/rules.h"
#include "policy/table/file.h"

#define SIZE_FACTOR 4 /* from one compared size to the next */

/* The question, and what it borrows. */
typedef struct {
    const cli_args *args;
    cp_loaded_policy policy;
    cp_platform *platforms[CP_SCENARIO_COUNT];
    cp_workload workload;
    cp_table table;
    cp_whatif question;
} request;

static const cli_option scenario_options[] = {
    {"against", "Q", "the platform of the second side (default: that of -p)", 0, false},
    {"against-profile", "NAME", "the second side's calibration", 0, false},
    {"against-settings", "LIST", "the second side's settings, on top of --settings", 0, false},
    {"set", "KEY=VALUE", "change a key on the second side only; may be repeated", 0, true},
    {"table", "TABLE", "the second side follows this tuner table, or packed plugin", 0, false},
    {0}};

static const cli_option subject_options[] = {
    {"min-size", "SIZE", "the smallest size to compare (default: 1 KiB)", 'b', false},
    {"max-size", "SIZE", "the largest (default: 16 GiB)", 'e', false},
    {"workload", "W", "time a step of a shipped workload, a YAML file, an NCCL log or a trace", 0,
     false},
    {"layout", "LIST", "replace the workload's layout: tp=8,pp=4,ep=1,sharding=fsdp", 0, false},
    {"stack", "NAME", "the training software, such as megatron-bridge-26.04", 0, false},
    {"model-set", "LIST", "values in place of the model file's: experts=256,topk=8", 0, false},
    {"steps", "N", "how many steps the log covers (default: 1, or as a trace marks)", 0, false},
    {0}};

static const cli_option mode_options[] = {
    {"sweep", "KEY=A,B,C", "try each value of a key, or of nodes; may be given twice", 0, true},
    {"sensitivity", NULL, "rank the hardware figures by their effect", 0, false},
    {"goal", "[KEY=]TIME", "the least value of a figure that reaches this time", 0, false},
    {"step-goal", "[KEY=]TIME", "the same for a whole training step, not its communication", 0,
     false},
    {"rank-layouts", NULL, "rank the workload's valid layouts by the time of a step", 0, false},
    {0}};

static cp_status check_combination(const cli_args *args, cp_error *err)
{
    /* Each row has an option, and then those that cannot go with it. */
    static const char *const clashes[][9] = {
        {"workload", "collective", "size", "min-size", "max-size", "ranks", "groups"},
        {"size", "min-size", "max-size"},
        {"sweep", "sensitivity", "goal", "step-goal", "rank-layouts", "min-size", "max-size"},
        {"sensitivity", "goal", "step-goal", "rank-layouts", "min-size", "max-size"},
        {"rank-layouts", "goal", "step-goal", "layout"},
        {"goal", "step-goal"},
        {"table", "protocol", "channels"},
    };
    static const char *const of_workload[] = {"layout", "stack",        "model-set",
                                              "steps",  "rank-layouts", "step-goal"};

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

static cp_status load_platforms(request *r, cp_error *err)
{
    const cli_args *args = r->args;
    const cp_overrides changes = args->options.overrides;
    cp_status status =
        cp_platform_open(cli_text(args, "platform"), (cp_overrides){.origin = changes.origin},
                         cp_model_schema(), &r->platforms[CP_BEFORE], err);

    for (size_t i = 0; status == CP_OK && i < changes.count; i++)
        if (strncmp(changes.items[i], "nodes=", strlen("nodes=")) == 0)
            status =
                cp_fail(err, CP_ERR_INPUT,
                        "--set changes the hardware; compare node counts with --sweep nodes=A,B");
    if (status == CP_OK && cli_has(args, "against"))
        status = cp_platform_open(cli_text(args, "against"), changes, cp_model_schema(),
                                  &r->platforms[CP_AFTER], err);
    else if (status == CP_OK)
        status = cp_platform_vary(r->platforms[CP_BEFORE], changes, &r->platforms[CP_AFTER], err);
    if (status == CP_OK)
        r->platforms[CP_BEFORE]->warnings = r->platforms[CP_AFTER]->warnings =
            cp_context_warnings_once(args->context);
    r->question.compares = changes.count || cli_has(args, "against") ||
                           cli_has(args, "against-settings") || cli_has(args, "against-profile");
    return status;
}

static cp_status read_settings(const cli_args *args, cp_scenario *before, cp_scenario *after,
                               cp_error *err)
{
    if (cp_read_run_settings(&args->options, &before->settings, err) != CP_OK)
        return CP_ERR_INPUT;
    after->settings = before->settings;
    after->changed_settings = cli_text(args, "against-settings");
    if (cp_run_settings_parse(after->changed_settings, &after->settings, err) != CP_OK)
        return cli_blame(CP_ERR_INPUT, "against-settings", err);
    if (*after->settings.unmodelled)
        cli_warn("%s", cp_run_settings_note(&after->settings).text);
    return CP_OK;
}

/* The options that both scenarios share come after the axes, which may give the node count. */
static cp_status read_scenarios(request *r, cp_error *err)
{
    const cli_args *args = r->args;
    cp_scenario *before = &r->question.scenarios[CP_BEFORE];
    cp_scenario *after = &r->question.scenarios[CP_AFTER];

    *before = (cp_scenario){.platform = r->platforms[CP_BEFORE],
                            .profile = cli_text(args, "profile"),
                            .library = cli_text(args, "library"),
                            .shape.groups = 1,
                            .query = cp_query_best(CP_ALLREDUCE, 1)};
    before->query.filter = &r->policy.filter;
    after->platform = r->platforms[CP_AFTER];
    if (cli_int(args, "nodes", 1, CP_MAX_NODES, &before->shape.nodes, err))
        return CP_ERR_INPUT;
    for (size_t i = 0; cli_text_at(args, "sweep", i); i++)
        if (cli_blame(cp_whatif_add_axis(&r->question, cli_text_at(args, "sweep", i), err), "sweep",
                      err))
            return CP_ERR_INPUT;
    if ((!before->shape.nodes && cli_require(args, "nodes", err)) ||
        cli_int(args, "ranks", 1, INT_MAX, &before->shape.ranks, err) ||
        cli_int(args, "groups", 1, INT_MAX, &before->shape.groups, err) ||
        cli_int(args, "channels", 0, CP_MAX_CHANNELS, &before->query.channels, err) ||
        cp_query_choose(cli_text(args, "algorithm"), cli_text(args, "protocol"), CP_PICK_BEST,
                        &before->query, err))
        return CP_ERR_INPUT;
    *after = *before;
    after->platform = r->platforms[CP_AFTER];
    r->question.compares_profiles = cli_has(args, "against-profile");
    if (cli_has(args, "against") || cli_has(args, "against-profile"))
        after->profile = cli_text(args, "against-profile");
    return read_settings(args, before, after, err);
}

static cp_status read_table(request *r, cp_error *err)
{
    const char *path = cli_text(r->args, "table");
    const cp_status status = cp_table_load(path, &r->table, err);

    if (status != CP_OK)
        return status;
    if (!cli_has(r->args, "algorithm"))
        r->question.scenarios[CP_BEFORE].query.pick = CP_PICK_DEFAULT;
    cp_whatif_follow_table(&r->question, &r->table, path, &cli_warnings);
    return CP_OK;
}

static cp_status read_workload(request *r, cp_error *err)
{
    const char *stack = cli_text(r->args, "stack");
    int steps = 1;
    const cp_status status = cli_load_workload(r->args, &r->workload, &steps, err);

    if (status != CP_OK)
        return status;
    if (stack && !cp_workload_trains(&r->workload))
        return cp_fail(err, CP_ERR_INPUT, "--stack needs a workload with a model in training");
    if (stack && cli_blame(cp_recipe_set(&r->workload.recipe, "stack", stack, err), "stack", err))
        return CP_ERR_INPUT;
    cp_whatif_time_workload(&r->question, &r->workload, steps);
    return CP_OK;
}

static cp_status read_collective(request *r, cp_error *err)
{
    const char *name = cli_text(r->args, "collective");
    cp_collective collective = CP_ALLREDUCE;
    uint64_t bytes = 0;

    if ((name && cli_blame(cp_parse_collective(name, &collective, err), "collective", err)) ||
        cli_size(r->args, "size", &bytes, err))
        return CP_ERR_INPUT;
    if (cli_has(r->args, "size") && bytes == 0)
        return cp_fail(err, CP_ERR_INPUT, "--size: expected at least 1 byte, got 0");
    cp_whatif_time_collective(&r->question, collective, bytes);
    return CP_OK;
}

/* Opens the output of an answer about the scenarios from first on. */
static cp_status open_answer(const request *r, int first, cli_whatif *a, cp_error *err)
{
    const cp_scenario *scenarios = r->question.scenarios;

    a->w = &r->question;
    a->both = r->question.compares && first == CP_BEFORE;
    if (cp_scenario_comm(&scenarios[CP_AFTER], &a->comms[CP_AFTER], err) ||
        (a->both && cp_scenario_comm(&scenarios[CP_BEFORE], &a->comms[CP_BEFORE], err)))
        return CP_ERR_INPUT;
    return cli_output_open(r->args, CP_FORMAT_TABLE, &a->out, err);
}

static cp_status close_answer(const cli_whatif *a, cp_error *err)
{
    cli_describe_whatif(a);
    return cp_output_close(a->out, err);
}

static cp_status answer_sizes(const request *r, cp_error *err)
{
    const cp_whatif *question = &r->question;
    uint64_t min_bytes = CP_KIB;
    uint64_t max_bytes = 16 * CP_GIB;
    cli_whatif a;

    if (cli_size(r->args, "min-size", &min_bytes, err) ||
        cli_size(r->args, "max-size", &max_bytes, err))
        return CP_ERR_INPUT;
    if (cli_has(r->args, "size"))
        min_bytes = max_bytes = question->calls[0].bytes;

    cp_comparison *comparison = malloc(sizeof *comparison);
    if (!comparison)
        return cp_out_of_memory(err);

    cp_status status = cp_compare(question->scenarios, question->calls[0].collective, min_bytes,
                                  max_bytes, SIZE_FACTOR, comparison, err);
    if (status == CP_OK)
        status = open_answer(r, CP_BEFORE, &a, err);
    if (status == CP_OK) {
        cli_print_comparison(&a, comparison);
        status = close_answer(&a, err);
    }
    free(comparison);
    return status;
}

static cp_status answer_step(const request *r, cp_error *err)
{
    cp_whatif_job job = {0};
    cli_whatif a;
    cp_status status = cp_whatif_time_job(&r->question, &cli_warnings, &job, err);

    if (status == CP_OK)
        status = open_answer(r, CP_BEFORE, &a, err);
    if (status == CP_OK) {
        cli_print_workload(&a, &job);
        status = close_answer(&a, err);
    }
    cp_workload_step_free(&job.calls[CP_BEFORE]);
    cp_workload_step_free(&job.calls[CP_AFTER]);
    return status;
}

static cp_status answer_layouts(const request *r, cp_error *err)
{
    cp_side side = {0};
    cli_whatif a;
    cp_status status = cp_whatif_layouts(&r->question, &cli_warnings, &side, err);

    if (status == CP_OK)
        status = open_answer(r, CP_AFTER, &a, err);
    if (status == CP_OK) {
        cli_print_layouts(&a, &side);
        status = close_answer(&a, err);
    }
    free(side.ranking.items);
    return status;
}

static cp_status answer_sweep(const request *r, cp_error *err)
{
    cli_whatif a;
    cp_status status = open_answer(r, CP_BEFORE, &a, err);

    if (status != CP_OK)
        return status;
    status = cli_print_sweep(&a, err);

    cp_status closed = close_answer(&a, err);
    return closed == CP_OK ? status : closed;
}

static cp_status answer_sensitivity(const request *r, cp_error *err)
{
    const cp_whatif *question = &r->question;
    cp_sensitivity found[CP_MAX_SUBJECTS];
    cli_whatif a;

    for (size_t i = 0; i < question->subject_count; i++)
        if (cp_sensitivity_find(&question->scenarios[CP_AFTER], &question->subjects[i], &found[i],
                                err))
            return CP_ERR_INPUT;

    cp_status status = open_answer(r, CP_AFTER, &a, err);
    if (status != CP_OK)
        return status;
    cli_print_sensitivities(&a, found);
    return close_answer(&a, err);
}

static cp_status answer_goal(const request *r, const char *option, cp_error *err)
{
    const cp_scenario *scenario = &r->question.scenarios[CP_AFTER];
    const cp_workload *subject = &r->question.subjects[0];
    const char *text = cli_text(r->args, option);
    const char *equals = strchr(text, '=');
    cp_phrase key = cp_phrase_of("%.*s", (int)strcspn(text, "="), text);
    cli_goals found = {.of_step = cli_has(r->args, "step-goal")};
    cli_whatif a;

    if (cli_blame(cp_parse_time(equals ? equals + 1 : text, &found.us, err), option, err) ||
        cp_scenario_evaluate(scenario, NULL, 0, subject, &found.now, err) ||
        cli_blame(cp_goals_find(scenario, subject, equals ? key.text : NULL, found.us,
                                found.of_step, found.goals, &found.count, err),
                  option, err))
        return CP_ERR_INPUT;

    cp_status status = open_answer(r, CP_AFTER, &a, err);
    if (status != CP_OK)
        return status;
    cli_print_goals(&a, &found);
    return close_answer(&a, err);
}

static cp_status answer(const request *r, cp_error *err)
{
    if (r->question.axis_count)
        return answer_sweep(r, err);
    if (cli_has(r->args, "sensitivity"))
        return answer_sensitivity(r, err);
    if (cli_has(r->args, "goal"))
        return answer_goal(r, "goal", err);
    if (cli_has(r->args, "step-goal"))
        return answer_goal(r, "step-goal", err);
    if (cli_has(r->args, "rank-layouts"))
        return answer_layouts(r, err);
    if (cli_has(r->args, "workload"))
        return answer_step(r, err);
    if (!r->question.compares)
        return cp_fail(
            err, CP_ERR_INPUT,
            "expected a question: --set, --against, --table, --sweep, --sensitivity, --goal or "
            "--workload");
    return answer_sizes(r, err);
}

static cp_status run(const cli_args *args, cp_error *err)
{
    request *r = calloc(1, sizeof *r);

    if (!r)
        return cp_out_of_memory(err);
    r->args = args;

    cp_status status = check_combination(args, err);
    if (status == CP_OK)
        status = load_platforms(r, err);
    if (status == CP_OK)
        status = cp_read_policy(&args->options, &r->policy, err);
    if (status == CP_OK)
        status = read_scenarios(r, err);
    if (status == CP_OK && cli_has(args, "table"))
        status = read_table(r, err);
    if (status == CP_OK)
        status = cli_has(args, "workload") ? read_workload(r, err) : read_collective(r, err);
    if (status == CP_OK) {
        cp_whatif_name_sides(&r->question);
        status = answer(r, err);
    }
    cp_whatif_free(&r->question);
    cp_table_free(&r->table);
    cp_workload_free(&r->workload);
    cp_loaded_policy_free(&r->policy);
    cp_platform_free(r->platforms[CP_AFTER]);
    cp_platform_free(r->platforms[CP_BEFORE]);
    free(r);
    return status;
}

const cli_command cmd_whatif = {
    .name = "whatif",
    .summary = "show what a collective or a workload gains from other hardware",
    .usage = "-p P -n NODES [--set KEY=VALUE] [--against Q] [--workload W] [OPTION...]",
    .details =
        "The first side is -p as it is. The second is --against, or else -p, with every --set.\n"
        "Each picks its algorithms afresh. Sweeps, goals and rankings work on the second side.\n"
        "With --table, the first side has the platform's default picks, or those of --algorithm.\n"
        "The shipped workloads are llama-3-70b-training, deepseek-v3-training and tp8-decode.",
    .example = "collplan whatif -p p5en -n 16 --set network.bandwidth=400Gb/s\n"
               "collplan whatif -p p5en -n 64 --against p6-b300 --workload llama-3-70b-training\n"
               "collplan whatif -p p5en -n 16 -s 1G --sweep network.nics=8,16,32\n"
               "collplan whatif -p p5en -n 16 -s 1M --goal network.latency=150us",
    .options = {cli_platform_options, cli_shape_options, scenario_options, cli_profile_options,
                cli_settings_options, cli_query_options, subject_options, mode_options,
                CLI_POLICY_OPTIONS, cli_report_options},
    .run = run,
};
