/* Prints the audit of a tuner's decisions. */
#ifndef COLLPLAN_CLI_PRINT_AUDIT_H
#define COLLPLAN_CLI_PRINT_AUDIT_H

#include "base/output/output.h"
#include "policy/audit/audit.h"

/* live is NULL if the decisions came from a file and not from a plugin. */
void cli_print_audit(cp_output *out, const cp_audit_request *request, const cp_audit *audit,
                     const cp_plugin_report *live);

#endif
