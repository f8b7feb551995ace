/* Four resources limit the flow of copies, and the time is a norm of theirs: the NVLink, the NIC,
 * the SMs that make each copy, and one pass over the rank's own tokens. A latency joins that by
 * another norm, since the first copies travel while the ranks are still meeting. */
#include "model/exchange/kernel.h"

#include <math.h>

#define USUAL_SMS 16.0 /* the count at which an SM's rates are stated */
#define BOARD 8.0 /* the rank count at which the floor and the NVLink's efficiency are stated */

const cp_parameter cp_exchange_parameters[CP_EXCHANGE_PARAMETER_COUNT] = {
    [CP_EXCHANGE_FLOOR] = {"floor", CP_UNIT_TIME, 18, 1, 2000,
                           "the time of an empty exchange among 8 ranks of one domain"},
    [CP_EXCHANGE_FLOOR_GROWTH] = {"floor_growth", CP_UNIT_NONE, 0.15, 0.001, 1,
                                  "the power of a domain's ranks by which the floor grows"},
    [CP_EXCHANGE_EXPERT_US] = {"expert", CP_UNIT_TIME, 0.005, 1e-5, 1,
                               "the time to count one expert's tokens"},
    [CP_EXCHANGE_WARP_RATE] = {"warp_rate", CP_UNIT_RATE, 8e3, 100, 200e3,
                               "how fast a lone token moves, which no other SM can help with"},
    [CP_EXCHANGE_NVLINK_EFFICIENCY] = {"nvlink_efficiency", CP_UNIT_NONE, 0.75, 0.05, 1,
                                       "the share of the NVLink's rate that copies reach"},
    [CP_EXCHANGE_NVLINK_CROWDING] = {"nvlink_crowding", CP_UNIT_NONE, 0.03, 0.001, 0.5,
                                     "the power of the ranks beyond 8 by which that share falls"},
    [CP_EXCHANGE_COPY_RATE] = {"copy_rate", CP_UNIT_RATE, 25e3, 500, 200e3,
                               "how fast one SM moves copies"},
    [CP_EXCHANGE_COPY_US] = {"copy", CP_UNIT_TIME, 0.05, 1e-4, 20,
                             "an SM's time for each copy, whatever its size"},
    [CP_EXCHANGE_PASS_RATE] = {"pass_rate", CP_UNIT_RATE, 15e3, 200, 200e3,
                               "how fast one SM passes over the rank's own tokens, in 16 bits"},
    [CP_EXCHANGE_CONVERSION] = {"conversion", CP_UNIT_NONE, 1, 0.2, 5,
                                "the factor on that pass when tokens travel in a narrower type"},
    [CP_EXCHANGE_SM_CROWDING] = {"sm_crowding", CP_UNIT_NONE, 0.03, 0.001, 0.5,
                                 "the power of the SMs, over 16, by which each of them slows"},
    [CP_EXCHANGE_SHARPNESS] =
        {"sharpness", CP_UNIT_NONE, 4, 1, 16,
         "the norm of a domain's limits: 1 adds them, and 16 takes the longest"},
    [CP_EXCHANGE_OVERLAP] = {"overlap", CP_UNIT_NONE, 1.1, 0.7, 3,
                             "the norm that joins the latency to the limits"},
    [CP_EXCHANGE_TRIPS] = {"trips", CP_UNIT_NONE, 4, 0.5, 200,
                           "the network latencies that an exchange between two domains adds"},
    [CP_EXCHANGE_TRIP_GROWTH] = {"trip_growth", CP_UNIT_NONE, 0.7, 0.05, 1,
                                 "the power of log2(domains) by which those grow"},
    [CP_EXCHANGE_PEER_US] = {"peer", CP_UNIT_TIME, 0.3, 1e-4, 50,
                             "the time to signal each rank of another domain"},
    [CP_EXCHANGE_NIC_EFFICIENCY] = {"nic_efficiency", CP_UNIT_NONE, 0.88, 0.05, 1,
                                    "the share of the NIC's rate that copies reach"},
    [CP_EXCHANGE_MESSAGE_US] = {"message", CP_UNIT_TIME, 0.03, 1e-4, 20,
                                "the NIC's or its proxy's time for each message"},
    [CP_EXCHANGE_FORWARDING] = {"forwarding", CP_UNIT_NONE, 1.3, 0.5, 20,
                                "the factor on the SMs' work between two domains"},
    [CP_EXCHANGE_FORWARDING_GROWTH] = {"forwarding_growth", CP_UNIT_NONE, 0.1, 0.001, 1,
                                       "the power of a token's networked copies by which it grows"},
    [CP_EXCHANGE_NIC_SHARPNESS] = {"nic_sharpness", CP_UNIT_NONE, 4, 1, 16,
                                   "the norm that joins the NIC's limit to a domain's"},
};

