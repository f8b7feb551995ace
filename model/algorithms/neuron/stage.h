/* What Neuron's algorithms share. Each is made of phases, a reduce-scatter or an all-gather or one
 * after the other, and a phase runs either within a NeuronLink domain or across the network. */
#ifndef COLLPLAN_MODEL_ALGORITHMS_NEURON_STAGE_H
#define COLLPLAN_MODEL_ALGORITHMS_NEURON_STAGE_H

#include "model/algorithms/step_timing.h"

#define CP_PHASED (CP_BIT(CP_ALLREDUCE) | CP_BIT(CP_ALLGATHER) | CP_BIT(CP_REDUCESCATTER))

/* These are the members that all of Neuron's rows have alike. */
#define CP_NEURON_ALGORITHM                                                                        \
    .runtime = CP_RUNTIME_NEURON, .nccl = CP_NCCL_NONE, .protocols = CP_BIT(CP_SIMPLE),            \
    .channels = cp_neuron_channels

/* A plain copy reads each byte once and writes it once. */
#define CP_COPY_ACCESSES 2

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

/* The local stage holds a domain's ranks and the whole buffer. The network stage holds one rank of
 * every domain, and that rank's part of the buffer. */
cp_stage cp_local_stage(const cp_call *call);
cp_stage cp_network_stage(const cp_call *call);

/* Returns the stage that holds all the ranks of a call that is not hierarchical. */
cp_stage cp_only_stage(const cp_call *call);

/* Adds the phases that the collective has. */
void cp_add_phases(cp_collective collective, cp_stage stage, cp_phase *phase, cp_cost *cost);

/* Adds the launch, and the phases of cp_only_stage(). */
void cp_add_flat(const cp_call *call, cp_phase *phase, cp_cost *cost);
void cp_add_neuron_launch(const cp_call *call, cp_cost *cost);

/* Adds the round in which the ranks of a chip share their parts, which mesh and RDH both have. */
void cp_add_round_within_chip(const cp_stage *stage, cp_cost *cost);

/* Returns the latency of a round in which each rank exchanges data with so many peers. */
double cp_round_latency(const cp_stage *stage, double peers, bool between_nodes);

/* Returns the latency of the round in which a chip's ranks pool their data before it leaves the
 * chip, or share it afterwards. It is 0 if there is nothing to pool, or no other chip. */
double cp_pooling_latency(const cp_stage *stage);

/* Returns the time for each rank to send bytes over the network. */
cp_term cp_network_time(const cp_stage *stage, double bytes);

/* These return the time for each chip to send bytes to its neighbours, to one partner for each of
 * its ranks, and straight to every other chip. */
cp_term cp_neighbour_time(const cp_stage *stage, double bytes);
cp_term cp_pairwise_time(const cp_stage *stage, double bytes);
cp_term cp_routed_time(const cp_stage *stage, double bytes);

/* Returns the time for each rank to read and write bytes of its chip's memory. */
cp_term cp_memory_time(const cp_stage *stage, double bytes, bool pipelined);

/* Adds a latency, and then the longer of the times of the links and of the memory. Either may be
 * CP_NO_TIME. */
#define CP_NO_TIME ((cp_term){"memory", 0})
void cp_add_transfer(const cp_stage *stage, cp_term latency, cp_term link, cp_term memory,
                     cp_cost *cost);

/* These return why a stage cannot run KangaRing, or RDH, or NULL if it can. */
const char *cp_kangaring_obstacle(const cp_stage *stage);
const char *cp_rdh_obstacle(const cp_stage *stage);

/* The first returns why Neuron would not form this group at all, and the second also why it would
 * not run it as one stage. Both return NULL if it would. */
const char *cp_group_obstacle(const cp_call *call);
const char *cp_flat_obstacle(const cp_call *call);

int cp_neuron_channels(const cp_comm *comm);

/* Cuts a call for an algorithm that exchanges whole blocks, on one channel. */
void cp_exchange_cut(const cp_cutting *cutting);

/* Returns the simulator's timing of an algorithm that exchanges blocks in rounds, as mesh does. */
cp_step_timing cp_exchange_step_timing(const cp_timed_call *call);

/* Returns the simulator's timing of an algorithm that streams data round a ring. accesses is how
 * many times a rank reads or writes each byte. */
cp_step_timing cp_stream_step_timing(const cp_timed_call *call, double accesses);

#endif
