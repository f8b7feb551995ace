/* The interface of the module through which ranks meet when mpirun or srun has started them. */
#ifndef COLLPLAN_EXEC_LAUNCH_LAUNCHER_H
#define COLLPLAN_EXEC_LAUNCH_LAUNCHER_H

#include "exec/team.h"

#define CP_LAUNCHER_VERSION 2

typedef struct {
    int version; /* CP_LAUNCHER_VERSION */

    /* Joins the launcher's job, once in a process. alone is this process's team of one, whose
     * check() the joined team uses. */
    cp_status (*join)(const cp_team *alone, double timeout_us, cp_team *team, cp_error *err);
    /* Leaves the job, and is called only after success. A rank that ends without it makes the
     * launcher end the job. */
    void (*leave)(cp_team *team);
} cp_launcher;

__attribute__((visibility("default"))) extern const cp_launcher cp_launcher_module;

#endif
