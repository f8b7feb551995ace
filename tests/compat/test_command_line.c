/* What outside scripts rely on. Add to these lists; taking from them breaks somebody's job. */
#include <dlfcn.h>
#include <string.h>

#include "tests/run/support/job.h"
#include "tests/tuner/support/session.h"

#define QUESTION "-p p5en -n 2 -c allreduce -s 1M"
#define MEASURED "platform,nodes,ranks,groups,collective,algorithm,protocol,channels,bytes,time_us,"
#define MEASUREMENT MEASURED "library,profile,source"
#define ANSWER                                                                                     \
    "chosen_algorithm,chosen_protocol,chosen_channels,predicted_us,low_us,high_us,basis,note"

/* Takes the first of the words, which spaces or commas divide. NULL after the last. */
static const char *next_word(const char **words)
{
    const char *word = *words + strspn(*words, " ,");
    size_t length = strcspn(word, " ,");

    *words = word + length;
    return length ? test_format("%.*s", (int)length, word) : NULL;
}

static void commands_keep_their_flags(void **state)
{
    static const char *const commands[][2] = {
        {"platforms", "--format"},
        {"platforms show", "--set --profile --format"},
        {"platforms check", "--format"},
        {"platforms import", "-o"},
        {"plan", "-p -n -r -c --groups --set --profile --library --format"},
        {"predict", "-p -n -r -c -s --algorithm --protocol --channels --explain --batch --groups "
                    "--set --profile --library --format"},
        {"simulate", "-p -n -r -c -s --algorithm --protocol --channels --explain --trace --groups "
                     "--set --profile --library --format"},
        {"calibrate", "-p -o --format"},
        {"table build", "-p -n --measurements -o --format"},
        {"table check", "--format"},
        {"table diff", "--format"},
        {"table export", "--to"},
        {"table import", "-o"},
        {"table audit", "-p --format"},
        {"import", "-p --format"},
        {"verify", "-p --backend -r -c --algorithm --protocol --channels --table --provider -b -e "
                   "-f --format"},
        {"diagnose", "-p --format"},
        {"run", "--backend -r -c --algorithm --protocol --channels --table --provider -b -e -f "
                "--format"},
        {"tactic allreduce", "-p --format"},
        {"tactic moe", "-p --format"},
        {"whatif", "-p -n --against --sweep --workload --set --format"},
        {"vars", "--format"},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(commands); i++) {
        const char *options = strstr(run_ok(test_format("%s -h", commands[i][0])), "\nOptions:");
        const char *flags = commands[i][1];

        require(options);
        for (const char *flag = next_word(&flags); flag; flag = next_word(&flags)) {
            if (!strstr(options, test_format("\n  %s, ", flag)) &&
                !strstr(options, test_format(", %s ", flag)) &&
                !strstr(options, test_format("\n      %s ", flag)))
                test_fail("'%s' lacks %s", commands[i][0], flag);
        }
    }
}

static const json_t *first_row(const json_t *document)
{
    return json_array_get(
        json_is_array(document) ? document : json_object_get(document, "prediction"), 0);
}

/* The CSV has the columns, and the JSON has them as keys. */
static void check_columns(const char *arguments, const char *columns)
{
    const char *header = line_of(run_ok(test_format("%s --format csv", arguments)), 0);
    json_t *document = run_json(arguments);
    const json_t *row = first_row(document);

    assert_contains(test_format(",%s,", header), test_format(",%s,", columns));
    for (const char *key = next_word(&columns); key; key = next_word(&columns))
        if (!json_object_get(row, key))
            test_fail("the JSON of '%s' lacks %s", arguments, key);
    json_decref(document);
}

static void results_keep_their_columns(void **state)
{
    (void)state;
    check_columns("predict " QUESTION, ANSWER);
    check_columns("simulate " QUESTION, ANSWER);
    check_columns("tactic allreduce -p p5en --tokens 8", ANSWER);
    check_columns("plan -p p5en -n 2 -c reduce",
                  "collective,min_bytes,max_bytes,algorithm,protocol,channels");
}

static void simulate_explains_as_predict_does(void **state)
{
    json_t *predicted = run_json("predict --explain " QUESTION);
    json_t *simulated = run_json("simulate --explain " QUESTION);

    (void)state;
    assert_true(
        json_equal(json_object_get(predicted, "terms"), json_object_get(simulated, "terms")));
    json_decref(predicted);
    json_decref(simulated);
}

static void import_and_run_write_measurements(void **state)
{
    const char *csv = test_source_path("tests/compat/v1/measurements.csv");

    (void)state;
    assert_string_equal(line_of(run(test_format("import %s", csv)).out, 0), MEASUREMENT);
    use_doubles();
    const char *rows = run_ok("run --backend fabric --algorithm ring -s 1K --format csv");

    assert_memory_equal(rows, MEASUREMENT ",", strlen(MEASUREMENT ","));
}

