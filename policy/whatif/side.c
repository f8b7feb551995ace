#include "policy/whatif/side.h"

#include <string.h>

#include "policy/workload/layouts.h"

cp_status cp_side_comm(const cp_side *side, cp_comm *comm, cp_error *err)
{
    const cp_profile *profile = NULL;
    int per_node = side->platform->hardware.accelerator.count;
    cp_shape shape = side->shape;

    if (side->accelerators % per_node != 0)
        return cp_fail(err, CP_ERR_INPUT, "the job's %d accelerators do not fill nodes of %d on %s",
                       side->accelerators, per_node, side->platform->name);
    if (side->accelerators)
        shape.nodes = side->accelerators / per_node;

    cp_status status = cp_platform_profile(side->platform, side->profile, &profile, err);
    if (status == CP_OK)
        status = cp_comm_init(side->platform, profile, shape, side->library, comm, err);
    return status == CP_OK ? CP_OK : cp_fail_at(err, status, "%s", side->platform->name);
}

cp_status cp_side_step(const cp_side *side, const cp_workload *workload, cp_workload_step *step,
                       cp_error *err)
{
    cp_comm job;
    cp_status status = cp_side_comm(side, &job, err);

    return status == CP_OK
               ? cp_workload_step_price(workload, &job, side->library, &side->query, step, err)
               : status;
}

size_t cp_caps_find(const cp_hardware *hardware, cp_cap caps[CP_MAX_CAPS])
{
    static const char nics[] = "network.bandwidth of one accelerator's NICs together";
    static const char *const of_nics[] = {"network.bandwidth", "network.nics", NULL};
    static const char *const of_scale_up[] = {"scale_up.bandwidth", NULL};
    cp_node_links links = cp_node_links_of(hardware);
    double scale_up = hardware->scale_up.bandwidth;
    const cp_cap possible[CP_MAX_CAPS] = {
        {nics, "host.pcie_bandwidth", of_nics, links.nic_rate, links.pcie_rate},
        {nics, "network.oversubscription", of_nics, links.nic_rate, links.fabric_rate},
        {"scale_up.bandwidth", "host.pcie_bandwidth", of_scale_up, scale_up,
         hardware->scale_up.kind == CP_SCALE_UP_PCIE ? links.pcie_rate : 0},
        {"scale_up.bandwidth", "accelerator.memory_bandwidth", of_scale_up, scale_up,
         hardware->accelerator.memory_bandwidth},
    };
    size_t count = 0;

    for (size_t i = 0; i < CP_MAX_CAPS; i++)
        if (possible[i].limit > 0 && possible[i].rate > possible[i].limit)
            caps[count++] = possible[i];
    return count;
}

static const char *cap_on(const cp_hardware *hardware, const char *const *changes, size_t count)
{
    cp_cap caps[CP_MAX_CAPS];
    size_t found = cp_caps_find(hardware, caps);

    for (size_t c = 0; c < found; c++)
        for (const char *const *key = caps[c].keys; *key; key++)
            for (size_t i = 0; i < count; i++)
                if (strncmp(changes[i], *key, strlen(*key)) == 0)
                    return caps[c].by;
    return NULL;
}

cp_status cp_side_try(const cp_side *side, const char *const *changes, size_t count,
                      const cp_workload *workload, cp_scenario *trial, cp_error *err)
{
    cp_side changed = *side;
    cp_platform *variant = NULL;
    cp_workload_step step = {0};
    cp_status status =
        cp_platform_vary(side->platform, (cp_overrides){changes, count, NULL}, &variant, err);

    if (status != CP_OK)
        return status;
    changed.platform = variant;
    status = cp_side_step(&changed, workload, &step, err);
    if (status == CP_OK)
        *trial = (cp_scenario){.time = step.time,
                               .accelerators = step.accelerators,
                               .capped_by = cap_on(&variant->hardware, changes, count),
                               .too_large =
                                   step.state_bytes > cp_accelerator_memory(&variant->hardware)};
    cp_workload_step_free(&step);
    cp_platform_free(variant);
    return status;
}
