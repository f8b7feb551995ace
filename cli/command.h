/* Commands and their options, declared as tables. The parser and the help both read them.
 *
 * The file commands/NAME.c defines `const cli_command cmd_NAME`, and the build finds it by that
 * name. */
#ifndef COLLPLAN_CLI_COMMAND_H
#define COLLPLAN_CLI_COMMAND_H

#include <limits.h>
#include <stdbool.h>

#include "base/error.h"

#define CLI_MAX_OPTION_TABLES 12
#define CLI_MANY INT_MAX

/* A table of options ends with {0}. */
typedef struct {
    const char *name;  /* without the dashes */
    const char *value; /* its name in the help, or NULL for a switch */
    const char *help;
    char letter; /* or 0 */
    bool repeats;
} cli_option;

typedef struct cli_args cli_args;

typedef struct cli_command {
    const char *name;
    const char *summary; /* one line, without a full stop */
    const char *usage;   /* what follows the name; one line for each form */
    const char *details; /* lines of up to 100 columns, or NULL */
    const char *example; /* whole command lines */
    const cli_option *options[CLI_MAX_OPTION_TABLES];
    int min_operands, max_operands;
    bool heeds_faults; /* of the platform; other commands warn that they ignore them */
    const struct cli_command *const *subcommands; /* ending in NULL; or NULL */

    /* main() prints the message of a failure and turns the status into the exit status. NULL if
     * a subcommand is required. */
    cp_status (*run)(const cli_args *args, cp_error *err);
} cli_command;

/* The commands in alphabetical order, then NULL. */
extern const cli_command *const cli_commands[];

#endif
