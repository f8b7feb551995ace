/* `collplan manual`: the man page, made from the tables that --help and the parser read. */
#include <stdio.h>
#include <string.h>

#include "base/settings.h"
#include "cli/args.h"

/* Prints one line of text so that roff changes nothing in it, and options can be copied. */
static void print_escaped(const char *text, size_t length)
{
    static const char *const escapes[UCHAR_MAX + 1] = {
        ['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq",
        ['`'] = "\\(ga", ['~'] = "\\(ti", ['^'] = "\\(ha"};

    if (*text == '.')
        (void)fputs("\\&", stdout);
    for (size_t i = 0; i < length; i++) {
        const char *escape = escapes[(unsigned char)text[i]];

        if (escape)
            (void)fputs(escape, stdout);
        else
            (void)putchar(text[i]);
    }
}

static void print_lines(const char *before_each, const char *text)
{
    do {
        size_t length = strcspn(text, "\n");

        (void)fputs(before_each, stdout);
        print_escaped(text, length);
        (void)putchar('\n');
        text += length;
    } while (*text++);
}

static void print_option(const cli_option *option)
{
    (void)fputs(".TP\n\\fB", stdout);
    if (option->letter)
        (void)printf("\\-%c, ", option->letter);
    (void)fputs("\\-\\-", stdout);
    print_escaped(option->name, strlen(option->name));
    if (option->value) {
        (void)fputs(" \\fI", stdout);
        print_escaped(option->value, strlen(option->value));
    }
    (void)puts("\\fR");
    print_lines("", option->help);
}

static void print_usage(const char *path, const cli_command *command)
{
    char form[128];

    (void)snprintf(form, sizeof form, ".br\n\\fB%s\\fR ", path);
    print_lines(form, command->usage);
}

static void print_description(const cli_command *command)
{
    if (command->details) {
        (void)puts(".PP");
        print_lines("", command->details);
    }
    /* The last option is --help, which the synopsis shows. */
    for (size_t i = 0; cli_option_at(command, i + 1); i++)
        print_option(cli_option_at(command, i));
    (void)puts(".PP\n.EX");
    print_lines("$ ", command->example);
    (void)puts(".EE");
}

static void print_subcommands(const char *parent, const cli_command *command)
{
    for (const cli_command *const *sub = command->subcommands; sub && *sub; sub++) {
        char path[64];

        (void)snprintf(path, sizeof path, "%s %s", parent, (*sub)->name);
        (void)printf(".SS %s\n", path);
        print_lines("", (*sub)->summary);
        (void)puts(".sp");
        print_usage(path, *sub);
        print_description(*sub);
        print_subcommands(path, *sub);
    }
}

static cp_status run(const cli_args *args, cp_error *err)
{
    const cli_command *root = args->root;

    (void)err;
    (void)puts(".TH COLLPLAN 1 \"\" \"collplan " COLLPLAN_VERSION "\"\n.nh\n.ad l\n.SH NAME");
    print_lines("collplan \\- ", root->summary);
    (void)puts(".SH SYNOPSIS");
    print_usage(root->name, root);
    (void)puts(".SH DESCRIPTION");
    print_description(root);
    (void)puts(".SH COMMANDS");
    print_subcommands(root->name, root);
    (void)puts(".SH ENVIRONMENT");
    for (cp_setting_id id = 0; id < CP_SETTING_COUNT; id++) {
        (void)printf(".TP\n.B %s\n", cp_setting_at(id)->name);
        print_lines("", cp_setting_at(id)->help);
    }
    (void)puts(".SH SEE ALSO\nThe guides in \\fIshare/doc/collplan\\fR, under the same prefix.");
    return CP_OK;
}

const cli_command cmd_manual = {
    .name = "manual",
    .summary = "print the man page",
    .usage = "",
    .example = "collplan manual | man -l -",
    .run = run,
};
