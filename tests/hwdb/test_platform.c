#include <sys/stat.h>
#include <unistd.h>

#include "tests/hwdb/fixture.h"

#define ON_BASE "extends: base.yaml\n"

static void required_keys_are_enough(void **state)
{
    (void)state;
    cp_platform *platform = load_text(MACHINE, NULL);
    const cp_hardware *hardware = &platform->hardware;
    assert_string_equal(platform->name, "a");
    assert_int_equal(hardware->accelerator.count, 8);
    assert_near(hardware->scale_up.bandwidth, 450e9 / 1e6, 0);
    assert_near(hardware->network.bandwidth, 200e9 / 8 / 1e6, 0);
    assert_near(hardware->network.latency, 20, 0);
    assert_near(hardware->host.pcie_bandwidth, 0, 0);
    assert_true(hardware->scale_up.reduces && hardware->network.ordered);
    assert_int_equal(hardware->network.stripe_size, 131072);
    assert_int_equal(hardware->nccl.buffer_size, 4194304);
    assert_string_equal(hardware->vendor_tuner.name, "");

    cp_figure latency = figure_of(platform, "network.latency");
    assert_string_equal(latency.value, "20 us");
    assert_true(latency.assumed && !latency.stated);
    assert_string_equal(figure_of(platform, "network.bandwidth").value, "200 Gb/s");
    cp_platform_free(platform);
}

static void defaults_follow_overrides(void **state)
{
    (void)state;
    cp_platform *platform = load_text(MACHINE, "network.kind=TCP");
    assert_near(platform->hardware.network.latency, 40, 0);
    assert_false(platform->hardware.network.gpudirect);
    assert_int_equal(platform->hardware.network.eager_limit, 0);
    assert_string_equal(figure_of(platform, "network.kind").value, "tcp");
    assert_string_equal(figure_of(platform, "network.kind").source, "--set");
    cp_platform_free(platform);

    platform = load_text(MACHINE, "accelerator.sm = 80");
    assert_false(platform->hardware.scale_up.reduces);
    cp_platform_free(platform);
}

static void a_child_states_only_what_differs(void **state)
{
    (void)state;
    test_write_file("base.yaml", MACHINE "aliases: [old]\nsources:\n  network: a manual\n"
                                         "  network.kind: Assumed from the name\n");
    mkdir(test_scratch_path("sub"), 0700);
    const char *child = "extends: ../base.yaml\naliases: [new]\nnetwork: {nics: 4}\n"
                        "scale_up: {nodes: 2}\nsources: {scale_up: a guess}\n";
    cp_platform *platform = load(test_write_file("sub/child.yaml", child), NULL);
    assert_int_equal(platform->hardware.network.nics, 4);
    assert_int_equal(platform->hardware.accelerator.count, 8);
    assert_string_equal(figure_of(platform, "network.nics").source, "");
    assert_string_equal(figure_of(platform, "network.bandwidth").source, "a manual");
    assert_string_equal(figure_of(platform, "scale_up.nodes").source, "a guess");
    assert_string_equal(figure_of(platform, "scale_up.kind").source, "");
    assert_true(figure_of(platform, "network.kind").assumed);
    assert_false(figure_of(platform, "network.bandwidth").assumed);
    assert_true(cp_platform_answers_to(platform, "Child") &&
                cp_platform_answers_to(platform, "new"));
    assert_true(cp_platform_answers_to(platform, "base"));
    assert_false(cp_platform_answers_to(platform, "old"));
    cp_platform_free(platform);
}

static void any_path_to_its_files_names_the_platform(void **state)
{
    (void)state;
    const char *base = test_write_file("base.yaml", MACHINE);
    const char *twin = test_write_file("twin.yaml", MACHINE);
    cp_platform *platform = load_text(ON_BASE "name: lab\n", NULL);
    assert_int_equal(symlink("a.yaml", test_scratch_path("link.yaml")), 0);
    assert_true(cp_platform_answers_to(platform, test_scratch_path("a.yaml")));
    assert_true(cp_platform_answers_to(platform, test_scratch_path("./a.yaml")));
    assert_true(cp_platform_answers_to(platform, test_scratch_path("link.yaml")));
    assert_true(cp_platform_answers_to(platform, base));
    assert_false(cp_platform_answers_to(platform, twin));
    assert_false(cp_platform_answers_to(platform, test_scratch_path("gone.yaml")));
    cp_platform_free(platform);
}

