#include "cli/print/help.h"

#include <string.h>

#define LABEL_WIDTH 25

/* Prints each line of text, indented, after a prefix that may be empty. */
static void print_lines(const char *prefix, const char *text, FILE *stream)
{
    do {
        int length = (int)strcspn(text, "\n");

        (void)fprintf(stream, "  %s%s%.*s\n", prefix, *prefix && length ? " " : "", length, text);
        text += length;
    } while (*text++);
}

static void print_option(const cli_option *option, FILE *stream)
{
    char letter[4] = "";
    char label[64];

    if (option->letter)
        (void)snprintf(letter, sizeof letter, "-%c,", option->letter);
    (void)snprintf(label, sizeof label, "%-3s --%s %s", letter, option->name,
                   option->value ? option->value : "");
    (void)fprintf(stream, "  %-*s %s\n", LABEL_WIDTH, label, option->help);
}

void cli_print_help(const cli_args *args, FILE *stream)
{
    const cli_command *command = args->command;

    (void)fprintf(stream, "%s: %s\n\nUsage:\n", args->path, command->summary);
    print_lines(args->path, command->usage, stream);
    if (command->details)
        (void)fprintf(stream, "\n%s\n", command->details);
    if (command->subcommands) {
        (void)fputs("\nCommands:\n", stream);
        for (const cli_command *const *sub = command->subcommands; *sub; sub++)
            (void)fprintf(stream, "  %-11s %s\n", (*sub)->name, (*sub)->summary);
    }
    (void)fputs("\nOptions:\n", stream);
    for (size_t i = 0; cli_option_at(command, i); i++)
        print_option(cli_option_at(command, i), stream);
    (void)fputs(strchr(command->example, '\n') ? "\nExamples:\n" : "\nExample:\n", stream);
    print_lines("", command->example, stream);
}
