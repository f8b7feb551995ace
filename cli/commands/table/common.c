#include "cli/commands/table/common.h"

#include <string.h>

#include "policy/table/provenance.h"

cp_status cli_tuning_load(const cli_args *args, const cp_table *table, cli_tuning *loaded,
                          cp_error *err)
{
    const char *profile = cli_text(args, "profile");
    const char *library = cli_text(args, "library");
    cp_status status = CP_OK;

    *loaded = (cli_tuning){0};
    if (!table || cli_has(args, "platform") || cli_has(args, "set"))
        status = cli_load_platform(args, NULL, &loaded->platform, err);
    else
        status =
            cp_table_open_platform(table, args->options.overrides.origin, &loaded->platform, err);
    if (status != CP_OK || !loaded->platform)
        return status;
    loaded->platform->warnings = cp_context_warnings_once(args->context);
    if (table)
        return cp_table_tuning(table, loaded->platform, profile, library, &loaded->tuning, err);
    return cp_tuning_init(loaded->platform, profile, library, &loaded->tuning, err);
}

void cli_warn_of_table(const cli_args *args, const cp_table *table)
{
    if (!cli_has(args, "library"))
        cli_warn_of_library(args, cp_table_noted(table, "library", 0));
}

void cli_tuning_free(cli_tuning *loaded)
{
    cp_platform_free(loaded->platform);
    loaded->platform = NULL;
}

bool cli_table_to_stdout(const cli_args *args)
{
    return strcmp(cli_text(args, "output"), "-") == 0;
}
