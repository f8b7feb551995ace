#include "model/exchange/exchange.h"

#include "model/exchange/traffic.h"

const char *const cp_exchange_phases[CP_EXCHANGE_PHASE_COUNT] = {"dispatch", "combine"};
const char *const cp_exchange_routings[CP_ROUTING_COUNT] = {"random", "benchmark"};

cp_status cp_exchange_check(const cp_exchange *exchange, cp_error *err)
{
    if (!(exchange->tokens > 0) || exchange->hidden < 1 || exchange->topk < 1)
        return cp_fail(err, CP_ERR_INPUT, "an exchange needs tokens, hidden and topk above 0");
    if (exchange->topk > exchange->experts)
        return cp_fail(err, CP_ERR_INPUT, "topk is %d, but there are only %d experts",
                       exchange->topk, exchange->experts);
    if (!(CP_DTYPE_BIT(exchange->dtype) & CP_EXCHANGE_DTYPES))
        return cp_fail(err, CP_ERR_INPUT, "tokens do not travel as %s",
                       cp_dtype_names[exchange->dtype]);
    return CP_OK;
}

int cp_exchange_sms(const cp_exchange *exchange)
{
    int usual = cp_exchange_designs[exchange->backend].default_sms;

    return usual > 0 && exchange->sms > 0 ? exchange->sms : usual;
}

cp_shape cp_exchange_shape(const cp_hardware *hardware, int ep, int tp)
{
    int per_node = hardware->accelerator.count;
    int groups = tp < per_node ? tp : per_node;
    int ranks_per_node = per_node / groups;

    while (ep % ranks_per_node != 0)
        ranks_per_node--;
    return (cp_shape){.nodes = ep / ranks_per_node, .ranks = ep, .groups = groups};
}

cp_dtype cp_exchange_payload(cp_dtype experts)
{
    if (experts < CP_FP8 || experts > CP_W4A8_MXFP4 || cp_dtypes[experts].activation_bytes > 1)
        return CP_BF16;
    return experts == CP_NVFP4 ? CP_NVFP4 : CP_FP8;
}
