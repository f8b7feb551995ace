/* Chooses a rank's GPU, and learns which GPUs the other ranks have. */
#ifndef COLLPLAN_EXEC_BACKENDS_FABRIC_GPUS_H
#define COLLPLAN_EXEC_BACKENDS_FABRIC_GPUS_H

#include "exec/backends/fabric/provider.h"

/* Every rank calls this. It selects the GPU for the calling thread. */
cp_status cp_choose_gpu(const cp_device *device, const cp_team *team, cp_gpu *gpu, cp_error *err);

#endif
