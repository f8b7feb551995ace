/* The fabric backend's all-reduce beside Open MPI's and MPICH's: 2 ranks over shared memory. The
 * three take turns, and each keeps its fastest time. An MPI that is not installed is left out. */
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "tests/bench/fabric/pair.h"
#include "tests/support/support.h"

#define TURNS 15
#define LARGE (1 << 20)
#define LARGE_TARGET 1.0
#define SMALL_TARGET 1.5

extern char **environ;

typedef struct {
    double us[2][PAIR_SIZES]; /* out of place, and in place */
} timings;

static void keep_fastest(timings *best, const timings *next)
{
    for (int place = 0; place < 2; place++)
        for (int size = 0; size < PAIR_SIZES; size++)
            best->us[place][size] = fmin(best->us[place][size], next->us[place][size]);
}

static void time_ours(timings *best)
{
    cp_runner *runner = pair_start(&cp_backend_module, false);
    timings next;

    for (int size = 0; size < PAIR_SIZES; size++) {
        cp_method method = {PAIR_WARMUP, pair_calls(pair_sizes[size]), PAIR_RUNS};

        for (int place = 0; place < 2; place++) {
            cp_case call = pair_allreduce(pair_sizes[size]);

            call.in_place = place;
            next.us[place][size] = pair_time_us(runner, call, method);
        }
    }
    pair_stop(runner);
    keep_fastest(best, &next);
}

static void time_mpi(const char *const *argv, const char *path, timings *best)
{
    pid_t child = 0;
    int status = 0;
    timings next;

    if (!*argv[0])
        return;
    if (posix_spawn(&child, argv[0], NULL, NULL, (char *const *)argv, environ) != 0 ||
        waitpid(child, &status, 0) != child || status != 0) {
        printf("failed: %s\n", argv[0]);
        exit(EXIT_FAILURE);
    }
    memcpy(&next, test_read_file(path), sizeof next);
    keep_fastest(best, &next);
}

static bool report(const timings *ours, const timings *openmpi, const timings *mpich, int place)
{
    bool met = true;

    printf("%-13s %11s %11s %11s %6s\n", place ? "in place" : "out of place", "collplan us",
           "Open MPI us", "MPICH us", "ratio");
    for (int size = 0; size < PAIR_SIZES; size++) {
        double own = ours->us[place][size], a = openmpi->us[place][size],
               b = mpich->us[place][size];
        double ratio = own / fmin(a, b);
        double target = pair_sizes[size] >= LARGE ? LARGE_TARGET : SMALL_TARGET;

        printf("%11zu B %11.2f %11.2f %11.2f %6.2f (at most %g)%s\n", pair_sizes[size], own, a, b,
               ratio, target, ratio > target ? " MISSED" : "");
        met &= !(ratio > target);
    }
    return met;
}

int main(void)
{
    const char *path = test_scratch_path("times");
    const char *const openmpi_argv[] = {OPENMPI_RUN,
                                        "--allow-run-as-root",
                                        "--oversubscribe",
                                        "-n",
                                        "2",
                                        "--bind-to",
                                        "core",
                                        "--mca",
                                        "pml",
                                        "ob1",
                                        "--mca",
                                        "btl",
                                        "self,vader",
                                        "--mca",
                                        "oob_tcp_if_include",
                                        "lo",
                                        OPENMPI_PROGRAM,
                                        path,
                                        NULL};
    const char *const mpich_argv[] = {
        MPICH_RUN,   "-launcher", "fork",        "-hosts",   "127.0.0.1", "-localhost",
        "127.0.0.1", "-n",        "2",           "-bind-to", "core",      "-genv",
        "UCX_TLS",   "self,sm",   MPICH_PROGRAM, path,       NULL};
    timings ours, openmpi, mpich;

    for (int size = 0; size < PAIR_SIZES; size++)
        ours.us[0][size] = ours.us[1][size] = NAN;
    openmpi = mpich = ours;
    if (!*openmpi_argv[0])
        puts("skipped Open MPI: install openmpi-bin and libopenmpi-dev");
    if (!*mpich_argv[0])
        puts("skipped MPICH: install mpich and libmpich-dev");
    for (int turn = 0; turn < TURNS; turn++) {
        time_ours(&ours);
        time_mpi(openmpi_argv, path, &openmpi);
        time_mpi(mpich_argv, path, &mpich);
    }

    bool met = report(&ours, &openmpi, &mpich, 0);

    met &= report(&ours, &openmpi, &mpich, 1);
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
