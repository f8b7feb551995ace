/* One communicator's tuner. It never changes once made, so asking it neither allocates nor locks.
 */
#ifndef COLLPLAN_POLICY_TUNER_TUNER_H
#define COLLPLAN_POLICY_TUNER_TUNER_H

#include "policy/table/table.h"

typedef struct cp_tuner cp_tuner;

/* Takes a table with at most one band for each collective, and borrows nothing. The caller releases
 * *tuner with free(). */
cp_status cp_tuner_make(const cp_table *table, int nodes, int per_node, cp_tuner **tuner,
                        cp_error *err);

/* The next three functions use NCCL's numbers for collectives, algorithms and protocols. The first
 * two return whether the table has settled the call, which an override to NCCL's own pick also
 * does. Otherwise they have changed nothing. */

/* Sets the cost of the first pick that NCCL has enabled to 0. costs is [algorithms][protocols]. */
bool cp_tuner_steer(const cp_tuner *tuner, int collective, uint64_t bytes, float *costs,
                    int algorithms, int protocols, int *channels);

/* API v2 shows no costs, so this names the first pick that is safe without them. */
bool cp_tuner_name_pick(const cp_tuner *tuner, int collective, uint64_t bytes, bool has_collnet,
                        bool has_nvls, int *algorithm, int *protocol, int *channels);

/* Whether an algorithm is sure to run under API v2. Only with Simple is any. */
bool cp_tuner_safe_unseen(const cp_tuner *tuner, int collective, cp_nccl_algorithm algorithm,
                          bool has_collnet, bool has_nvls);

/* Returns NCCL's number for one of the tuned collectives. */
int cp_abi_collective(cp_collective collective);

#endif
