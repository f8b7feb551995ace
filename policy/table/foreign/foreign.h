/* Turns another tuner's decisions into a table that can serve as a baseline. On CP_OK the caller
 * calls cp_table_free(). */
#ifndef COLLPLAN_POLICY_TABLE_FOREIGN_FOREIGN_H
#define COLLPLAN_POLICY_TABLE_FOREIGN_FOREIGN_H

#include "policy/audit/decisions.h"

typedef cp_status cp_table_reader(const char *path, const cp_tuning *tuning,
                                  const cp_warnings *warnings, cp_table *table, cp_error *err);

/* Reads a file as cp_decisions_read() does. A decision holds half way, on a log scale, to the next
 * listed size and node count. Beyond the ends of those lists, NCCL chooses. */
cp_table_reader cp_table_from_file;

/* Asks a plugin, in child processes, where its picks change, to the byte. It fails if the plugin
 * does anything that would endanger a job. */
cp_table_reader cp_table_from_plugin;

/* The rest is what those two share. */

/* Sorts by ranks per node, collective, nodes and size. */
void cp_decisions_sort(cp_plugin_decisions *decisions);

/* Whether two decisions are for one collective and shape. */
bool cp_same_call_shape(const cp_plugin_decision *a, const cp_plugin_decision *b);

/* Adds the bands of sorted decisions, each of which starts a region at its size. */
cp_status cp_table_add_decisions(cp_table *table, const cp_plugin_decisions *starts, cp_error *err);

#endif
