/* The words that PyTorch's profiler and its flight recorder share. Private to this folder. */
#ifndef COLLPLAN_HWDB_TRACES_TORCH_H
#define COLLPLAN_HWDB_TRACES_TORCH_H

#include "hwdb/traces/json.h"
#include "hwdb/traces/trace.h"

typedef struct {
    cp_collective collective; /* CP_COLLECTIVE_COUNT if it is none that we model */
    bool barrier;             /* an all-reduce of one value */
    bool receives;            /* the far end of a send, which is not counted again */
} cp_torch_operation;

/* Reads a name such as "_allgather_base", "nccl:all_reduce" or "nccl:send 0->1". */
cp_torch_operation cp_torch_operation_named(const char *name);

/* Returns the bytes in a value of a type such as "BFloat16" or "long int", or 0 if it is unknown.
 */
int cp_torch_type_bytes(const char *name);

/* Sets a kind's size from the bytes that a rank puts in and gets out. Fails if it is too large. */
cp_status cp_torch_set_size(cp_torch_operation operation, double in, double out,
                            cp_trace_kind *kind, cp_error *err);

/* Sets a group's first rank and its stride from a list such as "[0, 8, 16]". It returns the ranks
 * that are listed, or 0 if the profiler shortened the list with "..." or it cannot be read. */
int cp_torch_read_ranks(const char *text, size_t length, cp_trace_group *group);

/* Adds up the values in a list of tensors' shapes, such as [[8, 4], [3]]. It starts zeroed. */
typedef struct {
    double total, product;
    bool open;
} cp_torch_shapes;

cp_status cp_torch_add_dimension(cp_torch_shapes *shapes, const cp_json_values *values, int place,
                                 cp_error *err);
void cp_torch_end_shape(cp_torch_shapes *shapes);

/* Keeps the version of NCCL at a place, if it is one. */
void cp_torch_note_library(const cp_json_values *values, int place, cp_traces *traces);

#endif
