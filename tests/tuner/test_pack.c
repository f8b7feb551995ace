/* `table pack`, and the plugins that it makes. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/tuner/support/session.h"

#define BANDS "allreduce per_node 8 nodes 16\n0..1K nccl\n1K..max ring/simple:3\n"
#define FULL_NODES ((cp_abi_domains){16, 8, 8})

static const char *pack(const char *name, const char *arguments)
{
    const char *path = test_scratch_path(test_format("libnccl-tuner-%s.so", name));

    (void)run_ok(test_format("table pack %s -o %s", arguments, path));
    return path;
}

/* The caller frees the bytes. */
static char *bytes_of(const char *path, size_t *length)
{
    char *bytes = NULL;
    cp_error err;

    assert_ok(cp_file_read(path, CP_GIB, &bytes, length, &err), &err);
    return bytes;
}

static void assert_same_file(const char *a, const char *b)
{
    size_t lengths[2] = {0};
    char *bytes[] = {bytes_of(a, &lengths[0]), bytes_of(b, &lengths[1])};

    assert_int_equal(lengths[0], lengths[1]);
    assert_memory_equal(bytes[0], bytes[1], lengths[0]);
    free(bytes[0]);
    free(bytes[1]);
}

static const char *digest_stated_by(const char *table)
{
    const char *line = strstr(test_read_file(table), "digest: ");

    require(line);
    return test_format("%.16s", line + strlen("digest: "));
}

static void it_follows_its_table_and_no_variable(void **state)
{
    const char *table = table_with(BANDS);
    const char *digest = digest_stated_by(table);
    const char *packed = pack("alone", table);

    (void)state;
    assert_int_equal(unlink(table), 0);
    configure_tuner(table, "p5ne");
    set_variable("COLLPLAN_NEXT_TUNER", "absent");
    set_variable("COLLPLAN_DEFER_ON_ERROR", "perhaps");
    for (int api = CP_ABI_OLDEST; api <= CP_ABI_NEWEST; api++) {
        session s = try_plugin(packed, api, 128, FULL_NODES);

        assert_int_equal(s.result, CP_ABI_SUCCESS);
        assert_string_equal(session_says(&s, CP_ALLREDUCE, 1023), "tree/ll");
        assert_string_equal(session_says(&s, CP_ALLREDUCE, 1024), "ring/simple:3");
        assert_contains(session_log(), test_format("packed table digest %s;", digest));
        assert_contains(session_log(), "COLLPLAN_TABLE is ignored");
        assert_contains(session_log(), "COLLPLAN_NEXT_TUNER is ignored");
        close_session(&s);
    }
}

static void a_large_table_decides_as_it_does_from_a_file(void **state)
{
    const char *logged[2];

    (void)state;
    configure_tuner(NULL, NULL);

    const char *table = table_built("built.table", "-p p5en -n 1-24");
    const char *paths[] = {PLUGIN, pack("built", table)};

    configure_tuner(table, NULL);
    for (size_t i = 0; i < CP_COUNT(paths); i++) {
        session s = try_plugin(paths[i], 0, 192, (cp_abi_domains){24, 8, 8});

        logged[i] = strstr(session_log(), "table digest");
        require(logged[i]);
        close_session(&s);
    }
    assert_contains(logged[0], "5 of 5 collectives");
    assert_string_equal(logged[0], logged[1]);
}

static void it_carries_its_next_tuner(void **state)
{
    const char *table = table_with(BANDS);
    const char *failing[] = {"absent", PLUGIN, test_scratch_path("libnccl-tuner-failing.so")};

    (void)state;
    configure_tuner(NULL, NULL);
    set_variable("SCRIPT", "3=0");

    const char *packed =
        pack("next", test_format("%s --next-tuner %s", table, scripted_tuner("3")));
    session s = try_plugin(packed, 0, 128, FULL_NODES);

    assert_string_equal(session_says(&s, CP_ALLREDUCE, 1023), "ring/ll");
    assert_string_equal(session_says(&s, CP_ALLREDUCE, 1024), "ring/simple:3");
    close_session(&s);
    assert_contains(run_ok(test_format("table check %s -p p5en", packed)), scripted_tuner("3"));

    for (size_t i = 0; i < CP_COUNT(failing); i++) {
        packed = pack("failing", test_format("%s --next-tuner %s", table, failing[i]));
        s = try_plugin(packed, 0, 128, FULL_NODES);
        assert_int_not_equal(s.result, CP_ABI_SUCCESS);
        assert_contains(session_log(), "the next tuner");
        close_session(&s);
    }
}

