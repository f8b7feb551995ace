/* Every setting. To add one, add its name to cp_setting_id and a row here, then write
 * docs/settings.md again with `collplan vars --reference`. */
#include "base/settings.h"

static const char *const formats[] = {"table", "csv", "json", "html", NULL};

static const cp_setting settings[CP_SETTING_COUNT] = {
    [CP_SETTING_TABLE] = {"COLLPLAN_TABLE", CP_TYPE_TEXT, "",
                          "The tuner table that the plugin follows (region mode).", .plugin = true,
                          .environment_only = true},
    [CP_SETTING_PLATFORM] = {"COLLPLAN_PLATFORM", CP_TYPE_TEXT, "",
                             "The platform that the plugin models (model mode): a name, a YAML "
                             "file, or auto to go by the machine's product name.",
                             .plugin = true, .environment_only = true},
    [CP_SETTING_DEFER_ON_ERROR] = {"COLLPLAN_DEFER_ON_ERROR", CP_TYPE_BOOL, "false",
                                   "If the table or platform cannot be loaded, leave every choice "
                                   "to NCCL instead of failing. The job can hang if only some "
                                   "ranks do so.",
                                   .plugin = true, .environment_only = true},
    [CP_SETTING_CONFIG] = {"COLLPLAN_CONFIG", CP_TYPE_TEXT, "",
                           "The config file. By default it is collplan/config in $XDG_CONFIG_HOME "
                           "or ~/.config, if that exists.",
                           .environment_only = true},
    [CP_SETTING_FORMAT] = {"COLLPLAN_FORMAT", CP_TYPE_CHOICE, "table",
                           "How results are printed. Only some commands have html, and a batch is "
                           "CSV unless this is set.",
                           .flag = "--format", .choices = formats},
    [CP_SETTING_RULES] = {"COLLPLAN_RULES", CP_TYPE_TEXT, "",
                          "Rule sets to add to the default one: shipped names or files, between "
                          "commas.",
                          .flag = "--rules"},
};

const cp_setting *cp_setting_at(cp_setting_id id)
{
    return &settings[id];
}
