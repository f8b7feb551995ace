#include "tests/tuner/support/session.h"

#include <stdio.h>
#include <stdlib.h>

#include "policy/table/file.h"

static const char *logged = "";

static void keep(int level, unsigned long subsystems, const char *file, int line,
                 const char *format, ...) CP_PRINTF(5, 6);

static void keep(int level, unsigned long subsystems, const char *file, int line,
                 const char *format, ...)
{
    char text[2048];
    va_list arguments;

    (void)line;
    assert_non_null(file);
    assert_true(subsystems & CP_ABI_LOG_INIT);
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    logged = test_format("%s%s %s\n", logged, level == CP_ABI_LOG_WARN ? "WARN" : "INFO", text);
}

void set_variable(const char *name, const char *value)
{
    assert_int_equal(value ? setenv(name, value, 1) : unsetenv(name), 0);
}

void configure_tuner(const char *table, const char *platform)
{
    set_variable("COLLPLAN_TABLE", table);
    set_variable("COLLPLAN_PLATFORM", platform);
    set_variable("COLLPLAN_NEXT_TUNER", NULL);
    set_variable("SCRIPT", NULL);
    set_variable("COLLPLAN_DEFER_ON_ERROR", NULL);
    set_variable("NCCL_ALGO", NULL);
    set_variable("NCCL_PROTO", NULL);
}

const char *table_with(const char *bands)
{
    const char *path = test_write_file("hand.table", test_format("format: 1\n%s", bands));
    cp_error err;

    assert_ok(cp_table_reseal(path, &err), &err);
    return path;
}

const char *table_built(const char *name, const char *arguments)
{
    const char *path = test_scratch_path(name);
    outcome built = run(test_format("table build -o %s %s", path, arguments));

    if (built.status != 0)
        test_fail("%s", built.err);
    return path;
}

const char *scripted_tuner(const char *apis)
{
    return test_format("%s/libnccl-tuner-scripted%s.so", FIXTURES, apis);
}

session try_plugin(const char *path, int api, int ranks, cp_abi_domains domains)
{
    session s = {0};
    cp_error err;

    logged = "";
    assert_ok(cp_plugin_open(path, api, &s.plugin, &err), &err);
    s.result = cp_plugin_init(&s.plugin, ranks, domains, keep, &s.context);
    return s;
}

session try_session(int api, int ranks, cp_abi_domains domains)
{
    return try_plugin(PLUGIN, api, ranks, domains);
}

session open_session(int api, int nodes, int per_node)
{
    session s = try_session(api, nodes * per_node, (cp_abi_domains){nodes, per_node, per_node});

    if (s.result != CP_ABI_SUCCESS)
        test_fail("%s", logged);
    return s;
}

void close_session(session *s)
{
    assert_int_equal(cp_plugin_finish(&s->plugin, s->context), CP_ABI_SUCCESS);
    cp_plugin_close(&s->plugin);
}

const char *session_log(void)
{
    return logged;
}

cp_candidate session_pick(const session *s, cp_plugin_call call)
{
    assert_int_equal(cp_plugin_ask(&s->plugin, s->context, &call), CP_ABI_SUCCESS);
    return cp_plugin_call_pick(&call);
}

cp_plugin_call offer(cp_collective collective, uint64_t bytes)
{
    const cp_plugin_call allreduce = {.costs = {{50, 60, 70},
                                                {80, 90, 100},
                                                {-1, -1, -1},
                                                {-1, -1, -1},
                                                {-1, -1, -1},
                                                {-1, -1, 65},
                                                {-1, -1, -1}}};
    const cp_plugin_call other = {.costs = {{-1, -1, -1},
                                            {80, 90, 40},
                                            {-1, -1, -1},
                                            {-1, -1, -1},
                                            {-1, -1, -1},
                                            {-1, -1, -1},
                                            {-1, -1, 65}}};
    cp_plugin_call call = collective == CP_ALLREDUCE ? allreduce : other;

    call.collective = collective;
    call.bytes = bytes;
    call.algorithms = CP_NCCL_ALGORITHM_COUNT;
    return call;
}

const char *session_says(const session *s, cp_collective collective, uint64_t bytes)
{
    cp_plugin_call call = offer(CP_ALLREDUCE, bytes);

    call.collective = collective;
    return test_format("%s", cp_pick_name(session_pick(s, call)).text);
}
