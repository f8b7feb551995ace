/* `predict`, with --explain and with --batch. */
#include <string.h>

#include "tests/cli/support/program.h"

#define QUESTION                                                                                   \
    "platform,nodes,ranks,groups,collective,algorithm,protocol,channels,bytes,library,profile"
#define ANSWER                                                                                     \
    "chosen_algorithm,chosen_protocol,chosen_channels,predicted_us,low_us,high_us,basis,note"
#define SHORT_QUESTION "platform,nodes,ranks,collective,bytes"
#define ALLREDUCE "predict -p p5en -n 16 -c allreduce -s 64M"

static void one_prediction_has_the_contracts_columns(void **state)
{
    const char *out =
        run_ok(ALLREDUCE " --algorithm Ring --protocol LL128 --channels 8 --format csv");

    (void)state;
    assert_int_equal(count_lines(out), 2);
    assert_string_equal(line_of(out, 0), QUESTION "," ANSWER);
    assert_contains(out, "\np5en,16,128,1,allreduce,ring,ll128,8,67108864,nccl-");
    assert_contains(out, ",ring,ll128,8,");
}

static void the_table_says_what_was_modelled(void **state)
{
    const char *out = run_ok(ALLREDUCE " -r 32 --groups 4 --library 2.28.9");

    (void)state;
    assert_contains(out, "p5en: 16 nodes, 32 ranks (2 per node), 4 groups; profile ");
    assert_contains(out, "nccl-2.28.9");
    assert_contains(out, "allreduce of 64 MiB");
}

static void a_candidate_that_cannot_run_is_refused_with_the_reason(void **state)
{
    (void)state;
    assert_refused("predict -p p5en -n 4 -c allgather -s 1M --algorithm pat", "one rank per node");
}

static void an_explanation_adds_up(void **state)
{
    json_t *document = run_json(ALLREDUCE " --explain");
    const json_t *answer = json_array_get(json_object_get(document, "prediction"), 0);
    const json_t *terms = json_object_get(document, "terms");
    const json_t *candidates = json_object_get(document, "candidates");
    const json_t *nccl = json_object_get(document, "nccl");
    double us = number_of(answer, "predicted_us");
    double total_us = 0;
    double total_percent = 0;

    (void)state;
    for (size_t i = 0; i < json_array_size(terms); i++) {
        total_us += number_of(json_array_get(terms, i), "time_us");
        total_percent += number_of(json_array_get(terms, i), "share_percent");
    }
    assert_near(total_us, us, 1e-5 * us);
    assert_near(total_percent, 100, 1e-3);
    assert_true(number_of(answer, "low_us") < us && us < number_of(answer, "high_us"));
    assert_true(*text_of(json_object_get(document, "limits"), "bottleneck"));

    assert_string_equal(text_of(row_with(candidates, "verdict", "chosen"), "algorithm"),
                        text_of(answer, "chosen_algorithm"));
    assert_string_equal(text_of(row_with(candidates, "algorithm", "collnet_chain"), "verdict"),
                        "not eligible");

    const json_t *slower = row_with(candidates, "verdict", "slower");
    assert_near(number_of(slower, "slower_percent"),
                100 * (number_of(slower, "predicted_us") / us - 1), 1e-3);
    assert_near(number_of(nccl, "gain_percent"), 100 * (number_of(nccl, "predicted_us") / us - 1),
                1e-3);
    assert_true(number_of(nccl, "nccl_estimate_us") > 0);
    json_decref(document);
}

static void an_explanation_comes_in_every_format(void **state)
{
    (void)state;
    assert_contains(run_ok(ALLREDUCE " --explain"), "Where the time goes");
    assert_contains(run_ok(ALLREDUCE " --explain --format csv"),
                    "\n\nterm,time_us,share_percent\n");
    assert_contains(run_ok(ALLREDUCE " --explain --algorithm ring --protocol ll"), "faster");
    assert_contains(run_ok("predict -p p5en -n 2 -c alltoall -s 1M --explain"), "Stock NCCL picks");
}

static void a_batch_repeats_single_predictions_and_replaces_old_answers(void **state)
{
    const char *single = run_ok(ALLREDUCE " --format csv");
    outcome batch = run_with_input("predict --batch -", single);

    (void)state;
    assert_int_equal(batch.status, 0);
    assert_string_equal(batch.out, single);
}

static void a_batch_keeps_the_inputs_columns(void **state)
{
    outcome batch =
        run_with_input("predict --batch -", "job,bytes,collective,ranks,nodes,platform\n"
                                            "\"a, b\",1M,AllReduce,16,2,p5en\n"
                                            "=1+1,1M,AllReduce,16,2,p5en\n");

    (void)state;
    assert_int_equal(batch.status, 0);
    assert_string_equal(line_of(batch.out, 0), "job,bytes,collective,ranks,nodes,platform," ANSWER);
    assert_contains(line_of(batch.out, 1), "\"a, b\",1M,AllReduce,16,2,p5en,");
    assert_contains(line_of(batch.out, 2), "\"'=1+1\",1M,");
}