static void blank_optional_values_are_absent(void **state)
{
    (void)state;
    static const char *const keys[] = {
        "description: ",
        "name: ",
        "aliases: ",
        "host: ",
        "vendor_tuner: ",
        "accelerator:\n  model: ",
        "sources: ",
        "sources:\n  network: ",
        "sources:\n  network.nics: ",
        "profiles: ",
        "profiles:\n  p:\n    fitted_to: ",
    };
    static const char *const blanks[] = {"", "~", "null"};
    test_write_file("base.yaml", MACHINE "sources: {network: a manual}\n");
    for (size_t i = 0; i < CP_COUNT(keys); i++) {
        for (size_t j = 0; j < CP_COUNT(blanks); j++) {
            cp_platform *platform =
                load_text(test_format(ON_BASE "%s%s\n", keys[i], blanks[j]), NULL);
            assert_string_equal(platform->name, "a");
            assert_string_equal(platform->description, "Based on base");
            assert_string_equal(figure_of(platform, "network.nics").source, "a manual");
            cp_platform_free(platform);
        }
    }
}

static void fewer_accelerators_shrink_the_switches(void **state)
{
    (void)state;
    const char *base = test_write_file("base.yaml", MACHINE "host: {accelerators_per_switch: 4}\n");
    cp_platform *platform = load(base, "accelerator.count=2");
    assert_int_equal(platform->hardware.host.accelerators_per_switch, 2);
    cp_platform_free(platform);
    platform = load_text(ON_BASE "accelerator: {count: 1}\n", NULL);
    assert_int_equal(platform->hardware.host.accelerators_per_switch, 1);
    assert_string_equal(figure_of(platform, "host.accelerators_per_switch").value, "1");
    cp_platform_free(platform);
}

static void a_tuner_is_set_and_removed(void **state)
{
    (void)state;
    const char *base =
        test_write_file("base.yaml", MACHINE "vendor_tuner: {name: t, allreduce: [64, 1]}\n");
    cp_platform *platform = load(base, "vendor_tuner.reduce=2,3");
    const uint64_t *masks = platform->hardware.vendor_tuner.ranks_per_node;
    assert_true(masks[CP_ALLREDUCE] == 0x8000000000000001U && masks[CP_REDUCE] == 6);
    assert_string_equal(figure_of(platform, "vendor_tuner.allreduce").value, "[1, 64]");
    cp_platform_free(platform);

    platform = load_text(ON_BASE "vendor_tuner: none\n", NULL);
    assert_string_equal(platform->hardware.vendor_tuner.name, "");
    assert_int_equal(platform->hardware.vendor_tuner.ranks_per_node[CP_ALLREDUCE], 0);
    cp_platform_free(platform);
}

static void mistakes_in_files_are_located(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"netwrk: {}", "netwrk: ", "'network'"},
        {"network: {bandwith: 1 GB/s}", "network.bandwith: ", "'bandwidth'"},
        {"network: {NICs: 1}", "network.NICs: ", "'nics'"},
        {"network: {kind: infinband}", "network.kind: ", "'infiniband'"},
        {"network: {bandwidth: 200}", "network.bandwidth: ", "/s"},
        {"network: {bandwidth: 0 GB/s}", "network.bandwidth: ", "0 GB/s"},
        {"network: {bandwidth: -1 GB/s}", "network.bandwidth: ", "-1 GB/s"},
        {"network: {bandwidth: 1e9 GB/s}", "network.bandwidth: ", "1e9 GB/s"},
        {"network: {bandwidth: none}", "network.bandwidth: ", "none"},
        {"network: {latency: 0 us}", "network.latency: ", "0 us"},
        {"network: {oversubscription: .nan}", "network.oversubscription: ", ".nan"},
        {"network: {oversubscription: 0.5}", "network.oversubscription: ", "1 to 1000"},
        {"network: {nics: }", "network.nics: ", "found nothing"},
        {"network: {latency: ~}", "network.latency: ", "found nothing"},
        {"default_profile: ", "default_profile: ", "found nothing"},
        {"profiles: {p: {library: }}", "profiles.p.library: ", "found nothing"},
        {"vendor_tuner: {name: }", "vendor_tuner.name: ", "found nothing"},
        {"profiles: {p: {fitted: {hop: }}}", "profiles.p.fitted.hop: ", "found nothing"},
        {"profiles: {p: {tie_margin: }}", "profiles.p.tie_margin: ", "found nothing"},
        {"network: fast", "network: ", "expected a map"},
        {"network: {kind: tcp, reduces: true}", "network.reduces: ", "tcp"},
        {"accelerator: {count: 65}", "accelerator.count: ", "64"},
        {"scale_up: {kind: pcie, reduces: true}", "scale_up.reduces: ", "nvswitch"},
        {"scale_up: {kind: pcie, nodes: 2}", "scale_up.nodes: ", "nvswitch"},
        {"host: {accelerators_per_switch: 9}", "host.accelerators_per_switch: ", "count"},
        {"vendor_tuner: {allreduce: [8]}", "vendor_tuner.allreduce: ", "vendor_tuner.name"},
        {"vendor_tuner: {name: t, reduce: [0]}", "vendor_tuner.reduce: ", "64"},
        {"sources: {network.nic: x}", "sources.network.nic: ", "'network.nics'"},
        {"aliases: x", "aliases: ", "expected a list"},
        {"format: 2\nnew_key: 1", "format: ", "newer"},
    };
    test_write_file("base.yaml", MACHINE);
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        const char *message = refusal(test_format(ON_BASE "%s\n", cases[i][0]), NULL);
        assert_contains(message, test_format("a.yaml:2: %s", cases[i][1]));
        assert_contains(message, cases[i][2]);
    }
    assert_contains(refusal("\naccelerator: {count: 8}\n", NULL), ":2: accelerator.sm: missing");
    assert_contains(refusal("- 1\n", NULL), "a.yaml:1: expected a map");
}

