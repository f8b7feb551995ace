/* Stragglers and slow networks, in made-up jobs whose truth is known. */
#include <math.h>
#include <string.h>

#include "policy/table/file.h"
#include "tests/traces/support/diagnosis.h"
#include "tests/traces/support/writers.h"

#define RANKS 4
#define ALL 0xfU
#define VALUES (16 << 20) /* 64 MiB, which four H100s reduce in about 300 us */
#define FAST_US 300.0
#define STEP_US 20000.0
#define STEPS 8

typedef enum {
    KINETO,
    NUMBERED_KINETO,
    FLIGHT,
    INSPECTOR,
    FORMATS
} format;

typedef struct {
    double transfer_us;
    double arrivals[STEPS][RANKS]; /* from the start of each step */
} job;

static const made_group world = {"0", RANKS, 0, 1};

/* Each rank's clock is off by seconds, and the profiler lists the last step first. */
static void write_job(format f, const job *j)
{
    for (int rank = 0; rank < RANKS; rank++) {
        FILE *file = f == FLIGHT      ? flight_open(file_of_rank(rank))
                     : f == INSPECTOR ? open_scratch(file_of_rank(rank))
                                      : kineto_open(file_of_rank(rank), rank, RANKS);

        for (int i = 0; i < STEPS; i++) {
            const int step = f < FLIGHT && rank % 2 ? STEPS - 1 - i : i;
            const double *at = j->arrivals[step];
            const double last = fmax(fmax(at[0], at[1]), fmax(at[2], at[3]));
            const made_call call = {.group = &world,
                                    .name = f == INSPECTOR ? "AllReduce" : "all_reduce",
                                    .in = VALUES,
                                    .sequence = f == KINETO ? 0 : step + 1,
                                    .start = 3e6 * rank + step * STEP_US + at[rank],
                                    .us = last + j->transfer_us - at[rank]};

            if (f == FLIGHT)
                flight_entry(file, step, call);
            else if (f == INSPECTOR)
                inspector_line(file, rank, call);
            else
                kineto_call(file, call);
        }
        if (f == FLIGHT)
            flight_close(file, (const made_group *[]){&world, NULL});
        else if (f == INSPECTOR)
            require(fclose(file) == 0);
        else
            kineto_close(file);
    }
}

static job job_with(double transfer_us, double rank_2_late_us)
{
    job j = {.transfer_us = transfer_us};

    for (int step = 0; step < STEPS; step++)
        j.arrivals[step][2] = rank_2_late_us;
    return j;
}

static void a_straggler_is_told_from_a_slow_network(void **state)
{
    static const struct {
        double transfer_us, late_us;
        unsigned given;
        const char *verdict, *cause, *suspects, *reason;
    } cases[] = {
        {FAST_US, 0, ALL, "healthy", NULL, "", "within their limits"},
        {FAST_US, 5000, ALL, "slow", "straggler", "2:straggler", "within their limits"},
        {5300, 0, ALL, "slow", "network", "", "even on the last rank"},
        {5300, 5000, ALL, "slow", "straggler_and_network", "2:straggler", "network is slow"},
        /* To these ranks, the second and third jobs look the same. */
        {FAST_US, 5000, 0x1U, "slow", "cause not determined", "", "one rank's trace cannot tell"},
        {5300, 0, 0x1U, "slow", "cause not determined", "", "one rank's trace cannot tell"},
        {FAST_US, 5000, 0xbU, "slow", "cause not determined", "", "Only 3 of its 4 ranks"},
        {FAST_US, 5000, 0x4U, "healthy", NULL, "", "One rank's trace cannot tell"},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases) * FORMATS; i++) {
        const size_t k = i / FORMATS;
        const job j = job_with(cases[k].transfer_us, cases[k].late_us);

        write_job((format)(i % FORMATS), &j);

        json_t *result = diagnose_ranks("-p p5", cases[k].given, cases[k].cause != NULL);
        const json_t *summary = first_of(result, "traces");
        assert_string_equal(text_of(summary, "verdict"), cases[k].verdict);
        if (cases[k].cause)
            assert_string_equal(text_of(summary, "cause"), cases[k].cause);
        assert_string_equal(suspects_of(result), cases[k].suspects);
        assert_contains(text_of(summary, "reason"), cases[k].reason);
        if (cases[k].given == ALL) {
            /* Three ranks of four wait in each step. */
            const double waiting = STEPS * cases[k].late_us * 3 / 4;

            assert_near(number_of(summary, "waiting_us"), waiting, 0.1);
            assert_near(number_of(summary, "measured_us"), STEPS * j.transfer_us + waiting, 0.1);
        }
        json_decref(result);
    }
}

