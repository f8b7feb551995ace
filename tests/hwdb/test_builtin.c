/* The shipped platforms, apart from the meaning of their profiles, which is the model's. */
#include "base/yaml/yaml.h"
#include "hwdb/loader/builtin.h"
#include "hwdb/loader/keys.h"
#include "tests/hwdb/fixture.h"

extern const cp_embedded_file cp_builtin_profiles[];

static cp_yaml_document *parse_builtin(const char *name)
{
    const cp_embedded_file *file = NULL;
    cp_yaml_document *document = NULL;
    cp_error err;
    assert_ok(cp_builtin_find(name, &file, &err), &err);
    assert_string_equal(file->name, name);
    assert_string_equal(
        file->text, test_read_file(test_source_path(test_format("hwdb/platforms/%s.yaml", name))));
    assert_ok(cp_yaml_parse(name, file->text, file->length, &document, &err), &err);
    return document;
}

/* Returns NULL for a platform that has no fitted profiles. */
static cp_yaml_document *parse_profiles(const char *name)
{
    const cp_embedded_file *datasheet = NULL;
    cp_yaml_document *document = NULL;
    cp_error err;
    assert_ok(cp_builtin_find(name, &datasheet, &err), &err);
    const cp_embedded_file *file = cp_builtin_profiles_of(datasheet);
    if (file)
        assert_ok(cp_yaml_parse(name, file->text, file->length, &document, &err), &err);
    return document;
}

static cp_parameter shipped_parameters[CP_MAX_PARAMETERS];
static cp_profile_schema shipped = {.model_version = 1000, .parameters = shipped_parameters};

static void admit_parameters(const cp_yaml *map)
{
    for (const cp_yaml *entry = map ? map->first : NULL; entry; entry = entry->next) {
        size_t index = 0;
        while (index < shipped.count && strcmp(shipped_parameters[index].name, entry->key) != 0)
            index++;
        if (index < shipped.count)
            continue;
        cp_unit unit = CP_UNIT_NONE;
        if (strstr(entry->text, "/s"))
            unit = CP_UNIT_RATE;
        else if (strchr(entry->text, 's'))
            unit = CP_UNIT_TIME;
        else if (strchr(entry->text, 'B'))
            unit = CP_UNIT_SIZE;
        require(shipped.count < CP_MAX_PARAMETERS);
        shipped_parameters[shipped.count++] =
            (cp_parameter){test_format("%s", entry->key), .unit = unit, 1, 1e-30, 1e30, ""};
    }
}

/* Makes a schema that accepts whatever parameters the shipped profiles name. */
static int admit_shipped_profiles(void **state)
{
    (void)state;
    for (size_t i = 0; cp_platform_builtin(i); i++) {
        cp_yaml_document *document = parse_profiles(cp_platform_builtin(i));
        if (!document)
            continue;
        const cp_yaml *profiles = cp_yaml_find(cp_yaml_root(document), "profiles");
        for (const cp_yaml *at = profiles ? profiles->first : NULL; at; at = at->next) {
            admit_parameters(cp_yaml_find(at, "fitted"));
            admit_parameters(cp_yaml_find(at, "inherited"));
        }
        cp_yaml_free(document);
    }
    return 0;
}

static cp_platform *load_shipped(const char *name)
{
    cp_platform *platform = NULL;
    cp_error err;
    assert_ok(cp_platform_load(name, NULL, 0, &shipped, &platform, &err), &err);
    require(platform);
    return platform;
}

static void every_stated_figure_has_a_source(void **state)
{
    (void)state;
    require(cp_platform_builtin(10));
    for (size_t i = 0; cp_platform_builtin(i); i++) {
        cp_platform *platform = load_shipped(cp_platform_builtin(i));
        assert_string_equal(platform->name, cp_platform_builtin(i));
        cp_figure figure;
        for (size_t k = 0; cp_platform_figure(platform, k, &figure); k++)
            if (!*figure.source)
                test_fail("%s: %s has no source", platform->name, figure.key);
        cp_platform_free(platform);
    }
}

static void datasheets_hold_nothing_generated(void **state)
{
    (void)state;
    for (size_t i = 0; cp_platform_builtin(i); i++) {
        cp_yaml_document *document = parse_builtin(cp_platform_builtin(i));
        assert_null(cp_yaml_find(cp_yaml_root(document), "profiles"));
        assert_null(cp_yaml_find(cp_yaml_root(document), "moe"));
        cp_yaml_free(document);
    }
}

