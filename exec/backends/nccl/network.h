/* The network that NCCL uses between machines.
 *
 * NCCL falls back to sockets if its network plugin does not load, and names its network only in its
 * INFO log. That log is the user's, and cannot be turned on for a moment. So a child process makes
 * a communicator of one rank and reads its own log, and NCCL_NET then holds every communicator of
 * this process to the same network: NCCL fails rather than take another. */
#ifndef COLLPLAN_EXEC_BACKENDS_NCCL_NETWORK_H
#define COLLPLAN_EXEC_BACKENDS_NCCL_NETWORK_H

#include "exec/backend.h"

/* Whether that is one of the names that aws-ofi-nccl gives its network. */
bool cp_network_is_libfabric(const char *network);

/* All ranks call this together, before they first use CUDA. It sets NCCL_NET and setup->network,
 * and fails if the ranks have different networks. */
cp_status cp_network_pin(const cp_team *team, double timeout_us, cp_setup *setup, cp_error *err);

#endif
