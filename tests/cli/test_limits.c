/* Input that is too long, and output that cannot be written. */
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/cli/support/program.h"

/* '@' stands for the fuzzers' corpus. Each is followed by the file to write. */
static const char *const writers[] = {
    "table build -p pcie-l40s -n 2 -o",
    "table import @conf/rules -o",
    "table export @table/sealed --to csv -o",
    "platforms import @topology/xml -o",
    "calibrate -p pcie-l40s @measurements/enough-to-fit -o",
    "simulate -p pcie-l40s -n 1 -c allreduce -s 1K --trace",
};

static const char *writing(size_t index, const char *path)
{
    const char *command = writers[index], *at = strchr(command, '@');

    if (at)
        command = test_format("%.*s%s/%s", (int)(at - command), command,
                              test_source_path("tests/fuzz/corpus"), at + 1);
    return test_format("%s %s", command, path);
}

static void a_failed_write_leaves_the_old_file(void **state)
{
    struct rlimit usual;
    glob_t litter;

    (void)state;
    require(getrlimit(RLIMIT_FSIZE, &usual) == 0);
    for (size_t i = 0; i < CP_COUNT(writers); i++) {
        const char *path = test_write_file("old.yaml", "# old\n");
        const struct rlimit small = {64, usual.rlim_max};

        require(setrlimit(RLIMIT_FSIZE, &small) == 0);
        const outcome result = run(writing(i, path));

        require(setrlimit(RLIMIT_FSIZE, &usual) == 0);
        assert_int_equal(result.status, 1);
        assert_string_equal(test_read_file(path), "# old\n");
    }
    assert_int_equal(glob(test_scratch_path(".*.tmp"), 0, NULL, &litter), GLOB_NOMATCH);
}

static void a_full_disk_and_a_closed_pipe_are_errors(void **state)
{
    int ends[2];
    const int full = open("/dev/full", O_WRONLY);

    (void)state;
    require(full >= 0 && pipe(ends) == 0 && close(ends[0]) == 0);
    for (size_t i = 0; i < 2 * CP_COUNT(writers); i++) {
        const outcome result = run_into(writing(i / 2, "/dev/stdout"), i % 2 ? full : ends[1]);

        assert_contains(result.err, i % 2 ? "No space left" : "Broken pipe");
        assert_int_equal(result.status, 1);
    }
    require(close(full) == 0 && close(ends[1]) == 0);
}

static const char *padded(const char *text, size_t blank_lines)
{
    const size_t length = strlen(text);
    char *bytes = malloc(length + blank_lines);

    require(bytes);
    for (size_t i = 0; i < length + blank_lines; i++)
        bytes[i] = (char)(i < length ? text[i] : '\n');
    const char *path = test_write_bytes("padded", bytes, length + blank_lines);

    free(bytes);
    return path;
}

static void blank_lines_cannot_go_on_for_ever(void **state)
{
    const char *path = padded("platform,nodes,ranks,collective,bytes,time_us\n", 2000001);

    (void)state;
    assert_refused(test_format("import %s", path), "2000000 lines without a row");
    path = padded("format: 1\n", 4000000);
    assert_refused(test_format("table check %s", path), "limit of 4000000 lines");
    path = padded("# a comment\n", 4000000);
    assert_refused(test_format("table import %s -o -", path), "limit of 4000000 lines");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_write_leaves_the_old_file),
        cmocka_unit_test(a_full_disk_and_a_closed_pipe_are_errors),
        cmocka_unit_test(blank_lines_cannot_go_on_for_ever),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
