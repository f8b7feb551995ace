/* A question about the exchange of one MoE layer, and the rows that answer it. */
#ifndef COLLPLAN_API_EXCHANGE_H
#define COLLPLAN_API_EXCHANGE_H

#include "api/context.h"
#include "api/request.h"
#include "base/output/output.h"
#include "policy/exchange/choose.h"

#define CP_EXCHANGE_USUAL_TOKENS "32,128,4096"
#define CP_EXCHANGE_MAX_BATCHES 32

/* The choice at each of several token counts, with all that the question borrows. */
typedef struct {
    cp_exchange_question question; /* without its tokens */
    char model[CP_NAME_SIZE];      /* or "" */
    size_t count;
    int tokens[CP_EXCHANGE_MAX_BATCHES];
    cp_exchange_choice choices[CP_EXCHANGE_MAX_BATCHES];

    cp_lease lease;
    cp_loaded_policy policy;
    cp_exchange_catalog *catalog;
    cp_comm comm;
} cp_exchange_answer;

/* Reads the question and answers it. On CP_OK the caller calls cp_exchange_answer_free(). */
cp_status cp_exchange_ask(cp_context *context, const cp_options *options,
                          cp_exchange_answer **answer, cp_error *err);
void cp_exchange_answer_free(cp_exchange_answer *answer);

/* Returns what selects a backend at one of the token counts. */
cp_exchange_setting cp_exchange_setting_at(const cp_exchange_answer *answer, size_t index,
                                           cp_exchange_backend backend);

/* Lists the backends that answer one of the token counts: the chosen one, and then the others that
 * can run, fastest first. A backend that the question names stands alone. Returns how many. */
size_t cp_exchange_ranking(const cp_exchange_answer *answer, size_t index,
                           cp_exchange_backend ranking[CP_EXCHANGE_BACKEND_COUNT]);

/* Writes the list "backends", which is that ranking at each token count. */
void cp_write_exchanges(cp_output *out, const cp_exchange_answer *answer);

#endif
