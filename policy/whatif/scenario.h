/* A scenario is a platform, with any changes to it, and the job that runs there. The program's
 * messages call the two scenarios of a comparison its sides. */
#ifndef COLLPLAN_POLICY_WHATIF_SCENARIO_H
#define COLLPLAN_POLICY_WHATIF_SCENARIO_H

#include "policy/workload/step.h"

/* A comparison has two scenarios. */
enum {
    CP_BEFORE,
    CP_AFTER,
    CP_SCENARIO_COUNT
};

/* A scenario borrows everything that it points to. */
typedef struct {
    const cp_platform *platform;   /* with its changes */
    const char *profile, *library; /* or NULL */
    cp_run_settings settings;
    const char *changed_settings; /* those that the first scenario lacks, or NULL */
    cp_shape shape;
    int accelerators; /* if not 0, the node count follows from this, whatever a node holds */
    cp_query query;   /* how to pick; its collective and size are not read */
} cp_scenario;

/* Sets up the communicator of the scenario's whole job. */
cp_status cp_scenario_comm(const cp_scenario *scenario, cp_comm *comm, cp_error *err);

/* Times one step of a workload. On CP_OK the caller calls cp_workload_step_free(). */
cp_status cp_scenario_step(const cp_scenario *scenario, const cp_workload *workload,
                           cp_workload_step *step, cp_error *err);

/* What a workload takes in a scenario. */
typedef struct {
    cp_workload_step_time time;
    int accelerators;
    const char *capped_by;  /* the key that caps a changed rate, or NULL */
    const char *tiers_note; /* as cp_tiers_note() gives it for the whole job */
    bool too_large;         /* the layout's state does not fit an accelerator's memory */
} cp_scenario_result;

/* Times one step of a workload after further "KEY=VALUE" changes to the platform. */
cp_status cp_scenario_evaluate(const cp_scenario *scenario, const char *const *changes,
                               size_t count, const cp_workload *workload,
                               cp_scenario_result *result, cp_error *err);

#endif
