/* What plugin.c needs from the one other file of a plugin, which says where its table comes from:
 * plain.c reads the environment, and packed.c the plugin's own file. */
#ifndef COLLPLAN_POLICY_TUNER_MODULE_PLUGIN_H
#define COLLPLAN_POLICY_TUNER_MODULE_PLUGIN_H

#include "base/settings.h"
#include "policy/table/table.h"
#include "policy/tuner/loader.h"
#include "policy/tuner/summary.h"

#define CP_PLAIN_NAME "collplan"

extern const char cp_plugin_name[];

/* It starts zeroed. */
typedef struct {
    cp_table table; /* at most one band for each collective */
    cp_tuner_summary summary;
    char next[CP_SETTING_MAX_VALUE + 1]; /* the next tuner, or "" */
    bool may_defer;                      /* go on without a table that cannot be loaded */
} cp_plugin_sources;

/* A per_node of 0 stands for uneven nodes. On failure there is no table, but next and may_defer are
 * set as far as they are known. */
cp_status cp_plugin_load_sources(const cp_plugin_comm *comm, int nodes, int per_node,
                                 cp_plugin_sources *sources, cp_error *err);

/* Writes message and then outcome to NCCL's log. */
void cp_plugin_log(const cp_plugin_comm *comm, int level, const char *message, const char *outcome);

#endif
