/* The writers of `collplan table export`. */
#ifndef COLLPLAN_CLI_COMMANDS_TABLE_EXPORT_H
#define COLLPLAN_CLI_COMMANDS_TABLE_EXPORT_H

#include "cli/commands/table/common.h"

typedef struct {
    const cli_args *args;
    const cp_table *table;
    const cp_tuning *tuning; /* NULL if the platform is not known */
    cp_spans nodes, per_node;
    FILE *stream;
} cli_export;

cp_status cli_export_conf(const cli_export *job, cp_error *err);
cp_status cli_export_env(const cli_export *job, cp_error *err);

/* A band's regions, with the pick that NCCL is expected to make wherever they defer. band may be
 * NULL, for one that always does. */
cp_status cli_spell_out(const cp_table *table, const cp_band *band, const cp_comm *comm,
                        cp_collective collective, cp_regions *regions, cp_error *err);

#endif
