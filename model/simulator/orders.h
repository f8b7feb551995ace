/* The orders in which rings and chains visit a domain's ranks, chosen to use all of its links. */
#ifndef COLLPLAN_MODEL_SIMULATOR_ORDERS_H
#define COLLPLAN_MODEL_SIMULATOR_ORDERS_H

#include "model/topology.h"

/* Returns the fewest rings that use every scale-up link. */
int cp_scale_up_rings(const cp_topology *topology);

/* Makes count orders for cp_schedule_spec, which the caller frees. It returns NULL if memory is
 * short. */
int *cp_orders_make(const cp_topology *topology, int count);

#endif
