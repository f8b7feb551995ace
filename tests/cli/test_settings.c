/* Software settings in questions, rows and logs. */
#include <string.h>

#include "tests/cli/support/program.h"

#define CALL "-p p5en -n 16 -c allgather -s 1G --algorithm ring --protocol simple"
#define COLUMNS "platform,nodes,ranks,collective,algorithm,protocol,bytes,time_us,settings\n"
#define ROW "p5en,16,128,allgather,ring,simple,1G,"
#define SMALL_BUFFER "NCCL_BUFFSIZE=262144"

#define assert_close(got, want) assert_near((got) / (want), 1, 1e-5)

static const char *case_file(const char *name)
{
    return test_source_path(test_format("tests/cli/cases/settings-%s.log", name));
}

static double predicted_in(const char *arguments, size_t row)
{
    json_t *document = run_json(arguments);
    const json_t *rows =
        json_is_array(document) ? document : json_object_get(document, "prediction");
    const double number = number_of(json_array_get(rows, row), "predicted_us");

    json_decref(document);
    return number;
}

static double predicted(const char *arguments)
{
    return predicted_in(arguments, 0);
}

static void diagnose_names_a_logged_setting_that_costs_time(void **state)
{
    (void)state;
    const char *said = run(test_format("diagnose -p p5en %s", case_file("buffsize"))).out;

    assert_contains(said, "NCCL_BUFFSIZE=1048576 (line 134) costs time");
    assert_null(strstr(said, "poor algorithm"));
}

static double efficiency_after(const char *log)
{
    outcome done = run(test_format("calibrate -p p5en %s -o %s --format json", log,
                                   test_scratch_path("fit.yaml")));
    json_t *fit = json_loads(done.out, 0, NULL);

    assert_int_equal(done.status, 0);

    const json_t *row = row_with(json_object_get(fit, "parameters"), "parameter", "net.efficiency");
    const double ratio = number_of(row, "value") / number_of(row, "parent");

    json_decref(fit);
    return ratio;
}

/* The run's busbw is 30% below the platform's. */
static void calibrate_does_not_blame_the_network_for_a_setting(void **state)
{
    (void)state;
    assert_near(efficiency_after(case_file("buffsize")), 1, 0.1);
}

static void a_run_on_other_channels_covers_only_those(void **state)
{
    (void)state;
    efficiency_after(case_file("min-channels"));

    const char *question = test_format("predict -p %s -n 16 -c allgather -s 1G --algorithm default",
                                       test_scratch_path("fit.yaml"));

    assert_contains(run_ok(test_format("%s --settings NCCL_MIN_NCHANNELS=32", question)),
                    "calibrated (fitted");
    assert_contains(run_ok(question), "extrapolated");
}

static void a_setting_that_gains_is_not_too_fast(void **state)
{
    (void)state;
    const char *said = run_ok(test_format("diagnose -p p5en %s", case_file("channels-per-peer")));

    assert_contains(said, "healthy");
    assert_null(strstr(said, "costs time"));
}

static void import_keeps_settings_and_reads_them_back(void **state)
{
    (void)state;
    const char *rows = run_ok(test_format("import -p p5en %s", case_file("min-channels")));

    assert_contains(rows, ",source,settings\n");
    assert_contains(rows, ",NCCL_MIN_NCHANNELS=32\n");
    assert_string_equal(run_with_input("import -", rows).out, rows);
    assert_contains(run_with_input("import - --settings graph=1", rows).out,
                    ",NCCL_MIN_NCHANNELS=32 graph=1\n");
}

static void every_way_to_give_a_setting_agrees(void **state)
{
    (void)state;
    const double plain = predicted("predict " CALL);
    const double small = predicted("predict " CALL " --settings " SMALL_BUFFER);
    const char *rows = test_write_file(
        "rows.csv", COLUMNS ROW
        "1," SMALL_BUFFER "\n" ROW "1,\n" ROW
        "1,NCCL_BUFFSIZE=8M\np5en,16,128,allgather,,,1G,1,NCCL_ALGO=Ring NCCL_PROTO=Simple\n");
    const char *batch = test_format("predict --batch %s", rows);

    assert_true(small > 1.5 * plain);
    assert_close(predicted("predict " CALL " --set nccl.buffer_size=256K"), small);
    assert_null(strstr(run_ok("predict " CALL " --set nccl.buffer_size=256K"), "datasheet"));
    for (size_t i = 0; i < 4; i++)
        assert_close(predicted_in(batch, i), i == 0 ? small : plain);
    batch = test_format("%s --settings " SMALL_BUFFER, batch);
    assert_close(predicted_in(batch, 1), small);
    assert_close(predicted_in(batch, 2), plain);
    assert_contains(run_ok("whatif " CALL " --format csv --against-settings " SMALL_BUFFER),
                    test_format(",%.7g,%.7g,", plain, small));
    assert_true(predicted("simulate -p p5en -n 2 -c allgather -s 64M --settings NCCL_MAX_CTAS=1") >
                2 * predicted("simulate -p p5en -n 2 -c allgather -s 64M"));
    assert_null(strstr(run_ok("plan -p p5en -n 1 --settings NCCL_NVLS_ENABLE=0"), "nvls"));
}

