/* The hardware figures that can be made better or worse by degrees: what each is worth, and how far
 * it must go to reach a time. */
#ifndef COLLPLAN_POLICY_WHATIF_SENSITIVITY_H
#define COLLPLAN_POLICY_WHATIF_SENSITIVITY_H

#include "base/units.h"
#include "policy/whatif/scenario.h"

#define CP_VARIED_FIGURES 12

/* One value of a figure, and the result with it. The value is empty if the platform refuses it. */
typedef struct {
    cp_text value;
    cp_scenario_result result;
} cp_figure_result;

typedef struct {
    const char *key;
    const char *value;              /* as the platform has it */
    cp_figure_result better, worse; /* by a factor of two */
    double gain, loss;              /* shares of the scenario's time; 0 without such a value */
    double step_gain, step_loss;    /* the same of its step; 0 also if there is no step */
} cp_effect;

typedef struct {
    cp_scenario_result now;               /* with no figure changed */
    cp_effect effects[CP_VARIED_FIGURES]; /* by gain and then by loss, first of the step */
    size_t count;
} cp_sensitivity;

/* Makes each figure that the platform gives twice as good, and half as good, one at a time. */
cp_status cp_sensitivity_find(const cp_scenario *scenario, const cp_workload *workload,
                              cp_sensitivity *sensitivity, cp_error *err);

/* What one figure must be for a workload to reach a time. */
typedef struct {
    const char *key;
    const char *value; /* as the platform has it */
    bool reached;
    bool by_any; /* even the worst value that was tried reaches it */
    /* This is the least good value that reaches the goal, to three digits. If none does, it is the
     * fastest. */
    cp_figure_result needed;
} cp_goal;

/* Finds the goal for key or, if that is NULL, for each figure that the platform gives. A rate or a
 * time is tried from 1/1,000 to 1,000 times its own value, and a count from 1 to its limit. The
 * goal is the time of the step if of_step is set, and otherwise that of the communication. */
cp_status cp_goals_find(const cp_scenario *scenario, const cp_workload *workload, const char *key,
                        double goal_us, bool of_step, cp_goal goals[CP_VARIED_FIGURES],
                        size_t *count, cp_error *err);

#endif
