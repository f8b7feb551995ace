/* NCCL's double binary tree between domains, which tree and NVLS tree share.
 *
 * In each tree the root has one child and odd positions are leaves. The second tree is the first
 * mirrored or shifted, so that a domain which is busy in one is a leaf in the other. */
#ifndef COLLPLAN_MODEL_DOUBLE_TREE_H
#define COLLPLAN_MODEL_DOUBLE_TREE_H

#include "model/algorithm.h"

typedef struct {
    int depth;    /* hops from the deepest leaf to the root */
    int children; /* of the busiest domain */
    int peers;    /* its children and its parent: it sends each chunk to every one of them */
} cp_double_tree;

cp_double_tree cp_double_tree_of(int domains);

/* A stream of chunks up the trees and down again. */
typedef struct {
    double chunk;
    double chunks;       /* per channel */
    double first, other; /* channels on the busiest adapter, in its busy tree and in the other */
    double adapters;     /* in use */
    int local_children;  /* that the busiest rank has within its domain */
    cp_term local_work;  /* of a channel for one chunk, within the domain */
    cp_term local_link;  /* of all channels for one chunk each */
} cp_tree_stream;

/* Adds the first chunk's way through the trees, and the steady stream behind it. */
void cp_add_tree_stream(const cp_call *call, const cp_tree_stream *stream, cp_cost *cost);

#endif
