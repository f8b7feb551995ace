/* How a prediction and its communicator are printed, the same way by every command. */
#ifndef COLLPLAN_CLI_PRINT_ANSWER_H
#define COLLPLAN_CLI_PRINT_ANSWER_H

#include "base/output/output.h"
#include "model/candidate.h"

/* In a table, a line that says what was modelled: platform, shape, profile and library. */
void cli_print_comm(cp_output *out, const cp_comm *comm);

/* One question and its answer, with the columns of `predict --batch`. key is NULL if nothing else
 * will be printed. */
void cli_print_answer(cp_output *out, const char *key, const cp_comm *comm, const cp_query *query,
                      const cp_prediction *prediction, const char *note);

#endif
