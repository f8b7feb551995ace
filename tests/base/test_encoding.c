#include "base/encoding.h"

#include "tests/support/support.h"

/* The cases follow the table of well-formed sequences in RFC 3629. */
static void one_character_is_decoded(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        size_t length;
        uint32_t code;
    } cases[] = {{"ab", 1, 'a'},
                 {"\xc2\xb5s", 2, 0xb5},
                 {"\xc2\xb5\xc2\xb5", 2, 0xb5},
                 {"\xe2\x82\xac\xff", 3, 0x20ac},
                 {"\xf4\x8f\xbf\xbf", 4, 0x10ffff}};

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        uint32_t code = 0;

        assert_int_equal(cp_utf8_character(cases[i].text, &code), cases[i].length);
        assert_int_equal(code, cases[i].code);
    }
}

static void malformed_bytes_are_no_character(void **state)
{
    (void)state;
    static const char *const cases[] = {"\xb5s",        "\xe9 x",           "\xe2\x82",
                                        "\xc0\xaf",     "\xe0\x80\xaf",     "\xed\xa0\x80",
                                        "\xef\xbf\xbf", "\xf4\x90\x80\x80", "\xf8\x88\x80\x80\x80"};
    uint32_t code = 0;

    for (size_t i = 0; i < CP_COUNT(cases); i++)
        assert_int_equal(cp_utf8_character(cases[i], &code), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_character_is_decoded),
        cmocka_unit_test(malformed_bytes_are_no_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
