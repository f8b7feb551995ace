/* Says how sure a prediction is, by its basis and its range. */
#include "model/predict.h"

#include <string.h>

/* A range is this much wider beyond the sizes, nodes or channels that a candidate was fitted at. */
#define BEYOND_SCALE_FACTOR 1.6
/* This is the least spread of a candidate that has no measurements on its platform. */
#define UNMEASURED_SPREAD ((cp_spread){.latency = 0.45, .bandwidth = 0.2})

typedef enum {
    UNMEASURED,
    BEYOND_SCALE,
    WITHIN_SCALE
} coverage;

const char *cp_basis_name(cp_basis basis)
{
    static const char *const names[] = {[CP_BASIS_CALIBRATED] = "calibrated",
                                        [CP_BASIS_EXTRAPOLATED] = "extrapolated",
                                        [CP_BASIS_DATASHEET] = "datasheet"};

    return names[basis];
}

static bool within_scale(const cp_coverage *fitted, const cp_comm *comm, uint64_t bytes,
                         cp_candidate candidate)
{
    int nodes = comm->topology.shape.nodes;
    int local = comm->topology.ranks_per_node;
    bool channels = fitted->max_channels == 0
                        ? candidate.channels == candidate.algorithm->channels(comm)
                        : candidate.channels >= fitted->min_channels &&
                              candidate.channels <= fitted->max_channels;

    return channels && nodes >= fitted->min_nodes && nodes <= fitted->max_nodes &&
           local >= fitted->min_ranks_per_node && local <= fitted->max_ranks_per_node &&
           bytes >= fitted->min_bytes && bytes <= fitted->max_bytes;
}

static const cp_profile *profile_of(const cp_comm *comm, cp_candidate candidate)
{
    return candidate.algorithm->tactic ? comm->tactics : comm->profile;
}

static coverage coverage_of(const cp_comm *comm, const cp_query *query, cp_candidate candidate)
{
    const cp_profile *profile = profile_of(comm, candidate);
    bool one_node = comm->topology.shape.nodes == 1;
    coverage found = UNMEASURED;

    for (size_t i = 0; i < profile->coverage_count; i++) {
        const cp_coverage *fitted = &profile->coverage[i];

        /* Runs on one node say nothing of the network, and the reverse. */
        if (fitted->collective != query->collective || fitted->protocol != candidate.protocol ||
            (one_node ? fitted->min_nodes > 1 : fitted->max_nodes == 1) ||
            strcmp(fitted->algorithm, candidate.algorithm->name) != 0)
            continue;
        if (within_scale(fitted, comm, query->bytes, candidate))
            return WITHIN_SCALE;
        found = BEYOND_SCALE;
    }
    return found;
}

static cp_spread wider(cp_spread a, cp_spread b)
{
    return (cp_spread){cp_max(a.latency, b.latency), cp_max(a.bandwidth, b.bandwidth)};
}

static cp_basis basis_of(const cp_comm *comm, const cp_query *query, cp_candidate candidate,
                         cp_spread *spread)
{
    const cp_profile *profile = profile_of(comm, candidate);
    cp_spread fitted = {profile->latency_spread, profile->bandwidth_spread};
    cp_spread beyond = {BEYOND_SCALE_FACTOR * fitted.latency,
                        BEYOND_SCALE_FACTOR * fitted.bandwidth};

    if (profile->borrowed || comm->topology.tiers.unmeasured || profile->rows == 0 ||
        fitted.latency <= 0 || fitted.bandwidth <= 0) {
        *spread = wider(beyond, CP_DATASHEET_SPREAD);
        return CP_BASIS_DATASHEET;
    }
    coverage known = coverage_of(comm, query, candidate);

    if (known == WITHIN_SCALE) {
        *spread = fitted;
        return CP_BASIS_CALIBRATED;
    }
    *spread = known == BEYOND_SCALE ? beyond : wider(beyond, UNMEASURED_SPREAD);
    return CP_BASIS_EXTRAPOLATED;
}

double cp_latency_share(const cp_comm *comm, cp_collective collective, cp_candidate candidate,
                        double us)
{
    cp_cost empty;

    cp_price(comm, collective, 1, candidate, &empty);
    return cp_min(1, empty.us / us);
}

/* No run beats this, however unsure the model is: whatever the algorithm, each domain must receive
 * what the others hold, and so must each chip within one. */
static double wire_time(const cp_comm *comm, const cp_query *query)
{
    const cp_topology *topology = &comm->topology;
    const cp_hardware *hardware = topology->hardware;
    bool networked = topology->domains > 1;
    int cores = cp_cores_per_chip(hardware);
    int parties = networked ? topology->domains : (topology->shape.ranks + cores - 1) / cores;
    double rate = networked ? (double)topology->nodes_per_domain * hardware->network.nics *
                                  hardware->network.bandwidth / topology->shape.groups
                            : hardware->scale_up.bandwidth + hardware->scale_up.between_nodes;
    double others = (double)(parties - 1) / parties;
    double share = parties > 1 ? 1 : 0;

    if (query->collective == CP_ALLGATHER || query->collective == CP_REDUCESCATTER)
        share = others;
    if (query->collective == CP_ALLTOALL)
        share = others * topology->shape.ranks / parties;
    return share * (double)query->bytes / rate;
}

cp_status cp_predict(const cp_comm *comm, const cp_query *query, cp_prediction *prediction,
                     cp_error *err)
{
    cp_candidate candidate;
    cp_spread spread;
    cp_status status = cp_choose(comm, query, &candidate, NULL, err);

    if (status != CP_OK)
        return status;
    prediction->candidate = candidate;
    prediction->basis = basis_of(comm, query, candidate, &spread);
    cp_price(comm, query->collective, query->bytes, candidate, &prediction->cost);

    double us = prediction->cost.us;
    double share = cp_latency_share(comm, query->collective, candidate, us);
    double factor = 1 + share * spread.latency + (1 - share) * spread.bandwidth;

    prediction->low_us = cp_max(us / factor, cp_min(us, wire_time(comm, query)));
    prediction->high_us = us * factor;
    return CP_OK;
}

double cp_tie_margin(const cp_comm *comm)
{
    double fitted = comm->profile->tie_margin;

    return fitted > 0 && !comm->profile->borrowed ? fitted : cp_max(fitted, CP_DEFAULT_TIE_MARGIN);
}

bool cp_is_tie(const cp_comm *comm, double a_us, double b_us)
{
    return cp_max(a_us, b_us) <= cp_min(a_us, b_us) * (1 + cp_tie_margin(comm));
}

double cp_bus_bandwidth(cp_collective collective, int ranks, uint64_t bytes, double us)
{
    double others = (double)(ranks - 1) / ranks;
    double rate = (double)bytes / us;

    if (collective == CP_ALLREDUCE)
        return 2 * others * rate;
    if (collective == CP_ALLGATHER || collective == CP_REDUCESCATTER || collective == CP_ALLTOALL)
        return others * rate;
    return rate;
}
