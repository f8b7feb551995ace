/* libcollplan through its public header. */
#include <math.h>
#include <pthread.h>
#include <string.h>

#include <collplan.h>

#include "tests/cli/support/program.h"

#define OPTIONS(...) ((const char *[]){__VA_ARGS__, NULL})
#define P5EN "platform=p5en", "nodes=16"
#define CALL "collective=allreduce", "size=64M"

static collplan_context *context;
static collplan_error error;
static const char *warnings;

static void hear(void *user, const char *message)
{
    *(const char **)user = test_format("%s%s\n", *(const char **)user, message);
}

static int open_context(void **state)
{
    (void)state;
    warnings = "";
    return (int)collplan_open(hear, (void *)&warnings, &context, &error);
}

static int close_context(void **state)
{
    (void)state;
    collplan_close(context);
    return 0;
}

static json_t *value_of(const collplan_field *field)
{
    if (field->type == COLLPLAN_EMPTY)
        return json_null();
    if (field->type == COLLPLAN_TEXT)
        return json_string(field->text);
    return field->type == COLLPLAN_BOOL ? json_boolean(field->number == 1)
                                        : json_real(field->number);
}

static int keep_row(void *rows, const collplan_field *fields, size_t count)
{
    json_t *row = json_object();

    for (size_t i = 0; i < count; i++)
        json_object_set_new(row, fields[i].key, value_of(&fields[i]));
    return json_array_append_new(rows, row);
}

static json_t *rows_of(collplan_question *question, const char *const *options,
                       collplan_status expected)
{
    json_t *rows = json_array();

    if (question(context, options, keep_row, rows, &error) != expected)
        test_fail("expected status %d: %s", expected, error.message);
    return rows;
}

/* The rows are those that the command prints, or those of one part of its output. */
static void check_like(collplan_question *question, const char *const *options, const char *command,
                       const char *part)
{
    const outcome printed = run(test_format("%s --format json", command));
    json_t *document = json_loads(printed.out, JSON_DECODE_INT_AS_REAL, NULL);
    json_t *rows = rows_of(question, options, COLLPLAN_OK);

    assert_true(json_array_size(rows) > 0);
    if (!json_equal(rows, part ? json_object_get(document, part) : document))
        test_fail("%s printed %s, but the rows are %s", command, printed.out, json_dumps(rows, 0));
    json_decref(rows);
    json_decref(document);
}

static void rows_are_those_of_the_commands(void **state)
{
    (void)state;
    check_like(collplan_platforms, NULL, "platforms", NULL);
    check_like(collplan_predict, OPTIONS(P5EN, CALL), "predict -p p5en -n 16 -c allreduce -s 64M",
               NULL);
    check_like(collplan_predict,
               OPTIONS(P5EN, CALL, "ranks=16", "groups=8", "rules=no-ll128", "profile=2025",
                       "set=network.nics=8", "set=scale_up.bandwidth=300GB/s"),
               "predict -p p5en -n 16 -c allreduce -s 64M -r 16 --groups 8 --rules no-ll128 "
               "--profile 2025 --set network.nics=8 --set scale_up.bandwidth=300GB/s",
               NULL);
    check_like(collplan_plan, OPTIONS("platform=trn2", "nodes=2", "min_size=1K"),
               "plan -p trn2 -n 2 -b 1K", NULL);
    check_like(collplan_tactic_allreduce,
               OPTIONS("platform=hgx-b300", "framework=vllm", "tokens=1,512", "unknown-capability"),
               "tactic allreduce -p hgx-b300 --framework vllm --tokens 1,512 --unknown-capability",
               NULL);
    check_like(collplan_tactic_exchange,
               OPTIONS("platform=p5en", "nodes=2", "model=DeepSeek-V3", "framework=megatron"),
               "tactic exchange -p p5en -n 2 --model DeepSeek-V3 --framework megatron", "backends");
    check_like(collplan_tactic_moe,
               OPTIONS("platform=dgx-b200", "model=Qwen3-30B-A3B", "ep=4", "refit=true"),
               "tactic moe -p dgx-b200 --model Qwen3-30B-A3B --ep 4 --refit", "backends");
    check_like(collplan_tactic_moe,
               OPTIONS("platform=dgx-b200", "model=Qwen3-30B-A3B", "refit=false"),
               "tactic moe -p dgx-b200 --model Qwen3-30B-A3B", "backends");
}

