#include "cli/print/audit.h"

#include <math.h>
#include <stdlib.h>

#include "model/candidate.h"

#define SHOWN_RUNS 20 /* in a table */

/* Neighbouring sizes of one shape with the same two picks, or the same fault. */
typedef struct {
    const cp_plugin_decision *first, *last;
    cp_candidate ours;
    const char *fault;
    double loss; /* the furthest from 0: their time over ours, less 1 */
    cp_basis basis;
} stretch;

typedef struct {
    stretch *stretches;
    size_t count;
    size_t priced, changed, slower, faster, faults;
    double total_loss, most_loss;
} tally;

static cp_status price_ours(const cli_audit *audit, const cp_plugin_decision *at,
                            const cp_comm *comm, cp_prediction *ours, cp_error *err)
{
    cp_query query = cp_query_best(at->collective, at->bytes);
    cp_filter filter = cp_policy_filter(audit->tuning->policy);

    query.filter = &filter;
    if (!audit->against)
        return cp_predict(comm, &query, ours, err);

    const cp_band *band = cp_table_find(audit->against, at->collective, at->nodes, at->per_node);
    const cp_region *region = band ? cp_band_region_at(audit->against, band, at->bytes) : NULL;

    for (size_t i = 0; region && i < CP_REGION_PICKS; i++)
        if (cp_pick_outcome(comm, at->collective, at->bytes, region->picks[i], ours, err) == CP_OK)
            return CP_OK;
    return cp_pick_outcome(comm, at->collective, at->bytes, (cp_candidate){0}, ours, err);
}

static cp_status judge(const cli_audit *audit, const cp_plugin_decision *at, stretch *judged,
                       cp_error *err)
{
    cp_prediction ours;
    cp_prediction theirs;
    cp_tuner_comm assumed;

    if (cp_tuner_comm_init(audit->tuning, at->nodes, at->per_node, &assumed, err) != CP_OK ||
        price_ours(audit, at, &assumed.comm, &ours, err) != CP_OK)
        return CP_ERR_INPUT;
    *judged = (stretch){at, at, ours.candidate, at->fault, NAN, ours.basis};
    if (ours.candidate.channels == ours.candidate.algorithm->channels(&assumed.comm))
        judged->ours.channels = CP_CHANNELS_LIBRARY;
    if (at->fault)
        return CP_OK;

    /* NCCL caps a tuner's channels at the communicator's. */
    cp_candidate pick = at->pick;
    if (pick.algorithm && pick.channels > pick.algorithm->channels(&assumed.comm))
        pick.channels = CP_CHANNELS_LIBRARY;
    if (cp_pick_outcome(&assumed.comm, at->collective, at->bytes, pick, &theirs, err) != CP_OK) {
        judged->fault = "picks a pair that cannot run here";
        return CP_OK;
    }
    judged->loss = theirs.cost.us / ours.cost.us - 1;
    judged->basis = theirs.basis > ours.basis ? theirs.basis : ours.basis;
    return CP_OK;
}

static bool continues(const stretch *run, const stretch *next)
{
    const cp_plugin_decision *a = run->last;
    const cp_plugin_decision *b = next->first;

    if (a + 1 != b || a->nodes != b->nodes || a->per_node != b->per_node ||
        a->collective != b->collective || a->bytes > b->bytes || run->fault != next->fault ||
        !cp_same_pair(a->pick, b->pick))
        return false;
    return run->fault ||
           (cp_same_pair(run->ours, next->ours) && (run->loss > 0) == (next->loss > 0));
}

static void count_in(tally *t, const stretch *judged, double threshold)
{
    bool slower = judged->loss > threshold;
    bool faster = 1 / (1 + judged->loss) - 1 > threshold;
    stretch *run = t->count ? &t->stretches[t->count - 1] : NULL;

    t->changed += judged->first->changed;
    t->faults += judged->fault != NULL;
    t->slower += slower;
    t->faster += faster;
    if (!judged->fault) {
        t->priced++;
        t->total_loss += judged->loss;
        t->most_loss = cp_max(t->most_loss, judged->loss);
    }
    if (!judged->fault && !slower && !faster)
        return;
    if (!run || !continues(run, judged)) {
        t->stretches[t->count++] = *judged;
        return;
    }
    run->last = judged->last;
    run->basis = judged->basis > run->basis ? judged->basis : run->basis;
    if (fabs(judged->loss) > fabs(run->loss))
        run->loss = judged->loss;
}

static int worst_first(const void *left, const void *right)
{
    const stretch *a = left;
    const stretch *b = right;
    double x = a->fault ? INFINITY : a->loss;
    double y = b->fault ? INFINITY : b->loss;

    return x != y ? (x < y) - (x > y) : (a->first > b->first) - (a->first < b->first);
}

