/* What the model expects of a trace's calls, and what a tuner table would save of them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "exec/diagnose/trace/analysis.h"
#include "policy/table/build/selector.h"

/* A job's calls share the GPU with its compute, and the model is fitted to idle machines. A call is
 * over the limit only if it exceeds the prediction's range, and this many times the prediction,
 * by this much. Both are allowances, and are not fitted. */
#define CONTENTION 2.0
#define LAUNCH_SLACK_US 30.0
#define POOR_PICK 1.3 /* the margin by which a table trusts a published profile */

/* It points into itself. */
typedef struct {
    cp_trace_analysis *analysis;
    const char *library;
    cp_policy policy;

    cp_platform platform; /* with domains as large as the group sees them */
    cp_question question;
    bool tunable, covered; /* covered: runs of some row's shape could support an override */
    cp_tuning tuning;
    cp_tuner_comm assumed;
    cp_selector selector;

    size_t unplaced;
    cp_error why_unplaced;
    double worst_loss_us;
    cp_phrase poor_pick;
} pricer;

static int divide_up(int a, int b)
{
    return (a + b - 1) / b;
}

/* Returns the job's nodes as its traces show them, or 0. */
static int traced_nodes(const cp_traces *t)
{
    const char *host = t->processes->host;
    int nodes = 0, neighbours = 1;

    for (size_t i = 0; i < t->group_count; i++)
        if (t->groups[i].ranks == t->world && t->groups[i].nodes > nodes)
            nodes = t->groups[i].nodes;
    if (nodes > 0 || !*host || t->process_count < (size_t)t->world)
        return nodes;
    for (size_t i = 1; i < t->process_count; i++)
        neighbours += strcmp(t->processes[i].host, host) == 0;
    return divide_up((int)t->process_count, neighbours);
}

/* Returns how many of the job's ranks share a node. */
static int job_ranks_per_node(cp_trace_analysis *a)
{
    const cp_traces *t = &a->report->traces;
    const int most = a->context->platform->hardware.accelerator.count;
    const int nodes = a->nodes ? a->nodes : traced_nodes(t);
    const int ranks = divide_up(t->world, nodes > 0 ? nodes : 1);
    const int per_node = ranks > most ? most : ranks > 1 ? ranks : 1;

    a->assumed_per_node = nodes > 0 ? 0 : per_node;
    return per_node;
}

/* Ranks are taken to be numbered node by node, as launchers do. The group's neighbours on its nodes
 * are taken to make the same calls at the same time. */
static cp_status place(const cp_trace_group *group, int per_node, cp_shape *shape, cp_error *err)
{
    int local = 0;

    if (group->nodes > 0)
        local = group->ranks / group->nodes;
    else if (group->stride > 0)
        local = group->stride < per_node ? divide_up(per_node, group->stride) : 1;
    else
        return cp_fail(err, CP_ERR_INPUT, "its ranks are not listed, or are not evenly spaced");
    local = local < per_node ? local : per_node;
    local = local < group->ranks ? local : group->ranks;

    const int nodes = local > 0 ? group->ranks / local : 0;
    if (nodes == 0 || group->ranks % local != 0 ||
        group->first % per_node + (int64_t)(local - 1) * group->stride >= per_node ||
        (nodes > 1 && local > 1 && group->stride > 0 && per_node % group->stride != 0))
        return cp_fail(err, CP_ERR_INPUT, "its %d ranks do not lie evenly on nodes of %d",
                       group->ranks, per_node);
    *shape = (cp_shape){nodes, group->ranks, per_node / local};
    return CP_OK;
}

