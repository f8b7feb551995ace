/* What `tactic exchange` prints. */
#ifndef COLLPLAN_CLI_PRINT_EXCHANGE_H
#define COLLPLAN_CLI_PRINT_EXCHANGE_H

#include "api/exchange.h"

/* With explain, it adds the terms of each chosen backend's time. */
void cli_print_exchange(cp_output *out, const cp_exchange_answer *answer, bool explain);

#endif
