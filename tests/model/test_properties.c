/* What must hold of every prediction, on seeded random platforms, shapes and sizes. */
#include <math.h>

#include "tests/model/cluster.h"

#define TRIALS_PER_PLATFORM 1500

typedef struct {
    cp_comm comm;
    cp_query query;
} question;

static question random_question(test_rng *rng, const cp_platform *platform)
{
    int count = platform->hardware.accelerator.count;
    int nodes = test_random_int(rng, 1, 1 << test_random_int(rng, 0, 14));
    int local = test_random_int(rng, 1, count);

    while (platform->hardware.runtime.kind == CP_RUNTIME_NEURON && (local & (local - 1)))
        local--;
    cp_shape shape = {nodes, nodes * local, test_random_int(rng, 1, count / local)};
    cp_collective collective = (cp_collective)test_random_int(rng, 0, CP_COLLECTIVE_COUNT - 1);
    double octave = test_random_real(rng, -1, 41);

    return (question){comm_with(platform, shape, NULL),
                      cp_query_best(collective, (uint64_t)exp2(fmin(40, fmax(0, octave))))};
}

static const char *describe(const question *q, cp_candidate candidate)
{
    cp_shape shape = q->comm.topology.shape;

    return test_format("%s -n %d -r %d --groups %d -c %s -s %llu, %s/%s on %d",
                       q->comm.platform->name, shape.nodes, shape.ranks, shape.groups,
                       cp_collective_name(q->query.collective), (unsigned long long)q->query.bytes,
                       candidate.algorithm->name, cp_protocol_name(candidate.protocol),
                       candidate.channels);
}

static void for_each_question(void (*check)(test_rng *rng, const question *q))
{
    test_rng rng = {7};

    for (size_t i = 0; cp_platform_builtin(i); i++) {
        cp_platform *platform = LOAD(cp_platform_builtin(i));

        for (int trial = 0; trial < TRIALS_PER_PLATFORM; trial++) {
            platform->hardware.network.reduces = trial % 4 == 0;
            question q = random_question(&rng, platform);

            check(&rng, &q);
        }
    }
}

/* The least that must enter or leave one of so many equal parties, whatever the algorithm. */
static double must_move(const question *q, double parties)
{
    double bytes = (double)q->query.bytes;

    if (parties == 1)
        return 0;
    if (q->query.collective == CP_ALLGATHER || q->query.collective == CP_REDUCESCATTER)
        return bytes * (parties - 1) / parties;
    if (q->query.collective == CP_ALLTOALL)
        return bytes * q->comm.topology.shape.ranks * (parties - 1) / (parties * parties);
    return bytes;
}

/* From the datasheet alone: a domain's NICs, and a chip's links plus all its node's NICs. */
static double wire_time(const question *q)
{
    const cp_hardware *hardware = &q->comm.platform->hardware;
    const cp_topology *topology = &q->comm.topology;
    double nics = hardware->network.nics * hardware->network.bandwidth;
    double chips = topology->shape.nodes *
                   ceil((double)topology->ranks_per_node / hardware->accelerator.cores);
    double chip_rate = hardware->scale_up.bandwidth + hardware->scale_up.between_nodes +
                       (topology->domains > 1 ? nics : 0);

    return fmax(must_move(q, topology->domains) * topology->shape.groups /
                    (nics * topology->nodes_per_domain),
                must_move(q, chips) / chip_rate);
}

static void check_sane(test_rng *rng, const question *q)
{
    cp_rival rivals[CP_MAX_RIVALS];
    cp_query forced = q->query;
    cp_prediction best = answer(q->comm, q->query);

    forced.channels = test_random_int(rng, 0, 1) ? test_random_int(rng, 1, CP_MAX_CHANNELS) : 0;
    for (size_t i = 0, count = cp_rivals(&q->comm, &forced, rivals); i < count; i++)
        if (!rivals[i].obstacle &&
            !(isfinite(rivals[i].us) && rivals[i].us > 0 && rivals[i].us >= wire_time(q)))
            test_fail("%s: %g us, and the wire takes %g", describe(q, rivals[i].candidate),
                      rivals[i].us, wire_time(q));
    require(isfinite(best.high_us) && best.low_us > 0);
    require(best.low_us < best.cost.us && best.cost.us < best.high_us);
    require(best.low_us >= wire_time(q) * (1 - 1e-9));
}

