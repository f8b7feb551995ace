/* Predictions of one collective call: the communicator that a request describes, and the row that
 * answers it. */
#ifndef COLLPLAN_API_PREDICT_H
#define COLLPLAN_API_PREDICT_H

#include "api/context.h"
#include "api/request.h"
#include "base/output/output.h"
#include "model/candidate.h"

/* A communicator with its platform and its rules. It points into itself, so it must not be copied.
 * Once it is open, threads may share it. */
typedef struct {
    cp_lease lease;
    cp_loaded_policy policy;
    cp_comm comm;
} cp_prepared_comm;

/* Whatever the outcome, the caller calls cp_prepared_comm_free(). */
cp_status cp_prepare_comm(cp_context *context, const cp_options *options,
                          cp_prepared_comm *prepared, cp_error *err);
void cp_prepared_comm_free(cp_prepared_comm *prepared);

/* Reads a query from the options and predicts it under the communicator's rules. */
cp_status cp_answer_query(const cp_prepared_comm *prepared, const cp_options *options,
                          cp_query *query, cp_prediction *prediction, cp_error *err);

#define CP_QUESTION_COLUMNS 11
#define CP_ANSWER_COLUMNS 8

/* These are the measurement format's columns from platform to profile, without time_us, and then
 * the columns of an answer, from chosen_algorithm to note. */
extern const cp_column cp_prediction_columns[CP_QUESTION_COLUMNS + CP_ANSWER_COLUMNS];

bool cp_is_answer_column(const char *key);

/* prediction is NULL for a question that has no answer. The cells borrow note. */
void cp_answer_cells(const cp_prediction *prediction, const char *note,
                     cp_cell cells[CP_ANSWER_COLUMNS]);

/* Writes one question and its answer as a list of one row. key is NULL if it is the only part. */
void cp_write_answer(cp_output *out, const char *key, const cp_comm *comm, const cp_query *query,
                     const cp_prediction *prediction, const char *note);

#endif
