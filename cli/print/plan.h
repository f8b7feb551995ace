/* How plans are shown to people. Both functions take one plan for each collective. */
#ifndef COLLPLAN_CLI_PRINT_PLAN_H
#define COLLPLAN_CLI_PRINT_PLAN_H

#include "base/output/output.h"
#include "policy/plan/plan.h"

/* Prints a table, and on a page also the charts. */
void cli_print_plans(cp_output *out, const cp_comm *comm, const cp_filter *filter,
                     const cp_plan *plans, const char *note);

/* Draws SVG on standard output. It fails unless just one collective was planned. */
cp_status cli_print_plan_chart(const cp_comm *comm, const cp_filter *filter, const cp_plan *plans,
                               cp_error *err);

#endif
