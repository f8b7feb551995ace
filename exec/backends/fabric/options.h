/* What the job and the settings ask of the fabric backend. */
#ifndef COLLPLAN_EXEC_BACKENDS_FABRIC_OPTIONS_H
#define COLLPLAN_EXEC_BACKENDS_FABRIC_OPTIONS_H

#include "base/settings.h"
#include "exec/backend.h"

#define CP_MAX_RAILS 4

/* The values are in the order of the setting's choices. */
typedef enum {
    CP_TRANSFER_AUTO,
    CP_TRANSFER_WRITE,
    CP_TRANSFER_SENDRECV
} cp_transfer_mode;

typedef struct {
    const char *provider;   /* NULL: the best present */
    const char *interfaces; /* names with commas between, or "" */
    int max_rails;
    cp_transfer_mode mode;
    size_t eager_limit, stripe_size, chunk_size;
    bool low_latency_class;
    bool gpudirect, dmabuf;
    double timeout_us;

    bool profile;
    int profile_every;
    const char *profile_path, *trace_path; /* "": not written */
} cp_fabric_options;

/* The options borrow text from job and settings. */
cp_status cp_fabric_options_init(const cp_run_job *job, cp_settings *settings,
                                 cp_fabric_options *options, cp_error *err);

#endif
