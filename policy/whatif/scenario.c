#include "policy/whatif/scenario.h"

#include "policy/whatif/caps.h"
#include "policy/workload/layouts.h"

cp_status cp_scenario_comm(const cp_scenario *scenario, cp_comm *comm, cp_error *err)
{
    const cp_profile *profile = NULL;
    int per_node = scenario->platform->hardware.accelerator.count;
    cp_shape shape = scenario->shape;

    if (scenario->accelerators % per_node != 0)
        return cp_fail(err, CP_ERR_INPUT, "the job's %d accelerators do not fill nodes of %d on %s",
                       scenario->accelerators, per_node, scenario->platform->name);
    if (scenario->accelerators)
        shape.nodes = scenario->accelerators / per_node;

    cp_status status = cp_platform_profile(scenario->platform, scenario->profile, &profile, err);
    if (status == CP_OK)
        status = cp_comm_init(scenario->platform, profile, shape, scenario->library, comm, err);
    if (status == CP_OK)
        cp_comm_configure(comm, &scenario->settings);
    return status == CP_OK ? CP_OK : cp_fail_at(err, status, "%s", scenario->platform->name);
}

cp_status cp_scenario_step(const cp_scenario *scenario, const cp_workload *workload,
                           cp_workload_step *step, cp_error *err)
{
    cp_comm job;
    cp_status status = cp_scenario_comm(scenario, &job, err);

    return status == CP_OK ? cp_workload_step_price(workload, &job, scenario->library,
                                                    &scenario->query, step, err)
                           : status;
}

cp_status cp_scenario_evaluate(const cp_scenario *scenario, const char *const *changes,
                               size_t count, const cp_workload *workload,
                               cp_scenario_result *result, cp_error *err)
{
    cp_scenario changed = *scenario;
    cp_platform *variant = NULL;
    cp_workload_step step = {0};
    cp_comm job;
    cp_status status =
        cp_platform_vary(scenario->platform, (cp_overrides){changes, count, NULL}, &variant, err);

    if (status != CP_OK)
        return status;
    changed.platform = variant;
    status = cp_scenario_comm(&changed, &job, err);
    if (status == CP_OK)
        status =
            cp_workload_step_price(workload, &job, changed.library, &changed.query, &step, err);
    if (status == CP_OK)
        *result = (cp_scenario_result){
            .time = step.time,
            .accelerators = step.accelerators,
            .capped_by = cp_cap_on_changes(&variant->hardware, changes, count),
            .tiers_note = cp_tiers_note(&job.topology),
            .too_large = step.state_bytes > cp_accelerator_memory(&variant->hardware)};
    cp_workload_step_free(&step);
    cp_platform_free(variant);
    return status;
}
