#include <math.h>

#include "exec/probe/probe.h"
#include "model/predict.h"

/* Each figure is the fastest of several runs in each of several passes: that is the machine's
 * speed, and the rest is its other work. */
#define PASSES 3
static const cp_method brief = {.warmup = 2, .runs = 3};

/* Once a message takes this long, larger ones are timed singly: back to back, ranks drift apart, as
 * those of a round cannot. */
#define LONG_US 500.0
static const cp_method singly = {.warmup = 1, .calls = 1, .runs = 7};

/* A stall can put pairs out of step for a call, and each then has a shared rail to itself. So these
 * calls are timed as one run. */
static const cp_method thrice = {.calls = 3, .runs = 1};

/* A link on which a message takes this long has shown its rate, and larger sizes are skipped. */
#define SLOW_US 25000.0

static void keep_least(double *least, double us)
{
    *least = *least > 0 ? fmin(*least, us) : us;
}

/* A sendrecv is one round: every rank sends to the next while it receives from the one before. */
static cp_status time_call(cp_runner *runner, cp_collective collective, uint64_t bytes,
                           cp_method method, double *least, cp_error *err)
{
    static const cp_choice direct = {.algorithm = "p2p", .protocol = "simple"};
    static const cp_choice ring = {.algorithm = "ring", .protocol = "simple"};
    const cp_case call = cp_case_of(collective, collective == CP_SENDRECV ? direct : ring,
                                    CP_ELEMENT_FP32, bytes, cp_runner_world(runner)->ranks);
    cp_result result;
    cp_status status = cp_runner_measure(runner, &call, method, &result, err);

    if (status != CP_OK)
        return status;
    if (*result.outcome.refusal)
        return cp_fail(err, CP_ERR_FAILED, "cannot probe the link: %s", result.outcome.refusal);
    if (result.mismatches.count)
        return cp_fail(err, CP_ERR_FAILED, "the probe gave wrong data on rank %d",
                       result.mismatches.rank);
    keep_least(least, result.timing.min_us);
    return CP_OK;
}

static cp_status time_step(cp_runner *runner, cp_local_step step, uint64_t bytes, cp_method method,
                           double *least, cp_error *err)
{
    cp_run_times timing;
    cp_status status = cp_runner_time_local(runner, step, bytes, method, &timing, err);

    if (status == CP_OK)
        keep_least(least, timing.min_us);
    return status;
}

static bool has_two_links(const cp_world *world)
{
    return world->nodes > 1 && world->nodes < world->ranks;
}

/* With two kinds of link, a sendrecv would show only the slower. */
static cp_status time_message(cp_runner *runner, cp_local_step step, uint64_t bytes,
                              cp_method method, double *least, cp_error *err)
{
    return has_two_links(cp_runner_world(runner))
               ? time_step(runner, step, bytes, method, least, err)
               : time_call(runner, CP_SENDRECV, bytes, method, least, err);
}

static cp_status time_link(cp_runner *runner, cp_local_step step, cp_probe_times *t, cp_error *err)
{
    cp_link_times *link = step == CP_LOCAL_SEND_WITHIN ? &t->within : &t->link;
    cp_status status = time_message(runner, step, sizeof(float), brief, &link->latency, err);
    double last_us = 0;

    for (int i = 0; i < CP_HOST_SIZES && status == CP_OK && last_us < SLOW_US; i++) {
        status = time_message(runner, step, cp_host_size(i), last_us > LONG_US ? singly : brief,
                              &link->message[i], err);
        if (status == CP_OK && cp_runner_world(runner)->nodes == 1)
            status = time_call(runner, CP_ALLREDUCE, cp_host_size(i), brief, &t->ring[i], err);
        last_us = link->message[i] - link->latency;
    }
    return status;
}

static int largest_timed(const cp_link_times *link)
{
    int at = CP_HOST_SIZES - 1;

    while (at > 0 && link->message[at] == 0)
        at--;
    return at;
}

static cp_status time_pass(cp_runner *runner, cp_probe_times *t, cp_error *err)
{
    static const cp_local_step steps[] = {CP_LOCAL_REDUCE, CP_LOCAL_COPY};
    cp_status status = CP_OK;

    for (size_t k = 0; k < CP_COUNT(steps); k++)
        for (int i = 0; i < CP_HOST_SIZES && status == CP_OK; i++)
            status =
                time_step(runner, steps[k], cp_host_size(i), brief, &t->local[steps[k]][i], err);
    if (status == CP_OK)
        status = time_link(runner, CP_LOCAL_SEND_ACROSS, t, err);
    if (status != CP_OK || !has_two_links(cp_runner_world(runner)))
        return status;
    const int size = largest_timed(&t->link);

    status = time_step(runner, CP_LOCAL_SEND_ALL_ACROSS, cp_host_size(size), thrice,
                       &t->all_across[size], err);
    return status == CP_OK ? time_link(runner, CP_LOCAL_SEND_WITHIN, t, err) : status;
}