static cp_status open_row(pricer *p, int per_node, cp_trace_row *row, cp_error *err)
{
    const cp_trace_group *group = row->group;
    cp_row_context context = *p->analysis->context;
    cp_shape shape;

    if (place(group, per_node, &shape, err) != CP_OK)
        return CP_ERR_INPUT;

    /* A group that skips nodes has fewer of them in each scale-up domain. */
    p->platform = *context.platform;

    int *together = &p->platform.hardware.scale_up.nodes;
    if (group->stride > per_node)
        *together = divide_up(*together, group->stride / per_node);
    else if (group->nodes > 0 && shape.nodes / group->nodes < *together)
        *together = divide_up(shape.nodes, group->nodes);
    context.platform = &p->platform;

    const cp_measurement asked = {.nodes = shape.nodes,
                                  .ranks = shape.ranks,
                                  .groups = shape.groups,
                                  .collective = row->collective,
                                  .library = p->library ? p->library : "",
                                  .profile = ""};
    if (cp_row_resolve(&context, &asked, &p->question, err) != CP_OK)
        return CP_ERR_INPUT;
    row->shape = shape;
    return CP_OK;
}

/* The selector is the one that builds tables, so a gain needs the runs and margins that they do. */
static void open_selector(pricer *p, cp_collective collective)
{
    const cp_row_context *context = p->analysis->context;
    const cp_comm *comm = &p->question.comm;
    cp_error unused;

    p->tunable = collective < CP_TUNED_COLLECTIVES &&
                 cp_tuning_init(context->platform, context->profile ? context->profile->name : NULL,
                                p->library, &p->tuning, &unused) == CP_OK;
    p->tuning.policy = &p->policy;
    p->tuning.settings = comm->settings;
    p->tunable = p->tunable &&
                 cp_tuner_comm_init(&p->tuning, comm->topology.domains,
                                    comm->topology.ranks_per_domain, &p->assumed, &unused) == CP_OK;
    if (!p->tunable)
        return;
    cp_selector_init(&p->tuning, &p->assumed.comm, collective, &p->selector);
    p->covered |= p->selector.may_override;
}

/* A table's evidence is against the default's pick, so it says nothing of a call that ran another.
 */
static double gain_of(const pricer *p, const cp_trace_kind *kind)
{
    cp_prices prices;
    double score = 0;

    if (!p->tunable || !p->selector.may_override)
        return 0;
    cp_selector_price(&p->selector, kind->bytes, &prices);

    const cp_candidate pick = cp_best_pick(&prices, &score);
    if (!pick.algorithm || !isfinite(prices.incumbent_us) ||
        (*kind->algorithm && !cp_name_equal(kind->algorithm, prices.incumbent.algorithm->name)) ||
        (*kind->protocol &&
         !cp_name_equal(kind->protocol, cp_protocol_name(prices.incumbent.protocol))))
        return 0;
    return fmax(0, prices.incumbent_us - cp_scenario_time(&p->selector, 0, pick, kind->bytes));
}

static void note_poor_pick(pricer *p, const cp_trace_row *row, const cp_trace_kind *kind,
                           const cp_prediction *ran, const cp_prediction *usual)
{
    const double loss = cp_trace_calls_per_rank(row, kind) * (ran->cost.us - usual->cost.us);

    if (ran->cost.us < POOR_PICK * usual->cost.us || loss <= p->worst_loss_us)
        return;
    p->worst_loss_us = loss;
    p->poor_pick = cp_phrase_of(
        "%s of %s in %s ran %s%s%s, which the model expects to take %s times as long as the usual "
        "%s/%s",
        cp_collective_name(row->collective), cp_format_size(kind->bytes).text,
        cp_trace_group_name(row->group).text, kind->algorithm, *kind->protocol ? "/" : "",
        kind->protocol, cp_format_number(ran->cost.us / usual->cost.us, 2).text,
        usual->candidate.algorithm->name, cp_protocol_name(usual->candidate.protocol));
}

/* The expectation is of the pick that the trace names, if the model has it, or else the usual one.
 */
