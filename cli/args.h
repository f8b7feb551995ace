/* A parsed command line, and typed access to its options by their long names. */
#ifndef COLLPLAN_CLI_ARGS_H
#define COLLPLAN_CLI_ARGS_H

#include <stdint.h>

#include "api/context.h"
#include "cli/command.h"

/* It borrows the strings of argv and points into itself, so it must not be copied. */
struct cli_args {
    const cli_command *root, *command;
    char path[64]; /* "collplan platforms show" */
    bool help;
    const char **operands;
    size_t operand_count;
    cp_options options;
    cp_context *context;
};

/* Follows the words of argv from root down to a command, and reads its options and operands.
 * Whatever the outcome, the caller calls cli_args_free(). */
cp_status cli_args_parse(const cli_command *root, int argc, char *const *argv, cli_args *args,
                         cp_error *err);
void cli_args_free(cli_args *args);

/* The options of a command in order, --help last, then NULL. */
const cli_option *cli_option_at(const cli_command *command, size_t index);

/* These are the functions of api/options.h, on a command line. */
#define cli_has(args, ...) cp_option_given(&(args)->options, __VA_ARGS__)
#define cli_text(args, ...) cp_option_text(&(args)->options, __VA_ARGS__)
#define cli_text_at(args, ...) cp_option_text_at(&(args)->options, __VA_ARGS__)
#define cli_require(args, ...) cp_option_require(&(args)->options, __VA_ARGS__)
#define cli_int(args, ...) cp_option_int(&(args)->options, __VA_ARGS__)
#define cli_size(args, ...) cp_option_size(&(args)->options, __VA_ARGS__)

/* Returns status, having put the option's name before the message if it is a failure. */
cp_status cli_blame(cp_status status, const char *name, cp_error *err);

/* Each warning is one line on standard error. */
extern const cp_warnings cli_warnings;
#define cli_warn(...) cp_warn(&cli_warnings, __VA_ARGS__)

#endif
