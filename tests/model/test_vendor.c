/* Vendors' tuners. Expected picks come from aws-ofi-nccl's own code, run on a CPU. */
#include <string.h>

#include "base/csv.h"
#include "model/candidate.h"
#include "model/nccl/vendor.h"
#include "tests/model/cluster.h"

static const char *name_of(cp_vendor_decision decision)
{
    if (decision.verdict != CP_VENDOR_PICKS)
        return decision.verdict == CP_VENDOR_DEFERS ? "nccl" : "unpublished";
    return test_format("%s %d", cp_pair_name(decision.candidate).text, decision.candidate.channels);
}

static const char *decided(cp_comm comm, cp_collective collective, uint64_t bytes)
{
    return name_of(cp_vendor_decide(&comm, collective, bytes, CP_ALL_PROTOCOLS));
}

static cp_candidate chosen(cp_comm comm, cp_collective collective, uint64_t bytes, const char *how)
{
    cp_query query = query_for(collective, bytes, how, "");

    query.channels = CP_CHANNELS_LIBRARY;
    return answer(comm, query).candidate;
}

static void edges_between_corners_are_right_to_the_byte(void **state)
{
    static const struct {
        const char *platform, *version;
        int nodes, ranks;
        cp_collective collective;
        uint64_t last;
        const char *before, *after;
    } cases[] = {
        {"p5en", "1.21.1", 5, 40, CP_ALLREDUCE, 36099555, "tree/ll128 0", "ring/ll128 0"},
        {"p5en", "1.21.1", 300, 2400, CP_ALLGATHER, 55525293, "ring/ll 0", "ring/ll128 0"},
        {"p5en", "1.21.1", 7, 7, CP_REDUCESCATTER, 3670016, "pat/simple 0", "ring/ll128 0"},
        {"p5en", "1.16.3", 12, 96, CP_ALLREDUCE, 112047835, "tree/ll128 0", "ring/ll128 0"},
        {"p5", "1.21.1", 12, 24, CP_ALLREDUCE, 3886898, "tree/ll128 0", "ring/ll128 0"},
        {"p5e", "1.21.1", 20, 20, CP_ALLGATHER, 52803158, "nccl", "ring/simple 0"},
        {"p6-b200", "1.21.1", 6, 6, CP_ALLGATHER, 393216, "pat/simple 1", "pat/simple 2"},
        {"p6-b200", "1.21.1", 6, 48, CP_ALLREDUCE, 4607999, "tree/ll128 32", "tree/ll128 16"},
        {"p6-b300", "1.21.1", 9, 72, CP_BROADCAST, 1, "nccl", "nccl"},
    };
    cp_error err;

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_comm comm = comm_on(LOAD(cases[i].platform), cases[i].nodes, cases[i].ranks);

        assert_ok(cp_platform_tuner(comm.platform, cases[i].version, &comm.vendor_tuner, &err),
                  &err);
        assert_string_equal(decided(comm, cases[i].collective, cases[i].last), cases[i].before);
        assert_string_equal(decided(comm, cases[i].collective, cases[i].last + 1), cases[i].after);
    }
}

static void a_decision_holds_as_far_as_it_says(void **state)
{
    static const char *const platforms[] = {"p5", "p5en", "p6-b200", "p6-b300"};
    static const cp_collective collectives[] = {CP_ALLREDUCE, CP_ALLGATHER, CP_REDUCESCATTER};
    test_rng rng = {7};

    (void)state;
    for (size_t p = 0; p < CP_COUNT(platforms); p++) {
        cp_platform *platform = LOAD(platforms[p]);

        for (int i = 0; i < 60; i++) {
            int nodes = test_random_int(&rng, 3, i % 2 ? 40 : 2000);
            cp_comm comm = comm_on(platform, nodes, nodes << test_random_int(&rng, 0, 3));
            cp_collective collective = collectives[i % 3];

            for (uint64_t first = 1, last = 0; first < CP_TIB; first = last + 1) {
                cp_vendor_decision d = cp_vendor_decide(&comm, collective, first, CP_ALL_PROTOCOLS);

                last = d.until < CP_TIB ? d.until : CP_TIB;
                require(last >= first);
                assert_string_equal(decided(comm, collective, last), name_of(d));
                assert_string_equal(
                    decided(comm, collective, first + test_random(&rng) % (last - first + 1)),
                    name_of(d));
            }
        }
    }
}

