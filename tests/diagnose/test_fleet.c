/* Who is blamed in small fleets, where the answer can be worked out by hand. */
#include <string.h>

#include "exec/diagnose/fleet/fleet.h"
#include "tests/support/support.h"

#define MOST_RUNS 200
#define MOST_HOSTS 8

static cp_fleet fleet;
static cp_suspects suspects;
static double tolerance;
static bool racks;

static int forget(void **state)
{
    (void)state;
    cp_fleet_free(&fleet);
    cp_suspects_free(&suspects);
    return 0;
}

/* A run is a letter for each host and then a mark: + is normal, - takes twice as long, ~ takes 15%
 * longer, which the model passes, ^ has thrice the latency, ! hangs and ? fails. A 2 after the mark
 * makes it another kind of run, which takes thrice as long on every host. */
static void compare(const char *text)
{
    static cp_host_name names[MOST_RUNS][MOST_HOSTS];
    static cp_host_list hosts[MOST_RUNS];
    static cp_diagnosed_point points[MOST_RUNS][4];
    cp_fleet_run runs[MOST_RUNS];
    size_t count = 0;
    cp_error err;

    (void)forget(NULL);
    for (; *text; text += strcspn(text, " "), text += *text == ' ', count++) {
        const size_t size = strcspn(text, "+-~^!?");
        const char mark = text[size];
        const bool other = text[size + 1] == '2';
        const double us = (mark == '-' ? 2000 : mark == '~' ? 1150 : 1000) * (other ? 3 : 1);

        for (size_t i = 0; i < size; i++)
            names[count][i] = (cp_host_name){{text[i]}};
        hosts[count] = (cp_host_list){names[count], size, size};
        points[count][0] = (cp_diagnosed_point){8, mark == '^' ? 60 : 20, .latency_share = 1};
        for (unsigned i = 1; i < 4; i++)
            points[count][i] = (cp_diagnosed_point){.bytes = CP_GIB << i, .us = us * (1U << i)};
        runs[count] = (cp_fleet_run){.hosts = &hosts[count],
                                     .collective = other ? CP_ALLTOALL : CP_ALLREDUCE,
                                     .kind = 2 * size + other,
                                     .points = points[count],
                                     .point_count = 4,
                                     .slow_by_model = mark == '-' || other,
                                     .may_span_racks = racks && size > 1};
        if (mark == '!' || mark == '?')
            runs[count].ending = mark == '!' ? CP_SYMPTOM_HUNG : CP_SYMPTOM_FAILED;
    }
    assert_ok(cp_compare_fleet(runs, count, tolerance, &fleet, &suspects, &err), &err);
}

/* Gives "a! b c-d" for a host to drain, a suspect and a path. */
static const char *blamed(const char *runs)
{
    const char *text = "";

    compare(runs);
    for (size_t i = 0; i < suspects.count; i++) {
        const cp_suspect *s = &suspects.items[i];

        text = test_format("%s%s%s%s%s%s", text, i ? " " : "", s->host, s->other_host ? "-" : "",
                           s->other_host ? s->other_host : "", s->drain ? "!" : "");
    }
    return text;
}

static const char *next_runs(void)
{
    const char *text = "";

    for (size_t i = 0; i < fleet.next_count; i++) {
        text = test_format("%s%s", text, i ? " " : "");
        for (size_t k = 0; k < fleet.next[i].size; k++)
            text = test_format("%s%s", text, fleet.hosts[fleet.next[i].members[k]].name);
    }
    return text;
}

/* Every pair of the first hosts, with the mark of those that are among the exceptions. */
static const char *all_pairs(int hosts, const char *exceptions)
{
    const char *text = "";

    for (int a = 'a'; a < 'a' + hosts; a++) {
        for (int b = a + 1; b < 'a' + hosts; b++) {
            const char *listed = strstr(exceptions, test_format("%c%c", a, b));

            text = test_format("%s%c%c%c ", text, a, b, listed ? listed[2] : '+');
        }
    }
    return text;
}

