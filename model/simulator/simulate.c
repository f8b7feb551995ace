#include "model/simulator/simulate.h"

#include <math.h>
#include <stdlib.h>

#include "model/simulator/fold.h"
#include "model/simulator/orders.h"

#define SAMPLED_ROUNDS 8

typedef struct {
    const cp_comm *comm;
    const cp_query *query;
    const cp_prediction *closed_form;
    const cp_faults *faults;
    const cp_algorithm *algorithm;
    cp_schedule_spec spec;
    cp_schedule schedule;
    int *orders; /* those of the spec */
    cp_multiplicity multiplicity;
} job;

/* Cuts the call as the closed form did, and then lets the algorithm change that. */
static void describe(job *j)
{
    const cp_topology *topology = &j->comm->topology;
    const cp_cost *cost = &j->closed_form->cost;
    cp_collective collective = j->query->collective;
    bool has_blocks =
        collective == CP_ALLGATHER || collective == CP_REDUCESCATTER || collective == CP_ALLTOALL;
    cp_schedule_spec *spec = &j->spec;

    *spec = (cp_schedule_spec){
        .collective = collective,
        .ranks = topology->shape.ranks,
        .ranks_per_domain = topology->ranks_per_domain,
        .ranks_per_chip =
            (int)cp_min(cp_cores_per_chip(topology->hardware), topology->ranks_per_node),
        .count = cp_divide_up(j->query->bytes, has_blocks ? (uint64_t)topology->shape.ranks : 1),
        .channels = cost->channels_used > 1 ? cost->channels_used : 1,
        .chunk = (uint64_t)ceil(cost->chunk_bytes),
    };
    if (j->algorithm->cut)
        j->algorithm->cut(&(cp_cutting){j->comm, j->query->bytes, cost->chunk_bytes,
                                        cp_scale_up_rings(topology), spec});
    if (spec->order_count == 0)
        spec->order_count = spec->channels;
}

static cp_status build(job *j, cp_error *err)
{
    if (!j->orders)
        j->spec.orders = j->orders = cp_orders_make(&j->comm->topology, j->spec.order_count);
    if (!j->orders)
        return cp_out_of_memory(err);
    cp_schedule_free(&j->schedule);
    return cp_schedule_init(j->algorithm->name, &j->spec, &j->schedule, err);
}

typedef struct {
    double lanes, steps, messages, connections;
} run_size;

/* Counts the peers that a round sends to, which a builder lists together. */
static double peers_of(const cp_round *round)
{
    double peers = 0;

    for (size_t i = 0; i < round->count; i++)
        peers += round->steps[i].kind == CP_STEP_SEND &&
                 (i == 0 || round->steps[i - 1].peer != round->steps[i].peer);
    return peers;
}

/* Estimates a run's size from a few rounds of one rank's first channel. An empty round counts as a
 * step. */
static cp_status estimate(const cp_schedule *schedule, run_size *total, cp_error *err)
{
    uint64_t samples = schedule->rounds < SAMPLED_ROUNDS ? schedule->rounds : SAMPLED_ROUNDS;
    double copies = (double)schedule->endpoints * schedule->spec.channels;
    cp_round round = {0};
    cp_status status = CP_OK;

    *total = (run_size){.lanes = (double)schedule->endpoints * schedule->lanes};
    for (int lane = 0; lane < schedule->lanes / schedule->spec.channels; lane++) {
        double most_peers = 0;

        for (uint64_t i = 0; i < samples && status == CP_OK; i++) {
            double weight = copies * (double)schedule->rounds / (double)samples;

            status = cp_schedule_round(schedule, schedule->spec.ranks / 2, lane,
                                       i * (schedule->rounds / samples), &round, err);
            total->steps += weight * cp_max(1, (double)round.count);
            total->messages += weight * peers_of(&round);
            most_peers = cp_max(most_peers, peers_of(&round));
        }
        total->connections += copies * most_peers;
    }
    cp_round_free(&round);
    return status;
}

static cp_status refuse_above(double amount, double limit, const char *what, cp_error *err)
{
    if (amount <= limit)
        return CP_OK;
    return cp_fail(err, CP_ERR_INPUT,
                   "too large to simulate: about %.0f %s, and the limit is %.0f; "
                   "'collplan predict' answers at any scale",
                   amount, what, limit);
}

static cp_status prepare(job *j, const cp_simulate_options *options, cp_error *err)
{
    double fold_steps = options->fold_steps > 0 ? options->fold_steps : CP_SIMULATE_FOLD_STEPS;
    run_size total = {0};
    cp_status status = refuse_above(j->spec.ranks, CP_SIMULATE_MAX_RANKS, "ranks", err);

    if (status == CP_OK)
        status = build(j, err);
    if (status == CP_OK)
        status = estimate(&j->schedule, &total, err);
    if (j->schedule.channels_alike && cp_has_link_faults(j->faults))
        fold_steps *= 2;
    if (status == CP_OK && total.steps > fold_steps &&
        cp_fold(&j->comm->topology, &j->schedule, &j->spec, j->orders, &j->multiplicity)) {
        status = build(j, err);
        if (status == CP_OK)
            status = estimate(&j->schedule, &total, err);
    }
    if (status == CP_OK)
        status = refuse_above(total.steps, CP_SIMULATE_MAX_STEPS, "steps", err);
    if (status == CP_OK)
        status = refuse_above(total.lanes, CP_SIMULATE_MAX_LANES, "lanes", err);
    if (status == CP_OK)
        status = refuse_above(total.connections, CP_MAX_CONNECTIONS, "connections", err);
    if (status == CP_OK && options->observer && total.messages > options->most_observed)
        return cp_fail(err, CP_ERR_INPUT,
                       "too large to trace: about %.0f messages, and the limit is %.0f; "
                       "try fewer nodes or channels, or a smaller size",
                       total.messages, options->most_observed);
    return status;
}

