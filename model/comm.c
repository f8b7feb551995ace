#include "model/comm.h"

#include "model/nccl/version.h"

cp_status cp_comm_init(const cp_platform *platform, const cp_profile *profile, cp_shape shape,
                       const char *library, cp_comm *comm, cp_error *err)
{
    const char *named = library && *library ? library : profile->library;
    int version = CP_NCCL_LATEST;
    cp_topology topology;
    cp_status status = *named ? cp_nccl_parse_version(named, &version, err) : CP_OK;

    if (status == CP_OK)
        status = cp_topology_init(&platform->hardware, shape, &topology, err);
    if (status != CP_OK)
        return status;

    comm->platform = platform;
    comm->profile = profile;
    comm->topology = topology;
    cp_nccl_setup_init(&topology, version, &comm->nccl);
    return CP_OK;
}