static void bad_rows_keep_their_places(void **state)
{
    static const char *const reasons[] = {NULL, "'p5en'", "'two'", "17", "'p5en'", "'-'", NULL};
    const char *path = test_write_file("rows.csv", SHORT_QUESTION "\n"
                                                                  "p5en,2,16,allreduce,1024\n"
                                                                  "p5enn,2,16,allreduce,1024\n"
                                                                  "p5en,two,16,allreduce,1024\n"
                                                                  "p5en,2,17,allreduce,1024\n"
                                                                  "p5enn,2,16,allreduce,1024\n"
                                                                  "-,2,16,allreduce,1024\n"
                                                                  "p5en,2,16,allreduce,1024\n");
    outcome batch = run(test_format("predict --batch %s --format json", path));
    json_t *rows = json_loads(batch.out, 0, NULL);

    (void)state;
    assert_int_equal(batch.status, 2);
    assert_int_equal(count_lines(batch.err), 1);
    assert_contains(batch.err, "5 of 7 rows");
    assert_int_equal(json_array_size(rows), CP_COUNT(reasons));
    for (size_t i = 0; i < CP_COUNT(reasons); i++) {
        const json_t *row = json_array_get(rows, i);

        assert_int_equal(json_is_null(json_object_get(row, "predicted_us")), reasons[i] != NULL);
        if (reasons[i]) {
            assert_contains(text_of(row, "note"), test_format("rows.csv:%zu", i + 2));
            assert_contains(text_of(row, "note"), reasons[i]);
        }
    }
    assert_true(json_equal(json_array_get(rows, 0), json_array_get(rows, 6)));
    json_decref(rows);
}

static void options_fill_only_what_a_row_leaves_empty(void **state)
{
    outcome batch = run_with_input("predict --batch - --library nccl-2.27.5 --set network.nics=8",
                                   SHORT_QUESTION ",library\n"
                                                  "p5en,2,16,allreduce,1G,\n"
                                                  "p5en,2,16,allreduce,1G,nccl-2.30.7\n");

    (void)state;
    assert_int_equal(batch.status, 0);
    assert_contains(line_of(batch.out, 1),
                    ",datasheet,nccl-2.27.5 is not modelled: using nccl-2.28.9");
    assert_contains(test_format("%s$", line_of(batch.out, 2)), ",datasheet,$");
}

/* Each row's answer must not depend on the rows before it, however many platforms they name. */
static void a_batch_outgrows_its_cache(void **state)
{
    const size_t platforms = 100;
    const char *text = SHORT_QUESTION "\n";

    (void)state;
    for (size_t i = 0; i < 2 * platforms; i++) {
        const char *yaml =
            test_format("format: 1\nname: mine\nextends: p5en\nnetwork: {bandwidth: %zu Gb/s}\n",
                        1 + i % platforms);
        const char *path = test_write_file(test_format("%zu.yaml", i % platforms), yaml);

        text = test_format("%s%s,2,16,alltoall,1G\n", text, path);
    }

    json_t *rows = run_json(test_format("predict --batch %s", test_write_file("many.csv", text)));
    for (size_t i = 1; i < platforms; i++) {
        assert_true(number_of(json_array_get(rows, i), "predicted_us") <
                    number_of(json_array_get(rows, i - 1), "predicted_us"));
        assert_true(json_equal(json_array_get(rows, i), json_array_get(rows, platforms + i)));
    }
    json_decref(rows);
}

static void a_batch_that_cannot_start_is_refused(void **state)
{
    const char *path =
        test_write_file("short.csv", "platform,nodes,ranks,collective\np5,1,8,reduce\n");

    (void)state;
    assert_refused(test_format("predict --batch %s", path), "short.csv", "bytes");
    assert_refused(test_format("predict --batch %s", test_scratch_path("none.csv")), "none.csv");
    assert_refused("predict --batch - -n 4", "--nodes", "--batch");
    assert_refused("predict --batch - --explain", "--explain", "--batch");
    assert_refused("predict --batch - --library mpi", "--library", "'mpi'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_prediction_has_the_contracts_columns),
        cmocka_unit_test(the_table_says_what_was_modelled),
        cmocka_unit_test(a_candidate_that_cannot_run_is_refused_with_the_reason),
        cmocka_unit_test(an_explanation_adds_up),
        cmocka_unit_test(an_explanation_comes_in_every_format),
        cmocka_unit_test(a_batch_repeats_single_predictions_and_replaces_old_answers),
        cmocka_unit_test(a_batch_keeps_the_inputs_columns),
        cmocka_unit_test(bad_rows_keep_their_places),
        cmocka_unit_test(options_fill_only_what_a_row_leaves_empty),
        cmocka_unit_test(a_batch_outgrows_its_cache),
        cmocka_unit_test(a_batch_that_cannot_start_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
