/* `diagnose` on a made-up trace of 1 GB in each format. */
#include <stdlib.h>

#include "tests/bench/support/bench.h"
#include "tests/traces/support/writers.h"

#define TRACE_BYTES 1000000000L
#define TARGET_MB_PER_S 100
#define TARGET_MB 64
#define NAME "trace_rank_0.json"
#define RANKS 8

static const made_group world = {"0", RANKS, 0, 1};

static made_call call_at(long long i, const char *name)
{
    return (made_call){&world, name, 1024 * (1 + i % 100), 0, i + 1, 4e12 + 900.0 * (double)i,
                       10,     NULL};
}

/* A real trace has about 130 kernels for each collective, and 15 events for each kernel. */
static void write_kineto(int kernels, int events)
{
    test_rng rng = {18};
    FILE *file = kineto_open(NAME, 0, RANKS);

    for (long long i = 0; ftell(file) < TRACE_BYTES; i++) {
        made_call call = call_at(i, "allreduce");

        call.sequence = 0;
        kineto_call(file, call);
        for (int k = 0; k < kernels * events; k++)
            kineto_event(file, k % events ? "cpu_op" : "kernel",
                         k % events ? "aten::convolution_backward" : "ampere_sgemm_128x64_nn",
                         call.start + 900.0 * k / (kernels * events), test_random_real(&rng, 1, 6));
    }
    kineto_close(file);
}

static void write_flight(void)
{
    FILE *file = flight_open(NAME);

    for (long long i = 0; ftell(file) < TRACE_BYTES; i++)
        flight_entry(file, i, call_at(i, "all_reduce"));
    flight_close(file, (const made_group *[]){&world, NULL});
}

static void write_inspector(void)
{
    FILE *file = open_scratch(NAME);

    for (long long i = 0; ftell(file) < TRACE_BYTES; i++)
        inspector_line(file, (int)(i % RANKS), call_at(i / RANKS, "AllReduce"));
    require(fclose(file) == 0);
}

static bool measure(const char *what, const char *path, double *peak_mb)
{
    const bench_result result = bench_run((const char *[]){"diagnose", "-p", "p5", path, NULL}, 1);
    const bool fast =
        bench_at_least(what, TRACE_BYTES / 1e6 / result.wall_s, TARGET_MB_PER_S, "MB/s");

    bench_note("  by CPU time", TRACE_BYTES / 1e6 / result.cpu_s, "MB/s");
    *peak_mb = result.peak_mb;
    return fast;
}

int main(void)
{
    const char *path = test_scratch_path(NAME);
    double peak_mb = 0;
    bool met = true;

    write_kineto(130, 15);
    met &= measure("diagnose, a profiler's trace of 1 GB", path, &peak_mb);
    met &= measure("diagnose, the same trace gzipped", gzip_copy(path), &peak_mb);
    write_kineto(1, 1);
    met &= measure("diagnose, a trace of 1 GB with only kernels", path, &peak_mb);
    write_flight();
    met &= measure("diagnose, a flight recorder's dump of 1 GB", path, &peak_mb);
    write_inspector();
    met &= measure("diagnose, 1 GB of Inspector's lines", path, &peak_mb);
    met &= bench_at_most("  peak memory, of them all", peak_mb, TARGET_MB, "MB");
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
