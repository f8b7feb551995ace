#include "model/algorithms/double_tree.h"

#include "model/channel.h"
#include "model/links.h"
#include "model/parameters.h"

cp_double_tree cp_double_tree_of(int domains)
{
    return (cp_double_tree){
        .depth = cp_log2_ceil(domains),
        .children = (domains > 1) + (domains > 3),
        .peers = (domains > 1) + (domains > 2) + (domains > 3),
    };
}

void cp_add_tree_stream(const cp_call *call, const cp_tree_stream *stream, cp_cost *cost)
{
    const cp_comm *comm = call->comm;
    cp_double_tree tree = cp_double_tree_of(comm->topology.domains);
    double further_children = cp_max(0, tree.children + stream->local_children - 1);
    double work = stream->chunk * (1 + cp_value(comm, CP_TREE_FAN) * further_children) /
                  cp_value_for(comm, CP_TREE_RATE, call->protocol);
    cp_term own = cp_longer((cp_term){cp_channel_rate_name, work}, stream->local_work);
    cp_term links = stream->local_link;
    cp_term messages = {0};
    cp_term adapter = {0};

    if (tree.depth > 0) {
        double sends = tree.peers * stream->first + stream->other;
        double hop = cp_net_hop(call, stream->chunk, stream->first + stream->other) +
                     cp_value(comm, CP_TREE_LEVEL);
        double window = (hop + cp_net_credit(call)) / CP_BUFFER_SLOTS * (1 - 1 / stream->chunks);

        /* A level passes a chunk on half-way through its work; the last is a step of the stream. */
        cp_cost_add(cost, "tree latency",
                    2 * (tree.depth + (tree.depth - 1) * stream->level_skew) * hop);
        cp_cost_add(cost, cp_fill_name, (tree.depth - 1) * work);
        own = cp_longer(own, (cp_term){cp_flow_control_name, window});
        messages = cp_message_limit(call, sends * (1 - 1 / stream->chunks));
        adapter = cp_adapter_limit(call, sends * stream->chunk);
        adapter.us /= tree.peers > 1 ? cp_value(comm, CP_TREE_EFFICIENCY) : 1;
        links = cp_longer(links, cp_host_limit(call, stream->adapters * sends * stream->chunk));
    }
    const cp_term limits[] = {own, links, messages, adapter};

    cp_cost_add_steps(cost, stream->chunks - (tree.depth > 0 ? cp_value(comm, CP_TREE_OVERLAP) : 0),
                      limits, CP_COUNT(limits), cp_value(comm, CP_TREE_CONTENTION));
}