static void figures_name_the_callers_override(void **state)
{
    json_t *rows = rows_of(collplan_platform_figures, OPTIONS("platform=p5", "set=network.nics=4"),
                           COLLPLAN_OK);

    (void)state;
    assert_string_equal(text_of(row_with(rows, "key", "network.nics"), "value"), "4");
    assert_string_equal(text_of(row_with(rows, "key", "network.nics"), "source"), "set");
    assert_string_equal(text_of(row_with(rows, "key", "accelerator.count"), "value"), "8");
    json_decref(rows);
}

static void every_kind_of_batch_keeps_a_bad_row_in_its_place(void **state)
{
    static const char *const batches[][5] = {
        {"predict", "predict", "platform,nodes,ranks,collective,bytes\n", "p5,2,16,allreduce,1M\n",
         "p55,2,16,allreduce,1M\n"},
        {"allreduce", "tactic allreduce", "platform,ranks,tactic,bytes\n", "p5,8,oneshot,4K\n",
         "p55,8,oneshot,4K\n"},
        {"moe", "tactic moe", "platform,hidden,intermediate,experts,topk,tokens,dtype\n",
         "p5,2048,768,128,8,64,bf16\n", "p55,2048,768,128,8,64,bf16\n"},
        {"step", "step", "platform,accelerators,model,sequence,batch,tp\n",
         "p5,16,llama-3-70b,512,8,8\n", "p55,16,llama-3-70b,512,8,8\n"}};

    (void)state;
    for (size_t i = 0; i < CP_COUNT(batches); i++) {
        const char *const *b = batches[i];
        const char *good = test_write_file("good.csv", test_format("%s%s", b[2], b[3]));
        const char *mixed =
            test_write_file("mixed.csv", test_format("%s%s%s%s", b[2], b[3], b[4], b[3]));
        const char *kind = test_format("kind=%s", b[0]);
        const outcome printed = run(test_format("%s --batch %s", b[1], mixed));
        json_t *rows = rows_of(collplan_batch, OPTIONS(kind, test_format("batch=%s", mixed)),
                               COLLPLAN_INCOMPLETE);

        assert_contains(error.message, "1 of 3 rows had no answer");
        assert_int_equal(json_array_size(rows), 3);
        assert_string_equal(text_of(json_array_get(rows, 1), "platform"), "p55");
        assert_contains(text_of(json_array_get(rows, 1), "note"), "mixed.csv:3");
        assert_true(json_is_null(json_object_get(json_array_get(rows, 1), "basis")));
        assert_true(json_equal(json_array_get(rows, 0), json_array_get(rows, 2)));
        json_decref(rows);
        assert_int_equal(printed.status, 2);
        assert_int_equal(count_lines(printed.out), 4);
        check_like(collplan_batch, OPTIONS(kind, test_format("batch=%s", good)),
                   test_format("%s --batch %s", b[1], good), NULL);
    }
}

static void a_table_is_the_commands_to_the_byte(void **state)
{
    const char *ours = test_scratch_path("ours.table"), *theirs = test_scratch_path("theirs.table");
    const char *runs = test_write_file(
        "runs.csv", "platform,nodes,ranks,collective,algorithm,protocol,bytes,time_us\n"
                    "p5en,2,16,allreduce,ring,ll,1M,10\np5en,2,16,allreduce,tree,ll128,1M,90\n");

    (void)state;
    check_like(collplan_table_build,
               OPTIONS("platform=p5en", "nodes=2", "margin=3%", "rules=no-ll128", "dtype=bf16",
                       test_format("measurements=%s", runs), test_format("output=%s", ours)),
               test_format("table build -p p5en -n 2 --margin 3%% --rules no-ll128 --dtype bf16 "
                           "--measurements %s -o %s",
                           runs, theirs),
               "expected_gain");
    assert_string_equal(test_read_file(ours), test_read_file(theirs));

    json_t *rows =
        rows_of(collplan_table_read, OPTIONS(test_format("table=%s", ours)), COLLPLAN_OK);
    assert_int_equal(json_array_size(rows) + 1,
                     count_lines(run_ok(test_format("table export %s --to csv", ours))));
    assert_true(number_of(json_array_get(rows, 0), "min_nodes") == 2);
    json_decref(rows);
}

static void check_error(collplan_question *question, const char *const *options, const char *part)
{
    assert_int_equal(question(context, options, NULL, NULL, &error), COLLPLAN_BAD_INPUT);
    assert_contains(error.message, part);
    assert_null(strstr(error.message, "--"));
    assert_null(strstr(error.message, " -p"));
    assert_int_equal(question(context, options, NULL, NULL, NULL), COLLPLAN_BAD_INPUT);
}

