/* Which schedules the backend runs, and how it sets them up. */
#ifndef COLLPLAN_EXEC_BACKENDS_FABRIC_CHOICES_H
#define COLLPLAN_EXEC_BACKENDS_FABRIC_CHOICES_H

#include "exec/backend.h"
#include "model/schedule/schedule.h"

typedef struct {
    int ranks, ranks_per_domain;
    size_t chunk_size, eager_limit;
} cp_fabric_shape;

/* Implements cp_backend's choices(). */
size_t cp_fabric_choices(const cp_run_job *job, cp_collective collective,
                         cp_choice choices[CP_MAX_CHOICES]);

/* Builds the case's schedule, and names its choice in *ran. It gives CP_ERR_INPUT, with the reason,
 * if the backend cannot run the case. */
cp_status cp_fabric_schedule(const cp_case *call, const cp_fabric_shape *shape, cp_choice *ran,
                             cp_schedule *schedule, cp_error *err);

#endif
