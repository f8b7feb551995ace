#include "model/exchange/traffic.h"

#include "model/tiers.h"

#define FP8_SCALE_BYTES (4.0 / 128) /* one float for each 128 values */
#define CHUNK_TOKENS 16             /* about what the kernels that forward put in one message */
#define MOST_SMS 128                /* that a kernel fills when it takes no count */

const cp_exchange_design cp_exchange_designs[CP_EXCHANGE_BACKEND_COUNT] = {
    [CP_EXCHANGE_NCCL] = {CP_COPY_BY_COLLECTIVE, .kin = CP_EXCHANGE_NCCL},
    [CP_EXCHANGE_ALLGATHER] = {CP_COPY_BY_COLLECTIVE, .kin = CP_EXCHANGE_ALLGATHER},
    [CP_EXCHANGE_DEEPEP_NORMAL] = {CP_COPY_PER_NODE, .default_sms = 20, .benchmark_nodes = 4,
                                   .kin = CP_EXCHANGE_DEEPEP_NORMAL},
    [CP_EXCHANGE_DEEPEP_LOW_LATENCY] = {CP_COPY_PER_EXPERT, .sms_follow_experts = true,
                                        .kin = CP_EXCHANGE_DEEPEP_LOW_LATENCY},
    [CP_EXCHANGE_DEEPEP_V2] = {CP_COPY_PER_NODE, .default_sms = 12,
                               .kin = CP_EXCHANGE_DEEPEP_NORMAL},
    [CP_EXCHANGE_NVLINK_ONE_SIDED] = {CP_COPY_PER_RANK, .kin = CP_EXCHANGE_NVLINK_ONE_SIDED},
    [CP_EXCHANGE_NVLINK_TWO_SIDED] = {CP_COPY_PER_RANK, .kin = CP_EXCHANGE_NVLINK_TWO_SIDED},
    [CP_EXCHANGE_PPLX] = {CP_COPY_PER_EXPERT, .kin = CP_EXCHANGE_PPLX},
    [CP_EXCHANGE_UCCL_NORMAL] = {CP_COPY_PER_NODE, .default_sms = 24, .benchmark_nodes = 4,
                                 .kin = CP_EXCHANGE_DEEPEP_NORMAL},
    [CP_EXCHANGE_UCCL_LOW_LATENCY] = {CP_COPY_PER_EXPERT, .sms_follow_experts = true,
                                      .kin = CP_EXCHANGE_DEEPEP_LOW_LATENCY},
};

/* A group is missed if each pick in turn falls among the experts of the others. */
double cp_groups_reached(double groups, double experts, int topk)
{
    double others = experts - experts / groups;
    double missed = 1;

    for (int pick = 0; pick < topk && missed > 0; pick++)
        missed *= others > pick ? (others - pick) / (experts - pick) : 0;
    return cp_min(groups * (1 - missed), topk);
}

double cp_exchange_copy_bytes(const cp_exchange *exchange)
{
    bool scaled = exchange->dtype == CP_FP8 || exchange->dtype == CP_FP8_BLOCK;

    return exchange->hidden * (cp_dtypes[exchange->dtype].bytes + (scaled ? FP8_SCALE_BYTES : 0));
}

/* Returns the share of the nodes among which a token picks its experts. */
static double open_share(const cp_topology *topology, const cp_exchange *exchange)
{
    int limit = exchange->nodes_per_token;

    if (limit == 0 && exchange->routing == CP_ROUTING_BENCHMARK)
        limit = cp_exchange_designs[exchange->backend].benchmark_nodes;
    return limit > 0 ? cp_min(1, (double)limit / topology->shape.nodes) : 1;
}

static bool limits_groups(const cp_exchange *exchange)
{
    const int groups = exchange->expert_groups, open = exchange->topk_groups;

    return exchange->routing == CP_ROUTING_RANDOM && !exchange->nodes_per_token && open > 0 &&
           open < groups && exchange->experts % groups == 0 &&
           exchange->experts / groups * open >= exchange->topk;
}

