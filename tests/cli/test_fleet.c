/* `diagnose` on fleets, and on healthy runs that it must not blame. */
#include <expat.h>
#include <string.h>

#include "tests/cli/support/program.h"
#include "tests/logs/fixture.h"

static const char *on_case(const char *options, const char *name)
{
    return test_format("diagnose %s %s", options,
                       test_source_path(test_format("tests/cli/cases/%s.log", name)));
}

/* Gives each suspect's host, any other host, and symptom, with a '!' if it is to be drained. */
static const char *suspects_of(const char *arguments, int status)
{
    const outcome o = run(test_format("%s --format json", arguments));
    json_t *json = json_loads(o.out, 0, NULL);
    const json_t *list = json_object_get(json, "suspects");
    const char *text = "";

    assert_int_equal(o.status, status);
    require(json_is_array(list));
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *s = json_array_get(list, i);
        const char *other = json_string_value(json_object_get(s, "other_host"));

        text = test_format("%s%s%s%s%s %s%s", text, i ? ", " : "", text_of(s, "host"),
                           other ? "/" : "", other ? other : "", text_of(s, "symptom"),
                           json_is_true(json_object_get(s, "drain")) ? "!" : "");
    }
    json_decref(json);
    return text;
}

/* Returns what the command says, with its lines joined. */
static const char *prose(const char *arguments, int status)
{
    const outcome o = run(arguments);
    char *text = (char *)test_format("%s", o.out);

    assert_int_equal(o.status, status);
    for (char *at = text; (at = strchr(at, '\n'));)
        *at = ' ';
    return text;
}

static void the_cases_of_fleets_have_their_suspects(void **state)
{
    (void)state;
    assert_string_equal(suspects_of(on_case("-p dgx-a100", "pairs-mixed-collectives"), 0), "");
    assert_string_equal(suspects_of(on_case("-p dgx-h100", "pairs-hung-node"), 1), "node4 hung!");
    assert_string_equal(suspects_of(on_case("-p dgx-h100", "pairs-outlier-hidden"), 1),
                        "node1/node4 slow");
    assert_string_equal(suspects_of(on_case("-p p5en", "fleet-one-slow-node"), 1), "p5en-17 slow!");
    assert_string_equal(suspects_of(on_case("-p p5en", "fleet-rows-and-columns"), 1),
                        "p5en-17 slow!");

    const char *hidden = prose(on_case("-p dgx-h100", "pairs-outlier-hidden"), 1);
    assert_contains(hidden, "Every pair is slow");
    assert_contains(hidden, "40% of their speed"); /* 5.5 of 13.6 GB/s */
}

static void the_verdict_comes_first_and_the_rest_is_short(void **state)
{
    const char *out = run(on_case("-p p5en", "fleet-one-slow-node")).out;

    (void)state;
    assert_contains(line_of(out, 0), "Bad node: p5en-17. Of 64 runs on 64 hosts: 62 healthy");
    assert_contains(out, "\n  scontrol update NodeName=p5en-17 State=DRAIN Reason=collplan\n");
    assert_in_range(count_lines(out), 10, 35);
    assert_true(count_lines(run(on_case("-p p5en --all", "fleet-one-slow-node")).out) > 64);
    assert_int_equal(count_lines(run(on_case("-p p5en --format csv", "fleet-one-slow-node")).out),
                     65);
}

static void the_tolerance_moves_both_limits(void **state)
{
    (void)state;
    assert_string_equal(suspects_of(on_case("-p p5en --tolerance 30%", "fleet-one-slow-node"), 0),
                        "");
    assert_contains(prose(on_case("-p dgx-a100 --tolerance 5%", "a100-alltoall-healthy"), 1),
                    "the limit is 1.05");
    assert_refused(on_case("-p p5en --tolerance much", "fleet-one-slow-node"), "--tolerance");
}

