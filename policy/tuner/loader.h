/* Loads another tuner, and calls it in one way whichever API version it has, as NCCL's own adapters
 * do. The plugin uses this for its next tuner, and the host for any. */
#ifndef COLLPLAN_POLICY_TUNER_LOADER_H
#define COLLPLAN_POLICY_TUNER_LOADER_H

#include "base/error.h"
#include "policy/tuner/abi.h"

typedef struct {
    void *library;
    int api;
    const char *name;
    const void *entry; /* the cp_abi_vN of that API */

    /* The entry's functions. What its API lacks is NULL. */
    cp_abi_ask_v4 *ask;
    cp_abi_ask_chunk *ask_chunk;
    cp_abi_finish *finish;
} cp_plugin;

/* An api of 0 takes the newest that the library has. On CP_OK the caller calls cp_plugin_close().
 */
cp_status cp_plugin_open(const char *path, int api, cp_plugin *plugin, cp_error *err);

/* Opens what NCCL_TUNER_PLUGIN=name would, with the version that an NCCL whose newest API is api
 * would take. If the library has only newer versions, it takes the oldest of them. */
cp_status cp_plugin_find(const char *name, int api, cp_plugin *plugin, cp_error *err);
void cp_plugin_close(cp_plugin *plugin);

/* Adds the tuner's name to a digest, and the bytes of its file if that can be read. */
uint64_t cp_plugin_digest(const cp_plugin *plugin, uint64_t digest);

/* What the newest API tells a tuner of a communicator. */
typedef struct {
    uint64_t id;
    size_t ranks, nodes;
    cp_abi_domains domains;
    cp_abi_logger log;             /* or NULL */
    cp_abi_constants_v7 constants; /* the tuner may change them */
} cp_plugin_comm;

/* These copy the constants that both versions have. */
void cp_constants_to_v7(const cp_abi_constants *older, cp_abi_constants_v7 *newer);
void cp_constants_from_v7(const cp_abi_constants_v7 *newer, cp_abi_constants *older);

/* The rest return the plugin's own status, and use NCCL's numbers. */
int cp_plugin_start(const cp_plugin *plugin, cp_plugin_comm *comm, void **context);
int cp_plugin_finish(const cp_plugin *plugin, void *context);

/* Lets the plugin edit costs, which is [algorithms][protocols]. A pick made through API v2 gets the
 * cost 0 unless it is disabled. */
int cp_plugin_steer(const cp_plugin *plugin, void *context, int collective, size_t bytes,
                    int pipelined, float *costs, int algorithms, int protocols, int registered,
                    int *channels);

/* Asks a plugin of API v2, and points *named at the cost of its pick, if it makes one. */
int cp_plugin_name_entry(const cp_plugin *plugin, void *context, int collective, size_t bytes,
                         int pipelined, float *costs, int algorithms, float **named, int *channels);

#endif
