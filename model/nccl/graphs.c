/* NCCL (src/graph/search.cc) walks down an array of speeds, packs as many channels as it can into
 * the links at each, and keeps the best; then it tries to raise the rate of what it kept. It packs
 * by backtracking. On identical GPUs, counting the load on each link gives the same answer. */
#include "model/nccl/graphs.h"

#include <limits.h>
#include <math.h>

#include "base/units.h"

/* NCCL falls back on this graph when nothing fits. */
static const cp_nccl_graph last_resort = {1, 0.1 * CP_GB_PER_S, 0.1 * CP_GB_PER_S};

static int min(int a, int b)
{
    return a < b ? a : b;
}

static cp_nccl_speeds speeds_of(const cp_nccl_view *view)
{
    return view->networked ? view->inter_speeds : view->intra_speeds;
}

static const double *first_speed(const cp_nccl_view *view)
{
    return cp_nccl_speed_at_most(speeds_of(view),
                                 view->networked ? view->adapter_rate : view->lane_rate);
}

/* The search gives up below half the rate of the best graph so far. */
static bool worth_trying(double rate, cp_nccl_graph best)
{
    return rate > 0.49 * best.inter_rate;
}

static int network_room(const cp_nccl_view *view, double rate)
{
    return view->networked ? view->adapters * cp_nccl_fit(view->adapter_rate, rate) : INT_MAX;
}

/* Returns how many channels can pass through every GPU. */
static int loop_room(const cp_nccl_view *view, double rate)
{
    return view->gpus > 1 ? view->lanes * cp_nccl_fit(view->lane_rate, rate) : INT_MAX;
}

/* A chain's last GPU sends to no peer, so chains that end at different GPUs pack tighter. */
static int chain_room(const cp_nccl_view *view, double rate)
{
    int loops = loop_room(view, rate);

    if (view->gpus == 1 || (!view->nvlink && (view->gpus > 2 || view->networked)))
        return loops;
    return loops + loops / (view->gpus - 1);
}

/* A ring that leaves by the adapter it came in by is a loop. Rings in pairs may swap adapters
 * instead, and are then chains; GPUs pinned to their adapters allow nothing else. */
static int ring_room(const cp_nccl_view *view, double rate)
{
    int network = network_room(view, rate);
    int loops = min(loop_room(view, rate), network);

    if (!view->networked || view->gpus == 1 || (loops == network && !view->pinned))
        return loops;

    int paired = min(chain_room(view, rate), network) / 2 * 2;

    if (view->pinned)
        return min(paired, CP_NCCL_MAX_PINNED_RINGS);
    return paired > loops ? paired : loops;
}

cp_nccl_graph cp_nccl_split_channels(const cp_nccl_view *view, cp_nccl_graph graph, int limit)
{
    double threshold = (view->sm > 80 && graph.channels > 4 ? 50 : 25) * CP_GB_PER_S;

    if (graph.intra_rate < threshold || graph.channels >= limit)
        return graph;
    return (cp_nccl_graph){min(2 * graph.channels, limit), graph.intra_rate / 2,
                           graph.inter_rate / 2};
}

/* The search stops once the rings fill the adapters or a GPU's links. */
static double full_ring_rate(const cp_nccl_view *view)
{
    double outside = view->networked ? view->adapters * view->adapter_rate : INFINITY;
    double inside = view->gpus > 1 && view->nvlink ? view->lanes * view->lane_rate : INFINITY;

    return fmin(outside, inside);
}

cp_nccl_graph cp_nccl_ring_graph(const cp_nccl_view *view)
{
    double enough = full_ring_rate(view);
    cp_nccl_graph best = {0};

    for (const double *rate = first_speed(view); worth_trying(*rate, best); rate++) {
        int channels = min(ring_room(view, *rate), CP_NCCL_MAX_RINGS);

        if (channels * *rate > best.channels * best.intra_rate)
            best = (cp_nccl_graph){channels, *rate, *rate};
        if (best.channels == CP_NCCL_MAX_RINGS || best.channels * best.intra_rate >= enough)
            break;
    }
    if (best.channels == 0)
        return last_resort;

    best = cp_nccl_split_channels(view, best, CP_NCCL_MAX_RINGS);
    for (const double *rate = cp_nccl_speed_at_most(speeds_of(view), best.inter_rate);
         rate != speeds_of(view) && ring_room(view, rate[-1]) >= best.channels; rate--)
        best.intra_rate = best.inter_rate = rate[-1];
    return best;
}

