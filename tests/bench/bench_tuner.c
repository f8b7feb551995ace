/* Building the full table, and the plugin's init and calls. The plugin's figures are CPU time. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "policy/table/file.h"
#include "policy/table/tuning.h"
#include "policy/tuner/host/host.h"
#include "tests/bench/support/bench.h"
#include "tests/support/support.h"

#define NODES 16
#define CALLS 512
#define ROUNDS 400
#define REPEATS 21

static double cpu_ns(void)
{
    struct timespec now = {0};

    (void)clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values)
{
    qsort(values, REPEATS, sizeof *values, by_value);
    return values[REPEATS / 2];
}

/* Through the host, with the restoring of each call's costs. */
static double time_calls(const cp_plugin *plugin, void *context, const cp_plugin_call *calls)
{
    double started = cpu_ns();

    for (size_t i = 0; i < (size_t)CALLS * ROUNDS; i++) {
        cp_plugin_call call = calls[i % CALLS];

        (void)cp_plugin_ask(plugin, context, &call);
    }
    return (cpu_ns() - started) / CALLS / ROUNDS;
}

static bool time_plugin(const char *what, const char *path, const cp_plugin_call *calls)
{
    double init_ms[REPEATS];
    double call_ns[REPEATS];
    cp_plugin plugin;
    cp_error err;

    assert_ok(cp_plugin_open(path, 0, &plugin, &err), &err);
    for (size_t i = 0; i < REPEATS; i++) {
        void *context = NULL;
        double started = cpu_ns();

        require(cp_plugin_init(&plugin, 8 * NODES, (cp_abi_domains){NODES, 8, 8}, NULL, &context) ==
                CP_ABI_SUCCESS);
        init_ms[i] = (cpu_ns() - started) / 1e6;
        call_ns[i] = time_calls(&plugin, context, calls);
        (void)cp_plugin_finish(&plugin, context);
    }
    cp_plugin_close(&plugin);

    bool met = bench_at_most(test_format("init, %s", what), median(init_ms), 5, "ms");
    return bench_at_most(test_format("a call, %s", what), median(call_ns), 20, "ns") && met;
}

static bool time_plain(const char *what, const char *variable, const char *value,
                       const cp_plugin_call *calls)
{
    require(setenv(variable, value, 1) == 0);

    bool met = time_plugin(what, PLUGIN, calls);

    require(unsetenv(variable) == 0);
    return met;
}

/* The next tuner here changes nothing, and its time is counted too. */
static bool time_packed_and_chained(const char *table, const cp_plugin_call *calls)
{
    const char *packed = test_scratch_path("libnccl-tuner-p5en.so");

    (void)bench_run((const char *[]){"table", "pack", table, "-o", packed, NULL}, 1);
    require(setenv("COLLPLAN_NEXT_TUNER", NEXT_TUNER, 1) == 0);

    bool met = time_plain("that table, chained", "COLLPLAN_TABLE", table, calls);

    require(unsetenv("COLLPLAN_NEXT_TUNER") == 0);
    return time_plugin("that table, packed", packed, calls) && met;
}

/* The most regions that a band may have, eight to an octave and off the usual grid. All are
 * ring, which takes the longest to check. */
static const char *densest_table(void)
{
    const char *text = "format: 1\n";
    cp_error err;

    for (cp_collective c = CP_ALLREDUCE; c < CP_TUNED_COLLECTIVES; c++) {
        text = test_format("%s%s per_node 8 nodes %d\n0..", text, cp_collective_name(c), NODES);
        for (unsigned i = 1; i < CP_MAX_REGIONS; i++) {
            unsigned long long from = ((8ULL + i % 8) << (i / 8)) + (1ULL << (i / 8)) / 3;

            text = test_format("%s%llu ring/simple:%u\n%llu..", text, from, 1 + i % 2, from);
        }
        text = test_format("%smax nccl\n", text);
    }
    const char *path = test_write_file("dense.table", text);

    assert_ok(cp_table_reseal(path, &err), &err);
    return path;
}

/* Collectives and sizes in no order. */
static void make_calls(cp_plugin_call *calls)
{
    test_rng rng = {1};
    cp_platform *platform = NULL;
    cp_tuning tuning;
    cp_tuner_comm assumed;
    cp_error err;

    assert_ok(cp_platform_load("p5en", NULL, 0, cp_model_schema(), &platform, &err), &err);
    assert_ok(cp_tuning_init(platform, NULL, NULL, &tuning, &err), &err);
    assert_ok(cp_tuner_comm_init(&tuning, NODES, 8, &assumed, &err), &err);
    for (size_t i = 0; i < CALLS; i++) {
        uint64_t power = UINT64_C(1) << (unsigned)test_random_int(&rng, 3, 33);
        cp_collective collective = (cp_collective)test_random_int(&rng, 0, CP_REDUCE);

        calls[i] = cp_plugin_call_for(&assumed.comm, collective, power + test_random(&rng) % power);
    }
    cp_platform_free(platform);
}

int main(void)
{
    static cp_plugin_call calls[CALLS];
    const char *full = test_scratch_path("p5en.table");
    bench_result build =
        bench_run((const char *[]){"table", "build", "-p", "p5en", "-o", full, NULL}, 3);
    bool met = bench_at_most("table build -p p5en", build.wall_s, 2, "s");

    bench_note("  CPU time", build.cpu_s, "s");
    make_calls(calls);
    met &= time_plain("the full p5en table", "COLLPLAN_TABLE", full, calls);
    met &= time_packed_and_chained(full, calls);
    met &= time_plain("the densest bands", "COLLPLAN_TABLE", densest_table(), calls);
    met &= time_plain("model mode", "COLLPLAN_PLATFORM", "p5en", calls);
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
