/* A communicator: everything that a prediction needs besides the collective and its size. */
#ifndef COLLPLAN_MODEL_COMM_H
#define COLLPLAN_MODEL_COMM_H

#include "model/nccl/setup.h"

typedef struct {
    const cp_platform *platform;
    const cp_profile *profile;
    const cp_profile *tactics; /* the profile that the tactics read instead */
    const char *framework;     /* such as "vllm"; NULL if the library is NCCL itself */
    /* The version that the profile names, or NULL if the platform's tuner has no shipped rules. */
    const cp_vendor_tuner *vendor_tuner;
    cp_topology topology;
    cp_run_settings settings;
    int settings_digest; /* 0 unless they change the time of some candidate */
    cp_nccl_setup nccl;
} cp_comm;

/* Returns the list of parameters that the model reads from a profile, for cp_platform_open(). */
const cp_profile_schema *cp_model_schema(void);

/* Sets up a communicator. library is a version of NCCL, or a framework such as "vllm-0.24.0". If it
 * is NULL or "", the profile's version is used, or else CP_NCCL_DEFAULT.
 *
 * A communicator needs one profile for the tactics and one for everything else. Whichever kind the
 * caller gives, the platform supplies the other.
 *
 * The communicator borrows the platform and the profile, owns nothing, and may be copied and shared
 * among threads. */
cp_status cp_comm_init(const cp_platform *platform, const cp_profile *profile, cp_shape shape,
                       const char *library, cp_comm *comm, cp_error *err);

/* Gives a communicator other settings. It starts with none. */
void cp_comm_configure(cp_comm *comm, const cp_run_settings *settings);

/* Whether the settings make the job run otherwise than it does out of the box on this platform. A
 * value that NCCL or the platform's network plugin would choose anyway does not. */
bool cp_comm_settings_differ(const cp_comm *comm);

/* Whether the job would run the same with other settings in place of its own. */
bool cp_comm_runs_as_with(const cp_comm *comm, const cp_run_settings *settings);

/* Sets up the same job on another number of nodes, with as many ranks on each. It returns false if
 * the job cannot have that size, or would shrink to a single rank. */
bool cp_comm_resize(const cp_comm *comm, int nodes, cp_comm *resized);

#endif