/* Between domains the adapters lead the search to start chains at each GPU in turn. Within one it
 * repeats a chain until that no longer fits and then backtracks, which ends in time only for two
 * GPUs, or for up to four with room to spare. */
static bool trees_fit(const cp_nccl_view *view, int channels, double rate)
{
    int room = chain_room(view, rate);

    if (view->networked && !view->nvlink) /* half of a tree leaves by the same PCIe link */
        return room >= channels &&
               (view->gpus == 1 || cp_nccl_fit(view->pcie_rate, 1.5 * rate) >= channels);
    if (view->networked || view->gpus <= 2)
        return room >= channels;
    return (view->gpus <= 4 && room > channels) || loop_room(view, rate) >= channels;
}

cp_nccl_graph cp_nccl_tree_graph(const cp_nccl_view *view, int channels)
{
    const double *rate = first_speed(view);

    while (*rate > 0 && (network_room(view, *rate) < channels || !trees_fit(view, channels, *rate)))
        rate++;
    if (*rate == 0)
        return last_resort;

    double inter_rate = *rate;

    while (rate != speeds_of(view) && *rate < 2 * inter_rate && trees_fit(view, channels, rate[-1]))
        rate--;
    return (cp_nccl_graph){channels, *rate, inter_rate};
}

bool cp_nccl_rings_are_same(const cp_nccl_view *view, cp_nccl_graph ring)
{
    const int steps_allowed = 256; /* to the search for identical rings */

    if (view->networked)
        return view->adapters == 1 || ring.channels == 1;
    return view->lanes == 1 && ring.channels / 2 * (view->gpus + 1) <= steps_allowed;
}

/* From Hopper on, NCCL tries a plain tree as soon as the search for a balanced one fails. That
 * happens when no second GPU is near an adapter, or when the backtracking goes too deep. */
bool cp_nccl_tree_is_balanced(const cp_nccl_view *view, cp_nccl_graph tree)
{
    const int too_deep = 24;

    if (view->gpus == 1 || view->sm < 90)
        return view->gpus > 1;
    if (view->networked)
        return view->paired;

    int squeezed_in = tree.channels - loop_room(view, tree.intra_rate);

    return squeezed_in <= 0 || view->gpus == 2 ||
           squeezed_in * view->gpus * (view->gpus - 1) < too_deep;
}

/* Every head loads the link of every GPU once, and its own twice. */
cp_nccl_graph cp_nccl_nvls_graph(const cp_nccl_view *view)
{
    int most = min(view->networked ? view->adapters : view->gpus, CP_NCCL_MAX_NVLS_HEADS);
    int least = view->networked ? 1 : most;
    cp_nccl_graph best = {0};
    const double *kept = NULL;

    for (const double *rate = first_speed(view); best.channels < most && worth_trying(*rate, best);
         rate++) {
        int heads = min(loop_room(view, *rate) - 1, most);

        if (heads >= least && heads > best.channels && network_room(view, *rate) > 0) {
            best = (cp_nccl_graph){heads, *rate, *rate};
            kept = rate;
        }
    }
    while (kept && kept != speeds_of(view) && best.inter_rate < 2 * best.intra_rate &&
           network_room(view, kept[-1]) > 0)
        best.inter_rate = *--kept;
    return best;
}

/* A head trades its whole rate with its peers, and a share of it with each other head. */
cp_nccl_graph cp_nccl_collnet_direct_graph(const cp_nccl_view *view)
{
    int heads = view->adapters;
    double room =
        view->gpus > 1 ? view->lane_rate / (1 + (heads - 1.0) / (view->gpus - 1)) : INFINITY;
    const double *rate = cp_nccl_speed_at_most(view->inter_speeds, fmin(view->adapter_rate, room));
    cp_nccl_graph graph = {heads, *rate, *rate};

    graph = cp_nccl_split_channels(view, graph, view->gpus);
    if (graph.channels > heads)
        return graph;
    while (rate != view->inter_speeds && graph.intra_rate < 2 * graph.inter_rate &&
           rate[-1] <= room)
        graph.intra_rate = *--rate;
    return graph;
}