/* scripts/refit opens each file of profiles as a platform, and must get the built-in. */
static void a_file_of_profiles_loads_as_its_builtin(void **state)
{
    (void)state;
    require(cp_builtin_profiles[0].name);
    for (const cp_embedded_file *file = cp_builtin_profiles; file->name; file++) {
        cp_platform *builtin = load_shipped(file->name);
        cp_platform *copy =
            load_shipped(test_source_path(test_format("hwdb/profiles/%s.yaml", file->name)));
        assert_string_equal(copy->name, builtin->name);
        assert_true(cp_hardware_equal(&copy->hardware, &builtin->hardware));
        assert_int_equal(copy->profile_count, builtin->profile_count);
        assert_int_equal(copy->default_profile, builtin->default_profile);
        assert_memory_equal(copy->profiles, builtin->profiles,
                            copy->profile_count * sizeof *copy->profiles);
        assert_false(profile_of(builtin, NULL)->borrowed);
        cp_platform_free(copy);
        cp_platform_free(builtin);
    }
}

static void every_alias_finds_its_own_platform(void **state)
{
    (void)state;
    for (size_t i = 0; cp_platform_builtin(i); i++) {
        cp_yaml_document *document = parse_builtin(cp_platform_builtin(i));
        const cp_yaml *aliases = cp_yaml_find(cp_yaml_root(document), "aliases");
        for (const cp_yaml *alias = aliases ? aliases->first : NULL; alias; alias = alias->next) {
            cp_platform *platform = load_shipped(alias->text);
            assert_string_equal(platform->name, cp_platform_builtin(i));
            cp_platform_free(platform);
        }
        cp_yaml_free(document);
    }
}

static void a_near_name_is_suggested_but_not_used(void **state)
{
    (void)state;
    cp_platform *platform = NULL;
    cp_error err;
    assert_int_equal(cp_platform_load("p5en.24xlarge", NULL, 0, &shipped, &platform, &err),
                     CP_ERR_INPUT);
    assert_contains(err.message, "unknown platform 'p5en.24xlarge'; did you mean 'p5en.48xlarge'?");
    assert_null(platform);
}

static void a_builtin_is_saved_by_extending_it(void **state)
{
    (void)state;
    cp_platform *platform = load_shipped("P5EN.48xlarge");
    const char *path = test_scratch_path("ours.yaml");
    cp_error err;
    assert_ok(cp_platform_save(platform, profile_of(platform, NULL), true, path, &err), &err);
    assert_contains(test_read_file(path), "format: 1\nname: ours\nextends: p5en\n");
    cp_platform_free(platform);

    platform = load_shipped(path);
    assert_int_equal(platform->hardware.network.nics, 16);
    assert_true(cp_platform_answers_to(platform, "p5en"));
    cp_platform_free(platform);
}

static void a_builtin_is_never_saved_over_its_source(void **state)
{
    const char *source = test_read_file(test_source_path("hwdb/platforms/trn1.yaml"));
    const char *path = test_write_file("trn1.yaml", source);
    const char *const names[] = {"trn1", "trn1n"}; /* which extends trn1 */
    cp_error err;

    (void)state;
    for (size_t i = 0; i < CP_COUNT(names); i++) {
        cp_platform *platform = load_shipped(names[i]);
        assert_int_equal(cp_platform_save(platform, platform->profiles, true, path, &err),
                         CP_ERR_INPUT);
        assert_contains(err.message, "it defines trn1");
        assert_string_equal(test_read_file(path), source);
        cp_platform_free(platform);
    }

    /* An earlier output of the same name may be replaced. */
    cp_platform *platform = load_shipped("trn1");
    test_write_file("trn1.yaml", "name: trn1\nextends: trn1\n");
    assert_ok(cp_platform_save(platform, platform->profiles, true, path, &err), &err);
    cp_platform_free(platform);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_stated_figure_has_a_source),
        cmocka_unit_test(datasheets_hold_nothing_generated),
        cmocka_unit_test(a_file_of_profiles_loads_as_its_builtin),
        cmocka_unit_test(every_alias_finds_its_own_platform),
        cmocka_unit_test(a_near_name_is_suggested_but_not_used),
        cmocka_unit_test(a_builtin_is_saved_by_extending_it),
        cmocka_unit_test(a_builtin_is_never_saved_over_its_source),
    };
    return cmocka_run_group_tests(tests, admit_shipped_profiles, NULL);
}
