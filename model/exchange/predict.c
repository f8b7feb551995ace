#include <math.h>
#include <stdlib.h>

#include "base/units.h"
#include "model/exchange/traffic.h"

#define UNFITTED_SPREAD 1.0

struct cp_exchange_fits {
    double floor_us, hop_us, nvlink_efficiency, nic_efficiency, sm_rate;
};

cp_status cp_exchange_fits_load(const cp_platform *platform, const char *profile,
                                cp_exchange_fits **fits, cp_error *err)
{
    bool efa = platform->hardware.network.kind == CP_NETWORK_EFA;

    (void)profile;
    *fits = malloc(sizeof **fits);
    if (!*fits)
        return cp_out_of_memory(err);
    **fits = (cp_exchange_fits){20, efa ? 50 : 15, 0.7, efa ? 0.75 : 0.95, 20e3};
    return CP_OK;
}

static cp_status predict_collective(const cp_comm *comm, const cp_exchange *exchange,
                                    cp_exchange_prediction *prediction, cp_error *err)
{
    bool gathers = exchange->backend == CP_EXCHANGE_ALLGATHER;
    double copies =
        gathers ? comm->topology.shape.ranks : exchange->topk * cp_max(exchange->imbalance, 1);
    double bytes = exchange->tokens * copies * cp_exchange_copy_bytes(exchange);
    cp_collective gather = exchange->phase == CP_DISPATCH ? CP_ALLGATHER : CP_REDUCESCATTER;
    cp_query query = cp_query_best(gathers ? gather : CP_ALLTOALL,
                                   (uint64_t)ceil(cp_min(bytes, (double)CP_MAX_SIZE)));
    cp_prediction made;

    query.pick = CP_PICK_DEFAULT;
    cp_status status = cp_predict(comm, &query, &made, err);

    if (status == CP_OK)
        *prediction = (cp_exchange_prediction){made.cost, made.low_us, made.high_us, made.basis,
                                               true,      "",          bytes};
    return status;
}

cp_status cp_exchange_predict(const cp_exchange_fits *fits, const cp_comm *comm,
                              const cp_exchange *exchange, cp_exchange_prediction *prediction,
                              cp_error *err)
{
    if (cp_exchange_check(exchange, err) != CP_OK)
        return CP_ERR_INPUT;
    *prediction = (cp_exchange_prediction){.supported = true, .caveat = ""};
    if (comm->topology.shape.ranks == 1)
        return CP_OK;
    if (cp_exchange_designs[exchange->backend].copying == CP_COPY_BY_COLLECTIVE)
        return predict_collective(comm, exchange, prediction, err);
    cp_exchange_traffic traffic = cp_exchange_traffic_of(&comm->topology, exchange);
    const cp_term limits[] = {
        {"NVLink", traffic.nvlink_us / fits->nvlink_efficiency},
        {"NIC", traffic.nic_us / fits->nic_efficiency},
        {"SMs", traffic.copies * traffic.copy_bytes / (traffic.sms * fits->sm_rate)}};

    cp_cost_add(&prediction->cost, "latency",
                fits->floor_us + fits->hop_us * log2(traffic.domains));
    cp_cost_add_steps(&prediction->cost, 1, limits, CP_COUNT(limits), 1);
    prediction->low_us = prediction->cost.us / (1 + UNFITTED_SPREAD);
    prediction->high_us = prediction->cost.us * (1 + UNFITTED_SPREAD);
    prediction->basis = CP_BASIS_DATASHEET;
    prediction->caveat = "not fitted";
    prediction->bytes = (traffic.nvlink_copies + traffic.nic_copies) * traffic.copy_bytes;
    return CP_OK;
}
