/* What NCCL settles on when it creates a communicator: its graphs and its channel counts. */
#ifndef COLLPLAN_MODEL_NCCL_SETUP_H
#define COLLPLAN_MODEL_NCCL_SETUP_H

#include "hwdb/run_settings.h"
#include "model/topology.h"

/* A connection's buffer has this many slots, so this many steps can be in flight. */
#define CP_BUFFER_SLOTS 8

/* These have the values of NCCL's own NCCL_ALGO_ constants. */
typedef enum {
    CP_NCCL_NONE = -1, /* an algorithm that NCCL's tuning does not cover */
    CP_NCCL_TREE,
    CP_NCCL_RING,
    CP_NCCL_COLLNET_DIRECT,
    CP_NCCL_COLLNET_CHAIN,
    CP_NCCL_NVLS,
    CP_NCCL_NVLS_TREE,
    CP_NCCL_PAT,
    CP_NCCL_ALGORITHM_COUNT
} cp_nccl_algorithm;

/* The outcome of one of NCCL's graph searches. Rates are its planning figures, per channel. */
typedef struct {
    int channels; /* before doubling; 0: there is no such graph */
    double intra_rate, inter_rate;
} cp_nccl_graph;

typedef struct {
    int version;
    cp_nccl_graph ring, tree, nvls;        /* the channels of nvls are its heads */
    cp_nccl_graph collnet, collnet_direct; /* collnet is CollNet chain's graph */
    bool same_rings;                       /* every ring visits the ranks in one order */
    bool balanced_tree; /* two ranks of a domain share a tree's sends to the network */

    /* None of these counts falls when a link gets faster. */
    int channels;          /* of ring, tree, PAT and CollNet */
    int nvls_channels;     /* 0 without NVLS */
    int p2p_channels;      /* for all of a rank's sends together */
    int p2p_peer_channels; /* for its sends to one peer */

    /* In bytes: what the run sets, or else what the platform's network plugin does. */
    int buffer_size; /* of a connection, for Simple */
    int p2p_chunk;   /* over the network if the job has one, and otherwise inside the domain */
    int nvls_chunk, nvls_tree_chunk;

    bool changed;     /* the run's settings made any of the above differ from the platform's own */
    bool ll128_safe;  /* the paths keep 128-byte stores whole, by NCCL's test */
    bool simple_only; /* the network plugin turns LL and LL128 off, on one node too */
} cp_nccl_setup;

/* Works out NCCL's graphs and channel counts, in constant time. version is the real one, modelled
 * or not. */
void cp_nccl_setup_init(const cp_topology *topology, int version, cp_nccl_setup *setup);

/* Gives a set-up the channel counts and sizes that follow from a run's settings, in place of those
 * of any earlier ones. */
void cp_nccl_setup_apply(const cp_topology *topology, const cp_run_settings *settings,
                         cp_nccl_setup *setup);

/* Whether two set-ups have the same channel counts, buffers and chunks. */
bool cp_nccl_same_sizes(const cp_nccl_setup *a, const cp_nccl_setup *b);

#endif
