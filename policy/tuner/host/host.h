/* NCCL's side of the tuner interface: loads any plugin and asks it as NCCL does. */
#ifndef COLLPLAN_POLICY_TUNER_HOST_HOST_H
#define COLLPLAN_POLICY_TUNER_HOST_HOST_H

#include "policy/table/table.h"
#include "policy/tuner/abi.h"

typedef struct {
    void *library;
    int api;
    const char *name;
    const void *entry; /* the cp_abi_vN of that API */
} cp_plugin;

/* An api of 0 takes the newest that the library has. On CP_OK the caller calls cp_plugin_close().
 */
cp_status cp_plugin_open(const char *path, int api, cp_plugin *plugin, cp_error *err);
void cp_plugin_close(cp_plugin *plugin);

/* These two and cp_plugin_ask() return the plugin's own status. log may be NULL. */
int cp_plugin_init(const cp_plugin *plugin, int ranks, cp_abi_domains domains, cp_abi_logger log,
                   void **context);
int cp_plugin_finish(const cp_plugin *plugin, void *context);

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

/* Returns what NCCL would run, given the call's costs. It has no algorithm if all are disabled. */
cp_candidate cp_plugin_call_pick(const cp_plugin_call *call);

#endif
