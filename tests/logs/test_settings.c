/* The settings that a log states. */
#include "tests/logs/reading.h"

#define INFO "node-a:1:1 [0] NCCL INFO "

static const char *log_of(const char *before, const char *start, const char *inside)
{
    return test_format("%s%s%s%s" HEADER "%s" FOOTER, before, start, rank_list("a", 1), inside,
                       allreduce_row(1 << 20, 50, 8));
}

static void each_place_that_states_a_setting_is_read(void **state)
{
    (void)state;
    static const struct {
        const char *before, *inside, *settings;
    } cases[] = {
        {"", INFO "NCCL_MIN_CTAS set by environment to 8.\n", "NCCL_MIN_CTAS=8"},
        {"export NCCL_BUFFSIZE=65536; export NCCL_DEBUG=INFO\n", "", "NCCL_BUFFSIZE=65536"},
        {"NCCL_BUFFSIZE=65536\n", INFO "NCCL_BUFFSIZE set by environment to 131072.\n",
         "NCCL_BUFFSIZE=131072"},
        {"NCCL_BUFFSIZE=65536\nunset NCCL_BUFFSIZE\n# export NCCL_MIN_CTAS=8\n", "", ""},
        {"srun --export=ALL,NCCL_PROTO=LL,Simple,NCCL_MAX_CTAS=8,NCCL_CROSS_NIC=1 "
         "all_reduce_perf\n",
         "", "NCCL_PROTO=LL,Simple NCCL_MAX_CTAS=8 NCCL_CROSS_NIC=1"},
        {"NCCL_ALGO=Ring NCCL_IB_HCA=mlx5 TORCH_NCCL_HIGH_PRIORITY=1\n", "", ""},
        {"srun -G 8 ./all_reduce_perf -b 8 -R 2 | sort -g 3\n", "", "register=symmetric"},
        {"mpirun -x A ./all_reduce_perf --local_register=1 -z0\n", "", "register=local"},
        {"./all_reduce_perf -G20 -z 1\n", "", "graph=1 blocking=1"},
    };

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        const reading *r = read_log(log_of(cases[i].before, START, cases[i].inside));

        assert_string_equal(r->rows->settings, cases[i].settings);
    }
}

static void the_log_beats_the_option(void **state)
{
    (void)state;
    const char *start = "# nThread 1 nGpus 8 minBytes 8 agg iters: 1 validation: 1 graph: 0\n";
    const reading *r =
        read_with(log_of("NCCL_MAX_CTAS=8\n", start, ""),
                  (cp_log_options){.settings = "graph=1 NCCL_MAX_CTAS=4 register=local"});

    assert_string_equal(r->rows->settings, "NCCL_MAX_CTAS=8 gpus_per_thread=8 register=local");
}

static void json_has_variables_arguments_and_a_configuration(void **state)
{
    (void)state;
    const reading *r = read_log(
        "{\"args\":[\"all_reduce_perf\",\"-R\",\"2\"],\"env\":[\"NCCL_NVLS_ENABLE=0\",\"HOME=/\"],"
        "\"config\":{\"nthreads\":1,\"ngpus\":2,\"graph\":5,\"devices\":[{\"rank\":0,\"hostname\":"
        "\"a\"}]},"
        "\"results\":[{\"size\":1000000,\"count\":250000,\"type\":\"float\",\"redop\":\"sum\","
        "\"root\":-1,\"in_place\":{\"time\":50,\"alg_bw\":20,\"bus_bw\":20,\"nwrong\":0}}]}");

    assert_string_equal(r->rows->settings,
                        "NCCL_NVLS_ENABLE=0 gpus_per_thread=2 graph=1 register=symmetric");
}

static void what_cannot_be_kept_draws_a_warning(void **state)
{
    (void)state;
    const reading *r = read_log(log_of("\nNCCL_BUFFSIZE=$SIZE NCCL_MIN_CTAS=2\n", START, ""));
    const char *many = "";

    assert_string_equal(r->rows->settings, "NCCL_MIN_CTAS=2");
    assert_contains(r->warnings, "run.log:2: NCCL_BUFFSIZE: ");
    r = read_log(
        test_format("%s%s", log_of("NCCL_MIN_CTAS=2\n", START, ""), log_of("", START, "")));
    assert_string_equal(r->rows[1].settings, "");
    assert_contains(r->warnings, "the run before had NCCL_MIN_CTAS=2");
    for (int i = 0; i <= CP_MAX_LOGGED_SETTINGS; i++)
        many = test_format("%sNCCL_V%d=1\n", many, i);
    assert_contains(read_log(log_of(many, START, ""))->warnings, "leaving the rest out");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_place_that_states_a_setting_is_read),
        cmocka_unit_test(the_log_beats_the_option),
        cmocka_unit_test(json_has_variables_arguments_and_a_configuration),
        cmocka_unit_test(what_cannot_be_kept_draws_a_warning),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
