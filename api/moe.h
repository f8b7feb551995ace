/* A question about one MoE layer, and the rows that answer it. */
#ifndef COLLPLAN_API_MOE_H
#define COLLPLAN_API_MOE_H

#include "api/context.h"
#include "api/request.h"
#include "base/output/output.h"
#include "policy/moe/study.h"

#define CP_MOE_USUAL_TOKENS "1,16,256,4096"

/* Completes a job for MoE layers: it reads `refit`, and the framework is vLLM unless one is set. */
void cp_read_moe_job(const cp_options *options, cp_job *job);

/* A study with all that it borrows. */
typedef struct {
    cp_moe_study study;
    cp_moe_pair pair; /* the one to deploy for all the token counts, if there is any */

    cp_lease lease;
    cp_loaded_policy policy;
    cp_exchange_catalog *catalog;
} cp_moe_answer;

/* Reads the question, answers it, and warns of what would spoil the answer. On CP_OK the caller
 * calls cp_moe_answer_free(). */
cp_status cp_moe_ask(cp_context *context, const cp_options *options, cp_moe_answer **answer,
                     cp_error *err);
void cp_moe_answer_free(cp_moe_answer *answer);

/* Writes the list "backends": at each token count the chosen one, then the others that can run. */
void cp_write_moe_backends(cp_output *out, const cp_moe_study *study);

#endif