static void a_node_that_is_slow_with_every_partner_is_bad(void **state)
{
    (void)state;
    assert_string_equal(blamed("ab+ ac- bc- cd- ad+"), "c!");
    assert_contains(suspects.items->evidence, "All 3 of its pairs took 2 times as long");
    assert_int_equal(fleet.pair_count, 1);
    assert_int_equal(fleet.pairs->verdict, CP_BAD_NODE);
    assert_string_equal(fleet.pairs->hosts[0], "c");
    assert_string_equal(blamed("ab+ ac- bc-"), "c!");
    assert_string_equal(blamed(all_pairs(4, "ad~ bd~ cd~")), "d!");
    assert_string_equal(blamed(all_pairs(5, "ad^ bd^ cd^ de^")), "d!");
    assert_contains(suspects.items->evidence, "small sizes");
}

static void the_tolerance_is_the_least_that_counts(void **state)
{
    (void)state;
    tolerance = 0.16;
    assert_string_equal(blamed(all_pairs(4, "ad~ bd~ cd~")), "");
    tolerance = 0.14;
    assert_string_equal(blamed(all_pairs(4, "ad~ bd~ cd~")), "d!");
    tolerance = 0;
}

static void two_good_nodes_have_a_bad_path(void **state)
{
    (void)state;
    assert_string_equal(blamed("ab- ac+ bc+"), "a-b");
    assert_int_equal(fleet.pair_count, 1);
    assert_int_equal(fleet.pairs->verdict, CP_BAD_PATH);
    assert_string_equal(fleet.pairs->hosts[0], "a");
    assert_string_equal(fleet.pairs->hosts[1], "b");
    assert_string_equal(blamed(all_pairs(6, "ab- ac-")), "a-b a-c");
}

static void too_few_runs_give_the_next_pair(void **state)
{
    (void)state;
    assert_string_equal(blamed("ab- ba- ac+"), "b");
    assert_int_equal(fleet.pair_count, 1);
    assert_int_equal(fleet.pairs->verdict, CP_NODE_OR_PATH);
    assert_string_equal(fleet.pairs->next[0], "b");
    assert_string_equal(fleet.pairs->next[1], "c");

    assert_string_equal(blamed("ab- ac-"), "");
    assert_int_equal(fleet.pair_count, 1);
    assert_int_equal(fleet.pairs->verdict, CP_ALL_PAIRS_SLOW);
    assert_string_equal(fleet.pairs->hosts[0], "a");
    assert_string_equal(fleet.pairs->next[0], "b");
    assert_string_equal(fleet.pairs->next[1], "c");
}

static void hosts_that_ran_only_together_are_not_told_apart(void **state)
{
    (void)state;
    assert_string_equal(blamed("ab- cd+ ef+"), "a b");
    assert_contains(suspects.items->evidence, "cannot tell it from b");
    assert_string_equal(next_runs(), "ac bd");
    assert_string_equal(blamed("ab- cd+ ef+ ac- bd+"), "a!");

    assert_string_equal(blamed("abc- def+ ghi+ abd- ceg+ fhi+"), "a b");
    assert_string_equal(next_runs(), "ade bfg");
}

static void rows_and_columns_meet_at_the_bad_node(void **state)
{
    (void)state;
    assert_string_equal(blamed("abc+ def- ghi+ adg+ beh- cfi+"), "e!");
    assert_string_equal(blamed("abcd+ efgh- ijkl+ aei+ bfj+ cgk- dhl+"), "g!");
    /* Two bad nodes make four crossings, and any two opposite ones would do. */
    assert_string_equal(blamed("abc- def- ghi+ adg- beh- cfi+"), "a b d e");
}

