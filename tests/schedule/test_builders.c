/* Every algorithm's schedule passes the checker, and has the shape that defines the algorithm. */
#include "model/algorithm.h"
#include "model/algorithms/binary_tree.h"
#include "model/tactic.h"
#include "tests/schedule/support/check.h"
#include "tests/support/support.h"

/* The proof is the same in any build, so a sanitized one only has to reach all of the code. */
#ifdef __SANITIZE_ADDRESS__
#define MOST_RANKS 33
#else
#define MOST_RANKS 65
#endif

static void assert_correct(const char *algorithm, const cp_schedule_spec *spec)
{
    cp_schedule schedule = {0};
    cp_error err;

    if (cp_schedule_init(algorithm, spec, &schedule, &err) != CP_OK ||
        cp_schedule_check(&schedule, &err) != CP_OK)
        fail_msg("%s %s, %d ranks in domains of %d, %d elements: %s", algorithm,
                 cp_collective_name(spec->collective), spec->ranks, spec->ranks_per_domain,
                 (int)spec->count, err.message);
    cp_schedule_free(&schedule);
}

static void assert_all_correct(cp_schedule_spec spec, uint64_t block, uint64_t whole)
{
    for (size_t i = 0; cp_schedule_algorithm_at(i); i++) {
        for (int c = 0; c < CP_COLLECTIVE_COUNT; c++) {
            bool has_blocks = c == CP_ALLGATHER || c == CP_REDUCESCATTER || c == CP_ALLTOALL;

            spec.collective = (cp_collective)c;
            spec.count = has_blocks ? block : whole;
            if (cp_schedule_implements(cp_schedule_algorithm_at(i), spec.collective))
                assert_correct(cp_schedule_algorithm_at(i), &spec);
        }
    }
}

/* The largest up to 8, so that primes have one rank in each domain. */
static int divisor_of(int ranks)
{
    int divisor = 8;

    while (ranks % divisor != 0)
        divisor--;
    return divisor;
}

static void every_algorithm_is_correct_at_2_to_65_ranks(void **state)
{
    (void)state;
    for (int ranks = 2; ranks <= MOST_RANKS; ranks++) {
        cp_schedule_spec spec = {
            .ranks = ranks,
            .ranks_per_domain = divisor_of(ranks),
            .ranks_per_chip = ranks % 3 == 0 ? 2 : 1,
            .root = ranks / 3,
            .batch = ranks % 5,
        };

        assert_all_correct(spec, 1, 2 * (uint64_t)ranks - 1);
    }
}

static void channels_chunks_and_orders_split_unevenly(void **state)
{
    (void)state;
    for (int ranks = 1; ranks <= 18; ranks++) {
        int size = ranks % 2 == 0 ? divisor_of(ranks / 2) : divisor_of(ranks);
        int orders[2 * 8];

        for (int i = 0; i < size; i++) {
            orders[i] = (i + 1) % size;
            orders[size + i] = size - 1 - i;
        }
        cp_schedule_spec spec = {
            .ranks = ranks,
            .ranks_per_domain = size,
            .ranks_per_chip = 2,
            .root = ranks - 1,
            .channels = 3 + ranks % 2,
            .chunk = 2,
            .heads = ranks % 3,
            .batch = ranks % 4,
            .local = (cp_local_pattern)(ranks / 2 % 4),
            .orders = orders,
            .order_count = 2,
        };

        assert_all_correct(spec, 10, 11 * (uint64_t)ranks + 5);
    }
}

/* Each core of a chip then takes the hypercube's axes in an order of its own. */
static void chips_with_several_cores_work_in_one_domain_or_two(void **state)
{
    (void)state;
    for (int ranks = 16; ranks <= MOST_RANKS; ranks *= 2) {
        for (int domains = 1; domains <= 2; domains++) {
            cp_schedule_spec spec = {.ranks = ranks,
                                     .ranks_per_domain = ranks / domains,
                                     .ranks_per_chip = ranks == 32 ? 2 : 4,
                                     .local = CP_LOCAL_RDH};

            assert_all_correct(spec, 2, 2 * (uint64_t)ranks - 1);
        }
    }
}

