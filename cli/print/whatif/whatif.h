/* What `collplan whatif` prints. A table or a page opens with the conclusion, and ends with what
 * was compared. */
#ifndef COLLPLAN_CLI_PRINT_WHATIF_WHATIF_H
#define COLLPLAN_CLI_PRINT_WHATIF_WHATIF_H

#include "cli/print/answer.h"
#include "cli/print/whatif/sides.h"
#include "policy/whatif/compare.h"
#include "policy/whatif/question.h"
#include "policy/whatif/sensitivity.h"

/* One answer on its way out. */
typedef struct {
    cp_output *out;
    const cp_whatif *w;
    cp_comm comms[CP_SCENARIO_COUNT];
    bool both; /* if not, it is about the second scenario, and comms[CP_BEFORE] is not set */
} cli_whatif;

/* Gives the question's warnings, which a page holds too. Call it right after the conclusion. */
void cli_warn_of_whatif(const cli_whatif *a);

/* In a table, describes the scenarios, what differs between them, and what the figures leave out.
 */
void cli_describe_whatif(const cli_whatif *a);

/* Each of these prints a conclusion, the warnings, any charts and the figures. */
void cli_print_comparison(const cli_whatif *a, const cp_comparison *c);
void cli_print_workload(const cli_whatif *a, const cp_whatif_job *job);
void cli_print_layouts(const cli_whatif *a, const cp_side *side);

/* Returns what cp_whatif_sweep() does. */
cp_status cli_print_sweep(const cli_whatif *a, cp_error *err);

/* There is one sensitivity for each of the question's subjects. */
void cli_print_sensitivities(const cli_whatif *a, const cp_sensitivity *sensitivities);

typedef struct {
    double us;
    bool of_step;
    cp_scenario_result now;
    cp_goal goals[CP_VARIED_FIGURES];
    size_t count;
} cli_goals;

void cli_print_goals(const cli_whatif *a, const cli_goals *found);

/* Returns a change such as "NIC -> PCIe", or just one name if both are the same. */
cp_phrase cli_before_after(const char *before, const char *after);

#endif
