/* What a tuner's decisions rest on, and the communicator that it assumes for one of NCCL's shapes.
 */
#ifndef COLLPLAN_POLICY_TABLE_TUNING_H
#define COLLPLAN_POLICY_TABLE_TUNING_H

#include "policy/rules.h"
#include "policy/table/table.h"

#define CP_MAX_STACKS 4

/* The tuner that a table replaces. With neither member, it is stock NCCL. */
typedef struct {
    const cp_vendor_tuner *vendor;
    const cp_table *decisions; /* another tuner's picks, in a table that names that tuner */
} cp_baseline;

const char *cp_baseline_name(const cp_baseline *baseline);

/* A tuning borrows everything that it points to. */
typedef struct {
    const cp_platform *platform;
    const cp_profile *profile;
    const char *library;     /* NCCL's version, or NULL for the profile's */
    const cp_policy *policy; /* or NULL */
    cp_baseline baseline;
    cp_run_settings settings; /* of the jobs that it is for */

    /* An override must win under each of these profiles, of which the first is the tuning's. */
    const cp_profile *stacks[CP_MAX_STACKS];
    size_t stack_count;

    /* These are the gains that an override needs where both picks were run, and where they were
     * not. The second may be infinite. If the first is too, the profile is no evidence at all. */
    double margin, unmeasured_margin;
} cp_tuning;

/* Makes a tuning with no policy, the default margins, and the baseline that the platform runs out
 * of the box. profile and library may be NULL. Fails if the platform does not run NCCL. */
cp_status cp_tuning_init(const cp_platform *platform, const char *profile, const char *library,
                         cp_tuning *tuning, cp_error *err);

/* Puts a margin in the place of the model's error. Picks without runs may then win too, by eight
 * times as much. With 0, the tuning follows its own profile alone. */
void cp_tuning_set_margin(cp_tuning *tuning, double margin);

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

/* Predicts what runs, and for how long, when a tuner makes a pick, which may be to defer. NCCL
 * caps its channels at the communicator's. Fails if the pick cannot run. */
cp_status cp_pick_outcome(const cp_comm *comm, cp_collective collective, uint64_t bytes,
                          cp_candidate pick, cp_prediction *outcome, cp_error *err);

#endif
