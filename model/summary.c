#include "model/summary.h"

#include <math.h>

#include "model/candidate.h"
#include "model/parameters.h"

cp_status cp_sample_comms(const cp_platform *platform, const cp_profile *profile,
                          const char *library, cp_comm comms[CP_SAMPLE_COMMS], cp_error *err)
{
    static const int domains[CP_SAMPLE_COMMS] = {1, 2, 16};
    cp_status status = CP_OK;

    for (size_t i = 0; i < CP_SAMPLE_COMMS && status == CP_OK; i++) {
        int nodes = domains[i] * platform->hardware.scale_up.nodes;
        cp_shape shape = {.nodes = nodes < CP_MAX_NODES ? nodes : CP_MAX_NODES, .groups = 1};

        status = cp_comm_init(platform, profile, shape, library, &comms[i], err);
    }
    return status;
}

bool cp_is_fitted(const cp_platform *platform)
{
    const cp_profile *profile = &platform->profiles[platform->default_profile];

    return profile->rows > 0 && !profile->borrowed;
}

bool cp_fitted_nodes(const cp_profile *profile, int *fewest, int *most)
{
    if (!profile->rows || !profile->coverage_count)
        return false;
    *fewest = CP_MAX_NODES;
    *most = 0;
    for (size_t i = 0; i < profile->coverage_count; i++) {
        const cp_coverage *runs = &profile->coverage[i];

        *fewest = runs->min_nodes < *fewest ? runs->min_nodes : *fewest;
        *most = runs->max_nodes > *most ? runs->max_nodes : *most;
    }
    return true;
}

int cp_assumed_figures(const cp_platform *platform)
{
    cp_figure figure;
    int assumed = 0;

    for (size_t i = 0; cp_platform_figure(platform, i, &figure); i++)
        assumed += figure.assumed;
    return assumed;
}

static cp_topology for_rings(const cp_topology *topology)
{
    cp_topology limited = *topology;

    cp_tiers_limit(&limited, CP_TRAFFIC_RING, CP_ALLREDUCE);
    return limited;
}

double cp_domain_network_rate(const cp_topology *topology)
{
    return topology->domains > 1 ? topology->adapters * for_rings(topology).adapter_rate : NAN;
}

const char *cp_ring_bottleneck(const cp_topology *topology)
{
    bool network =
        topology->domains > 1 && (topology->ranks_per_domain == 1 ||
                                  cp_domain_network_rate(topology) < topology->scale_up_rate);

    return network ? for_rings(topology).adapter_limit : "scale-up link";
}

double cp_alltoall_network_rate(const cp_topology *topology)
{
    cp_topology limited = *topology;

    cp_tiers_limit(&limited, CP_TRAFFIC_DIRECT, CP_ALLTOALL);
    return topology->domains > 1 && !cp_tiers_obstacle(topology, CP_ALLTOALL)
               ? limited.adapters * limited.adapter_rate
               : NAN;
}

void cp_parameters_in_use(const cp_comm *comm, bool in_use[CP_MAX_PARAMETERS])
{
    static const size_t runtime_family[] = {[CP_RUNTIME_NCCL] = 0,
                                            [CP_RUNTIME_NEURON] = CP_FIRST_NEURON_PARAMETER,
                                            [CP_RUNTIME_HOST] = CP_FIRST_HOST_PARAMETER};
    bool families[CP_PARAMETER_COUNT] = {false}; /* indexed by their first parameters */

    families[runtime_family[comm->platform->hardware.runtime.kind]] = true;
    families[CP_FIRST_TACTIC_PARAMETER] = cp_runs_nccl(comm);
    for (size_t i = 0; i < CP_PARAMETER_COUNT; i++)
        families[cp_family_of(i)] |= comm->profile->fitted[i];
    for (size_t i = 0; i < CP_PARAMETER_COUNT; i++)
        in_use[i] = families[cp_family_of(i)];
}
