/* A plan must say what cp_predict() says, or name a tie with it, on every shipped platform. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/units.h"
#include "policy/plan/plan.h"
#include "tests/support/support.h"

#define SHAPES_PER_PLATFORM 6
#define SIZES_PER_PLAN 150
#define SIZES_PER_RANGE 20
#define SIZE_BITS 40

static cp_platform *load(const char *name)
{
    cp_platform *platform = NULL;
    cp_error err;

    assert_ok(cp_platform_load(name, NULL, 0, cp_model_schema(), &platform, &err), &err);
    return platform;
}

static cp_comm comm_on(const cp_platform *platform, cp_shape shape)
{
    const cp_profile *profile = &platform->profiles[platform->default_profile];
    cp_comm comm;
    cp_error err;

    assert_ok(cp_comm_init(platform, profile, shape, NULL, &comm, &err), &err);
    return comm;
}

static cp_shape random_shape(test_rng *rng, const cp_hardware *hardware)
{
    int accelerators = hardware->accelerator.count;
    int nodes = (int)exp2(test_random_real(rng, 0, 13));
    int local = test_random_int(rng, 0, 1) ? accelerators : test_random_int(rng, 1, accelerators);

    /* Neuron's groups take a power of two of a node's ranks. */
    while (hardware->runtime.kind == CP_RUNTIME_NEURON && (local & (local - 1)))
        local--;
    return (cp_shape){nodes, nodes * local, test_random_int(rng, 1, accelerators / local)};
}

static cp_prediction predict(const cp_comm *comm, cp_collective collective, uint64_t bytes,
                             cp_pick pick)
{
    cp_query query = cp_query_best(collective, bytes);
    cp_prediction prediction;
    cp_error err;

    query.pick = pick;
    assert_ok(cp_predict(comm, &query, &prediction, &err), &err);
    return prediction;
}

static void check_pick(const cp_comm *comm, cp_collective collective, uint64_t bytes, cp_pick pick,
                       cp_candidate planned)
{
    cp_candidate want = predict(comm, collective, bytes, pick).candidate;
    cp_shape shape = comm->topology.shape;

    if (!cp_same_candidate(want, planned))
        test_fail("%s -n %d -r %d --groups %d -c %s -s %" PRIu64
                  ": planned %s/%s on %d, predicted %s/%s on %d",
                  comm->platform->name, shape.nodes, shape.ranks, shape.groups,
                  cp_collective_name(collective), bytes, planned.algorithm->name,
                  cp_protocol_name(planned.protocol), planned.channels, want.algorithm->name,
                  cp_protocol_name(want.protocol), want.channels);
}

static double time_of(const cp_comm *comm, cp_collective collective, uint64_t bytes,
                      cp_candidate candidate)
{
    const cp_query query = {.collective = collective,
                            .bytes = bytes,
                            .pick = CP_PICK_FORCED,
                            .algorithm = candidate.algorithm,
                            .protocol_forced = true,
                            .protocol = candidate.protocol,
                            .channels = candidate.channels};
    double us = 0;
    cp_error err;

    assert_ok(cp_choose(comm, &query, &candidate, &us, &err), &err);
    return us;
}

/* A row that does not say "tie" names the fastest. One that does is within the margin of it. */
static void check_choice(const cp_comm *comm, cp_collective collective, const cp_plan_row *row,
                         uint64_t bytes)
{
    double least = predict(comm, collective, bytes, CP_PICK_BEST).cost.us;

    if (!row->tie)
        check_pick(comm, collective, bytes, CP_PICK_BEST, row->best);
    assert_true(time_of(comm, collective, bytes, row->best) <= least * (1 + cp_tie_margin(comm)));
}

static void check_size(const cp_comm *comm, cp_collective collective, const cp_plan *plan,
                       uint64_t bytes)
{
    const cp_plan_row *row = plan->rows;

    while (row->last.bytes < bytes)
        row++;
    check_choice(comm, collective, row, bytes);
    if (cp_runs_nccl(comm))
        check_pick(comm, collective, bytes, CP_PICK_NCCL, row->nccl);
    else
        assert_null(row->nccl.algorithm);
}

static void check_end(const cp_comm *comm, cp_collective collective, const cp_plan *plan,
                      const cp_plan_row *row, cp_plan_point end)
{
    check_size(comm, collective, plan, end.bytes);
    assert_near(end.us, time_of(comm, collective, end.bytes, row->best), 0);
    if (cp_runs_nccl(comm))
        assert_near(end.nccl_us, predict(comm, collective, end.bytes, CP_PICK_NCCL).cost.us, 0);
}

