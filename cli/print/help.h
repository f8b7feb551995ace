/* The text of --help, made from a command's tables. */
#ifndef COLLPLAN_CLI_PRINT_HELP_H
#define COLLPLAN_CLI_PRINT_HELP_H

#include <stdio.h>

#include "cli/args.h"

/* Prints the help of the command that args names. Write errors stay in the stream, for ferror(). */
void cli_print_help(const cli_args *args, FILE *stream);

#endif
