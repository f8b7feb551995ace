/* Reduction in switches, which several algorithms share: in the NVSwitch (NVLS), and in the network
 * (CollNet). */
#ifndef COLLPLAN_MODEL_ALGORITHMS_IN_SWITCH_H
#define COLLPLAN_MODEL_ALGORITHMS_IN_SWITCH_H

#include "model/algorithm.h"

/* These return why a call cannot use NVLS, or CollNet, or NULL if it can. */
const char *cp_nvls_obstacle(const cp_call *call);
const char *cp_collnet_obstacle(const cp_call *call);

/* Returns the number of heads: the ranks of a domain that each own a part of the data, and an
 * adapter for it. */
int cp_nvls_heads(const cp_comm *comm);

/* Returns a channel's time to synchronise with every head, which it does in each NVLS step. */
double cp_nvls_step(const cp_comm *comm);

/* Returns what the ranks of a domain add to the latency of its switch. */
double cp_nvls_peers_latency(const cp_comm *comm);

/* Returns a channel's work for one NVLS step, which moves a chunk for each head. */
cp_term cp_nvls_work(const cp_call *call, double chunk, double rate);

/* Adds the launch, the latency of the switch and the time to fill a pipeline of such steps. */
void cp_add_nvls_start(const cp_call *call, double latency, double step, cp_cost *cost);

/* Returns the time from posting a chunk until the network has reduced it and sent it back. */
double cp_collnet_round_trip(const cp_call *call, double chunk, double sharers);

/* Returns the time that a domain's adapters take to send bytes that are spread over so many
 * heads. */
cp_term cp_collnet_limit(const cp_call *call, double bytes, double heads);

#endif
