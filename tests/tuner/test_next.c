/* Handing calls to a next tuner. In scripts, 3 is ring/ll, 5 is ring/simple and 20 is pat/simple.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "policy/table/file.h"
#include "tests/tuner/support/session.h"

#define FULL_NODES ((cp_abi_domains){16, 8, 8})
#define THREADS 8

static void chain_to(const char *next, const char *script)
{
    const char *table = test_write_file("marked.table", "format: 2\n"
                                                        "baseline: vendor\n"
                                                        "allreduce per_node 8 nodes 1-16\n"
                                                        "0..1K baseline nvls_tree/simple:2\n"
                                                        "1K..2K tree/simple:4\n"
                                                        "2K..3K nccl\n"
                                                        "3K..4K baseline nccl\n"
                                                        "4K..max collnet_direct/simple\n");
    cp_error err;

    assert_ok(cp_table_reseal(table, &err), &err);
    configure_tuner(table, NULL);
    set_variable("COLLPLAN_NEXT_TUNER", next);
    set_variable("SCRIPT", script);
}

static void only_overrides_apply_between_any_two_versions(void **state)
{
    (void)state;
    for (int theirs = CP_ABI_OLDEST; theirs <= CP_ABI_NEWEST; theirs++) {
        for (int ours = CP_ABI_OLDEST; ours <= CP_ABI_NEWEST; ours++) {
            chain_to(scripted_tuner(test_format("%d", theirs)), "5=0 channels=7");
            session s = open_session(ours, 16, 8);

            assert_contains(session_log(), test_format("scripted v%d: 128 on 16", theirs));
            assert_contains(session_log(), test_format("next tuner scripted (v%d)", theirs));
            assert_string_equal(session_says(&s, CP_ALLREDUCE, 1023), "ring/simple:7");
            assert_string_equal(session_says(&s, CP_ALLREDUCE, 1024), "tree/simple:4");
            assert_string_equal(session_says(&s, CP_ALLREDUCE, 2048), "tree/ll"); /* NCCL's own */
            assert_string_equal(session_says(&s, CP_ALLREDUCE, 3072), "ring/simple:7");
            assert_string_equal(session_says(&s, CP_ALLREDUCE, 4096),
                                "ring/simple:7"); /* disabled */
            assert_string_equal(session_says(&s, CP_ALLGATHER, 1024),
                                "ring/simple:7"); /* no band */
            close_session(&s);
            assert_contains(session_log(), "scripted: finished");
        }
    }
    assert_null(dlopen(scripted_tuner("7"), RTLD_NOW | RTLD_NOLOAD));
}

static void without_a_next_tuner_the_baseline_is_repeated(void **state)
{
    (void)state;
    chain_to(NULL, NULL);
    session s = open_session(0, 16, 8);

    assert_string_equal(session_says(&s, CP_ALLREDUCE, 0), "nvls_tree/simple:2");
    close_session(&s);

    chain_to("None", NULL);
    s = open_session(0, 16, 8);
    assert_string_equal(session_says(&s, CP_ALLREDUCE, 0), "tree/ll");
    assert_string_equal(session_says(&s, CP_ALLREDUCE, 1024), "tree/simple:4");
    close_session(&s);
}

static void what_nothing_covers_goes_on(void **state)
{
    const struct {
        const char *table;
        cp_abi_domains domains;
    } cases[] = {{table_with("allreduce per_node 8 nodes 16\n0..1K nccl\n1K..max tree/simple\n"),
                  FULL_NODES},
                 {test_scratch_path("marked.table"), {16, 4, 12}},
                 {test_scratch_path("absent"), FULL_NODES},
                 {NULL, FULL_NODES}};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        chain_to(scripted_tuner("6"), "3=0");
        set_variable("COLLPLAN_TABLE", cases[i].table);
        set_variable("COLLPLAN_DEFER_ON_ERROR", "1");
        session s = try_session(0, 128, cases[i].domains);

        assert_int_equal(s.result, CP_ABI_SUCCESS);
        assert_string_equal(session_says(&s, CP_ALLREDUCE, 8), "ring/ll");
        assert_string_equal(session_says(&s, CP_ALLREDUCE, 1024), i ? "ring/ll" : "tree/simple");
        close_session(&s);
    }
}

static void it_is_called_by_the_version_that_nccl_would_use(void **state)
{
    (void)state;
    chain_to(scripted_tuner(""), NULL);
    for (int api = CP_ABI_OLDEST; api <= CP_ABI_NEWEST; api++) {
        session s = open_session(api, 16, 8);

        assert_contains(session_log(), test_format("scripted v%d:", api));
        close_session(&s);
    }
}