static void print_summary(cp_output *out, const cli_audit *audit, const tally *t)
{
    const cp_plugin_report *live = audit->report;
    cp_phrase call = cp_phrase_of("%s ns", cp_format_number(live ? live->call_ns : 0, 3).text);
    cp_cell none = cp_cell_empty();
    const cp_field fields[] = {
        {{"tuner", "Tuner"}, live ? cp_cell_text(live->name) : none},
        {{"api", "API"}, live ? cp_cell_integer(live->api) : none},
        {{NULL, "Time of a call"}, live ? cp_cell_text(call.text) : none},
        {{"call_ns", NULL}, live ? cp_cell_number(live->call_ns) : none},
        {{"slowest_init_us", "Slowest init"}, live ? cp_cell_time(live->slowest_init_us) : none},
        {{"decisions", "Decisions"}, cp_cell_integer((int64_t)audit->count)},
        {{"changed", "Changed from NCCL's"}, live ? cp_cell_integer((int64_t)t->changed) : none},
        {{"faults", "Faults"}, cp_cell_integer((int64_t)t->faults)},
        {{"mean_loss_percent", "Mean loss"}, cp_cell_percent(t->total_loss / (double)t->priced)},
        {{"most_loss_percent", "Largest loss"}, cp_cell_percent(t->most_loss)},
        {{"threshold_percent", "Threshold"}, cp_cell_percent(audit->threshold)},
        {{"slower", "Slower by more"}, cp_cell_integer((int64_t)t->slower)},
        {{"faster", "Faster by more"}, cp_cell_integer((int64_t)t->faster)},
    };

    cp_output_record(out, "summary", fields, CP_COUNT(fields));
}

static void print_stretches(cp_output *out, const tally *t)
{
    static const cp_column columns[] = {{"collective", "Collective"},
                                        {"nodes", "Nodes"},
                                        {"per_node", "Per node"},
                                        {"min_bytes", "From"},
                                        {"max_bytes", "To"},
                                        {"theirs", "Theirs"},
                                        {"ours", "Ours"},
                                        {"loss_percent", "Loss"},
                                        {"basis", "Basis"},
                                        {"fault", "Fault"}};
    bool for_people = cp_output_format(out) == CP_FORMAT_TABLE;
    size_t shown = for_people && t->count > SHOWN_RUNS ? SHOWN_RUNS : t->count;

    if (shown > 0 || !for_people)
        cp_output_list(out, "differences", columns, CP_COUNT(columns));
    for (const stretch *run = t->stretches; run < t->stretches + shown; run++) {
        cp_text theirs = cp_pick_name(run->first->pick);
        cp_text ours = cp_pick_name(run->ours);
        const cp_cell cells[CP_COUNT(columns)] = {
            cp_cell_text(cp_collective_name(run->first->collective)),
            cp_cell_integer(run->first->nodes),
            cp_cell_integer(run->first->per_node),
            cp_cell_size(run->first->bytes),
            cp_cell_size(run->last->bytes),
            cp_cell_text(theirs.text),
            cp_cell_text(ours.text),
            cp_cell_percent(run->loss),
            cp_cell_text(cp_basis_name(run->basis)),
            cp_cell_text(run->fault),
        };

        cp_output_row(out, cells);
    }
    if (shown < t->count)
        cp_output_paragraph(out, "%zu more; --format csv lists them all.", t->count - shown);
}

cp_status cli_audit_report(const cli_audit *audit, cp_output *out, cp_error *err)
{
    tally t = {.stretches = calloc(audit->count + 1, sizeof *t.stretches)};
    cp_status status = CP_OK;
    stretch judged;

    if (!t.stretches)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    for (size_t i = 0; i < audit->count && status == CP_OK; i++) {
        status = judge(audit, &audit->decisions[i], &judged, err);
        if (status == CP_OK)
            count_in(&t, &judged, audit->threshold);
    }
    if (status == CP_OK) {
        qsort(t.stretches, t.count, sizeof *t.stretches, worst_first);
        print_summary(out, audit, &t);
        print_stretches(out, &t);
        cp_output_paragraph(out,
                            "A loss is their time over that of %s, less 1, as predicted for %s "
                            "with profile %s. It is not measured.",
                            audit->against ? "the table's pick" : "the best pick",
                            audit->tuning->platform->name, audit->tuning->profile->name);
    }
    free(t.stretches);
    if (status == CP_OK && t.faults > 0)
        return cp_fail(err, CP_ERR_FAILED, "%s would fail or endanger a job",
                       cp_counted((int)t.faults, "decision").text);
    return status;
}
