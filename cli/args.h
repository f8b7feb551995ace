/* A parsed command line, and typed access to its options by their long names. */
#ifndef COLLPLAN_CLI_ARGS_H
#define COLLPLAN_CLI_ARGS_H

#include <stdint.h>

#include "cli/command.h"

typedef struct {
    const cli_option *option;
    const char *value; /* "" for a switch */
} cli_setting;

/* Borrows the strings of argv. */
struct cli_args {
    const cli_command *root, *command;
    char path[64]; /* "collplan platforms show" */
    bool help;
    const char **operands;
    size_t operand_count;
    cli_setting *settings;
    size_t setting_count;
};

/* Follows the words of argv from root down to a command, and reads its options and operands.
 * Whatever the outcome, the caller calls cli_args_free(). */
cp_status cli_args_parse(const cli_command *root, int argc, char *const *argv, cli_args *args,
                         cp_error *err);
void cli_args_free(cli_args *args);

/* The options of a command in order, --help last, then NULL. */
const cli_option *cli_option_at(const cli_command *command, size_t index);

bool cli_has(const cli_args *args, const char *name);

/* The option's value, or NULL if it was not given. */
const char *cli_text(const cli_args *args, const char *name);

/* The values of an option that repeats, in order, then NULL. */
const char *cli_text_at(const cli_args *args, const char *name, size_t index);

/* Fails unless the option was given. */
cp_status cli_require(const cli_args *args, const char *name, cp_error *err);

/* These leave the output as it is if the option was not given. */
cp_status cli_int(const cli_args *args, const char *name, int min, int max, int *value,
                  cp_error *err);
cp_status cli_size(const cli_args *args, const char *name, uint64_t *bytes, cp_error *err);

/* Returns status, having put the option's name before the message if it is a failure. */
cp_status cli_blame(cp_status status, const char *name, cp_error *err);

#endif
