/* getopt_long() is not used because it takes abbreviations, which a new option would break, and
 * cannot suggest a name. */
#include "cli/args.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/names.h"
#include "base/units.h"

#define MAX_NAMES 64

static const cli_option help_option = {"help", NULL, "print this help", 'h', false};

const cli_option *cli_option_at(const cli_command *command, size_t index)
{
    for (size_t table = 0; table < CLI_MAX_OPTION_TABLES && command->options[table]; table++)
        for (const cli_option *option = command->options[table]; option->name; option++)
            if (index-- == 0)
                return option;
    return index == 0 ? &help_option : NULL;
}

/* Finds the option that word starts with: "--name", "--name=value", "-n" or "-nvalue". *attached
 * is the value, or NULL. */
static const cli_option *find_option(const cli_command *command, const char *word,
                                     const char **attached)
{
    for (size_t i = 0; cli_option_at(command, i); i++) {
        const cli_option *option = cli_option_at(command, i);
        size_t length = strlen(option->name);

        if (strcmp(word + 1, option->name) == 0)
            return NULL; /* "-nodes" lacks a dash, and is not -n with the value "odes" */
        if (word[1] == option->letter && (option->value || word[2] == '\0')) {
            *attached = word[2] ? word + 2 : NULL;
            return option;
        }
        if (word[1] == '-' && strncmp(word + 2, option->name, length) == 0 &&
            (word[2 + length] == '\0' || word[2 + length] == '=')) {
            *attached = word[2 + length] ? word + 3 + length : NULL;
            return option;
        }
    }
    return NULL;
}

static cp_status unknown_option(const cli_args *args, const char *word, cp_error *err)
{
    const char *names[MAX_NAMES];
    size_t count = 0;
    char name[64];

    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    if (strlen(name) <= 2)
        return cp_fail(err, CP_ERR_INPUT, "unknown option '%s'; see '%s --help'", name, args->path);
    for (; count < MAX_NAMES && cli_option_at(args->command, count); count++)
        names[count] = cli_option_at(args->command, count)->name;
    return cp_fail(err, CP_ERR_INPUT, "unknown option '%s'; the nearest is '--%s'; see '%s --help'",
                   name, cp_name_nearest(name + strspn(name, "-"), names, count), args->path);
}

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0';
}

/* Reads the option at argv[*at], moving *at to its value if that is the next word. */
static cp_status read_option(cli_args *args, char *const *argv, int *at, cp_error *err)
{
    const char *value = NULL;
    const cli_option *option = find_option(args->command, argv[*at], &value);

    if (!option)
        return unknown_option(args, argv[*at], err);
    if (!option->value && value)
        return cp_fail(err, CP_ERR_INPUT, "--%s takes no value", option->name);
    if (option->value && !value) {
        const char *next = argv[*at + 1];
        const char *unused = NULL;

        if (next && !(is_option(next) && find_option(args->command, next, &unused)))
            value = argv[++*at];
    }
    if (option->value && (!value || !*value))
        return cp_fail(err, CP_ERR_INPUT, "--%s needs a value: %s", option->name, option->help);
    if (!option->repeats && cli_has(args, option->name))
        return cp_fail(err, CP_ERR_INPUT, "--%s was given twice", option->name);
    args->help |= option == &help_option;
    cp_options_add(&args->options, option->name, value ? value : "");
    return CP_OK;
}

static bool takes_option(const cli_command *command, const char *name)
{
    for (size_t i = 0; cli_option_at(command, i); i++)
        if (strcmp(cli_option_at(command, i)->name, name) == 0)
            return true;
    return false;
}