static void it_gets_the_arguments_and_chunks_and_its_errors_come_back(void **state)
{
    (void)state;
    for (int theirs = CP_ABI_OLDEST; theirs <= CP_ABI_NEWEST; theirs++) {
        chain_to(scripted_tuner(test_format("%d", theirs)), "echo=1 chunk=4096 ask=3");
        session s = open_session(0, 16, 8);
        float costs[CP_NCCL_ALGORITHM_COUNT * CP_PROTOCOL_COUNT] = {0};
        size_t chunk = 1;
        int channels = 0;

        assert_int_equal(cp_plugin_steer(&s.plugin, s.context, CP_ABI_ALLREDUCE, 8, 5, costs, 7, 3,
                                         1, &channels),
                         3);
        assert_int_equal(channels, theirs >= 4 ? 51 : 50);
        assert_int_equal(s.plugin.ask_chunk(s.context, CP_ABI_ALLREDUCE, 1024, 0, 2, 1, &chunk), 0);
        assert_int_equal(chunk, theirs >= 6 ? 4096 : 1);
        close_session(&s);
    }
}

static void it_sees_and_changes_nccls_constants_in_its_own_layout(void **state)
{
    (void)state;
    for (int i = 0; i < 3 * 3; i++) {
        cp_plugin_comm comm = {.id = 9, .ranks = 128, .nodes = 16, .domains = FULL_NODES};
        void *context = NULL;
        cp_plugin plugin;
        cp_error err;

        comm.constants.latencies[0][0][0] = 6;
        comm.constants.ceilings[4][2][2] = 20;
        comm.constants.ceilings[4][4][2] = 30;
        chain_to(scripted_tuner(test_format("%d", 5 + i % 3)), "scale=2");
        assert_ok(cp_plugin_open(PLUGIN, 5 + i / 3, &plugin, &err), &err);
        assert_int_equal(cp_plugin_start(&plugin, &comm, &context), CP_ABI_SUCCESS);
        assert_near(comm.constants.latencies[0][0][0], 12, 0);
        assert_near(comm.constants.ceilings[4][2][2], 40, 0);
        assert_near(comm.constants.ceilings[4][4][2], 30, 0);
        assert_int_equal(cp_plugin_finish(&plugin, context), CP_ABI_SUCCESS);
        cp_plugin_close(&plugin);
    }
}

static void adapting_it_never_enables_a_pair(void **state)
{
    static const struct {
        int ours;
        const char *theirs, *script, *algorithms;
    } cases[] = {{7, "2", "20=0", NULL},
                 {2, "6", "20=0", NULL},
                 {2, "6", "4=0", NULL},
                 {2, "6", "5=0", "tree"}};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        chain_to(scripted_tuner(cases[i].theirs), cases[i].script);
        set_variable("NCCL_ALGO", cases[i].algorithms);
        session s = open_session(cases[i].ours, 16, 8);

        assert_string_equal(session_says(&s, CP_ALLREDUCE, 8), "tree/ll");
        close_session(&s);
    }
}

static void init_fails_without_it_whatever_else_is_asked(void **state)
{
    const char *const cases[][3] = {
        {test_scratch_path("absent.so"), NULL, "absent.so: cannot open"},
        {"absent", NULL, "libnccl-tuner-absent.so"},
        {"libm.so.6", NULL, "not a tuner"},
        {"STATIC_PLUGIN", NULL, "not a tuner"},
        {test_write_file("text.so", "text"), NULL, "text.so"},
        {scripted_tuner("3"), "init=3", "failed with status 3"},
        {PLUGIN, NULL, "collplan's own plugin"},
    };

    (void)state;
    for (size_t i = 0; i < 2 * CP_COUNT(cases); i++) {
        chain_to(cases[i / 2][0], cases[i / 2][1]);
        set_variable("COLLPLAN_DEFER_ON_ERROR", "1");
        session s = try_session(i % 2 ? CP_ABI_OLDEST : CP_ABI_NEWEST, 128, FULL_NODES);

        assert_int_not_equal(s.result, CP_ABI_SUCCESS);
        assert_null(s.context);
        assert_contains(session_log(), "WARN");
        assert_contains(session_log(), cases[i / 2][2]);
        close_session(&s);
    }
    assert_null(dlopen(PLUGIN, RTLD_NOW | RTLD_NOLOAD));
}