static void errors_name_options_and_no_flags(void **state)
{
    (void)state;
    check_error(collplan_predict, NULL, "the option 'platform' is required");
    check_error(collplan_predict, OPTIONS(P5EN, "colective=allreduce"), "'collective'");
    check_error(collplan_predict, OPTIONS(P5EN, CALL, "nodes=2"), "'nodes' was given twice");
    check_error(collplan_predict, OPTIONS(P5EN, CALL, "ranks"), "'ranks' needs a value");
    check_error(collplan_predict, OPTIONS(P5EN, CALL, "ranks=many"), "ranks: expected");
    check_error(collplan_predict, OPTIONS(P5EN, CALL, "set=network.nic=4"), "set network.nic: ");
    check_error(collplan_predict, OPTIONS(P5EN, CALL, "profile=2205"), "unknown profile '2205'");
    check_error(collplan_plan, OPTIONS(P5EN, "min-size=2M", "max-size=1M"), "at least min-size");
    check_error(collplan_platforms, OPTIONS("nodes=2"), "expected no options");
    check_error(collplan_batch, OPTIONS("batch=absent.csv"), "absent.csv");
    check_error(collplan_batch, OPTIONS("batch=absent.csv", "refit"), "refit cannot go with");
    check_error(collplan_tactic_allreduce, OPTIONS("platform=p5", "dtype=fp8"), "dtype: expected");
    check_error(collplan_tactic_moe, OPTIONS("platform=p5"), "expected model, or all of hidden");
    check_error(collplan_tactic_moe, OPTIONS("platform=p5", "refit=perhaps"), "refit: ");
    check_error(collplan_table_build, OPTIONS("platform=p5"), "'output' is required");
    check_error(collplan_table_build, OPTIONS("platform=p5", "output=-"), "expected a file");
    assert_int_equal(collplan_plan(NULL, OPTIONS(P5EN), NULL, NULL, &error), COLLPLAN_BAD_INPUT);
}

static void warnings_reach_the_callback(void **state)
{
    (void)state;
    json_decref(
        rows_of(collplan_tactic_moe, OPTIONS("platform=p5", "model=DeepSeek-V3"), COLLPLAN_OK));
    assert_contains(warnings, "do not fit in memory");
    assert_contains(warnings, "so raise ep or tp\n");
}

static int stop_at_second(void *count, const collplan_field *fields, size_t field_count)
{
    assert_non_null(collplan_find(fields, field_count, "first_us"));
    assert_null(collplan_find(fields, field_count, "absent"));
    return ++*(int *)count == 2;
}

static void a_row_function_can_stop_the_call(void **state)
{
    int count = 0;

    (void)state;
    assert_int_equal(collplan_plan(context, OPTIONS(P5EN), stop_at_second, &count, &error),
                     COLLPLAN_STOPPED);
    assert_int_equal(count, 2);
}

static void check_prediction(const collplan_comm *comm, const char *algorithm, const char *protocol,
                             int channels, const char *flags)
{
    json_t *rows = run_json(
        test_format("predict -p p5en -n 16 --rules no-ll128 -c allreduce -s 4M %s", flags));
    const json_t *row = json_array_get(rows, 0);
    collplan_prediction p;

    assert_int_equal(
        collplan_comm_predict(comm, "all_reduce", 4 << 20, algorithm, protocol, channels, &p, NULL),
        COLLPLAN_OK);
    assert_string_equal(p.algorithm, text_of(row, "chosen_algorithm"));
    assert_string_equal(p.protocol, text_of(row, "chosen_protocol"));
    assert_string_equal(p.basis, text_of(row, "basis"));
    assert_true(p.channels == number_of(row, "chosen_channels"));
    assert_near(p.predicted_us, number_of(row, "predicted_us"), 0.001);
    assert_near(p.low_us, number_of(row, "low_us"), 0.001);
    assert_near(p.high_us, number_of(row, "high_us"), 0.001);
    json_decref(rows);
}

