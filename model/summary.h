/* What follows from a platform as a whole, for those who list, show or check one. */
#ifndef COLLPLAN_MODEL_SUMMARY_H
#define COLLPLAN_MODEL_SUMMARY_H

#include "model/comm.h"

#define CP_SAMPLE_COMMS 3

/* Sets up communicators of every accelerator in one scale-up domain, in two, and in sixteen.
 * library is as in cp_comm_init(). */
cp_status cp_sample_comms(const cp_platform *platform, const cp_profile *profile,
                          const char *library, cp_comm comms[CP_SAMPLE_COMMS], cp_error *err);

/* Returns whether the platform's default profile was fitted to runs on this very hardware. */
bool cp_is_fitted(const cp_platform *platform);

/* Finds the fewest and the most nodes among the runs that a profile was fitted to. It returns false
 * if there were no runs. */
bool cp_fitted_nodes(const cp_profile *profile, int *fewest, int *most);

/* Returns how many of the platform's figures are assumed. */
int cp_assumed_figures(const cp_platform *platform);

/* Returns the datasheet's rate out of one domain in a ring, or NaN if there is only one domain. */
double cp_domain_network_rate(const cp_topology *topology);

/* Returns what switch tiers leave of that rate to all-to-all, which crosses them most. */
double cp_alltoall_network_rate(const cp_topology *topology);

/* Names the link that limits a ring through every rank, by the datasheet's rates. */
const char *cp_ring_bottleneck(const cp_topology *topology);

/* Marks the parameters that matter on a communicator: the family that its runtime reads, the
 * tactics' if that runtime is NCCL, and any other family in which its profile has fitted
 * something. */
void cp_parameters_in_use(const cp_comm *comm, bool in_use[CP_MAX_PARAMETERS]);

#endif