/* With a NIC for each rank, of 50 GB/s, the 1.5 x 64 MiB that each sends take 2 ms. */
static void the_nodes_come_from_the_hosts_or_are_said_to_be_assumed(void **state)
{
    const job j = job_with(2500, 0);

    (void)state;
    write_job(FLIGHT, &j);

    json_t *result = diagnose_ranks("-p p5", ALL, 1);
    assert_contains(text_of(first_of(result, "traces"), "reason"), "assumes 4 ranks on each node");
    json_decref(result);
    json_decref(diagnose_ranks("-p p5 -n 4", ALL, 0));

    write_job(KINETO, &j);
    json_decref(diagnose_ranks("-p p5", ALL, 1));
    for (int rank = 0; rank < RANKS; rank++) {
        const char *text = test_read_file(test_scratch_path(file_of_rank(rank)));
        const char *host = strstr(text, "node0");

        require(host);
        test_write_file(file_of_rank(rank),
                        test_format("%.*s%d%s", (int)(host - text), text, rank, host));
    }
    result = diagnose_ranks("-p p5", ALL, 0);
    assert_near(number_of(first_of(result, "trace_collectives"), "nodes"), RANKS, 0);
    json_decref(result);
}

static void a_tolerance_replaces_the_limit(void **state)
{
    const job j = job_with(10 * FAST_US, 0);

    (void)state;
    write_job(KINETO, &j);
    json_decref(diagnose_ranks("-p p5 --tolerance 500", ALL, 1));
    json_decref(diagnose_ranks("-p p5 --tolerance 1000", ALL, 0));
}

static void one_delay_and_random_ones_name_nobody(void **state)
{
    test_rng rng = {18};
    job j = job_with(FAST_US, 0);

    (void)state;
    j.arrivals[0][2] = 15000;
    for (int trial = 0; trial < 40; trial++) {
        write_job(KINETO, &j);

        json_t *result = diagnose_ranks("-p p5", ALL, 0);
        assert_string_equal(suspects_of(result), "");
        json_decref(result);
        for (int i = 0; i < STEPS * RANKS; i++)
            j.arrivals[i / RANKS][i % RANKS] = -1000 * log(test_random_real(&rng, 0.001, 1));
    }
}

/* Rank 2 holds up rank 3 in their pair, so both are late for the calls across the pairs. */
static void a_rank_that_was_held_up_is_not_a_straggler(void **state)
{
    static const made_group pairs[] = {{"a", 2, 0, 1}, {"b", 2, 2, 1}};
    static const made_group across[] = {{"c", 2, 0, 2}, {"d", 2, 1, 2}};

    (void)state;
    for (int rank = 0; rank < RANKS; rank++) {
        FILE *file = kineto_open(file_of_rank(rank), rank, RANKS);

        for (int step = 0; step < STEPS; step++) {
            kineto_call(file, (made_call){&pairs[rank / 2], "allreduce", VALUES, 0, 0,
                                          step * STEP_US, FAST_US + (rank == 3 ? 5000 : 0), NULL});
            kineto_call(file,
                        (made_call){&across[rank % 2], "allreduce", VALUES, 0, 0,
                                    step * STEP_US + 6000, FAST_US + (rank < 2 ? 5000 : 0), NULL});
        }
        kineto_close(file);
    }

    json_t *result = diagnose_ranks("-p p5", ALL, 1);
    assert_string_equal(suspects_of(result), "2:straggler");
    assert_string_equal(text_of(first_of(result, "suspects"), "host"), "node0");
    assert_true(json_is_false(json_object_get(first_of(result, "suspects"), "drain")));
    json_decref(result);
}

