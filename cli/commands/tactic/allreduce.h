/* What the parts of `collplan tactic allreduce` share. */
#ifndef COLLPLAN_CLI_COMMANDS_TACTIC_ALLREDUCE_H
#define COLLPLAN_CLI_COMMANDS_TACTIC_ALLREDUCE_H

#include "cli/rules.h"
#include "policy/tactic/choose.h"

#define CLI_DEFAULT_HIDDEN 4096

/* Sets up comm for so many ranks, with the tactics' profile for the query's framework and launch,
 * and makes it the query's. nodes may be 0, for the fewest. *paced is cp_launch_profile()'s. */
cp_status cli_tactic_comm(const cli_args *args, const cp_platform *platform, int nodes, int ranks,
                          cp_comm *comm, cp_tactic_query *query, bool *paced, cp_error *err);

/* Prints the choice at each token count. */
cp_status cli_tactic_sweep(const cli_args *args, const cp_tactic_query *query, const int *tokens,
                           size_t count, cp_error *err);

/* The measurement format's columns and then those of `predict --batch`, for a tactic that ran.
 * option is NULL if it cannot. Returns how many fields it wrote; they borrow library and note. */
size_t cli_tactic_fields(const cp_tactic_query *query, const char *algorithm, cp_tactic tactic,
                         const cp_tactic_option *option, const char *library, const char *note,
                         cp_field *fields);

/* --batch, whose rows fill in the rest of the query. */
cp_status cli_tactic_batch(const cli_args *args, const cp_tactic_query *query, cp_error *err);

/* --export: the framework that a target is for, and its text on standard output. */
cp_status cli_export_framework(const char *target, const char **framework, cp_error *err);
cp_status cli_tactic_export(const cli_args *args, const cp_tactic_query *query, cp_error *err);

/* How a prediction compares with a timing. Rows of one group and point are rival tactics. */
typedef struct {
    char group[CP_NAME_SIZE], point[2 * CP_NAME_SIZE];
    double predicted_us, measured_us;
} cli_scored;

/* Prints each group's errors. It reorders the rows. */
cp_status cli_print_score(cp_output *out, cli_scored *rows, size_t count, cp_error *err);

#endif
