#include "cli/commands/calibrate/timings.h"

bool cli_has_timings(const cli_args *args, const char *option, bool (*is_file)(const char *path))
{
    bool found = cli_has(args, option);

    for (size_t i = 0; i < args->operand_count && !found; i++)
        found = is_file(args->operands[i]);
    return found;
}

cp_status cli_refuse_other_options(const cli_args *args, const char *const *usable, size_t count,
                                   const char *what, cp_error *err)
{
    size_t index = 0;

    for (size_t i = 0; i < args->options.count; i++) {
        const char *name = args->options.items[i].name;

        if (cp_parse_name(name, "option", usable, count, &index, err) != CP_OK)
            return cp_fail(err, CP_ERR_INPUT, "--%s does not apply to %s", name, what);
    }
    return CP_OK;
}

cp_status cli_check_timing_options(const cli_args *args, const char *option, const char *what,
                                   cp_error *err)
{
    const char *const usable[] = {"platform", "set",       "profile", "output",
                                  "format",   "tolerance", option};
    const char *profile = cli_text(args, "profile");

    if (cli_refuse_other_options(args, usable, CP_COUNT(usable), what, err) != CP_OK)
        return CP_ERR_INPUT;
    if (profile && !cp_name_equal(profile, "datasheet"))
        return cp_fail(err, CP_ERR_INPUT,
                       "--profile: %s take only 'datasheet', which leaves the fits out", what);
    return CP_OK;
}
