/* One rank's session with the fabric backend. */
#ifndef COLLPLAN_EXEC_BACKENDS_FABRIC_SESSION_H
#define COLLPLAN_EXEC_BACKENDS_FABRIC_SESSION_H

#include "exec/backends/fabric/choices.h"
#include "exec/backends/fabric/executor.h"
#include "exec/profiler/writer.h"

typedef struct {
    int machine, local_rank;
} cp_rank_place;

struct cp_session {
    const cp_team *team;
    cp_settings *settings;
    cp_fabric_options options;
    cp_fabric_shape shape;
    cp_rank_place *places; /* by rank */
    cp_gpu gpu;            /* its ops are NULL if the buffers are on the host */
    cp_provider provider;
    cp_transport transport;
    cp_memory memory;
    cp_profiler *profiler;             /* NULL if it is off */
    cp_profile_writer *profile_writer; /* NULL if no profile is written */

    const cp_case *call;
    cp_executor executor;
};

/* These implement cp_backend's open() and close(). */
cp_status cp_fabric_open(const cp_run_job *job, const cp_team *team, cp_session **session,
                         cp_setup *setup, cp_error *err);
void cp_fabric_close(cp_session *session);

/* Opens a session whose buffers are on device, or on the host if that is NULL. environment is
 * passed to cp_settings_load(). */
cp_status cp_fabric_open_on(const cp_device *device, const char *const *environment,
                            const cp_run_job *job, const cp_team *team, cp_session **session,
                            cp_setup *setup, cp_error *err);

#endif
