/* The life of a process that the supervisor has forked. */
#ifndef COLLPLAN_EXEC_LAUNCH_CHILD_H
#define COLLPLAN_EXEC_LAUNCH_CHILD_H

#include <sys/types.h>

#include "exec/launch/control.h"
#include "exec/launch/launch.h"

/* Runs the rank of that slot, or every rank if they are threads. A failure is recorded in the
 * control block. */
_Noreturn void cp_child_main(const cp_launch_plan *plan, cp_control_block *control, int slot,
                             int socket_fd, pid_t supervisor);

#endif