static void healthy_runs_raise_no_alarm(void **state)
{
    (void)state;
    assert_contains(prose(on_case("-p gb200", "gb200-rack-healthy"), 0), ": healthy.");
    assert_contains(prose(on_case("-p dgx-a100", "a100-alltoall-healthy"), 0), ": healthy.");

    const char *racks = prose(on_case("-p gb200", "gb200-two-nodes-note"), 0);
    assert_contains(racks, "two racks");
    assert_null(strstr(racks, "two nodes"));
}

static void an_unfitted_expectation_says_so(void **state)
{
    const char *pcie = prose(on_case("-p pcie-l40s", "l40s-pcie-baseline"), 0);
    const char *loss = prose(on_case("-p dgx-a100 --set network.nics=4", "quarter-loss-passes"), 1);

    (void)state;
    assert_contains(pcie, "not fitted to this host");
    assert_contains(pcie, "datasheet");
    assert_contains(loss, ": slow.");
    assert_contains(loss, "from an unfitted datasheet");
    assert_contains(loss, "cause not determined");
}

#define ROWS(ranks)                                                                                \
    test_format("%s%s%s", allreduce_row(1 << 28, 1350, ranks),                                     \
                allreduce_row(1 << 29, 2450, ranks), allreduce_row(1 << 30, 4600, ranks))

static const char *sound_run(const char *hosts)
{
    return test_format(START "%s" HEADER "%s" FOOTER, rank_list(hosts, 1), ROWS(16));
}

/* Three pairs that are sound, and then the log of one more run. */
static const char *fleet_with(const char *name, const char *log)
{
    const char *sound = test_format("%s%s%s", sound_run("ab"), sound_run("ac"), sound_run("bc"));

    return test_format("diagnose -p p5 %s %s", test_write_file("sound.log", sound),
                       test_write_file(name, log));
}

/* An all-reduce whose large sizes all have this bus bandwidth, in GB/s. */
static const char *flat_run(const char *hosts, int per_host, double busbw)
{
    const int ranks = (int)strlen(hosts) * per_host;
    const char *list = "", *rows = "";

    for (int rank = 0; rank < ranks; rank++)
        list = test_format("%s# Rank %d Group 0 Pid 7 on node-%c device %d [0x10] NVIDIA\n", list,
                           rank, hosts[rank / per_host], rank % per_host);
    for (int bytes = 1 << 28, i = 0; i < 3; i++)
        rows = test_format("%s%s", rows,
                           allreduce_row(bytes << i,
                                         (bytes << i) * 2.0 * (ranks - 1) / ranks / busbw / 1e3,
                                         ranks));
    return test_format(START "%s" HEADER "%s" FOOTER, list, rows);
}

static const char *on_log(const char *options, const char *log)
{
    return test_format("diagnose %s %s", options, test_write_file("runs.log", log));
}

static void wide_limits_give_no_confident_pass(void **state)
{
    const char *roce = "-p dgx-h100 --set network.kind=roce --set network.bandwidth=200Gb/s";
    const char *pcie = flat_run("a", 8, 5); /* a sixth of its links' rate */

    (void)state;
    /* Eight such NICs carry 200 GB/s. */
    assert_contains(prose(on_log(roce, flat_run("abcd", 8, 180)), 0), ": healthy.");
    assert_contains(prose(on_log(roce, flat_run("abcd", 8, 95)), 1), ": slow.");
    assert_contains(prose(on_log("-p pcie-l40s", pcie), 0), ": not shown to be healthy or slow.");
    assert_contains(
        prose(on_log("-p pcie-l40s", test_format("%s%s", pcie, flat_run("b", 8, 5))), 0),
        "2 of those passed only for that reason");
}

static void a_tray_in_another_rack_is_not_drained(void **state)
{
    const char *log = test_format("%s%s%s", flat_run("ab", 4, 680), flat_run("ac", 4, 190),
                                  flat_run("bc", 4, 190));

    (void)state;
    assert_string_equal(suspects_of(on_log("-p gb200", log), 1), "node-c slow");
    assert_contains(prose(on_log("-p gb200", log), 1), "Slow, cause not determined");
}

