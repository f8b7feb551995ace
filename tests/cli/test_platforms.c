/* `platforms`, `platforms show` and `platforms check`. */
#include <string.h>

#include "tests/cli/support/program.h"

#define HEAD "format: 1\nname: mine\nextends: p5en\n"

static const char *check_of(const char *yaml)
{
    return test_format("platforms check %s", test_write_file("mine.yaml", yaml));
}

static void the_list_gives_aliases_and_hardware(void **state)
{
    json_t *rows = run_json("platforms");
    const json_t *p5en = row_with(rows, "name", "p5en");

    (void)state;
    assert_string_equal(text_of(p5en, "aliases"), "p5en.48xlarge");
    assert_near(number_of(p5en, "nics"), 16, 0);
    assert_near(number_of(p5en, "nic_gb_per_s"), 200.0 / 8, 0);
    assert_contains(run_ok("platforms"), "16 x 200 Gb/s efa");
    json_decref(rows);
}

static void every_built_in_shows_and_checks(void **state)
{
    json_t *rows = run_json("platforms");

    (void)state;
    assert_true(json_array_size(rows) >= 11);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *name = text_of(json_array_get(rows, i), "name");
        json_t *shown = run_json(test_format("platforms show %s", name));

        assert_string_equal(text_of(json_object_get(shown, "platform"), "name"), name);
        assert_contains(run_ok(test_format("platforms show %s", name)), "accelerator.count");
        assert_int_equal(run(test_format("platforms check %s", name)).status, 0);
        json_decref(shown);
    }
    json_decref(rows);
}

static void show_gives_sources_and_what_follows_from_the_figures(void **state)
{
    json_t *shown = run_json("platforms show p5en --set network.bandwidth=400Gb/s");
    const json_t *figures = json_object_get(shown, "figures");
    const json_t *two_nodes = json_array_get(json_object_get(shown, "communicators"), 1);

    (void)state;
    assert_string_equal(text_of(row_with(figures, "key", "network.bandwidth"), "source"), "--set");
    assert_true(json_is_true(json_object_get(row_with(figures, "key", "host.sockets"), "assumed")));
    assert_true(
        json_is_false(json_object_get(row_with(figures, "key", "network.nics"), "assumed")));

    /* Two NICs of 50 GB/s sit behind each of eight PCIe links of 63 GB/s. */
    assert_near(number_of(two_nodes, "network_gb_per_s"), 8 * 63, 0);
    json_decref(shown);
}

static void check_warns_of_a_capped_figure(void **state)
{
    outcome capped = run(check_of(HEAD "network: {bandwidth: 400 Gb/s}\n"));

    (void)state;
    assert_contains(run_ok(check_of(HEAD "network: {bandwidth: 100 Gb/s}\n")), "16 x 100 Gb/s");
    assert_int_equal(capped.status, 0);
    assert_int_equal(count_lines(capped.err), 1);
    assert_contains(capped.err, "100 GB/s, is capped at 63 GB/s by host.pcie_bandwidth");
}

static void check_points_into_a_bad_file(void **state)
{
    (void)state;
    assert_refused(check_of(HEAD "network:\n  bandwith: 1 GB/s\n"), "mine.yaml:5", "bandwith",
                   "bandwidth'");
    assert_refused(check_of(HEAD "network: {bandwidth: 200}\n"), "mine.yaml:4",
                   "network.bandwidth");
    assert_refused(check_of(HEAD "network: {bandwidth: -1 GB/s}\n"), "mine.yaml:4", "'-1 GB/s'");
    assert_refused(check_of(HEAD "accelerator: {count: 0}\n"), "mine.yaml:4", "accelerator.count");
    assert_refused(check_of("format: 1\nname: mine\nextends: mine.yaml\n"), "mine.yaml:3",
                   "extends");
    assert_refused(test_format("platforms check %s", test_scratch_path("none.yaml")), "none.yaml");
}

static void show_lists_the_parameters_of_the_platforms_own_runtime(void **state)
{
    (void)state;
    assert_null(strstr(run_ok("platforms show p5en"), "neuron.step"));
    assert_contains(run_ok("platforms show trn2 --profile datasheet"), "neuron.step");
    assert_null(strstr(run_ok("platforms show trn2"), "tree."));
}

static void figures_that_no_collective_reads_keep_the_calibration(void **state)
{
    (void)state;
    assert_string_equal(run_ok("predict -p p5en -n 16 -c allreduce -s 1G --format csv --set "
                               "accelerator.memory=1GiB --set accelerator.fp8_flops=1PFLOP/s"),
                        run_ok("predict -p p5en -n 16 -c allreduce -s 1G --format csv"));
    assert_refused("platforms show p5en --set accelerator.fp8_flops=1979", "989 TFLOP/s");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(show_lists_the_parameters_of_the_platforms_own_runtime),
        cmocka_unit_test(figures_that_no_collective_reads_keep_the_calibration),
        cmocka_unit_test(the_list_gives_aliases_and_hardware),
        cmocka_unit_test(every_built_in_shows_and_checks),
        cmocka_unit_test(show_gives_sources_and_what_follows_from_the_figures),
        cmocka_unit_test(check_warns_of_a_capped_figure),
        cmocka_unit_test(check_points_into_a_bad_file),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
