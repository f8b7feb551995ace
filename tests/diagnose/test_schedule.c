/* What every schedule must do, whatever the size of the fleet. */
#include <stdlib.h>
#include <string.h>

#include "exec/diagnose/fleet/schedule.h"
#include "tests/support/support.h"

#define MOST_NODES 72

static int meetings[MOST_NODES][MOST_NODES]; /* a node meets itself in each of its runs */

/* Counts the meetings, checks that no node is twice in a round, and returns the rounds. */
static int meet(int nodes, int size, int rounds)
{
    cp_rounds s;
    cp_error err;

    assert_ok(cp_schedule_rounds(nodes, size, rounds, &s, &err), &err);
    memset(meetings, 0, sizeof meetings);
    assert_int_equal(s.groups, nodes / size);
    for (int round = 0; round < s.rounds; round++) {
        bool busy[MOST_NODES] = {false};

        for (int i = 0; i < s.groups * size; i++) {
            const int *group = cp_rounds_group(&s, round, i / size);
            const int node = group[i % size];

            require(node >= 0 && node < nodes && !busy[node]);
            busy[node] = true;
            for (int k = 0; k < size; k++)
                meetings[node][group[k]]++;
        }
    }
    free(s.places);
    return s.rounds;
}

static void enough_rounds_of_pairs_meet_each_pair_once(void **state)
{
    (void)state;
    for (int nodes = 2; nodes <= 33; nodes++) {
        assert_int_equal(meet(nodes, 2, CP_MAX_ROUNDS), nodes % 2 ? nodes : nodes - 1);
        for (int a = 0; a < nodes; a++)
            for (int b = 0; b < a; b++)
                assert_int_equal(meetings[a][b], 1);
    }
}

static void every_node_runs_twice_and_without_each_other_node(void **state)
{
    (void)state;
    for (int size = 2; size <= 16; size++) {
        for (int nodes = 2 * size; nodes <= MOST_NODES; nodes++) {
            const int rounds = meet(nodes, size, 0);

            /* Two or three groups tell few nodes apart in a round. */
            assert_in_range(rounds, 3, nodes / size < 4 ? 10 : 7);
            for (int a = 0; a < nodes; a++)
                for (int b = 0; b < nodes; b++)
                    if (meetings[a][a] < 2 || (a != b && meetings[a][b] == meetings[a][a]))
                        test_fail("%d nodes in groups of %d: %d never runs without %d", nodes, size,
                                  a, b);
        }
    }
}

static void no_node_has_all_its_partners_in_one_rack(void **state)
{
    (void)state;
    (void)meet(64, 2, 0);
    for (int a = 0; a < 64; a++) {
        int most = 0;

        for (int rack = 0; rack < 64; rack += 16) {
            int partners = 0;

            for (int b = rack; b < rack + 16; b++)
                partners += a != b && meetings[a][b];
            most = partners > most ? partners : most;
        }
        assert_in_range(most, 1, 3);
    }
}

static void a_schedule_that_cannot_be_diagnosed_is_refused(void **state)
{
    cp_rounds s;
    cp_error err;

    (void)state;
    assert_int_equal(cp_schedule_rounds(10, 8, 0, &s, &err), CP_ERR_INPUT);
    assert_contains(err.message, "too few");
    assert_int_equal(cp_schedule_rounds(8192, 2, 4, &s, &err), CP_ERR_INPUT);
    assert_contains(err.message, "16384 runs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(enough_rounds_of_pairs_meet_each_pair_once),
        cmocka_unit_test(every_node_runs_twice_and_without_each_other_node),
        cmocka_unit_test(no_node_has_all_its_partners_in_one_rack),
        cmocka_unit_test(a_schedule_that_cannot_be_diagnosed_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
