/* What a run's settings make of a communicator. The expected values follow NCCL 2.30.7's
 * graph/connect.cc, graph/paths.cc, transport/nvls.cc and init.cc. Out of the box, 16 nodes of p5en
 * have 16 channels of each kind. */
#include "base/units.h"
#include "model/row.h"
#include "tests/support/support.h"

static cp_platform *platform;

static cp_question asked(int nodes, int channels, const char *settings)
{
    const cp_measurement row = {.nodes = nodes,
                                .ranks = 8 * nodes,
                                .groups = 1,
                                .channels = channels,
                                .bytes = CP_GIB,
                                .library = "nccl-2.30.7",
                                .profile = "",
                                .settings = settings};
    cp_question question;
    cp_error err;

    if (!platform)
        assert_ok(cp_platform_open("p5en", (cp_overrides){0}, cp_model_schema(), &platform, &err),
                  &err);
    assert_ok(cp_row_resolve(&(cp_row_context){.platform = platform, .unnamed = CP_PICK_NCCL}, &row,
                             &question, &err),
              &err);
    return question;
}

static void channels_follow_nccls_order_of_limits(void **state)
{
    (void)state;
    static const struct {
        const char *settings;
        int channels, nvls, p2p, per_peer;
    } cases[] = {
        {"", 16, 16, 16, 1},
        {"NCCL_MAX_NCHANNELS=6", 6, 16, 8, 1},
        {"NCCL_MAX_NCHANNELS=32", 16, 16, 16, 1},
        {"NCCL_MIN_NCHANNELS=32", 32, 16, 32, 2},
        {"NCCL_MIN_NCHANNELS=112", 64, 16, 64, 4},
        {"NCCL_MIN_NCHANNELS=8 NCCL_MAX_NCHANNELS=4", 8, 16, 8, 1},
        {"NCCL_MAX_NCHANNELS=8 NCCL_MAX_NRINGS=2", 8, 16, 8, 1},
        {"NCCL_MIN_CTAS=8 NCCL_MAX_CTAS=4", 4, 4, 4, 1},
        {"NCCL_MIN_CTAS=24", 24, 24, 32, 2},
        {"NCCL_NVLS_NCHANNELS=32 NCCL_MAX_CTAS=20", 16, 20, 16, 1},
        {"NCCL_NVLS_ENABLE=0 NCCL_MIN_CTAS=16", 16, 0, 16, 1},
        {"NCCL_NCHANNELS_PER_NET_PEER=3", 16, 16, 16, 4},
        {"NCCL_NCHANNELS_PER_NET_PEER=8 NCCL_MAX_P2P_NCHANNELS=2", 16, 16, 2, 2},
        {"NCCL_MIN_P2P_NCHANNELS=64", 16, 16, 64, 4},
    };

    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        const cp_nccl_setup nccl = asked(16, 0, cases[i].settings).comm.nccl;

        assert_int_equal(nccl.channels, cases[i].channels);
        assert_int_equal(nccl.nvls_channels, cases[i].nvls);
        assert_int_equal(nccl.p2p_channels, cases[i].p2p);
        assert_int_equal(nccl.p2p_peer_channels, cases[i].per_peer);
    }
}

static void a_sends_chunk_fits_one_slot_of_the_buffer(void **state)
{
    (void)state;
    const char *both = "NCCL_P2P_NET_CHUNKSIZE=64K NCCL_P2P_NVL_CHUNKSIZE=256K";

    assert_int_equal(asked(2, 0, both).comm.nccl.p2p_chunk, 65536);
    assert_int_equal(asked(1, 0, both).comm.nccl.p2p_chunk, 262144);
    assert_int_equal(asked(2, 0, "NCCL_BUFFSIZE=1M").comm.nccl.p2p_chunk, 131072);
}

static bool differs(const char *settings)
{
    const cp_question question = asked(16, 0, settings);

    return cp_comm_settings_differ(&question.comm);
}

static void what_the_plugin_sets_anyway_is_no_change(void **state)
{
    (void)state;
    assert_false(differs("NCCL_BUFFSIZE=8388608 NCCL_P2P_NET_CHUNKSIZE=524288 NCCL_NVLS_ENABLE=1 "
                         "NCCL_NVLS_CHUNKSIZE=524288 NCCL_MAX_NCHANNELS=32 NCCL_DEBUG=INFO"));
    assert_true(differs("NCCL_BUFFSIZE=4194304"));
    assert_true(differs("NCCL_NVLS_ENABLE=0"));
    assert_true(differs("NCCL_PROTO=^LL"));
    assert_true(differs("NCCL_NTHREADS=64"));
    assert_true(differs("graph=1"));
}

static cp_prediction predicted(int channels, const char *settings)
{
    const cp_question question = asked(1, channels, settings);
    cp_prediction prediction;
    cp_error err;

    assert_ok(cp_predict(&question.comm, &question.query, &prediction, &err), &err);
    return prediction;
}

static void nccl_picks_among_what_is_left(void **state)
{
    (void)state;
    assert_string_equal(predicted(0, "").candidate.algorithm->name, "nvls");
    assert_string_equal(predicted(0, "NCCL_NVLS_ENABLE=0").candidate.algorithm->name, "ring");
    assert_string_equal(predicted(0, "NCCL_ALGO=^NVLS,Ring").candidate.algorithm->name, "tree");
    assert_int_equal(predicted(0, "NCCL_PROTO=^Simple").candidate.protocol, CP_LL128);
    /* An imported row has the limit twice, and NVLS obeys neither. */
    assert_int_equal(predicted(4, "NCCL_MAX_NCHANNELS=4").candidate.channels, 16);
    assert_int_not_equal(predicted(0, "NCCL_BUFFSIZE=1M graph=1").basis, CP_BASIS_DATASHEET);
}

static void a_resized_job_keeps_its_settings(void **state)
{
    (void)state;
    const cp_question question = asked(16, 0, "NCCL_MAX_CTAS=4 graph=1");
    cp_comm resized;

    assert_true(cp_comm_resize(&question.comm, 2, &resized));
    assert_true(resized.settings.graph);
    assert_int_equal(resized.nccl.channels, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(channels_follow_nccls_order_of_limits),
        cmocka_unit_test(a_sends_chunk_fits_one_slot_of_the_buffer),
        cmocka_unit_test(what_the_plugin_sets_anyway_is_no_change),
        cmocka_unit_test(nccl_picks_among_what_is_left),
        cmocka_unit_test(a_resized_job_keeps_its_settings),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);

    cp_platform_free(platform);
    return failed;
}
