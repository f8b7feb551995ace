/* The two all-to-alls of expert parallelism: rows go to their experts, and results come back. */
#ifndef COLLPLAN_MODEL_MOE_EXCHANGE_H
#define COLLPLAN_MODEL_MOE_EXCHANGE_H

#include "model/moe/routing.h"
#include "model/predict.h"

/* Returns where the ep ranks of one group sit, and how many groups share their nodes.
 * Tensor-parallel ranks are taken to be neighbours. */
cp_shape cp_moe_exchange_shape(const cp_hardware *hardware, const cp_moe_layer *layer);

typedef struct {
    uint64_t dispatch_bytes, combine_bytes; /* at the busiest rank */
    cp_prediction dispatch, combine;
} cp_moe_exchange;

/* Predicts both all-to-alls. comm must have the shape that cp_moe_exchange_shape() gives. */
cp_status cp_moe_predict_exchange(const cp_comm *comm, const cp_moe_layer *layer, int dtype,
                                  cp_moe_load load, cp_moe_exchange *exchange, cp_error *err);

#endif