static void times_are_finite_and_no_faster_than_the_wire(void **state)
{
    (void)state;
    for_each_question(check_sane);
}

static void check_terms(test_rng *rng, const question *q)
{
    cp_cost cost = answer(q->comm, q->query).cost;
    double sum = 0;

    (void)rng;
    for (size_t i = 0; i < cost.term_count; i++) {
        require(cost.terms[i].name && cost.terms[i].us > 0);
        sum += cost.terms[i].us;
    }
    assert_near(sum, cost.us, 1e-9 * cost.us);
}

static void the_terms_add_up_to_the_time(void **state)
{
    (void)state;
    for_each_question(check_terms);
}

static void check_best(test_rng *rng, const question *q)
{
    cp_rival rivals[CP_MAX_RIVALS];
    cp_query stock = q->query;
    double best = answer(q->comm, q->query).cost.us;

    (void)rng;
    stock.pick = CP_PICK_DEFAULT;
    require(cp_rivals(&q->comm, &q->query, rivals) > 0);
    assert_near(rivals[0].us, best, 0);
    require(best <= answer(q->comm, stock).cost.us);
}

static void nothing_beats_the_best(void **state)
{
    (void)state;
    for_each_question(check_best);
}

static const char *speed_up(test_rng *rng, cp_hardware *hardware)
{
    double factor = test_random_int(rng, 0, 1) ? 2 : test_random_real(rng, 1, 4);

    switch (test_random_int(rng, 0, 5)) {
    case 0:
        hardware->network.bandwidth *= factor;
        return test_format("network.bandwidth x %g", factor);
    case 1:
        hardware->scale_up.bandwidth *= factor;
        return test_format("scale_up.bandwidth x %g", factor);
    case 2:
        hardware->host.pcie_bandwidth *= factor;
        return test_format("host.pcie_bandwidth x %g", factor);
    case 3:
        hardware->network.latency /= factor;
        return test_format("network.latency / %g", factor);
    case 4:
        hardware->accelerator.memory_bandwidth *= factor;
        return test_format("accelerator.memory_bandwidth x %g", factor);
    default:
        hardware->network.nics *= 2;
        return "network.nics x 2";
    }
}

static void check_faster(test_rng *rng, const question *q)
{
    cp_platform faster = *q->comm.platform;
    const char *change = speed_up(rng, &faster.hardware);
    cp_comm comm = comm_with(&faster, q->comm.topology.shape, NULL);
    cp_rival rivals[CP_MAX_RIVALS];
    size_t count = cp_rivals(&q->comm, &q->query, rivals);
    double best = answer(comm, q->query).cost.us;

    if (best > rivals[0].us * (1 + 1e-8))
        test_fail("best, %s: %g us, and %g with %s", describe(q, rivals[0].candidate), rivals[0].us,
                  best, change);
    for (size_t i = 0; i < count && !rivals[i].obstacle; i++) {
        cp_cost cost;

        cp_price(&comm, q->query.collective, q->query.bytes, rivals[i].candidate, &cost);
        if (cost.us > rivals[i].us * (1 + 1e-12))
            test_fail("%s: %g us, and %g with %s", describe(q, rivals[i].candidate), rivals[i].us,
                      cost.us, change);
    }
}

static void faster_hardware_is_never_slower(void **state)
{
    (void)state;
    for_each_question(check_faster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_are_finite_and_no_faster_than_the_wire),
        cmocka_unit_test(the_terms_add_up_to_the_time),
        cmocka_unit_test(nothing_beats_the_best),
        cmocka_unit_test(faster_hardware_is_never_slower),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
