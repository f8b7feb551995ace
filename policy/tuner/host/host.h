/* Stands in for NCCL: offers a plugin NCCL's costs, and chooses from its answer as NCCL does. */
#ifndef COLLPLAN_POLICY_TUNER_HOST_HOST_H
#define COLLPLAN_POLICY_TUNER_HOST_HOST_H

#include "policy/table/table.h"
#include "policy/tuner/loader.h"

/* This and cp_plugin_ask() return the plugin's own status. log may be NULL. */
int cp_plugin_init(const cp_plugin *plugin, int ranks, cp_abi_domains domains, cp_abi_logger log,
                   void **context);

/* What NCCL hands a tuner in one call. A negative cost marks a pair that is disabled. */
typedef struct {
    cp_collective collective;
    uint64_t bytes;
    int algorithms; /* rows of costs: 7, or 6 up to NCCL 2.22 */
    float costs[CP_NCCL_ALGORITHM_COUNT][CP_PROTOCOL_COUNT];
    int channels; /* 0: NCCL's count */
} cp_plugin_call;

/* Lets the plugin edit the call. A pick made through API v2 gets the cost 0 even if it is disabled,
 * because NCCL 2.21 runs it unchecked. */
int cp_plugin_ask(const cp_plugin *plugin, void *context, cp_plugin_call *call);

/* Returns a call with the costs that NCCL would offer. */
cp_plugin_call cp_plugin_call_for(const cp_comm *comm, cp_collective collective, uint64_t bytes);

/* Returns what NCCL up to 2.30 would run: the first of the lowest costs that are not negative. It
 * has no algorithm if all are disabled. */
cp_candidate cp_plugin_call_pick(const cp_plugin_call *call);

/* Returns what the communicator's version of NCCL would run, after a plugin has made call out of
 * offered. From 2.31 that is the last of the lowest costs among those offered, whatever their sign,
 * and the plugin's channels count only if they are fewer than NCCL's own. */
cp_candidate cp_plugin_outcome(const cp_comm *comm, const cp_plugin_call *offered,
                               const cp_plugin_call *call);

#endif
