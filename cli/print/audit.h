/* Prices a tuner's decisions against ours, and prints where it loses. */
#ifndef COLLPLAN_CLI_PRINT_AUDIT_H
#define COLLPLAN_CLI_PRINT_AUDIT_H

#include "cli/commands/table/common.h"
#include "policy/tuner/host/query.h"

typedef struct {
    const cp_tuning *tuning;
    const cp_table *against; /* or NULL, for the model's best */
    double threshold;        /* a smaller difference is not listed */
    const cp_plugin_decision *decisions;
    size_t count;
    const cp_plugin_report *report; /* NULL if the decisions came from a file */
} cli_audit;

/* CP_ERR_FAILED if a decision would fail or endanger a job. */
cp_status cli_audit_report(const cli_audit *audit, cp_output *out, cp_error *err);

#endif
