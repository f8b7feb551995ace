/* The simulator with a real profile, beside the closed form. */
#include <math.h>
#include <stdio.h>

#include "base/units.h"
#include "model/simulator/simulate.h"
#include "model/tactic.h"
#include "tests/support/support.h"

/* Times are the same in any build, and long runs reach no more of the code than short ones. */
#ifdef __SANITIZE_ADDRESS__
#define LARGEST (64 * CP_MIB)
#define MOST_NODES 2
#else
#define LARGEST (4 * CP_GIB)
#define MOST_NODES 16
#endif

typedef struct {
    cp_prediction closed_form;
    cp_simulation simulation;
} pair;

static cp_platform *load_p5en(const char *setting)
{
    cp_platform *platform = NULL;
    cp_error err;

    assert_ok(
        cp_platform_load("p5en", &setting, setting != NULL, cp_model_schema(), &platform, &err),
        &err);
    return platform;
}

/* False if the candidate cannot run. */
static bool compare(const cp_platform *platform, cp_shape shape, const cp_query *query,
                    double fold_steps, pair *result)
{
    cp_comm comm;
    cp_error err;

    assert_ok(cp_comm_init(platform, &platform->profiles[platform->default_profile], shape, NULL,
                           &comm, &err),
              &err);
    if (cp_predict(&comm, query, &result->closed_form, &err) != CP_OK)
        return false;
    assert_ok(cp_simulate(&comm, query, &result->closed_form,
                          &(cp_simulate_options){.fold_steps = fold_steps}, &result->simulation,
                          &err),
              &err);
    return true;
}

static cp_query forced(cp_collective collective, uint64_t bytes, const char *algorithm,
                       const char *protocol)
{
    cp_query query = cp_query_best(collective, bytes);
    cp_error err;

    assert_ok(cp_query_choose(algorithm, protocol, CP_PICK_BEST, &query, &err), &err);
    return query;
}

typedef struct {
    int cases;
    double least, most;
} ratios;

static int compare_algorithms(const cp_platform *platform, cp_shape shape, uint64_t bytes,
                              ratios *seen)
{
    int compared = 0;

    for (size_t i = 0; cp_algorithm_at(i); i++) {
        const cp_algorithm *algorithm = cp_algorithm_at(i);

        /* LL's small chunks make a long run, and nobody picks it at these sizes. */
        for (int c = 0; c < CP_COLLECTIVE_COUNT && algorithm->runtime == CP_RUNTIME_NCCL; c++) {
            for (cp_protocol p = shape.nodes > 2 || bytes > 64 * CP_MIB ? CP_LL128 : CP_LL;
                 p <= CP_SIMPLE; p++) {
                cp_query query =
                    forced((cp_collective)c, bytes, algorithm->name, cp_protocol_name(p));
                pair both;

                if (!compare(platform, shape, &query, 0, &both))
                    continue;
                double ratio = both.simulation.prediction.cost.us / both.closed_form.cost.us;

                if (ratio < 0.85 || ratio > 1.15)
                    test_fail("%s by %s/%s, %d nodes, %s: %.3f of the closed form",
                              cp_collective_name(query.collective), algorithm->name,
                              cp_protocol_name(p), shape.nodes, cp_format_size(bytes).text, ratio);
                *seen =
                    (ratios){seen->cases + 1, fmin(seen->least, ratio), fmax(seen->most, ratio)};
                compared++;
            }
        }
    }
    return compared;
}

static void healthy_p5en_is_within_15_percent_of_the_closed_form(void **state)
{
    (void)state;
    static const cp_shape shapes[] = {{1, 8, 1}, {2, 16, 1}, {4, 32, 1}, {8, 8, 1}, {16, 128, 1}};
    cp_platform *platform = load_p5en(NULL);
    ratios seen = {0, 1, 1};

    for (size_t i = 0; i < CP_COUNT(shapes) && shapes[i].nodes <= MOST_NODES; i++)
        for (uint64_t bytes = 64 * CP_MIB; bytes <= CP_GIB && bytes <= LARGEST;
             bytes *= shapes[i].nodes > 4 ? 16 : 4)
            assert_true(compare_algorithms(platform, shapes[i], bytes, &seen) >= 14);
    printf("%d cases, from %.3f to %.3f of the closed form\n", seen.cases, seen.least, seen.most);
    cp_platform_free(platform);
}

