/* Fits to rows that the model made from known values, which the fit is not told. */
#include <math.h>
#include <pthread.h>
#include <string.h>

#include "model/calibrate/calibrate.h"
#include "model/parameters.h"
#include "tests/model/cluster.h"

#define MOST_ROWS 7000

static const cp_platform *platform;
static const cp_profile *parent;
static cp_profile truth;
static cp_observation rows[MOST_ROWS];
static size_t count;
static cp_calibration result;
static const cp_progress *progress;

static int start(void **state)
{
    (void)state;
    platform = LOAD("dgx-h100");
    parent = &platform->profiles[platform->default_profile];
    truth = *parent;
    count = 0;
    progress = NULL;
    return 0;
}

/* Like a run of nccl-tests, from 8 B to 4 GiB, with noise of up to that share. */
static void add_sweep(int nodes, const char *algorithm, const char *protocol, double noise)
{
    test_rng rng = {count + 1};

    for (uint64_t bytes = 8; bytes <= 4 * CP_GIB; bytes *= 2) {
        cp_comm real = comm_on(platform, nodes, 0);
        cp_query query = query_for(CP_ALLREDUCE, bytes, algorithm, protocol);

        require(count < MOST_ROWS);
        rows[count] = (cp_observation){.comm = real, .query = query};
        real.profile = &truth;
        rows[count++].us =
            answer(real, query).cost.us * (1 + test_random_real(&rng, -noise, noise));
    }
}

static size_t calibrate(void)
{
    cp_error err;
    size_t freed = 0;

    assert_ok(cp_calibrate(parent, rows, count, progress, &result, &err), &err);
    for (size_t i = 0; i < cp_model_schema()->count; i++) {
        const cp_parameter *parameter = &cp_model_schema()->parameters[i];
        double value = result.profile.values[i];

        freed += result.profile.fitted[i];
        require(result.profile.fitted[i] == (result.verdicts[i] == CP_FITTED));
        require(result.profile.fitted[i] ? value >= parameter->min && value <= parameter->max
                                         : value == parent->values[i]);
    }
    require(freed * 10 <= count);
    return freed;
}

static void it_finds_what_changed_despite_noise_and_stalls(void **state)
{
    (void)state;
    truth.values[CP_NET_EFFICIENCY] = 0.6;
    truth.values[CP_NET_HOP] = 3;
    for (int nodes = 2; nodes <= 8; nodes *= 4) {
        add_sweep(nodes, "ring", "simple", 0.03);
        add_sweep(nodes, "tree", "ll", 0.03);
    }
    for (size_t i = 7; i < count; i += 20)
        rows[i].us *= 10;
    calibrate();
    assert_near(result.profile.values[CP_NET_EFFICIENCY], 0.6, 0.02);
    assert_near(result.profile.values[CP_NET_HOP], 3, 0.3);
    assert_int_equal(result.verdicts[CP_P2P_RATE], CP_HELD_UNSEEN);
    require(result.profile.held_out_error.median < 0.03 && result.parent_error.median > 0.15);
}

static void one_sweep_improves_a_run_that_was_not_fitted(void **state)
{
    (void)state;
    truth.values[CP_NET_EFFICIENCY] = 0.55;
    truth.values[CP_NET_HOP] = 4;
    add_sweep(4, "default", "", 0.03);
    require(calibrate() >= 1);

    count = 0;
    add_sweep(16, "default", "", 0);
    double before = 0;
    double after = 0;

    for (size_t i = 0; i < count; i++) {
        cp_comm comm = rows[i].comm;

        before += fabs(answer(comm, rows[i].query).cost.us / rows[i].us - 1);
        comm.profile = &result.profile;
        after += fabs(answer(comm, rows[i].query).cost.us / rows[i].us - 1);
    }
    require(after < before / 4);
}

static void runs_across_nodes_leave_one_node_alone(void **state)
{
    (void)state;
    truth.values[CP_LAUNCH] += 30;
    add_sweep(2, "default", "", 0.02);
    add_sweep(16, "default", "", 0.02); /* one node count cannot tell a launch from a hop */
    require(calibrate() >= 1);
    for (size_t i = 0; i < CP_FIRST_NETWORK_PARAMETER; i++)
        require(!result.profile.fitted[i]);
    assert_near(result.profile.values[CP_LAUNCH_NET], parent->values[CP_LAUNCH_NET] + 30, 3);
}

static void noise_alone_moves_nothing(void **state)
{
    (void)state;
    add_sweep(4, "default", "", 0.03);
    assert_int_equal(calibrate(), 0);
}

