/* The outcomes of NCCL's graph searches. Private to this folder. */
#ifndef COLLPLAN_MODEL_NCCL_GRAPHS_H
#define COLLPLAN_MODEL_NCCL_GRAPHS_H

#include "model/nccl/setup.h"
#include "model/nccl/view.h"

#define CP_NCCL_MAX_RINGS 32        /* the most that a search makes */
#define CP_NCCL_MAX_PINNED_RINGS 12 /* the most when GPUs are pinned to adapters */
#define CP_NCCL_MAX_NVLS_HEADS 32   /* ranks of a domain that drive the switch's reductions */
#define CP_NCCL_MAX_COLLNET_RANKS 8 /* in a domain */

cp_nccl_graph cp_nccl_ring_graph(const cp_nccl_view *view);

/* NCCL asks for as many trees, and CollNet chains, as it found rings. */
cp_nccl_graph cp_nccl_tree_graph(const cp_nccl_view *view, int channels);

bool cp_nccl_rings_are_same(const cp_nccl_view *view, cp_nccl_graph ring);
bool cp_nccl_tree_is_balanced(const cp_nccl_view *view, cp_nccl_graph tree);

cp_nccl_graph cp_nccl_nvls_graph(const cp_nccl_view *view);
cp_nccl_graph cp_nccl_collnet_direct_graph(const cp_nccl_view *view);

/* Splits each channel in two, up to a limit, if it is more than one thread block can drive. */
cp_nccl_graph cp_nccl_split_channels(const cp_nccl_view *view, cp_nccl_graph graph, int limit);

#endif
