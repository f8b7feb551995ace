/* Diagnosis of curves that the model made with a known fault, plus 5% noise. The faults are set up
 * as a user would with --set, and not by the code that looks for them. */
#include <math.h>
#include <stdio.h>

#include "exec/diagnose/diagnose.h"
#include "tests/support/support.h"

#define NOISE 0.05
#define SIZES 31 /* 8 B to 8 GiB */
/* A fault counts if it makes so many sizes this much slower. */
#define FEWEST_SLOWED 4
#define MATERIAL 1.25

typedef struct {
    cp_fault_id fault;
    int channels;
    const char *algorithm, *protocol;
    const char *settings[5];
} injection;

static const injection injections[] = {
    {CP_FAULT_SOCKETS, .settings = {"network.kind=tcp", "network.nics=1",
                                    "network.bandwidth=20 Gb/s", "network.latency=60 us"}},
    {CP_FAULT_SOCKETS, .settings = {"network.kind=tcp", "network.nics=1",
                                    "network.bandwidth=90 Gb/s", "network.latency=35 us"}},
    {CP_FAULT_SOCKETS, .settings = {"network.kind=tcp"}},
    {CP_FAULT_NO_GPUDIRECT, .settings = {"network.gpudirect=false"}},
    {CP_FAULT_NO_GPUDIRECT,
     .settings = {"network.gpudirect=false", "parameters.net.host_rate=21 GB/s"}},
    {CP_FAULT_NICS_MISSING, .settings = {"network.nics=4"}},
    {CP_FAULT_NICS_MISSING, .settings = {"network.nics=2"}},
    {CP_FAULT_NICS_MISSING, .settings = {"network.nics=1"}},
    {CP_FAULT_SLOW_NETWORK, .settings = {"network.oversubscription=2.3"}},
    {CP_FAULT_HIGH_LATENCY, .settings = {"network.latency=70 us"}},
    {CP_FAULT_HIGH_LATENCY, .settings = {"network.latency=250 us"}},
    {CP_FAULT_NO_NVLS, .settings = {"scale_up.reduces=false"}},
    {CP_FAULT_SLOW_SCALE_UP, .settings = {"scale_up.bandwidth=110 GB/s"}},
    {CP_FAULT_FEW_CHANNELS, .channels = 1},
    {CP_FAULT_FEW_CHANNELS, .channels = 2},
    {CP_FAULT_FEW_CHANNELS, .channels = 4},
    {CP_FAULT_POOR_ALGORITHM, .algorithm = "ring", .protocol = "simple"},
    {CP_FAULT_POOR_ALGORITHM, .algorithm = "tree"},
    {CP_FAULT_POOR_ALGORITHM, .protocol = "ll"},
};

/* The scores are the same in any build, so a sanitized one only has to reach all of the code. */
#ifdef __SANITIZE_ADDRESS__
static const char *const platforms[] = {"p5"};
#else
static const char *const platforms[] = {"p4d", "p5", "p5en", "dgx-h100", "dgx-b200"};
#endif
static const int node_counts[] = {1, 2, 4, 16};

typedef struct {
    int curves, slow, top_two, named, misnamed;
} score;

static cp_platform *load(const char *name, const injection *fault)
{
    cp_platform *platform = NULL;
    cp_error err;
    size_t count = 0;

    while (fault->settings[count])
        count++;
    assert_ok(cp_platform_load(name, fault->settings, count, cp_model_schema(), &platform, &err),
              &err);
    return platform;
}

/* False if the fault cannot be had there, such as a tree for all-gather. */
static bool sweep(const cp_platform *platform, const injection *fault, cp_measurement question,
                  cp_measurement rows[SIZES])
{
    const cp_row_context context = {.platform = platform, .unnamed = CP_PICK_DEFAULT};

    for (unsigned i = 0; i < SIZES; i++) {
        cp_candidate candidate;
        cp_observation asked;
        cp_error err;

        question.bytes = (uint64_t)8 << i;
        rows[i] = question;
        rows[i].algorithm = fault->algorithm;
        rows[i].protocol = fault->protocol;
        rows[i].channels = fault->channels;
        if (cp_observe(&context, &rows[i], &asked, &err) != CP_OK)
            return false;
        assert_ok(cp_choose(&asked.comm, &asked.query, &candidate, &question.time_us, &err), &err);
        rows[i] = question;
    }
    return true;
}

