/* The backends of an expert-parallel exchange. They stand apart from model/exchange/ so that rules
 * can name them without bringing its fits into the tuner plugin. */
#ifndef COLLPLAN_MODEL_EXCHANGE_BACKEND_H
#define COLLPLAN_MODEL_EXCHANGE_BACKEND_H

#include "base/error.h"

typedef enum {
    CP_EXCHANGE_NCCL, /* its all-to-all */
    CP_EXCHANGE_ALLGATHER,
    CP_EXCHANGE_DEEPEP_NORMAL,
    CP_EXCHANGE_DEEPEP_LOW_LATENCY,
    CP_EXCHANGE_DEEPEP_V2,
    CP_EXCHANGE_NVLINK_ONE_SIDED,
    CP_EXCHANGE_NVLINK_TWO_SIDED,
    CP_EXCHANGE_PPLX,
    CP_EXCHANGE_UCCL_NORMAL,
    CP_EXCHANGE_UCCL_LOW_LATENCY,
    CP_EXCHANGE_BACKEND_COUNT
} cp_exchange_backend;

#define CP_NO_EXCHANGE CP_EXCHANGE_BACKEND_COUNT

extern const char *const cp_exchange_backends[CP_EXCHANGE_BACKEND_COUNT];

cp_status cp_exchange_parse_backend(const char *text, cp_exchange_backend *backend, cp_error *err);

/* Returns NULL for CP_NO_EXCHANGE. */
const char *cp_exchange_name(cp_exchange_backend backend);

#endif
