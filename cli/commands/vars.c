/* `collplan vars`: each setting, its value and where that came from. */
#include <string.h>

#include "cli/print/answer.h"
#include "cli/rules.h"

static const cli_option options[] = {
    {"reference", NULL, "print the reference page, in Markdown", 0, false}, {0}};

static const char introduction[] =
    "# Settings\n"
    "\n"
    "<!-- Written by `collplan vars --reference` from base/settings_list.c. -->\n"
    "\n"
    "A flag beats the environment, which beats the config file, which beats the default.\n"
    "To see each value and where it came from:\n"
    "\n"
    "```sh\n"
    "collplan vars\n"
    "```\n"
    "\n"
    "The config file holds `NAME=VALUE` lines and `#` comments, in at most 64 KiB. A value may be\n"
    "quoted, and an empty one counts as unset. A malformed value is an error wherever it is, and\n"
    "so is an unknown name in the file. An unknown `COLLPLAN_` variable draws a warning with the\n"
    "nearest name.\n"
    "\n"
    "The tuner plugin reads its settings from the environment only, because a file in a home\n"
    "folder could differ between ranks.\n"
    "\n"
    "| Name | Type | Default | Set by | Meaning |\n"
    "|---|---|---|---|---|\n";

static cp_phrase type_of(const cp_setting *setting)
{
    static const char *const names[] = {
        [CP_TYPE_TEXT] = "text", [CP_TYPE_BOOL] = "true or false", [CP_TYPE_SIZE] = "size"};

    if (setting->type == CP_TYPE_INT)
        return cp_phrase_of("%d to %d", setting->min, setting->max);
    if (setting->type != CP_TYPE_CHOICE)
        return cp_phrase_of("%s", names[setting->type]);

    cp_phrase list = cp_phrase_of("%s", setting->choices[0]);
    for (const char *const *choice = setting->choices + 1; *choice; choice++)
        list = cp_phrase_of("%s%s%s", list.text, choice[1] ? ", " : " or ", *choice);
    return list;
}

static void print_reference(void)
{
    (void)fputs(introduction, stdout);
    for (cp_setting_id id = 0; id < CP_SETTING_COUNT; id++) {
        const cp_setting *setting = cp_setting_at(id);

        (void)printf("| `%s` | %s | %s | %senvironment%s | %s |\n", setting->name,
                     type_of(setting).text,
                     *setting->initial ? cp_phrase_of("`%s`", setting->initial).text : "none",
                     setting->option ? cp_phrase_of("`--%s`, ", setting->option).text : "",
                     setting->environment_only ? "" : ", file", setting->help);
    }
}

static void print_values(cp_output *out, const cp_settings *vars)
{
    for (cp_setting_id id = 0; id < CP_SETTING_COUNT; id++) {
        const cp_setting *setting = cp_setting_at(id);
        cp_phrase type = type_of(setting);
        bool flag = cp_settings_source(vars, id) == CP_FROM_FLAG;
        const cp_field fields[] = {
            {{"name", "Setting"}, cp_cell_text(setting->name)},
            {{"value", "Value"}, cp_cell_text(cp_settings_text(vars, id))},
            {{"source", "From"}, cp_cell_text(flag ? "flag" : cp_settings_origin(vars, id))},
            {{"type", "Type"}, cp_cell_text(type.text)},
            {{"default", NULL}, cp_cell_text(setting->initial)},
            {{"help", NULL}, cp_cell_text(setting->help)},
        };

        cp_output_fields(out, NULL, fields, CP_COUNT(fields));
    }
    cp_output_paragraph(out, "For what each one means, see 'collplan vars --reference'.");
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cp_settings *vars = NULL;
    cp_output *out = NULL;

    if (cli_has(args, "reference")) {
        print_reference();
        return CP_OK;
    }

    cp_status status = cp_read_settings(&args->options, &vars, err);
    if (status == CP_OK)
        status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);
    if (status == CP_OK) {
        print_values(out, vars);
        status = cp_output_close(out, err);
    }
    cp_settings_free(vars);
    return status;
}

const cli_command cmd_vars = {
    .name = "vars",
    .summary = "print each setting, its value and where that came from",
    .usage = "[OPTION...]",
    .details =
        "A flag beats the environment, which beats the config file, which beats the default.",
    .example = "collplan vars\ncollplan vars --reference",
    .options = {options, cli_rules_options, cli_format_options},
    .run = run,
};
