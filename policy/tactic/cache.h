/* Measured times of tactics, keyed by device, version, shape, fusion, hidden size, launch and size.
 */
#ifndef COLLPLAN_POLICY_TACTIC_CACHE_H
#define COLLPLAN_POLICY_TACTIC_CACHE_H

#include "policy/tactic/choose.h"

typedef struct {
    cp_tactic tactic;
    int nodes, ranks;
    cp_fusion fusion;
    int hidden;        /* 0: any */
    bool graph, eager; /* the launches that it is good for */
    uint64_t bytes;
    double us;
} cp_tactic_entry;

/* A cache starts zeroed. */
struct cp_tactic_cache {
    cp_tactic_entry *entries;
    size_t count, capacity;
    size_t other_device, other_version, other_kind; /* rows that were left out */
};

/* Adds the all-reduce rows of a measurement file that were taken on comm's device, with the job's
 * framework and version, or else comm's NCCL. It holds at most CP_MAX_MEASUREMENTS. */
cp_status cp_tactic_cache_load(cp_tactic_cache *cache, const char *path, const cp_comm *comm,
                               const cp_job *job, cp_error *err);
void cp_tactic_cache_free(cp_tactic_cache *cache);

/* Finds the entry nearest in size between the same two powers of two, or returns NULL. Of equals it
 * takes the later. */
const cp_tactic_entry *cp_tactic_cache_find(const cp_tactic_cache *cache,
                                            const cp_tactic_query *query, cp_tactic tactic);

#endif
