#include "exec/diagnose/job/prices.h"

#include <math.h>
#include <string.h>

#include "model/nccl/version.h"

#define NOTICEABLE 1.05 /* of one time over another */

/* NCCL counts a scale-up domain as one node, and before 2.19 does not log the count. */
static int nodes_of(const cp_platform *platform, int ranks, int logged)
{
    const int per_node = platform->hardware.accelerator.count;

    return logged && platform->hardware.scale_up.nodes == 1 ? logged : (ranks - 1) / per_node + 1;
}

/* Whether no connection uses a NIC, and one host has the first and the last of so many ranks. */
static bool is_on_one_host(const cp_job_roster *roster, int ranks)
{
    const cp_job_span shapes = cp_job_find(roster, CP_TOPIC_SHAPE, NULL, NULL);
    const cp_job_entry *first = shapes.first;

    while (first < shapes.end && (first->said->ranks != ranks || first->said->rank != 0))
        first++;
    for (const cp_job_entry *at = shapes.first; first < shapes.end && at < shapes.end; at++)
        if (at->said->ranks == ranks && at->said->rank == ranks - 1 && at->by->host_number &&
            at->by->host_number == first->by->host_number)
            return !cp_job_any(cp_job_find(roster, CP_TOPIC_GPUDIRECT, NULL, NULL));
    return false;
}

static void find_shape(const cp_job_inquiry *q)
{
    const cp_job_roster *roster = &q->roster;
    const cp_job_tally *tally = &roster->log->kept;
    const cp_job_span shapes = cp_job_find(roster, CP_TOPIC_SHAPE, NULL, NULL);
    const int hosts = roster->jobs <= 1 && roster->hosts <= CP_MAX_NODES ? (int)roster->hosts : 1;
    cp_job_diagnosis *d = q->diagnosis;
    int logged = 0;

    for (const cp_job_entry *at = shapes.first; at < shapes.end; at++) {
        if (at->said->ranks > d->ranks ||
            (at->said->ranks == d->ranks && at->said->nodes > logged)) {
            d->ranks = at->said->ranks;
            logged = at->said->nodes;
        }
    }
    for (size_t i = 0; i < tally->call_count; i++) {
        if (tally->calls[i].ranks > d->ranks) {
            d->ranks = tally->calls[i].ranks;
            logged = 0;
        }
    }
    if (roster->log->ranks > d->ranks) {
        d->ranks = roster->log->ranks;
        logged = 0;
    }
    if (!logged && is_on_one_host(roster, d->ranks))
        logged = 1;
    d->nodes = d->ranks ? nodes_of(q->context->platform, d->ranks, logged) : 0;
    if (!logged && hosts > 1 && hosts > d->nodes && d->ranks % hosts == 0)
        d->nodes = hosts;
    if (!logged && d->nodes == 1 && d->ranks % 2 == 0 &&
        cp_job_any(cp_job_find(roster, CP_TOPIC_GPUDIRECT, NULL, NULL)))
        d->nodes = 2;
    d->nodes_assumed = !logged && !roster->log->nodes && d->ranks > 1;
    if (roster->log->nodes && !logged)
        d->nodes = roster->log->nodes;
    if ((roster->log->nodes && roster->log->nodes != d->nodes) ||
        (roster->log->ranks && roster->log->ranks != d->ranks))
        cp_job_add_fact(d, "given", "a shape that differs from the log's, and is not used");
}

static cp_status make_comm(const cp_job_inquiry *q, cp_shape shape, cp_comm *comm, cp_error *err)
{
    const cp_job_span versions = cp_job_find(&q->roster, CP_TOPIC_VERSION, NULL, NULL);
    const cp_phrase library =
        cp_phrase_of("nccl-%s", cp_job_any(versions) ? cp_job_earliest(versions)->said->value : "");
    cp_row_context context = *q->context;
    cp_measurement row = {.nodes = shape.nodes,
                          .ranks = shape.ranks,
                          .groups = shape.groups,
                          .algorithm = "",
                          .protocol = "",
                          .profile = "",
                          .settings = "",
                          .bytes = 1};
    cp_question question;
    int version = 0;

    context.default_settings = NULL;
    row.library = cp_nccl_parse_version(library.text, &version, err) == CP_OK ? library.text : "";

    const cp_status status = cp_row_resolve(&context, &row, &question, err);
    if (status == CP_OK)
        *comm = question.comm;
    return status;
}

static double time_of(const cp_comm *comm, const cp_query *query)
{
    cp_candidate candidate;
    cp_error unused;
    double us = 0;

    return cp_choose(comm, query, &candidate, &us, &unused) == CP_OK ? us : NAN;
}

static void add_call(cp_job_prices *prices, const cp_comm *comm, cp_collective collective,
                     uint64_t bytes, double count)
{
    cp_priced_call *call = &prices->calls[prices->count];

    *call = (cp_priced_call){*comm, cp_query_best(collective, bytes), count, 0};
    call->query.pick = CP_PICK_DEFAULT;
    call->us = time_of(comm, &call->query);
    prices->count += call->us > 0;
}