static void a_communicator_predicts_as_the_command_does(void **state)
{
    collplan_comm *comm = NULL;
    collplan_prediction p;

    (void)state;
    assert_int_equal(collplan_comm_open(context, OPTIONS(P5EN, "rules=no-ll128"), &comm, &error),
                     COLLPLAN_OK);
    check_prediction(comm, NULL, NULL, COLLPLAN_ANY_CHANNELS, "");
    check_prediction(comm, "nccl", NULL, 0, "--algorithm nccl --channels 0");
    check_prediction(comm, "Ring", "LL", 4, "--algorithm ring --protocol ll --channels 4");
    assert_int_equal(collplan_comm_predict(comm, "allgather", 8, "tree", NULL, 0, &p, &error),
                     COLLPLAN_BAD_INPUT);
    assert_contains(error.message, "tree does not implement allgather");
    assert_int_equal(collplan_comm_predict(comm, "allreduce", UINT64_MAX, NULL, NULL, 0, &p, NULL),
                     COLLPLAN_BAD_INPUT);
    collplan_comm_close(comm);
    assert_int_equal(collplan_comm_open(context, OPTIONS("platform=p5en"), &comm, &error),
                     COLLPLAN_BAD_INPUT);
    assert_null(comm);
}

static void the_callers_locale_changes_nothing(void **state)
{
    json_t *before = rows_of(collplan_plan, OPTIONS(P5EN, "min-size=1.5M"), COLLPLAN_OK);

    (void)state;
    test_use_foreign_locale();

    json_t *after = rows_of(collplan_plan, OPTIONS(P5EN, "MIN-SIZE=1.5M"), COLLPLAN_OK);
    assert_true(json_equal(before, after));
    json_decref(before);
    json_decref(after);
}

/* Between them the threads ask for more platforms than the cache holds. */
enum {
    THREADS = 4,
    VARIANTS = 80
};

typedef struct {
    const collplan_comm *comm;
    const char *const *sets;
    int first;
    double sums[VARIANTS];
} worker;

static int add_time(void *sum, const collplan_field *fields, size_t count)
{
    *(double *)sum += collplan_find(fields, count, "predicted_us")->number;
    return 0;
}

/* A failure leaves a sum that is not a number, since only the main thread may assert. */
static void *work(void *argument)
{
    worker *w = argument;

    for (int step = 0; step < VARIANTS; step++) {
        const int i = (w->first + step) % VARIANTS;
        collplan_prediction p = {0};
        const bool failed =
            collplan_predict(context, OPTIONS(P5EN, CALL, w->sets[i]), add_time, &w->sums[i],
                             NULL) ||
            collplan_tactic_allreduce(context, OPTIONS("platform=p5en", "tokens=8", w->sets[i]),
                                      add_time, &w->sums[i], NULL) ||
            (i % 16 == 0 &&
             collplan_tactic_moe(context,
                                 OPTIONS("platform=p5en", "model=Qwen3-30B-A3B", "tokens=8"),
                                 add_time, &w->sums[i], NULL)) ||
            collplan_comm_predict(w->comm, "allgather", 1000U * (unsigned)(i + 1), NULL, NULL, 0,
                                  &p, NULL);

        w->sums[i] += failed ? NAN : p.predicted_us;
    }
    return NULL;
}

static void threads_share_a_context_and_a_communicator(void **state)
{
    const char *sets[VARIANTS];
    pthread_t threads[THREADS];
    worker workers[THREADS];
    collplan_comm *comm = NULL;

    (void)state;
    for (int i = 0; i < VARIANTS; i++)
        sets[i] = test_format("set=network.bandwidth=%dGb/s", 100 + i);
    assert_int_equal(collplan_comm_open(context, OPTIONS(P5EN), &comm, &error), COLLPLAN_OK);
    for (int t = 0; t < THREADS; t++) {
        workers[t] = (worker){.comm = comm, .sets = sets, .first = t * VARIANTS / THREADS};
        require(pthread_create(&threads[t], NULL, work, &workers[t]) == 0);
    }
    for (int t = 0; t < THREADS; t++)
        require(pthread_join(threads[t], NULL) == 0);

    worker alone = {.comm = comm, .sets = sets};
    work(&alone);
    for (int t = 0; t < THREADS; t++)
        for (int i = 0; i < VARIANTS; i++)
            assert_near(workers[t].sums[i], alone.sums[i], 0);
    collplan_comm_close(comm);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_context, close_context)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(rows_are_those_of_the_commands),
        TEST(figures_name_the_callers_override),
        TEST(every_kind_of_batch_keeps_a_bad_row_in_its_place),
        TEST(a_table_is_the_commands_to_the_byte),
        TEST(errors_name_options_and_no_flags),
        TEST(warnings_reach_the_callback),
        TEST(a_row_function_can_stop_the_call),
        TEST(a_communicator_predicts_as_the_command_does),
        TEST(threads_share_a_context_and_a_communicator),
        TEST(the_callers_locale_changes_nothing), /* last, as the locale stays */
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
