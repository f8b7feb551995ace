/* What the writers of the export formats share. It is private to this folder. */
#ifndef COLLPLAN_POLICY_TABLE_EXPORT_WRITER_H
#define COLLPLAN_POLICY_TABLE_EXPORT_WRITER_H

#include <stdio.h>

#include "policy/table/export/export.h"

/* A request with its defaults filled in, and the stream to write to. */
typedef struct {
    const cp_export_request *request;
    const cp_export_labels *labels;
    cp_spans nodes, per_node; /* never empty */
    FILE *stream;
} cp_export_job;

cp_status cp_export_conf(const cp_export_job *job, cp_error *err);
cp_status cp_export_csv(const cp_export_job *job, cp_error *err);
cp_status cp_export_env(const cp_export_job *job, cp_error *err);

/* Copies a band's regions, with the pick that NCCL is expected to make wherever they defer. A band
 * that is NULL defers at every size. */
cp_status cp_resolve_deferrals(const cp_table *table, const cp_band *band, const cp_comm *comm,
                               cp_collective collective, cp_regions *regions, cp_error *err);

#endif
