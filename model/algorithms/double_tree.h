/* NCCL's double binary tree between domains, which tree and NVLS tree share.
 *
 * In each tree the root has one child and odd positions are leaves. The second tree is the first
 * mirrored or shifted, so that a domain which is busy in one is a leaf in the other. */
#ifndef COLLPLAN_MODEL_ALGORITHMS_DOUBLE_TREE_H
#define COLLPLAN_MODEL_ALGORITHMS_DOUBLE_TREE_H

#include "model/algorithm.h"

typedef struct {
    int depth;    /* hops from the deepest leaf to the root */
    int children; /* children of the busiest domain */
    /* The busiest domain sends each chunk to all of its peers: its children and its parent. */
    int peers;
} cp_double_tree;

cp_double_tree cp_double_tree_of(int domains);

/* A stream of chunks up the trees and down again. */
typedef struct {
    double chunk;
    double chunks;       /* per channel */
    double first, other; /* channels on the busiest adapter, in its busy tree and in the other */
    double adapters;     /* adapters in use */
    int local_children;  /* children of the busiest rank within its domain */
    double level_skew;   /* the share by which each level after the first takes longer */
    cp_term local_work;  /* one channel's work on a chunk, within the domain */
    cp_term local_link;  /* the scale-up link's time for one chunk of every channel */
} cp_tree_stream;

/* Adds the time of the first chunk through the trees, and of the steady stream behind it. */
void cp_add_tree_stream(const cp_call *call, const cp_tree_stream *stream, cp_cost *cost);

#endif