/* Noise can make a larger message look faster than the smallest. */
static double latency_of(const cp_link_times *link)
{
    double us = link->latency;

    for (int i = 0; i < CP_HOST_SIZES && link->message[i] > 0; i++)
        us = fmin(us, 0.95 * link->message[i]);
    return us;
}

/* The model gives both links the network's curve of rate against size. This scales that curve to
 * the times within a node, by least squares of their relative errors. */
static void find_within(const cp_link_times *within, cp_probe *probe)
{
    double squares = 0, products = 0;

    probe->within_latency_us = latency_of(within);
    for (int i = 0; i < CP_HOST_SIZES && within->message[i] > 0; i++) {
        double at_network_rate = (double)cp_host_size(i) / probe->link_rate[i] / within->message[i];

        squares += at_network_rate * at_network_rate;
        products += at_network_rate * (1 - probe->within_latency_us / within->message[i]);
    }
    probe->within_rate = probe->link_rate[CP_HOST_SIZES - 1] * squares / products;
}

/* Ranks that share their rails slow each other down. */
static int count_rail_sets(const cp_probe_times *t, const cp_world *world)
{
    const int size = largest_timed(&t->link), local = (world->ranks - 1) / world->nodes + 1;

    return (int)lround(fmax(1, local * fmin(1, t->link.message[size] / t->all_across[size])));
}

static void find_rates(const cp_probe_times *t, cp_probe *probe)
{
    probe->latency_us = latency_of(&t->link);
    for (int i = 0; i < CP_HOST_SIZES; i++) {
        double bytes = (double)cp_host_size(i);

        probe->link_rate[i] = i == 0 || t->link.message[i] > 0
                                  ? bytes / (t->link.message[i] - probe->latency_us)
                                  : probe->link_rate[i - 1];
        probe->reduce_rate[i] = bytes / t->local[CP_LOCAL_REDUCE][i];
        probe->copy_rate[i] = bytes / t->local[CP_LOCAL_COPY][i];
    }
}

/* The cost of forwarding is what the ring took beyond its messages and sums, shared among the
 * blocks that it passed on. */
static cp_status find_forwarding(const cp_probe_times *t, cp_probe *probe, cp_error *err)
{
    int ranks = probe->world.ranks;
    cp_platform *platform = NULL;
    cp_query query = cp_query_best(CP_ALLREDUCE, 0);
    cp_comm comm;
    cp_status status = cp_probe_platform(probe, (cp_overrides){0}, &platform, err);

    if (status == CP_OK)
        status = cp_comm_init(platform, &platform->profiles[platform->default_profile],
                              (cp_shape){1, ranks, 1}, NULL, &comm, err);
    if (status == CP_OK)
        status = cp_query_choose("ring", NULL, CP_PICK_BEST, &query, err);
    for (int i = 0; i < CP_HOST_SIZES && status == CP_OK; i++) {
        cp_candidate ring;
        double us = 0;

        query.bytes = cp_host_size(i);
        status = cp_choose(&comm, &query, &ring, &us, err);
        if (t->ring[i] > us)
            probe->forward_rate[i] =
                (2 * ranks - 3) * (double)query.bytes / ranks / (t->ring[i] - us);
    }
    cp_platform_free(platform);
    return status;
}

cp_status cp_probe_measure(cp_runner *runner, cp_probe *probe, cp_error *err)
{
    const cp_world *world = cp_runner_world(runner);
    cp_status status = CP_OK;
    cp_probe_times *t = &probe->times;

    *probe = (cp_probe){.world = *world, .times = *t};
    if (world->ranks < 2)
        return cp_fail(err, CP_ERR_INPUT, "measuring a link takes two ranks or more");
    for (int pass = 0; pass < PASSES && status == CP_OK; pass++)
        status = time_pass(runner, t, err);
    if (status != CP_OK)
        return status;
    find_rates(t, probe);
    if (has_two_links(world)) {
        find_within(&t->within, probe);
        probe->rail_sets = count_rail_sets(t, world);
    }
    return world->nodes == 1 ? find_forwarding(t, probe, err) : CP_OK;
}
