/* Predicting CSV rows that ask about an all-reduce tactic, or about a framework's own choice. */
#ifndef COLLPLAN_CLI_COMMANDS_TACTIC_ROWS_H
#define COLLPLAN_CLI_COMMANDS_TACTIC_ROWS_H

#include "base/csv.h"
#include "cli/commands/tactic/allreduce.h"
#include "cli/print/answer.h"

#define CLI_MAX_FRAMEWORKS 8

/* The caller sets args and csv, and zeroes the rest. */
typedef struct {
    const cli_args *args;
    cp_csv *csv;

    cp_platform *platform; /* of the last row */
    cp_phrase platform_name;
    cp_comm comm;
    cp_framework *frameworks[CLI_MAX_FRAMEWORKS]; /* as in cp_frameworks, then that of none */
} cli_tactic_rows;

/* Completes the query from the CSV's last row, whose empty cells leave it as it is, and weighs the
 * tactics. *tactic is the one that the row names, the best one for `best`, or else its framework's
 * default. The query borrows rows until the next call. */
cp_status cli_tactic_row(cli_tactic_rows *rows, cp_tactic_query *query, cp_tactic_choice *choice,
                         cp_tactic *tactic, cp_error *err);

/* Leaves the CSV open. */
void cli_tactic_rows_free(cli_tactic_rows *rows);

#endif