static double latency_of(const cp_exchange_traffic *t, const double *v)
{
    double us = v[CP_EXCHANGE_FLOOR] * pow(t->local_ranks / BOARD, v[CP_EXCHANGE_FLOOR_GROWTH]) +
                v[CP_EXCHANGE_EXPERT_US] * t->experts + t->copy_bytes / v[CP_EXCHANGE_WARP_RATE];

    if (t->domains == 1)
        return us;
    return us + v[CP_EXCHANGE_PEER_US] * (t->ranks - t->local_ranks) +
           v[CP_EXCHANGE_TRIPS] * t->network_latency *
               pow(log2(t->domains), v[CP_EXCHANGE_TRIP_GROWTH]);
}

/* The longer time is divided out, so that no power overflows. */
static double norm(double a, double b, double order)
{
    double longer = cp_max(a, b);

    return longer > 0 ? longer * pow(1 + pow(cp_min(a, b) / longer, order), 1 / order) : 0;
}

/* Returns the factor on the time of a lone SM's work. */
static double sm_slowdown(const cp_exchange_traffic *t, const double *v)
{
    double crowding = pow(t->pass_sms / USUAL_SMS, v[CP_EXCHANGE_SM_CROWDING]);

    if (t->domains == 1)
        return crowding;
    return crowding * v[CP_EXCHANGE_FORWARDING] *
           pow(cp_max(t->nic_copies / t->tokens, 1), v[CP_EXCHANGE_FORWARDING_GROWTH]);
}

double cp_exchange_time(const cp_exchange_traffic *t, const double *v, cp_cost *terms)
{
    double crowding = pow(cp_max(t->local_ranks / BOARD, 1), v[CP_EXCHANGE_NVLINK_CROWDING]);
    double slowdown = sm_slowdown(t, v), sharpness = v[CP_EXCHANGE_SHARPNESS];
    double copy_us = t->copy_bytes / v[CP_EXCHANGE_COPY_RATE] + v[CP_EXCHANGE_COPY_US];
    double pass_us = t->wide_bytes / v[CP_EXCHANGE_PASS_RATE] *
                     (t->copy_bytes < t->wide_bytes ? v[CP_EXCHANGE_CONVERSION] : 1);
    const cp_term nvlink = {"NVLink", t->nvlink_us * crowding / v[CP_EXCHANGE_NVLINK_EFFICIENCY]};
    const cp_term copying = {"SMs", t->copies * copy_us * slowdown / t->sms};
    const cp_term pass = {"own tokens", t->tokens * pass_us * slowdown / t->pass_sms};
    const cp_term nic = {"NIC", t->nic_us / v[CP_EXCHANGE_NIC_EFFICIENCY] +
                                    t->messages * v[CP_EXCHANGE_MESSAGE_US]};
    const cp_term latency = {"latency", latency_of(t, v)};
    double local = norm(norm(copying.us, pass.us, sharpness), nvlink.us, sharpness);
    double flow = norm(local, nic.us, v[CP_EXCHANGE_NIC_SHARPNESS]);
    double us = norm(latency.us, flow, v[CP_EXCHANGE_OVERLAP]);

    if (terms) {
        /* The latency and the flow share the time in proportion. */
        const cp_term longest = cp_longer(cp_longer(nvlink, nic), cp_longer(copying, pass));
        double share = us / (latency.us + flow);

        *terms = (cp_cost){.bottleneck = latency.us > flow ? latency.name : longest.name};
        cp_cost_add(terms, latency.name, share * latency.us);
        cp_cost_add(terms, longest.name, share * longest.us);
        cp_cost_add(terms, "contention", share * (flow - longest.us));
    }
    return us;
}
