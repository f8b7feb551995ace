/* nccl-tests' bus bandwidth is its algorithm bandwidth times this factor. */
#ifndef COLLPLAN_BASE_BUS_FACTOR_H
#define COLLPLAN_BASE_BUS_FACTOR_H

#include "base/names.h"

static inline double cp_bus_factor(cp_collective collective, int ranks)
{
    const double others = (double)(ranks - 1) / ranks;

    if (collective == CP_ALLREDUCE)
        return 2 * others;
    if (collective == CP_ALLGATHER || collective == CP_REDUCESCATTER || collective == CP_ALLTOALL)
        return others;
    return 1;
}

#endif
