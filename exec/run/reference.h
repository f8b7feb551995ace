/* Random inputs for a collective, and the output that they must give. It shares no code with any
 * schedule or kernel, and needs no other rank's buffers: every element is a function of its place.
 *
 * Floating-point inputs are small integers times a power of two, chosen so that their sum is exact
 * in any order. Results are then compared bit for bit, where a tolerance wide enough for bf16 would
 * hide a missing rank. A fused case's new residual is exact too, and only its norm is rounded. */
#ifndef COLLPLAN_EXEC_RUN_REFERENCE_H
#define COLLPLAN_EXEC_RUN_REFERENCE_H

#include "exec/backend.h"

/* This byte fills outputs before a call. As a float it is NaN, which spoils any sum that it
 * joins. */
#define CP_POISON 0xff

typedef struct {
    const cp_case *call;
    int ranks;
    uint64_t seed;
} cp_reference_data;

/* Returns whether that rank's output is defined. In a reduce only the root's is. */
bool cp_reference_has_output(const cp_reference_data *reference, int rank);

/* Returns by how much an element's bits, read as an integer, may differ from the reference's. */
uint32_t cp_reference_slack(const cp_case *call, cp_case_buffer buffer);

/* Writes count elements of a rank's buffer, from the element numbered first. */
void cp_reference_fill(const cp_reference_data *reference, int rank, cp_case_buffer buffer,
                       uint64_t first, size_t count, void *elements);

#endif
