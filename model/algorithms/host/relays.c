#include "model/algorithms/host/relays.h"

#include "model/algorithms/double_tree.h"

/* Returns the bytes in the first piece of every channel together. */
static double piece_of(const cp_call *call)
{
    return cp_min((double)call->bytes, CP_HOST_CHUNK * call->channels);
}

/* Calls follow each other down the chain, so its length does not count. A rank in the middle takes
 * one round more than there are pieces: it receives the first before it can send any. */
void cp_host_chain_cost(const cp_call *call, cp_cost *cost)
{
    cp_host_link link = cp_host_outer_link(call, 1);
    int ranks = call->comm->topology.shape.ranks;
    double piece = piece_of(call);
    double pieces = (double)call->bytes / piece;
    bool reduces = call->collective == CP_REDUCE;

    if (ranks == 1 || (ranks == 2 && !reduces))
        cp_host_add_copy(call, (double)call->bytes, cost);
    if (ranks > 1)
        cp_host_add_rounds(&link, pieces, (cp_host_round){1, piece, reduces ? piece : 0}, cost);
    if (ranks > 2) {
        cp_host_add_rounds(&link, 1, (cp_host_round){1, piece, 0}, cost);
        cp_host_add_forwarding(call, (double)call->bytes, cost);
    }
}

/* Adds levels that a piece climbs and later descends. A parent's children share its link. */
static void add_levels(const cp_host_link *link, double levels, double children, double moved,
                       cp_cost *cost)
{
    cp_host_add_rounds(link, levels, (cp_host_round){children, moved, moved}, cost);
    cp_host_add_rounds(link, levels, (cp_host_round){children, moved, 0}, cost);
}

/* The first piece goes up and down a chain in each node and a tree between them. The rest follow
 * at the rate of the rank with the most neighbours. Every second channel takes the mirrored tree,
 * in which that rank is a leaf. */
static void tree_cost(const cp_call *call, cp_cost *cost)
{
    const cp_topology *topology = &call->comm->topology;
    cp_double_tree tree = cp_double_tree_of(topology->domains);
    cp_host_link local = cp_host_local_link(call);
    cp_host_link outer = cp_host_outer_link(call, 1);
    int chain = topology->ranks_per_domain - 1;
    int first_tree = (call->channels + 1) / 2;
    double share = (double)first_tree / call->channels;
    double piece = piece_of(call);

    if (topology->shape.ranks == 1) {
        cp_host_add_copy(call, (double)call->bytes, cost);
        return;
    }
    /* The root has one child, and so has that child when the count is one past a power of two. */
    int below = topology->domains - 1;
    int narrow = (below > 0) + (below > 1 && (below & (below - 1)) == 0);

    add_levels(&local, chain, 1, piece, cost);
    add_levels(&outer, narrow, 1, share * piece, cost);
    add_levels(&outer, tree.depth - narrow, 2, 2 * share * piece, cost);

    double peers = tree.depth > 0 ? tree.peers : cp_min(chain, 2);
    double moved = tree.depth > 0 ? share * peers + 1 - share : peers;
    double added = share * tree.children + (chain > 0);

    cp_host_add_rounds(&outer, (double)call->bytes / piece - 1,
                       (cp_host_round){peers, moved * piece, added * piece}, cost);
    /* On one node, every hop but the first passes on what it has just written. */
    cp_host_add_forwarding(call, (2 * chain - 1) * piece + peers * ((double)call->bytes - piece),
                           cost);
}

const cp_algorithm cp_host_tree = {
    .name = "tree",
    .traffic = CP_TRAFFIC_TREE,
    CP_HOST_ALGORITHM,
    .collectives = CP_BIT(CP_ALLREDUCE),
    .obstacle = cp_host_no_obstacle,
    .cost = tree_cost,
    .cut = cp_tree_cut,
};