static void mistakes_in_overrides_are_named(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"network.nic=2", "--set network.nic: ", "'network.nics'"},
        {"nics=2", "--set nics: ", "'network.nics'"},
        {"network.nics", "--set network.nics: ", "KEY=VALUE"},
        {"network.nics=0", "--set network.nics: ", "256"},
        {"host.accelerators_per_switch=9", "--set host.accelerators_per_switch: ", "count"},
        {"parameters.hopp=1us", "--set parameters.hopp: ", "'hop'"},
        {"parameters.hop=1s", "--set parameters.hop: ", "0.1 us to 100 us"},
    };
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        assert_contains(refusal(MACHINE, cases[i][0]), cases[i][1]);
        assert_contains(refusal(MACHINE, cases[i][0]), cases[i][2]);
    }
}

static void broken_chains_are_reported(void **state)
{
    (void)state;
    test_write_file("b.yaml", "\nextends: ./a.yaml\n");
    assert_contains(refusal("extends: b.yaml\n", NULL), "b.yaml:2: extends: a cycle: a -> b -> a");
    assert_contains(refusal("extends: gone.yaml\n", NULL), "a.yaml:1: extends: there is no file");
    assert_contains(refusal("extends: p5enn\n", NULL), "a.yaml:1: extends: unknown platform");

    test_write_file("1.yaml", MACHINE);
    for (int i = 2; i <= 16; i++)
        test_write_file(test_format("%d.yaml", i), test_format("extends: %d.yaml\n", i - 1));
    cp_platform_free(load(test_scratch_path("16.yaml"), NULL));
    assert_contains(refusal("extends: 16.yaml\n", NULL), "more than 16 files");
}

static void every_key_is_documented(void **state)
{
    (void)state;
    const char *page = test_read_file(test_source_path("docs/reference/platform-file.md"));
    const char *faults = test_read_file(test_source_path("docs/simulate.md"));
    cp_platform *platform = load_text(MACHINE, NULL);
    cp_figure figure;
    for (size_t i = 0; cp_platform_figure(platform, i, &figure); i++)
        assert_contains(strstr(figure.key, "faults.") ? faults : page,
                        test_format("`%s`", figure.key));
    cp_platform_free(platform);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(required_keys_are_enough),
        cmocka_unit_test(defaults_follow_overrides),
        cmocka_unit_test(a_child_states_only_what_differs),
        cmocka_unit_test(any_path_to_its_files_names_the_platform),
        cmocka_unit_test(blank_optional_values_are_absent),
        cmocka_unit_test(fewer_accelerators_shrink_the_switches),
        cmocka_unit_test(a_tuner_is_set_and_removed),
        cmocka_unit_test(mistakes_in_files_are_located),
        cmocka_unit_test(mistakes_in_overrides_are_named),
        cmocka_unit_test(broken_chains_are_reported),
        cmocka_unit_test(every_key_is_documented),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
