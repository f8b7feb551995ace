/* Bad nodes against bad paths. */
#include <string.h>

#include "exec/diagnose/pairs.h"
#include "tests/support/support.h"

#define MOST_RUNS 8

static cp_pair_finding findings[2 * MOST_RUNS];

/* "ab- cd+" is a slow run on a and b, and a fast one on c and d. */
static size_t compare(const char *text)
{
    cp_pair_run runs[MOST_RUNS];
    size_t count = 0;
    size_t found = 0;
    cp_error err;

    for (size_t at = 0; at < strlen(text); at += 4)
        runs[count++] = (cp_pair_run){
            {test_format("%c", text[at]), test_format("%c", text[at + 1])}, text[at + 2] == '-'};
    assert_ok(cp_compare_pairs(runs, count, findings, &found, &err), &err);
    return found;
}

static void a_node_that_is_slow_with_every_partner_is_bad(void **state)
{
    (void)state;
    assert_int_equal(compare("ab+ ac- bc- cd- ad+"), 1);
    assert_int_equal(findings->verdict, CP_BAD_NODE);
    assert_string_equal(findings->hosts[0], "c");
    assert_int_equal(findings->slow_partners, 3);
}

static void two_good_nodes_have_a_bad_path(void **state)
{
    (void)state;
    assert_int_equal(compare("ab- ac+ bc+"), 1);
    assert_int_equal(findings->verdict, CP_BAD_PATH);
    assert_string_equal(findings->hosts[0], "a");
    assert_string_equal(findings->hosts[1], "b");
}

static void too_few_runs_give_the_next_pair(void **state)
{
    (void)state;
    assert_int_equal(compare("ab- ba- ac+"), 1);
    assert_int_equal(findings->verdict, CP_NODE_OR_PATH);
    assert_string_equal(findings->next[0], "b");
    assert_string_equal(findings->next[1], "c");

    assert_int_equal(compare("ab- ac-"), 1);
    assert_int_equal(findings->verdict, CP_ALL_PAIRS_SLOW);
    assert_string_equal(findings->hosts[0], "a");
    assert_string_equal(findings->next[0], "b");
    assert_string_equal(findings->next[1], "c");
}

static void no_node_is_blamed_without_a_contrast(void **state)
{
    (void)state;
    assert_int_equal(compare("ab+ cd+"), 0);
    assert_int_equal(compare("ab- ab-"), 0);
    assert_int_equal(compare("ab- bc- ac-"), 1);
    assert_int_equal(findings->verdict, CP_ALL_PAIRS_SLOW);
    assert_null(findings->hosts[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_node_that_is_slow_with_every_partner_is_bad),
        cmocka_unit_test(two_good_nodes_have_a_bad_path),
        cmocka_unit_test(too_few_runs_give_the_next_pair),
        cmocka_unit_test(no_node_is_blamed_without_a_contrast),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
