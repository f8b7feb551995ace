/* A scenario is a platform, with any changes to it, and the job that runs there. The program's
 * messages call the two scenarios of a comparison its sides. */
#ifndef COLLPLAN_POLICY_WHATIF_SCENARIO_H
#define COLLPLAN_POLICY_WHATIF_SCENARIO_H

#include "model/step/step.h"
#include "policy/table/steer.h"
#include "policy/workload/step.h"

#define CP_SIDE_NAME_SIZE (CP_NAME_SIZE + 16)

/* A comparison has two scenarios. */
enum {
    CP_BEFORE,
    CP_AFTER,
    CP_SCENARIO_COUNT
};

/* A scenario borrows everything that it points to. */
typedef struct {
    char name[CP_SIDE_NAME_SIZE];  /* what reports call it */
    const cp_platform *platform;   /* with its changes */
    const char *profile, *library; /* or NULL */
    cp_run_settings settings;
    const char *changed_settings; /* those that the first scenario lacks, or NULL */
    cp_shape shape;
    int chips;      /* if not 0, the node count follows from this, whatever a node holds */
    cp_query query; /* how to pick; its collective and size are not read */

    /* If this is not NULL, cp_scenario_evaluate() keeps a predictor there from one call to the
     * next. The owner of that place closes it. */
    cp_step_predictor **kept;
} cp_scenario;

/* Sets up the communicator of the scenario's whole job. */
cp_status cp_scenario_comm(const cp_scenario *scenario, cp_comm *comm, cp_error *err);

/* Warns if a table was made for another platform or other settings, or unless any_scale is set for
 * other node counts. */
void cp_scenario_warn_of_table(const cp_scenario *scenario, const cp_table *table, const char *name,
                               bool any_scale, const cp_warnings *warnings);

/* Times one step of a workload. On CP_OK the caller calls cp_workload_step_free(). */
cp_status cp_scenario_step(const cp_scenario *scenario, const cp_workload *workload,
                           cp_workload_step *step, cp_error *err);

/* Predicts the whole step of a training job. job is the scenario's communicator. Where a chip is
 * several ranks, dp takes what the other degrees leave if the layout's own would not fill them. */
cp_status cp_scenario_predict(const cp_scenario *scenario, const cp_comm *job,
                              const cp_workload *workload, cp_step_prediction *prediction,
                              cp_error *err);

/* Whether a workload is a training job, whose step can be predicted besides its communication. */
static inline bool cp_workload_trains(const cp_workload *workload)
{
    return workload && !workload->calls && !workload->recipe.decode;
}

/* Whether no call before this one belongs to its group. */
bool cp_first_of_its_group(const cp_workload_step *step, size_t index);

/* What a workload takes in a scenario. */
typedef struct {
    cp_workload_step_time time; /* of its communication */
    /* These are of the whole step, whose bottleneck is its largest term. The figures are NaN if the
     * step cannot be predicted. */
    cp_workload_step_time step;
    double tokens_per_s;
    int chips;
    const char *capped_by;  /* the key that caps a changed rate, or NULL */
    const char *tiers_note; /* as cp_tiers_note() gives it for the whole job */
    bool too_large;         /* the layout does not fit an accelerator's memory */
} cp_scenario_result;

/* Returns a result whose figures are all NaN. */
cp_scenario_result cp_no_scenario_result(void);

/* Times one step of a workload after further "KEY=VALUE" changes to the platform. */
cp_status cp_scenario_evaluate(const cp_scenario *scenario, const char *const *changes,
                               size_t count, const cp_workload *workload,
                               cp_scenario_result *result, cp_error *err);

#endif
