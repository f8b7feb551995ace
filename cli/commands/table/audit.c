/* `collplan table audit`: collects a tuner's decisions, from its library or from a file. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/print/audit.h"
#include "cli/rules.h"
#include "policy/table/file.h"
#include "policy/table/provenance.h"
#include "policy/tuner/abi.h"

#define USUAL_NODES "1-4,8,16,32,64,128,256,1024"
#define USUAL_THRESHOLD 0.1
#define MOST_DECISIONS 1000000

typedef struct {
    cli_tuning loaded;
    cli_policy policy;
    cp_table against;
    cp_plugin_decision *decisions;
    size_t count;
    cp_plugin_report report;
} job;

static cp_status add(job *j, cp_plugin_decision decision, cp_error *err)
{
    if (j->count == MOST_DECISIONS)
        return cp_fail(err, CP_ERR_INPUT, "expected at most %d decisions", MOST_DECISIONS);
    j->decisions[j->count++] = decision;
    return CP_OK;
}

static cp_status add_shape(job *j, int nodes, int per_node, cp_error *err)
{
    cp_plugin_decision decision = {.nodes = nodes, .per_node = per_node};
    cp_status status = CP_OK;
    cp_tuner_comm assumed;

    if (nodes * per_node == 1 ||
        cp_tuner_comm_init(&j->loaded.tuning, nodes, per_node, &assumed, err) != CP_OK)
        return CP_OK;
    for (; decision.collective < CP_TUNED_COLLECTIVES; decision.collective++)
        for (decision.bytes = CP_KIB; decision.bytes <= 16 * CP_GIB && status == CP_OK;
             decision.bytes *= 2)
            status = add(j, decision, err);
    return status;
}

static cp_status list_questions(const cli_args *args, job *j, cp_error *err)
{
    cp_phrase usual = cp_phrase_of("1,2,4,%d", cp_most_per_node(j->loaded.platform));
    cp_spans nodes;
    cp_spans per_node;
    cp_status status = CP_OK;

    if (cli_spans(args, "nodes", CP_MAX_NODES, &nodes, err) != CP_OK ||
        (!nodes.count && cp_parse_spans(USUAL_NODES, CP_MAX_NODES, &nodes, err) != CP_OK) ||
        cli_spans(args, "per-node", CP_MAX_PER_NODE, &per_node, err) != CP_OK ||
        (!per_node.count && cp_parse_spans(usual.text, CP_MAX_PER_NODE, &per_node, err) != CP_OK))
        return CP_ERR_INPUT;
    for (const cp_span *a = nodes.items; a < nodes.items + nodes.count; a++)
        for (int n = a->min; n <= a->max; n++)
            for (const cp_span *b = per_node.items; b < per_node.items + per_node.count; b++)
                for (int r = b->min; r <= b->max && status == CP_OK; r++)
                    status = add_shape(j, n, r, err);
    if (status == CP_OK && j->count == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s has none of those shapes with two ranks or more",
                       j->loaded.platform->name);
    return status;
}

static cp_status ask_plugin(const cli_args *args, job *j, cp_error *err)
{
    const char *path = args->operands[0];
    /* dlopen() would look for a bare name on the library path only. */
    cp_phrase here = cp_phrase_of("./%s", path);
    int api = 0;
    cp_status status = cli_int(args, "api", CP_ABI_OLDEST, CP_ABI_NEWEST, &api, err);

    if (status == CP_OK)
        status = list_questions(args, j, err);
    if (status == CP_OK)
        status = cp_query_plugin(!strchr(path, '/') && access(path, F_OK) == 0 ? here.text : path,
                                 api, &j->loaded.tuning, j->decisions, j->count, &j->report, err);
    if (status == CP_OK && *j->report.warning.message)
        cli_warn("the plugin says: %s", j->report.warning.message);
    return status;
}

static cp_status add_row(job *j, const cp_measurement *row, cp_error *err)
{
    cp_query query = cp_query_best(row->collective, row->bytes);
    cp_topology topology;
    cp_tuner_comm assumed;

    if (cp_query_choose(row->algorithm, row->protocol, CP_PICK_BEST, &query, err) != CP_OK ||
        cp_topology_init(&j->loaded.platform->hardware,
                         (cp_shape){row->nodes, row->ranks, row->groups}, &topology,
                         err) != CP_OK ||
        cp_tuner_comm_init(&j->loaded.tuning, topology.domains, topology.ranks_per_domain, &assumed,
                           err) != CP_OK)
        return CP_ERR_INPUT;
    if (row->collective >= CP_TUNED_COLLECTIVES || row->bytes == 0)
        return cp_fail(err, CP_ERR_INPUT, "NCCL never asks a tuner about %s of %s",
                       cp_collective_name(row->collective), cp_format_size(row->bytes).text);
    if (query.pick != CP_PICK_NCCL && (!query.algorithm || !query.protocol_forced))
        return cp_fail(err, CP_ERR_INPUT,
                       "expected a decision: an algorithm and a protocol, or the algorithm nccl");
    return add(
        j,
        (cp_plugin_decision){.nodes = topology.domains,
                             .per_node = topology.ranks_per_domain,
                             .collective = row->collective,
                             .bytes = row->bytes,
                             .pick = {query.algorithm, query.protocol,
                                      row->channels > 0 ? row->channels : CP_CHANNELS_LIBRARY}},
        err);
}

