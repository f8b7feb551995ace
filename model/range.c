/* Each kind of ignorance has a spread of its own, and those that apply to a question add in
 * quadrature. The spreads are set so that nine runs in ten are in range when their whole source, or
 * their whole platform, is left out of the fit (docs/accuracy.md). */
#include "model/range.h"

#include <math.h>
#include <string.h>

#include "model/channel.h"
#include "model/nccl/version.h"

#define WIDE 2 /* a range's high end over its low end */

/* This is for a size or a shape beyond the fitted ones, and for each doubling of the nodes. */
static const cp_spread beyond_scale = {.latency = 0.12, .bandwidth = 0.12};
static const cp_spread unmeasured_candidate = {.latency = 0.3, .bandwidth = 0.25};
static const cp_spread other_settings = {.latency = 0.25, .bandwidth = 0.2};

/* This is for each unit of cp_departure, which is about a factor of e in one figure. */
static const cp_spread changed_figure = {.latency = 0.15, .bandwidth = 0.25};
static const cp_spread unmeasured_tiers = {.latency = 0.25, .bandwidth = 0.35};
static const cp_spread unknown_node = {.latency = 0.45, .bandwidth = 0.35};
/* One generation of Trainium says little of another. */
static const cp_spread unknown_accelerator = {.latency = 4, .bandwidth = 2.5};
static const cp_spread unknown_network = {.latency = 0.5, .bandwidth = 0.4};
static const cp_spread old_library = {.latency = 0.55, .bandwidth = 0.55};
#define OLDEST_FITTED_LIBRARY CP_NCCL(2, 23, 0)

/* A network or a library that nobody has tuned is seldom faster than those that were measured, and
 * often several times slower. */
#define UNTUNED_SLOWER 4

/* Sockets in the place of RDMA, or the host in the place of NVLink, can take this many times as
 * long again. */
#define WITHOUT_TRANSPORT 50

typedef struct {
    double latency_share;
    double faster, slower; /* sums of squares */
    double largest;
    cp_doubt doubt;
} doubts;

static double blend(const doubts *sum, cp_spread spread)
{
    return sum->latency_share * spread.latency + (1 - sum->latency_share) * spread.bandwidth;
}

static void add_sides(doubts *sum, cp_doubt doubt, double faster, double slower)
{
    sum->faster += faster * faster;
    sum->slower += slower * slower;
    if (slower > sum->largest) {
        sum->largest = slower;
        sum->doubt = doubt;
    }
}

static void add(doubts *sum, cp_doubt doubt, cp_spread spread, double times)
{
    add_sides(sum, doubt, times * blend(sum, spread), times * blend(sum, spread));
}

static void add_untuned(doubts *sum, cp_doubt doubt, cp_spread spread)
{
    add_sides(sum, doubt, blend(sum, spread), UNTUNED_SLOWER * blend(sum, spread));
}

/* How the fitted runs of a candidate lie to a question. */
typedef struct {
    bool measured;      /* on one node if the question is, and otherwise across nodes */
    bool same_settings; /* as the nearest runs */
    int distance;       /* 0 if the runs cover the question */
} evidence;

static int distance_to(const cp_coverage *fitted, const cp_comm *comm, uint64_t bytes,
                       cp_candidate candidate)
{
    int nodes = comm->topology.shape.nodes;
    int local = comm->topology.ranks_per_node;
    bool channels = fitted->max_channels == 0
                        ? candidate.channels == candidate.algorithm->channels(comm)
                        : candidate.channels >= fitted->min_channels &&
                              candidate.channels <= fitted->max_channels;
    bool inside = channels && nodes >= fitted->min_nodes && local >= fitted->min_ranks_per_node &&
                  local <= fitted->max_ranks_per_node && bytes >= fitted->min_bytes &&
                  bytes <= fitted->max_bytes;

    return !inside + cp_log2_ceil((nodes - 1) / fitted->max_nodes + 1);
}

static bool crossed_network(const cp_coverage *fitted, const cp_comm *comm)
{
    return fitted->max_nodes > comm->topology.hardware->scale_up.nodes;
}

