#include <stdio.h>
#include <sys/stat.h>

#include "tests/hwdb/fixture.h"

static const cp_profile fit = {
    .name = "2026",
    .model_version = 2,
    .parent = "base/old",
    .library = "nccl-2.30.7",
    .fitted_to = "a: \"b\".csv # c",
    .rows = 120,
    .error = {0.021, 0.07},
    .held_out_error = {0.03, 0.125},
    .latency_spread = 0.1,
    .bandwidth_spread = 0.05,
    .tie_margin = 0.02,
    .values = {12.345678, 1.0 / 3, 21500, 1536.5},
    .fitted = {[HOP] = true, [HALF_SIZE] = true},
    .coverage = {{CP_REDUCE, "ring", CP_LL128, 2, 16, 8, 8, 0, 32, 1025, 3U << 20}},
    .coverage_count = 1,
};

#define FIT_TEXT                                                                                   \
    "  \"2026\":\n"                                                                                \
    "    model: 2\n"                                                                               \
    "    parent: base/old\n"                                                                       \
    "    library: nccl-2.30.7\n"                                                                   \
    "    fitted_to: \"a: \\\"b\\\".csv # c\"\n"                                                    \
    "    rows: 120\n"                                                                              \
    "    error: {median: 2.1%, p90: 7%}\n"                                                         \
    "    held_out_error: {median: 3%, p90: 12.5%}\n"                                               \
    "    latency_spread: 10%\n"                                                                    \
    "    bandwidth_spread: 5%\n"                                                                   \
    "    tie_margin: 2%\n"                                                                         \
    "    fitted:\n"                                                                                \
    "      hop: 12.346 us\n"                                                                       \
    "      half_size: 1.5005 KiB\n"                                                                \
    "    inherited:\n"                                                                             \
    "      efficiency: 0.33333\n"                                                                  \
    "      channel_rate: 21.5 GB/s\n"                                                              \
    "    coverage:\n"                                                                              \
    "      - {collective: reduce, algorithm: ring, protocol: ll128, nodes: 2..16, "                \
    "ranks_per_node: 8, channels: 0..32, bytes: 1025 B..3 MiB}\n"

/* Frees platform, and returns the path written. */
static const char *save(cp_platform *platform, const cp_profile *profile, bool make_default,
                        const char *name)
{
    const char *path = test_scratch_path(name);
    cp_error err;
    assert_ok(cp_platform_save(platform, profile, make_default, path, &err), &err);
    cp_platform_free(platform);
    return path;
}

static void the_users_text_is_kept(void **state)
{
    (void)state;
    const char *before = "# Ours, café\n" MACHINE "profiles:\n  2026:\n    rows: 1\n\n"
                         "  # By hand\n  other: {} # keep\n# The end\n";
    const char *after = "# Ours, café\n" MACHINE "profiles:\n" FIT_TEXT "\n"
                        "  # By hand\n  other: {} # keep\n# The end\n";
    const char *path = save(load_text(before, NULL), &fit, true, "a.yaml");
    assert_string_equal(test_read_file(path), after);

    /* Saving what was loaded changes nothing, so every field was read back. */
    cp_platform *platform = load(path, NULL);
    save(platform, profile_of(platform, "2026"), true, "a.yaml");
    assert_string_equal(test_read_file(path), after);
}

static void any_layout_saves_the_same_twice(void **state)
{
    (void)state;
    static const char *const layouts[] = {
        "extends: base.yaml",
        "\uFEFFextends: base.yaml\r\nprofiles:\r\n",
        "---\n   extends: base.yaml\n   profiles: {}\n...\n",
        "{\"extends\": \"base.yaml\"}",
        "extends: base.yaml\nprofiles: {a: {rows: 1}}\n",
        "extends: base.yaml\nprofiles:\n    a: &x {rows: 1}\n    b: *x\n",
        "extends: base.yaml\ndescription: >\n  folded\n\n",
    };
    test_write_file("base.yaml", MACHINE);
    for (size_t i = 0; i < CP_COUNT(layouts); i++) {
        const char *path = save(load_text(layouts[i], NULL), &fit, true, "a.yaml");
        const char *first = test_read_file(path);
        cp_platform *platform = load(path, NULL);
        assert_string_equal(profile_of(platform, NULL)->fitted_to, fit.fitted_to);
        assert_int_equal(profile_of(platform, NULL)->coverage[0].min_bytes, 1025);
        assert_string_equal(test_read_file(save(platform, &fit, true, "a.yaml")), first);
    }
}