static cp_status read_decisions(const char *path, job *j, cp_error *err)
{
    cp_measurement_reader *reader = NULL;
    cp_measurement row;
    cp_row_status got = CP_ROW_OK;
    size_t others = 0;
    cp_status status = cp_measurement_open(path, CP_READ_QUESTIONS, &reader, err);

    if (status != CP_OK)
        return status;
    while (status == CP_OK && (got = cp_measurement_next(reader, &row, err)) == CP_ROW_OK) {
        if (!cp_platform_answers_to(j->loaded.platform, row.platform))
            others++;
        else if (add_row(j, &row, err) != CP_OK)
            status = cp_fail_at(err, CP_ERR_INPUT, "%s:%zu", row.file, row.line);
    }
    cp_measurement_close(reader);
    if (status != CP_OK || got != CP_ROW_END)
        return CP_ERR_INPUT;
    if (j->count == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s: no row is for %s", path, j->loaded.platform->name);
    if (others > 0)
        cli_warn("%zu of %zu rows are for other platforms, and are left out", others,
                 others + j->count);
    return CP_OK;
}

/* By its name, or else by how it starts. */
static bool is_library(const char *path)
{
    const char *name = cp_base_name(path);
    const char *dot = strrchr(name, '.');
    char start[4] = "";

    if (strstr(name, ".so.") || (dot && strcmp(dot, ".so") == 0))
        return true;
    if (dot || strcmp(path, "-") == 0 || strncmp(path, "/dev/", strlen("/dev/")) == 0)
        return false;

    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    bool whole = fread(start, 1, sizeof start, file) == sizeof start;

    (void)fclose(file);
    return whole && memcmp(start, "\177ELF", sizeof start) == 0;
}

static cp_status audit(const cli_args *args, job *j, cp_error *err)
{
    bool live = is_library(args->operands[0]);
    cli_audit request = {.tuning = &j->loaded.tuning, .threshold = USUAL_THRESHOLD};
    cp_output *out = NULL;
    cp_status status = cli_share(args, "threshold", &request.threshold, err);

    if (!live && (cli_has(args, "nodes") || cli_has(args, "per-node") || cli_has(args, "api")))
        return cp_fail(err, CP_ERR_INPUT, "-n, --per-node and --api are for a plugin, not a file");
    if (status == CP_OK && cli_has(args, "against")) {
        status = cp_table_load(cli_text(args, "against"), &j->against, err);
        request.against = &j->against;
    }
    if (status == CP_OK)
        status = cli_tuning_load(args, NULL, &j->loaded, err);
    if (status == CP_OK)
        status = cli_policy_load(args, &j->policy, err);
    j->loaded.tuning.policy = &j->policy.policy;
    if (status == CP_OK)
        status = live ? ask_plugin(args, j, err) : read_decisions(args->operands[0], j, err);
    if (status == CP_OK)
        status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status != CP_OK)
        return status;

    request.decisions = j->decisions;
    request.count = j->count;
    request.report = live ? &j->report : NULL;
    return cli_output_close(out, cli_audit_report(&request, out, err), err);
}

static cp_status run(const cli_args *args, cp_error *err)
{
    job j = {.decisions = calloc(MOST_DECISIONS, sizeof *j.decisions)};

    if (!j.decisions)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    cp_status status = audit(args, &j, err);

    free(j.decisions);
    cp_table_free(&j.against);
    cli_policy_free(&j.policy);
    cli_tuning_free(&j.loaded);
    return status;
}

static const cli_option options[] = {
    {"against", "TABLE", "compare with a table's picks (default: with the model's best)", 0, false},
    {"threshold", "SHARE", "list differences larger than this (default: 10%)", 0, false},
    {"nodes", "LIST", "the node counts to ask about (default: " USUAL_NODES ")", 'n', false},
    {"per-node", "LIST", "the counts of ranks per node (default: 1, 2, 4 and a full node)", 0,
     false},
    {"api", "N", "the tuner API to use, 2 to 6 (default: the plugin's newest)", 0, false},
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
