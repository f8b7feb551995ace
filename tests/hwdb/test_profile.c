#include "tests/hwdb/fixture.h"

#define ON_BASE "extends: base.yaml\n"
#define TWO_PROFILES MACHINE "profiles:\n  old: {fitted: {hop: 3 us}}\n  new: {rows: 9}\n"

static void a_profile_is_read(void **state)
{
    (void)state;
    cp_platform *platform = load_text(
        MACHINE "profiles:\n  2026:\n    model: 1\n    error: {median: 2.5%, p90: 10 %}\n"
                "    fitted: {hop: 0.05 ms, half_size: 1.5 B}\n"
                "    inherited: {efficiency: 0.66667}\n    coverage:\n"
                "      - {collective: AllGather, algorithm: pat, protocol: simple, nodes: 2..16,\n"
                "         ranks_per_node: 1, bytes: 8..1G}\n",
        NULL);
    const cp_profile *profile = profile_of(platform, NULL);
    assert_string_equal(profile->name, "2026");
    assert_int_equal(profile->model_version, 1);
    assert_near(profile->error.median, 0.025, 1e-15);
    assert_near(profile->values[HOP], 50, 1e-12);
    assert_near(profile->values[HALF_SIZE], 1.5, 0);
    assert_near(profile->values[EFFICIENCY], 2.0 / 3, 0); /* its bound, rounded up */
    assert_near(profile->values[CHANNEL_RATE], 20000, 0); /* its initial value */
    assert_true(profile->fitted[HOP] && !profile->fitted[EFFICIENCY] && !profile->borrowed);

    const cp_coverage *row = profile->coverage;
    assert_int_equal(profile->coverage_count, 1);
    assert_true(row->collective == CP_ALLGATHER && row->protocol == CP_SIMPLE);
    assert_true(row->min_nodes == 2 && row->max_nodes == 16 && row->max_ranks_per_node == 1);
    assert_true(row->max_channels == 0 && row->min_bytes == 8 && row->max_bytes == 1073741824);
    cp_platform_free(platform);
}

static void the_default_is_chosen_by_the_nearest_file(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {MACHINE, "datasheet"},
        {TWO_PROFILES, "old"},
        {ON_BASE, "new"},
        {ON_BASE "profiles: {mine: {}}\n", "mine"},
        {ON_BASE "profiles: {mine: {}}\ndefault_profile: old\n", "old"},
        {ON_BASE "default_profile: datasheet\n", "datasheet"},
    };
    test_write_file("base.yaml", TWO_PROFILES "default_profile: new\n");
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_platform *platform = load_text(cases[i][0], NULL);
        require(platform->default_profile < platform->profile_count);
        assert_string_equal(profile_of(platform, "")->name, cases[i][1]);
        assert_near(profile_of(platform, "datasheet")->values[HOP], 2, 0);
        assert_true(profile_of(platform, "datasheet")->borrowed);
        cp_platform_free(platform);
    }
}

static void a_profile_replaces_its_namesake_whole(void **state)
{
    (void)state;
    test_write_file("base.yaml", TWO_PROFILES);
    cp_platform *platform = load_text(ON_BASE "network: {nics: 2}\nprofiles: {old: {}}\n", NULL);
    assert_int_equal(platform->profile_count, 2);
    assert_near(profile_of(platform, "old")->values[HOP], 2, 0);
    assert_false(profile_of(platform, "old")->borrowed);
    assert_true(profile_of(platform, "new")->borrowed);
    cp_platform_free(platform);
}

static void only_a_real_change_makes_a_profile_borrowed(void **state)
{
    (void)state;
    static const struct {
        const char *child, *override;
        bool borrowed;
    } cases[] = {
        {"description: x\naccelerator: {model: y}\nsources: {network: z}", NULL, false},
        {"network: {bandwidth: 25 GB/s, latency: 20 us}", NULL, false},
        {"network: {nics: 8}", "network.nics=16", false},
        {"", "network.oversubscription=1", false},
        {"network: {nics: 8}", NULL, true},
        {"", "network.bandwidth=201Gb/s", true},
        {"", "nccl.buffer_size=8M", false},
        {"", "parameters.hop=5us", true},
    };
    test_write_file("base.yaml", TWO_PROFILES);
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_platform *platform =
            load_text(test_format(ON_BASE "%s\n", cases[i].child), cases[i].override);
        assert_int_equal(profile_of(platform, "new")->borrowed, cases[i].borrowed);
        cp_platform_free(platform);
    }
}

static void a_parameter_is_overridden_everywhere(void **state)
{
    (void)state;
    cp_platform *platform = load_text(TWO_PROFILES, "parameters.hop=5us");
    assert_near(profile_of(platform, "old")->values[HOP], 5, 0);
    assert_near(profile_of(platform, "new")->values[HOP], 5, 0);
    assert_near(profile_of(platform, "datasheet")->values[HOP], 5, 0);
    cp_platform_free(platform);
}

static void mistakes_are_located(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"model: 3, new_key: 1", "model: ", "newer"},
        {"fited: {}", "fited: ", "'fitted'"},
        {"fitted: {hoop: 1 us}", "fitted.hoop: ", "'hop'"},
        {"fitted: {hop: 1}", "fitted.hop: ", "us"},
        {"fitted: {efficiency: 0.667}", "fitted.efficiency: ", "0.33333 to 0.66667"},
        {"fitted: {half_size: 3 GB/s}", "fitted.half_size: ", "a size"},
        {"fitted: {hop: 1 us}, inherited: {hop: 1 us}", "inherited.hop: ", "also given"},
        {"tie_margin: 0.02", "tie_margin: ", "percentage"},
        {"error: {p90: -1%}", "error.p90: ", "percentage"},
        {"coverage: [{collective: reduce}]", "coverage[0]: ", "'algorithm'"},
        {"coverage: [{collective: reduce, algorithm: ring, protocol: ll, nodes: 4..2}]",
         "coverage[0].nodes: ", "LOW..HIGH"},
    };
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        const char *message =
            refusal(test_format(MACHINE "profiles: {p: {%s}}\n", cases[i][0]), NULL);
        assert_contains(message, test_format("a.yaml:4: profiles.p.%s", cases[i][1]));
        assert_contains(message, cases[i][2]);
    }
    const char *message = refusal(TWO_PROFILES "default_profile: nwe\n", NULL);
    assert_contains(message, "a.yaml:7: default_profile: ");
    assert_contains(message, "'new'");
    assert_contains(refusal(TWO_PROFILES "  NEW: {}\n", NULL), "the same name as 'new'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_profile_is_read),
        cmocka_unit_test(the_default_is_chosen_by_the_nearest_file),
        cmocka_unit_test(a_profile_replaces_its_namesake_whole),
        cmocka_unit_test(only_a_real_change_makes_a_profile_borrowed),
        cmocka_unit_test(a_parameter_is_overridden_everywhere),
        cmocka_unit_test(mistakes_are_located),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
