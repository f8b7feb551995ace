/* The time of one exchange kernel, from its traffic and its parameters. */
#ifndef COLLPLAN_MODEL_EXCHANGE_KERNEL_H
#define COLLPLAN_MODEL_EXCHANGE_KERNEL_H

#include "model/exchange/traffic.h"

/* Those from CP_EXCHANGE_TRIPS on belong to the network, and act only between domains. */
typedef enum {
    CP_EXCHANGE_FLOOR,
    CP_EXCHANGE_FLOOR_GROWTH,
    CP_EXCHANGE_EXPERT_US,
    CP_EXCHANGE_WARP_RATE,
    CP_EXCHANGE_NVLINK_EFFICIENCY,
    CP_EXCHANGE_NVLINK_CROWDING,
    CP_EXCHANGE_COPY_RATE,
    CP_EXCHANGE_COPY_US,
    CP_EXCHANGE_PASS_RATE,
    CP_EXCHANGE_CONVERSION,
    CP_EXCHANGE_SM_CROWDING,
    CP_EXCHANGE_SHARPNESS,
    CP_EXCHANGE_OVERLAP,
    CP_EXCHANGE_TRIPS,
    CP_EXCHANGE_TRIP_GROWTH,
    CP_EXCHANGE_PEER_US,
    CP_EXCHANGE_NIC_EFFICIENCY,
    CP_EXCHANGE_MESSAGE_US,
    CP_EXCHANGE_FORWARDING,
    CP_EXCHANGE_FORWARDING_GROWTH,
    CP_EXCHANGE_NIC_SHARPNESS,
    CP_EXCHANGE_PARAMETER_COUNT
} cp_exchange_parameter;

extern const cp_parameter cp_exchange_parameters[CP_EXCHANGE_PARAMETER_COUNT];

/* Returns microseconds. values are in the order of cp_exchange_parameters. terms may be NULL. */
double cp_exchange_time(const cp_exchange_traffic *traffic, const double *values, cp_cost *terms);

#endif
