/* One rank's part of a schedule, laid out once so that each call only has to walk it. */
#ifndef COLLPLAN_EXEC_BACKENDS_FABRIC_PROGRAM_H
#define COLLPLAN_EXEC_BACKENDS_FABRIC_PROGRAM_H

#include "model/schedule/schedule.h"

#define CP_MAX_PROGRAM_STEPS ((size_t)1 << 22)

/* One step of a program. Lengths and offsets are in elements, as in the schedule. */
typedef struct {
    cp_step step;
    int lane;         /* the lane that runs it */
    uint64_t round;   /* its round in the schedule */
    uint64_t landing; /* where a message that is to be added lands, in a buffer for those */
    uint64_t bounce;  /* where any message waits, if all must pass through a buffer of their own */
    cp_place augend;  /* what a local sum adds its source to */
} cp_instruction;

typedef struct {
    cp_instruction *instructions; /* lane by lane, and round by round */
    size_t count, capacity;
    int lanes;
    size_t messages;
    size_t most_open_receives;
    uint64_t scratch_length, landing_length, bounce_length;
} cp_program;

/* Lays out the rank's program, or gives CP_ERR_INPUT if it has too many steps. On CP_OK the caller
 * releases *program. */
cp_status cp_program_make(const cp_schedule *schedule, int rank, cp_program *program,
                          cp_error *err);
void cp_program_free(cp_program *program);

/* Finds whether the program still works if the input and the output are parts of one buffer, in
 * which they start at these offsets. Schedules do not promise that, but most allow it. */
cp_status cp_program_allows_overlap(const cp_program *program, uint64_t input_offset,
                                    uint64_t output_offset, bool *allows, cp_error *err);

#endif
