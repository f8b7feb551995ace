/* A communicator: everything that a prediction needs besides the collective and its size. */
#ifndef COLLPLAN_MODEL_COMM_H
#define COLLPLAN_MODEL_COMM_H

#include "model/nccl/setup.h"

typedef struct {
    const cp_platform *platform;
    const cp_profile *profile;
    const cp_profile *tactics; /* the profile that the tactics read instead */
    const char *framework;     /* that the library is, or NULL if it is NCCL itself */
    cp_topology topology;
    cp_nccl_setup nccl;
} cp_comm;

/* The parameters that the model reads from a profile, for cp_platform_load(). */
const cp_profile_schema *cp_model_schema(void);

/* library may be NULL or "", for the profile's or else the latest, or a framework such as
 * "vllm-0.24.0". A profile of tactics is joined by the platform's own for the rest, and the
 * reverse. The communicator borrows the platform and the profile, owns nothing, and may be copied
 * and shared among threads. */
cp_status cp_comm_init(const cp_platform *platform, const cp_profile *profile, cp_shape shape,
                       const char *library, cp_comm *comm, cp_error *err);

#endif
