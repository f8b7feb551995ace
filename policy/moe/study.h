/* One MoE layer at several token counts: the backend to use at each, and what the experts and their
 * exchanges cost. */
#ifndef COLLPLAN_POLICY_MOE_STUDY_H
#define COLLPLAN_POLICY_MOE_STUDY_H

#include "model/transformer/transformer.h"
#include "policy/moe/choose.h"

#define CP_MOE_MAX_BATCHES 32

/* It starts zeroed. The caller sets all that comes before the answers, and the study borrows it. */
typedef struct {
    const cp_platform *platform;
    cp_transformer model; /* without a named model, no more than its count of MoE layers */
    cp_moe_question question;
    size_t count;
    int tokens[CP_MOE_MAX_BATCHES];
    /* These are for the exchanges, and are not needed if ep is 1. */
    cp_comm comm;
    const cp_exchange_fits *exchange_fits;
    const cp_exchange_catalog *catalog;

    /* These are the answers. */
    cp_moe_choice choices[CP_MOE_MAX_BATCHES];
    cp_exchange_choice exchanges[CP_MOE_MAX_BATCHES]; /* zeros if ep is 1 */
    cp_moe_router router;
} cp_moe_study;

/* Answers one of the token counts. As in cp_moe_choose(), a named backend may have an obstacle. It
 * fails if a named exchange has one. */
cp_status cp_moe_study_answer(cp_moe_study *study, size_t index, cp_error *err);

/* Whether the job reloads its weights into a live engine. */
bool cp_moe_study_refits(const cp_moe_study *study);

/* Returns the bytes of expert weights that each GPU holds, over all its layers. */
uint64_t cp_moe_study_resident_bytes(const cp_moe_study *study);

/* Returns the exchange that goes with a backend at one of the token counts. It is zeroed if there
 * is none. */
const cp_exchange_option *cp_moe_study_exchange(const cp_moe_study *study, size_t index,
                                                int backend);

/* Returns what selects an exchange, with room for the greatest of the token counts. */
cp_exchange_setting cp_moe_study_exchange_setting(const cp_moe_study *study,
                                                  cp_exchange_backend exchange);

/* Says how a backend that can run fares: "chosen", "excluded", "untimed", "untested", "tie" or "".
 */
const char *cp_moe_standing(const cp_moe_choice *choice, int backend);

/* Whether a job that refits must do so in bf16, which is what a trainer sends, because Triton can
 * run that here but not the question's own type. */
bool cp_moe_refit_needs_bf16(const cp_moe_question *question);

#endif
