/* How the reports on traces are printed. */
#ifndef COLLPLAN_CLI_PRINT_TRACES_H
#define COLLPLAN_CLI_PRINT_TRACES_H

#include "base/output/output.h"
#include "exec/diagnose/trace/report.h"

/* Opens a table with a paragraph for each format. Other formats of output get nothing. */
void cli_print_trace_verdicts(cp_output *out, const cp_trace_reports *reports);

/* If there are traces, JSON has the parts "traces", "trace_collectives", "trace_ranks" and
 * "trace_findings", and CSV has the second of them. */
void cli_print_traces(cp_output *out, const cp_trace_reports *reports);

#endif
