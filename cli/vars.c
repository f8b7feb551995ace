#include "cli/vars.h"

#include <string.h>

#include "cli/options.h"

/* A flag that repeats gives a list, between commas. */
static cp_status read_flag(const cli_args *args, cp_setting_id id, cp_settings *vars, cp_error *err)
{
    const char *flag = cp_setting_at(id)->flag, *item = NULL;
    char text[CP_SETTING_MAX_VALUE + 2] = ""; /* room to be one too long, and so be refused */

    for (size_t i = 0; flag && (item = cli_text_at(args, flag + strlen("--"), i)); i++) {
        size_t used = strlen(text);

        (void)snprintf(text + used, sizeof text - used, "%s%s", i ? "," : "", item);
    }
    return cp_settings_set(vars, id, CP_FROM_FLAG, flag, *text ? text : NULL, err);
}

cp_status cli_vars_load(const cli_args *args, cp_settings **vars, cp_error *err)
{
    cp_settings *loaded = NULL;
    cp_status status = cp_settings_load(CP_SETTINGS_PROGRAM, NULL, &loaded, err);

    for (cp_setting_id id = 0; status == CP_OK && id < CP_SETTING_COUNT; id++)
        status = read_flag(args, id, loaded, err);
    if (status == CP_OK)
        *vars = loaded;
    else
        cp_settings_free(loaded);
    return status;
}

void cli_vars_warn(void)
{
    cp_error warning;

    for (size_t cursor = 0; cp_settings_next_unknown(NULL, &cursor, &warning);)
        cli_warn("%s", warning.message);
}
