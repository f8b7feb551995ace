/* The plugin's choices, with NCCL's costs, against `predict` and against measurements. */
#include <math.h>
#include <string.h>

#include "model/candidate.h"
#include "tests/tuner/support/session.h"

#define NODE_COUNTS "1-3,7,16,29,64,512,2048"

typedef struct {
    cp_platform *platform;
    cp_tuning tuning;
} model;

static model load_model(const char *platform, const char *profile)
{
    model m;
    cp_error err;

    assert_ok(cp_platform_load(platform, NULL, 0, cp_model_schema(), &m.platform, &err), &err);
    assert_ok(cp_tuning_init(m.platform, profile, NULL, &m.tuning, &err), &err);
    return m;
}

static double loss_of(const cp_comm *comm, const cp_plugin_call *call, cp_candidate pick)
{
    cp_query query = cp_query_best(call->collective, call->bytes);
    cp_prediction best;
    cp_prediction got;
    cp_error err;

    assert_ok(cp_predict(comm, &query, &best, &err), &err);
    assert_ok(cp_pick_outcome(comm, call->collective, call->bytes, pick, &got, &err), &err);
    return got.cost.us / best.cost.us - 1;
}

/* Returns how many of its picks were not NCCL's. */
static int compare_modes(const model *m, const char *const tables[2], int nodes, test_rng *rng)
{
    int most = cp_most_per_node(m->platform);
    int per_node = test_random(rng) % 3 ? test_random_int(rng, nodes == 1 ? 2 : 1, 8) : most;
    int api = test_random_int(rng, 3, CP_ABI_NEWEST);
    int overrides = 0;
    cp_tuner_comm assumed;
    cp_error err;

    assert_ok(cp_tuner_comm_init(&m->tuning, nodes, per_node, &assumed, &err), &err);
    configure_tuner(NULL, m->platform->name);
    session by_model = open_session(api, nodes, per_node);
    configure_tuner(tables[0], NULL);
    session by_table = open_session(api, nodes, per_node);
    configure_tuner(tables[1], NULL);
    session marginless = open_session(api, nodes, per_node);

    for (int i = 0; i < 200; i++) {
        uint64_t power = UINT64_C(1) << (unsigned)test_random_int(rng, 3, 34);
        cp_plugin_call call = cp_plugin_call_for(&assumed.comm, (cp_collective)(i % 5), power);
        cp_candidate pick = session_pick(&by_table, call);
        cp_candidate boldest = session_pick(&marginless, call);

        /* Without a margin it is predict, except that a small group must also gain alone. */
        double loss = loss_of(&assumed.comm, &call, boldest);

        assert_true(loss >= -1e-6 && (loss <= 0.01 || assumed.comm.topology.shape.groups > 1));
        assert_true(cp_same_candidate(pick, session_pick(&by_model, call)));
        overrides += !cp_same_candidate(boldest, cp_plugin_call_pick(&call));

        call = cp_plugin_call_for(&assumed.comm, call.collective, power + test_random(rng) % power);
        assert_true(
            cp_same_candidate(session_pick(&by_table, call), session_pick(&by_model, call)));
    }
    close_session(&marginless);
    close_session(&by_table);
    close_session(&by_model);
    return overrides;
}

static void region_mode_model_mode_and_predict_agree(void **state)
{
    static const char *const platforms[] = {"p5en", "p4d", "dgx-b200", "gb200-nvl72"};
    static const int node_counts[] = {1, 2, 3, 7, 16, 29, 64, 512, 2048};
    test_rng rng = {5};

    (void)state;
    for (size_t p = 0; p < CP_COUNT(platforms); p++) {
        model m = load_model(platforms[p], NULL);
        const char *arguments = test_format("-p %s -n " NODE_COUNTS, platforms[p]);
        const char *const tables[] = {table_built("a", arguments),
                                      table_built("b", test_format("%s --margin 0", arguments))};
        int overrides = 0;

        for (size_t i = 0; i < 2 * CP_COUNT(node_counts); i++)
            overrides += compare_modes(&m, tables, node_counts[i / 2], &rng);
        assert_true(overrides > 0);
        cp_platform_free(m.platform);
    }
}

/* Whether every pair that was run at this size or above, on these nodes, was run at this size. */
static bool is_whole_case(const cp_measurement_set *set, const cp_measurement *at)
{
    unsigned here = 0;
    unsigned above = 0;

    for (const cp_measurement *row = set->rows; row < set->rows + set->count; row++) {
        cp_query query = cp_query_best(row->collective, row->bytes);
        cp_error err;

        if (row->nodes != at->nodes || row->bytes < at->bytes)
            continue;
        assert_ok(cp_query_choose(row->algorithm, row->protocol, CP_PICK_BEST, &query, &err), &err);
        *(row->bytes == at->bytes ? &here : &above) |=
            CP_BIT(query.algorithm->nccl * CP_PROTOCOL_COUNT + (int)query.protocol);
    }
    return (above & ~here) == 0;
}

