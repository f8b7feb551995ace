/* `collplan tactic allreduce --export`. */
#include "cli/commands/tactic/allreduce.h"
#include "policy/tactic/export.h"

cp_status cli_tactic_export(const cli_args *args, const cp_tactic_query *query, cp_error *err)
{
    const cp_framework_export request = {
        .target = cli_text(args, "export"), .query = query, .table_label = "--export trtllm-table"};

    return cp_export_settings(&request, stdout, err);
}

cp_status cli_export_framework(const char *target, const char **framework, cp_error *err)
{
    return cp_export_target_framework(target, framework, err);
}
