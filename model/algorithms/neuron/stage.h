/* What Neuron's algorithms share. Each is made of phases, a reduce-scatter or an all-gather or one
 * after the other, and a phase runs either within a NeuronLink domain or across the network. */
#ifndef COLLPLAN_MODEL_ALGORITHMS_NEURON_STAGE_H
#define COLLPLAN_MODEL_ALGORITHMS_NEURON_STAGE_H

#include "model/algorithm.h"

#define CP_PHASED (CP_BIT(CP_ALLREDUCE) | CP_BIT(CP_ALLGATHER) | CP_BIT(CP_REDUCESCATTER))

/* The members of a registry row that every algorithm of Neuron's has alike. */
#define CP_NEURON_ALGORITHM                                                                        \
    .runtime = CP_RUNTIME_NEURON, .nccl = CP_NCCL_NONE, .protocols = CP_BIT(CP_SIMPLE),            \
    .channels = cp_neuron_channels

/* The ranks that take part in one phase. */
typedef struct {
    const cp_comm *comm;
    bool network; /* one rank of each domain; otherwise all the ranks of one */
    int ranks;
    int cores, chips, nodes; /* within a domain: ranks per chip, and all its chips and nodes */
    double bytes;            /* the whole buffer */
    bool reduces;
    bool rooted; /* broadcast or reduce: a rank has no part of its own to leave out */
} cp_stage;

extern const char cp_round_latency_name[];

typedef void cp_phase(const cp_stage *stage, cp_cost *cost);

cp_phase cp_ring_phase, cp_kangaring_phase, cp_mesh_phase, cp_rdh_phase;

/* The call's ranks within a domain, and the ranks in one place of every domain with their part. */
cp_stage cp_local_stage(const cp_call *call);
cp_stage cp_network_stage(const cp_call *call);

/* Whichever of those holds all the ranks of a call that is not hierarchical. */
cp_stage cp_only_stage(const cp_call *call);

/* Adds the phases that the collective has. */
void cp_add_phases(cp_collective collective, cp_stage stage, cp_phase *phase, cp_cost *cost);

/* Adds the launch, and the phases of cp_only_stage(). */
void cp_add_flat(const cp_call *call, cp_phase *phase, cp_cost *cost);
void cp_add_neuron_launch(const cp_call *call, cp_cost *cost);

/* Adds the round in which the ranks of a chip share their parts, which mesh and RDH both have. */
void cp_add_round_within_chip(const cp_stage *stage, cp_cost *cost);

/* The latency of a round in which each rank exchanges data with so many peers. */
double cp_round_latency(const cp_stage *stage, double peers, bool between_nodes);

/* The time for each rank to send bytes over the network. */
cp_term cp_network_time(const cp_stage *stage, double bytes);

/* The time for each chip to send bytes to its neighbours, or straight to every other chip. */
cp_term cp_neighbour_time(const cp_stage *stage, double bytes);
cp_term cp_routed_time(const cp_stage *stage, double bytes);

/* The time for each rank to read and write bytes of its chip's memory, in a pipeline or not. */
cp_term cp_memory_time(const cp_stage *stage, double bytes, bool pipelined);

/* Why a stage cannot run KangaRing, or RDH, or NULL. */
const char *cp_kangaring_obstacle(const cp_stage *stage);
const char *cp_rdh_obstacle(const cp_stage *stage);

/* Why Neuron would not form this group at all, or would not run it as one stage, or NULL. */
const char *cp_group_obstacle(const cp_call *call);
const char *cp_flat_obstacle(const cp_call *call);

int cp_neuron_channels(const cp_comm *comm);

#endif
