/* The plugin's init: its sources, its failures and its log. */
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#include "policy/tuner/sources.h"
#include "tests/tuner/support/session.h"

#define BANDS "allreduce per_node 8 nodes 1-64\n0..max ring/simple:3\n"
#define FULL_NODES ((cp_abi_domains){16, 8, 8})
#define THREADS 8

/* The channels that the plugin sets, where BANDS says 3. */
static int channels_set(const cp_plugin *plugin, void *context)
{
    cp_plugin_call call = {CP_ALLREDUCE, CP_MIB, 2, {{9, 9, 9}, {9, 9, 9}}, 0};

    return cp_plugin_ask(plugin, context, &call) == CP_ABI_SUCCESS ? call.channels : -1;
}

static void with_nothing_set_it_warns_and_defers(void **state)
{
    (void)state;
    configure_tuner("", NULL);
    set_variable("COLLPLAN_TABEL", "x");
    session s = open_session(0, 16, 8);

    set_variable("COLLPLAN_TABEL", NULL);
    assert_contains(session_log(), "WARN TUNER/collplan: 128 ranks on 16 nodes: neither");
    assert_contains(session_log(), "displaced any vendor's tuner");
    assert_contains(session_log(), "COLLPLAN_TABEL");
    assert_int_equal(channels_set(&s.plugin, s.context), 0);
    close_session(&s);
}

static void it_logs_the_digest_that_the_file_states(void **state)
{
    const char *path = table_with(BANDS);
    const char *stated = strstr(test_read_file(path), "digest: ");

    (void)state;
    require(stated);
    configure_tuner(path, NULL);
    session s = open_session(0, 16, 8);

    assert_contains(session_log(), test_format("INFO TUNER/collplan: 128 ranks on 16 nodes: table "
                                               "digest %.16s;",
                                               stated + strlen("digest: ")));
    close_session(&s);
}

static void a_bad_source_fails_init_unless_deferring_is_asked_for(void **state)
{
    const char *const cases[][3] = {
        {test_scratch_path("absent"), NULL, "absent"},
        {test_scratch_dir(), NULL, "regular file"},
        {"-", NULL, "regular file"},
        {test_write_file("cut", "format: 1\n" BANDS), "p5en", "no digest"},
        {test_write_file("bad", "format: 1\n" BANDS "digest: 0\n"), NULL, "the file says 0"},
        {NULL, "p5ne", "COLLPLAN_PLATFORM: unknown platform"},
        {table_with(BANDS), "p5ne", "did you mean"},
        {NULL, "trn2", "no way to force an algorithm"},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        for (int api = CP_ABI_OLDEST; api <= CP_ABI_NEWEST; api++) {
            configure_tuner(cases[i][0], cases[i][1]);
            session s = try_session(api, 128, FULL_NODES);

            assert_int_not_equal(s.result, CP_ABI_SUCCESS);
            assert_contains(session_log(), "WARN");
            assert_contains(session_log(), cases[i][2]);
            close_session(&s);

            set_variable("COLLPLAN_DEFER_ON_ERROR", "1");
            s = open_session(api, 16, 8);
            assert_contains(session_log(), "may hang");
            assert_int_equal(channels_set(&s.plugin, s.context), 0);
            close_session(&s);
        }
    }
}

static void a_null_logger_is_never_called(void **state)
{
    const char *const tables[] = {NULL, table_with(BANDS), test_scratch_path("absent")};
    cp_plugin plugin;
    cp_error err;

    (void)state;
    for (int i = 0; i < 6 * 3 * 2; i++) {
        void *context = NULL;
        int api = CP_ABI_OLDEST + i / 6;
        bool defers = api == 2 && i % 2;

        configure_tuner(tables[i % 3], NULL);
        set_variable("NCCL_PROTO", i % 2 ? "simple" : NULL);
        assert_ok(cp_plugin_open(PLUGIN, api, &plugin, &err), &err);
        assert_int_equal(cp_plugin_init(&plugin, 128, FULL_NODES, NULL, &context) != 0,
                         i % 3 == 2 && !defers);
        assert_int_equal(channels_set(&plugin, context), i % 3 == 1 && !defers ? 3 : 0);
        assert_int_equal(cp_plugin_finish(&plugin, context), 0);
        cp_plugin_close(&plugin);
    }
}

static void it_unloads_and_starts_afresh(void **state)
{
    (void)state;
    for (int channels = 1; channels <= 3; channels++) {
        configure_tuner(table_with(test_format(
                            "allreduce per_node 8 nodes 16\n0..max ring/simple:%d\n", channels)),
                        NULL);
        session s = open_session(0, 16, 8);

        assert_int_equal(channels_set(&s.plugin, s.context), channels);
        close_session(&s);
        assert_null(dlopen(PLUGIN, RTLD_NOW | RTLD_NOLOAD));
    }
}

/* Returns NULL if all went well. */
static void *make_communicators(void *argument)
{
    const session *shared = argument;
    void *contexts[6] = {NULL};
    bool good = true;

    for (int i = 0; i < (int)CP_COUNT(contexts); i++)
        good &= cp_plugin_init(&shared->plugin, 8 * (i + 1), (cp_abi_domains){i + 1, 8, 8}, NULL,
                               &contexts[i]) == 0;
    for (size_t i = 0; i < CP_COUNT(contexts); i++) {
        good &= channels_set(&shared->plugin, contexts[i]) == 3;
        good &= channels_set(&shared->plugin, shared->context) == 3;
        good &= cp_plugin_finish(&shared->plugin, contexts[i]) == 0;
    }
    return good ? NULL : argument;
}

static void many_threads_make_communicators_at_once(void **state)
{
    pthread_t threads[THREADS];

    (void)state;
    configure_tuner(table_with(BANDS), "p5en");
    session s = open_session(0, 16, 8);

    assert_contains(session_log(), "model of p5en");
    assert_contains(session_log(), "5 of 5 collectives");
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, make_communicators, &s), 0);
    for (size_t i = 0; i < THREADS; i++) {
        void *failed = NULL;

        assert_int_equal(pthread_join(threads[i], &failed), 0);
        assert_null(failed);
    }
    close_session(&s);
}

static void auto_goes_by_the_product_name(void **state)
{
    cp_sources sources = {"", "auto", test_write_file("product", "p5en.48xlarge\n")};
    cp_tuner_summary summary;
    cp_table table;
    cp_error err;

    (void)state;
    assert_ok(cp_sources_load(&sources, 4, 8, &table, &summary, &err), &err);
    assert_contains(summary.text, "model of p5en,");
    cp_table_free(&table);

    sources.product_file = test_write_file("product", "t3.micro\n");
    assert_int_equal(cp_sources_load(&sources, 4, 8, &table, &summary, &err), CP_ERR_INPUT);
    assert_contains(err.message, "'t3.micro', which is no built-in platform");
    sources.product_file = test_scratch_path("absent");
    assert_int_not_equal(cp_sources_load(&sources, 4, 8, &table, &summary, &err), CP_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_nothing_set_it_warns_and_defers),
        cmocka_unit_test(it_logs_the_digest_that_the_file_states),
        cmocka_unit_test(a_bad_source_fails_init_unless_deferring_is_asked_for),
        cmocka_unit_test(a_null_logger_is_never_called),
        cmocka_unit_test(it_unloads_and_starts_afresh),
        cmocka_unit_test(many_threads_make_communicators_at_once),
        cmocka_unit_test(auto_goes_by_the_product_name),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
