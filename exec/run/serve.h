/* The ranks' side of a runner. Each rank that has a socket to a supervisor sends a cp_world over
 * it. Rank 0 then sends every rank's cp_rank_location. From there on it passes each request to the
 * others and replies with a cp_result, until the socket closes. */
#ifndef COLLPLAN_EXEC_RUN_SERVE_H
#define COLLPLAN_EXEC_RUN_SERVE_H

#include "exec/run/runner.h"

typedef enum {
    CP_REQUEST_NOTHING, /* keeps the others from their deadline while the caller is busy */
    CP_REQUEST_CASE,
    CP_REQUEST_LOCAL,
    CP_REQUEST_STOP
} cp_request_kind;

typedef struct {
    cp_request_kind kind;
    cp_case call; /* a local step uses only its bytes */
    cp_local_step step;
    cp_method method;
} cp_request;

/* Each of these is a cp_launch_plan's main, whose context is the cp_runner_options.
 * cp_serve_discovery() only sends the cp_setup that the backend discovers. */
cp_status cp_serve(const cp_team *team, int socket_fd, const void *options, cp_error *err);
cp_status cp_serve_discovery(const cp_team *team, int socket_fd, const void *options,
                             cp_error *err);

#endif
