/* What counts as evidence for an override, and how large a predicted gain must be. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/candidate.h"
#include "model/row.h"
#include "model/score/score.h"
#include "policy/table/build/evidence.h"
#include "policy/table/words.h"
#include "tests/cli/support/program.h"
#include "tests/support/measurements.h"
#include "tests/table/support/built.h"

#define BOX "      - {collective: allreduce, nodes: 70..75, ranks_per_node: 2..8, "
#define SIZES "bytes: 16 MiB..32 MiB}\n"

static cp_error err;

/* The baseline runs 16 to 32 MiB on one channel of ring/ll, which the tree beats many times over.
 */
static void open_with_coverage(const char *ring, const char *tree, built *b)
{
    const char *rows = "platform,nodes,ranks,collective,bytes,algorithm,protocol,channels\n";

    for (int per_node = 1; per_node <= 8; per_node++)
        for (int i = 0; i < 4; i++)
            rows = test_format("%smine,%d,%d,allreduce,%s,ring,ll,1\n", rows, 60 + i % 2 * 30,
                               (60 + i % 2 * 30) * per_node, i < 2 ? "8M" : "64M");
    const char *platform = test_write_file(
        "mine.yaml",
        test_format("format: 1\nname: mine\nextends: p5en\nprofiles:\n  own:\n    rows: 50\n"
                    "    tie_margin: 3%%\n    coverage:\n" BOX
                    "algorithm: ring, protocol: ll, channels: 1..32, %s" BOX
                    "algorithm: tree, protocol: simple, %s",
                    ring, tree));

    open_built(platform, test_format("--baseline %s", test_write_file("d.csv", rows)), b);
}

static bool overrides(const built *b, int nodes, int per_node, uint64_t bytes)
{
    cp_region region = region_in(&b->table, CP_ALLREDUCE, nodes, per_node, bytes);

    return !region.baseline && strcmp(cp_pick_name(region.picks[0]).text, "tree/simple") == 0;
}

static void an_override_keeps_to_the_runs_of_both_picks(void **state)
{
    built b;

    (void)state;
    open_with_coverage("bytes: 1 MiB..32 MiB}\n", "bytes: 16 MiB..1 GiB}\n", &b);
    assert_string_equal(cp_table_noted(&b.table, "margin", 0), "6%");
    for (int nodes = 60; nodes <= 90; nodes++)
        for (int per_node = 1; per_node <= 8; per_node++)
            assert_int_equal(overrides(&b, nodes, per_node, 20 * CP_MIB),
                             nodes >= 70 && nodes <= 75 && (per_node == 2 || per_node == 8));
    assert_false(overrides(&b, 70, 8, 16 * CP_MIB - 1));
    assert_true(overrides(&b, 70, 8, 16 * CP_MIB));
    assert_true(overrides(&b, 70, 8, 32 * CP_MIB));
    assert_false(overrides(&b, 70, 8, 32 * CP_MIB + 1));
    assert_string_equal(
        cp_pick_name(region_in(&b.table, CP_ALLREDUCE, 70, 8, 20 * CP_MIB).picks[1]).text,
        "ring/ll:1");
    close_built(&b);
}

static void a_challenger_needs_runs_that_forced_it(void **state)
{
    built b;

    (void)state;
    open_with_coverage(SIZES, "unforced: true, " SIZES, &b);
    assert_false(overrides(&b, 70, 8, 20 * CP_MIB));
    close_built(&b);
    open_with_coverage("unforced: true, " SIZES, SIZES, &b);
    assert_true(overrides(&b, 70, 8, 20 * CP_MIB));
    close_built(&b);
}

/* Two trays of one rack were run, and to NCCL those are one node. */
static void runs_in_one_rack_say_nothing_of_two(void **state)
{
    cp_tuner_comm assumed;
    cp_evidence evidence;
    built b;

    (void)state;
    open_built("gb200-nvl72", "-n 1", &b);
    for (int racks = 1; racks <= 2; racks++) {
        assert_ok(cp_tuner_comm_init(&b.tuning, racks, 8 / racks, &assumed, &err), &err);
        assert_int_equal(assumed.comm.topology.shape.nodes, 2);
        cp_evidence_find(b.platform, &assumed.comm, CP_ALLREDUCE, &evidence);
        assert_int_equal(evidence.count > 0, racks == 1);
    }
    close_built(&b);
}

