#include "policy/table/check_file.h"

#include <string.h>

#include "base/file.h"
#include "policy/table/check.h"
#include "policy/table/file.h"
#include "policy/table/packed.h"
#include "policy/table/provenance.h"

static cp_status check_on(const cp_table_check_request *request, const cp_platform *platform,
                          const cp_table *table, cp_findings *findings, cp_error *err)
{
    cp_tuning tuning;
    cp_status status =
        cp_table_tuning(table, platform, request->profile, request->library, &tuning, err);

    if (status != CP_OK)
        return status;
    return cp_table_check_hardware(table, cp_file_name(request->path), &tuning, findings, err);
}

/* If the table's notes name a platform or profile that does not exist, that is its own fault. */
static cp_status check_on_noted(const cp_table_check_request *request, const cp_table *table,
                                cp_findings *findings, cp_error *err)
{
    const char *origin = request->override_origin ? request->override_origin : "set";
    cp_platform *platform = NULL;
    cp_status status = cp_table_open_platform(table, origin, &platform, err);

    if (status == CP_OK && platform)
        status = check_on(request, platform, table, findings, err);
    else if (status == CP_OK)
        cp_warn(&request->warnings,
                "the table names no built-in platform; give %s to check that its picks are safe on "
                "yours",
                request->platform_label ? request->platform_label : "a platform");
    cp_platform_free(platform);
    if (status != CP_ERR_INPUT)
        return status;
    cp_error_locate(err, "%s", cp_file_name(request->path));
    return cp_found(findings, err);
}

cp_status cp_table_check_file(const cp_table_check_request *request, cp_table *table,
                              cp_findings *findings, cp_error *err)
{
    if (request->reseal && strcmp(request->path, "-") == 0)
        return cp_fail(err, CP_ERR_INPUT, "standard input cannot be resealed");
    if (request->reseal && cp_is_elf_file(request->path))
        return cp_fail(err, CP_ERR_INPUT,
                       "%s: a plugin cannot be resealed; reseal its table and pack it again",
                       request->path);

    cp_status status = cp_table_inspect(request->path, !request->reseal, findings, table, err);

    if (status != CP_OK)
        return status;
    status = request->platform ? check_on(request, request->platform, table, findings, err)
                               : check_on_noted(request, table, findings, err);
    if (status == CP_OK)
        status = cp_table_check_gaps(table, cp_file_name(request->path), findings, err);
    if (status == CP_OK && request->reseal && findings->count == 0)
        status = cp_table_reseal(request->path, err);
    if (status != CP_OK)
        cp_table_free(table);
    return status;
}
