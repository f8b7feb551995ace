/* Writes to the file named by its argument, as doubles, MPI_Allreduce's time in microseconds at
 * each size: first out of place, then in place. */
#include <math.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/fabric/method.h"

static double time_run(const void *input, float *output, size_t bytes, int calls)
{
    double own_us, slowest_us = 0;

    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();

    for (int call = 0; call < calls; call++)
        MPI_Allreduce(input, output, (int)(bytes / sizeof(float)), MPI_FLOAT, MPI_SUM,
                      MPI_COMM_WORLD);
    own_us = 1e6 * (MPI_Wtime() - start) / calls;
    MPI_Allreduce(&own_us, &slowest_us, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return slowest_us;
}

static double time_size(const void *input, float *output, size_t bytes)
{
    double fastest_us = INFINITY;

    time_run(input, output, bytes, PAIR_WARMUP);
    for (int run = 0; run < PAIR_RUNS; run++) {
        double us = time_run(input, output, bytes, pair_calls(bytes));

        fastest_us = us < fastest_us ? us : fastest_us;
    }
    return fastest_us;
}

static bool save(const char *path, const void *data, size_t bytes)
{
    FILE *file = fopen(path, "wb");

    if (!file)
        return false;
    bool written = fwrite(data, bytes, 1, file) == 1;

    return fclose(file) == 0 && written;
}

int main(int argc, char **argv)
{
    size_t count = pair_sizes[PAIR_SIZES - 1] / sizeof(float);
    float *input = argc == 2 ? aligned_alloc(4096, 2 * count * sizeof(float)) : NULL;
    const void *in_place = MPI_IN_PLACE; /* NOLINT(performance-no-int-to-ptr) */
    double us[2][PAIR_SIZES];
    int rank = 0;

    if (!input)
        return EXIT_FAILURE;
    for (size_t i = 0; i < 2 * count; i++)
        input[i] = (float)(i % 7);
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int size = 0; size < PAIR_SIZES; size++) {
        us[0][size] = time_size(input, input + count, pair_sizes[size]);
        us[1][size] = time_size(in_place, input + count, pair_sizes[size]);
    }
    MPI_Finalize();
    free(input);
    return rank != 0 || save(argv[1], us, sizeof us) ? EXIT_SUCCESS : EXIT_FAILURE;
}
