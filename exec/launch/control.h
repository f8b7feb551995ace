/* The control block is memory that a supervisor shares with the ranks that it forks. It has no name
 * in any file system, so it cannot be left behind. */
#ifndef COLLPLAN_EXEC_LAUNCH_CONTROL_H
#define COLLPLAN_EXEC_LAUNCH_CONTROL_H

#include <stdatomic.h>

#include "exec/team.h"

#define CP_SLOT_BYTES 65536

typedef struct {
    _Alignas(64) atomic_uint heartbeat; /* changes while the rank is working or waiting */
    atomic_int rank;                    /* in the whole job */
    _Alignas(64) atomic_uint round;     /* the latest allgather round that it has reached */
    /* Rounds alternate between these two buffers, as no rank can be two rounds ahead of another. */
    unsigned char posted[2][CP_SLOT_BYTES];
} cp_rank_slot;

typedef struct {
    int slot_count;
    double timeout_us;
    atomic_bool ending;

    /* These hold the first failure. The supervisor reads them once every rank has ended. */
    cp_status status;
    cp_error failure;

    cp_rank_slot slots[];
} cp_control_block;

cp_status cp_control_create(int slots, double timeout_us, cp_control_block **control,
                            cp_error *err);
void cp_control_destroy(cp_control_block *control);

/* Returns the team of the ranks that share the block, as the rank in that slot sees it. */
cp_team cp_control_team(cp_control_block *control, int slot);

/* Ends the job with this failure, unless it is already ending. */
void cp_control_fail(cp_control_block *control, cp_status status, const cp_error *err);

/* Returns the sum of the ranks' heartbeats. If it stands still, every rank is stuck. */
unsigned cp_control_heartbeat(cp_control_block *control);

#endif
