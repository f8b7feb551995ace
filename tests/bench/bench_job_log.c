/* `diagnose` of a synthetic job's log of 1 GB, from 4,096 ranks that log every call. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/support/bench.h"
#include "tests/support/support.h"

#define LOG_BYTES 1e9
#define RANKS 4096
#define TARGET_MB_PER_S 100
#define TARGET_MB 64

static int write_prefix(FILE *file, int rank)
{
    return fprintf(file, "%4d: ip-10-1-%d:%d:4107 [%d] NCCL INFO ", rank, rank / 8, 4025 + rank % 8,
                   rank % 8);
}

static void write_start(FILE *file, int rank)
{
    static const char *const lines[] = {
        "NCCL version 2.28.9+cuda12.9",
        "NET/OFI Selected provider is efa, fabric is efa-direct (found 16 nics)",
        "Using network Libfabric",
        "NCCL_BUFFSIZE set by environment to 8388608.",
        "NVLS multicast support is available on dev 0",
        "16 coll channels, 16 collnet channels, 16 nvls channels, 16 p2p channels",
        "TUNER/Plugin: Using nccl_ofi_tuner (v3)",
        "Channel 03/0 : 7[7] -> 8[0] [send] via NET/Libfabric/3/GDRDMA"};

    for (size_t i = 0; i < CP_COUNT(lines); i++) {
        write_prefix(file, rank);
        (void)fprintf(file, "%s\n", lines[i]);
    }
    write_prefix(file, rank);
    (void)fprintf(file, "comm 0x5%x rank %d nranks %d cudaDev 0 commId 0xabc - Init COMPLETE\n",
                  rank, rank, RANKS);
}

int main(void)
{
    const char *path = test_scratch_path("job.log");
    FILE *file = fopen(path, "w");

    require(file);
    for (int rank = 0; rank < RANKS; rank++)
        write_start(file, rank);
    for (int call = 0, written = 0; written < LOG_BYTES; call++) {
        written += write_prefix(file, call % RANKS);
        written +=
            fprintf(file,
                    "AllGather: opCount %x sendbuff 0x7f3a40000000 recvbuff 0x7f3640000000 "
                    "count %d datatype 9 op 0 root 0 comm 0x5%x [nranks=%d] stream 0x55d0c7f1\n",
                    call / RANKS, 4096 * (1 + call / RANKS % 12), call % RANKS, RANKS);
    }
    require(fclose(file) == 0);

    const bench_result result =
        bench_run((const char *[]){"diagnose", "-p", "p5en", path, NULL}, 1);
    const bool fast = bench_at_least("diagnose, a job's log of 1 GB",
                                     LOG_BYTES / 1e6 / result.wall_s, TARGET_MB_PER_S, "MB/s");

    bench_note("  by CPU time", LOG_BYTES / 1e6 / result.cpu_s, "MB/s");
    return bench_at_most("  peak memory", result.peak_mb, TARGET_MB, "MB") && fast ? EXIT_SUCCESS
                                                                                   : EXIT_FAILURE;
}
