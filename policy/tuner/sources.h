/* Where one communicator's decisions come from: a table, the model, both or neither. */
#ifndef COLLPLAN_POLICY_TUNER_SOURCES_H
#define COLLPLAN_POLICY_TUNER_SOURCES_H

#include "policy/table/table.h"
#include "policy/tuner/summary.h"

#define CP_PRODUCT_NAME_FILE "/sys/devices/virtual/dmi/id/product_name"

typedef struct {
    const char *table;        /* a path, or "" */
    const char *platform;     /* a name, a path, "auto" or "" */
    const char *product_file; /* what "auto" reads */
} cp_sources;

/* Gives a table with at most one band for each collective, for this shape: the file's where it has
 * one, otherwise the model's. A per_node of 0 stands for uneven nodes and gives no bands, but the
 * sources must still be sound. On CP_OK the caller calls cp_table_free(). */
cp_status cp_sources_load(const cp_sources *sources, int nodes, int per_node, cp_table *table,
                          cp_tuner_summary *summary, cp_error *err);

#endif