/* Two switches have three hosts each, and the nine pairs that cross them run at half the speed. */
static void more_bad_paths_than_hosts_share_a_cause(void **state)
{
    const char *log = "";

    (void)state;
    for (int a = 'a'; a <= 'f'; a++)
        for (int b = a + 1; b <= 'f'; b++)
            log = test_format(
                "%s%s", log,
                flat_run(test_format("%c%c", a, b), 8, a < 'd' && b >= 'd' ? 200 : 400));
    assert_contains(prose(on_log("-p p5", log), 1), "The network is uneven: 9 paths are bad");
    assert_null(strchr(suspects_of(on_log("-p p5", log), 1), '!'));
}

static void a_run_may_break_at_any_point(void **state)
{
    const char *listed = test_format(START "%s", rank_list("ad", 1));
    const char *failure = "node-d: Test CUDA failure common.cu:891 'unknown error'\n";

    (void)state;
    assert_string_equal(suspects_of(fleet_with("x.log", sound_run("ad")), 0), "");
    /* The run after one that hung before its header keeps its own hosts. */
    assert_string_equal(
        suspects_of(fleet_with("x.log", test_format("%s%s", listed, sound_run("ce"))), 1),
        "node-d hung");
    assert_string_equal(
        suspects_of(fleet_with("x.log", test_format("%s" HEADER "%s", listed,
                                                    allreduce_row(1 << 28, 1350, 16))),
                    1),
        "node-d hung");
    assert_string_equal(suspects_of(fleet_with("x.log", test_format("%s%s", listed, failure)), 1),
                        "node-d failed");
    assert_string_equal(suspects_of(fleet_with("x.log", test_format(START "%s", failure)), 1),
                        "node-d failed");
    assert_contains(run(fleet_with("x.log", listed)).out, "\n  scontrol show node node-d\n");
    /* An empty log is placed by its name, but only if that has the whole pair. */
    assert_string_equal(suspects_of(fleet_with("node-a_node-b.log", ""), 1), "node-a/node-b hung");
    assert_string_equal(suspects_of(fleet_with("node-a_node-z.log", ""), 1), "");
    assert_refused(test_format("diagnose -p p5 %s %s", test_write_file("a.log", sound_run("ab")),
                               test_write_file("b.log", "")),
                   "b.log", "empty");
}

static void a_crash_is_no_hang(void **state)
{
    const char *crash = "srun: error: node-d: task 9: Segmentation fault (core dumped)\n";

    (void)state;
    assert_string_equal(
        suspects_of(fleet_with("x.log", test_format(START "%s%s", rank_list("ad", 1), crash)), 1),
        "node-d failed");
    /* One on the way out spoils no result. */
    assert_string_equal(
        suspects_of(fleet_with("x.log", test_format("%s%s", sound_run("ad"), crash)), 0), "");
}

/* All pairs of four hosts, in files whose names start so. The last host never starts a run. */
static const char *with_dead_host(const char *prefix)
{
    const char *arguments = "diagnose -p p5";

    for (int a = '1'; a <= '4'; a++)
        for (int b = a + 1; b <= '4'; b++)
            arguments = test_format(
                "%s %s", arguments,
                test_write_file(
                    test_format("%s_node-%c_node-%c.log", prefix, a, b),
                    b == '4' ? "slurmstepd: error: *** JOB 7 CANCELLED DUE TO TIME LIMIT ***\n"
                             : sound_run(test_format("%c%c", a, b))));
    return arguments;
}

static void a_dead_host_is_known_by_the_names_of_its_logs(void **state)
{
    (void)state;
    assert_string_equal(suspects_of(with_dead_host("pair"), 1), "node-4 hung!");
    /* These names have more in them than their hosts. */
    assert_null(strstr(suspects_of(with_dead_host("node-9"), 1), "node-9"));
}

static void a_warning_of_many_files_is_counted(void **state)
{
    const char *log = "";

    (void)state;
    for (int i = 0; i < 9; i++)
        log = test_format("%s" START "%s" HEADER "%s", log, rank_list("ab", 1), ROWS(16));

    const outcome o = run(test_format("diagnose -p p5 %s", test_write_file("cut.log", log)));
    assert_int_equal(count_lines(o.err), 3);
    assert_contains(o.err, "in 7 more places: the run is cut short");
}

