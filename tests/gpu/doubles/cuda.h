/* A double of the CUDA runtime and driver. Device memory is host memory, and streams are threads.
 * It keeps no time: any two events are a millisecond apart. */
#ifndef COLLPLAN_TESTS_GPU_DOUBLES_CUDA_H
#define COLLPLAN_TESTS_GPU_DOUBLES_CUDA_H

#include <cuda_runtime_api.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DOUBLE_MAX_GPUS 8

/* What it pretends to be. CUDA_DOUBLE_GPUS sets gpus at the start. */
typedef struct {
    int gpus, multiprocessors, major;
    int driver_version; /* 0: none is installed */
    bool peer_access, nvlink, multicast;
    size_t largest_block; /* that can be allocated */
    bool runs_kernels;
    bool c2c; /* the GPUs are linked to the host as in GB200 */
} double_machine;

extern double_machine double_cuda;

/* Eight sm_90 GPUs on an NVSwitch. */
void double_reset(void);

/* Makes the calling thread's call of that number from now fail, counting from 1 and counting NCCL's
 * too. A call that releases something reports the failure, but still releases it. */
void double_fail_call(int number);
const char *double_failed_call(void); /* its name, once it has; or NULL */

/* Allocations, streams, events, graphs, mappings, communicators and windows not yet released. */
int double_live_objects(void);

/* For the other doubles and the shim. */
bool double_fails(const char *call);
void double_count(int objects);
void double_enqueue(cudaStream_t stream, void (*work)(void *), const void *argument, size_t bytes);
int double_multicast_members(const void *address, void *members[DOUBLE_MAX_GPUS]);

#define FAIL_IF_DUE(result)                                                                        \
    do {                                                                                           \
        if (double_fails(__func__))                                                                \
            return result;                                                                         \
    } while (0)

/* Ends the process if a double is misused, or itself runs out of memory. */
#define EXPECT(condition) ((condition) ? (void)0 : double_abort(__func__, #condition))
__attribute__((noreturn)) void double_abort(const char *where, const char *condition);

#ifdef __cplusplus
}
#endif

#endif
