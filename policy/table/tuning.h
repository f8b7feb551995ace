/* What a tuner's decisions rest on, and the communicator that it assumes for one of NCCL's shapes.
 */
#ifndef COLLPLAN_POLICY_TABLE_TUNING_H
#define COLLPLAN_POLICY_TABLE_TUNING_H

#include "policy/rules.h"
#include "policy/table/table.h"

/* A tuning borrows everything that it points to. */
typedef struct {
    const cp_platform *platform;
    const cp_profile *profile;
    const char *library;     /* NCCL's version, or NULL for the profile's */
    const cp_policy *policy; /* or NULL */
    double margin;           /* the gain that a calibrated pick needs to displace NCCL's */
} cp_tuning;

/* Makes a tuning with no policy and the default margin. profile and library may be NULL. Fails if
 * the platform does not run NCCL. */
cp_status cp_tuning_init(const cp_platform *platform, const char *profile, const char *library,
                         cp_tuning *tuning, cp_error *err);

/* Returns the number of accelerators in a scale-up domain, which NCCL calls a node. */
int cp_most_per_node(const cp_platform *platform);

/* The communicator that a tuner assumes when NCCL tells it only counts of nodes and ranks. It
 * points into itself, so it must not be copied. */
typedef struct {
    cp_platform platform; /* the tuning's, with domains as large as the shape's */
    cp_comm comm;
} cp_tuner_comm;

/* Packs each node's ranks evenly onto the fewest hosts, and fills those with other such groups.
 * Fails if the platform has no such shape. */
cp_status cp_tuner_comm_init(const cp_tuning *tuning, int nodes, int per_node,
                             cp_tuner_comm *assumed, cp_error *err);

/* Predicts what runs, and for how long, when a tuner makes a pick, which may be to defer. Fails if
 * the pick cannot run. */
cp_status cp_pick_outcome(const cp_comm *comm, cp_collective collective, uint64_t bytes,
                          cp_candidate pick, cp_prediction *outcome, cp_error *err);

#endif
