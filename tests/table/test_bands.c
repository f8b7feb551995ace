/* Built tables against the model that they come from, and against measurements. */
#include <stdlib.h>
#include <string.h>

#include "model/candidate.h"
#include "policy/table/build/bands.h"
#include "policy/table/check.h"
#include "tests/support/measurements.h"
#include "tests/support/support.h"

#define HEADER "platform,nodes,ranks,collective,algorithm,protocol,bytes,time_us\n"

typedef struct {
    cp_platform *platform;
    cp_tuning tuning;
    cp_table table;
} subject;

static void open_subject(const char *platform, subject *s)
{
    cp_error err;

    *s = (subject){0};
    assert_ok(cp_platform_load(platform, NULL, 0, cp_model_schema(), &s->platform, &err), &err);
    assert_ok(cp_tuning_init(s->platform, NULL, NULL, &s->tuning, &err), &err);
    s->tuning.baseline = (cp_baseline){0}; /* test_baseline.c has the others */
}

static void build(subject *s, const char *nodes, cp_timings *timings)
{
    cp_spans spans;
    size_t overrides = 0;
    cp_error err;

    cp_table_free(&s->table);
    assert_ok(cp_parse_spans(nodes, CP_MAX_NODES, &spans, &err), &err);
    assert_ok(cp_table_add_bands(&s->tuning, &spans, timings, &s->table, &overrides, &err), &err);
}

static void close_subject(subject *s)
{
    cp_table_free(&s->table);
    cp_platform_free(s->platform);
}

static cp_candidate pick_at(const subject *s, cp_collective collective, int nodes, int per_node,
                            uint64_t bytes)
{
    const cp_band *band = cp_table_find(&s->table, collective, nodes, per_node);

    require(band);
    return cp_band_region_at(&s->table, band, bytes)->picks[0];
}

static double time_of(const cp_comm *comm, cp_collective collective, uint64_t bytes,
                      cp_candidate pick)
{
    cp_prediction outcome;
    cp_error err;

    assert_ok(cp_pick_outcome(comm, collective, bytes, pick, &outcome, &err), &err);
    return outcome.cost.us;
}

/* A table forgoes what a group would not also gain alone on its nodes, so the lesser loss counts.
 */
static double loss_at(const subject *s, const cp_comm *comm, cp_collective collective,
                      uint64_t bytes)
{
    cp_query query = cp_query_best(collective, bytes);
    cp_candidate best;
    double us = 0;
    cp_error err;

    assert_ok(cp_choose(comm, &query, &best, &us, &err), &err);

    cp_candidate pick =
        pick_at(s, collective, comm->topology.domains, comm->topology.ranks_per_domain, bytes);
    cp_shape shape = {comm->topology.shape.nodes, comm->topology.shape.ranks, 1};
    cp_comm alone;

    assert_ok(cp_comm_init(comm->platform, comm->profile, shape, NULL, &alone, &err), &err);
    return cp_min(time_of(comm, collective, bytes, pick) / us,
                  time_of(&alone, collective, bytes, pick) /
                      time_of(&alone, collective, bytes, best)) -
           1;
}

/* At powers of two the bound holds for every case. Between them the model's times jump, at sizes
 * that move with the node count, and a table misses the narrowest stretches. */
static void bands_lose_at_most_one_percent(void **state)
{
    static const cp_span spans[] = {{2, 9}, {60, 70}, {700, 760}, {2040, 2200}};
    test_rng rng = {11};
    double total = 0;
    int cases = 0;
    int above = 0;
    subject s;

    (void)state;
    open_subject("p5en", &s);
    cp_tuning_set_margin(&s.tuning, 0);
    build(&s, "2-9,60-70,700-760,2040-2200", NULL);
    for (int i = 0; i < 400; i++) {
        int nodes = test_random_int(&rng, spans[i % 4].min, spans[i % 4].max);
        cp_collective c = (cp_collective)(i % CP_TUNED_COLLECTIVES);
        cp_tuner_comm assumed;
        cp_error err;

        assert_ok(cp_tuner_comm_init(&s.tuning, nodes, test_random_int(&rng, 1, 8), &assumed, &err),
                  &err);
        for (uint64_t bytes = CP_KIB; bytes <= 16 * CP_GIB; bytes *= 2, cases++) {
            double between = loss_at(&s, &assumed.comm, c, bytes + test_random(&rng) % bytes);

            assert_true(loss_at(&s, &assumed.comm, c, bytes) <= 0.01);
            total += between;
            above += between > 0.01;
        }
    }
    print_message("between powers of two: mean loss %.3f%%, above 1%% in %d of %d cases\n",
                  100 * total / cases, above, cases);
    assert_true(total / cases <= 0.001);
    assert_true(above <= cases / 100);
    close_subject(&s);
}