static cp_status enter_subcommand(cli_args *args, const char *word, cp_error *err)
{
    const cli_command *const *commands = args->command->subcommands;
    const char *names[MAX_NAMES];
    size_t count = 0;
    size_t index = 0;

    for (; count < MAX_NAMES && commands[count]; count++)
        names[count] = commands[count]->name;

    cp_status status = cp_parse_name(word, "command", names, count, &index, err);
    if (status != CP_OK)
        return status;

    size_t length = strlen(args->path);
    args->command = commands[index];
    (void)snprintf(args->path + length, sizeof args->path - length, " %s", args->command->name);
    for (size_t i = 0; i < args->options.count; i++)
        if (!takes_option(args->command, args->options.items[i].name))
            return cp_fail(err, CP_ERR_INPUT, "'%s' does not take --%s", args->path,
                           args->options.items[i].name);
    return CP_OK;
}

static cp_status check_operands(const cli_args *args, cp_error *err)
{
    const cli_command *command = args->command;
    int usage_length = (int)strcspn(command->usage, "\n");

    if (args->operand_count > (size_t)command->max_operands)
        return cp_fail(err, CP_ERR_INPUT, "unexpected argument '%s'; usage: %s %.*s",
                       args->operands[command->max_operands], args->path, usage_length,
                       command->usage);
    if (!command->run) {
        cp_error_set(err, "'%s' needs a command:", args->path);
        for (const cli_command *const *next = command->subcommands; next && *next; next++) {
            size_t used = strlen(err->message);

            (void)snprintf(err->message + used, sizeof err->message - used, " %s%s", (*next)->name,
                           next[1] ? "," : "");
        }
        return CP_ERR_INPUT;
    }
    if (args->operand_count < (size_t)command->min_operands)
        return cp_fail(err, CP_ERR_INPUT, "an argument is missing; usage: %s %.*s", args->path,
                       usage_length, command->usage);
    return CP_OK;
}

static void print_warning(void *context, const char *message)
{
    (void)context;
    (void)fprintf(stderr, "collplan: warning: %s\n", message);
}

const cp_warnings cli_warnings = {print_warning, NULL};

static void explain_missing(const void *caller, const char *name, cp_error *err)
{
    const cli_args *args = caller;
    const cli_option *option = NULL;

    for (size_t i = 0; (option = cli_option_at(args->command, i)); i++)
        if (strcmp(option->name, name) == 0)
            break;
    if (!option)
        cp_error_set(err, "--%s is required; see '%s --help'", name, args->path);
    else if (option->letter)
        cp_error_set(err, "-%c (--%s) is required: %s", option->letter, name, option->help);
    else
        cp_error_set(err, "--%s is required: %s", name, option->help);
}

static const cp_option_style flags = {
    .prefix = "--", .platform = "-p", .set = "--set", .missing = explain_missing};

cp_status cli_args_parse(const cli_command *root, int argc, char *const *argv, cli_args *args,
                         cp_error *err)
{
    bool options_ended = false;
    cp_status status = CP_OK;

    *args = (cli_args){.root = root, .command = root};
    (void)snprintf(args->path, sizeof args->path, "%s", root->name);
    args->operands = (const char **)calloc((size_t)argc + 1, sizeof *args->operands);
    if (!args->operands)
        return cp_out_of_memory(err);
    status = cp_options_init(&args->options, (size_t)argc, &flags, args, err);
    if (status == CP_OK)
        status = cp_context_open(cli_warnings, &args->context, err);

    for (int at = 1; at < argc && status == CP_OK; at++) {
        const char *word = argv[at];

        if (!options_ended && strcmp(word, "--") == 0)
            options_ended = true;
        else if (!options_ended && is_option(word))
            status = read_option(args, argv, &at, err);
        else if (args->command == root && strcmp(word, "help") == 0)
            args->help = true;
        else if (args->command->subcommands)
            status = enter_subcommand(args, word, err);
        else
            args->operands[args->operand_count++] = word;
    }
    return status != CP_OK || args->help ? status : check_operands(args, err);
}

void cli_args_free(cli_args *args)
{
    free((void *)args->operands);
    cp_options_free(&args->options);
    cp_context_close(args->context);
}

cp_status cli_blame(cp_status status, const char *name, cp_error *err)
{
    return status == CP_OK ? CP_OK : cp_fail_at(err, status, "--%s", name);
}
