#include "policy/audit/audit.h"

#include <math.h>
#include <stdlib.h>

#include "base/phrase.h"
#include "model/candidate.h"

static cp_status price_ours(const cp_audit_request *request, const cp_plugin_decision *at,
                            const cp_comm *comm, cp_prediction *ours, cp_error *err)
{
    cp_query query = cp_query_best(at->collective, at->bytes);
    cp_filter filter = cp_policy_filter(request->tuning->policy);

    query.filter = request->tuning->policy ? &filter : NULL;
    if (!request->against)
        return cp_predict(comm, &query, ours, err);

    const cp_band *band = cp_table_find(request->against, at->collective, at->nodes, at->per_node);
    const cp_region *region = band ? cp_band_region_at(request->against, band, at->bytes) : NULL;

    for (size_t i = 0; region && i < CP_REGION_PICKS; i++)
        if (cp_pick_outcome(comm, at->collective, at->bytes, region->picks[i], ours, err) == CP_OK)
            return CP_OK;
    return cp_pick_outcome(comm, at->collective, at->bytes, (cp_candidate){0}, ours, err);
}

static cp_status judge(const cp_audit_request *request, const cp_plugin_decision *at,
                       cp_audit_range *judged, cp_error *err)
{
    cp_prediction ours;
    cp_prediction theirs;
    cp_tuner_comm assumed;

    if (cp_tuner_comm_init(request->tuning, at->nodes, at->per_node, &assumed, err) != CP_OK ||
        price_ours(request, at, &assumed.comm, &ours, err) != CP_OK)
        return CP_ERR_INPUT;
    *judged = (cp_audit_range){at, at, ours.candidate, at->fault, NAN, ours.basis};
    if (ours.candidate.channels == ours.candidate.algorithm->channels(&assumed.comm))
        judged->ours.channels = CP_CHANNELS_LIBRARY;
    if (at->fault)
        return CP_OK;

    if (cp_pick_outcome(&assumed.comm, at->collective, at->bytes, at->pick, &theirs, err) !=
        CP_OK) {
        judged->fault = "picks a pair that cannot run here";
        return CP_OK;
    }
    judged->loss = theirs.cost.us / ours.cost.us - 1;
    judged->basis = theirs.basis > ours.basis ? theirs.basis : ours.basis;
    return CP_OK;
}

static bool continues(const cp_audit_range *range, const cp_audit_range *next)
{
    const cp_plugin_decision *a = range->last;
    const cp_plugin_decision *b = next->first;

    if (a + 1 != b || a->nodes != b->nodes || a->per_node != b->per_node ||
        a->collective != b->collective || a->bytes > b->bytes || range->fault != next->fault ||
        !cp_same_pair(a->pick, b->pick))
        return false;
    return range->fault ||
           (cp_same_pair(range->ours, next->ours) && (range->loss > 0) == (next->loss > 0));
}

static void count_in(cp_audit *audit, const cp_audit_range *judged, double threshold)
{
    bool slower = judged->loss > threshold;
    bool faster = 1 / (1 + judged->loss) - 1 > threshold;
    cp_audit_range *range = audit->count ? &audit->ranges[audit->count - 1] : NULL;

    audit->changed += judged->first->changed;
    audit->faults += judged->fault != NULL;
    audit->slower += slower;
    audit->faster += faster;
    if (!judged->fault) {
        audit->mean_loss += judged->loss; /* a sum until the last decision is in */
        audit->most_loss = cp_max(audit->most_loss, judged->loss);
    }
    if (!judged->fault && !slower && !faster)
        return;
    if (!range || !continues(range, judged)) {
        audit->ranges[audit->count++] = *judged;
        return;
    }
    range->last = judged->last;
    range->basis = judged->basis > range->basis ? judged->basis : range->basis;
    if (fabs(judged->loss) > fabs(range->loss))
        range->loss = judged->loss;
}

static int worst_first(const void *left, const void *right)
{
    const cp_audit_range *a = left;
    const cp_audit_range *b = right;
    double x = a->fault ? INFINITY : a->loss;
    double y = b->fault ? INFINITY : b->loss;

    return x != y ? (x < y) - (x > y) : (a->first > b->first) - (a->first < b->first);
}

cp_status cp_audit_decisions(const cp_audit_request *request, cp_audit *audit, cp_error *err)
{
    const cp_plugin_decisions *decisions = request->decisions;
    cp_audit made = {.ranges = calloc(decisions->count + 1, sizeof *made.ranges)};
    cp_audit_range judged;

    if (!made.ranges)
        return cp_out_of_memory(err);
    for (size_t i = 0; i < decisions->count; i++) {
        if (judge(request, &decisions->items[i], &judged, err) != CP_OK) {
            free(made.ranges);
            return CP_ERR_INPUT;
        }
        count_in(&made, &judged, request->threshold);
    }
    made.mean_loss /= (double)(decisions->count - made.faults);
    qsort(made.ranges, made.count, sizeof *made.ranges, worst_first);
    *audit = made;
    return CP_OK;
}

cp_status cp_audit_require_safe(const cp_audit *audit, cp_error *err)
{
    if (audit->faults > 0)
        return cp_fail(err, CP_ERR_FAILED, "%s would fail or endanger a job",
                       cp_counted((int)audit->faults, "decision").text);
    return CP_OK;
}
