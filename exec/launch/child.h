/* What a forked process does. */
#ifndef COLLPLAN_EXEC_LAUNCH_CHILD_H
#define COLLPLAN_EXEC_LAUNCH_CHILD_H

#include <sys/types.h>

#include "exec/launch/board.h"
#include "exec/launch/launch.h"

/* Runs the rank of that seat, or with threads every rank. A failure goes on the board. */
_Noreturn void cp_child_main(const cp_launch_plan *plan, cp_board *board, int seat, int line,
                             pid_t supervisor);

#endif
