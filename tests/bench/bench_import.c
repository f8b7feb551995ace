/* `import` of a 1 GB log, in which debug lines break up every row. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/support/bench.h"
#include "tests/logs/fixture.h"

#define LOG_BYTES 1e9
#define SIZES 32
#define TARGET_MB_PER_S 100
#define TARGET_MB 32
#define PREFIX "[1,0]<stdout>:"
#define INFO PREFIX "ip-10-1-2-3:4025:4107 [0] NCCL INFO "

static void write_row(FILE *file, double bytes)
{
    const char *timing = timing_text(bytes, 50 + bytes / 250e3, 1.875, "0");
    const char *debug = test_format(
        INFO
        "AllReduce: %.0f Bytes -> Algo RING proto SIMPLE channel{Lo..Hi}={0..15}\n" INFO
        "AllReduce: opCount 1f sendbuff 0x7f3a40000000 recvbuff 0x7f3640000000 count %.0f "
        "datatype 7 op 0 root 0 comm 0x55d0c8a4e7b0 [nranks=16] stream 0x55d0c7f1b2c0\n" INFO
        "Channel 03/0 : 7[7] -> 8[0] [send] via NET/Libfabric/3/GDRDMA\n" INFO
        "Channel 03/0 : 0[0] -> 1[1] via P2P/CUMEM\n" PREFIX
        "libfabric:4025:1690073387::efa:cq:progress():939<info> 12 completions on endpoint 3\n",
        bytes, bytes / 4);

    (void)fprintf(file, PREFIX "%12.0f  %12.0f  float  sum  -1", bytes, bytes / 4);
    for (int half = 0; half < 2; half++) {
        for (int written = 0; written < LOG_BYTES / SIZES / 2;)
            written += fprintf(file, "%s", debug);
        (void)fprintf(file, PREFIX "%s%s", timing, half ? "\n" : "");
    }
}

int main(void)
{
    const char *path = test_scratch_path("debug.log");
    FILE *file = fopen(path, "w");

    require(file);
    (void)fprintf(file, START "%s" HEADER, rank_list("ab", 1));
    for (int i = 0; i < SIZES; i++)
        write_row(file, ldexp(8, i));
    (void)fputs(FOOTER, file);
    require(fclose(file) == 0);

    const bench_result result = bench_run((const char *[]){"import", path, NULL}, 1);
    const bool fast = bench_at_least("import, a debug log of 1 GB", LOG_BYTES / 1e6 / result.wall_s,
                                     TARGET_MB_PER_S, "MB/s");

    bench_note("  by CPU time", LOG_BYTES / 1e6 / result.cpu_s, "MB/s");
    return bench_at_most("  peak memory", result.peak_mb, TARGET_MB, "MB") && fast ? EXIT_SUCCESS
                                                                                   : EXIT_FAILURE;
}
