/* The choice of an MoE backend: eligibility, then the rules, then cost. */
#ifndef COLLPLAN_POLICY_MOE_CHOOSE_H
#define COLLPLAN_POLICY_MOE_CHOOSE_H

#include "model/moe/fits.h"
#include "policy/rules.h"

/* Predictions closer than this are a tie: it is the shipped fits' median error. */
#define CP_MOE_TIE_MARGIN 0.1

typedef struct {
    const cp_hardware *hardware;
    const char *override_origin; /* as in cp_overrides, or NULL */
    const cp_moe_fits *fits;
    const cp_policy *policy;
    cp_moe_kernel
        kernel; /* a backend of CP_MOE_ANY is ours to choose; any other overrides the rules */
    cp_moe_layer layer;
    cp_moe_load load;
} cp_moe_question;

typedef struct {
    cp_moe_prediction prediction;
    const char *obstacle;    /* why it cannot run, or NULL */
    const cp_rule *excluded; /* or NULL */
} cp_moe_option;

/* A backend that was never timed in this data type is chosen only if no other is left. */
typedef struct {
    cp_moe_option options[CP_MOE_BACKEND_COUNT];
    int chosen;
    int without_rules; /* what would be chosen then */
} cp_moe_choice;

/* Fails, giving each backend's reason, if none is left. A named backend is chosen even if it has an
 * obstacle, unless the GPU cannot run it at all. */
cp_status cp_moe_choose(const cp_moe_question *question, cp_moe_choice *choice, cp_error *err);

/* Returns the one backend to deploy for several batches, or CP_MOE_ANY if there is none. Of those
 * chosen for one batch and allowed for all, it is the least slow by the geometric mean. */
int cp_moe_choose_for_all(const cp_moe_choice *choices, size_t count);

#endif
