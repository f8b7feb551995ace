/* `collplan plan`: the best candidate for each collective, by size. */
#include "api/plan.h"
#include "cli/print/plan.h"
#include "cli/print/rules.h"
#include "cli/rules.h"

static const cli_option options[] = {
    {"collective", "NAME", "plan only this one (default: all seven)", 'c', false},
    {"min-size", "SIZE", "the smallest size (default: 1 B)", 'b', false},
    {"max-size", "SIZE", "the largest size (default: 16 GiB)", 'e', false},
    {0}};

static cp_status print(const cli_args *args, const cp_prepared_comm *prepared,
                       const cp_plans *plans, cp_error *err)
{
    const cp_comm *comm = &prepared->comm;
    cp_output *out = NULL;

    if (cli_format_is(args, "svg"))
        return cli_print_plan_chart(comm, &prepared->policy.filter, plans->of, err);

    const cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status != CP_OK)
        return status;
    if (cp_output_format(out) == CP_FORMAT_TABLE)
        cli_print_plans(out, comm, &prepared->policy.filter, plans->of, plans->note.text);
    else
        cp_write_plans(out, comm, plans);
    cli_note_rules(out, &prepared->policy.policy, comm, plans->of);
    return cp_output_close(out, err);
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cp_prepared_comm prepared;
    cp_plans plans = {0};
    cp_status status = cp_prepare_comm(args->context, &args->options, &prepared, err);

    if (status == CP_OK)
        status = cp_plans_make(&prepared, &args->options, &plans, err);
    if (status == CP_OK)
        status = print(args, &prepared, &plans, err);
    cp_plans_free(&plans);
    cp_prepared_comm_free(&prepared);
    return status;
}

const cli_command cmd_plan = {
    .name = "plan",
    .summary = "show the best algorithm, protocol and channel count at every size",
    .usage = "-p P -n NODES [OPTION...]",
    .details =
        "A row ends where the best choice changes, or stock NCCL's does. CSV and JSON give the\n"
        "bounds to the byte. With -c, --format svg draws the candidates' bus bandwidth.",
    .example = "collplan plan -p p5en -n 16\n"
               "collplan plan -p p5en -n 16 -r 16 --groups 8 -c allgather --format csv",
    .options = {CLI_CLUSTER_OPTIONS, options, CLI_POLICY_OPTIONS, cli_report_options},
    .run = run,
};
