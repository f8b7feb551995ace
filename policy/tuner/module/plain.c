/* libnccl-tuner-collplan.so takes its table, model and next tuner from the environment. */
#include <stdio.h>

#include "policy/tuner/module/plugin.h"
#include "policy/tuner/sources.h"

const char cp_plugin_name[] = CP_PLAIN_NAME;

cp_status cp_plugin_load_sources(const cp_plugin_comm *comm, int nodes, int per_node,
                                 cp_plugin_sources *sources, cp_error *err)
{
    cp_settings *settings = NULL;

    for (size_t cursor = 0; cp_settings_next_unknown(NULL, &cursor, err);)
        cp_plugin_log(comm, CP_ABI_LOG_WARN, err->message, "");

    cp_status status = cp_settings_load(CP_SETTINGS_PLUGIN, NULL, &settings, err);
    if (status != CP_OK)
        return status;

    const cp_sources named = {cp_settings_text(settings, CP_SETTING_TABLE),
                              cp_settings_text(settings, CP_SETTING_PLATFORM),
                              CP_PRODUCT_NAME_FILE};

    (void)snprintf(sources->next, sizeof sources->next, "%s",
                   cp_settings_text(settings, CP_SETTING_NEXT_TUNER));
    sources->may_defer = cp_settings_bool(settings, CP_SETTING_DEFER_ON_ERROR);
    if (*named.table || *named.platform)
        status = cp_sources_load(&named, nodes, per_node, &sources->table, &sources->summary, err);
    else if (*sources->next)
        cp_plugin_log(comm, CP_ABI_LOG_WARN, "neither COLLPLAN_TABLE nor COLLPLAN_PLATFORM is set",
                      ", so nothing is overridden");
    else
        cp_plugin_log(comm, CP_ABI_LOG_WARN,
                      "neither COLLPLAN_TABLE nor COLLPLAN_PLATFORM is set, so stock NCCL chooses",
                      "; being loaded, this plugin has displaced any vendor's tuner");
    cp_settings_free(settings);
    return status;
}
