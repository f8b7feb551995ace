#include "base/names.h"

#include "tests/support/support.h"

static void collectives_are_read_in_their_tools_spellings(void **state)
{
    (void)state;
    static const struct {
        const char *text, *name;
        cp_collective collective;
    } cases[] = {{"all_reduce", "allreduce", CP_ALLREDUCE},
                 {"AllGather", "allgather", CP_ALLGATHER},
                 {"reduce-scatter", "reducescatter", CP_REDUCESCATTER},
                 {"BROADCAST", "broadcast", CP_BROADCAST},
                 {" reduce ", "reduce", CP_REDUCE},
                 {"all to all", "alltoall", CP_ALLTOALL},
                 {"SendRecv", "sendrecv", CP_SENDRECV}};
    cp_error err;

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_collective collective = CP_COLLECTIVE_COUNT;

        assert_ok(cp_parse_collective(cases[i].text, &collective, &err), &err);
        assert_int_equal(collective, cases[i].collective);
        assert_string_equal(cp_collective_name(collective), cases[i].name);
    }
}

static void a_prefix_is_another_name(void **state)
{
    (void)state;
    cp_protocol protocol = CP_SIMPLE;
    cp_error err;

    assert_ok(cp_parse_protocol("LL128", &protocol, &err), &err);
    assert_string_equal(cp_protocol_name(protocol), "ll128");
    assert_ok(cp_parse_protocol("LL", &protocol, &err), &err);
    assert_int_equal(protocol, CP_LL);
    assert_false(cp_name_equal("nvls", "nvls_tree"));
    assert_false(cp_name_equal("nvls_tree", "nvls"));
    assert_false(cp_name_equal("", "a"));
}

static void an_unknown_name_gets_the_nearest(void **state)
{
    (void)state;
    cp_protocol protocol = CP_LL;
    cp_error err;
    size_t index = 7;

    assert_int_equal(cp_parse_protocol("simpel", &protocol, &err), CP_ERR_INPUT);
    assert_int_equal(protocol, CP_LL);
    assert_string_equal(
        err.message, "unknown protocol 'simpel'; did you mean 'simple'? Known: ll, ll128, simple");
    assert_int_equal(cp_parse_name("x", "profile", NULL, 0, &index, &err), CP_ERR_INPUT);
    assert_string_equal(err.message, "unknown profile 'x'; there are none");
    assert_int_equal(index, 7);
}

static void nearest_knows_slips_and_parts(void **state)
{
    (void)state;
    static const char *const names[] = {"p4d", "p5", "p5en", "dgx-h100", "bandwidth"};

    assert_string_equal(cp_name_nearest("p5ne", names, 5), "p5en");
    assert_string_equal(cp_name_nearest("H100", names, 5), "dgx-h100");
    assert_string_equal(cp_name_nearest("bandwith", names, 5), "bandwidth");
    assert_string_equal(cp_name_nearest(test_format("bandwidth%0900d", 0), names, 5), "bandwidth");
    assert_null(cp_name_nearest("p5", names, 0));
    assert_true(cp_name_resembles("chanenls", "channels"));
    assert_true(cp_name_resembles("Algo", "algorithm"));
    assert_false(cp_name_resembles("pro", "protocol"));
    assert_false(cp_name_resembles("chosen_protocol", "protocol"));
}

static void many_names_are_not_listed(void **state)
{
    (void)state;
    const char *names[100];
    size_t index = 0;
    cp_error err;

    for (int i = 0; i < 100; i++)
        names[i] = test_format("parameter_%d", i);
    assert_int_equal(cp_parse_name("paramter_42", "key", names, 100, &index, &err), CP_ERR_INPUT);
    assert_string_equal(err.message, "unknown key 'paramter_42'; did you mean 'parameter_42'?");
}

static void case_is_the_same_in_turkish(void **state)
{
    (void)state;
    test_use_foreign_locale();
    assert_true(cp_name_equal("SIMPLE", "simple"));
}

static void a_whole_number_is_one_label_with_or_without_a_zero_fraction(void **state)
{
    (void)state;
    assert_true(cp_label_equal("2025", "2025"));
    assert_true(cp_label_equal("2025", "2025.0"));
    assert_true(cp_label_equal("2025", "2025.000"));
    assert_true(cp_label_equal("2025.0", "2025.0"));
    assert_true(cp_label_equal("lab-a", "Lab_A"));
    assert_false(cp_label_equal("2025", "2025.01"));
    assert_false(cp_label_equal("2025", "2025."));
    assert_false(cp_label_equal("2025", "202.0"));
    assert_false(cp_label_equal("202", "2025.0"));
    assert_false(cp_label_equal("v2", "v2.0"));
    assert_false(cp_label_equal("", ".0"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_number_is_one_label_with_or_without_a_zero_fraction),
        cmocka_unit_test(collectives_are_read_in_their_tools_spellings),
        cmocka_unit_test(a_prefix_is_another_name),
        cmocka_unit_test(an_unknown_name_gets_the_nearest),
        cmocka_unit_test(nearest_knows_slips_and_parts),
        cmocka_unit_test(many_names_are_not_listed),
        cmocka_unit_test(case_is_the_same_in_turkish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