/* NCCL leaves LL too early here, for a pair several times slower, at a size that moves with the
 * node count. */
static void no_size_near_an_edge_is_left_to_a_far_slower_pick(void **state)
{
    subject s;

    (void)state;
    open_subject("dgx-b200", &s);
    cp_tuning_set_margin(&s.tuning, 0);
    build(&s, "832-863", NULL);
    for (int nodes = 832; nodes <= 863; nodes++) {
        cp_tuner_comm assumed;
        cp_error err;

        assert_ok(cp_tuner_comm_init(&s.tuning, nodes, 7, &assumed, &err), &err);
        for (uint64_t bytes = 100 * CP_MIB; bytes < 140 * CP_MIB; bytes += CP_MIB / 4)
            assert_true(loss_at(&s, &assumed.comm, CP_REDUCESCATTER, bytes) <= 0.1);
    }
    close_subject(&s);
}

static int check_overrides(const subject *s, const cp_tuner_comm *assumed, cp_collective collective,
                           double least_gain)
{
    const cp_topology *topology = &assumed->comm.topology;
    int overrides = 0;

    for (uint64_t bytes = CP_KIB; bytes <= 16 * CP_GIB; bytes *= 2) {
        cp_candidate pick =
            pick_at(s, collective, topology->domains, topology->ranks_per_domain, bytes);
        double us = time_of(&assumed->comm, collective, bytes, pick);

        if (!pick.algorithm)
            continue;
        overrides++;
        assert_true(time_of(&assumed->comm, collective, bytes, (cp_candidate){0}) >
                    us * (1 + least_gain));
        if (pick.channels == CP_CHANNELS_LIBRARY)
            continue;
        pick.channels = CP_CHANNELS_LIBRARY;
        assert_true(time_of(&assumed->comm, collective, bytes, pick) > us * (1 + least_gain));
    }
    return overrides;
}

static void an_override_clears_its_margin_which_grows_without_evidence(void **state)
{
    int measured = 0;
    int unmeasured = 0;
    subject s;

    (void)state;
    open_subject("p5en", &s);
    cp_tuning_set_margin(&s.tuning, 0.02);
    build(&s, "4,16", NULL);
    for (int shape = 0; shape < 16; shape++) {
        cp_tuner_comm assumed;
        cp_error err;

        assert_ok(cp_tuner_comm_init(&s.tuning, shape < 8 ? 4 : 16, 1 + shape % 8, &assumed, &err),
                  &err);
        measured += check_overrides(&s, &assumed, CP_ALLREDUCE, 0.02);
        /* No broadcast across p5en nodes has been published. */
        unmeasured += check_overrides(&s, &assumed, CP_BROADCAST, 8 * 0.02);
    }
    assert_true(measured > 0 && unmeasured > 0);
    close_subject(&s);
}

static void every_platform_gets_a_table_that_is_whole_and_safe(void **state)
{
    cp_error err;

    (void)state;
    for (size_t i = 0; cp_platform_builtin(i); i++) {
        subject s = {0};

        assert_ok(
            cp_platform_load(cp_platform_builtin(i), NULL, 0, cp_model_schema(), &s.platform, &err),
            &err);
        bool runs_nccl = s.platform->hardware.runtime.kind == CP_RUNTIME_NCCL;

        assert_int_equal(cp_tuning_init(s.platform, NULL, NULL, &s.tuning, &err) == CP_OK,
                         runs_nccl);
        if (runs_nccl) {
            s.tuning.baseline = (cp_baseline){0};
            cp_tuning_set_margin(&s.tuning, 0);
            build(&s, "1,3", NULL);
            assert_int_equal(s.table.band_count, 2 * 5 * cp_most_per_node(s.platform));
            assert_ok(cp_table_check_hardware(&s.table, "t", &s.tuning, NULL, &err), &err);
        }
        close_subject(&s);
    }
}

