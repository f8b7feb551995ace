/* A prediction's range starts from where its nearest runs were made, and widens with each way in
 * which the question lies outside them. docs/accuracy.md has the errors that set these widths. */
#include <math.h>

#include "base/units.h"
#include "model/exchange/fits.h"

/* Spreads are shares of the time, as in cp_spread. */
#define OWN_SPREAD 0.08       /* the least, even for runs on the user's own cluster */
#define PUBLISHED_SPREAD 0.15 /* the least for runs on another cluster of the same kind */
#define FEW_ROWS 20
#define FEW_ROWS_SPREAD 0.3
#define SPREAD_PER_DOUBLING 0.2 /* for each factor of two outside the runs */
#define UNTIMED_USE_SPREAD 0.15 /* for a routing that no benchmark has */

/* Runs support a time up to these factors outside them. */
#define MOST_RANKS_FACTOR 1.25
#define TOKENS_FACTOR 4

/* Unknown hardware is more often slower than predicted than faster. */
static const struct {
    double below, above;
    bool related;
    const char *caveat;
} provenances[CP_PROVENANCE_COUNT] = {
    [CP_RAN_HERE] = {0, 0, true, ""},
    [CP_RAN_ON_LIKE_NODES] = {0.2, 0.2, true, "timed on a similar platform"},
    [CP_RAN_ON_OTHER_GPUS] = {0.7, 0.7, true, "timed on another generation of GPU"},
    [CP_RAN_ON_OTHER_NICS] = {0.6, 0.8, true, "timed on other NICs of this kind"},
    [CP_RAN_ON_OTHER_EFA] = {1.2, 3, false, "timed only on another generation of EFA"},
    [CP_RAN_ON_OTHER_NETWORK] = {1.5, 4, false, "never timed on this kind of network"},
    [CP_RAN_NOWHERE] = {1.5, 4, false, "never timed like this"},
};

/* Returns by what factor a value lies outside a span, or 1. */
static double outside(double value, cp_interval span)
{
    return span.max > 0 && value > 0 ? cp_max(1, cp_max(value / span.max, span.min / value)) : 1;
}

/* How far a question lies from the runs, and the largest reason for that. */
typedef struct {
    double spread, largest;
    const char *caveat;
} departure;

static void depart(departure *d, double spread, const char *caveat)
{
    d->spread = sqrt(d->spread * d->spread + spread * spread);
    if (spread > d->largest)
        *d = (departure){d->spread, spread, caveat};
}

static departure departure_of(const cp_exchange_profile *runs, const cp_exchange *exchange,
                              const cp_exchange_traffic *traffic)
{
    const cp_interval *spans = runs->spans;
    double tokens = outside(exchange->tokens, spans[CP_SPAN_TOKENS]);
    double when_wide = traffic->ranks > spans[CP_SPAN_RANKS].min
                           ? outside(exchange->tokens, spans[CP_SPAN_TOKENS_WHEN_WIDEST])
                           : 1;
    const struct {
        double factor, weight;
        const char *caveat;
    } ways[] = {
        {outside(traffic->ranks, spans[CP_SPAN_RANKS]), 1.5, "timed at other rank counts"},
        {tokens, exchange->tokens > spans[CP_SPAN_TOKENS].max ? 0.5 : 1,
         "timed at other token counts"},
        {cp_min(when_wide / tokens, 2), 1, "timed with so many tokens only on fewer ranks"},
        {outside(traffic->copy_bytes, spans[CP_SPAN_COPY_BYTES]), 1,
         "timed at other hidden sizes or data types"},
        {outside(exchange->topk, spans[CP_SPAN_TOPK]), 1, "timed at other values of topk"},
        {outside(cp_exchange_sms(exchange), spans[CP_SPAN_SMS]), 1, "timed with other SM counts"},
    };
    departure d = {.caveat = ""};

    for (size_t i = 0; i < CP_COUNT(ways); i++)
        depart(&d, SPREAD_PER_DOUBLING * ways[i].weight * log2(ways[i].factor), ways[i].caveat);
    if (exchange->imbalance > 1)
        depart(&d, UNTIMED_USE_SPREAD, "timed only with even routing");
    if (traffic->unmeasured_tiers)
        depart(&d, CP_DATASHEET_SPREAD.bandwidth, "never timed across oversubscribed switches");
    return d;
}

/* Returns why runs with these spans do not support a time, or NULL if they do. */
static const char *gap_from(const cp_interval *spans, const cp_exchange_traffic *traffic)
{
    const cp_interval sizes = spans[CP_SPAN_TOKENS];

    if (traffic->ranks > MOST_RANKS_FACTOR * spans[CP_SPAN_RANKS].max)
        return "never timed on so many ranks";
    if (outside(traffic->tokens, sizes) > TOKENS_FACTOR &&
        (sizes.min == sizes.max || traffic->tokens < sizes.min))
        return "never timed near this token count";
    return NULL;
}

/* Runs at one token count cannot tell latency from flow, so the range reaches to a time that
 * follows the tokens in proportion. */
static void allow_for_one_size(const cp_exchange_profile *runs, const cp_exchange_traffic *traffic,
                               cp_exchange_prediction *made)
{
    double ratio = traffic->tokens / runs->spans[CP_SPAN_TOKENS].max;
    cp_exchange_traffic timed = *traffic;

    timed.tokens /= ratio;
    timed.copies /= ratio;
    timed.nic_copies /= ratio;
    timed.messages /= ratio;
    timed.nvlink_us /= ratio;
    timed.nic_us /= ratio;
    double us = cp_exchange_time(&timed, runs->values, NULL);

    made->high_us = cp_max(made->high_us, us * ratio);
    made->low_us = cp_min(made->low_us, cp_max(us * ratio, runs->values[CP_EXCHANGE_FLOOR]));
}

