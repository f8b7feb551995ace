/* The time of a workload over a grid of one or two keys' values, or node counts. */
#ifndef COLLPLAN_POLICY_WHATIF_SWEEP_H
#define COLLPLAN_POLICY_WHATIF_SWEEP_H

#include "policy/whatif/scenario.h"

#define CP_MAX_AXES 2
#define CP_MAX_AXIS_VALUES 1024

typedef struct {
    char key[CP_NAME_SIZE];
    char values[CP_MAX_AXIS_VALUES][CP_NAME_SIZE];
    size_t count;
} cp_sweep_axis;

/* Reads "KEY=A,B,C", where the key is "nodes" or a key of the platform, and checks each value. */
cp_status cp_sweep_axis_parse(const char *text, const cp_platform *platform, cp_sweep_axis *axis,
                              cp_error *err);

/* Returns one of the axis's values as a node count, or 0 if the axis is of another key. */
int cp_sweep_axis_nodes(const cp_sweep_axis *axis, size_t index);

typedef struct {
    const cp_workload *workload;
    const char *values[CP_MAX_AXES];
    cp_scenario_result result;
    /* These are the first scenario's times at this scale, or NaN if it has none. */
    double before_us, before_step_us;
    const char *refusal; /* why the point has no answer, or NULL */
} cp_sweep_point;

/* Changes the second scenario, and hands visit each point in turn, with the last axis the fastest.
 * The point lives until visit returns. */
void cp_sweep_grid(const cp_scenario scenarios[CP_SCENARIO_COUNT], const cp_workload *workload,
                   const cp_sweep_axis *axes, size_t axis_count,
                   void (*visit)(void *context, const cp_sweep_point *point), void *context);

#endif