static void a_node_is_an_nvlink_domain(void **state)
{
    subject s;
    cp_tuner_comm assumed;
    cp_error err;

    (void)state;
    open_subject("gb200-nvl72", &s);
    assert_int_equal(cp_most_per_node(s.platform), 72);
    assert_ok(cp_tuner_comm_init(&s.tuning, 2, 72, &assumed, &err), &err);
    assert_int_equal(assumed.comm.topology.shape.nodes, 36);
    assert_int_equal(assumed.comm.topology.domains, 2);
    /* Two trays in each of three racks. */
    assert_ok(cp_tuner_comm_init(&s.tuning, 3, 8, &assumed, &err), &err);
    assert_int_equal(assumed.comm.topology.domains, 3);
    assert_int_equal(assumed.comm.topology.ranks_per_domain, 8);
    assert_ok(cp_tuner_comm_init(&s.tuning, 3, 2, &assumed, &err), &err);
    assert_int_equal(assumed.comm.topology.shape.groups, 2);
    /* A prime above 18 trays cannot be spread evenly. */
    assert_int_equal(cp_tuner_comm_init(&s.tuning, 2, 19, &assumed, &err), CP_ERR_INPUT);
    close_subject(&s);
}

static void a_rule_holds_to_the_byte_and_the_node(void **state)
{
    const char *path =
        test_write_file("r.yaml", "format: 1\nrules:\n"
                                  "  - {name: r, reason: x, source: y, pin: ring/ll,\n"
                                  "     when: {nodes: 1030, size: 1000001..1000010}}\n");
    cp_rules *rules = NULL;
    subject s;
    cp_error err;

    (void)state;
    open_subject("p5en", &s);
    assert_ok(cp_rules_load(path, &rules, &err), &err);
    s.tuning.policy = &(const cp_policy){.rules = rules};
    build(&s, "1025-1080", NULL);
    for (int nodes = 1029; nodes <= 1031; nodes++) {
        for (uint64_t bytes = 1000000; bytes <= 1000011; bytes++) {
            cp_text name = cp_pick_name(pick_at(&s, CP_ALLREDUCE, nodes, 8, bytes));

            assert_int_equal(strncmp(name.text, "ring/ll", strlen("ring/ll")) == 0,
                             nodes == 1030 && bytes > 1000000 && bytes < 1000011);
        }
    }
    cp_rules_free(rules);
    close_subject(&s);
}

/* The pick for 1 MiB on 100 nodes, of which the rows speak. */
static const char *pick_given(subject *s, const char *rows)
{
    cp_measurement_set set = {0};
    cp_timings timings;
    cp_error err;

    assert_ok(cp_measurement_load(test_write_file("m.csv", rows), &set, &err), &err);
    assert_ok(cp_timings_gather(&s->tuning, &set, &timings, &err), &err);
    build(s, "99-101", &timings);
    free(timings.items);
    cp_measurement_set_free(&set);
    return test_format("%s", cp_pick_name(pick_at(s, CP_ALLREDUCE, 100, 8, CP_MIB)).text);
}

static const char *row(const subject *s, const char *pair, double us)
{
    return test_format("%s,100,800,allreduce,%s,1M,%.0f\n", s->platform->name, pair, us);
}

static void measured_winners_override_the_model_beyond_the_noise(void **state)
{
    subject s;

    (void)state;
    open_subject("p5en", &s);
    /* NCCL and the model agree on a tree here, and the margin keeps the table out of it. */
    cp_tuning_set_margin(&s.tuning, 10);
    const char *trees = test_format(HEADER "%s%s%s", row(&s, "tree,ll", 1000),
                                    row(&s, "tree,ll128", 1000), row(&s, "tree,simple", 1000));

    assert_string_equal(pick_given(&s, test_format("%s%s", trees, row(&s, "ring,ll", 990))),
                        "nccl");
    /* The median of its repeats counts, not the luckiest. */
    assert_string_equal(
        pick_given(&s, test_format("%s%s%s%s", trees, row(&s, "ring,ll", 10),
                                   row(&s, "ring,ll", 1100), row(&s, "ring,ll", 1200))),
        "nccl");
    assert_string_equal(pick_given(&s, test_format(HEADER "%s", row(&s, "ring,ll", 1))), "nccl");
    /* NCCL's pick was not timed, and no profile has runs on so many nodes. */
    assert_string_equal(pick_given(&s, test_format(HEADER "%s%s", row(&s, "ring,ll", 1),
                                                   row(&s, "ring,simple", 9))),
                        "nccl");

    assert_string_equal(pick_given(&s, test_format("%s%s", trees, row(&s, "ring,ll", 300))),
                        "ring/ll");

    /* A wide lead reaches a factor of sqrt(2) each way, and no other node count. */
    assert_null(pick_at(&s, CP_ALLREDUCE, 100, 8, 741455).algorithm);
    assert_non_null(pick_at(&s, CP_ALLREDUCE, 100, 8, 741456).algorithm);
    assert_non_null(pick_at(&s, CP_ALLREDUCE, 100, 8, 1482910).algorithm);
    assert_null(pick_at(&s, CP_ALLREDUCE, 100, 8, 1482911).algorithm);
    assert_null(pick_at(&s, CP_ALLREDUCE, 99, 8, CP_MIB).algorithm);
    assert_null(pick_at(&s, CP_ALLREDUCE, 101, 8, CP_MIB).algorithm);
    close_subject(&s);
}

