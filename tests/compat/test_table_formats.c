/* Stored tables keep the line between their overrides and their baseline's picks. */
#include "policy/table/file.h"
#include "tests/tuner/support/session.h"

static cp_error err;

static const char *stored(int format)
{
    return test_source_path(test_format("tests/compat/v%d/tuner.table", format));
}

static void format_2_marks_the_picks_of_its_baseline(void **state)
{
    static const struct {
        uint64_t from;
        const char *pick, *fallback;
        bool overrides;
    } ranges[] = {{0, "tree/ll", "nccl", false},
                  {64 * CP_KIB, "tree/ll", "nccl", true},
                  {CP_MIB, "nccl", "nccl", true},
                  {4 * CP_MIB, "nccl", "nccl", false},
                  {30 * CP_MIB, "ring/simple:4", "tree/ll128", false}};
    cp_table table;

    (void)state;
    assert_ok(cp_table_load(stored(2), &table, &err), &err);
    assert_string_equal(cp_table_baseline(&table), "lab-tuner-3.1");
    require(table.region_count == CP_COUNT(ranges));
    for (size_t i = 0; i < CP_COUNT(ranges); i++) {
        assert_int_equal(table.regions[i].from, ranges[i].from);
        assert_string_equal(cp_pick_name(table.regions[i].picks[0]).text, ranges[i].pick);
        assert_string_equal(cp_pick_name(table.regions[i].picks[1]).text, ranges[i].fallback);
        assert_int_equal(!table.regions[i].baseline, ranges[i].overrides);
    }
    cp_table_free(&table);
}

static void format_1_is_all_overrides(void **state)
{
    cp_table table;

    (void)state;
    assert_ok(cp_table_load(stored(1), &table, &err), &err);
    assert_null(cp_table_baseline(&table));
    for (size_t i = 0; i < table.region_count; i++)
        assert_false(table.regions[i].baseline);
    cp_table_free(&table);
}

static void each_format_is_saved_as_it_was_read(void **state)
{
    (void)state;
    for (int format = 1; format <= 2; format++) {
        cp_table table;

        assert_ok(cp_table_load(stored(format), &table, &err), &err);
        uint64_t digest = table.digest;

        assert_ok(cp_table_save(&table, test_scratch_path("copy.table"), &err), &err);
        assert_int_equal(table.digest, digest);
        cp_table_free(&table);
    }
}

static void format_3_is_refused(void **state)
{
    const char *path = test_write_file("newer.table", "format: 3\n");

    (void)state;
    assert_refused(test_format("table check %s", path), path, "3 needs a newer collplan");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(format_2_marks_the_picks_of_its_baseline),
        cmocka_unit_test(format_1_is_all_overrides),
        cmocka_unit_test(each_format_is_saved_as_it_was_read),
        cmocka_unit_test(format_3_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