static void a_batch_keeps_its_rows_and_columns(void **state)
{
    outcome result =
        run_with_input("predict --batch -", "platform,nodes,ranks,collective,bytes,own\n"
                                            "p5en,2,17,allreduce,8,a\n"
                                            "p5en,2,16,allreduce,8,b\n");

    (void)state;
    assert_int_equal(result.status, 2);
    assert_int_equal(count_lines(result.out), 3);
    assert_string_equal(line_of(result.out, 0),
                        "platform,nodes,ranks,collective,bytes,own," ANSWER);
    assert_contains(line_of(result.out, 1), ",8,a,,,,,,,,");
    assert_contains(line_of(result.out, 1), "ranks: 17");
    assert_contains(line_of(result.out, 2), ",8,b,");
}

/* Asks with each of the names as the last word, and looks for it under key. */
static void check_names(const char *arguments, const char *key, const char *names)
{
    for (const char *name = next_word(&names); name; name = next_word(&names)) {
        json_t *answer = run_json(test_format("predict -p p5en -n 2 -s 1M %s %s", arguments, name));

        assert_string_equal(text_of(first_row(answer), key), name);
        json_decref(answer);
    }
}

static void names_and_sizes_keep_their_meaning(void **state)
{
    (void)state;
    check_names("-c", "collective",
                "allreduce allgather reducescatter broadcast reduce alltoall sendrecv");
    check_names("-c allreduce --algorithm", "algorithm", "best nccl default");
    check_names("-c allreduce --algorithm", "chosen_algorithm", "tree ring nvls_tree");
    check_names("-c allgather -r 2 --algorithm", "chosen_algorithm", "pat");
    check_names("-c allreduce --set network.reduces=true --algorithm", "chosen_algorithm",
                "collnet_direct collnet_chain nvls");
    check_names("-c allreduce --protocol", "chosen_protocol", "ll ll128 simple");
    assert_string_equal(
        run_ok("predict -p p5en.48xlarge -n 2 -c All_Reduce -s 1MB --algorithm NVLSTree"),
        run_ok("predict -p p5en -n 2 -r 16 --groups 1 -c allreduce -s 1048576 --algorithm "
               "nvls_tree"));
}

static void three_commands_print_html(void **state)
{
    const char *csv = test_write_file("one.csv", "platform,nodes,ranks,collective,bytes,time_us\n"
                                                 "p5en,2,16,allreduce,8,50\n");

    (void)state;
    assert_contains(run_ok("plan -p p5en -n 2 -c reduce --format html"), "</html>");
    assert_contains(run_ok("whatif " QUESTION " --set network.nics=8 --format html"), "</html>");
    assert_contains(run(test_format("verify -p p5en %s --format html", csv)).out, "</html>");
}

static void exit_statuses_keep_their_meaning(void **state)
{
    const char *damaged = test_write_file("damaged.table", "format: 1\nplatform: p5en\n"
                                                           "allreduce per_node 8 nodes 2\n"
                                                           "0..max nccl\n"
                                                           "digest: 0000000000000000\n");

    (void)state;
    assert_int_equal(run("predict " QUESTION).status, 0);
    assert_int_equal(run(test_format("table check %s", damaged)).status, 1);
    assert_int_equal(run("predict --nonsense").status, 2);
    assert_int_equal(run("plan -p absent.yaml -n 2").status, 2);
    use_doubles();
    assert_int_equal(run("run --backend nccl").status, 3);
}

static void settings_keep_their_names(void **state)
{
    const char *names =
        "TABLE PLATFORM DEFER_ON_ERROR CONFIG FORMAT RULES MODULES FABRIC_INTERFACES "
        "FABRIC_TRANSFER FABRIC_EAGER_LIMIT FABRIC_STRIPE_SIZE FABRIC_CHUNK_SIZE "
        "FABRIC_LOW_LATENCY FABRIC_GPUDIRECT FABRIC_DMABUF PROFILER PROFILER_EVERY PROFILER_JSON "
        "PROFILER_TRACE";
    const char *vars = run_ok("vars --format csv");

    (void)state;
    for (const char *name = next_word(&names); name; name = next_word(&names))
        assert_contains(vars, test_format("\nCOLLPLAN_%s,", name));
}

static void the_plugin_keeps_its_name_and_symbols(void **state)
{
    void *plugin = dlopen(PLUGIN, RTLD_NOW);

    (void)state;
    require(plugin);
    assert_string_equal(strrchr(PLUGIN, '/'), "/libnccl-tuner-collplan.so");
    for (int api = 2; api <= 6; api++)
        assert_non_null(dlsym(plugin, test_format("ncclTunerPlugin_v%d", api)));
    dlclose(plugin);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_keep_their_flags),
        cmocka_unit_test(results_keep_their_columns),
        cmocka_unit_test(simulate_explains_as_predict_does),
        cmocka_unit_test(import_and_run_write_measurements),
        cmocka_unit_test(a_batch_keeps_its_rows_and_columns),
        cmocka_unit_test(names_and_sizes_keep_their_meaning),
        cmocka_unit_test(three_commands_print_html),
        cmocka_unit_test(exit_statuses_keep_their_meaning),
        cmocka_unit_test(settings_keep_their_names),
        cmocka_unit_test(the_plugin_keeps_its_name_and_symbols),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
