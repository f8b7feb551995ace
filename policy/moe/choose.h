/* The choice of an MoE backend and of the exchange around it: eligibility, then the rules, then the
 * evidence, then cost. */
#ifndef COLLPLAN_POLICY_MOE_CHOOSE_H
#define COLLPLAN_POLICY_MOE_CHOOSE_H

#include "model/moe/fits.h"
#include "policy/exchange/choose.h"

/* Predictions closer than this are a tie: it is the shipped fits' median error. */
#define CP_MOE_TIE_MARGIN 0.1

typedef struct {
    const cp_hardware *hardware;
    const char *override_origin; /* as in cp_overrides, or NULL */
    const cp_moe_fits *fits;
    const cp_policy *policy;
    /* A backend of CP_MOE_ANY is ours to choose, and any other overrides the rules. */
    cp_moe_kernel kernel;
    cp_moe_layer layer;
    cp_moe_load load;

    cp_exchange_backend exchange; /* the only one to consider, or CP_NO_EXCHANGE */
    /* These are the exchanges to choose among. If it is NULL the experts are priced alone, and the
     * layer says whether they follow a dispatch. */
    const cp_exchange_choice *exchanges;
} cp_moe_question;

typedef struct {
    int backend;                  /* or CP_MOE_ANY if there is none */
    cp_exchange_backend exchange; /* CP_NO_EXCHANGE if none is priced */
} cp_moe_pair;

/* One backend, after the exchange that suits it best. */
typedef struct {
    cp_moe_prediction prediction; /* of the experts */
    cp_exchange_backend exchange;
    bool untested; /* that exchange is not the default, and no runs support its time */
    double total_us;
    const char *obstacle;    /* why it cannot run, or NULL */
    const cp_rule *excluded; /* the rule against it or against that exchange, or NULL */

    /* This is what it counts for after each exchange that the rules allow, and is otherwise 0. */
    double weighed_us[CP_NO_EXCHANGE + 1];
} cp_moe_option;

/* A backend that was never timed in this data type is chosen only if no other is left, and so is an
 * exchange that never ran on such hardware. A pair must beat those of the framework's default
 * exchange by more than a tie. If its exchange ran only at other scales, it must beat them by the
 * slow side of its own range and the fast side of the default's. */
typedef struct {
    cp_moe_option options[CP_MOE_BACKEND_COUNT];
    int chosen;
    cp_moe_pair without_rules; /* what would be chosen then */
    double without_rules_us;
} cp_moe_choice;

/* Fails, giving each backend's reason, if none is left. A named backend is chosen even if it has an
 * obstacle, unless the GPU cannot run it at all. */
cp_status cp_moe_choose(const cp_moe_question *question, cp_moe_choice *choice, cp_error *err);

/* Returns the one pair to deploy for several batches. Of those that are allowed for all, it is the
 * least slow by the geometric mean, with timed backends first. */
cp_moe_pair cp_moe_choose_for_all(const cp_moe_choice *choices, size_t count);

#endif
