#include "base/file.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/support.h"

static mode_t mode_of(const char *path)
{
    struct stat info;

    require(lstat(path, &info) == 0);
    return info.st_mode;
}

static void assert_unreadable(const char *path, size_t limit, const char *why)
{
    char *text = NULL;
    size_t length = 0;
    cp_error err;

    assert_int_equal(cp_file_read(path, limit, &text, &length, &err), CP_ERR_INPUT);
    assert_null(text);
    assert_contains(err.message, path);
    assert_contains(err.message, why);
}

static void assert_reads(const char *path, size_t limit, const char *want, size_t want_length)
{
    char *text = NULL;
    size_t length = 0;
    cp_error err;

    assert_ok(cp_file_read(path, limit, &text, &length, &err), &err);
    assert_int_equal(length, want_length);
    assert_memory_equal(text, want, want_length + 1);
    free(text);
}

/* Makes descriptor refer to path, and returns a copy of what it referred to. */
static int redirect(int descriptor, const char *path, int flags)
{
    const int saved = dup(descriptor);
    const int opened = open(path, flags);

    require(fflush(stdout) == 0 && saved >= 0 && opened >= 0);
    require(dup2(opened, descriptor) >= 0 && close(opened) == 0);
    return saved;
}

static void restore(int descriptor, int saved)
{
    require(dup2(saved, descriptor) >= 0 && close(saved) == 0);
}

static void reading_goes_up_to_the_limit(void **state)
{
    (void)state;
    static const size_t lengths[] = {1, 16383, 16384, 16385, 100000};

    for (size_t i = 0; i < CP_COUNT(lengths); i++) {
        const char *text = test_format("%*d", (int)lengths[i], 7);
        const char *path = test_write_file("in", text);

        assert_reads(path, lengths[i], text, lengths[i]);
        assert_reads(path, SIZE_MAX, text, lengths[i]);
        assert_unreadable(path, lengths[i] - 1, "larger than the limit");
    }
    assert_reads(test_write_file("empty", ""), 0, "", 0);
}

static void reading_says_what_stopped_it(void **state)
{
    (void)state;
    assert_unreadable(test_scratch_path("absent"), 100, "No such file");
    assert_unreadable(test_scratch_dir(), 100, "Is a directory");
    assert_unreadable("/dev/zero", 1 << 20, "limit of 1 MiB");
}

static void a_dash_reads_standard_input_and_leaves_it_open(void **state)
{
    (void)state;
    const int saved = redirect(STDIN_FILENO, test_write_file("stdin", "piped"), O_RDONLY);

    assert_reads("-", 100, "piped", 5);
    assert_true(fcntl(STDIN_FILENO, F_GETFD) >= 0);
    restore(STDIN_FILENO, saved);
}

static void standard_output_is_appended_to(void **state)
{
    (void)state;
    const char *log = test_write_file("log", "a");
    cp_error err;
    const int saved = redirect(STDOUT_FILENO, log, O_WRONLY | O_APPEND);
    const cp_status by_dash = cp_file_write("-", "b", 1, &err);
    const cp_status by_name = cp_file_write(log, "c", 1, &err);

    restore(STDOUT_FILENO, saved);
    assert_ok(by_dash, &err);
    assert_ok(by_name, &err);
    assert_string_equal(test_read_file(log), "abc");
}

static void a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode(void **state)
{
    (void)state;
    const char *path = test_scratch_path("out");
    cp_error err;

    umask(027);
    assert_ok(cp_file_write(path, "first text", 10, &err), &err);
    assert_int_equal(mode_of(path) & 0777, 0640);
    require(chmod(path, 0664) == 0);
    assert_ok(cp_file_write(path, "second", 6, &err), &err);
    assert_int_equal(mode_of(path) & 0777, 0664);
    assert_string_equal(test_read_file(path), "second");
}

