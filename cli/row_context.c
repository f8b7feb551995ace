#include "cli/row_context.h"

cp_status cli_read_row_context(const cli_args *args, const cp_platform *platform,
                               cp_row_context *context, cp_error *err)
{
    const char *profile = cli_text(args, "profile");

    *context = (cp_row_context){.platform = platform,
                                .default_library = cli_text(args, "library"),
                                .default_settings = cli_text(args, "settings"),
                                .unnamed = CP_PICK_DEFAULT};
    return profile ? cp_platform_profile(platform, profile, &context->profile, err) : CP_OK;
}