static void diagnose(const cp_platform *platform, const cp_measurement *clean, test_rng *rng,
                     cp_diagnosis *diagnosis)
{
    const cp_diagnose_request request = {
        .context = {.platform = platform, .unnamed = CP_PICK_DEFAULT}};
    cp_measurement rows[SIZES];
    const cp_measurement_set set = {.rows = rows, .count = SIZES};
    cp_curves curves;
    cp_error err;

    for (size_t i = 0; i < SIZES; i++) {
        const double normal = sqrt(-2 * log(1 - test_random_real(rng, 0, 1))) *
                              cos(test_random_real(rng, 0, 2 * M_PI));

        rows[i] = clean[i];
        rows[i].time_us *= exp(NOISE * normal);
    }
    assert_ok(cp_curves_find(&set, &curves, &err), &err);
    assert_ok(cp_diagnose(&request, curves.curves, NULL, diagnosis, &err), &err);
    cp_curves_free(&curves);
}

static cp_measurement question_of(const cp_platform *platform, size_t index)
{
    const int nodes = node_counts[index % CP_COUNT(node_counts)];

    return (cp_measurement){.platform = platform->name,
                            .nodes = nodes,
                            .ranks = 8 * nodes,
                            .groups = 1,
                            .collective =
                                index < CP_COUNT(node_counts) ? CP_ALLREDUCE : CP_ALLGATHER,
                            .algorithm = "",
                            .protocol = "",
                            .library = "",
                            .profile = "",
                            .source = "",
                            .file = "injected",
                            .settings = ""};
}

static void try_fault(const cp_platform *healthy, const injection *fault, test_rng *rng, score *s)
{
    static const injection none;
    cp_platform *faulty = load(healthy->name, fault);

    /* All-reduce at every node count, and all-gather on one and two. One node uses no network. */
    for (size_t i = 0; i < CP_COUNT(node_counts) + 2; i++) {
        cp_measurement before[SIZES];
        cp_measurement after[SIZES];
        cp_diagnosis d;
        int slowed = 0;

        require(sweep(healthy, &none, question_of(healthy, i), before));
        if ((fault->fault <= CP_FAULT_HIGH_LATENCY && before->nodes == 1) ||
            !sweep(faulty, fault, question_of(healthy, i), after))
            continue;
        for (size_t k = 0; k < SIZES; k++)
            slowed += after[k].time_us > MATERIAL * before[k].time_us;
        if (slowed < FEWEST_SLOWED)
            continue;
        diagnose(healthy, after, rng, &d);
        s->curves++;
        s->slow += d.health == CP_SLOW;
        s->top_two += (d.cause_count > 0 && d.causes[0].fault == fault->fault) ||
                      (d.cause_count > 1 && d.causes[1].fault == fault->fault);
        s->named += d.determined;
        s->misnamed += d.determined && d.causes[0].fault != fault->fault;
    }
    cp_platform_free(faulty);
}

static void the_true_cause_is_in_the_top_two(void **state)
{
    static const injection none;
    score scores[CP_FAULT_COUNT] = {0};
    score all = {0};
    test_rng rng = {5};

    (void)state;
    for (size_t p = 0; p < CP_COUNT(platforms); p++) {
        cp_platform *healthy = load(platforms[p], &none);

        for (size_t i = 0; i < CP_COUNT(injections); i++)
            try_fault(healthy, &injections[i], &rng, &scores[injections[i].fault]);
        cp_platform_free(healthy);
    }
    for (cp_fault_id id = CP_FAULT_SOCKETS; id < CP_FAULT_COUNT; id++) {
        const score s = scores[id];

        printf("%-15s %3d curves, %3d slow, %3d in the top two, %3d given a cause, %d wrongly\n",
               cp_fault_at(id)->key, s.curves, s.slow, s.top_two, s.named, s.misnamed);
        assert_true(s.curves > 0);
        all = (score){all.curves + s.curves, all.slow + s.slow, all.top_two + s.top_two,
                      all.named + s.named, all.misnamed + s.misnamed};
    }
    printf("top two: %d of %d; wrong causes: %d of %d\n", all.top_two, all.curves, all.misnamed,
           all.named);
    assert_true(all.top_two >= 0.9 * all.curves);
    assert_true(all.misnamed <= 0.05 * all.named);
}

static void noise_alone_is_healthy(void **state)
{
    static const injection none;
    test_rng rng = {6};

    (void)state;
    for (size_t p = 0; p < CP_COUNT(platforms); p++) {
        cp_platform *healthy = load(platforms[p], &none);

        for (size_t i = 0; i < 2 * CP_COUNT(node_counts); i++) {
            cp_measurement rows[SIZES];
            cp_diagnosis d;

            require(sweep(healthy, &none, question_of(healthy, i), rows));
            rows[20].time_us *= 30; /* and a stall */
            diagnose(healthy, rows, &rng, &d);
            assert_int_equal(d.health, CP_HEALTHY);
        }
        cp_platform_free(healthy);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_true_cause_is_in_the_top_two),
        cmocka_unit_test(noise_alone_is_healthy),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
