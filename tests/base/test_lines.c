#include "base/lines.h"

#include <string.h>

#include "tests/support/support.h"

#define BYTES(literal) test_write_bytes("in", literal, sizeof(literal) - 1)

/* Each line with a '|' after it, and then any error. */
static const char *read_lines(const char *path, size_t limit)
{
    const char *all = "";
    cp_lines *lines = NULL;
    cp_error err = {""};
    char *line = NULL;
    size_t length = 0;

    if (cp_lines_open(path, limit, &lines, &err) == CP_OK) {
        while (cp_lines_next(lines, &line, &length, &err) == CP_OK && line) {
            assert_int_equal(length, strlen(line));
            all = test_format("%s%s|", all, line);
        }
    }
    cp_lines_close(lines);
    return test_format("%s%s", all, err.message);
}

static void every_line_ending_ends_a_line(void **state)
{
    (void)state;
    assert_string_equal(read_lines(BYTES("a\nb\r\nc\rd\r\n\r\n\ne"), 9), "a|b|c|d|||e|");
    assert_string_equal(read_lines(BYTES("a\r\n"), 9), "a|");
    assert_string_equal(read_lines(BYTES("a"), 9), "a|");
    assert_string_equal(read_lines(BYTES(""), 9), "");
    assert_string_equal(read_lines(BYTES("\ufeffa\n\ufeffb"), 9), "a|b|");
}

static void utf16_becomes_utf8(void **state)
{
    (void)state;
    assert_string_equal(read_lines(BYTES("\xff\xfex\0\r\0\n\0\xb5\0\xac\x20"), 9),
                        "x|\u00b5\u20ac|");
    assert_string_equal(read_lines(BYTES("\xfe\xff\0x\xd8\x3d\xde\x00"), 9), "x\U0001f600|");
    assert_string_equal(read_lines(BYTES("x\0y\0"), 9), "xy|");
    assert_string_equal(read_lines(BYTES("\0x\0y"), 9), "xy|");
    assert_string_equal(read_lines(BYTES("\xfe\xff\xd8\x3d\0x"), 9), "\ufffdx|");
    assert_contains(read_lines(BYTES("\xff\xfex\0y"), 9), "in:1: the file ends inside a UTF-16");
}

/* Whatever the size of a read, one of the shifts puts its end inside each pair. */
static void pairs_survive_the_end_of_a_read(void **state)
{
    (void)state;
    static const unsigned char unit[] = {0x3d, 0xd8, 0x00, 0xde, '\r', 0, '\n', 0};
    static unsigned char bytes[10000 * sizeof unit + 8];

    for (size_t shift = 2; shift <= 8; shift += 2) {
        cp_lines *lines = NULL;
        cp_error err;
        char *line = NULL;
        size_t length = 0;

        for (size_t i = 0; i < shift; i++)
            bytes[i] = i % 2 ? 0xfe : 0xff;
        for (size_t i = 0; i < 10000; i++)
            memcpy(bytes + shift + i * sizeof unit, unit, sizeof unit);
        assert_ok(cp_lines_open(test_write_bytes("in", bytes, shift + 10000 * sizeof unit), 20,
                                &lines, &err),
                  &err);
        while (cp_lines_next(lines, &line, &length, &err) == CP_OK && line)
            assert_contains(line, "\U0001f600");
        assert_int_equal(cp_lines_number(lines), 10000);
        cp_lines_close(lines);
    }
}

static void a_line_may_reach_the_limit_but_not_pass_it(void **state)
{
    (void)state;
    const char *line = test_format("%0100000d", 0);
    const char *path = test_write_file("long", test_format("a\n%s\nb", line));

    assert_string_equal(read_lines(path, 100000), test_format("a|%s|b|", line));
    assert_contains(read_lines(path, 99999), "long:2: the line is longer than the limit");
    assert_contains(read_lines(path, 1024), "limit of 1 KiB");
}

static void other_kinds_of_file_are_named(void **state)
{
    (void)state;
    assert_contains(read_lines("/dev/zero", 9), "/dev/zero:1: binary data");
    assert_contains(read_lines(BYTES("abc\nd\0e"), 9), "in:2: binary data");
    assert_contains(read_lines(BYTES("PK\3\4..."), 9), "a workbook");
    assert_contains(read_lines(BYTES("\x1f\x8b\x08"), 9), "gzip");
    assert_contains(read_lines(BYTES("\xff\xfe\0\0x\0\0\0"), 9), "UTF-32");
    assert_contains(read_lines(test_scratch_dir(), 9), "Is a directory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_line_ending_ends_a_line),
        cmocka_unit_test(utf16_becomes_utf8),
        cmocka_unit_test(pairs_survive_the_end_of_a_read),
        cmocka_unit_test(a_line_may_reach_the_limit_but_not_pass_it),
        cmocka_unit_test(other_kinds_of_file_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