static bool as_busy(double a_us, double b_us)
{
    return fabs(a_us - b_us) <= 0.005 * b_us;
}

/* Lists the busiest links, and zeroes their busy times in the network as it goes. */
static void list_busiest(const job *j, cp_network *network, cp_simulation *simulation)
{
    size_t count = cp_network_queue_count(network);

    while (simulation->busiest_count < CP_BUSIEST_LINKS) {
        size_t top = 0;

        for (size_t i = 1; i < count; i++)
            if (network->queues[i].busy_us > network->queues[top].busy_us)
                top = i;
        if (network->queues[top].busy_us == 0)
            return;
        cp_queue_kind kind = cp_network_queue_kind(network, top);
        cp_link_load *load = &simulation->busiest[simulation->busiest_count++];

        *load = (cp_link_load){.alike = -1,
                               .busy_us = network->queues[top].busy_us,
                               .bytes = kind == CP_QUEUE_POSTING
                                            ? 0
                                            : network->queues[top].bytes *
                                                  cp_multiplicity_on(j->multiplicity, kind)};
        cp_network_queue_name(network, top, load->name, sizeof load->name);
        for (size_t i = 0; i < count; i++) {
            if (as_busy(network->queues[i].busy_us, load->busy_us) &&
                cp_network_queue_kind(network, i) == kind) {
                network->queues[i].busy_us = 0;
                load->alike++;
            }
        }
    }
}

/* No run of the simulator was fitted to anything. It takes the closed form's basis where the two
 * agree, and on healthy hardware its range covers both. */
static void set_prediction(const job *j, cp_simulation *simulation)
{
    const cp_prediction *closed = j->closed_form;
    cp_prediction result = {
        .candidate = closed->candidate, .basis = closed->basis, .doubt = closed->doubt};
    double factor = closed->high_us / closed->cost.us;

    cp_cost_add(&result.cost, "events", simulation->run.us - simulation->correction.hidden_us);
    cp_cost_add(&result.cost, "jitter", simulation->correction.jitter_us);
    double us = result.cost.us;

    if (cp_has_faults(j->faults)) {
        result.basis = CP_BASIS_DATASHEET;
        factor = cp_max(factor, 1 + CP_DATASHEET_SPREAD.bandwidth);
    }
    result.low_us = us / factor;
    result.high_us = us * factor;
    if (!cp_has_faults(j->faults)) {
        result.low_us = cp_min(result.low_us, closed->low_us);
        result.high_us = cp_max(result.high_us, closed->high_us);
    }
    simulation->gap = fabs(us / closed->cost.us - 1);
    simulation->disagrees = simulation->gap > CP_SIMULATE_AGREEMENT && !cp_has_faults(j->faults);
    if (result.basis == CP_BASIS_CALIBRATED && simulation->disagrees)
        result.basis = CP_BASIS_EXTRAPOLATED;
    simulation->prediction = result;
}

static cp_status run_job(const job *j, const cp_simulate_options *options,
                         cp_simulation *simulation, cp_error *err)
{
    cp_step_timing timing = j->algorithm->step_timing(
        &(cp_timed_call){j->comm, j->closed_form->candidate.protocol, &j->schedule});
    cp_network network;
    cp_status status =
        cp_network_init(&j->comm->topology, &timing, j->faults, j->multiplicity, &network, err);

    if (status == CP_OK)
        status = cp_engine_run(&j->schedule, &network, options->observer, &options->progress,
                               &simulation->run, err);
    if (status == CP_OK) {
        simulation->correction = cp_correction_for(&network, &simulation->run);
        set_prediction(j, simulation);
        simulation->channels_run = j->spec.channels;
        list_busiest(j, &network, simulation);
    }
    cp_network_free(&network);
    return status;
}

cp_status cp_simulate(const cp_comm *comm, const cp_query *query, const cp_prediction *closed_form,
                      const cp_simulate_options *options, cp_simulation *simulation, cp_error *err)
{
    job j = {
        .comm = comm,
        .query = query,
        .closed_form = closed_form,
        .faults = &comm->platform->hardware.faults,
        .algorithm = closed_form->candidate.algorithm,
        .multiplicity = CP_SINGLE_CHANNEL,
    };

    if (comm->topology.shape.ranks == 1)
        return cp_fail(err, CP_ERR_INPUT,
                       "one rank sends nothing to simulate; 'collplan predict' times its copy");
    if (!cp_schedule_implements(j.algorithm->name, query->collective))
        return cp_fail(err, CP_ERR_INPUT, "%s has no schedule of its own; try %s nccl",
                       j.algorithm->name,
                       options->algorithm_option ? options->algorithm_option : "the algorithm");
    const char *unscheduled = j.algorithm->unscheduled ? j.algorithm->unscheduled(comm) : NULL;

    if (unscheduled)
        return cp_fail(err, CP_ERR_INPUT,
                       "%s has no schedule to simulate %s; 'collplan predict' estimates its time",
                       j.algorithm->name, unscheduled);
    describe(&j);
    cp_simulation result = {.channels = j.spec.channels};
    cp_status status = prepare(&j, options, err);

    if (status == CP_OK)
        status = run_job(&j, options, &result, err);
    if (status == CP_OK)
        *simulation = result;
    cp_schedule_free(&j.schedule);
    free(j.orders);
    return status;
}
