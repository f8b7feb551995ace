#include "policy/tactic/export.h"

#include "policy/tactic/export_writer.h"

void cp_write_export_origin(FILE *stream, const cp_tactic_query *query, const char *comment)
{
    (void)fprintf(stream, "%s From collplan's predictions for %s, profile %s, rules %s.\n", comment,
                  query->comm->platform->name, query->comm->tactics->name,
                  cp_rules_names(query->policy.rules));
}

static const struct {
    const char *name, *framework;
    cp_status (*write)(const cp_framework_export *request, FILE *stream, cp_error *err);
} targets[] = {
    {"trtllm", "trtllm", cp_export_trtllm},
    {"trtllm-table", "trtllm", cp_export_trtllm_table},
    {"vllm", "vllm", cp_export_vllm},
    {"sglang", "sglang", cp_export_sglang},
};

static cp_status find_target(const char *text, size_t *index, cp_error *err)
{
    const char *names[CP_COUNT(targets)];

    for (size_t i = 0; i < CP_COUNT(targets); i++)
        names[i] = targets[i].name;
    return cp_parse_name(text, "target", names, CP_COUNT(names), index, err);
}

cp_status cp_export_target_framework(const char *target, const char **framework, cp_error *err)
{
    size_t index = 0;
    cp_status status = find_target(target, &index, err);

    if (status == CP_OK)
        *framework = cp_framework_of(targets[index].framework);
    return status;
}

cp_status cp_export_settings(const cp_framework_export *request, FILE *stream, cp_error *err)
{
    size_t index = 0;
    cp_status status = find_target(request->target, &index, err);

    return status == CP_OK ? targets[index].write(request, stream, err) : status;
}