static void calls_of_other_steps_are_not_matched(void **state)
{
    (void)state;
    for (int rank = 0; rank < RANKS; rank++) {
        FILE *file = kineto_open(file_of_rank(rank), rank, RANKS);

        /* Rank 2 profiled a later, faster stretch of the job. */
        kineto_event(file, "user_annotation", rank == 2 ? "ProfilerStep#90" : "ProfilerStep#4", 0,
                     1);
        for (int step = 0; step < STEPS; step++)
            kineto_call(file, (made_call){&world, "allreduce", VALUES, 0, 0, step * STEP_US,
                                          rank == 2 ? FAST_US : FAST_US + 150, NULL});
        kineto_close(file);
    }

    json_t *result = diagnose_ranks("-p p5", ALL, 0);
    assert_near(number_of(first_of(result, "traces"), "waiting_us"), 0, 1e-9);
    json_decref(result);
}

static const json_t *inspect(const char *options, const made_group *group, long long values,
                             const char *pick, json_t **result)
{
    FILE *file = open_scratch(file_of_rank(0));

    for (int i = 0; i < STEPS; i++)
        inspector_line(file, 0, (made_call){group, "AllReduce", values, 0, i, 0, 1, pick});
    require(fclose(file) == 0);
    *result = diagnose_ranks(options, 0x1U, 0);
    return first_of(*result, "trace_collectives");
}

static double predicted_us(const char *arguments)
{
    json_t *rows = run_json(arguments);
    const double us =
        number_of(json_is_array(rows) ? json_array_get(rows, 0) : rows, "predicted_us");

    json_decref(rows);
    return us;
}

static void the_expectation_is_of_the_pick_that_ran(void **state)
{
    static const made_group two_nodes = {"0x1", 16, 0, 1};
    const char *question = "predict -p p5en -n 2 -c allreduce -s 64M --algorithm";
    json_t *result = NULL;
    const json_t *row = inspect("-p p5en", &two_nodes, VALUES, NULL, &result);

    (void)state;
    assert_near(number_of(row, "expected_us"),
                STEPS * predicted_us(test_format("%s default", question)), 0.1);
    json_decref(result);

    row = inspect("-p p5en", &two_nodes, VALUES, "\"coll_algo\":\"RING\",\"coll_proto\":\"LL\",",
                  &result);
    assert_near(number_of(row, "expected_us"),
                STEPS * predicted_us(test_format("%s ring --protocol ll", question)), 0.1);
    assert_contains(text_of(first_of(result, "trace_findings"), "finding"), "ran ring/ll");
    json_decref(result);
}

/* Returns at how many sizes a gain is claimed. They must be those at which a table overrides. */
static int count_gains(const char *platform, int nodes)
{
    const made_group group = {"0x1", 8 * nodes, 0, 1};
    const char *path = test_scratch_path("t.table");
    cp_table table;
    cp_error err;
    int gains = 0;

    require(run(test_format("table build -p %s -n %d -o %s", platform, nodes, path)).status == 0);
    assert_ok(cp_table_load(path, &table, &err), &err);

    const cp_band *band = cp_table_find(&table, CP_ALLREDUCE, nodes, 8);
    for (long long bytes = 4096; bytes <= 1LL << 32; bytes *= 4) {
        const char *options = test_format("-p %s -n %d", platform, nodes);
        json_t *result = NULL;
        const json_t *row = inspect(options, &group, bytes / 4, NULL, &result);
        const bool gain = number_of(row, "tune_gain_us") > 0;

        assert_int_equal(gain, band && !cp_band_region_at(&table, band, (uint64_t)bytes)->baseline);
        gains += gain;
        json_decref(result);
    }
    cp_table_free(&table);
    return gains;
}

static void a_gain_needs_the_evidence_that_a_table_does(void **state)
{
    (void)state;
    assert_true(count_gains("dgx-b200", 16) + count_gains("p5en", 16) > 0);
    assert_int_equal(count_gains("p5en", 512), 0); /* far beyond any run */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_straggler_is_told_from_a_slow_network),
        cmocka_unit_test(the_nodes_come_from_the_hosts_or_are_said_to_be_assumed),
        cmocka_unit_test(a_tolerance_replaces_the_limit),
        cmocka_unit_test(one_delay_and_random_ones_name_nobody),
        cmocka_unit_test(a_rank_that_was_held_up_is_not_a_straggler),
        cmocka_unit_test(calls_of_other_steps_are_not_matched),
        cmocka_unit_test(the_expectation_is_of_the_pick_that_ran),
        cmocka_unit_test(a_gain_needs_the_evidence_that_a_table_does),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