static void a_profile_names_the_version(void **state)
{
    cp_platform *p5en = LOAD("p5en");
    cp_profile profile = p5en->profiles[p5en->default_profile];
    const cp_shape shape = {16, 128, 1};
    cp_comm comm = comm_on(p5en, 16, 128);
    cp_error err;

    (void)state;
    assert_string_equal(comm.vendor_tuner->name, "aws-ofi-nccl-1.21.1");
    assert_string_equal(decided(comm, CP_ALLREDUCE, 256 * CP_MIB), "nvls_tree/simple 0");
    memcpy(profile.vendor_tuner, "1.16.3", sizeof "1.16.3");
    assert_ok(cp_comm_init(p5en, &profile, shape, NULL, &comm, &err), &err);
    assert_string_equal(decided(comm, CP_ALLREDUCE, 256 * CP_MIB), "ring/ll128 0");
    memcpy(profile.vendor_tuner, "9.9", sizeof "9.9");
    assert_int_equal(cp_comm_init(p5en, &profile, shape, NULL, &comm, &err), CP_ERR_INPUT);
    assert_contains(err.message, "aws-ofi-nccl-1.21.1, aws-ofi-nccl-1.16.3");
}

static void a_platforms_keys_mean_what_they_say(void **state)
{
    static const struct {
        const char *change;
        int nodes, ranks;
        const char *decision, *like;
    } cases[] = {
        {"vendor_tuner.min_nodes=3", 2, 16, "nccl", "nccl"},
        {"vendor_tuner.min_nodes=3", 16, 32, "nccl", "nccl"},
        {"vendor_tuner=none", 16, 128, "nccl", "nccl"},
        {"vendor_tuner.min_nodes=17", 16, 128, "nccl", "nccl"},
        {"vendor_tuner.allreduce=1", 16, 128, "nccl", "nccl"},
        {"vendor_tuner.min_nodes=2", 2, 16, "unpublished", "best"},
        {"vendor_tuner.allreduce=2", 16, 32, "unpublished", "best"},
        {"vendor_tuner.name=another", 16, 128, "unpublished", "best"},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_comm comm = comm_on(LOAD("p5en", cases[i].change), cases[i].nodes, cases[i].ranks);

        for (uint64_t bytes = 1024; bytes < CP_TIB; bytes *= 2) {
            assert_string_equal(decided(comm, CP_ALLREDUCE, bytes), cases[i].decision);
            assert_true(cp_same_candidate(chosen(comm, CP_ALLREDUCE, bytes, "default"),
                                          chosen(comm, CP_ALLREDUCE, bytes, cases[i].like)));
        }
    }
}

static void rules_are_inherited_and_can_be_changed_without_borrowing(void **state)
{
    const char *const other[] = {"vendor_tuner.rules=p5"};
    const char *const unknown[] = {"vendor_tuner.rules=p9"};
    cp_platform *mine = LOAD(test_write_file("mine.yaml", "extends: p5en\n"));
    cp_platform *variant = NULL;
    cp_error err;

    (void)state;
    assert_string_equal(decided(comm_on(mine, 16, 128), CP_ALLREDUCE, 1024), "tree/ll 0");
    assert_ok(cp_platform_vary(mine, (cp_overrides){other, 1, "set"}, &variant, &err), &err);
    assert_string_equal(decided(comm_on(variant, 16, 128), CP_ALLREDUCE, 1024), "tree/ll128 0");
    assert_false(variant->profiles[variant->default_profile].borrowed);
    cp_platform_free(variant);
    assert_int_equal(cp_platform_vary(mine, (cp_overrides){unknown, 1, "set"}, &variant, &err),
                     CP_ERR_INPUT);
    assert_contains(err.message,
                    "vendor_tuner.rules: collplan has no rules of aws-ofi-nccl for 'p9'");
}

