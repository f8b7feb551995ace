/* The figures of the file that is being written, each with its source. Private to this folder. */
#ifndef COLLPLAN_HWDB_IMPORT_FIGURES_H
#define COLLPLAN_HWDB_IMPORT_FIGURES_H

#include "hwdb/import/topology.h"
#include "hwdb/loader/keys.h"

typedef struct {
    cp_hardware hardware; /* as the figures so far describe it */
    struct {
        char value[CP_VALUE_SIZE]; /* empty: left to its default */
        char source[CP_VALUE_SIZE];
    } figures[CP_KEY_COUNT];
} cp_imported_figures;

/* Sets a figure, in place of any earlier one. */
cp_status cp_imported_figures_set(cp_imported_figures *imported, const char *key, const char *value,
                                  const char *source, cp_error *err);

/* Adds what the topology says, and an assumption for each further figure that a platform needs.
 * Figures that are already set are kept, and built on. */
void cp_imported_figures_complete(cp_imported_figures *imported, const cp_node_topology *topology);

#endif
