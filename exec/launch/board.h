/* Memory that a supervisor shares with the ranks that it forks. It has no name in any file system,
 * so it cannot be left behind. */
#ifndef COLLPLAN_EXEC_LAUNCH_BOARD_H
#define COLLPLAN_EXEC_LAUNCH_BOARD_H

#include <stdatomic.h>

#include "exec/team.h"

#define CP_SEAT_BYTES 65536

typedef struct {
    _Alignas(64) atomic_uint pulse; /* changes while the rank is working or waiting */
    atomic_int rank;                /* in the whole job */
    _Alignas(64) atomic_uint round; /* of the allgather that it has reached */
    /* By the round's parity, as no rank can be two rounds ahead of another. */
    unsigned char posted[2][CP_SEAT_BYTES];
} cp_seat;

typedef struct {
    int seat_count;
    double timeout_us;
    atomic_bool ending;

    /* The first failure. It is read once every rank has ended. */
    cp_status status;
    cp_error failure;

    cp_seat seats[];
} cp_board;

cp_status cp_board_create(int seats, double timeout_us, cp_board **board, cp_error *err);
void cp_board_destroy(cp_board *board);

/* The team of the ranks at this board, as one of them sees it. */
cp_team cp_board_team(cp_board *board, int seat);

/* Ends the job with this failure, unless it is already ending. */
void cp_board_fail(cp_board *board, cp_status status, const cp_error *err);

/* The sum of the pulses: if it stands still, every rank is stuck. */
unsigned cp_board_pulse(cp_board *board);

#endif