cp_exchange_prediction cp_exchange_price(const cp_exchange_fit *fit, const cp_exchange *exchange,
                                         const cp_exchange_traffic *traffic)
{
    const cp_exchange_profile *runs = &fit->profile;
    const departure d = departure_of(runs, exchange, traffic);
    const bool here = fit->provenance == CP_RAN_HERE;
    const char *gap = gap_from(runs->spans, traffic);
    const cp_interval sizes = runs->spans[CP_SPAN_TOKENS];
    cp_exchange_prediction made = {.basis = !here || traffic->unmeasured_tiers ? CP_BASIS_DATASHEET
                                            : *d.caveat ? CP_BASIS_EXTRAPOLATED
                                                        : CP_BASIS_CALIBRATED,
                                   .related = provenances[fit->provenance].related,
                                   .caveat = here ? d.caveat : provenances[fit->provenance].caveat,
                                   .bytes = (traffic->nvlink_copies + traffic->nic_copies) *
                                            traffic->copy_bytes};

    (void)cp_exchange_time(traffic, runs->values, &made.cost);
    double us = made.cost.us;
    double scatter = cp_max(runs->published ? PUBLISHED_SPREAD : OWN_SPREAD, runs->error.p90);

    scatter = cp_max(scatter, runs->rows < FEW_ROWS ? FEW_ROWS_SPREAD : runs->held_out_error.p90);
    scatter = hypot(scatter, d.spread);
    made.low_us = cp_max(us / (1 + hypot(scatter, provenances[fit->provenance].below)),
                         cp_min(us, cp_max(traffic->nvlink_us, traffic->nic_us)));
    made.high_us = us * (1 + hypot(scatter, provenances[fit->provenance].above));
    if (sizes.max > 0 && sizes.min == sizes.max)
        allow_for_one_size(runs, traffic, &made);
    made.supported = made.related && (!gap || !gap_from(fit->published_spans, traffic));
    if (made.related && !made.supported)
        made.caveat = gap;
    else if (fit->provenance == CP_RAN_ON_OTHER_GPUS && !runs->key.networked)
        made.supported = false; /* without a NIC to set the pace, the GPU decides */
    else if (!*made.caveat && runs->rows < FEW_ROWS)
        made.caveat = "few runs";
    return made;
}

/* A plain all-to-all is the benchmark of NCCL's backend. Nothing times the other as an exchange. */
static cp_status predict_collective(const cp_comm *comm, const cp_exchange *exchange,
                                    cp_exchange_prediction *prediction, cp_error *err)
{
    bool gathers = exchange->backend == CP_EXCHANGE_ALLGATHER;
    double copies =
        gathers ? comm->topology.shape.ranks : exchange->topk * cp_max(exchange->imbalance, 1);
    double bytes = exchange->tokens * copies * cp_exchange_copy_bytes(exchange);
    cp_collective gather = exchange->phase == CP_DISPATCH ? CP_ALLGATHER : CP_REDUCESCATTER;
    cp_prediction made;

    if (bytes > (double)CP_MAX_SIZE)
        return cp_fail(err, CP_ERR_INPUT, "the exchange's buffer would exceed %s",
                       cp_format_size(CP_MAX_SIZE).text);
    cp_query query = cp_query_best(gathers ? gather : CP_ALLTOALL, (uint64_t)ceil(bytes));

    query.pick = CP_PICK_DEFAULT;
    cp_status status = cp_predict(comm, &query, &made, err);

    if (status != CP_OK)
        return status;
    *prediction = (cp_exchange_prediction){
        .cost = made.cost,
        .low_us = made.low_us,
        .high_us = made.high_us,
        .basis = made.basis,
        .supported = made.doubt != CP_DOUBT_NETWORK,
        .related = made.doubt != CP_DOUBT_NETWORK,
        .caveat = gathers ? "priced as plain collectives, and never timed as an exchange"
                          : "priced as a plain all-to-all, without sorting the tokens",
        .bytes = bytes};
    if (made.basis == CP_BASIS_CALIBRATED && (gathers || exchange->routing != CP_ROUTING_BENCHMARK))
        prediction->basis = CP_BASIS_EXTRAPOLATED;
    return CP_OK;
}

cp_status cp_exchange_predict(const cp_exchange_fits *fits, const cp_comm *comm,
                              const cp_exchange *exchange, cp_exchange_prediction *prediction,
                              cp_error *err)
{
    if (cp_exchange_check(exchange, err) != CP_OK)
        return CP_ERR_INPUT;
    if (comm->topology.shape.ranks == 1) {
        *prediction = (cp_exchange_prediction){.supported = true, .related = true, .caveat = ""};
        return CP_OK;
    }
    if (cp_exchange_designs[exchange->backend].copying == CP_COPY_BY_COLLECTIVE)
        return predict_collective(comm, exchange, prediction, err);
    if (comm->platform->hardware.accelerator.sm == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s has no CUDA GPU to run %s", comm->platform->name,
                       cp_exchange_backends[exchange->backend]);
    const cp_exchange_key key = cp_exchange_key_of(exchange, &comm->topology);
    const cp_exchange_traffic traffic = cp_exchange_traffic_of(&comm->topology, exchange);

    *prediction =
        cp_exchange_price(&fits->of[key.backend][key.phase][key.networked], exchange, &traffic);
    return CP_OK;
}
