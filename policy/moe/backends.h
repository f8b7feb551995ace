/* Which MoE backends exist for a GPU, a framework and a data type, which exchanges each can follow,
 * and how to ask for one. */
#ifndef COLLPLAN_POLICY_MOE_BACKENDS_H
#define COLLPLAN_POLICY_MOE_BACKENDS_H

#include "base/phrase.h"
#include "model/exchange_backend.h"
#include "model/moe/layer.h"

/* These name the releases whose source the answers below were checked against. */
extern const char *const cp_moe_checked_against[CP_MOE_FRAMEWORK_COUNT];

/* Whether any framework has the backend for this compute capability. */
bool cp_moe_runs_on(int backend, int sm);

/* Whether the framework has the backend for a layer with this ep at all. */
bool cp_moe_offered(int framework, int backend, int ep);

/* Returns why the kernel cannot run the layer after any exchange, or NULL if it can. */
const char *cp_moe_obstacle(cp_moe_kernel kernel, int sm, const cp_moe_layer *layer);

/* Whether the kernel takes tokens in the form in which an exchange leaves them. */
bool cp_moe_follows(cp_moe_kernel kernel, int sm, const cp_moe_layer *layer,
                    cp_exchange_backend exchange);

/* Returns the backend whose setting also selects this one, which is usually itself. */
int cp_moe_selected_as(int backend);

/* Returns the line that pins the backend in the framework's options, or with refit in NeMo RL's. */
cp_phrase cp_moe_setting_for(cp_moe_kernel kernel, bool refit);

/* Returns the line that gives the layer its redundant experts, which is empty if it has none. */
cp_phrase cp_moe_balancer_setting(int framework, const cp_moe_layer *layer);

#endif
