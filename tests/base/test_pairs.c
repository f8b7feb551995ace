#include "base/pairs.h"

#include <string.h>

#include "base/phrase.h"
#include "tests/support/support.h"

static cp_status record(void *target, const char *key, const char *value, cp_error *err)
{
    cp_phrase *seen = target;

    if (!*value)
        return cp_fail(err, CP_ERR_INPUT, "expected a value");
    cp_append(seen->text, sizeof seen->text, "; ", "%s is %s", key, value);
    return CP_OK;
}

static void pairs_come_in_order_and_split_at_the_first_sign(void **state)
{
    (void)state;
    cp_phrase seen = {""};
    cp_error err;

    assert_ok(cp_parse_pairs("a=1,b=c=2", "x=1", record, &seen, &err), &err);
    assert_string_equal(seen.text, "a is 1; b is c=2");
}

static void errors_name_the_item(void **state)
{
    (void)state;
    const char *const cases[][2] = {{"a=1,b", "expected a list like x=1, found 'b'"},
                                    {"a=1,", "expected a list like x=1, found ''"},
                                    {"a=1,b=", "b: expected a value"}};
    cp_error err;

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_phrase seen = {""};

        assert_int_equal(cp_parse_pairs(cases[i][0], "x=1", record, &seen, &err), CP_ERR_INPUT);
        assert_string_equal(err.message, cases[i][1]);
    }
}

static void a_long_item_is_refused_and_not_cut(void **state)
{
    (void)state;
    cp_phrase seen = {""};
    cp_error err;

    assert_int_equal(cp_parse_pairs(test_format("a=%0126d", 16), "x=1", record, &seen, &err),
                     CP_ERR_INPUT);
    assert_string_equal(seen.text, "");
    assert_ok(cp_parse_pairs(test_format("a=%0125d", 16), "x=1", record, &seen, &err), &err);
    assert_int_equal(strlen(seen.text), strlen("a is ") + 125);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_come_in_order_and_split_at_the_first_sign),
        cmocka_unit_test(errors_name_the_item),
        cmocka_unit_test(a_long_item_is_refused_and_not_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