static void the_default_moves_only_on_request(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {MACHINE, "datasheet"},
        {"extends: base.yaml\n", "old"},
        {MACHINE "profiles: {a: {}, b: {}}\n", "a"},
        {MACHINE "profiles: {a: {}, b: {}}\ndefault_profile: b\n", "b"},
    };
    test_write_file("base.yaml", MACHINE "profiles: {old: {}}\n");
    for (size_t i = 0; i < 2 * CP_COUNT(cases); i++) {
        bool move = i % 2;
        cp_platform *copy =
            load(save(load_text(cases[i / 2][0], NULL), &fit, move, "b.yaml"), NULL);
        assert_string_equal(profile_of(copy, NULL)->name, move ? "2026" : cases[i / 2][1]);
        cp_platform_free(copy);
    }
}

static void overrides_are_written_and_old_profiles_marked(void **state)
{
    (void)state;
    const char *text =
        MACHINE "sources: {network: a manual}\nprofiles:\n  old: {rows: 5}\n  2026:\n";
    cp_platform *copy = load(save(load_text(text, "network.nics=4"), &fit, true, "b.yaml"), NULL);
    assert_int_equal(copy->hardware.network.nics, 4);
    assert_contains(figure_of(copy, "network.nics").source, "--set");
    assert_true(profile_of(copy, "old")->borrowed);
    assert_false(profile_of(copy, "2026")->borrowed);
    cp_platform_free(copy);

    copy = load(save(load_text(text, "network.nics=16"), &fit, true, "b.yaml"), NULL);
    assert_string_equal(figure_of(copy, "network.nics").source, "a manual");
    assert_false(profile_of(copy, "old")->borrowed);
    cp_platform_free(copy);
}

static void every_kind_of_override_is_written(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"accelerator.model", "x: #1"},    {"accelerator.count", "1"},
        {"network.kind", "tcp"},           {"network.ordered", "false"},
        {"network.latency", "1.25 us"},    {"host.pcie_bandwidth", "none"},
        {"vendor_tuner.reduce", "[1, 8]"}, {"vendor_tuner.name", "none"},
    };
    const char *text = MACHINE "host: {pcie_bandwidth: 9 GB/s, accelerators_per_switch: 2}\n"
                               "vendor_tuner:\n  name: t\n  reduce:\n    - 2\n";
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_platform *platform = load_text(text, test_format("%s=%s", cases[i][0], cases[i][1]));
        cp_platform *copy = load(save(platform, &fit, true, "b.yaml"), NULL);
        assert_string_equal(figure_of(copy, cases[i][0]).value, cases[i][1]);
        assert_false(profile_of(copy, NULL)->borrowed);
        cp_platform_free(copy);
    }
}

static void extends_follows_the_copy(void **state)
{
    (void)state;
    test_write_file("base.yaml", MACHINE);
    mkdir(test_scratch_path("sub"), 0700);
    const char *down = save(load_text("extends: base.yaml\n", NULL), &fit, true, "sub/b.yaml");
    assert_contains(test_read_file(down), "extends: \"../base.yaml\"\n");
    assert_contains(test_read_file(save(load(down, NULL), &fit, true, "c.yaml")),
                    "extends: \"./base.yaml\"\n");
}

static void nothing_is_written_that_would_not_load(void **state)
{
    (void)state;
    static cp_profile wild;
    wild = fit;
    wild.values[HOP] = 1e6;
    const char *base = test_write_file("base.yaml", MACHINE);
    cp_platform *platform = load_text("extends: base.yaml\n", NULL);
    cp_error err;

    assert_int_equal(cp_platform_save(platform, &fit, true, base, &err), CP_ERR_INPUT);
    assert_contains(err.message, "a cycle");
    assert_string_equal(test_read_file(base), MACHINE);

    const char *path = test_scratch_path("a.yaml");
    assert_int_equal(cp_platform_save(platform, &wild, true, path, &err), CP_ERR_INPUT);
    assert_contains(err.message, "fitted.hop");
    assert_string_equal(test_read_file(path), "extends: base.yaml\n");
    cp_platform_free(platform);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_users_text_is_kept),
        cmocka_unit_test(any_layout_saves_the_same_twice),
        cmocka_unit_test(the_default_moves_only_on_request),
        cmocka_unit_test(overrides_are_written_and_old_profiles_marked),
        cmocka_unit_test(every_kind_of_override_is_written),
        cmocka_unit_test(extends_follows_the_copy),
        cmocka_unit_test(nothing_is_written_that_would_not_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
