/* Hardware and shapes for tests of the topology and of NCCL's setup. */
#ifndef COLLPLAN_TESTS_MODEL_MACHINES_H
#define COLLPLAN_TESTS_MODEL_MACHINES_H

#include "base/units.h"
#include "model/comm.h"
#include "tests/support/support.h"

static inline cp_hardware machine(const char *name)
{
    cp_platform *platform = NULL;
    cp_error err;

    assert_ok(cp_platform_load(name, NULL, 0, cp_model_schema(), &platform, &err), &err);

    cp_hardware hardware = platform->hardware;

    cp_platform_free(platform);
    return hardware;
}

static inline cp_topology place(const cp_hardware *hardware, int nodes, int ranks, int groups)
{
    cp_topology topology;
    cp_error err;

    assert_ok(cp_topology_init(hardware, (cp_shape){nodes, ranks, groups}, &topology, &err), &err);
    return topology;
}

/* A built-in machine with links of odd rates and any number of NICs. */
static inline cp_hardware random_machine(test_rng *rng)
{
    static cp_hardware builtin[64];
    static int count;

    for (; count < (int)CP_COUNT(builtin) && cp_platform_builtin((size_t)count); count++)
        builtin[count] = machine(cp_platform_builtin((size_t)count));

    cp_hardware hardware = builtin[test_random_int(rng, 0, count - 1)];

    hardware.scale_up.bandwidth *= test_random_real(rng, 0.05, 3);
    hardware.host.pcie_bandwidth *= test_random_real(rng, 0.2, 4);
    hardware.network.bandwidth *= test_random_real(rng, 0.02, 4);
    hardware.network.nics = test_random_int(rng, 1, 40);
    hardware.network.oversubscription = test_random_int(rng, 1, 3);
    hardware.network.reduces = test_random_int(rng, 0, 1);
    return hardware;
}

static inline cp_shape random_shape(test_rng *rng, const cp_hardware *hardware)
{
    int nodes = test_random_int(rng, 1, 1 << test_random_int(rng, 0, 16));
    int per_node = test_random_int(rng, 1, hardware->accelerator.count);

    return (cp_shape){nodes, nodes * per_node,
                      test_random_int(rng, 1, hardware->accelerator.count / per_node)};
}

/* The same machine with one link faster, or with more NICs. */
static inline cp_hardware upgraded(test_rng *rng, cp_hardware hardware)
{
    double *rates[] = {&hardware.scale_up.bandwidth, &hardware.host.pcie_bandwidth,
                       &hardware.network.bandwidth};
    int which = test_random_int(rng, 0, 3);

    if (which < 3)
        *rates[which] *= test_random_real(rng, 1, 2);
    else
        hardware.network.nics += test_random_int(rng, 1, 4);
    return hardware;
}

#endif