static void impossible_timings_cannot_beat_the_wire(void **state)
{
    (void)state;
    add_sweep(4, "ring", "simple", 0);
    for (size_t i = 0; i < count; i++)
        rows[i].us /= 10;
    calibrate();

    cp_comm comm = rows[0].comm;
    double wire = 2 * (double)CP_GIB * 31 / 32 / (400 * CP_GB_PER_S);

    comm.profile = &result.profile;
    require(answer(comm, query_for(CP_ALLREDUCE, CP_GIB, "ring", "simple")).cost.us >= wire);
    require(result.profile.bandwidth_spread > 1);
}

static void the_range_holds_nine_new_runs_in_ten(void **state)
{
    (void)state;
    for (int nodes = 2; nodes <= 6; nodes++)
        add_sweep(nodes, "ring", "simple", 0.25);
    calibrate();

    size_t fitted = count;
    size_t inside = 0;

    for (int nodes = 2; nodes <= 6; nodes++)
        add_sweep(nodes, "ring", "simple", 0.25);
    for (size_t i = fitted; i < count; i++) {
        rows[i].comm.profile = &result.profile;
        cp_prediction prediction = answer(rows[i].comm, rows[i].query);

        assert_int_equal(prediction.basis, CP_BASIS_CALIBRATED);
        inside += prediction.low_us <= rows[i].us && rows[i].us <= prediction.high_us;
    }
    assert_near((double)inside / (double)(count - fitted), 0.9, 0.07);
}

/* These are too many for the fit to start on them all. */
static void add_many_rows(double noise)
{
    for (int i = 0; i < 220; i++)
        add_sweep(2 + i, "ring", "simple", noise);
}

/* The first sample takes one row in two or three, so it must miss some of these. */
static void any_one_of_many_rows_moves_the_result(void **state)
{
    (void)state;
    truth.values[CP_NET_EFFICIENCY] = 0.6;
    add_many_rows(0.03);
    calibrate();
    assert_near(result.profile.values[CP_NET_EFFICIENCY], 0.6, 0.005);
    for (size_t i = 1; i <= 3; i++) {
        const double before = result.profile.values[CP_NET_EFFICIENCY];

        rows[count - i].us *= 2;
        calibrate();
        require(result.profile.values[CP_NET_EFFICIENCY] < before);
    }
}

static void the_order_of_the_rows_changes_no_value(void **state)
{
    (void)state;
    truth.values[CP_NET_EFFICIENCY] = 0.6;
    add_many_rows(0.03);
    require(calibrate() >= 1);
    const cp_profile before = result.profile;
    test_rng rng = {1};

    for (size_t i = 1; i < count; i++) {
        const size_t other = test_random(&rng) % (i + 1);
        const cp_observation kept = rows[i];

        rows[i] = rows[other];
        rows[other] = kept;
    }
    calibrate();
    assert_memory_equal(result.profile.values, before.values, sizeof before.values);
    require(result.profile.held_out_error.p90 == before.held_out_error.p90);
}

typedef struct {
    pthread_t caller;
    bool elsewhere, reached_all, ended;
} reports;

static void note_report(void *context, const char *text)
{
    reports *seen = context;

    seen->elsewhere |= !pthread_equal(pthread_self(), seen->caller);
    seen->reached_all |= strstr(text, "6600 of 6600 rows") != NULL;
    seen->ended = !*text;
}

static void progress_comes_on_the_callers_thread(void **state)
{
    (void)state;
    reports seen = {.caller = pthread_self()};
    const cp_progress noted = {note_report, &seen};

    add_many_rows(0);
    progress = &noted;
    calibrate();
    progress = NULL;
    require(seen.reached_all && seen.ended && !seen.elsewhere);
}

static void too_few_rows_are_refused(void **state)
{
    (void)state;
    cp_error err;

    add_sweep(2, "default", "", 0);
    assert_int_equal(cp_calibrate(parent, rows, 9, NULL, &result, &err), CP_ERR_INPUT);
    assert_contains(err.message, "at least 10");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(it_finds_what_changed_despite_noise_and_stalls, start),
        cmocka_unit_test_setup(one_sweep_improves_a_run_that_was_not_fitted, start),
        cmocka_unit_test_setup(runs_across_nodes_leave_one_node_alone, start),
        cmocka_unit_test_setup(noise_alone_moves_nothing, start),
        cmocka_unit_test_setup(impossible_timings_cannot_beat_the_wire, start),
        cmocka_unit_test_setup(the_range_holds_nine_new_runs_in_ten, start),
        cmocka_unit_test_setup(any_one_of_many_rows_moves_the_result, start),
        cmocka_unit_test_setup(the_order_of_the_rows_changes_no_value, start),
        cmocka_unit_test_setup(progress_comes_on_the_callers_thread, start),
        cmocka_unit_test_setup(too_few_rows_are_refused, start),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