/* The unmerged ranges are exact, and the plan holds inside each of them, however narrow. */
static void check_fastest_ranges(const cp_comm *comm, const cp_query *query, const cp_plan *plan,
                                 test_rng *rng)
{
    cp_ranges fastest;
    cp_error err;

    assert_ok(cp_ranges_find(comm, query, 1, CP_TIB, &fastest, &err), &err);
    for (const cp_range *r = fastest.items; r < fastest.items + fastest.count; r++) {
        double ratio = (double)r->max_bytes / (double)r->min_bytes;

        for (int i = 0; i < SIZES_PER_RANGE; i++) {
            uint64_t inside =
                (uint64_t)((double)r->min_bytes * pow(ratio, test_random_real(rng, 0, 1)));
            uint64_t bytes = i == 0 ? r->min_bytes : i == 1 ? r->max_bytes : inside;

            check_pick(comm, query->collective, bytes, CP_PICK_BEST, r->candidate);
            check_size(comm, query->collective, plan, bytes);
        }
    }
    cp_ranges_free(&fastest);
}

static void check_plan(const cp_comm *comm, cp_collective collective, test_rng *rng)
{
    cp_query query = cp_query_best(collective, 1);
    uint64_t next = 1;
    cp_plan plan;
    cp_error err;

    assert_ok(cp_plan_make(comm, &query, 1, CP_TIB, &plan, &err), &err);
    for (const cp_plan_row *row = plan.rows; row < plan.rows + plan.count; row++) {
        assert_int_equal(row->first.bytes, next);
        assert_true(row->first.bytes <= row->last.bytes);
        assert_false(cp_same_candidate(row->best, row->runner_up));
        assert_true(row->tie || !cp_same_pair(row->best, row->runner_up));
        next = row->last.bytes + 1;
        check_end(comm, collective, &plan, row, row->first);
        check_end(comm, collective, &plan, row, row->last);
    }
    assert_int_equal(next, CP_TIB + 1);
    for (unsigned bit = 0; bit <= SIZE_BITS; bit++)
        check_size(comm, collective, &plan, (uint64_t)1 << bit);
    for (int i = 0; i < SIZES_PER_PLAN; i++)
        check_size(comm, collective, &plan, (uint64_t)exp2(test_random_real(rng, 0, SIZE_BITS)));
    check_fastest_ranges(comm, &query, &plan, rng);
    cp_plan_free(&plan);
}

static void plans_agree_with_predictions(void **state)
{
    test_rng rng = {2};

    (void)state;
    require(cp_platform_builtin(0));
    for (size_t i = 0; cp_platform_builtin(i); i++) {
        cp_platform *platform = load(cp_platform_builtin(i));

        for (int round = 0; round < SHAPES_PER_PLATFORM; round++) {
            cp_comm comm = comm_on(platform, random_shape(&rng, &platform->hardware));

            for (cp_collective c = 0; c < CP_COLLECTIVE_COUNT; c++)
                check_plan(&comm, c, &rng);
        }
        cp_platform_free(platform);
    }
}

static const char *only_ring_simple(const void *context, const cp_comm *comm, const cp_query *query,
                                    const cp_algorithm *algorithm, cp_protocol protocol)
{
    (void)context;
    (void)comm;
    (void)query;
    return algorithm->nccl == CP_NCCL_RING && protocol == CP_SIMPLE ? NULL : "ruled out";
}

static void a_filter_narrows_our_choice_but_not_nccls(void **state)
{
    const cp_filter filter = {.veto = only_ring_simple};
    cp_platform *platform = load("p5en");
    cp_comm comm = comm_on(platform, (cp_shape){16, 128, 1});
    cp_query query = cp_query_best(CP_ALLREDUCE, 1);
    cp_plan plan;
    cp_error err;

    (void)state;
    query.filter = &filter;
    assert_ok(cp_plan_make(&comm, &query, 1, CP_GIB, &plan, &err), &err);
    for (size_t i = 0; i < plan.count; i++) {
        assert_string_equal(plan.rows[i].best.algorithm->name, "ring");
        assert_int_equal(plan.rows[i].best.protocol, CP_SIMPLE);
        /* Only another channel count can be its rival. */
        assert_true(!plan.rows[i].runner_up.algorithm ||
                    cp_same_pair(plan.rows[i].runner_up, plan.rows[i].best));
    }
    assert_string_equal(plan.rows[0].nccl.algorithm->name, "tree");
    cp_plan_free(&plan);
    cp_platform_free(platform);
}

