/* Rounds of runs on disjoint groups that test every node of a fleet with several partners. */
#ifndef COLLPLAN_EXEC_DIAGNOSE_FLEET_SCHEDULE_H
#define COLLPLAN_EXEC_DIAGNOSE_FLEET_SCHEDULE_H

#include "policy/tune/script/script.h"

#define CP_MAX_SCHEDULED_NODES 16384
#define CP_MAX_ROUNDS 256

/* rounds is 0 for as many as it takes to find a node that is 10% slow. Pairs get no more rounds
 * than it takes for all to meet. Nodes that do not fill a group sit a round out in turn. On CP_OK
 * the caller frees schedule->places. */
cp_status cp_schedule_rounds(int nodes, int group_size, int rounds, cp_rounds *schedule,
                             cp_error *err);

/* Writes a job for Slurm that runs nccl-tests on each group. */
cp_status cp_write_schedule_script(const cp_platform *platform, const cp_rounds *schedule,
                                   cp_collective collective, FILE *stream, cp_error *err);

#endif
