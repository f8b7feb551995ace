/* `collplan completion`: a bash script, made from the tables that --help and the parser read. */
#include <stdio.h>

#include "base/names.h"
#include "cli/args.h"
#include "hwdb/platform.h"

/* Follows the words before the cursor as cli_args_parse() would. Where it has nothing to offer,
 * bash offers files. */
static const char completer[] =
    "_collplan() {\n"
    "    local path=collplan word pending='' commands options valued words=''\n"
    "    _collplan_command \"$path\"\n"
    "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
    "        if [[ $pending ]]; then\n"
    "            [[ $word == = ]] || pending=\n"
    "        elif [[ \" $valued \" == *\" $word \"* ]]; then\n"
    "            pending=$word\n"
    "        elif [[ \" $commands \" == *\" $word \"* ]]; then\n"
    "            path+=\" $word\"\n"
    "            _collplan_command \"$path\"\n"
    "        fi\n"
    "    done\n"
    "    if [[ $pending ]]; then\n"
    "        _collplan_values \"$pending\"\n"
    "    elif [[ $2 == -* ]]; then\n"
    "        words=$options\n"
    "    else\n"
    "        words=$commands\n"
    "    fi\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
    "}\n"
    "\n"
    "complete -o default -F _collplan collplan";

static void print_command(const char *path, const cli_command *command)
{
    (void)printf("    '%s')\n        commands='", path);
    for (const cli_command *const *sub = command->subcommands; sub && *sub; sub++)
        (void)printf(" %s", (*sub)->name);
    (void)fputs("'\n        options='", stdout);
    for (size_t i = 0; cli_option_at(command, i); i++)
        (void)printf(" --%s", cli_option_at(command, i)->name);
    (void)fputs("'\n        valued='", stdout);
    for (size_t i = 0; cli_option_at(command, i); i++) {
        const cli_option *option = cli_option_at(command, i);

        if (option->value)
            (void)printf(" --%s", option->name);
        if (option->value && option->letter)
            (void)printf(" -%c", option->letter);
    }
    (void)puts("'\n        ;;");

    for (const cli_command *const *sub = command->subcommands; sub && *sub; sub++) {
        char below[64];

        (void)snprintf(below, sizeof below, "%s %s", path, (*sub)->name);
        print_command(below, *sub);
    }
}

static void print_values(void)
{
    (void)fputs("    -p | --platform) words='", stdout);
    for (size_t i = 0; cp_platform_builtin(i); i++)
        (void)printf(" %s", cp_platform_builtin(i));
    (void)fputs("' ;;\n    -c | --collective) words='", stdout);
    for (cp_collective collective = 0; collective < CP_COLLECTIVE_COUNT; collective++)
        (void)printf(" %s", cp_collective_name(collective));
    (void)puts("' ;;");
}

static cp_status run(const cli_args *args, cp_error *err)
{
    (void)err;
    (void)puts("# Written by `collplan completion`.\n\n_collplan_command() {\n    case $1 in");
    print_command(args->root->name, args->root);
    (void)puts("    esac\n}\n\n_collplan_values() {\n    case $1 in");
    print_values();
    (void)puts("    esac\n}\n");
    (void)puts(completer);
    return CP_OK;
}

const cli_command cmd_completion = {
    .name = "completion",
    .summary = "print a script with which bash completes commands, options and names",
    .usage = "",
    .example = "collplan completion > ~/.local/share/bash-completion/completions/collplan",
    .run = run,
};
