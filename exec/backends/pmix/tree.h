/* A team's allgather, over TCP connections that form a binomial tree.
 *
 * PMIx serves only to exchange addresses: it sends every key again at each fence, so a long sweep
 * would slow to seconds a case. A connection also shows when its peer has
 * gone. Nothing that is timed passes here. */
#ifndef COLLPLAN_EXEC_BACKENDS_PMIX_TREE_H
#define COLLPLAN_EXEC_BACKENDS_PMIX_TREE_H

#include <stdint.h>

#include "exec/team.h"

#define CP_TREE_LEVELS 31

/* How a rank's children reach it. Only the job's ranks know the secret. */
typedef struct {
    char host[256];
    uint16_t port;
    unsigned char secret[16];
} cp_tree_address;

typedef struct {
    const cp_team *team; /* only its rank, ranks and check() are used */
    double timeout_us;
    cp_tree_address address;
    int listener, parent;
    int children[CP_TREE_LEVELS]; /* child k is the rank 2^k further on; -1 if there is none */
} cp_socket_tree;

static inline int cp_tree_parent_of(int rank)
{
    return rank & (rank - 1);
}

/* Listens only if the rank has children, and on loopback if every rank is on this machine. Fills in
 * the address. Whatever the outcome, the caller calls cp_socket_tree_close(). */
cp_status cp_socket_tree_listen(const cp_team *team, double timeout_us, cp_socket_tree *tree,
                                cp_error *err);

/* Connects to the parent, unless this is rank 0, accepts the children and stops listening. */
cp_status cp_socket_tree_link(cp_socket_tree *tree, const cp_tree_address *parent, cp_error *err);

cp_status cp_socket_tree_allgather(const cp_socket_tree *tree, const void *mine, size_t bytes,
                                   void *all, cp_error *err);
void cp_socket_tree_close(cp_socket_tree *tree);

#endif