static void price_kind(pricer *p, cp_trace_row *row, const cp_trace_kind *kind,
                       cp_kind_analysis *priced)
{
    const double calls = cp_trace_calls_per_rank(row, kind);
    const double tolerance = p->analysis->tolerance;
    cp_query query = p->question.query;
    cp_prediction usual, ran;
    cp_error unused;

    query.bytes = kind->bytes;
    if (kind->bytes == 0 || cp_predict(&p->question.comm, &query, &usual, &unused) != CP_OK)
        return;
    if (*kind->algorithm &&
        cp_query_choose(kind->algorithm, kind->protocol, query.pick, &query, &unused) == CP_OK &&
        cp_predict(&p->question.comm, &query, &ran, &unused) == CP_OK)
        note_poor_pick(p, row, kind, &ran, &usual);
    else
        ran = usual;

    priced->expected_us = ran.cost.us;
    if (!kind->uneven)
        priced->limit_us =
            LAUNCH_SLACK_US + (tolerance > 0 ? (1 + tolerance) * ran.cost.us
                                             : fmax(ran.high_us, CONTENTION * ran.cost.us));
    if (isnan(row->expected_us))
        row->expected_us = row->gain_us = 0;
    row->expected_us += calls * ran.cost.us;
    row->gain_us += calls * gain_of(p, kind);
    if (ran.basis > row->basis)
        row->basis = ran.basis;
}

static void price_rows(pricer *p)
{
    cp_trace_analysis *a = p->analysis;
    const cp_traces *t = &a->report->traces;
    const int per_node = job_ranks_per_node(a);

    for (size_t i = 0; i < t->kind_count; i++) {
        cp_kind_analysis *priced = &a->kinds[a->sorted[i] - t->kinds];
        cp_trace_row *row = &a->report->rows[priced->row];
        cp_error why;

        if (row->group->foreign)
            continue;
        if (i == 0 || a->kinds[a->sorted[i - 1] - t->kinds].row != priced->row) {
            if (open_row(p, per_node, row, &why) == CP_OK)
                open_selector(p, row->collective);
            else if (p->unplaced++ == 0)
                cp_error_set(&p->why_unplaced, "%s: %.300s", cp_trace_group_name(row->group).text,
                             why.message);
        }
        if (row->shape.nodes > 0)
            price_kind(p, row, a->sorted[i], priced);
    }
}

static void add_findings(const pricer *p, cp_trace_report *report)
{
    double gain = NAN;

    for (size_t i = 0; i < report->row_count; i++)
        gain = fmax(gain, report->rows[i].gain_us);
    if (p->unplaced > 0)
        cp_trace_finding(report, "The model has no answer for %s, such as that of %.400s.",
                         cp_counted((int)p->unplaced, "row").text, p->why_unplaced.message);
    if (p->worst_loss_us > 0)
        cp_trace_finding(report, "The %s. Check NCCL_ALGO, NCCL_PROTO and the tuner plugin.",
                         p->poor_pick.text);
    if (gain == 0)
        cp_trace_finding(report,
                         "No gain from tuning can be claimed: %s. 'collplan tune' takes a "
                         "trace as its workload, and lists the runs that would settle it.",
                         p->covered ? "in the runs on record, no other pick beats the usual one at "
                                      "these sizes by more than the model's error"
                                    : "no runs on record compare picks on these shapes");
}

cp_status cp_trace_expect(cp_trace_analysis *analysis, cp_error *err)
{
    const char *traced = analysis->report->traces.library;
    const char *given = analysis->context->default_library;
    pricer *p = calloc(1, sizeof *p);
    cp_rules *rules = NULL;

    if (!p)
        return cp_out_of_memory(err);

    const cp_status status = cp_rules_load(NULL, &rules, err);
    if (status == CP_OK) {
        p->analysis = analysis;
        p->library = given || !*traced ? given : traced;
        p->policy.rules = rules;
        price_rows(p);
        add_findings(p, analysis->report);
    }
    cp_rules_free(rules);
    free(p);
    return status;
}
