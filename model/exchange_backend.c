#include "model/exchange_backend.h"

#include "base/names.h"

const char *const cp_exchange_backends[CP_EXCHANGE_BACKEND_COUNT] = {
    [CP_EXCHANGE_NCCL] = "nccl",
    [CP_EXCHANGE_ALLGATHER] = "allgather_reducescatter",
    [CP_EXCHANGE_DEEPEP_NORMAL] = "deepep_normal",
    [CP_EXCHANGE_DEEPEP_LOW_LATENCY] = "deepep_low_latency",
    [CP_EXCHANGE_DEEPEP_V2] = "deepep_v2",
    [CP_EXCHANGE_NVLINK_ONE_SIDED] = "nvlink_one_sided",
    [CP_EXCHANGE_NVLINK_TWO_SIDED] = "nvlink_two_sided",
    [CP_EXCHANGE_PPLX] = "pplx",
    [CP_EXCHANGE_UCCL_NORMAL] = "uccl_normal",
    [CP_EXCHANGE_UCCL_LOW_LATENCY] = "uccl_low_latency",
};

cp_status cp_exchange_parse_backend(const char *text, cp_exchange_backend *backend, cp_error *err)
{
    size_t index = 0;
    cp_status status = cp_parse_name(text, "exchange backend", cp_exchange_backends,
                                     CP_EXCHANGE_BACKEND_COUNT, &index, err);

    if (status == CP_OK)
        *backend = (cp_exchange_backend)index;
    return status;
}

const char *cp_exchange_name(cp_exchange_backend backend)
{
    return backend == CP_NO_EXCHANGE ? NULL : cp_exchange_backends[backend];
}