static void a_tuner_passes_over_disabled_pairs_and_only_lowers_channels(void **state)
{
    cp_comm comm = comm_on(LOAD("p5en", "scale_up.reduces=false"), 16, 128);

    (void)state;
    assert_string_equal(decided(comm, CP_ALLREDUCE, 256 * CP_MIB), "nccl");
    assert_string_equal(name_of(cp_vendor_decide(&comm, CP_ALLREDUCE, 1024, CP_BIT(CP_SIMPLE))),
                        "nccl");

    cp_platform *b200 = LOAD("p6-b200");

    assert_int_equal(chosen(comm_on(b200, 6, 6), CP_ALLGATHER, 393217, "default").channels, 2);
    /* The tuner asks for 32, and the communicator has two channels for each of 8 NICs. */
    assert_int_equal(chosen(comm_on(b200, 6, 48), CP_ALLREDUCE, 4 * CP_MIB, "default").channels,
                     16);
}

static int64_t whole(cp_csv *csv, const char *column)
{
    double value = 0;
    cp_error err;

    assert_ok(cp_parse_number(cp_csv_cell(csv, cp_csv_find(csv, column)), &value, &err), &err);
    return (int64_t)value;
}

static void every_recorded_pick_of_aws_agrees(void **state)
{
    const char *path = test_shared_path("peers/aws-tuner-1.21.1-choices.csv");
    static const char *const columns[] = {"platform", "collective", "algorithm", "protocol",
                                          "decided_by"};
    const char *cells[CP_COUNT(columns)];
    cp_platform *platform = LOAD("p5");
    cp_collective collective = CP_ALLREDUCE;
    cp_csv *csv = NULL;
    int rows = 0;
    cp_error err;

    (void)state;
    assert_ok(cp_csv_open(path, columns, CP_COUNT(columns), &csv, &err), &err);
    for (; cp_csv_next(csv, &err) == CP_ROW_OK; rows++) {
        for (size_t i = 0; i < CP_COUNT(columns); i++)
            cells[i] = cp_csv_cell(csv, cp_csv_find(csv, columns[i]));
        if (strcmp(platform->name, cells[0]) != 0)
            platform = LOAD(cells[0]);
        assert_ok(cp_parse_collective(cells[1], &collective, &err), &err);

        cp_comm comm = comm_on(platform, (int)whole(csv, "nodes"), (int)whole(csv, "ranks"));
        uint64_t bytes = (uint64_t)whole(csv, "bytes");
        cp_vendor_decision decision = cp_vendor_decide(&comm, collective, bytes, CP_ALL_PROTOCOLS);
        cp_candidate pick = chosen(comm, collective, bytes, "default");

        assert_string_equal(pick.algorithm->name, cells[2]);
        assert_string_equal(cp_protocol_name(pick.protocol), cells[3]);
        assert_string_equal(decision.verdict == CP_VENDOR_PICKS ? "aws" : "nccl", cells[4]);
        if (decision.candidate.channels > 0)
            assert_int_equal(decision.candidate.channels, whole(csv, "channels"));
    }
    cp_csv_close(csv);
    assert_int_equal(rows, 9000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edges_between_corners_are_right_to_the_byte),
        cmocka_unit_test(a_decision_holds_as_far_as_it_says),
        cmocka_unit_test(a_profile_names_the_version),
        cmocka_unit_test(a_platforms_keys_mean_what_they_say),
        cmocka_unit_test(rules_are_inherited_and_can_be_changed_without_borrowing),
        cmocka_unit_test(a_tuner_passes_over_disabled_pairs_and_only_lowers_channels),
        cmocka_unit_test(every_recorded_pick_of_aws_agrees),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