static void sizes_below_the_rank_count_work(void **state)
{
    (void)state;
    for (uint64_t count = 0; count <= 3; count++) {
        assert_all_correct((cp_schedule_spec){.ranks = 7, .channels = 2}, count, count);
        assert_all_correct((cp_schedule_spec){.ranks = 12, .ranks_per_domain = 4}, count, count);
    }
}

static void the_last_domain_may_be_smaller(void **state)
{
    (void)state;
    static const char *const algorithms[] = {"ring",      "tree",           "nvls",
                                             "nvls_tree", "collnet_direct", "collnet_chain"};
    static const int orders[] = {3, 1, 0, 2};

    for (size_t i = 0; i < CP_COUNT(algorithms); i++)
        for (int ranks = 5; ranks <= 15; ranks++)
            assert_correct(algorithms[i], &(cp_schedule_spec){.ranks = ranks,
                                                              .ranks_per_domain = 4,
                                                              .count = 37,
                                                              .channels = 2,
                                                              .orders = orders});
}

static void every_registered_algorithm_has_a_schedule(void **state)
{
    (void)state;
    for (size_t i = 0; cp_algorithm_at(i); i++) {
        const cp_algorithm *algorithm = cp_algorithm_at(i);

        for (int c = 0; c < CP_COLLECTIVE_COUNT; c++)
            if (algorithm->collectives & CP_BIT(c) &&
                !cp_schedule_implements(algorithm->name, (cp_collective)c))
                fail_msg("%s has no schedule for %s", algorithm->name,
                         cp_collective_name((cp_collective)c));
    }
    for (cp_tactic tactic = CP_TACTIC_NCCL_SYMMETRIC + 1; tactic < CP_TACTIC_COUNT; tactic++)
        assert_true(cp_schedule_implements(cp_tactic_name(tactic), CP_ALLREDUCE));
}

typedef struct {
    uint64_t rounds, messages, elements;
} traffic;

static traffic sent_by(int rank, const char *algorithm, cp_schedule_spec spec)
{
    traffic sum = {0};
    cp_schedule schedule;
    cp_round round = {0};
    cp_error err;

    assert_int_equal(cp_schedule_init(algorithm, &spec, &schedule, &err), CP_OK);
    for (uint64_t index = 0; index < schedule.rounds; index++) {
        uint64_t before = sum.messages;

        for (int lane = 0; lane < schedule.lanes; lane++) {
            assert_int_equal(cp_schedule_round(&schedule, rank, lane, index, &round, &err), CP_OK);
            for (size_t i = 0; i < round.count; i++) {
                sum.messages += round.steps[i].kind == CP_STEP_SEND;
                sum.elements += round.steps[i].kind == CP_STEP_SEND ? round.steps[i].length : 0;
            }
        }
        sum.rounds += sum.messages > before;
    }
    cp_round_free(&round);
    cp_schedule_free(&schedule);
    return sum;
}

static void each_algorithm_sends_what_its_definition_says(void **state)
{
    (void)state;
    /* Rank 0 of 16, in domains of 4, with blocks of 10 elements. */
    static const struct {
        const char *algorithm;
        cp_collective collective;
        int batch;
        traffic want;
    } cases[] = {
        {"ring", CP_ALLREDUCE, 0, {30, 30, 300}},
        {"rdh", CP_ALLREDUCE, 0, {8, 8, 300}},
        {"rdh", CP_ALLGATHER, 0, {4, 4, 150}},
        {"mesh", CP_ALLREDUCE, 0, {2, 30, 300}},
        {"single_step_mesh", CP_ALLREDUCE, 0, {1, 15, 2400}},
        {"hier_ring", CP_ALLREDUCE, 0, {12, 12, 300}},
        {"hier_rdh", CP_ALLREDUCE, 0, {8, 8, 300}},
        {"hier_mesh", CP_ALLREDUCE, 0, {4, 12, 300}},
        {"pat", CP_ALLGATHER, 0, {4, 15, 150}},
        {"pat", CP_ALLGATHER, 2, {8, 15, 150}}, /* 1 block, then 7 times 2 */
        {"pat", CP_REDUCESCATTER, 1, {15, 15, 150}},
        {"kangaring", CP_ALLGATHER, 0, {8, 29, 290}}, /* 14 to the ring, 15 to its partner */
        {"nvls_tree", CP_ALLREDUCE, 0, {1, 6, 240}},  /* all, then a quarter to switch and child */
        {"p2p", CP_ALLTOALL, 4, {4, 15, 150}},
    };

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        traffic got = sent_by(0, cases[i].algorithm,
                              (cp_schedule_spec){
                                  .collective = cases[i].collective,
                                  .ranks = 16,
                                  .ranks_per_domain = 4,
                                  .count = cases[i].collective == CP_ALLREDUCE ? 160 : 10,
                                  .batch = cases[i].batch,
                              });

        assert_int_equal(got.rounds, cases[i].want.rounds);
        assert_int_equal(got.messages, cases[i].want.messages);
        assert_int_equal(got.elements, cases[i].want.elements);
    }
}

