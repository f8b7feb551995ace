/* The whole loop on simulated clusters. What is deployed is priced by the cluster's true times. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "policy/table/file.h"
#include "policy/table/steer.h"
#include "tests/tune/support/cluster.h"

#define SEEDS 2

typedef struct {
    const char *platform;
    int nodes;
    const char *workload; /* with NULL, all-reduce at every size */
} scenario;

/* Gives the variables that env.sh exports, other than the plugin. */
static const char *exported_settings(const char *script)
{
    const char *settings = "";

    for (const char *at = script; (at = strstr(at, "\nexport ")); at++) {
        char name[64];
        char value[256];

        if (sscanf(at, " export %63[^=]='%255[^']", name, value) == 2 &&
            strcmp(name, "NCCL_TUNER_PLUGIN") != 0)
            settings = test_format("%s%s%s=%s", settings, *settings ? " " : "", name, value);
    }
    return settings;
}

static double call_time(const cluster *c, const cp_tune_call *call, cp_query query,
                        const char *text)
{
    const cp_row_context context = {.platform = c->platform, .unnamed = CP_PICK_DEFAULT};
    const cp_measurement row = {.nodes = call->shape.nodes,
                                .ranks = call->shape.ranks,
                                .groups = call->shape.groups,
                                .algorithm = "",
                                .protocol = "",
                                .library = "",
                                .profile = "",
                                .settings = text};
    cp_question question;
    cp_error err;

    assert_ok(cp_row_resolve(&context, &row, &question, &err), &err);
    query.collective = call->collective;
    query.bytes = call->bytes;
    return true_time(c, &question.comm, query, text);
}

static cp_tune_job job_of(const cluster *c, const scenario *s)
{
    const cp_shape shape = {s->nodes, c->platform->hardware.accelerator.count * s->nodes, 1};
    cp_workload workload = {0};
    cp_tune_job job;
    cp_comm comm;
    cp_error err;

    assert_ok(cp_comm_init(c->platform, c->platform->profiles, shape, NULL, &comm, &err), &err);
    if (s->workload) {
        assert_ok(cp_workload_read(s->workload, NULL, &workload, &err), &err);
        assert_ok(cp_tune_job_of_workload(&workload, &comm, NULL, &job, &err), &err);
    } else {
        assert_ok(cp_tune_job_of_sizes(shape, CP_ALLREDUCE, CP_KIB, 16 * CP_GIB, &job, &err), &err);
    }
    cp_workload_free(&workload);
    return job;
}

/* Returns the true time of a job that sources env.sh, over the default's. */
static double deployed_ratio(const cluster *c, const scenario *s)
{
    (void)tune(c, test_format("-o %s", test_scratch_path("out")));

    const char *script = test_read_file(test_scratch_path("out/env.sh"));
    const cp_query usual = {.pick = CP_PICK_DEFAULT};
    cp_tune_job job = job_of(c, s);
    cp_table table;
    cp_filter filter;
    double before = 0;
    double after = 0;
    cp_error err;

    assert_ok(cp_table_load(test_scratch_path("out/libnccl-tuner-tuned.so"), &table, &err), &err);

    const char *settings = exported_settings(script);
    const cp_query ours =
        strstr(script, "NCCL_TUNER_PLUGIN") ? cp_query_steered(&table, &filter) : usual;

    for (const cp_tune_call *call = job.calls; call < job.calls + job.count; call++) {
        const double was = call_time(c, call, usual, "");
        const double weight = s->workload ? call->count : 1 / was;

        before += weight * was;
        after += weight * call_time(c, call, ours, settings);
    }
    cp_table_free(&table);
    free(job.calls);
    return after / before;
}

static void open_scenario(cluster *c, const scenario *s, uint64_t seed)
{
    cluster_open(c, s->platform,
                 test_format("-n %d %s%s", s->nodes, s->workload ? "--workload " : "",
                             s->workload ? s->workload : ""),
                 seed);
}

static const char *fsdp_job(void)
{
    return test_write_file("fsdp.yaml", "model: llama-3-70b\nsequence: 8192\nbatch: 512\n"
                                        "layout: {tp: 1, sharding: fsdp}\n");
}

static void never_deploys_what_is_slower(void **state)
{
    (void)state;
    const scenario scenarios[] = {{"p5en", 64, fsdp_job()},
                                  {"dgx-h100", 16, "llama-3-70b-training"},
                                  {"p5", 128, "deepseek-v3-training"},
                                  {"dgx-h200", 1, "tp8-decode"},
                                  {"p5en", 12, NULL},
                                  {"gb200-nvl72", 24, NULL}};
    const char *more = getenv("TUNE_SEEDS");
    const uint64_t seeds = more ? strtoull(more, NULL, 10) : SEEDS;
    size_t gains = 0;

    for (uint64_t seed = 0; seed < seeds * CP_COUNT(scenarios); seed++) {
        const scenario *s = &scenarios[seed % CP_COUNT(scenarios)];
        double ratio = 1;
        cluster c;

        open_scenario(&c, s, seed + 1);
        c.bend = test_random_real(&c.rng, 0.02, 0.25);
        c.noise = test_random_real(&c.rng, 0.005, 0.03);
        c.stalls = 0.05;
        c.failing = test_random_int(&c.rng, 1, 30);
        for (int round = 1; round <= 6; round++) {
            (void)make_round(&c, 24);
            ratio = round % 2 ? ratio : deployed_ratio(&c, s);
            if (ratio <= 1 + 1e-9)
                continue;
            (void)printf("%s%s", c.rows, tune(&c, "--format csv").out);
            (void)fflush(stdout);
            test_fail("seed %d, round %d: %s is %.2f%% slower", (int)seed + 1, round, c.job,
                      100 * (ratio - 1));
        }
        if (more)
            print_message("%s: %.3f after %d runs\n", c.job, ratio, c.asked);
        gains += ratio < 0.98;
        cp_platform_free(c.platform);
    }
    /* Never deploying anything would be safe too. */
    assert_true(3 * gains >= seeds * CP_COUNT(scenarios));
}

static void stops_asking_although_a_run_always_fails(void **state)
{
    (void)state;
    const scenario s = {"p5en", 8, fsdp_job()};

    for (int failing = 1; failing <= 8; failing++) {
        int rounds = 0;
        cluster c;

        open_scenario(&c, &s, 7);
        c.bend = 0.1;
        c.noise = 0.01;
        c.failing = failing;
        while (make_round(&c, 40) > 0)
            assert_true(++rounds < 25);
        assert_in_range(c.asked_failed, 1, 8);
        assert_contains(tune(&c, "--next 40").err, "not worth it");
        assert_true(deployed_ratio(&c, &s) <= 1);
        cp_platform_free(c.platform);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(never_deploys_what_is_slower),
        cmocka_unit_test(stops_asking_although_a_run_always_fails),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
