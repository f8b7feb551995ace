/* How often a node that is 10% slow is named, and how often a healthy fleet has a suspect, in
 * seeded fleets whose times have 3% of noise. An argument multiplies the number of fleets. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "exec/diagnose/fleet/fleet.h"
#include "exec/diagnose/fleet/schedule.h"
#include "tests/support/support.h"

#define NOISE 0.03
#define SLOWDOWN 1.1
#define SIZES 5

typedef struct {
    int nodes, group_size, rounds;
    bool whole_run; /* all sizes of a run share one draw of the noise, so none averages it out */
    int fleets;
} design;

static const design designs[] = {
    {64, 2, 0, true, 400},  {256, 2, 0, true, 100},  {1024, 2, 0, true, 40},
    {64, 2, 2, false, 400}, {256, 2, 2, false, 100}, {1024, 2, 2, false, 40},
    {64, 8, 2, false, 400}, {1024, 8, 0, true, 60},  {64, 2, 1, false, 400},
    {64, 8, 0, true, 200},
};

static int multiple = 1;

typedef struct {
    cp_host_list hosts;
    cp_host_name names[8];
    cp_diagnosed_point points[SIZES];
} storage;

typedef struct {
    int fleets, named, drained, wrongly_drained, false_alarms;
} score;

static double noise(test_rng *rng)
{
    return 1 + NOISE * sqrt(-2 * log(1 - test_random_real(rng, 0, 1))) *
                   cos(test_random_real(rng, 0, 2 * M_PI));
}

static cp_fleet_run make_run(const design *d, const int *nodes, int slow, test_rng *rng, storage *s)
{
    double factor = d->whole_run ? noise(rng) : 1;

    for (int i = 0; i < d->group_size; i++) {
        (void)snprintf(s->names[i].text, sizeof s->names[i].text, "%d", nodes[i]);
        factor *= nodes[i] == slow ? SLOWDOWN : 1;
    }
    s->hosts = (cp_host_list){s->names, (size_t)d->group_size, 0};
    for (unsigned i = 0; i < SIZES; i++)
        s->points[i] = (cp_diagnosed_point){
            .bytes = CP_GIB << i, .us = (4000U << i) * factor * (d->whole_run ? 1 : noise(rng))};
    return (cp_fleet_run){.hosts = &s->hosts, .points = s->points, .point_count = SIZES};
}

/* slow is -1 for a healthy fleet. */
static void try_fleet(const design *d, const cp_rounds *schedule, int slow, test_rng *rng, score *s)
{
    const size_t count = (size_t)schedule->rounds * (size_t)schedule->groups;
    storage *stored = calloc(count, sizeof *stored);
    cp_fleet_run *runs = calloc(count, sizeof *runs);
    cp_suspects suspects = {0};
    cp_fleet fleet;
    cp_error err;

    require(stored && runs);
    for (size_t i = 0; i < count; i++)
        runs[i] = make_run(d, schedule->places + i * (size_t)d->group_size, slow, rng, &stored[i]);
    assert_ok(cp_compare_fleet(runs, count, 0, &fleet, &suspects, &err), &err);
    s->false_alarms += slow < 0 && suspects.count > 0;
    for (size_t i = 0; i < suspects.count; i++) {
        const cp_suspect *suspect = &suspects.items[i];
        const bool right = strtol(suspect->host, NULL, 10) == slow && !suspect->other_host;

        s->named += right;
        s->drained += right && suspect->drain;
        s->wrongly_drained += slow >= 0 && !right && suspect->drain;
    }
    cp_suspects_free(&suspects);
    cp_fleet_free(&fleet);
    free(stored);
    free(runs);
}

static void the_slow_node_is_named_and_a_healthy_fleet_has_no_suspect(void **state)
{
    test_rng rng = {18};
    int fleets = 0, false_alarms = 0, wrongly_drained = 0;

    (void)state;
    for (const design *d = designs; d < designs + CP_COUNT(designs); d++) {
        score s = {.fleets = d->fleets * multiple};
        cp_rounds schedule;
        cp_error err;

        assert_ok(cp_schedule_rounds(d->nodes, d->group_size, d->rounds, &schedule, &err), &err);
        for (int i = 0; i < s.fleets; i++) {
            try_fleet(d, &schedule, test_random_int(&rng, 0, d->nodes - 1), &rng, &s);
            try_fleet(d, &schedule, -1, &rng, &s);
        }
        printf(
            "%4d nodes, %d rounds of groups of %d, noise by %-4s: of %d fleets, named %d, drained "
            "%d, another drained %d; healthy with a suspect %d\n",
            d->nodes, schedule.rounds, d->group_size, d->whole_run ? "run" : "size", s.fleets,
            s.named, s.drained, s.wrongly_drained, s.false_alarms);
        free(schedule.places);
        assert_true(s.named >= 0.95 * s.fleets);
        fleets += s.fleets;
        false_alarms += s.false_alarms;
        wrongly_drained += s.wrongly_drained;
    }
    assert_true(false_alarms <= 0.01 * fleets);
    assert_true(wrongly_drained <= 0.01 * fleets);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_slow_node_is_named_and_a_healthy_fleet_has_no_suspect)};

    if (argc > 1)
        multiple = (int)strtol(argv[1], NULL, 10);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