#define GAP_FIRST 3000
#define GAP_LAST 3100

static const char *no_ll_in_gap(const void *context, const cp_comm *comm, const cp_query *query,
                                const cp_algorithm *algorithm, cp_protocol protocol)
{
    (void)context;
    (void)comm;
    (void)algorithm;
    return protocol == CP_LL && query->bytes >= GAP_FIRST && query->bytes <= GAP_LAST ? "ruled out"
                                                                                      : NULL;
}

static uint64_t gap_steady_until(const void *context, uint64_t bytes)
{
    (void)context;
    return bytes < GAP_FIRST ? GAP_FIRST - 1 : bytes <= GAP_LAST ? GAP_LAST : UINT64_MAX;
}

/* With a margin so wide that everything ties, only a rule can keep a candidate from a size. */
static void ties_are_merged_unless_a_rule_forbids_it(void **state)
{
    const cp_filter filter = {.veto = no_ll_in_gap, .steady_until = gap_steady_until};
    cp_platform *platform = load("p5en");
    cp_comm comm = comm_on(platform, (cp_shape){16, 128, 1});
    cp_profile unsure = *comm.profile;
    cp_query query = cp_query_best(CP_ALLREDUCE, 1);
    cp_plan plan;
    cp_error err;

    (void)state;
    unsure.tie_margin = 1000;
    comm.profile = &unsure;
    assert_ok(cp_plan_make(&comm, &query, 1, CP_GIB, &plan, &err), &err);
    for (size_t i = 0; i < plan.count; i++)
        assert_true(cp_same_pair(plan.rows[i].best, plan.rows[0].best));
    /* No candidate is the fastest at both 1 B and 1 GiB, so one end names a faster rival. */
    const cp_plan_row *last = &plan.rows[plan.count - 1];
    const cp_plan_row *beaten = last->runner_up_loss < 0 ? last : plan.rows;

    assert_true(beaten->tie && beaten->runner_up.algorithm && beaten->runner_up_loss < 0);
    cp_plan_free(&plan);

    query.filter = &filter;
    assert_int_equal(predict(&comm, CP_ALLREDUCE, 1, CP_PICK_BEST).candidate.protocol, CP_LL);
    assert_ok(cp_plan_make(&comm, &query, 1, 4 * CP_KIB, &plan, &err), &err);
    for (const cp_plan_row *row = plan.rows; row < plan.rows + plan.count; row++)
        if (row->first.bytes <= GAP_LAST && row->last.bytes >= GAP_FIRST)
            assert_int_not_equal(row->best.protocol, CP_LL);
    cp_plan_free(&plan);
    cp_platform_free(platform);
}

static void bounds_are_kept_or_refused(void **state)
{
    cp_platform *platform = load("p5en");
    cp_comm comm = comm_on(platform, (cp_shape){4, 32, 1});
    cp_query query = cp_query_best(CP_ALLREDUCE, 1);
    cp_plan plan;
    cp_error err;

    (void)state;
    assert_ok(cp_plan_make(&comm, &query, 12345, 12345, &plan, &err), &err);
    assert_int_equal(plan.count, 1);
    assert_int_equal(plan.rows[0].first.bytes, 12345);
    assert_int_equal(plan.rows[0].last.bytes, 12345);
    cp_plan_free(&plan);

    assert_ok(cp_plan_make(&comm, &query, 1, CP_MAX_SIZE, &plan, &err), &err);
    assert_int_equal(plan.rows[plan.count - 1].last.bytes, CP_MAX_SIZE);
    cp_plan_free(&plan);

    assert_int_equal(cp_plan_make(&comm, &query, 0, 8, &plan, &err), CP_ERR_INPUT);
    assert_int_equal(cp_plan_make(&comm, &query, 9, 8, &plan, &err), CP_ERR_INPUT);
    assert_int_equal(cp_plan_make(&comm, &query, 1, CP_MAX_SIZE + 1, &plan, &err), CP_ERR_INPUT);
    cp_platform_free(platform);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plans_agree_with_predictions),
        cmocka_unit_test(a_filter_narrows_our_choice_but_not_nccls),
        cmocka_unit_test(ties_are_merged_unless_a_rule_forbids_it),
        cmocka_unit_test(bounds_are_kept_or_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
