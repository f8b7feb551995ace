#include "policy/table/provenance.h"

#include <string.h>

cp_status cp_table_note_maker(cp_table *table, cp_error *err)
{
    return cp_table_note(table, "made_by", "collplan " COLLPLAN_VERSION, err);
}

cp_status cp_table_open_platform(const cp_table *table, const char *origin, cp_platform **platform,
                                 cp_error *err)
{
    const char *overrides[CP_MAX_NOTES];
    const char *name = cp_table_noted(table, "platform", 0);
    size_t count = 0;

    *platform = NULL;
    if (!name || cp_table_noted(table, "platform_file", 0))
        return CP_OK;
    for (; cp_table_noted(table, "set", count); count++)
        overrides[count] = cp_table_noted(table, "set", count);

    cp_status status = cp_platform_open(name, (cp_overrides){overrides, count, origin},
                                        cp_model_schema(), platform, err);
    return status == CP_OK ? CP_OK : cp_fail_at(err, status, "the table's platform");
}

cp_status cp_table_tuning(const cp_table *table, const cp_platform *platform, const char *profile,
                          const char *library, cp_tuning *tuning, cp_error *err)
{
    const char *made_for = cp_table_noted(table, "platform", 0);

    if (made_for && strcmp(made_for, platform->name) == 0) {
        profile = profile ? profile : cp_table_noted(table, "profile", 0);
        library = library ? library : cp_table_noted(table, "library", 0);
    }

    const char *job = NULL, *key = "settings ";
    cp_status status = cp_tuning_init(platform, profile, library, tuning, err);

    for (size_t i = 0; status == CP_OK && (job = cp_table_noted(table, "job", i)); i++)
        if (strncmp(job, key, strlen(key)) == 0 &&
            cp_run_settings_parse(job + strlen(key), &tuning->settings, err) != CP_OK)
            status = cp_fail_at(err, CP_ERR_INPUT, "the table's settings");
    return status;
}
