/* Which MoE backends exist for a GPU, a framework and a data type, and how to ask for one. */
#ifndef COLLPLAN_POLICY_MOE_BACKENDS_H
#define COLLPLAN_POLICY_MOE_BACKENDS_H

#include "model/moe/layer.h"

/* Whether any framework has the backend for this compute capability. */
bool cp_moe_runs_on(int backend, int sm);

/* Whether the framework has the backend at all. */
bool cp_moe_offered(int framework, int backend);

/* Returns why the kernel cannot run the layer, or NULL if it can. */
const char *cp_moe_obstacle(cp_moe_kernel kernel, int sm, const cp_moe_layer *layer);

/* This line pins the kernel's backend in the framework's options, or with refit in NeMo RL's.
 */
typedef struct {
    char text[96];
} cp_moe_setting;

cp_moe_setting cp_moe_setting_for(cp_moe_kernel kernel, bool refit);

#endif