static void the_same_lines_give_the_same_bytes(void **state)
{
    const char *table = table_with(BANDS);
    const char *text = test_read_file(table);
    const char *first = pack("first", table);
    char utf16[1024] = "\xff\xfe";
    size_t length = 2;

    (void)state;
    for (const char *c = text; *c; c++, length += 2) {
        if (*c == '\n') {
            utf16[length] = '\r';
            length += 2;
        }
        utf16[length] = *c;
    }
    assert_same_file(first, pack("windows", test_write_bytes("windows.table", utf16, length)));
    assert_same_file(first, pack("again", first));

    const char *piped = test_scratch_path("libnccl-tuner-piped.so");

    assert_int_equal(run_with_input(test_format("table pack - -o %s", piped), text).status, 0);
    assert_same_file(first, piped);
}

static void other_commands_read_its_table(void **state)
{
    const char *table = table_with(BANDS);
    const char *packed = pack("read", table);

    (void)state;
    configure_tuner(NULL, NULL);
    assert_contains(run_ok(test_format("table check %s -p p5en", packed)), digest_stated_by(table));
    assert_contains(run_ok(test_format("table audit %s -p p5en -n 16", packed)),
                    digest_stated_by(table));
    assert_string_equal(run_ok(test_format("table export %s --to csv", packed)),
                        run_ok(test_format("table export %s --to csv", table)));
    assert_refused("table check " PLUGIN, "carries no table");
    assert_refused(test_format("table check %s -p p5en --reseal", packed), "pack it again");
}

static void damage_is_found_by_check_and_fails_init(void **state)
{
    size_t length = 0;
    char *bytes = bytes_of(pack("whole", table_with(BANDS)), &length);
    char *channels = bytes + length;

    (void)state;
    configure_tuner(NULL, NULL);
    for (size_t kept = 4; kept < length; kept += kept < 1024 ? 250 : (length - kept + 1) / 2)
        assert_refused(test_format("table check %s", test_write_bytes("cut.so", bytes, kept)),
                       "cut short");
    while (strncmp(--channels, "simple:3", strlen("simple:3")) != 0)
        continue;
    channels[strlen("simple:")] = '4';

    const char *changed = test_write_bytes("changed.so", bytes, length);
    session s = try_plugin(changed, 0, 128, FULL_NODES);

    assert_int_not_equal(s.result, CP_ABI_SUCCESS);
    assert_contains(session_log(), "digest: the file says");
    close_session(&s);
    assert_int_equal(run(test_format("table check %s -p p5en", changed)).status, 1);
    free(bytes);
}

static void a_bad_request_loses_nothing(void **state)
{
    const char *old = test_write_file("libnccl-tuner-old.so", "old");
    const char *bad =
        test_write_file("bad.table", "format: 1\nallreduce per_node 8 nodes 2\n0..1K x\n");
    const char *table = table_with(BANDS);

    (void)state;
    assert_refused(test_format("table pack %s -o %s", bad, old), "bad.table:3");
    assert_refused(test_format("table pack %s -o %s", test_write_file("cut", "format: 1\n"), old),
                   "no digest");
    assert_refused(test_format("table pack %s -o %s", table, table), "would replace");
    assert_refused(test_format("table pack %s", table), "--output");
    assert_string_equal(test_read_file(old), "old");
    assert_contains(test_read_file(table), BANDS);
    assert_contains(run(test_format("table pack %s -o %s", table, test_scratch_path("a.so"))).err,
                    "libnccl-tuner-NAME.so");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_follows_its_table_and_no_variable),
        cmocka_unit_test(a_large_table_decides_as_it_does_from_a_file),
        cmocka_unit_test(it_carries_its_next_tuner),
        cmocka_unit_test(the_same_lines_give_the_same_bytes),
        cmocka_unit_test(other_commands_read_its_table),
        cmocka_unit_test(damage_is_found_by_check_and_fails_init),
        cmocka_unit_test(a_bad_request_loses_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