static void links_are_followed(void **state)
{
    (void)state;
    const char *link = test_scratch_path("link");
    const char *loop = test_scratch_path("loop");
    cp_error err;

    require(symlink("target", test_scratch_path("middle")) == 0);
    require(symlink(test_scratch_path("middle"), link) == 0 && symlink("loop", loop) == 0);
    assert_ok(cp_file_write(link, "new", 3, &err), &err);
    assert_ok(cp_file_write(link, "newer", 5, &err), &err);
    assert_true(S_ISLNK(mode_of(link)));
    assert_string_equal(test_read_file(test_scratch_path("target")), "newer");
    assert_int_equal(cp_file_write(loop, "x", 1, &err), CP_ERR_INPUT);
}

static void a_pipe_is_written_to_and_not_replaced(void **state)
{
    (void)state;
    const char *path = test_scratch_path("fifo");
    char got[8] = "";
    cp_error err;

    require(mkfifo(path, 0600) == 0);
    const int reader = open(path, O_RDONLY | O_NONBLOCK);
    require(reader >= 0);
    assert_ok(cp_file_write(path, "text", 4, &err), &err);
    assert_int_equal(read(reader, got, sizeof got - 1), 4);
    close(reader);
    assert_string_equal(got, "text");
    assert_true(S_ISFIFO(mode_of(path)));
}

static void a_failed_write_leaves_the_old_file_and_nothing_else(void **state)
{
    (void)state;
    const char *path = test_write_file("table", "old");
    struct rlimit usual;
    glob_t litter;
    cp_error err;

    /* To the writer, a size limit is a disk that fills half-way through. */
    require(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && getrlimit(RLIMIT_FSIZE, &usual) == 0);
    require(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max}) == 0);
    const cp_status status = cp_file_write(path, "too long to fit", 15, &err);
    require(setrlimit(RLIMIT_FSIZE, &usual) == 0);

    assert_int_equal(status, CP_ERR_FAILED);
    assert_contains(err.message, "table: cannot write: File too large");
    assert_string_equal(test_read_file(path), "old");
    assert_int_equal(glob(test_scratch_path(".*.tmp"), 0, NULL, &litter), GLOB_NOMATCH);
}

static void a_closed_pipe_is_an_error(void **state)
{
    (void)state;
    int ends[2];
    cp_error err;
    const int saved = dup(STDOUT_FILENO);

    require(signal(SIGPIPE, SIG_IGN) != SIG_ERR && fflush(stdout) == 0 && pipe(ends) == 0);
    close(ends[0]);
    restore(STDOUT_FILENO, ends[1]);
    const cp_status status = cp_file_write("-", "x", 1, &err);
    restore(STDOUT_FILENO, saved);

    assert_int_equal(status, CP_ERR_FAILED);
    assert_string_equal(err.message, "standard output: cannot write: Broken pipe");
}

static void a_bad_path_is_bad_input(void **state)
{
    (void)state;
    cp_error err;

    assert_int_equal(cp_file_write(test_scratch_path("no/such"), "x", 1, &err), CP_ERR_INPUT);
    assert_contains(err.message, "no/such: cannot write: No such file");
    assert_int_equal(cp_file_write(test_scratch_dir(), "x", 1, &err), CP_ERR_INPUT);
    assert_int_equal(cp_file_write(test_scratch_path(test_format("%09000d", 0)), "x", 1, &err),
                     CP_ERR_INPUT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_goes_up_to_the_limit),
        cmocka_unit_test(reading_says_what_stopped_it),
        cmocka_unit_test(a_dash_reads_standard_input_and_leaves_it_open),
        cmocka_unit_test(standard_output_is_appended_to),
        cmocka_unit_test(a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode),
        cmocka_unit_test(links_are_followed),
        cmocka_unit_test(a_pipe_is_written_to_and_not_replaced),
        cmocka_unit_test(a_failed_write_leaves_the_old_file_and_nothing_else),
        cmocka_unit_test(a_closed_pipe_is_an_error),
        cmocka_unit_test(a_bad_path_is_bad_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
