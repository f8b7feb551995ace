/* `collplan step`: the time and the memory of a training step, and its best layout. */
#include "base/file.h"
#include "cli/batch.h"
#include "cli/print/whatif/sides.h"
#include "cli/report/report.h"
#include "cli/rules.h"
#include "hwdb/traces/trace.h"

static const cli_option job_options[] = {
    {"platform", "P[,Q...]", "names from 'collplan platforms', aliases or YAML files", 'p', false},
    {"nodes", "NODES", "of the first platform; the others get as many chips", 'n', false},
    {"workload", "W", "a shipped workload or a YAML file, with a model in training", 0, false},
    {"model-set", "LIST", "values in place of the model file's: experts=256,topk=8", 0, false},
    {"stack", "NAME", "the training software, such as megatron-bridge-26.04", 0, false},
    {"precision", "TYPE", "of the matmuls: bf16, fp8 or nvfp4", 0, false},
    {"layout", "LIST", "replace the workload's layout: tp=8,pp=4,vp=2,sharding=fsdp", 0, false},
    {"launch", NULL, "print the layout as Megatron-LM's and torchtitan's settings", 0, false},
    {"search", NULL, "rank every valid layout that fits in memory", 0, false},
    {"fix", "LIST", "with --search, keys that must not vary: tp=8,recompute=none", 0, false},
    {"price", "A[,B...]", "an hour's price on each platform: 4.5 for a chip, or 36/node", 0, false},
    {0}};

static const cli_option other_options[] = {
    {"batch", "FILE", "predict each row of a file of training runs", 0, false},
    {"score", NULL, "with --batch, print the errors against the rows' step_ms instead", 0, false},
    {"algorithm", "A", "of the collectives: default (as out of the box), nccl, best or a name", 0,
     false},
    {"table", "TABLE", "the tuner table that the job follows", 0, false},
    {0}};

static cp_status run_batch(const cli_args *args, cp_error *err)
{
    for (const cli_option *option = job_options + 1; option->name; option++)
        if (cli_has(args, option->name))
            return cp_fail(err, CP_ERR_INPUT, "--%s cannot go with --batch", option->name);
    if (cli_format_is(args, "html"))
        return cp_fail(err, CP_ERR_INPUT, "--format: a batch has no html; use table, csv or json");
    return cli_run_batch(args, &cp_step_batch, err);
}

static void print_study(cp_output *out, const cp_step_study *study, bool launch)
{
    const cp_side *end = study->sides + study->count;
    const cp_workload *w = &study->workload;
    const cp_recipe *r = &w->recipe;

    cli_conclude_sides(out, study->sides, study->count);
    for (const cp_side *side = study->sides; side < end; side++)
        if (side->ranking.count)
            cli_conclude_ranking(out, side);
    cli_report_sides(out, study->sides, study->count);
    cli_print_sides(out, study->sides, study->count);
    for (const cp_side *side = study->sides; side < end; side++) {
        if (side->ranking.count)
            cli_print_ranking(out, side);
        if (cp_side_answered(side) && (launch || side->ranking.count))
            cli_print_launch(out, side);
    }
    cp_output_paragraph(
        out,
        "Workload %s: %s in %s, %d sequences of %d tokens a step. The collectives follow %s. Every "
        "figure is a prediction, and its range aims to hold nine runs in ten.",
        w->name, r->model.name, cp_dtype_names[r->precision], r->batch, r->sequence,
        study->table_name ? study->table_name : "no tuner table");
    if (*w->caveat)
        cp_output_paragraph(out, "Warning: %s.", w->caveat);
}

/* The library reads no traces, and would take one for a log. */
static cp_status refuse_trace(const char *workload, cp_error *err)
{
    cp_trace_file file;
    const cp_status status = cp_trace_open(workload, &file, err);

    cp_trace_close(&file);
    if (file.format == CP_TRACE_NONE)
        return status;
    return cp_fail(err, CP_ERR_INPUT,
                   "%s is a trace; expected a model in training. 'collplan whatif' times its "
                   "communication, and 'collplan diagnose' shows where its time went",
                   cp_file_name(workload));
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cp_step_study study;
    cp_output *out = NULL;

    if (cli_has(args, "batch"))
        return run_batch(args, err);
    if (cli_has(args, "score"))
        return cp_fail(err, CP_ERR_INPUT, "--score needs --batch");
    if (cli_has(args, "workload") && refuse_trace(cli_text(args, "workload"), err) != CP_OK)
        return CP_ERR_INPUT;

    cp_status status = cp_step_study_open(args->context, &args->options, &study, err);
    if (status == CP_OK)
        status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status == CP_OK) {
        if (cp_output_format(out) == CP_FORMAT_TABLE)
            print_study(out, &study, cli_has(args, "launch"));
        else
            cp_write_steps(out, NULL, study.sides, study.count, true);
        status = cli_output_close(out, cp_step_study_check(&study, err), err);
    }
    cp_step_study_free(&study);
    return status;
}

const cli_command cmd_step = {
    .name = "step",
    .summary = "predict the time and the memory of a training step, and find its best layout",
    .usage = "-p P[,Q...] -n NODES --workload W [--layout L | --search] [OPTION...]\n"
             "--batch FILE [--score] [OPTION...]",
    .details =
        "The shipped workloads for training are llama-3-70b-training and deepseek-v3-training.\n"
        "Name the stack: without one, the range spans all that were measured.",
    .example =
        "collplan step -p p5en -n 64 --workload llama-3-70b-training --stack megatron-bridge\n"
        "collplan step -p p5en,p6-b300,trn2 -n 64 --workload llama-3-70b-training --price 4,9,2\n"
        "collplan step -p p5en -n 256 --workload deepseek-v3-training --search\n"
        "collplan step --batch runs.csv",
    .options = {job_options, other_options, cli_set_options, cli_profile_options,
                cli_settings_options, cli_rules_options, cli_report_options},
    .run = run,
};
