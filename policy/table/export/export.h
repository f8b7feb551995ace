/* Writes a table in a format that another tool reads. Only CSV holds all that a table says, and the
 * other formats warn of what they lose. */
#ifndef COLLPLAN_POLICY_TABLE_EXPORT_EXPORT_H
#define COLLPLAN_POLICY_TABLE_EXPORT_EXPORT_H

#include "base/output/output.h"
#include "policy/table/tuning.h"
#include "policy/table/words.h"

typedef enum {
    CP_EXPORT_NCCL_CONF, /* the file of NVIDIA's example tuner */
    CP_EXPORT_CSV,
    CP_EXPORT_ENV /* NCCL_ALGO and NCCL_PROTO, for one shape */
} cp_export_format;

/* Reads "nccl-conf", "csv" or "env". */
cp_status cp_parse_export_format(const char *text, cp_export_format *format, cp_error *err);

/* Whether a format uses the request's tuning, so that it is worth loading the platform. */
bool cp_export_uses_tuning(cp_export_format format);

/* What messages call the caller's inputs, such as its command-line flags. */
typedef struct {
    const char *platform, *nodes, *per_node, *env_format;
} cp_export_labels;

/* Only the first two members are required, and the others may be left zero. */
typedef struct {
    const cp_table *table;
    cp_export_format format;
    const cp_tuning *tuning; /* NULL if the platform is not known, which the env format refuses */

    /* An empty list stands for every count. The env format needs one count of nodes, and takes an
     * empty per_node for a full node. */
    cp_spans nodes, per_node;
    uint64_t size; /* the size that the env format is for; 0 allows what any size needs */

    const cp_export_labels *labels; /* NULL gives plain words */
    cp_warnings warnings;
} cp_export_request;

/* On CP_OK the caller frees *text, which ends in a NUL that *length does not count. */
cp_status cp_table_export(const cp_export_request *request, char **text, size_t *length,
                          cp_error *err);

/* Writes the rows of the CSV format, for the bands that meet both lists. NULL meets every band. */
void cp_write_table_rows(cp_output *out, const cp_table *table, const cp_spans *nodes,
                         const cp_spans *per_node);

#endif