/* Returns how many of some ranks or domains, which share the experts evenly, a token reaches. */
static double places_reached(const cp_topology *topology, const cp_exchange *exchange,
                             double places)
{
    const bool grouped = limits_groups(exchange);
    const double groups = exchange->expert_groups;
    const double open = grouped ? exchange->topk_groups / groups : open_share(topology, exchange);
    const double experts = cp_max(open * exchange->experts, exchange->topk);

    if (!grouped || places >= groups)
        return cp_groups_reached(cp_max(open * places, 1), experts, exchange->topk);

    /* Each place holds several groups, so the groups that the token uses are picks among them. */
    const double used = cp_groups_reached(exchange->topk_groups, experts, exchange->topk);
    const int fewer = (int)used;

    return (fewer + 1 - used) * cp_groups_reached(places, groups, fewer) +
           (used - fewer) * cp_groups_reached(places, groups, fewer + 1);
}

/* Fills in the copies of one token. */
static void count_copies(const cp_topology *topology, const cp_exchange *exchange,
                         cp_exchange_traffic *traffic)
{
    cp_exchange_copying copying = cp_exchange_designs[exchange->backend].copying;
    double ranks = topology->shape.ranks, domains = topology->domains;

    if (copying == CP_COPY_PER_EXPERT)
        traffic->copies = exchange->topk;
    else if (copying == CP_COPY_PER_RANK && exchange->routing == CP_ROUTING_BENCHMARK)
        traffic->copies = cp_min(exchange->topk, open_share(topology, exchange) * ranks);
    else
        traffic->copies = places_reached(topology, exchange, ranks);

    if (copying == CP_COPY_PER_NODE) {
        traffic->nic_copies = places_reached(topology, exchange, domains) * (1 - 1 / domains);
        traffic->nvlink_copies = traffic->copies * (1 - domains / ranks);
    } else {
        traffic->nic_copies = traffic->copies * (1 - 1 / domains);
        traffic->nvlink_copies = traffic->copies * (1 / domains - 1 / ranks);
    }
}

cp_exchange_traffic cp_exchange_traffic_of(const cp_topology *topology, const cp_exchange *exchange)
{
    double load = exchange->tokens * cp_max(exchange->imbalance, 1);
    int sms = cp_exchange_sms(exchange) ? cp_exchange_sms(exchange) : MOST_SMS;
    cp_topology links = *topology;
    cp_exchange_traffic traffic = {.tokens = exchange->tokens,
                                   .copy_bytes = cp_exchange_copy_bytes(exchange),
                                   .wide_bytes = 2.0 * exchange->hidden,
                                   .sms = sms,
                                   .pass_sms = sms,
                                   .network_latency = topology->hardware->network.latency,
                                   .ranks = topology->shape.ranks,
                                   .local_ranks = topology->ranks_per_domain,
                                   .domains = topology->domains,
                                   .experts = exchange->experts,
                                   .unmeasured_tiers = topology->tiers.unmeasured};

    cp_tiers_limit(&links, CP_TRAFFIC_DIRECT, CP_ALLTOALL);
    count_copies(topology, exchange, &traffic);
    traffic.copies *= load;
    traffic.nvlink_copies *= load;
    traffic.nic_copies *= load;
    traffic.messages = traffic.nic_copies;
    if (cp_exchange_designs[exchange->backend].copying == CP_COPY_PER_NODE)
        traffic.messages /= CHUNK_TOKENS;
    if (traffic.local_ranks > 1)
        traffic.nvlink_us = traffic.nvlink_copies * traffic.copy_bytes / links.scale_up_rate;
    if (traffic.domains > 1)
        traffic.nic_us = traffic.nic_copies * traffic.copy_bytes * links.ranks_per_domain /
                         (links.adapters * links.adapter_rate);
    if (cp_exchange_designs[exchange->backend].sms_follow_experts)
        traffic.sms = cp_min(exchange->experts, sms);
    return traffic;
}