static void one_nic_at_half_rate_doubles_a_ring_that_the_nics_bind(void **state)
{
    (void)state;
    cp_query query = forced(CP_ALLREDUCE, 4 * CP_GIB, "ring", "simple");
    cp_platform *healthy = load_p5en(NULL);
    cp_platform *faulty = load_p5en("faults.slow_nic=3");
    pair before;
    pair after;

    require(compare(healthy, (cp_shape){4, 32, 1}, &query, 0, &before));
    require(compare(faulty, (cp_shape){4, 32, 1}, &query, 0, &after));

    /* Each of 16 NICs carries a 16th of 2 * 31/32 of the data. The slow one has 12.5 GB/s, of
     * which the profile loses a few percent. */
    double bytes = 2.0 * 31 / 32 * 4 * CP_GIB / 16;

    assert_string_equal(after.simulation.busiest[0].name, "node 0, NIC 3, out");
    assert_near(after.simulation.busiest[0].bytes, bytes, 1);
    assert_near(after.simulation.prediction.cost.us / (bytes / 12500), 1.05, 0.05);
    assert_near(after.simulation.run.us / before.simulation.run.us, 2, 0.04);
    assert_int_equal(after.simulation.prediction.basis, CP_BASIS_DATASHEET);
    cp_platform_free(healthy);
    cp_platform_free(faulty);
}

/* A rank's memory and its link work at once, and a chip's ranks spread over the torus's axes. */
static void rdh_on_trainium_is_near_the_closed_form(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        int ranks;
        double within;
    } machines[] = {{"trn3", 64, 0.05}, {"trn1", 32, 0.15}, {"trn2", 64, 0.4}};
    const cp_query query = forced(CP_ALLREDUCE, 256 * CP_MIB, "rdh", "simple");

    for (size_t i = 0; i < CP_COUNT(machines); i++) {
        cp_platform *platform = NULL;
        cp_error err;
        pair both;

        assert_ok(cp_platform_load(machines[i].name, NULL, 0, cp_model_schema(), &platform, &err),
                  &err);
        require(compare(platform, (cp_shape){1, machines[i].ranks, 1}, &query, 0, &both));
        assert_near(both.simulation.prediction.cost.us / both.closed_form.cost.us, 1,
                    machines[i].within);
        cp_platform_free(platform);
    }
}

/* Pairs across the network wait for a hop while other groups use the NIC that they share. */
static void groups_on_trainium_are_near_the_closed_form(void **state)
{
    (void)state;
    cp_platform *platform = NULL;
    cp_error err;

    assert_ok(cp_platform_load("trn2", NULL, 0, cp_model_schema(), &platform, &err), &err);
    for (uint64_t bytes = CP_KIB; bytes <= 64 * CP_MIB; bytes *= 4) {
        const cp_query query = forced(CP_ALLTOALL, bytes, "p2p", "simple");
        pair both;

        require(compare(platform, (cp_shape){2, 2, 64}, &query, 0, &both));
        assert_near(both.simulation.prediction.cost.us / both.closed_form.cost.us, 1, 0.15);
    }
    cp_platform_free(platform);
}

static void one_channel_stands_for_all_that_are_alike(void **state)
{
    (void)state;
    cp_platform *platform = load_p5en(NULL);

    for (uint64_t bytes = CP_MIB; bytes <= LARGEST; bytes *= 16) {
        for (cp_protocol p = CP_LL128; p <= CP_SIMPLE; p++) {
            cp_query query = forced(CP_ALLREDUCE, bytes, "ring", cp_protocol_name(p));
            pair whole;
            pair folded;

            require(compare(platform, (cp_shape){8, 64, 1}, &query, 0, &whole));
            require(compare(platform, (cp_shape){8, 64, 1}, &query, 1, &folded));
            assert_true(whole.simulation.channels_run > 1);
            assert_int_equal(folded.simulation.channels_run, 1);
            assert_near(folded.simulation.prediction.cost.us / whole.simulation.prediction.cost.us,
                        1, 0.02);
        }
    }
    cp_platform_free(platform);
}

static void the_channels_that_meet_a_fault_stand_for_all(void **state)
{
    (void)state;
    static const struct {
        const char *algorithm, *fault;
        int run; /* a ring enters a node at one adapter, and another leaves there */
    } cases[] = {
        {"ring", "faults.slow_nic=3", 2},      {"ring", "faults.slow_nic=15", 2},
        {"ring", "faults.dead_nic=0", 2},      {"ring", "faults.degraded_link=0", 1},
        {"nvls_tree", "faults.slow_nic=3", 2}, {"nvls_tree", "faults.degraded_link=5", 2},
    };

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_platform *platform = load_p5en(cases[i].fault);
        cp_query query = forced(CP_ALLREDUCE, 2 * CP_GIB, cases[i].algorithm, "simple");
        pair whole;
        pair folded;

        query.channels = 16;
        require(compare(platform, (cp_shape){4, 32, 1}, &query, INFINITY, &whole));
        require(compare(platform, (cp_shape){4, 32, 1}, &query, 1, &folded));
        assert_int_equal(whole.simulation.channels_run, 16);
        assert_int_equal(folded.simulation.channels_run, cases[i].run);
        assert_near(folded.simulation.prediction.cost.us / whole.simulation.prediction.cost.us, 1,
                    0.03);
        assert_near(folded.simulation.busiest[0].busy_us / whole.simulation.busiest[0].busy_us, 1,
                    0.001);
        cp_platform_free(platform);
    }
}