/* The parents are those of the drawings in NCCL's src/graph/trees.cc. */
static void the_trees_are_nccls(void **state)
{
    (void)state;
    static const int first_of_14[] = {-1, 2, 4, 2, 8, 6, 4, 6, 0, 10, 12, 10, 8, 12};
    static const int second_of_12[] = {1, 3, 1, 11, 5, 7, 5, 3, 9, 7, 9, -1};
    static const int second_of_13[] = {9, -1, 3, 5, 3, 9, 7, 5, 7, 1, 11, 0, 11};

    for (int i = 0; i < 14; i++)
        assert_int_equal(cp_binary_tree(14, 0, i).parent, first_of_14[i]);
    for (int i = 0; i < 12; i++)
        assert_int_equal(cp_binary_tree(12, 1, i).parent, second_of_12[i]);
    for (int i = 0; i < 13; i++)
        assert_int_equal(cp_binary_tree(13, 1, i).parent, second_of_13[i]);
    for (int size = 2; size <= MOST_RANKS; size++)
        for (int i = 1; i < size; i++)
            assert_true(cp_binary_tree(size, 0, i).child_count == 0 ||
                        cp_binary_tree(size, 1, i).child_count == 0);
}

static void bad_specs_are_refused_with_a_reason(void **state)
{
    (void)state;
    static const int repeated[] = {0, 0};
    static const struct {
        const char *algorithm;
        cp_schedule_spec spec;
        const char *reason;
    } cases[] = {
        {"rnig", {.ranks = 2}, "ring"},
        {"tree", {.collective = CP_ALLGATHER, .ranks = 2}, "does not implement allgather"},
        {"ring", {.ranks = 0}, "ranks, not 0"},
        {"ring", {.ranks = 2, .root = 2}, "root"},
        {"ring", {.ranks = 2, .channels = -1}, "channels"},
        {"ring", {.ranks = 2, .count = UINT64_MAX}, "2^50"},
        {"ring", {.ranks = 2, .ranks_per_domain = 2, .orders = repeated}, "each rank"},
        {"hier_ring", {.ranks = 5, .ranks_per_domain = 2}, "same number of ranks"},
    };

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_schedule schedule;
        cp_error err;

        assert_int_equal(cp_schedule_init(cases[i].algorithm, &cases[i].spec, &schedule, &err),
                         CP_ERR_INPUT);
        assert_contains(err.message, cases[i].reason);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_algorithm_is_correct_at_2_to_65_ranks),
        cmocka_unit_test(channels_chunks_and_orders_split_unevenly),
        cmocka_unit_test(chips_with_several_cores_work_in_one_domain_or_two),
        cmocka_unit_test(sizes_below_the_rank_count_work),
        cmocka_unit_test(the_last_domain_may_be_smaller),
        cmocka_unit_test(every_registered_algorithm_has_a_schedule),
        cmocka_unit_test(each_algorithm_sends_what_its_definition_says),
        cmocka_unit_test(the_trees_are_nccls),
        cmocka_unit_test(bad_specs_are_refused_with_a_reason),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
