/* Answering CSV rows that ask about an all-reduce tactic, or about a framework's own choice. Two
 * kinds of batch share it. */
#ifndef COLLPLAN_API_BATCH_TACTIC_ROWS_H
#define COLLPLAN_API_BATCH_TACTIC_ROWS_H

#include "api/batch/batch.h"
#include "policy/tactic/choose.h"

#define CP_MAX_FRAMEWORKS 8

typedef struct {
    cp_csv *csv;
    cp_tactic_query base; /* what a row's empty cells stand for */

    const cp_options *options;
    bool aliases[CP_CSV_MAX_COLUMNS]; /* the columns that say what NCCL was made to run */
    cp_lease lease;
    cp_comm comm;
    cp_framework *frameworks[CP_MAX_FRAMEWORKS]; /* as in cp_frameworks, then that of none */
} cp_tactic_rows;

/* rows starts zeroed. Whatever the outcome, the caller calls cp_tactic_rows_close(). */
cp_status cp_tactic_rows_open(const cp_batch_request *request, cp_tactic_rows *rows, cp_error *err);
void cp_tactic_rows_close(cp_tactic_rows *rows);

/* Gives the rows their CSV, which the caller still closes. */
void cp_tactic_rows_start(cp_tactic_rows *rows, cp_csv *csv);

/* The tactic is the one that the row names, the best one for `best`, or else its framework's
 * default. */
typedef struct {
    cp_tactic_query query;
    cp_tactic tactic;
    cp_tactic_option option;
    bool profile_named; /* by the row or by the options */
} cp_tactic_answer;

/* Answers the CSV's last row. The answer borrows rows until the next call. */
cp_status cp_tactic_rows_answer(cp_tactic_rows *rows, cp_tactic_answer *answer, cp_error *err);

#endif