/* Not a number unless at is the first row of its case. A pick that was not run counts as the
 * slowest that was. */
static double regret_of(const cp_measurement_set *set, const cp_measurement *at, cp_candidate pick)
{
    double best = INFINITY;
    double slowest = 0;
    double picked = 0;

    for (const cp_measurement *row = set->rows; row < set->rows + set->count; row++) {
        if (row->nodes != at->nodes || row->bytes != at->bytes)
            continue;
        if (row < at)
            return NAN;
        best = fmin(best, row->time_us);
        slowest = fmax(slowest, row->time_us);
        if (strcmp(row->algorithm, pick.algorithm->name) == 0 &&
            strcmp(row->protocol, cp_protocol_name(pick.protocol)) == 0)
            picked = row->time_us;
    }
    return is_whole_case(set, at) ? (picked > 0 ? picked : slowest) / best - 1 : NAN;
}

/* In percent. NCCL's costs are those of the release that the profile names. */
static double mean_regret(const cp_measurement_set *set, const char *profile, const char *options)
{
    static const int node_counts[] = {2, 4, 8, 16, 64};
    model m = load_model("p5en", profile);
    double total = 0;
    int cases = 0;

    configure_tuner(table_built("t", test_format("-p p5en -n 2,4,8,16,64 --profile %s%s",
                                                 m.tuning.profile->name, options)),
                    NULL);
    for (size_t n = 0; n < CP_COUNT(node_counts); n++) {
        session s = open_session(0, node_counts[n], 8);
        cp_tuner_comm assumed;
        cp_error err;

        assert_ok(cp_tuner_comm_init(&m.tuning, node_counts[n], 8, &assumed, &err), &err);
        for (const cp_measurement *row = set->rows; row < set->rows + set->count; row++) {
            if (row->nodes != node_counts[n])
                continue;
            double regret = regret_of(
                set, row,
                session_pick(&s, cp_plugin_call_for(&assumed.comm, CP_ALLREDUCE, row->bytes)));

            total += isnan(regret) ? 0 : regret;
            cases += !isnan(regret);
        }
        close_session(&s);
    }
    assert_true(cases >= 300);
    print_message("profile %s%.16s: regret %.2f%% over %d cases\n", m.tuning.profile->name, options,
                  100 * total / cases, cases);
    cp_platform_free(m.platform);
    return 100 * total / cases;
}

static void the_p5en_table_loses_no_more_than_aws_tuner(void **state)
{
    const char *path = test_shared_path("measurements/p5en-forced.csv");
    cp_measurement_set set = {0};
    cp_error err;

    (void)state;
    assert_ok(cp_measurement_load(path, &set, &err), &err);
    double usual = mean_regret(&set, "2025", "");

    assert_true(usual <= 0.64);
    assert_true(mean_regret(&set, "2025", test_format(" --measurements %s", path)) < usual);
    /* These have no target; docs/accuracy.md quotes them. */
    (void)mean_regret(&set, "2025", " --margin 0");
    (void)mean_regret(&set, "2025", " --margin 5%");
    (void)mean_regret(&set, "2025", " --baseline nccl");
    (void)mean_regret(&set, "2025", " --baseline nccl --margin 10000%");
    (void)mean_regret(&set, NULL, "");
    cp_measurement_set_free(&set);
}

static void the_hosts_locale_changes_no_choice(void **state)
{
    const char *table = table_built("locale.table", "-p p5en -n 4");
    model m = load_model("p5en", NULL);
    session sessions[4];
    cp_tuner_comm assumed;
    cp_error err;

    (void)state;
    assert_ok(cp_tuner_comm_init(&m.tuning, 4, 8, &assumed, &err), &err);
    for (size_t i = 0; i < CP_COUNT(sessions); i++) {
        if (i == 2)
            test_use_foreign_locale();
        configure_tuner(i % 2 ? table : NULL, i % 2 ? NULL : "p5en");
        sessions[i] = open_session(0, 4, 8);
    }
    for (uint64_t bytes = 8; bytes < CP_GIB; bytes += bytes / 4) {
        cp_plugin_call call = cp_plugin_call_for(&assumed.comm, CP_ALLREDUCE, bytes);

        for (size_t i = 0; i < 2; i++)
            assert_true(cp_same_candidate(session_pick(&sessions[i], call),
                                          session_pick(&sessions[i + 2], call)));
    }
    for (size_t i = 0; i < CP_COUNT(sessions); i++)
        close_session(&sessions[i]);
    cp_platform_free(m.platform);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(region_mode_model_mode_and_predict_agree),
        cmocka_unit_test(the_p5en_table_loses_no_more_than_aws_tuner),
        cmocka_unit_test(the_hosts_locale_changes_no_choice),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