static void count_element(void *count, const char *name, const char **attributes)
{
    (void)attributes;
    assert_string_not_equal(name, "img");
    *(int *)count += strcmp(name, "g") == 0;
}

/* The page must be well formed. */
static int cells_of(const char *page)
{
    XML_Parser parser = XML_ParserCreate(NULL);
    int count = 0;

    XML_SetUserData(parser, &count);
    XML_SetStartElementHandler(parser, count_element);
    if (XML_Parse(parser, page, (int)strlen(page), 1) != XML_STATUS_OK)
        test_fail("line %lu is not well formed", XML_GetCurrentLineNumber(parser));
    XML_ParserFree(parser);
    return count;
}

static void the_heat_map_has_each_pair_twice(void **state)
{
    const char *page = run(on_case("-p p5en --format html", "fleet-one-slow-node")).out;

    (void)state;
    assert_int_equal(cells_of(page), 2 * 64);
    assert_contains(page, "title=\"p5en-17: faulty, +20%\"");
    assert_contains(page, "<title>p5en-16 with p5en-17: +20%</title>");
    assert_contains(strstr(page, "</svg>"), "Both of its pairs"); /* no long list hides the maps */
}

static void a_host_name_stays_text(void **state)
{
    static const char *const names[] = {"x;reboot", "$(id)", "<img/>", "n[1-9]", "-x", "ALL"};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(names); i++) {
        const char *rank =
            test_format("# Rank 1 Group 0 Pid 7 on %s device 0 [0x10] H100\n", names[i]);
        const char *arguments = fleet_with(
            "x.log",
            test_format(START "# Rank 0 Group 0 Pid 7 on node-a device 0 [0x10] H100\n%s" START
                              "# Rank 0 Group 0 Pid 7 on node-b device 0 [0x10] H100\n%s",
                        rank, rank));

        assert_string_equal(suspects_of(arguments, 1), test_format("%s hung!", names[i]));
        assert_null(strstr(run(arguments).out, "scontrol"));
        assert_int_equal(cells_of(run(test_format("%s --format html", arguments)).out), 2 * 5);
    }
}

static void a_schedule_needs_no_platform_and_no_log(void **state)
{
    (void)state;
    assert_string_equal(
        run_ok("diagnose --schedule 4 --format csv"),
        "round,group,nodes\n1,1,0 3\n1,2,1 2\n2,1,1 3\n2,2,0 2\n3,1,2 3\n3,2,0 1\n");
    assert_refused("diagnose --schedule 4 a.log", "no log");
    assert_refused("diagnose --rounds 4", "--schedule");
    assert_refused("diagnose --schedule 4 --script kubernetes -p p5", "slurm");
    assert_refused("diagnose -p p5", "an argument is missing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cases_of_fleets_have_their_suspects),
        cmocka_unit_test(the_verdict_comes_first_and_the_rest_is_short),
        cmocka_unit_test(the_tolerance_moves_both_limits),
        cmocka_unit_test(healthy_runs_raise_no_alarm),
        cmocka_unit_test(an_unfitted_expectation_says_so),
        cmocka_unit_test(wide_limits_give_no_confident_pass),
        cmocka_unit_test(a_tray_in_another_rack_is_not_drained),
        cmocka_unit_test(more_bad_paths_than_hosts_share_a_cause),
        cmocka_unit_test(a_run_may_break_at_any_point),
        cmocka_unit_test(a_crash_is_no_hang),
        cmocka_unit_test(a_dead_host_is_known_by_the_names_of_its_logs),
        cmocka_unit_test(a_warning_of_many_files_is_counted),
        cmocka_unit_test(the_heat_map_has_each_pair_twice),
        cmocka_unit_test(a_host_name_stays_text),
        cmocka_unit_test(a_schedule_needs_no_platform_and_no_log),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
