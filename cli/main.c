/* Runs one command, prints its error if it has one, and sets the exit status. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "cli/options.h"
#include "cli/print/help.h"

static const int exit_statuses[] = {
    [CP_OK] = 0, [CP_ERR_FAILED] = 1, [CP_ERR_INPUT] = 2, [CP_ERR_UNAVAILABLE] = 3};

static cp_status run_without_command(const cli_args *args, cp_error *err)
{
    if (!cli_has(args, "version")) {
        cli_print_help(args, stderr);
        (void)fputc('\n', stderr);
        return cp_fail(err, CP_ERR_INPUT, "a command is required");
    }
    (void)puts("collplan " COLLPLAN_VERSION);
    return CP_OK;
}

static const cli_option root_options[] = {{"version", NULL, "print the version", 0, false}, {0}};

static const cli_command root = {
    .name = "collplan",
    .summary = "predict the fastest way to run a collective on a cluster, and its time",
    .usage = "COMMAND [OPTION...]\nCOMMAND --help",
    .details = "Exit status: 0 success; 1 a check or a run failed; 2 bad usage or input;\n"
               "3 needed hardware or a library is missing.",
    .example = "collplan plan -p p5en -n 16",
    .options = {root_options},
    .subcommands = cli_commands,
    .run = run_without_command,
};

/* A malformed setting stops every command, even one that does not read it. */
static cp_status run_command(const cli_args *args, cp_error *err)
{
    cp_settings *vars = NULL;
    cp_error warning;
    cp_status status = cp_read_settings(&args->options, &vars, err);

    cp_settings_free(vars);
    for (size_t cursor = 0; cp_settings_next_unknown(NULL, &cursor, &warning);)
        cli_warn("%s", warning.message);
    cli_warn_of_library(args, cli_text(args, "library"));
    if (status == CP_OK)
        status = cli_check_format(args, err);
    return status == CP_OK ? args->command->run(args, err) : status;
}

int main(int argc, char **argv)
{
    cli_args args;
    cp_error err = {""};

    /* A closed pipe or a file size limit is then a failed write, and is reported like one. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);

    cp_status status = cli_args_parse(&root, argc, argv, &args, &err);
    if (status == CP_OK && args.help)
        cli_print_help(&args, stdout);
    else if (status == CP_OK)
        status = run_command(&args, &err);
    cli_args_free(&args);

    if (status == CP_OK && (fflush(stdout) != 0 || ferror(stdout)))
        status = cp_fail(&err, CP_ERR_FAILED, "cannot write the results: %s", strerror(errno));
    if (status != CP_OK)
        (void)fprintf(stderr, "collplan: %s\n", err.message);
    return exit_statuses[status];
}
