/* What `collplan whatif` prints. Every answer stands between an introduction and a footnote. */
#ifndef COLLPLAN_CLI_PRINT_WHATIF_WHATIF_H
#define COLLPLAN_CLI_PRINT_WHATIF_WHATIF_H

#include "cli/print/answer.h"
#include "policy/whatif/compare.h"
#include "policy/whatif/question.h"
#include "policy/whatif/sensitivity.h"

/* Gives the question's warnings. In a table it then describes the workload and the second scenario,
 * or both scenarios and what differs between them. comms[CP_BEFORE] is read only for both. */
void cli_introduce_whatif(cp_output *out, const cp_whatif *w,
                          const cp_comm comms[CP_SCENARIO_COUNT], bool both);

/* In a table, says what the figures leave out. */
void cli_print_whatif_footnote(cp_output *out, const cp_whatif *w);

void cli_print_comparison(cp_output *out, const cp_comparison *c);

/* Prints a step by call and by group. after is NULL unless two steps are compared. */
void cli_print_step(cp_output *out, const cp_workload_step *step, const cp_workload_step *after);

void cli_print_layouts(cp_output *out, const cp_ranking *ranking);

/* Prints each point as cp_whatif_sweep() finds it, and returns what that does. */
cp_status cli_print_sweep(cp_output *out, const cp_whatif *w, cp_error *err);

/* There is one sensitivity for each of the question's subjects. */
void cli_print_sensitivities(cp_output *out, const cp_whatif *w,
                             const cp_sensitivity *sensitivities);

void cli_print_goals(cp_output *out, const cp_whatif *w, const cp_scenario_result *now,
                     double goal_us, const cp_goal *goals, size_t count);

/* Returns a ratio such as "1.52x", or nothing if either time is unknown. */
cp_text cli_speedup(double before_us, double after_us);

/* Returns a change such as "NIC -> PCIe", or just one name if both are the same. */
cp_phrase cli_before_after(const char *before, const char *after);

/* Returns a range such as "1.2 ms to 3.4 ms", or nothing if it is unknown. */
cp_phrase cli_time_range(double low_us, double high_us);

#endif