static void a_node_between_two_bad_ones_is_not_blamed(void **state)
{
    (void)state;
    assert_string_equal(blamed("ab+ bc- cd- de- ef- fg+ gh+ ha+"), "c! e!");
    assert_int_equal(fleet.hosts['d' - 'a'].standing, CP_HOST_UNTESTED);
    assert_string_equal(next_runs(), "da");
}

static void no_node_is_blamed_without_a_contrast(void **state)
{
    (void)state;
    assert_string_equal(blamed("ab+ cd+"), "");
    assert_int_equal(fleet.pair_count, 0);
    assert_string_equal(blamed("ab- ab-"), "");
    assert_int_equal(fleet.pair_count, 0);
    assert_string_equal(blamed("ab- bc- ac-"), "");
    assert_int_equal(fleet.pairs->verdict, CP_ALL_PAIRS_SLOW);
    assert_null(fleet.pairs->hosts[0]);
    assert_string_equal(blamed("ab! bc! ac!"), "");
    assert_int_equal(fleet.shared, CP_SYMPTOM_HUNG);
}

static void only_like_runs_are_compared(void **state)
{
    (void)state;
    assert_string_equal(blamed("ab+2 ac+2 bc+ bd+ cd+"), "");
    /* A collective that spares the fault does not clear the node. */
    assert_string_equal(blamed("ab+ ac+ bc+ ab+2 ac-2 bc-2"), "c!");
    assert_contains(suspects.items->evidence, "alltoall");
}

static void a_node_alone_needs_no_partner(void **state)
{
    (void)state;
    assert_string_equal(blamed("a+ b+ c~ d+ e+ f+ g+ h+"), "c!");
    assert_string_equal(blamed("a+ b+ c? d+"), "c");
    assert_string_equal(blamed("a+ b+ c? d+ c?"), "c!");
    /* It finishes alone, but that says nothing of its network. */
    assert_string_equal(blamed("a+ b+ c+ ab+ ac! bc!"), "c!");
}

static void a_node_in_every_broken_run_is_named(void **state)
{
    (void)state;
    assert_string_equal(blamed(all_pairs(4, "ad! bd! cd?")), "d!");
    assert_string_equal(blamed(all_pairs(17, "ac! cf! cq! gk? kp?")), "c k");
    assert_string_equal(suspects.items[1].symptom, "failed");
    /* 17 hosts, each in 16 of 136 pairs: 17 x (16 x 15 x 14) / (136 x 135 x 134) = 2.3%. */
    assert_contains(suspects.items->evidence, "all 3 pairs that hung, but also in 13 others");
    assert_contains(suspects.items->evidence, " 2% of the time");
    assert_string_equal(blamed(all_pairs(17, "ac! cf! cq! gk! kp!")), "c k");
    assert_string_equal(blamed(all_pairs(17, "ab! cd! ef?")), "a-b c-d e-f");
}

static void stray_slow_runs_stop_a_drain(void **state)
{
    (void)state;
    assert_string_equal(blamed("ab- bc- cd+ de+ ef+ fg+ gh+ hi+ ij+ jk+ kl+ lm+ mn+ na+"), "b!");
    assert_string_equal(blamed("ab- bc- cd+ de+ ef- fg+ gh+ hi- ij+ jk+ kl- lm+ mn+ na+"),
                        "b e-f h-i k-l");
}

static void a_host_that_may_only_lie_far_away_is_not_drained(void **state)
{
    /* Hosts a and b share a switch, c is alone on another, and the rest share a third. */
    const char *far = "ac~ ad~ ae~ af~ ag~ ah~ bc~ bd~ be~ bf~ bg~ bh~ cd~ ce~ cf~ cg~ ch~";

    (void)state;
    assert_string_equal(blamed(all_pairs(8, far)), "a b c");
    assert_contains(suspects.items->evidence, "where it is attached");
    /* Two faulty hosts are slow together too, and no distance explains a far worse one. */
    assert_string_equal(blamed(all_pairs(8, test_format("ab~ %s", far))), "a! b! c!");
    assert_contains(suspects.items[2].evidence, "All 5 of its pairs without another suspect");
    assert_string_equal(blamed(all_pairs(8, test_format("ac- bc- cd- ce- cf- cg- ch- %s", far))),
                        "a b c!");
}

