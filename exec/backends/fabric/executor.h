/* Runs a program: its messages on the transport, and its other steps on the rank's memory. */
#ifndef COLLPLAN_EXEC_BACKENDS_FABRIC_EXECUTOR_H
#define COLLPLAN_EXEC_BACKENDS_FABRIC_EXECUTOR_H

#include "exec/backends/fabric/memory.h"
#include "exec/backends/fabric/program.h"
#include "exec/backends/fabric/transport.h"

/* A step, with its places as addresses. */
typedef struct {
    cp_step_kind kind;
    int lane;
    bool ends_round;
    char *source, *target;
    char *message; /* what a sum adds to the source: a received message, or local data */
    size_t count, bytes;
    cp_transfer *transfer; /* NULL for a local step */
    bool pending;          /* its transfer has not finished */
    double start_us;
} cp_action;

typedef struct {
    cp_action *first, *end;
    cp_action *round, *round_end;
    cp_action *next; /* the first of the round that has yet to take effect */
    int pending;
} cp_executor_lane;

typedef struct {
    cp_transport *transport;
    cp_memory *memory;
    cp_element element;
    bool staged; /* messages pass through the bounce arena */

    char *buffers[2]; /* the caller's, by cp_case_buffer */
    char *input;      /* what the steps read: a copy, if the caller's would be overwritten */
    size_t input_bytes;
    unsigned registered; /* a bit for each arena that a large message uses */

    cp_action *actions;
    cp_transfer *transfers;
    cp_executor_lane *lanes;
    int lane_count;
} cp_executor;

/* Makes the buffers and binds the transfers (see binding.c). Even after a failure, call
 * cp_executor_free(), but only between calls or once the transport is closed. */
cp_status cp_executor_init(const cp_program *program, const cp_case *call, cp_transport *transport,
                           cp_memory *memory, cp_executor *executor, cp_error *err);
void cp_executor_free(cp_executor *executor);

/* Makes one call. profiler is NULL unless the call is sampled. */
cp_status cp_executor_call(cp_executor *executor, cp_profiler *profiler, cp_error *err);

#endif
