/* The fitted parameters of the step model. docs/reference/step-model.md says where each enters. */
#ifndef COLLPLAN_MODEL_STEP_PARAMETERS_H
#define COLLPLAN_MODEL_STEP_PARAMETERS_H

#include "hwdb/profile.h"

typedef enum {
    CP_SP_MATMUL_SM80,
    CP_SP_MATMUL_SM90,
    CP_SP_MATMUL_SM100,
    CP_SP_ATTENTION_SM80,
    CP_SP_ATTENTION_SM90,
    CP_SP_ATTENTION_SM100,
    CP_SP_MATMUL_SM103,
    CP_SP_ATTENTION_SM103,
    CP_SP_MATMUL,
    CP_SP_ATTENTION,
    CP_SP_SOFTMAX,
    CP_SP_STEP,
    CP_SP_EXPERTS,
    CP_SP_EXPERT_ROWS,
    CP_SP_UNSCALED,
    CP_SP_PASSES,
    CP_SP_EXPERT_PASSES,
    CP_SP_LOGIT_TRAFFIC,
    CP_SP_WEIGHT_TRAFFIC,
    CP_SP_OPTIMIZER_TRAFFIC,
    CP_SP_RECOMPUTE,
    CP_SP_LAUNCH,
    CP_SP_EXPERT_LAUNCH,
    CP_SP_TP,
    CP_SP_CP,
    CP_SP_ALLTOALL,
    CP_SP_EXCHANGE,
    CP_SP_PP,
    CP_SP_DP,
    CP_SP_SHARDS,

    CP_SP_STORED, /* this and all later parameters are of memory */
    CP_SP_UNSPLIT,
    CP_SP_TRANSIENT,
    CP_SP_LOGIT_BYTES,
    CP_SP_WEIGHT_COPIES,
    CP_SP_WORKSPACE,
    CP_STEP_PARAMETER_COUNT
} cp_step_parameter;

extern const cp_parameter cp_step_parameters[CP_STEP_PARAMETER_COUNT];

/* How far a fit may move a parameter from what it is pulled towards, as the logarithm of a factor:
 * in the profile "any", in a stack's, and in a version's. 0 ties it to the parent's value. */
typedef struct {
    double any, stack, version;
} cp_step_freedom;

extern const cp_step_freedom cp_step_freedoms[CP_STEP_PARAMETER_COUNT];

#endif
