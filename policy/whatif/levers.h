/* The hardware figures that can be made better or worse by degrees: what each is worth, and how far
 * it must go to reach a time. */
#ifndef COLLPLAN_POLICY_WHATIF_LEVERS_H
#define COLLPLAN_POLICY_WHATIF_LEVERS_H

#include "base/units.h"
#include "policy/whatif/side.h"

#define CP_LEVER_COUNT 9

/* A value of a key and its outcome. The value is empty if there is no such value. */
typedef struct {
    cp_text value;
    cp_scenario trial;
} cp_setting_tried;

typedef struct {
    const char *key;
    const char *value;              /* the side's own */
    cp_setting_tried better, worse; /* by a factor of two */
    double gain, loss;              /* shares of the side's time; 0 without such a value */
} cp_effect;

/* The figures that the platform gives, by gain and then by loss. */
cp_status cp_sensitivity(const cp_side *side, const cp_workload *workload,
                         cp_effect effects[CP_LEVER_COUNT], size_t *count, cp_error *err);

typedef struct {
    const char *key;
    const char *value; /* the side's own */
    bool reached;
    bool by_any; /* even the worst value that was tried reaches it */
    /* The least good value that reaches the goal, to three figures. If none does, the fastest. */
    cp_setting_tried needed;
} cp_goal;

/* For key, or if that is NULL for each figure that the platform gives. The search covers 1,000
 * times either side of the side's own value, and counts from 1 to their limit. */
cp_status cp_goals_find(const cp_side *side, const cp_workload *workload, const char *key,
                        double goal_us, cp_goal goals[CP_LEVER_COUNT], size_t *count,
                        cp_error *err);

#endif
