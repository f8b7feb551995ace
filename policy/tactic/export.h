/* Settings to paste into an inference framework. Its switches are coarser than a choice at every
 * size, so each export is the setting that loses least, with every power of two in size counting
 * alike. */
#ifndef COLLPLAN_POLICY_TACTIC_EXPORT_H
#define COLLPLAN_POLICY_TACTIC_EXPORT_H

#include <stdio.h>

#include "policy/tactic/choose.h"

typedef struct {
    const char *target; /* "trtllm", "trtllm-table", "vllm" or "sglang" */

    /* Its framework must be the target's, and it needs rules, a data type and a hidden size. Its
     * bytes and tokens are not read. */
    const cp_tactic_query *query;

    /* A comment in the text uses this for the caller's way of asking for trtllm-table. It may be
     * NULL. */
    const char *table_label;
} cp_framework_export;

/* Finds the framework that a target is for, as cp_frameworks names it. */
cp_status cp_export_target_framework(const char *target, const char **framework, cp_error *err);

/* Writes the settings, or nothing if it fails. The caller checks the stream for write errors. */
cp_status cp_export_settings(const cp_framework_export *request, FILE *stream, cp_error *err);

#endif