static void slowness_drains_no_host_that_may_be_in_another_rack(void **state)
{
    (void)state;
    racks = true;
    assert_string_equal(blamed(all_pairs(4, "ad- bd- cd-")), "d");
    assert_contains(suspects.items->evidence, "another rack");
    assert_string_equal(blamed("ab- ac+ bc+"), "a-b");
    assert_contains(suspects.items->evidence, "different racks");
    assert_string_equal(blamed(all_pairs(4, "ad! bd! cd!")), "d!");
    assert_string_equal(blamed("a+ b+ c- d+"), "c!");
    racks = false;
}

static void a_repeat_that_confirms_is_not_asked_for_again(void **state)
{
    (void)state;
    assert_string_equal(blamed("ab- ac+ bc+"), "a-b");
    assert_string_equal(next_runs(), "ab");
    assert_string_equal(blamed("ab- ac+ bc+ ab-"), "a-b");
    assert_string_equal(next_runs(), "");
}

/* Any mix of runs gets an answer, in which the runs of a round share no host. */
static void the_next_runs_of_a_round_can_run_at_once(void **state)
{
    test_rng rng = {3};
    size_t planned = 0;

    (void)state;
    for (int trial = 0; trial < 300; trial++) {
        const int hosts = test_random_int(&rng, 3, 12);
        char text[512], *at = text;
        int rounds[12] = {0};

        for (int run = test_random_int(&rng, 1, 40); run > 0; run--) {
            const int first = test_random_int(&rng, 0, hosts - 1);

            for (int i = test_random_int(&rng, 1, 3); i > 0; i--)
                *at++ = (char)('a' + (first + i) % hosts);
            *at++ = "+++++++-~^!?"[test_random_int(&rng, 0, 11)];
            *at++ = "12"[test_random_int(&rng, 0, 1)];
            *at++ = ' ';
        }
        *at = '\0';
        compare(text);
        for (size_t i = 0; i < fleet.next_count; i++, planned++) {
            for (size_t k = 0; k < fleet.next[i].size; k++) {
                assert_true(rounds[fleet.next[i].members[k]] < fleet.next[i].round);
                rounds[fleet.next[i].members[k]] = fleet.next[i].round;
            }
        }
    }
    assert_true(planned > 300);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_node_that_is_slow_with_every_partner_is_bad),
        cmocka_unit_test(the_tolerance_is_the_least_that_counts),
        cmocka_unit_test(two_good_nodes_have_a_bad_path),
        cmocka_unit_test(too_few_runs_give_the_next_pair),
        cmocka_unit_test(hosts_that_ran_only_together_are_not_told_apart),
        cmocka_unit_test(rows_and_columns_meet_at_the_bad_node),
        cmocka_unit_test(a_node_between_two_bad_ones_is_not_blamed),
        cmocka_unit_test(no_node_is_blamed_without_a_contrast),
        cmocka_unit_test(only_like_runs_are_compared),
        cmocka_unit_test(a_node_alone_needs_no_partner),
        cmocka_unit_test(a_node_in_every_broken_run_is_named),
        cmocka_unit_test(stray_slow_runs_stop_a_drain),
        cmocka_unit_test(a_host_that_may_only_lie_far_away_is_not_drained),
        cmocka_unit_test(slowness_drains_no_host_that_may_be_in_another_rack),
        cmocka_unit_test(a_repeat_that_confirms_is_not_asked_for_again),
        cmocka_unit_test(the_next_runs_of_a_round_can_run_at_once),
    };

    return cmocka_run_group_tests(tests, NULL, forget);
}