static size_t count_overrides(const cp_table *table)
{
    size_t count = 0;

    for (size_t i = 0; i < table->region_count; i++)
        count += !table->regions[i].baseline;
    return count;
}

static void published_runs_say_nothing_of_a_setting_that_is_not_modelled(void **state)
{
    static const char *const settings[] = {"NCCL_DEBUG=INFO", "NCCL_COLLNET_ENABLE=1"};
    built b;

    (void)state;
    for (size_t i = 0; i < CP_COUNT(settings); i++) {
        open_built("p5en", test_format("--baseline nccl --settings %s", settings[i]), &b);
        assert_int_equal(count_overrides(&b.table) > 0, i == 0);
        close_built(&b);
    }
}

static void calibration_records_which_runs_were_unforced(void **state)
{
    const char *rows = "platform,nodes,ranks,collective,algorithm,protocol,bytes,time_us\n";
    const char *path = test_scratch_path("fitted.yaml");

    (void)state;
    for (int size = 1; size <= 12; size++)
        rows = test_format(
            "%sp4d,2,16,broadcast,default,,%dG,%d\np4d,2,16,reduce,ring,simple,%dG,%d\n", rows,
            size, 25000 * size, size, 25000 * size);
    rows = test_format("%sp4d,4,32,reduce,default,,1G,25000\n", rows);
    assert_int_equal(
        run(test_format("calibrate -p p4d %s -o %s", test_write_file("m.csv", rows), path)).status,
        0);

    const char *text = test_read_file(path);

    assert_contains(text, "broadcast, algorithm: ring, protocol: simple, nodes: 2, ranks_per_node: "
                          "8, bytes: 1 GiB..12 GiB, unforced: true}");
    assert_contains(text, "reduce, algorithm: ring, protocol: simple, nodes: 2, ranks_per_node: 8, "
                          "bytes: 1 GiB..12 GiB}");
}

/* Returns a row's time by a profile, or 0 if the row sets channels. */
static double predicted(const cp_platform *platform, const char *profile, cp_measurement row)
{
    const cp_row_context context = {.platform = platform, .default_profile = profile};
    cp_question question;
    cp_prediction prediction;

    row.profile = profile;
    assert_ok(cp_row_resolve(&context, &row, &question, &err), &err);
    assert_ok(cp_predict(&question.comm, &question.query, &prediction, &err), &err);
    if (row.channels > 0 && row.channels != question.query.algorithm->channels(&question.comm))
        return 0;
    return prediction.cost.us;
}

typedef struct {
    double errors[8192]; /* by how much each predicted ratio overstates the measured one */
    size_t count, claims, losses;
} ratio_errors;

/* Takes every two pairs of one shape and size whose predicted times are within a factor of two. */
static void compare_stacks(const cp_tuning *tuning, const char *runs, const char *profile,
                           ratio_errors *found)
{
    cp_measurement_set set = {0};

    assert_ok(cp_measurement_load(test_shared_path(runs), &set, &err), &err);
    double *us = calloc(set.count, sizeof *us);

    require(us);
    for (size_t i = 0; i < set.count; i++)
        us[i] = predicted(tuning->platform, profile, set.rows[i]);
    for (size_t i = 0; i < set.count; i++) {
        for (size_t k = 0; k < set.count && us[i] > 0; k++) {
            const cp_measurement *fast = &set.rows[i];
            const cp_measurement *slow = &set.rows[k];

            if (fast->nodes != slow->nodes || fast->ranks != slow->ranks ||
                fast->bytes != slow->bytes || us[k] <= us[i] || us[k] > 2 * us[i])
                continue;
            double measured = slow->time_us / fast->time_us;
            bool claimed = us[k] > us[i] * (1 + tuning->margin);

            require(found->count < CP_COUNT(found->errors));
            found->errors[found->count++] = us[k] / us[i] / measured - 1;
            found->claims += claimed;
            found->losses += claimed && measured < 1;
        }
    }
    free(us);
    cp_measurement_set_free(&set);
}