/* On 100 nodes a ring's time is nearly all latency, while a tree's falls with the size. */
static void a_narrow_measured_lead_ends_where_the_times_move_apart(void **state)
{
    const char *rows = HEADER "p5en,100,800,allreduce,ring,simple,64M,970\n"
                              "p5en,100,800,allreduce,tree,ll128,64M,1000\n"
                              "p5en,100,800,allreduce,tree,simple,64M,1000\n"
                              "p5en,100,800,allreduce,nvls_tree,simple,64M,1000\n";
    subject s;

    (void)state;
    open_subject("p5en", &s);
    (void)pick_given(&s, rows);
    assert_string_equal(cp_pick_name(pick_at(&s, CP_ALLREDUCE, 100, 8, 64 * CP_MIB)).text,
                        "ring/simple");
    assert_non_null(pick_at(&s, CP_ALLREDUCE, 100, 8, 80 * CP_MIB).algorithm);
    assert_null(pick_at(&s, CP_ALLREDUCE, 100, 8, 48 * CP_MIB).algorithm);
    close_subject(&s);
}

static void measurements_withdraw_an_override_that_does_not_lead(void **state)
{
    static const char *const pairs[] = {"ring,ll",    "ring,ll128",  "ring,simple",     "tree,ll",
                                        "tree,ll128", "tree,simple", "nvls_tree,simple"};
    const char *rows = HEADER;
    uint64_t bytes = CP_KIB;
    subject s;

    (void)state;
    open_subject("p5en", &s);
    cp_tuning_set_margin(&s.tuning, 0);
    build(&s, "100", NULL);
    while (bytes < CP_TIB && (!pick_at(&s, CP_ALLREDUCE, 100, 8, bytes).algorithm ||
                              pick_at(&s, CP_ALLREDUCE, 100, 8, bytes).channels))
        bytes += bytes / 8;
    require(bytes < CP_TIB);
    for (size_t i = 0; i < CP_COUNT(pairs); i++)
        rows = test_format("%sp5en,100,800,allreduce,%s,%llu,500\n", rows, pairs[i],
                           (unsigned long long)bytes);
    (void)pick_given(&s, rows);
    assert_null(pick_at(&s, CP_ALLREDUCE, 100, 8, bytes).algorithm);
    close_subject(&s);
}

static void an_unsafe_protocol_never_wins_however_fast(void **state)
{
    subject s;

    (void)state;
    open_subject("p4d", &s);
    assert_string_equal(
        pick_given(&s, test_format(HEADER "%s%s%s", row(&s, "ring,ll128", 1),
                                   row(&s, "ring,simple", 500), row(&s, "tree,simple", 900))),
        "ring/simple");
    close_subject(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bands_lose_at_most_one_percent),
        cmocka_unit_test(no_size_near_an_edge_is_left_to_a_far_slower_pick),
        cmocka_unit_test(an_override_clears_its_margin_which_grows_without_evidence),
        cmocka_unit_test(every_platform_gets_a_table_that_is_whole_and_safe),
        cmocka_unit_test(a_node_is_an_nvlink_domain),
        cmocka_unit_test(a_rule_holds_to_the_byte_and_the_node),
        cmocka_unit_test(measured_winners_override_the_model_beyond_the_noise),
        cmocka_unit_test(a_narrow_measured_lead_ends_where_the_times_move_apart),
        cmocka_unit_test(measurements_withdraw_an_override_that_does_not_lead),
        cmocka_unit_test(an_unsafe_protocol_never_wins_however_fast),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
