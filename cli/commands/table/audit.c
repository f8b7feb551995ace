/* `collplan table audit`. */
#include <stdlib.h>

#include "cli/commands/table/common.h"
#include "cli/print/audit.h"
#include "cli/rules.h"
#include "policy/table/file.h"
#include "policy/tuner/abi.h"

/* The request, and everything that it borrows. */
typedef struct {
    cp_audit_request request;
    cli_tuning loaded;
    cp_loaded_policy policy;
    cp_table against;
    cp_plugin_decisions decisions;
} job;

static cp_status read_options(const cli_args *args, job *j, cp_error *err)
{
    j->request = (cp_audit_request){
        .tuning = &j->loaded.tuning, .decisions = &j->decisions, .threshold = CP_AUDIT_THRESHOLD};

    cp_status status = cp_option_share(&args->options, "threshold", &j->request.threshold, err);

    if (status == CP_OK && cli_has(args, "against")) {
        status = cp_table_load(cli_text(args, "against"), &j->against, err);
        j->request.against = &j->against;
    }
    if (status == CP_OK)
        status = cli_tuning_load(args, NULL, &j->loaded, err);
    if (status == CP_OK)
        status = cp_read_policy(&args->options, &j->policy, err);
    j->loaded.tuning.policy = &j->policy.policy;
    return status;
}

static cp_status ask_plugin(const cli_args *args, job *j, cp_plugin_report *report, cp_error *err)
{
    cp_plugin_request request = {.path = args->operands[0], .warnings = cli_warnings};

    if (cli_int(args, "api", CP_ABI_OLDEST, CP_ABI_NEWEST, &request.api, err) != CP_OK ||
        cp_option_spans(&args->options, "nodes", CP_MAX_NODES, &request.nodes, err) != CP_OK ||
        cp_option_spans(&args->options, "per-node", CP_MAX_PER_NODE, &request.per_node, err) !=
            CP_OK)
        return CP_ERR_INPUT;
    return cp_decisions_ask(&request, &j->loaded.tuning, &j->decisions, report, err);
}

static cp_status print_audit(const cli_args *args, const cp_audit_request *request,
                             const cp_plugin_report *live, cp_error *err)
{
    cp_output *out = NULL;
    cp_audit audit = {0};
    cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);

    if (status != CP_OK)
        return status;
    status = cp_audit_decisions(request, &audit, err);
    if (status == CP_OK) {
        cli_print_audit(out, request, &audit, live);
        status = cp_audit_require_safe(&audit, err);
    }
    free(audit.ranges);
    return cli_output_close(out, status, err);
}

static cp_status run(const cli_args *args, cp_error *err)
{
    const char *path = args->operands[0];
    bool live = cp_is_plugin_file(path);
    cp_plugin_report report;
    job j = {0};

    if (!live && (cli_has(args, "nodes") || cli_has(args, "per-node") || cli_has(args, "api")))
        return cp_fail(err, CP_ERR_INPUT, "-n, --per-node and --api are for a plugin, not a file");

    cp_status status = read_options(args, &j, err);

    if (status == CP_OK)
        status = live ? ask_plugin(args, &j, &report, err)
                      : cp_decisions_read(path, &j.loaded.tuning, cli_has(args, "profile"),
                                          &cli_warnings, &j.decisions, err);
    if (status == CP_OK)
        status = print_audit(args, &j.request, live ? &report : NULL, err);
    free(j.decisions.items);
    cp_table_free(&j.against);
    cp_loaded_policy_free(&j.policy);
    cli_tuning_free(&j.loaded);
    return status;
}

static const cli_option options[] = {
    {"against", "TABLE", "compare with a table's picks (default: with the model's best)", 0, false},
    {"threshold", "SHARE", "list differences larger than this (default: 10%)", 0, false},
    {"nodes", "LIST", "the node counts to ask about (default: " CP_AUDIT_NODES ")", 'n', false},
    {"per-node", "LIST", "the counts of ranks per node (default: 1, 2, 4 and a full node)", 0,
     false},
    {"api", "N", "the tuner API to use, 2 to 7 (default: the plugin's newest)", 0, false},
    {0}};

const cli_command cli_table_audit = {
    .name = "audit",
    .summary = "price any tuner's decisions with the model, and time its calls",
    .usage = "PLUGIN.so -p P [OPTION...]\nDECISIONS.csv -p P [OPTION...]",
    .details = "The plugin runs in a child process, with your rights and your environment. A file "
               "of decisions\n"
               "has the columns of a measurement file, without time_us.\n"
               "The exit status is 1 if the plugin crashes or hangs, or a decision is unsafe.",
    .example = "collplan table audit /opt/amazon/ofi-nccl/lib/libnccl-ofi-tuner.so -p p5en",
    .options = {CLI_TUNING_OPTIONS, options, cli_rules_options, cli_format_options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
