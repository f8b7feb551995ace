/* The host runtime's algorithms that stream the buffer, piece by piece, through chains and trees.
 */
#ifndef COLLPLAN_MODEL_ALGORITHMS_HOST_RELAYS_H
#define COLLPLAN_MODEL_ALGORITHMS_HOST_RELAYS_H

#include "model/algorithms/host/rounds.h"

/* Adds the cost of the ring's broadcast or reduce. */
void cp_host_chain_cost(const cp_call *call, cp_cost *cost);

#endif