/* A communicator with a few ranks on each node shares those nodes with others like it. */
static void add_logged_calls(const cp_job_inquiry *q, cp_job_prices *prices)
{
    const cp_job_tally *tally = &q->roster.log->kept;
    const cp_topology *job = &prices->largest.topology;
    cp_error unused;
    cp_comm comm;

    for (const cp_job_call *call = tally->calls; call < tally->calls + tally->call_count; call++) {
        cp_shape shape = {nodes_of(q->context->platform, call->ranks, call->nodes), call->ranks, 1};

        if (call->ranks == job->shape.ranks)
            shape = job->shape;
        else if (shape.nodes > 1 && job->ranks_per_node % (call->ranks / shape.nodes) == 0)
            shape.groups = job->ranks_per_node / (call->ranks / shape.nodes);
        if (make_comm(q, shape, &comm, &unused) == CP_OK)
            add_call(prices, &comm, call->collective, call->bytes, call->count);
    }
}

static cp_status make_largest(const cp_job_inquiry *q, cp_comm *comm, cp_error *err)
{
    const cp_platform *platform = q->context->platform;
    cp_job_diagnosis *d = q->diagnosis;
    const int nodes = d->nodes ? d->nodes : 2 * platform->hardware.scale_up.nodes;
    cp_error why;

    if (!d->nodes)
        cp_job_add_fact(d, "shape", "not logged; faults are judged as on %d full nodes", nodes);
    if (make_comm(q, (cp_shape){nodes, d->ranks, 1}, comm, &why) == CP_OK)
        return CP_OK;
    cp_job_add_fact(d, "shape", "%s; faults are judged as on full nodes of %s", why.message,
                    platform->name);
    if (make_comm(q, (cp_shape){nodes, 0, 1}, comm, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "%s", d->file);
    return CP_OK;
}

cp_status cp_job_prices_make(const cp_job_inquiry *q, cp_job_prices *prices, cp_error *err)
{
    static const uint64_t sizes[] = {CP_GIB, 32 * CP_MIB, CP_MIB, 32 * CP_KIB};

    find_shape(q);
    if (q->diagnosis->ranks == 1 && q->diagnosis->nodes == 1)
        return CP_OK;

    const cp_status status = make_largest(q, &prices->largest, err);
    if (status != CP_OK)
        return status;
    add_logged_calls(q, prices);
    q->diagnosis->logged_calls = prices->count > 0;
    for (size_t i = 0; i < CP_COUNT(sizes) && !q->diagnosis->logged_calls; i++)
        add_call(prices, &prices->largest, CP_ALLREDUCE, sizes[i], i == 0);
    return CP_OK;
}

/* Returns NaN if the model cannot time the call with that change. */
static double changed_us(cp_job_prices *prices, const cp_priced_call *call,
                         const cp_job_change *change)
{
    const cp_text library = cp_nccl_version_name(call->comm.nccl.version);
    cp_faulty_cluster *faulty = &prices->faulty;
    cp_query query = call->query;
    cp_comm comm = call->comm;
    cp_error unused;

    if (change->settings)
        cp_comm_configure(&comm, change->settings);
    if (change->stock_picks)
        query.pick = CP_PICK_NCCL;
    if (change->fault && change->fault->applies(&call->comm)) {
        faulty->platform = *comm.platform;
        faulty->profile = *comm.profile;
        if (!change->inject(change->nics, faulty) ||
            cp_comm_init(&faulty->platform, &faulty->profile, call->comm.topology.shape,
                         call->comm.nccl.version ? library.text : NULL, &comm, &unused) != CP_OK)
            return NAN;
    }
    return time_of(&comm, &query);
}

/* Nothing was fitted to hardware with a fault. */
static cp_basis basis_of(const cp_priced_call *call, const cp_job_change *change)
{
    cp_comm comm = call->comm;
    cp_prediction prediction;
    cp_error unused;

    if (change->settings)
        cp_comm_configure(&comm, change->settings);
    return !change->fault && cp_predict(&comm, &call->query, &prediction, &unused) == CP_OK
               ? prediction.basis
               : CP_BASIS_DATASHEET;
}

/* The example is the call that loses the most time, or if none loses much, the one slowed most. */
cp_job_cost cp_job_price(cp_job_prices *prices, const cp_job_change *change)
{
    double times[CP_MAX_JOB_CALLS], with = 0, without = 0, most = -INFINITY;
    cp_job_cost cost = {.ratio = NAN};
    const cp_priced_call *example = NULL;

    for (size_t i = 0; i < prices->count; i++) {
        times[i] = changed_us(prices, &prices->calls[i], change);
        with += isnan(times[i]) ? 0 : prices->calls[i].count * times[i];
        without += isnan(times[i]) ? 0 : prices->calls[i].count * prices->calls[i].us;
    }
    for (size_t i = 0; i < prices->count && without > 0; i++) {
        const cp_priced_call *call = &prices->calls[i];
        const double harm =
            with > NOTICEABLE * without ? call->count * (times[i] - call->us) : times[i] / call->us;

        if (!(harm > most))
            continue;
        most = harm;
        example = call;
        cost = (cp_job_cost){with / without,    call->query.collective,
                             call->query.bytes, call->comm.topology.shape.ranks,
                             times[i],          call->us,
                             CP_BASIS_DATASHEET};
    }

    if (example)
        cost.basis = basis_of(example, change);
    return cost;
}
