#include "api/batch/row_platform.h"

#include <string.h>

cp_status cp_row_platforms_open(const cp_batch_request *request, cp_lease_kind kind,
                                cp_row_platforms *platforms, cp_error *err)
{
    const cp_options *options = request->options;
    cp_status status = cp_lease_open(request->context, options, kind, &platforms->named, err);

    if (status == CP_OK && cp_option_given(options, "platform"))
        status = cp_lease_named(request->context, options, kind, &platforms->given, err);
    platforms->options = options;
    platforms->matcher.platform = platforms->given.platform;
    return status;
}

void cp_row_platforms_close(cp_row_platforms *platforms)
{
    cp_lease_close(&platforms->given);
    cp_lease_close(&platforms->named);
}

cp_status cp_row_platform(cp_row_platforms *platforms, const char *name, const cp_lease **found,
                          cp_error *err)
{
    *found = &platforms->given;
    if (platforms->given.platform && (!*name || cp_platform_matches(&platforms->matcher, name)))
        return CP_OK;
    if (!*name || strcmp(name, "-") == 0)
        return cp_fail(err, CP_ERR_INPUT, "expected a platform, in the row or by %s",
                       platforms->options->style->platform);
    *found = &platforms->named;
    return cp_lease_take(&platforms->named, name, err);
}
