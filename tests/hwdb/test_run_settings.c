/* Reading and writing the settings of a run. */
#include "hwdb/run_settings.h"
#include "tests/support/support.h"

static const char *merged(const char *defaults, const char *text)
{
    cp_run_settings_text made;
    cp_error err;

    assert_ok(cp_run_settings_merge(defaults, text, &made, &err), &err);
    return test_format("%s", made.text);
}

static cp_run_settings parsed(const char *text)
{
    cp_run_settings settings = {0};
    cp_error err;

    assert_ok(cp_run_settings_parse(text, &settings, &err), &err);
    return settings;
}

static void equal_settings_are_equal_text(void **state)
{
    (void)state;
    static const char *const spellings[] = {
        "NCCL_BUFFSIZE=1048576 graph=1 register=symmetric NCCL_A=x NCCL_B=y",
        "  NCCL_B=y register=2\tgraph=20 NCCL_A=x nccl_buffsize=1M gpus_per_thread=1 ",
        "graph=true\xc2\xa0NCCL_BUFFSIZE=0x100000 NCCL_A=x NCCL_B=y NCCL_A=x Register=Symmetric"};

    for (size_t i = 0; i < CP_COUNT(spellings); i++)
        assert_string_equal(merged(NULL, spellings[i]), spellings[0]);
    assert_string_equal(merged(NULL, "graph=0 register=none gpus_per_thread=1"), "");
    assert_string_equal(
        merged("graph=1 NCCL_MAX_CTAS=8 NCCL_BUFFSIZE=64K", "graph=0 NCCL_MAX_CTAS=4"),
        "NCCL_BUFFSIZE=65536 NCCL_MAX_CTAS=4");
}

static void bad_values_name_their_key(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"NCCL_BUFFSIZE=big", "NCCL_BUFFSIZE: "},
        {"NCCL_BUFFSIZE=8", "4096 bytes to 1 GiB"},
        {"NCCL_MAX_NCHANNELS=0", "NCCL_MAX_NCHANNELS: "},
        {"NCCL_MIN_CTAS=-1", "NCCL_MIN_CTAS: "},
        {"register=global", "symmetric"},
        {"graph=1,register=local", "graph: "},
        {"graph", "KEY=VALUE"},
        {"graph = 1", "KEY=VALUE"},
        {"NCCL_MAX_CTAS=4 NCCL_MAX_CTAS=8", "both '4' and '8'"},
        {"NCCL_ALGO=Rign", "ring"},
        {"NCCL_PROTO=^LL,LL128,Simple", "nothing to run"},
    };

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_run_settings settings = {0};
        cp_error err;

        assert_int_equal(cp_run_settings_parse(cases[i][0], &settings, &err), CP_ERR_INPUT);
        assert_contains(err.message, cases[i][1]);
    }
}

/* NCCL numbers tree 0, ring 1 and NVLS 4 of seven algorithms, and LL 0. */
static void lists_of_choices_are_read_for_each_collective(void **state)
{
    (void)state;
    const cp_run_settings settings = parsed("NCCL_ALGO=^NVLS;allreduce:Tree,Ring NCCL_PROTO=^LL");

    assert_int_equal(settings.algorithms_off[CP_ALLREDUCE], 0x7c);
    assert_int_equal(settings.algorithms_off[CP_ALLGATHER], 0x10);
    assert_int_equal(settings.protocols_off[CP_BROADCAST], 1);
    assert_int_equal(settings.protocols_off[CP_SENDRECV], 0);
    assert_int_equal(parsed("NCCL_ALGO=Tree").algorithms_off[CP_ALLGATHER], 0);
}

static void only_keys_that_may_matter_draw_a_note(void **state)
{
    (void)state;
    cp_run_settings settings =
        parsed("NCCL_DEBUG=INFO NCCL_P2P_DISABLE=0 NCCL_IB_HCA=mlx5 graph=1");

    assert_string_equal(cp_run_settings_note(&settings).text, "");
    settings = parsed("NCCL_P2P_DISABLE=1 NCCL_NTHREADS=64");
    assert_contains(cp_run_settings_note(&settings).text, "NCCL_NTHREADS, NCCL_P2P_DISABLE is not");
    settings = parsed("NCCL_BUFSIZE=1048576");
    assert_contains(cp_run_settings_note(&settings).text, "did you mean NCCL_BUFFSIZE?");
    assert_int_equal(settings.buffer_size, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_settings_are_equal_text),
        cmocka_unit_test(bad_values_name_their_key),
        cmocka_unit_test(lists_of_choices_are_read_for_each_collective),
        cmocka_unit_test(only_keys_that_may_matter_draw_a_note),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
