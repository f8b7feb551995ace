/* `collplan predict`: the time of one collective call, or of every row of a file. */
#include "api/predict.h"
#include "cli/batch.h"
#include "cli/print/answer.h"
#include "cli/print/explain.h"
#include "cli/print/rules.h"
#include "cli/rules.h"
#include "model/range.h"

static const cli_option options[] = {
    {"explain", NULL, "say where the time goes, why the others lost, and what each rule costs", 0,
     false},
    {"batch", "FILE", "answer each row of a CSV file; - is standard input", 0, false},
    {0}};

static cp_status predict_one(const cli_args *args, const cp_prepared_comm *prepared, cp_error *err)
{
    const cp_comm *comm = &prepared->comm;
    const bool explain = cli_has(args, "explain");
    cp_query query;
    cp_prediction prediction;
    cp_output *out = NULL;
    cp_status status = cp_answer_query(prepared, &args->options, &query, &prediction, err);

    if (status == CP_OK)
        status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status != CP_OK)
        return status;

    cli_print_answer(out, explain ? "prediction" : NULL, comm, &query, &prediction,
                     cp_answer_note(comm, cp_narrowing_run(&prediction)).text);
    if (explain) {
        cli_explain(out, comm, &query, &prediction);
        cli_explain_rules(out, &prepared->policy.policy, comm, &query);
    }
    return cp_output_close(out, err);
}

static cp_status predict_batch(const cli_args *args, cp_error *err)
{
    const cli_option *const from_rows[] = {cli_shape_options, cli_query_options};

    if (cli_has(args, "explain"))
        return cp_fail(err, CP_ERR_INPUT, "--explain is for one question, not for --batch");
    for (size_t i = 0; i < CP_COUNT(from_rows); i++)
        for (const cli_option *option = from_rows[i]; option->name; option++)
            if (cli_has(args, option->name))
                return cp_fail(err, CP_ERR_INPUT,
                               "--%s cannot be used with --batch: each row gives its own",
                               option->name);
    return cli_run_batch(args, &cp_collective_batch, err);
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cp_prepared_comm prepared;

    if (cli_has(args, "batch"))
        return predict_batch(args, err);

    cp_status status = cp_prepare_comm(args->context, &args->options, &prepared, err);
    if (status == CP_OK)
        status = predict_one(args, &prepared, err);
    cp_prepared_comm_free(&prepared);
    return status;
}

const cli_command cmd_predict = {
    .name = "predict",
    .summary = "predict the time of one collective call, or of each row of a file",
    .usage = "-p P -n NODES -c COLLECTIVE -s SIZE [OPTION...]\n--batch FILE [OPTION...]",
    .details =
        "A batch has the columns platform, nodes, ranks, collective and bytes, and may have "
        "groups,\n"
        "algorithm, protocol, channels, library, profile and settings. Its output is CSV unless "
        "--format says\n"
        "otherwise. A row with no answer keeps its place, with the reason in its note.\n"
        "The columns of 'tactic allreduce --batch' will do too.",
    .example =
        "collplan predict -p p5en -n 16 -c allreduce -s 64M --explain\n"
        "collplan predict -p p5en -n 16 -c allgather -s 1G --algorithm ring --protocol ll128",
    .options = {CLI_CLUSTER_OPTIONS, cli_query_options, options, CLI_POLICY_OPTIONS,
                cli_format_options},
    .run = run,
};
