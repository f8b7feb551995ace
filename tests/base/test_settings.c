#include <string.h>
#include <sys/stat.h>

#include "base/settings.h"
#include "tests/support/support.h"

#define ENVIRONMENT(...) ((const char *const[]){__VA_ARGS__, NULL})

static cp_error err;

static cp_settings *load(cp_settings_mode mode, const char *const *environment)
{
    cp_settings *settings = NULL;

    assert_ok(cp_settings_load(mode, environment, &settings, &err), &err);
    return settings;
}

static const char *config(const char *text)
{
    return test_format("COLLPLAN_CONFIG=%s", test_write_file("config", text));
}

static const char *refusal(const char *const *environment)
{
    cp_settings *settings = NULL;

    assert_int_equal(cp_settings_load(CP_SETTINGS_PROGRAM, environment, &settings, &err),
                     CP_ERR_INPUT);
    assert_null(settings);
    return err.message;
}

static void every_setting_is_declared_in_full(void **state)
{
    (void)state;
    for (cp_setting_id id = 0; id < CP_SETTING_COUNT; id++) {
        const cp_setting *setting = cp_setting_at(id);

        require(setting->name && setting->initial && setting->help && *setting->help);
        assert_memory_equal(setting->name, "COLLPLAN_", 9);
        for (cp_setting_id other = 0; other < id; other++)
            assert_string_not_equal(setting->name, cp_setting_at(other)->name);
    }
}

static void stronger_sources_win(void **state)
{
    (void)state;
    const char *file =
        config("# mine\r\n\r\n COLLPLAN_FORMAT = CSV # why\r\nCOLLPLAN_RULES='a #b'");
    cp_settings *settings = load(CP_SETTINGS_PROGRAM, ENVIRONMENT(file, "COLLPLAN_FORMAT="));

    assert_string_equal(cp_settings_text(settings, CP_SETTING_FORMAT), "csv");
    assert_contains(cp_settings_origin(settings, CP_SETTING_FORMAT), "config:3");
    assert_string_equal(cp_settings_text(settings, CP_SETTING_RULES), "a #b");
    cp_settings_free(settings);

    settings = load(CP_SETTINGS_PROGRAM, ENVIRONMENT(file, "COLLPLAN_FORMAT=json"));
    assert_int_equal(cp_settings_int(settings, CP_SETTING_FORMAT), 2);
    assert_int_equal(cp_settings_source(settings, CP_SETTING_FORMAT), CP_FROM_ENVIRONMENT);
    assert_ok(cp_settings_set(settings, CP_SETTING_FORMAT, CP_FROM_FLAG, "--format", "table", &err),
              &err);
    assert_string_equal(cp_settings_text(settings, CP_SETTING_FORMAT), "table");
    cp_settings_free(settings);
}

static void a_layer_changes_only_a_default(void **state)
{
    (void)state;
    cp_settings *settings = load(CP_SETTINGS_PROGRAM, ENVIRONMENT(config("COLLPLAN_FORMAT=table")));

    assert_ok(cp_settings_set(settings, CP_SETTING_FORMAT, CP_FROM_LAYER, "batch", "csv", &err),
              &err);
    assert_ok(cp_settings_set(settings, CP_SETTING_RULES, CP_FROM_LAYER, "batch", "none", &err),
              &err);
    assert_string_equal(cp_settings_text(settings, CP_SETTING_FORMAT), "table");
    assert_string_equal(cp_settings_text(settings, CP_SETTING_RULES), "none");
    assert_string_equal(cp_settings_origin(settings, CP_SETTING_RULES), "batch");
    cp_settings_free(settings);
}

static void the_usual_file_is_optional(void **state)
{
    (void)state;
    const char *xdg = test_format("XDG_CONFIG_HOME=%s", test_scratch_dir());
    cp_settings *settings = load(CP_SETTINGS_PROGRAM, ENVIRONMENT(xdg));

    assert_int_equal(cp_settings_source(settings, CP_SETTING_RULES), CP_FROM_DEFAULT);
    cp_settings_free(settings);
    assert_int_equal(mkdir(test_scratch_path("collplan"), 0700), 0);
    (void)test_write_file("collplan/config", "COLLPLAN_RULES=no-ll128\n");
    settings = load(CP_SETTINGS_PROGRAM, ENVIRONMENT(xdg, "HOME=/nowhere"));
    assert_string_equal(cp_settings_text(settings, CP_SETTING_RULES), "no-ll128");
    cp_settings_free(settings);
}

static void the_plugin_reads_only_its_own_variables(void **state)
{
    (void)state;
    cp_settings *settings =
        load(CP_SETTINGS_PLUGIN, ENVIRONMENT(config("nonsense"), "COLLPLAN_FORMAT=nonsense",
                                             "COLLPLAN_TABLE=t", "COLLPLAN_DEFER_ON_ERROR=yes"));

    assert_string_equal(cp_settings_text(settings, CP_SETTING_TABLE), "t");
    assert_true(cp_settings_bool(settings, CP_SETTING_DEFER_ON_ERROR));
    cp_settings_free(settings);
}

static void bad_input_is_located(void **state)
{
    (void)state;
    static char comments[CP_SETTINGS_MAX_FILE + 2];

    memset(comments, '\n', sizeof comments - 1);
    assert_contains(refusal(ENVIRONMENT("COLLPLAN_DEFER_ON_ERROR=ture")),
                    "environment: COLLPLAN_DEFER_ON_ERROR: ");
    assert_contains(refusal(ENVIRONMENT(config("COLLPLAN_FORMAT=jsno"), "COLLPLAN_FORMAT=csv")),
                    "config:1: COLLPLAN_FORMAT: ");
    assert_contains(refusal(ENVIRONMENT(config("\nCOLLPLAN_RULE=x"))),
                    "config:2: unknown setting 'COLLPLAN_RULE'; did you mean COLLPLAN_RULES?");
    assert_contains(refusal(ENVIRONMENT(config("format csv"))), "expected NAME=VALUE");
    assert_contains(refusal(ENVIRONMENT(config("COLLPLAN_TABLE=t"))), "environment only");
    assert_contains(refusal(ENVIRONMENT(config("COLLPLAN_RULES=a\nCOLLPLAN_RULES=b"))), "twice");
    assert_contains(refusal(ENVIRONMENT(config(comments))), "at most 64 KiB");
    assert_contains(refusal(ENVIRONMENT("COLLPLAN_CONFIG=/nowhere/config")), "/nowhere/config");
}

static void unknown_variables_get_a_suggestion(void **state)
{
    (void)state;
    const char *const *environment = ENVIRONMENT("COLLPLAN_TABLE=a", "COLLPLAN_TABEL=b", "PATH=c");
    size_t cursor = 0;

    assert_true(cp_settings_next_unknown(environment, &cursor, &err));
    assert_contains(err.message, "COLLPLAN_TABEL is not a setting");
    assert_contains(err.message, "did you mean COLLPLAN_TABLE?");
    assert_false(cp_settings_next_unknown(environment, &cursor, &err));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_setting_is_declared_in_full),
        cmocka_unit_test(stronger_sources_win),
        cmocka_unit_test(a_layer_changes_only_a_default),
        cmocka_unit_test(the_usual_file_is_optional),
        cmocka_unit_test(the_plugin_reads_only_its_own_variables),
        cmocka_unit_test(bad_input_is_located),
        cmocka_unit_test(unknown_variables_get_a_suggestion),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