static void a_short_name_is_found_on_the_library_path(void **state)
{
    (void)state;
    chain_to("scripted4", "5=0");
    set_variable("LD_LIBRARY_PATH", FIXTURES);
    outcome audited = run("table audit " PLUGIN " -p p5en -n 16 --per-node 4");

    set_variable("LD_LIBRARY_PATH", NULL);
    assert_int_equal(audited.status, 0);
    assert_contains(audited.out, "ring/simple");
}

static const char *decisions_with(const char *next)
{
    chain_to(next, NULL);
    session s = open_session(0, 16, 8);
    const char *digest = strstr(session_log(), "decisions ");

    require(digest);
    close_session(&s);
    return digest;
}

static void the_logged_digest_tells_builds_apart_but_not_paths(void **state)
{
    const char *link = test_scratch_path("link.so");
    const char *third = decisions_with(scripted_tuner("3"));

    (void)state;
    assert_int_equal(symlink(scripted_tuner("3"), link), 0);
    assert_string_equal(decisions_with(link), third);
    assert_string_not_equal(decisions_with(NULL), third);
    assert_string_not_equal(decisions_with("none"), third);
    assert_string_not_equal(decisions_with(scripted_tuner("")),
                            decisions_with(scripted_tuner("7")));
}

static void model_mode_hands_on_what_a_built_table_does(void **state)
{
    const char *logged[2];

    (void)state;
    for (int i = 0; i < 2; i++) {
        chain_to(scripted_tuner("6"), "channels=63");
        set_variable("COLLPLAN_TABLE", i ? NULL : table_built("built.table", "-p p5en -n 16"));
        set_variable("COLLPLAN_PLATFORM", i ? "p5en" : NULL);
        session s = open_session(0, 16, 8);

        logged[i] = strstr(session_log(), "next tuner");
        require(logged[i]);
        assert_string_equal(session_says(&s, CP_BROADCAST, 64 * CP_GIB), "tree/ll:63");
        close_session(&s);
    }
    assert_contains(logged[0], "5 of 5 collectives");
    assert_string_equal(logged[0], logged[1]);
}

/* Returns NULL if all went well. */
static void *make_communicators(void *plugin)
{
    void *contexts[4] = {NULL};
    bool good = true;

    for (int i = 0; i < 40; i++) {
        void **context = &contexts[i % 4];
        cp_plugin_call call = {CP_ALLREDUCE, i % 2 ? 1024 : 8, 2, {{9, 9, 9}, {9, 9, 9}}, 0};

        good &= cp_plugin_finish(plugin, *context) == 0;
        good &= cp_plugin_init(plugin, 128, FULL_NODES, NULL, context) == 0;
        good &= cp_plugin_ask(plugin, *context, &call) == 0 && call.channels == (i % 2 ? 4 : 7);
    }
    for (size_t i = 0; i < CP_COUNT(contexts); i++)
        good &= cp_plugin_finish(plugin, contexts[i]) == 0;
    return good ? NULL : plugin;
}

static void many_threads_start_and_finish_it_at_once(void **state)
{
    pthread_t threads[THREADS];
    cp_plugin plugin;
    cp_error err;

    (void)state;
    chain_to(scripted_tuner("6"), "channels=7");
    assert_ok(cp_plugin_open(PLUGIN, 0, &plugin, &err), &err);
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, make_communicators, &plugin), 0);
    for (size_t i = 0; i < THREADS; i++) {
        void *failed = NULL;

        assert_int_equal(pthread_join(threads[i], &failed), 0);
        assert_null(failed);
    }
    assert_null(dlopen(scripted_tuner("6"), RTLD_NOW | RTLD_NOLOAD));
    cp_plugin_close(&plugin);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_overrides_apply_between_any_two_versions),
        cmocka_unit_test(without_a_next_tuner_the_baseline_is_repeated),
        cmocka_unit_test(what_nothing_covers_goes_on),
        cmocka_unit_test(it_is_called_by_the_version_that_nccl_would_use),
        cmocka_unit_test(it_gets_the_arguments_and_chunks_and_its_errors_come_back),
        cmocka_unit_test(it_sees_and_changes_nccls_constants_in_its_own_layout),
        cmocka_unit_test(adapting_it_never_enables_a_pair),
        cmocka_unit_test(init_fails_without_it_whatever_else_is_asked),
        cmocka_unit_test(a_short_name_is_found_on_the_library_path),
        cmocka_unit_test(the_logged_digest_tells_builds_apart_but_not_paths),
        cmocka_unit_test(model_mode_hands_on_what_a_built_table_does),
        cmocka_unit_test(many_threads_start_and_finish_it_at_once),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
