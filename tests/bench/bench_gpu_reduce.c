/* The GPU's sum and copy kernels beside CUDA's own copy, in bytes read and written per second. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "exec/backends/gpu/runtime.h"
#include "kernels/cuda/kernels.h"
#include "tests/bench/support/bench.h"

#define BYTES ((size_t)1 << 30) /* far more than any cache holds */
#define RUNS 20
#define TARGET_PERCENT 85

/* After the types of sum. */
enum {
    OUR_COPY = CP_ELEMENT_COUNT,
    CUDA_COPY
};

static void insist(cudaError_t result)
{
    if (result != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(result));
        exit(EXIT_FAILURE);
    }
}

static cudaError_t queue(int work, void *const buffers[3])
{
    if (work == CUDA_COPY)
        return cudaMemcpyAsync(buffers[0], buffers[1], BYTES, cudaMemcpyDeviceToDevice, NULL);
    if (work == OUR_COPY)
        return cp_gpu_copy(buffers[0], buffers[1], BYTES, NULL);
    return cp_gpu_reduce((cp_element)work, buffers[0], buffers[1], buffers[2],
                         BYTES / cp_element_size((cp_element)work), NULL);
}

/* Of the fastest run, in GB/s. */
static double rate(int work, void *const buffers[3])
{
    cudaEvent_t start, stop;
    float ms = 0, least_ms = INFINITY;

    insist(cudaEventCreate(&start));
    insist(cudaEventCreate(&stop));
    for (int run = 0; run < RUNS; run++) {
        insist(queue(work, buffers)); /* keeps the GPU busy while the timed one is launched */
        insist(cudaEventRecord(start, NULL));
        insist(queue(work, buffers));
        insist(cudaEventRecord(stop, NULL));
        insist(cudaEventSynchronize(stop));
        insist(cudaEventElapsedTime(&ms, start, stop));
        least_ms = fminf(least_ms, ms);
    }
    insist(cudaEventDestroy(start));
    insist(cudaEventDestroy(stop));
    return (work < OUR_COPY ? 3.0 : 2.0) * (double)BYTES / least_ms / 1e6;
}

int main(void)
{
    static const char *const names[] = {"fp32 sum", "fp16 sum", "bf16 sum", "int32 sum"};
    void *buffers[3];
    cp_setup setup = {0};
    cp_error err;
    bool met = true;

    if (cp_gpu_describe(0, &setup, &err) != CP_OK) {
        printf("skipped: %s\n", err.message);
        return EXIT_SUCCESS;
    }
    for (int i = 0; i < 3; i++) {
        insist(cudaMalloc(&buffers[i], BYTES));
        insist(cudaMemset(buffers[i], 0x3c, BYTES));
    }
    double copy = rate(CUDA_COPY, buffers);

    puts(setup.device);
    bench_note("cudaMemcpy, device to device", copy, "GB/s");
    bench_note("copy kernel, against that", 100 * rate(OUR_COPY, buffers) / copy, "%");
    for (int work = 0; work < CP_ELEMENT_COUNT; work++)
        met &= bench_at_least(names[work], 100 * rate(work, buffers) / copy, TARGET_PERCENT, "%");
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
