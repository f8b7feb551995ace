#include "base/error.h"

#include <errno.h>
#include <string.h>

#include "tests/support/support.h"

static void locations_nest_outwards(void **state)
{
    (void)state;
    cp_error err;

    assert_int_equal(cp_fail(&err, CP_ERR_INPUT, "expected %d", 8), CP_ERR_INPUT);
    cp_error_locate(&err, "network.nics");
    assert_int_equal(cp_fail_at(&err, CP_ERR_FAILED, "%s:%d", "a.yaml", 3), CP_ERR_FAILED);
    assert_string_equal(err.message, "a.yaml:3: network.nics: expected 8");
}

static void messages_are_one_harmless_line(void **state)
{
    (void)state;
    cp_error err;

    cp_error_set(&err, "got '%s'", "\033[2J\n\177");
    assert_string_equal(err.message, "got '?[2J?\?'");
    cp_error_set(&err, "%5000d", 1);
    cp_error_locate(&err, "here");
    assert_int_equal(strlen(err.message), sizeof err.message - 1);
}

static void errno_has_words(void **state)
{
    (void)state;
    assert_string_equal(cp_errno_reason(ENOENT).text, "No such file or directory");
    assert_contains(cp_errno_reason(98765).text, "98765");
}

static void keep_warning(void *context, const char *message)
{
    *(const char **)context = test_format("%s", message);
}

static void a_warning_reaches_its_listener_made_safe(void **state)
{
    (void)state;
    const char *heard = "";
    const cp_warnings warnings = {keep_warning, (void *)&heard};

    cp_warn(&warnings, "%d rows of %s", 3, "a\033[2Jb");
    assert_string_equal(heard, "3 rows of a?[2Jb");
    cp_warn(&warnings, "%05000d", 1);
    assert_int_equal(strlen(heard), sizeof(cp_error) - 1);
    cp_warn(&(cp_warnings){0}, "nobody listens");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_warning_reaches_its_listener_made_safe),
        cmocka_unit_test(locations_nest_outwards),
        cmocka_unit_test(messages_are_one_harmless_line),
        cmocka_unit_test(errno_has_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