static evidence evidence_for(const cp_profile *profile, const cp_comm *comm, const cp_query *query,
                             cp_candidate candidate)
{
    bool one_node = comm->topology.shape.nodes == 1;
    bool networked = comm->topology.domains > 1;
    evidence best = {0};

    for (size_t i = 0; i < profile->coverage_count; i++) {
        const cp_coverage *fitted = &profile->coverage[i];

        /* Runs within a domain say nothing of the network, nor those on several nodes of one. */
        if (fitted->collective != query->collective || fitted->protocol != candidate.protocol ||
            (one_node ? fitted->min_nodes > 1 : fitted->max_nodes == 1) ||
            (networked && !crossed_network(fitted, comm)) ||
            strcmp(fitted->algorithm, candidate.algorithm->name) != 0)
            continue;
        evidence found = {true, fitted->settings == comm->settings_digest,
                          distance_to(fitted, comm, query->bytes, candidate)};

        if (!best.measured || found.same_settings > best.same_settings ||
            (found.same_settings == best.same_settings && found.distance < best.distance))
            best = found;
    }
    return best;
}

bool cp_is_covered(const cp_comm *comm, const cp_query *query, cp_candidate candidate)
{
    evidence runs = evidence_for(comm->profile, comm, query, candidate);

    return runs.measured && runs.distance == 0;
}

/* Returns whether the fitted runs cover the question. */
static bool add_fitted(doubts *sum, const cp_profile *profile, const cp_comm *comm,
                       const cp_query *query, cp_candidate candidate)
{
    evidence runs = evidence_for(profile, comm, query, candidate);
    bool same_settings = (runs.measured ? runs.same_settings : comm->settings_digest == 0) &&
                         !profile->departure.software && !*comm->settings.unmodelled;
    double own = blend(sum, (cp_spread){profile->latency_spread, profile->bandwidth_spread});
    double least = profile->published
                       ? blend(sum, comm->topology.domains > 1 ? CP_OTHER_NETWORK_SPREAD
                                                               : CP_OTHER_HOST_SPREAD)
                       : 0;

    add_sides(sum, profile->published ? CP_DOUBT_CLUSTER : CP_DOUBT_FIT,
              cp_max(least, own * (1 - profile->skew)), cp_max(least, own));
    if (!runs.measured)
        add(sum, CP_DOUBT_CANDIDATE, unmeasured_candidate, 1);
    if (!same_settings)
        add(sum, CP_DOUBT_SETTINGS, other_settings, 1);
    add(sum, CP_DOUBT_SCALE, beyond_scale, sqrt(runs.distance));
    return runs.measured && runs.distance == 0 && same_settings;
}

/* Whether a shipped profile is for this kind of network, or a calibration has runs across it. */
static bool network_is_known(const cp_comm *comm)
{
    for (size_t i = 0; i < comm->platform->profile_count; i++) {
        const cp_profile *profile = &comm->platform->profiles[i];

        if (profile->departure.other_network)
            continue;
        if (profile->published)
            return true;
        for (size_t k = 0; k < profile->coverage_count; k++)
            if (crossed_network(&profile->coverage[k], comm))
                return true;
    }
    return false;
}

static void add_hardware(doubts *sum, const cp_comm *comm, cp_departure departure)
{
    bool networked = comm->topology.domains > 1;
    bool has_class = comm->topology.hardware->runtime.kind != CP_RUNTIME_NEURON;
    double changed = departure.node + (networked ? departure.network : 0);

    add(sum, CP_DOUBT_FIGURE, changed_figure, changed);
    if (departure.other_node)
        add(sum, CP_DOUBT_NODE, has_class ? unknown_node : unknown_accelerator, 1);
    if (networked && (departure.other_network || !network_is_known(comm)))
        add_untuned(sum, CP_DOUBT_NETWORK, unknown_network);
}