static void a_gain_beyond_the_margin_is_real_on_another_stack(void **state)
{
    static const char *const cases[][2] = {{"measurements/p5en-channels.csv", "2025"},
                                           {"measurements/p5en-forced.csv", "2026"}};
    static ratio_errors found;
    cp_platform *platform = NULL;
    cp_tuning tuning;

    (void)state;
    (void)test_shared_path(cases[0][0]);
    assert_ok(cp_platform_load("p5en", NULL, 0, cp_model_schema(), &platform, &err), &err);
    assert_ok(cp_tuning_init(platform, NULL, NULL, &tuning, &err), &err);
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        found.count = found.claims = found.losses = 0;
        compare_stacks(&tuning, cases[i][0], cases[i][1], &found);
        print_message("by profile %s: %zu ratios, overstated by %.0f%% at the 90th percentile; %zu "
                      "of %zu gains beyond the margin are losses\n",
                      cases[i][1], found.count, 100 * cp_quantile(found.errors, found.count, 0.9),
                      found.losses, found.claims);
        assert_true(found.claims > 100 && found.losses <= found.claims / 10);
    }
    cp_platform_free(platform);
}

/* Returns the time measured for a pick at a row's shape and size, with NCCL's channels, or 0. */
static double measured_time(const cp_measurement_set *set, const cp_measurement *at,
                            const cp_comm *comm, cp_candidate pick)
{
    for (const cp_measurement *row = set->rows; row < set->rows + set->count; row++)
        if (row->nodes == at->nodes && row->ranks == at->ranks && row->bytes == at->bytes &&
            strcmp(row->algorithm, pick.algorithm->name) == 0 &&
            strcmp(row->protocol, cp_protocol_name(pick.protocol)) == 0 &&
            (row->channels ? row->channels : pick.algorithm->channels(comm)) == pick.channels)
            return row->time_us;
    return 0;
}

static bool starts_case(const cp_measurement_set *set, const cp_measurement *at)
{
    for (const cp_measurement *row = set->rows; row < at; row++)
        if (row->nodes == at->nodes && row->ranks == at->ranks && row->bytes == at->bytes)
            return false;
    return true;
}

static void compare_with_default(const built *b, const char *runs)
{
    cp_measurement_set set = {0};
    double sum = 0;
    int cases = 0;
    int changed = 0;

    assert_ok(cp_measurement_load(test_shared_path(runs), &set, &err), &err);
    for (const cp_measurement *row = set.rows; row < set.rows + set.count; row++) {
        int per_node = row->ranks / row->nodes;
        cp_candidate pick =
            region_in(&b->table, CP_ALLREDUCE, row->nodes, per_node, row->bytes).picks[0];
        cp_tuner_comm assumed;
        const cp_comm *comm = &assumed.comm;

        if (!starts_case(&set, row))
            continue;
        assert_ok(cp_tuner_comm_init(&b->tuning, row->nodes, per_node, &assumed, &err), &err);
        double ours = measured_time(
            &set, row, comm, outcome_of_pick(comm, CP_ALLREDUCE, row->bytes, pick).candidate);
        double theirs = measured_time(
            &set, row, comm, outcome_of(comm, CP_ALLREDUCE, row->bytes, CP_PICK_DEFAULT).candidate);

        if (ours == 0 || theirs == 0)
            continue;
        assert_true(ours <= 1.1 * theirs);
        sum += log(ours / theirs);
        cases++;
        changed += ours != theirs;
    }
    print_message("%s: %d of %d cases overridden, %.2f%% less time\n", runs, changed, cases,
                  100 * (1 - exp(sum / cases)));
    assert_true(cases > 80 && sum <= 0);
    cp_measurement_set_free(&set);
}

static void the_p5en_table_loses_to_aws_on_neither_stack(void **state)
{
    built b;

    (void)state;
    (void)test_shared_path("measurements/p5en-forced.csv");
    open_built("p5en", "", &b);
    compare_with_default(&b, "measurements/p5en-forced.csv");
    compare_with_default(&b, "measurements/p5en-channels.csv");
    close_built(&b);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_override_keeps_to_the_runs_of_both_picks),
        cmocka_unit_test(a_challenger_needs_runs_that_forced_it),
        cmocka_unit_test(runs_in_one_rack_say_nothing_of_two),
        cmocka_unit_test(published_runs_say_nothing_of_a_setting_that_is_not_modelled),
        cmocka_unit_test(calibration_records_which_runs_were_unforced),
        cmocka_unit_test(a_gain_beyond_the_margin_is_real_on_another_stack),
        cmocka_unit_test(the_p5en_table_loses_to_aws_on_neither_stack),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
