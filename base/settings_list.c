/* Every setting. To add one, add its name to cp_setting_id and a row here, then write
 * docs/settings.md again with `collplan vars --reference`. */
#include "base/settings.h"

static const char *const formats[] = {"table", "csv", "json", "html", "dot", "svg", NULL};

static const char *const transfers[] = {"auto", "write", "sendrecv", NULL};

static const cp_setting settings[CP_SETTING_COUNT] = {
    [CP_SETTING_TABLE] = {"COLLPLAN_TABLE", CP_TYPE_TEXT, "",
                          "The tuner table that the plugin follows (region mode).", .plugin = true,
                          .environment_only = true},
    [CP_SETTING_PLATFORM] = {"COLLPLAN_PLATFORM", CP_TYPE_TEXT, "",
                             "The platform that the plugin models (model mode): a name, a YAML "
                             "file, or auto to go by the machine's product name.",
                             .plugin = true, .environment_only = true},
    [CP_SETTING_NEXT_TUNER] = {"COLLPLAN_NEXT_TUNER", CP_TYPE_TEXT, "",
                               "The tuner that gets every call which the plugin does not override, "
                               "named as in NCCL_TUNER_PLUGIN.",
                               .plugin = true, .environment_only = true},
    [CP_SETTING_DEFER_ON_ERROR] = {"COLLPLAN_DEFER_ON_ERROR", CP_TYPE_BOOL, "false",
                                   "If the table or platform cannot be loaded, leave every choice "
                                   "to the next tuner or NCCL instead of failing. The job can hang "
                                   "if only some ranks do so.",
                                   .plugin = true, .environment_only = true},
    [CP_SETTING_CONFIG] = {"COLLPLAN_CONFIG", CP_TYPE_TEXT, "",
                           "The config file. By default it is collplan/config in $XDG_CONFIG_HOME "
                           "or ~/.config, if that exists.",
                           .environment_only = true},
    [CP_SETTING_FORMAT] = {"COLLPLAN_FORMAT", CP_TYPE_CHOICE, "table",
                           "How results are printed. Only some commands have html, dot or svg, and "
                           "a batch is CSV unless this is set.",
                           .option = "format", .choices = formats},
    [CP_SETTING_RULES] = {"COLLPLAN_RULES", CP_TYPE_TEXT, "",
                          "Rule sets to add to the default one: shipped names or files, between "
                          "commas.",
                          .option = "rules"},
    [CP_SETTING_FABRIC_INTERFACES] =
        {"COLLPLAN_FABRIC_INTERFACES", CP_TYPE_TEXT, "",
         "The network interfaces or NICs that the fabric backend uses as rails, between commas. By "
         "default: the NICs nearest the GPU, or over TCP one interface."},
    [CP_SETTING_FABRIC_TRANSFER] =
        {"COLLPLAN_FABRIC_TRANSFER", CP_TYPE_CHOICE, "auto",
         "How the fabric backend moves large messages. With auto it writes where the provider can.",
         .choices = transfers},
    [CP_SETTING_FABRIC_EAGER_LIMIT] =
        {"COLLPLAN_FABRIC_EAGER_LIMIT", CP_TYPE_SIZE, "8K",
         "Messages up to this size do not wait for their receiver. At most 64K."},
    [CP_SETTING_FABRIC_STRIPE_SIZE] = {"COLLPLAN_FABRIC_STRIPE_SIZE", CP_TYPE_SIZE, "128K",
                                       "A message takes one more rail for each of these."},
    [CP_SETTING_FABRIC_CHUNK_SIZE] =
        {"COLLPLAN_FABRIC_CHUNK_SIZE", CP_TYPE_SIZE, "512K",
         "The most of one block that the fabric backend moves in a step."},
    [CP_SETTING_FABRIC_LOW_LATENCY] = {"COLLPLAN_FABRIC_LOW_LATENCY", CP_TYPE_BOOL, "true",
                                       "Send control messages in the low-latency traffic class."},
    [CP_SETTING_FABRIC_GPUDIRECT] = {"COLLPLAN_FABRIC_GPUDIRECT", CP_TYPE_BOOL, "true",
                                     "Let the NIC reach GPU buffers, through FI_HMEM. Otherwise "
                                     "they are staged through the host."},
    [CP_SETTING_FABRIC_DMABUF] = {"COLLPLAN_FABRIC_DMABUF", CP_TYPE_BOOL, "true",
                                  "Register GPU buffers as dmabufs where that is possible."},
    [CP_SETTING_PROFILER] = {"COLLPLAN_PROFILER", CP_TYPE_BOOL, "false",
                             "Run the transport profiler. Unless this is set, verify turns it on, "
                             "and so does naming a file for it."},
    [CP_SETTING_PROFILER_EVERY] =
        {"COLLPLAN_PROFILER_EVERY", CP_TYPE_INT, "8",
         "The profiler samples one call in this many, and at least one of each run.", .min = 1,
         .max = 1000000},
    [CP_SETTING_PROFILER_JSON] = {"COLLPLAN_PROFILER_JSON", CP_TYPE_TEXT, "",
                                  "The file to which rank 0 writes every rank's profile, as JSON."},
    [CP_SETTING_PROFILER_TRACE] =
        {"COLLPLAN_PROFILER_TRACE", CP_TYPE_TEXT, "",
         "The file to which rank 0 writes a Perfetto trace of one call of each case."},
    [CP_SETTING_MODULES] = {"COLLPLAN_MODULES", CP_TYPE_TEXT, "",
                            "The folder of the backends' modules. By default they are found "
                            "relative to the program."},
};

const cp_setting *cp_setting_at(cp_setting_id id)
{
    return &settings[id];
}