static void note_progress(void *context, const char *text)
{
    const char **seen = context;

    *seen = test_format("%s[%s]", *seen, text);
}

static void a_run_reports_its_progress_and_its_end(void **state)
{
    (void)state;
    cp_platform *platform = load_p5en(NULL);
    cp_query query = forced(CP_ALLGATHER, 128 * CP_MIB, "ring", "simple");
    const char *seen = "";
    cp_simulate_options options = {.progress = {note_progress, (void *)&seen}};
    cp_prediction closed_form;
    cp_simulation simulation;
    cp_comm comm;
    cp_error err;

    query.channels = 8;
    assert_ok(cp_comm_init(platform, platform->profiles, (cp_shape){16, 128, 1}, NULL, &comm, &err),
              &err);
    assert_ok(cp_predict(&comm, &query, &closed_form, &err), &err);
    assert_ok(cp_simulate(&comm, &query, &closed_form, &options, &simulation, &err), &err);
    /* Each of 127 rounds has a message for each of 128 ranks on 8 channels. */
    assert_contains(seen, "[simulating: round 1 of 127, after 0.0 million messages]");
    assert_contains(seen, " of 127, after 0.1 million messages][]");
    cp_platform_free(platform);
}

static void every_row_with_a_schedule_times_its_steps(void **state)
{
    (void)state;
    for (size_t i = 0; cp_algorithm_at(i); i++)
        assert_non_null(cp_algorithm_at(i)->step_timing);
    for (cp_tactic t = 0; t < CP_TACTIC_COUNT; t++)
        if (cp_schedule_implements(cp_tactic_name(t), CP_ALLREDUCE))
            assert_non_null(cp_tactic_algorithm(t)->step_timing);
}

static void cut_into_one_channel(const cp_cutting *cutting)
{
    cutting->spec->channels = 1;
    cutting->spec->chunk = 0;
}

static cp_step_timing seven_us_hops(const cp_timed_call *call)
{
    (void)call;
    return (cp_step_timing){.local = {.hop_us = 7}};
}

static void a_row_alone_says_how_it_is_simulated(void **state)
{
    (void)state;
    cp_platform *platform = load_p5en(NULL);
    cp_query query = forced(CP_ALLREDUCE, 36000000, "ring", "simple");
    cp_algorithm row = {.name = "ring", .cut = cut_into_one_channel, .step_timing = seven_us_hops};
    const cp_prediction closed_form = {.candidate = {&row, CP_SIMPLE, 16},
                                       .cost = {.us = 200, .channels_used = 16},
                                       .high_us = 200};
    cp_simulate_options options = {0};
    cp_simulation simulation = {0};
    cp_comm comm;
    cp_error err;

    assert_ok(cp_comm_init(platform, platform->profiles, (cp_shape){1, 8, 1}, NULL, &comm, &err),
              &err);
    assert_ok(cp_simulate(&comm, &query, &closed_form, &options, &simulation, &err), &err);
    /* Eight ranks take 14 steps. Each is a hop, and 4.5 MB at 450 GB/s. */
    assert_near(simulation.run.us, 14 * (7 + 10), 1e-6);
    assert_near(simulation.gap, 0.19, 1e-6);
    assert_true(simulation.disagrees);

    row.name = "unscheduled";
    assert_int_equal(cp_simulate(&comm, &query, &closed_form, &options, &simulation, &err),
                     CP_ERR_INPUT);
    assert_string_equal(err.message,
                        "unscheduled has no schedule of its own; try the algorithm nccl");
    cp_platform_free(platform);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(healthy_p5en_is_within_15_percent_of_the_closed_form),
        cmocka_unit_test(one_nic_at_half_rate_doubles_a_ring_that_the_nics_bind),
        cmocka_unit_test(rdh_on_trainium_is_near_the_closed_form),
        cmocka_unit_test(every_row_with_a_schedule_times_its_steps),
        cmocka_unit_test(a_row_alone_says_how_it_is_simulated),
        cmocka_unit_test(groups_on_trainium_are_near_the_closed_form),
        cmocka_unit_test(the_channels_that_meet_a_fault_stand_for_all),
        cmocka_unit_test(a_run_reports_its_progress_and_its_end),
        cmocka_unit_test(one_channel_stands_for_all_that_are_alike),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
