/* How a prediction and its communicator are printed, the same way by every command. */
#ifndef COLLPLAN_CLI_PRINT_ANSWER_H
#define COLLPLAN_CLI_PRINT_ANSWER_H

#include "base/output/output.h"
#include "model/candidate.h"

#define CLI_QUESTION_COLUMNS 11
#define CLI_ANSWER_COLUMNS 8

/* The measurement format's columns from platform to profile, without time_us. */
extern const cp_column cli_question_columns[CLI_QUESTION_COLUMNS];

/* From chosen_algorithm to note. */
extern const cp_column cli_answer_columns[CLI_ANSWER_COLUMNS];

/* prediction is NULL for a question that has no answer. The cells borrow note. */
void cli_answer_cells(const cp_prediction *prediction, const char *note,
                      cp_cell cells[CLI_ANSWER_COLUMNS]);

/* In a table, a line that says what was modelled: platform, shape, profile and library. */
void cli_print_comm(cp_output *out, const cp_comm *comm);

/* One question and its answer, with the columns of `predict --batch`. key is NULL if nothing else
 * will be printed. */
void cli_print_answer(cp_output *out, const char *key, const cp_comm *comm, const cp_query *query,
                      const cp_prediction *prediction, const char *note);

#endif