/* Joined into one curve, the slow rows would be stalls or the fast ones would hide them. */
static void rows_with_other_settings_stay_apart(void **state)
{
    (void)state;
    const char *rows = test_write_file(
        "two.csv",
        test_format(COLUMNS ROW "%f,\n" ROW "%f," SMALL_BUFFER "\n", predicted("predict " CALL),
                    predicted("predict " CALL " --settings " SMALL_BUFFER)));
    const char *verified = run_ok(test_format("verify -p p5en %s --tolerance 0.1%%", rows));

    assert_contains(verified, "128 ranks, with " SMALL_BUFFER);
    assert_int_equal(count_lines(run_ok(test_format("diagnose -p p5en %s --format csv", rows))), 3);
}

static void what_is_not_modelled_is_said(void **state)
{
    (void)state;
    const char *rows = COLUMNS ROW "1,NCCL_NTHREADS=64\n" ROW "2,\n" ROW "3,NCCL_NTHREADS=64\n";
    const outcome batch = run_with_input("predict --batch -", rows);
    const outcome imported = run_with_input("import -", rows);

    assert_contains(line_of(batch.out, 1), "NCCL_NTHREADS is not modelled");
    assert_null(strstr(line_of(batch.out, 2), "NCCL_NTHREADS"));
    assert_contains(imported.out, ",NCCL_NTHREADS=64\n");
    assert_contains(imported.err, ":2: NCCL_NTHREADS=64 is kept, but");
    assert_int_equal(count_lines(imported.err), 1);
    assert_contains(run("plan -p p5en -n 2 --format csv --settings A=1").out, "A is not modelled");
    assert_contains(run("whatif " CALL " --settings A=1").err, "A is not modelled");
    assert_contains(run("predict -p trn2 -n 1 -c allreduce -s 1M --settings graph=1").out,
                    "without NCCL");
}

static const char *table_of(const char *options, const char **said)
{
    const char *path = test_scratch_path("made.table");
    const outcome built = run(test_format("table build -p p5en -n 16 -o %s %s", path, options));

    assert_int_equal(built.status, 0);
    *said = built.err;
    return test_read_file(path);
}

static void a_table_is_for_one_set_of_settings(void **state)
{
    (void)state;
    const char *mixed =
        test_write_file("mixed.csv", COLUMNS ROW "9000," SMALL_BUFFER "\n" ROW
                                                 "4000,NCCL_BUFFSIZE=8M\n" ROW "4000,\n");
    const char *alike = test_write_file("alike.csv", COLUMNS ROW "9000," SMALL_BUFFER "\n");
    const char *limited =
        test_write_file("limited.csv", "channels," COLUMNS "4," ROW
                                       "9000,NCCL_MIN_NCHANNELS=4 NCCL_MAX_NCHANNELS=4\n32," ROW
                                       "4000,NCCL_MIN_NCHANNELS=32 NCCL_MAX_NCHANNELS=32\n");
    const char *said = NULL;
    const char *table = table_of("--settings NCCL_NVLS_ENABLE=0", &said);

    assert_contains(table, "settings NCCL_NVLS_ENABLE=0");
    assert_null(strstr(table, "nvls"));
    table_of(test_format("--measurements %s", mixed), &said);
    assert_contains(said, "1 of 3 measurements are not used");
    assert_contains(said, "mixed.csv:2: it ran with " SMALL_BUFFER);
    table_of(test_format("--settings " SMALL_BUFFER " --measurements %s", mixed), &said);
    assert_contains(said, "2 of 3 measurements are not used");
    table_of(test_format("--measurements %s", limited), &said);
    assert_contains(said, "1 of 2 measurements are not used");
    assert_contains(said, "limited.csv:3: it ran with NCCL_MIN_NCHANNELS=32");
    assert_contains(table_of(test_format("--measurements %s", alike), &said), SMALL_BUFFER);
    assert_contains(said, "so the table is for those settings");
}

static void a_bad_value_is_located(void **state)
{
    (void)state;
    const char *rows = test_write_file("bad.csv", COLUMNS ROW "1,\n" ROW "1,NCCL_MAX_CTAS=many\n");
    const outcome batch = run(test_format("predict --batch %s", rows));

    assert_refused("predict " CALL " --settings graph=maybe", "--settings: graph: ");
    assert_refused("predict " CALL " --settings NCCL_PROTO=LL", "NCCL_PROTO leaves it out");
    assert_refused(test_format("verify -p p5en %s", rows), "bad.csv:3", "settings",
                   "NCCL_MAX_CTAS");
    assert_int_equal(batch.status, 2);
    assert_contains(line_of(batch.out, 2), "NCCL_MAX_CTAS: expected");
}

static void asking_for_sockets_is_not_passed_over(void **state)
{
    (void)state;
    const char *call = "predict -p dgx-h100 -n 4 -c allreduce -s 1G --settings NCCL_NET=";

    assert_contains(run(test_format("%sSocket", call)).out, "NCCL_NET is not modelled");
    assert_null(strstr(run(test_format("%sIB", call)).out, "not modelled"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(diagnose_names_a_logged_setting_that_costs_time),
        cmocka_unit_test(calibrate_does_not_blame_the_network_for_a_setting),
        cmocka_unit_test(a_run_on_other_channels_covers_only_those),
        cmocka_unit_test(a_setting_that_gains_is_not_too_fast),
        cmocka_unit_test(import_keeps_settings_and_reads_them_back),
        cmocka_unit_test(every_way_to_give_a_setting_agrees),
        cmocka_unit_test(rows_with_other_settings_stay_apart),
        cmocka_unit_test(what_is_not_modelled_is_said),
        cmocka_unit_test(a_table_is_for_one_set_of_settings),
        cmocka_unit_test(a_bad_value_is_located),
        cmocka_unit_test(asking_for_sockets_is_not_passed_over),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
