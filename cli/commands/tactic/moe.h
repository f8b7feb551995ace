/* `collplan tactic moe`: what its question, its report and its batches share. */
#ifndef COLLPLAN_CLI_COMMANDS_TACTIC_MOE_H
#define COLLPLAN_CLI_COMMANDS_TACTIC_MOE_H

#include "cli/rules.h"
#include "model/moe/exchange.h"
#include "model/transformer/transformer.h"
#include "policy/moe/choose.h"

#define CLI_MOE_MAX_BATCHES 32

/* One layer at several token counts, with the answers. */
typedef struct {
    cp_platform *platform;
    cp_moe_fits fits;
    cp_moe_router router;
    cp_transformer model; /* without --model, no more than its count of MoE layers */
    cp_moe_question question;

    size_t count;
    int tokens[CLI_MOE_MAX_BATCHES];
    cp_moe_choice choices[CLI_MOE_MAX_BATCHES];
    cp_moe_exchange exchanges[CLI_MOE_MAX_BATCHES]; /* zeros if ep is 1 */
    cp_comm comm;                                   /* of those */
} cli_moe_study;

void cli_print_moe_study(cp_output *out, const cli_moe_study *study);

/* Answers each row of the file that --batch names. */
cp_status cli_moe_batch(const cli_args *args, const cp_policy *policy, cp_error *err);

#endif
