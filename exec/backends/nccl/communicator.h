/* A rank's communicator, and the tuner that it was made with.
 *
 * NCCL has one tuner in a process at a time, so changing it means a new communicator. It also never
 * looks for a tuner again once it has found none, so every communicator here is given one. */
#ifndef COLLPLAN_EXEC_BACKENDS_NCCL_COMMUNICATOR_H
#define COLLPLAN_EXEC_BACKENDS_NCCL_COMMUNICATOR_H

#include <limits.h>

#include "exec/backends/nccl/library.h"
#include "exec/team.h"

typedef enum {
    CP_TUNER_STEERING, /* this module; unsteered, it is stock NCCL */
    CP_TUNER_SITE,     /* what any other program would get here, such as AWS's tuner */
    CP_TUNER_TABLE     /* collplan's plugin, with the job's table */
} cp_tuner_kind;

typedef struct {
    cp_libnccl nccl;
    const cp_team *team;
    ncclComm_t handle;
    cp_tuner_kind tuner;
    char site_tuner[PATH_MAX];  /* a value for NCCL_TUNER_PLUGIN; "" if there is none */
    char table_tuner[PATH_MAX]; /* such a value for the table's tuner, or "" */
} cp_communicator;

/* All ranks call these two together, each with its GPU selected and idle. comm starts zeroed but
 * for nccl and team. table may be NULL. They set variables in the environment. */
cp_status cp_communicator_open(cp_communicator *comm, const char *table, cp_error *err);
cp_status cp_communicator_use(cp_communicator *comm, cp_tuner_kind tuner, cp_error *err);

/* Ends any work under way, without waiting for other ranks. It is safe after a failure. */
void cp_communicator_abort(cp_communicator *comm);

#endif
