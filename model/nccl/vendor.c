/* A communicator is a horizontal line through the tuner's polygons. The sizes at which edges cross
 * that line say which polygons hold a size, and how far the answer reaches. */
#include "model/nccl/vendor.h"

#include <math.h>
#include <string.h>

#include "model/nccl/estimate.h"

#define LN_2 0.693147180559945309417
#define ZERO_ON_LOG_SCALE 1e-6
#define EDGE_WIDTH 1e-12 /* relative, and well above the rounding error of a crossing */

/* libm's logarithm and exponential round differently from one CPU to the next. These series use
 * only operations that IEEE 754 defines exactly. */
static double logarithm(double x)
{
    int exponent = 0;
    double mantissa = frexp(x > 0 ? x : ZERO_ON_LOG_SCALE, &exponent);
    double z = (mantissa - 1) / (mantissa + 1);
    double sum = 0;

    for (int k = 31; k >= 1; k -= 2)
        sum = sum * z * z + 2.0 / k;
    return exponent * LN_2 + sum * z;
}

static double exponential(double x)
{
    int exponent = (int)(x / LN_2);
    double rest = x - exponent * LN_2;
    double sum = 1;

    for (int k = 16; k >= 1; k--)
        sum = 1 + sum * (rest / k);
    return ldexp(sum, exponent);
}

/* Returns the size at which the edge between corners a and b has a rank count. */
static double crossing(const cp_tuner_points *corners, size_t a, size_t b, double ranks,
                       bool logarithmic)
{
    double x0 = corners->at[a].x;
    double y0 = corners->at[a].y;
    double x1 = corners->at[b].x;
    double y1 = corners->at[b].y;

    if (x0 == x1 || ranks == y0)
        return x0;
    if (ranks == y1)
        return x1;
    if (!logarithmic)
        return x0 + (x1 - x0) * (ranks - y0) / (y1 - y0);

    double share = (logarithm(ranks) - logarithm(y0)) / (logarithm(y1) - logarithm(y0));

    return exponential(logarithm(x0) * (1 - share) + logarithm(x1) * share);
}

static void limit(uint64_t *until, uint64_t last)
{
    if (last < *until)
        *until = last;
}

/* A size is inside if it is on an edge, or an odd number of edges cross at larger sizes. */
static bool holds(const cp_tuner_points *corners, bool logarithmic, double ranks, uint64_t bytes,
                  uint64_t *until)
{
    bool odd = false;
    bool on_edge = false;

    for (size_t b = 0, a = corners->count - 1; b < corners->count; a = b++) {
        double y0 = corners->at[a].y;
        double y1 = corners->at[b].y;

        if (ranks < cp_min(y0, y1) || ranks > cp_max(y0, y1))
            continue;
        double x0 = crossing(corners, a, b, ranks, logarithmic);
        double x1 = y0 == y1 ? corners->at[b].x : x0;
        uint64_t first = (uint64_t)ceil(cp_min(x0, x1) * (1 - EDGE_WIDTH));
        uint64_t last = (uint64_t)(cp_max(x0, x1) * (1 + EDGE_WIDTH));

        if (bytes < first) {
            odd ^= (y0 > ranks) != (y1 > ranks);
            limit(until, first - 1);
        } else if (bytes <= last) {
            on_edge = true;
            limit(until, last);
        }
    }
    return odd || on_edge;
}

static bool is_for(const cp_tuner_subject *subject, const cp_comm *comm)
{
    return comm->topology.shape.ranks == subject->ranks_per_node * comm->topology.domains;
}

/* Returns the subject's algorithm, or NULL if NCCL's cost table has no entry for the pair. */
static const cp_algorithm *offered(const cp_tuner_subject *subject, const cp_call *call)
{
    const cp_algorithm *algorithm = NULL;

    for (size_t i = 0; (algorithm = cp_algorithm_at(i)); i++)
        if (strcmp(algorithm->name, subject->algorithm) == 0 && !cp_obstacle(algorithm, call) &&
            cp_nccl_estimate(&call->comm->topology, &call->comm->nccl, call->collective,
                             algorithm->nccl, call->protocol, call->bytes) >= 0)
            break;
    return algorithm;
}

