/* The parser, the help and the exit statuses. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "tests/cli/support/program.h"

static void version_is_one_line(void **state)
{
    const char *out = run_ok("--version");

    (void)state;
    assert_int_equal(strncmp(out, "collplan ", 9), 0);
    assert_int_equal(count_lines(out), 1);
}

/* Checks a command's help, and that of each command that it lists. Returns how many it saw. */
static int check_help(const char *path)
{
    const char *help = run_ok(test_format("%s --help", path));
    const char *example = strstr(help, "\nExample");
    const char *list = strstr(help, "\nCommands:\n");
    int seen = 1;

    require(example);
    assert_contains(example, test_format("collplan%s ", path));
    for (int i = 2; list && *line_of(list, i); i++) {
        const char *name = line_of(list, i) + 2;

        seen += check_help(test_format("%s %.*s", path, (int)strcspn(name, " "), name));
    }
    return seen;
}

static void every_command_has_help_with_an_example(void **state)
{
    (void)state;
    assert_true(check_help("") >= 6);
    assert_string_equal(run_ok("help plan"), run_ok("plan -h"));
}

static void no_command_is_bad_usage(void **state)
{
    outcome result = run("");

    (void)state;
    assert_int_equal(result.status, 2);
    assert_string_equal(result.out, "");
    assert_contains(result.err, "Commands:");
}

static void options_have_several_spellings(void **state)
{
    const char *want = run_ok("plan -p p5en -n 4 -c allgather");

    (void)state;
    assert_string_equal(run_ok("plan --platform=p5en.48xlarge -n4 --collective All_Gather"), want);
    assert_string_equal(run_ok("platforms --format csv show p5"),
                        run_ok("platforms show --format csv -- p5"));
}

static void slips_get_the_nearest_name(void **state)
{
    (void)state;
    assert_refused("predcit", "'predcit'", "'predict'");
    assert_refused("platforms shwo p5", "'shwo'", "'show'");
    assert_refused("plan -p p5en --node 4", "'--node'", "'--nodes'");
    assert_refused("plan -p p5en -nodes 4", "'-nodes'", "'--nodes'");
    assert_refused("plan -p p5enn -n 4", "'p5enn'", "'p5en'");
    assert_refused("plan -p p5en -n 4 -c alreduce", "--collective", "'allreduce'");
    assert_refused("plan -p p5en -n 4 --format jsno", "--format", "'json'");
    assert_refused("plan -p p5en -n 4 --set network.bandwith=1GB/s", "bandwith", "bandwidth'");
    assert_refused("predict -p p5en -n 4 -c reduce -s 1 --algorithm rign", "'rign'", "'ring'");
}

static void malformed_command_lines_are_refused(void **state)
{
    (void)state;
    assert_refused("plan -n 4", "--platform", "required");
    assert_refused("plan -p p5en", "--nodes", "required");
    assert_refused("plan -p p5en -n", "--nodes needs a value");
    assert_refused("plan -p -n 4", "--platform needs a value");
    assert_refused("plan -p p5en -n 4 -n 8", "--nodes was given twice");
    assert_refused("plan -p p5en -n 4 -z", "'-z'");
    assert_refused("plan -p p5en -n 4 extra", "'extra'", "usage");
    assert_refused("predict --explain=yes", "--explain takes no value");
    assert_refused("platforms show", "missing", "usage");
    assert_refused("table", "needs a command: build, check");
    assert_refused("table export some.table", "--to is required", "nccl-conf");
}

static void bad_values_are_refused(void **state)
{
    (void)state;
    assert_refused("plan -p p5en -n 0", "--nodes", "'0'");
    assert_refused("plan -p p5en -n -3", "--nodes", "'-3'");
    assert_refused("plan -p p5en -n 2 -r 17", "ranks", "17", "16");
    assert_refused("plan -p p5en -n 2 -r 16 --groups 2", "2 groups");
    assert_refused("plan -p p5en -n 2 -b 0", "--min-size");
    assert_refused("plan -p p5en -n 2 -b 2M -e 1M", "2 MiB", "1 MiB");
    assert_refused("plan -p p5en -n 2 --profile nosuch", "'nosuch'");
    assert_refused("plan -p p5en -n 2 --library mpi", "'mpi'");
    assert_refused("plan -p p5en -n 2 --set network.bandwidth=200", "network.bandwidth", "'200'");
    assert_refused("predict -p p5en -n 2 -c reduce -s 0", "--size", "at least 1 byte");
    assert_refused("predict -p p5en -n 2 -c reduce -s 1Q", "--size", "'1Q'");
    assert_refused("predict -p p5en -n 2 -c reduce -s 1 --channels 65", "--channels", "64");
}

static void check_write_failure(const char *arguments, int descriptor, const char *reason)
{
    outcome result = run_into(arguments, descriptor);

    assert_int_equal(result.status, 1);
    assert_int_equal(count_lines(result.err), 1);
    assert_contains(result.err, reason);
}

static void a_full_disk_or_a_closed_pipe_is_an_error(void **state)
{
    int full = open("/dev/full", O_WRONLY);
    int ends[2] = {-1, -1};

    (void)state;
    require(full >= 0 && pipe(ends) == 0);
    close(ends[0]);
    check_write_failure("plan -p p5en -n 2", full, "No space left");
    check_write_failure("--help", full, "No space left");
    check_write_failure("plan -p p5en -n 2 --format json", ends[1], "Broken pipe");
    close(ends[1]);
    close(full);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_is_one_line),
        cmocka_unit_test(every_command_has_help_with_an_example),
        cmocka_unit_test(no_command_is_bad_usage),
        cmocka_unit_test(options_have_several_spellings),
        cmocka_unit_test(slips_get_the_nearest_name),
        cmocka_unit_test(malformed_command_lines_are_refused),
        cmocka_unit_test(bad_values_are_refused),
        cmocka_unit_test(a_full_disk_or_a_closed_pipe_is_an_error),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
