/* NCCL's tree: a chain within each domain, and a double binary tree between the chains' heads.
 * Channels go through every order in one tree, and then through every order in the other. */
#include "model/algorithms/binary_tree.h"
#include "model/schedule/chain.h"

static const char *plan(cp_schedule *schedule)
{
    cp_chains_plan(schedule);
    schedule->channel_period = 2 * schedule->spec.order_count;
    return NULL;
}

static void describe(cp_relay *relay)
{
    const cp_schedule *schedule = relay->schedule;
    cp_neighbours neighbours = cp_chain_neighbours(relay);

    if (neighbours.parent < 0) {
        int which = cp_chain_channel(relay) / schedule->spec.order_count % 2;
        int domain = relay->endpoint / schedule->spec.ranks_per_domain;
        cp_tree_links links = cp_binary_tree(schedule->domains, which, domain);

        if (links.parent >= 0)
            neighbours.parent = cp_chain_head(relay, links.parent);
        for (int i = 0; i < links.child_count; i++)
            neighbours.children[neighbours.child_count++] = cp_chain_head(relay, links.children[i]);
    }
    cp_chain_describe(relay, &neighbours);
}

static void write_round(cp_round_writer *writer)
{
    cp_relays_write(writer, describe);
}

const cp_builder cp_tree_builder = {CP_ONLY(CP_ALLREDUCE), plan, write_round};
