/* The exchange of expert parallelism: a dispatch sends each token to the ranks of its experts, and
 * a combine brings the results back. docs/exchange.md explains the model.
 *
 * Load the fits once for a platform. A prediction then allocates nothing and takes microseconds.
 * Whether a backend can run at all is for policy/exchange/ to say. */
#ifndef COLLPLAN_MODEL_EXCHANGE_EXCHANGE_H
#define COLLPLAN_MODEL_EXCHANGE_EXCHANGE_H

#include "base/dtype.h"
#include "model/exchange_backend.h"
#include "model/predict.h"

#define CP_EXCHANGE_MAX_TOKENS (1 << 24)
#define CP_EXCHANGE_MAX_HIDDEN (1 << 20)
#define CP_EXCHANGE_MAX_EXPERTS 8192
#define CP_EXCHANGE_MAX_SMS 256

/* These are the types that tokens travel in. */
#define CP_EXCHANGE_DTYPES CP_DTYPES_BETWEEN(CP_FP16, CP_NVFP4)

/* Returns the type that experts stored in this type take their tokens in, and so the one in which
 * tokens travel. An unknown type, CP_DTYPE_COUNT, gives bf16. */
cp_dtype cp_exchange_payload(cp_dtype experts);

typedef enum {
    CP_DISPATCH,
    CP_COMBINE,
    CP_EXCHANGE_PHASE_COUNT
} cp_exchange_phase;

typedef enum {
    CP_ROUTING_RANDOM, /* each token picks its experts at random, as a balanced router does */
    /* As the backend's own benchmark routes. Those of the normal kernels keep a token to four
     * nodes, and those of the NVLink kernels send each of its copies to another rank. */
    CP_ROUTING_BENCHMARK,
    CP_ROUTING_COUNT
} cp_exchange_routing;

extern const char *const cp_exchange_phases[CP_EXCHANGE_PHASE_COUNT];
extern const char *const cp_exchange_routings[CP_ROUTING_COUNT];

/* One dispatch or combine. The members after dtype may be left at 0. */
typedef struct {
    cp_exchange_backend backend;
    cp_exchange_phase phase;
    double tokens; /* that each rank starts with */
    int hidden, experts, topk;
    cp_dtype dtype; /* of the payload; a combine's is usually bf16 */
    int sms;        /* for the backends that take a count; 0: the backend's default */
    cp_exchange_routing routing;
    /* The router keeps a token to topk_groups of some equal groups of neighbouring experts. That
     * bears on random routing, and only if the counts fit the experts. */
    int expert_groups, topk_groups;
    int nodes_per_token; /* a limit on the nodes that a token reaches, in place of that; 0: none */
    double imbalance;    /* what the busiest rank receives, over the mean; 0 means 1 */
} cp_exchange;

/* Fails if the counts are out of range or contradict each other. */
cp_status cp_exchange_check(const cp_exchange *exchange, cp_error *err);

/* Returns the SMs that the exchange occupies, or 0 if its backend takes no count. */
int cp_exchange_sms(const cp_exchange *exchange);

/* Returns where the ep ranks of one group sit, and how many groups share their nodes.
 * Tensor-parallel ranks are taken to be neighbours. */
cp_shape cp_exchange_shape(const cp_hardware *hardware, int ep, int tp);

typedef struct cp_exchange_fits cp_exchange_fits;

/* Loads the platform's own "exchange" section, and for whatever that lacks the shipped fits of the
 * most similar node and network. The profile "datasheet" gives no fits at all. On CP_OK the caller
 * releases *fits with free(). Threads may share them. */
cp_status cp_exchange_fits_load(const cp_platform *platform, const char *profile,
                                cp_exchange_fits **fits, cp_error *err);

typedef struct {
    cp_cost cost;
    double low_us, high_us; /* meant to hold nine real runs in ten */
    cp_basis basis;
    /* Whether runs on this kind of network, and near this scale, stand behind the time. Without
     * them it must not be the reason to change a setting. */
    bool supported;
    bool related;       /* it ran on this kind of hardware, if at another scale */
    const char *caveat; /* what makes it less sure, or "" */
    double bytes;       /* what the busiest rank moves over its links */
} cp_exchange_prediction;

/* Prices one phase among the ranks of comm, which belongs to the platform of the fits. One rank
 * alone takes no time. */
cp_status cp_exchange_predict(const cp_exchange_fits *fits, const cp_comm *comm,
                              const cp_exchange *exchange, cp_exchange_prediction *prediction,
                              cp_error *err);

#endif