void cp_set_range(const cp_comm *comm, const cp_query *query, cp_prediction *prediction)
{
    static const cp_departure unknown = {.other_node = true, .other_network = true};
    const cp_candidate candidate = prediction->candidate;
    const cp_profile *profile = candidate.algorithm->tactic ? comm->tactics : comm->profile;
    const bool fitted =
        profile->rows > 0 && profile->latency_spread > 0 && profile->bandwidth_spread > 0;
    const double us = prediction->cost.us;
    doubts sum = {.latency_share = cp_latency_share(comm, query->collective, candidate, us)};
    const bool covered = fitted && add_fitted(&sum, profile, comm, query, candidate);
    const bool new_tiers =
        comm->topology.tiers.unmeasured && (profile->departure.tiers || !covered);

    if (new_tiers)
        add(&sum, CP_DOUBT_TIERS, unmeasured_tiers, 1);
    if (comm->settings.lacks_transport)
        add_sides(&sum, CP_DOUBT_TRANSPORT, 0, WITHOUT_TRANSPORT);
    add_hardware(&sum, comm, fitted ? profile->departure : unknown);
    if (comm->nccl.version < OLDEST_FITTED_LIBRARY && (profile->published || !covered) &&
        candidate.algorithm->runtime == CP_RUNTIME_NCCL)
        add_untuned(&sum, CP_DOUBT_LIBRARY, old_library);

    if (!fitted || profile->borrowed || new_tiers)
        prediction->basis = CP_BASIS_DATASHEET;
    else
        prediction->basis = covered ? CP_BASIS_CALIBRATED : CP_BASIS_EXTRAPOLATED;
    prediction->doubt = sum.doubt;
    prediction->low_us = cp_max(us / (1 + sqrt(sum.faster)),
                                cp_min(us, cp_wire_time(comm, query->collective, query->bytes)));
    prediction->high_us = us * (1 + sqrt(sum.slower));
}

/* Returns the multiple of the size that each of some parties must send. Unless a switch adds for
 * them, an all-reduce moves as much as a reduce-scatter and an all-gather (Patarasuk and Yuan). */
static double least_sent(cp_collective collective, int parties, int ranks, bool switch_adds)
{
    double others = (double)(parties - 1) / parties;

    if (collective == CP_ALLGATHER || collective == CP_REDUCESCATTER)
        return others;
    if (collective == CP_ALLTOALL)
        return others * ranks / parties;
    return collective == CP_ALLREDUCE && !switch_adds ? 2 * others : parties > 1;
}

/* Each domain has its NICs. Each chip has its own links, and may use all the NICs of its node. */
double cp_wire_time(const cp_comm *comm, cp_collective collective, uint64_t bytes)
{
    const cp_topology *topology = &comm->topology;
    const cp_hardware *hardware = topology->hardware;
    bool networked = topology->domains > 1;
    int ranks = topology->shape.ranks;
    int chips =
        topology->shape.nodes * ((topology->ranks_per_node - 1) / cp_cores_per_chip(hardware) + 1);
    double nics = hardware->network.nics * hardware->network.bandwidth;
    double links = hardware->scale_up.bandwidth + hardware->scale_up.between_nodes;
    double domain = least_sent(collective, topology->domains, ranks, hardware->network.reduces) *
                    topology->shape.groups / (topology->nodes_per_domain * nics);
    double chip = least_sent(collective, chips, ranks,
                             hardware->scale_up.reduces || hardware->network.reduces) /
                  (links + (networked ? nics : 0));

    return (double)bytes * cp_max(domain, chip);
}

const char *cp_narrowing_run(const cp_prediction *prediction)
{
#define NARROW "to narrow the range, calibrate with "
    static const char *const runs[] = {
        [CP_DOUBT_FIT] = NARROW "repeated runs of this case, as the fitted runs scatter",
        [CP_DOUBT_CLUSTER] = NARROW "a sweep of this collective on your own cluster",
        [CP_DOUBT_SCALE] = NARROW "a sweep at this size, shape and channel count",
        [CP_DOUBT_CANDIDATE] = NARROW "a sweep of this collective, algorithm and protocol",
        [CP_DOUBT_SETTINGS] = NARROW "a sweep of this collective under these settings",
        [CP_DOUBT_TRANSPORT] = "to narrow the range, describe the links that are left in the "
                               "platform, and leave out the setting that turns one off",
        [CP_DOUBT_LIBRARY] = NARROW "a sweep of this collective on this version of NCCL",
        [CP_DOUBT_FIGURE] = NARROW "a sweep of this collective on the changed hardware",
        [CP_DOUBT_TIERS] = NARROW "a sweep of this collective across these switches",
        [CP_DOUBT_NODE] = NARROW "a sweep of this collective on one of these nodes",
        [CP_DOUBT_NETWORK] = NARROW "a sweep of this collective on two or more of these nodes",
    };

    return prediction->high_us > WIDE * prediction->low_us ? runs[prediction->doubt] : "";
}