static int channels_of(const cp_comm *comm, cp_candidate pair, uint64_t bytes, uint64_t *until)
{
    const cp_vendor_tuner *tuner = comm->vendor_tuner;
    int nodes = comm->topology.domains;

    for (size_t r = 0; r < tuner->channel_rule_count; r++) {
        const cp_tuner_channels *rule = &tuner->channels[r];

        if (!is_for(&rule->subject, comm) || nodes > rule->max_nodes ||
            rule->subject.protocol != pair.protocol ||
            strcmp(rule->subject.algorithm, pair.algorithm->name) != 0)
            continue;
        for (size_t i = 0; i < rule->up_to.count; i++) {
            uint64_t last = (uint64_t)(rule->up_to.at[i].x * (rule->bytes_per_node ? nodes : 1));

            limit(&last, rule->max_bytes);
            if (bytes <= last) {
                limit(until, last);
                return (int)rule->up_to.at[i].y;
            }
        }
        break;
    }
    return CP_CHANNELS_LIBRARY;
}

/* Whether the platform says that its tuner decides. */
static bool is_claimed(const cp_comm *comm, cp_collective collective)
{
    const cp_hardware *hardware = &comm->platform->hardware;
    int local = comm->topology.ranks_per_domain;

    return hardware->vendor_tuner.name[0] &&
           comm->topology.domains >= hardware->vendor_tuner.min_nodes && local <= 64 &&
           (hardware->vendor_tuner.ranks_per_node[collective] >> (unsigned)(local - 1) & 1U);
}

/* A platform may claim more for its tuner than the newest rules cover. */
static bool is_published(const cp_comm *comm, cp_collective collective)
{
    if (!comm->vendor_tuner)
        return false;
    const cp_vendor_tuner *newest = &comm->platform->tuners[comm->platform->tuner_count - 1];

    for (size_t i = 0; i < newest->region_count; i++)
        if (newest->regions[i].collective == collective &&
            newest->regions[i].subject.ranks_per_node == comm->topology.ranks_per_domain)
            return comm->topology.domains >= newest->min_nodes;
    return false;
}

cp_vendor_decision cp_vendor_decide(const cp_comm *comm, cp_collective collective, uint64_t bytes,
                                    unsigned protocols)
{
    const cp_vendor_tuner *tuner = comm->vendor_tuner;
    bool runs_nccl = comm->platform->hardware.runtime.kind == CP_RUNTIME_NCCL;
    cp_vendor_decision decision = {.verdict = CP_VENDOR_DEFERS, .until = UINT64_MAX};

    if (runs_nccl && !is_claimed(comm, collective))
        return decision;
    if (!runs_nccl || !is_published(comm, collective)) {
        decision.verdict = CP_VENDOR_UNPUBLISHED;
        return decision;
    }
    for (size_t i = 0; i < tuner->region_count && comm->topology.domains >= tuner->min_nodes; i++) {
        const cp_tuner_region *region = &tuner->regions[i];
        const cp_call call = {comm, collective, bytes, region->subject.protocol, 1};

        if (region->collective != collective || !is_for(&region->subject, comm) ||
            !(protocols & CP_BIT(call.protocol)) ||
            !holds(&region->corners, tuner->logarithmic, comm->topology.shape.ranks, bytes,
                   &decision.until))
            continue;
        cp_candidate pair = {offered(&region->subject, &call), call.protocol, 0};

        if (pair.algorithm) {
            pair.channels = channels_of(comm, pair, bytes, &decision.until);
            return (cp_vendor_decision){CP_VENDOR_PICKS, pair, decision.until};
        }
    }
    return decision;
}
