#include "cli/commands/table/common.h"

#include <string.h>

#include "policy/table/file.h"

static cp_status load_noted_platform(const cp_table *table, cp_platform **platform, cp_error *err)
{
    const char *overrides[CP_MAX_NOTES];
    const char *name = cp_table_noted(table, "platform", 0);
    size_t count = 0;

    if (!name || cp_table_noted(table, "platform_file", 0))
        return CP_OK;
    for (; cp_table_noted(table, "set", count); count++)
        overrides[count] = cp_table_noted(table, "set", count);

    cp_status status = cp_platform_open(name, (cp_overrides){overrides, count, CLI_SET},
                                        cp_model_schema(), platform, err);
    return status == CP_OK ? CP_OK : cp_fail_at(err, status, "the table's platform");
}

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
        status = load_noted_platform(table, &loaded->platform, err);
    if (status != CP_OK || !loaded->platform)
        return status;

    const char *made_for = table ? cp_table_noted(table, "platform", 0) : NULL;
    if (made_for && strcmp(made_for, loaded->platform->name) == 0) {
        profile = profile ? profile : cp_table_noted(table, "profile", 0);
        library = library ? library : cp_table_noted(table, "library", 0);
    }
    return cp_tuning_init(loaded->platform, profile, library, &loaded->tuning, err);
}

void cli_tuning_free(cli_tuning *loaded)
{
    cp_platform_free(loaded->platform);
    loaded->platform = NULL;
}

cp_status cli_spans(const cli_args *args, const char *name, const char *usual, int max,
                    cp_spans *spans, cp_error *err)
{
    const char *text = cli_has(args, name) ? cli_text(args, name) : usual;

    return cli_blame(cp_parse_spans(text, max, spans, err), name, err);
}

cp_status cli_share(const cli_args *args, const char *name, double *share, cp_error *err)
{
    const char *text = cli_text(args, name);
    double value = 0;

    if (!text)
        return CP_OK;
    cp_phrase number = cp_phrase_of("%s", text);
    size_t length = strlen(number.text);
    bool percent = length > 0 && number.text[length - 1] == '%';

    number.text[length - percent] = '\0';
    if (cp_parse_number(number.text, &value, err) != CP_OK || value < 0 || (!percent && value >= 1))
        return cli_blame(
            cp_fail(err, CP_ERR_INPUT, "expected a share such as 5%% or 0.05, got '%s'", text),
            name, err);
    *share = percent ? value / 100 : value;
    return CP_OK;
}

const char *cli_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

cp_status cli_table_save(const cli_args *args, cp_table *table, bool *quiet, cp_error *err)
{
    *quiet = strcmp(cli_text(args, "output"), "-") == 0;
    return cp_table_save(table, cli_text(args, "output"), err);
}

void cli_print_table_summary(cp_output *out, const char *path, const cp_table *table)
{
    cp_text digest = cp_digest_name(table->digest);
    const cp_field fields[] = {
        {{"file", "Table"}, cp_cell_text(path)},
        {{"platform", "Platform"}, cp_cell_text(cp_table_noted(table, "platform", 0))},
        {{"profile", "Profile"}, cp_cell_text(cp_table_noted(table, "profile", 0))},
        {{"margin", "Margin"}, cp_cell_text(cp_table_noted(table, "margin", 0))},
        {{"bands", "Bands"}, cp_cell_integer((int64_t)table->band_count)},
        {{"regions", "Regions"}, cp_cell_integer((int64_t)table->region_count)},
        {{"digest", "Digest"}, cp_cell_text(digest.text)},
    };

    cp_output_record(out, "table", fields, CP_COUNT(fields));
}

cp_cell cli_cell_last_size(const cp_output *out, uint64_t last)
{
    if (cp_output_format(out) != CP_FORMAT_TABLE)
        return last == UINT64_MAX ? cp_cell_empty() : cp_cell_size(last);
    return last == UINT64_MAX ? cp_cell_numeral("max") : cp_cell_size(last + 1);
}
