/* What an exchange asks of the links and the SMs, whatever the parameters of its kernel. */
#ifndef COLLPLAN_MODEL_EXCHANGE_TRAFFIC_H
#define COLLPLAN_MODEL_EXCHANGE_TRAFFIC_H

#include "model/exchange/exchange.h"

/* How a backend's kernels copy a token. */
typedef enum {
    CP_COPY_BY_COLLECTIVE,
    CP_COPY_PER_EXPERT,
    CP_COPY_PER_NODE, /* once to each node, which forwards it to each of its ranks */
    CP_COPY_PER_RANK
} cp_exchange_copying;

typedef struct {
    cp_exchange_copying copying;
    int default_sms;         /* 0: it takes no count */
    int benchmark_nodes;     /* the most nodes that a token reaches in its benchmark; 0: any */
    bool sms_follow_experts; /* it gives each expert its own warps, so few experts idle most SMs */
    cp_exchange_backend kin; /* the backend whose kernels it derives from, or else itself */
} cp_exchange_design;

extern const cp_exchange_design cp_exchange_designs[CP_EXCHANGE_BACKEND_COUNT];

/* Counts are those of the busiest rank, and times are at the datasheet's rates. */
typedef struct {
    double tokens, copy_bytes, wide_bytes; /* a token as it travels, and in 16 bits */
    double copies, nvlink_copies, nic_copies, messages;
    double nvlink_us, nic_us;
    double sms, pass_sms; /* that share the copying, and the pass over the tokens */
    double network_latency;
    int ranks, local_ranks, domains, experts; /* local ranks share a domain */
    bool unmeasured_tiers;                    /* as in cp_tiers */
} cp_exchange_traffic;

/* Returns how many of some equal groups of experts one token reaches on average. */
double cp_groups_reached(double groups, double experts, int topk);

double cp_exchange_copy_bytes(const cp_exchange *exchange);

cp_exchange_traffic cp_exchange_traffic_of(const cp_topology *topology,
                                           const cp_exchange *exchange);

#endif
