/* The cache of platforms. */
#include "api/context.h"
#include "tests/support/support.h"

static const cp_options no_options;
static cp_error err;

static const char *write_platform(const char *name, int nics)
{
    return test_write_file(name,
                           test_format("format: 1\nextends: p5en\nnetwork: {nics: %d}\n", nics));
}

static cp_context *open_context(void)
{
    cp_context *context = NULL;

    assert_ok(cp_context_open((cp_warnings){0}, &context, &err), &err);
    return context;
}

static cp_lease open_lease(cp_context *context, const cp_options *options)
{
    cp_lease lease;

    assert_ok(cp_lease_open(context, options, CP_PLATFORM_ALONE, &lease, &err), &err);
    return lease;
}

static int nics_of(cp_lease *lease, const char *name)
{
    assert_ok(cp_lease_take(lease, name, &err), &err);
    return lease->platform->hardware.network.nics;
}

static void overrides_make_another_platform(void **state)
{
    const cp_options options = {.overrides = {(const char *[]){"network.nics=4"}, 1, NULL}};
    cp_context *context = open_context();
    cp_lease plain = open_lease(context, &no_options), changed = open_lease(context, &options);
    cp_lease again = open_lease(context, &no_options);

    (void)state;
    assert_int_equal(nics_of(&plain, "p5en"), 16);
    assert_int_equal(nics_of(&changed, "p5en"), 4);
    assert_int_equal(nics_of(&again, "p5en"), 16);
    assert_ptr_equal(again.platform, plain.platform);
    cp_lease_close(&plain);
    cp_lease_close(&changed);
    cp_lease_close(&again);
    cp_context_close(context);
}

static void only_platforms_out_of_use_are_dropped(void **state)
{
    const char *held = write_platform("held.yaml", 1), *idle = write_platform("idle.yaml", 2);
    cp_context *context = open_context();
    cp_lease holder = open_lease(context, &no_options), mover = open_lease(context, &no_options);

    (void)state;
    assert_int_equal(nics_of(&holder, held), 1);
    assert_int_equal(nics_of(&mover, idle), 2);
    write_platform("held.yaml", 8);
    write_platform("idle.yaml", 8);
    assert_int_equal(nics_of(&mover, "p5en"), 16);
    assert_int_equal(nics_of(&mover, idle), 2);
    for (int i = 0; i < CP_CACHED_PLATFORMS; i++)
        assert_int_equal(nics_of(&mover, write_platform(test_format("%d.yaml", i), 4)), 4);
    assert_int_equal(nics_of(&mover, idle), 8);
    assert_int_equal(nics_of(&mover, held), 1);
    cp_lease_close(&holder);
    cp_lease_close(&mover);
    cp_context_close(context);
}

static void a_later_request_tries_a_failed_name_again(void **state)
{
    const char *path = test_scratch_path("late.yaml");
    cp_context *context = open_context();
    cp_lease first = open_lease(context, &no_options);

    (void)state;
    assert_int_equal(cp_lease_take(&first, path, &err), CP_ERR_INPUT);
    assert_null(first.platform);
    write_platform("late.yaml", 2);
    assert_int_equal(nics_of(&first, "p5en"), 16);
    assert_int_equal(cp_lease_take(&first, path, &err), CP_ERR_INPUT);
    assert_contains(err.message, "late.yaml");

    cp_lease second = open_lease(context, &no_options);
    assert_int_equal(nics_of(&second, path), 2);
    cp_lease_close(&first);
    cp_lease_close(&second);
    cp_context_close(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overrides_make_another_platform),
        cmocka_unit_test(only_platforms_out_of_use_are_dropped),
        cmocka_unit_test(a_later_request_tries_a_failed_name_again),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
