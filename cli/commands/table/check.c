/* `collplan table check`. */
#include <string.h>

#include "base/file.h"
#include "cli/commands/table/common.h"
#include "policy/table/check_file.h"

static cp_status report(const cli_args *args, const cp_table *table, const cp_findings *findings,
                        cp_error *err)
{
    static const cp_column column = {"problem", "Problem"};
    const char *file = cp_file_name(args->operands[0]);
    cp_output *out = NULL;
    cp_status status = cli_output_open(args, CP_FORMAT_TABLE, &out, err);

    if (status != CP_OK)
        return status;
    bool for_people = cp_output_format(out) == CP_FORMAT_TABLE;

    if (findings->count == 0 || !for_people)
        cp_write_table_summary(out, file, table);
    if (!for_people)
        cp_output_list(out, "problems", &column, 1);
    for (size_t i = 0; i < findings->count && i < CP_KEPT_FINDINGS; i++) {
        const cp_cell cell = cp_cell_text(findings->kept[i].message);

        if (for_people)
            (void)printf("%s\n", cell.text);
        else
            cp_output_row(out, &cell);
    }
    if (findings->count == 0)
        cp_output_paragraph(out, "No problems%s.", cli_has(args, "reseal") ? "; sealed" : "");
    status = cp_output_close(out, err);
    if (status != CP_OK || findings->count == 0)
        return status;
    return cp_fail(err, CP_ERR_FAILED, "%s has %s%s%s", file,
                   cp_counted((int)findings->count, "problem").text,
                   findings->count > CP_KEPT_FINDINGS ? ", of which the first are shown" : "",
                   cli_has(args, "reseal") ? ", so it was not sealed" : "");
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cp_table_check_request request = {.path = args->operands[0],
                                      .reseal = cli_has(args, "reseal"),
                                      .profile = cli_text(args, "profile"),
                                      .library = cli_text(args, "library"),
                                      .platform_label = "-p",
                                      .override_origin = args->options.overrides.origin,
                                      .warnings = cli_warnings};
    cp_platform *platform = NULL;
    cp_findings findings = {0};
    cp_table table = {0};
    cp_status status = CP_OK;

    if (request.reseal && strcmp(request.path, "-") == 0)
        return cp_fail(err, CP_ERR_INPUT, "--reseal rewrites a file, so it cannot take '-'");
    if (cli_has(args, "platform") || cli_has(args, "set"))
        status = cli_load_platform(args, NULL, &platform, err);
    request.platform = platform;
    if (status == CP_OK)
        status = cp_table_check_file(&request, &table, &findings, err);
    cli_warn_of_table(args, &table);
    if (status == CP_OK)
        status = report(args, &table, &findings, err);
    cp_table_free(&table);
    cp_platform_free(platform);
    return status;
}

static const cli_option options[] = {
    {"reseal", NULL, "after an edit on purpose: if nothing else is wrong, renew the digest", 0,
     false},
    {0}};

const cli_command cli_table_check = {
    .name = "check",
    .summary = "look for typos, gaps, overlaps, picks that cannot run or are unsafe, and damage",
    .usage = "TABLE [OPTION...]",
    .details = "Picks are checked against the platform that the table names, or that of -p.\n"
               "The exit status is 1 if there is a problem, and 2 if the file is no table.",
    .example = "collplan table check p5en.table\ncollplan table check edited.table --reseal",
    .options = {options, CLI_TUNING_OPTIONS, cli_format_options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
