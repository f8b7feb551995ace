/* The CUDA kernels, as C sees them: all-reduce between GPUs, and local sums and copies.
 *
 * Buffers may have any size and alignment. A launch only queues work on the current device, and
 * keeps no state on the host, so it can be captured in a graph and replayed. */
#ifndef COLLPLAN_KERNELS_CUDA_KERNELS_H
#define COLLPLAN_KERNELS_CUDA_KERNELS_H

#include <cuda_runtime_api.h>
#include <stdint.h>

#include "base/element.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CP_GPU_MAX_RANKS 8
#define CP_GPU_MAX_BLOCKS 256

/* A new workspace is this many zero bytes, and then bytes of CP_GPU_EMPTY_BYTE. */
#define CP_GPU_CONTROL_BYTES ((size_t)CP_GPU_MAX_BLOCKS * 128)
#define CP_GPU_EMPTY_BYTE 0xff

typedef enum {
    CP_GPU_PULL,
    CP_GPU_LAMPORT,
    CP_GPU_TWOSHOT,
    CP_GPU_MULTIMEM, /* needs sm_90 and a multicast mapping */
    CP_GPU_RING_LL,
    CP_GPU_RING_LL128, /* needs 128-byte stores to arrive whole, as they do over NVLink */
    CP_GPU_RING_SIMPLE,
    CP_GPU_KERNEL_COUNT
} cp_gpu_kernel;

/* A shape is what all ranks agree on. A workspace serves one shape, for any number of calls. */
typedef struct {
    cp_gpu_kernel kernel;
    cp_element element; /* not int32 */
    int ranks;
    int blocks;    /* each waits for the same block of the other ranks, so all must fit at once */
    size_t count;  /* elements */
    size_t hidden; /* elements in a token, to fuse residual + RMSNorm (not in a ring); or 0 */
} cp_gpu_shape;

/* The values of a rank's status word. */
enum {
    CP_GPU_RUNNING,
    CP_GPU_CANCELLED, /* the host's way to end every wait */
    CP_GPU_LOST_RANK  /* the word holds this plus the rank that did not answer in time */
};

typedef struct {
    cp_gpu_shape shape;
    int rank;
    const void *input;
    void *output; /* may be input */

    /* When fused: residual_out = sum + residual, and output = RMSNorm(residual_out) x weight. */
    const void *residual, *weight;
    void *residual_out; /* may be residual */
    float epsilon;

    void *workspaces[CP_GPU_MAX_RANKS]; /* every rank's, aligned to 128 bytes */
    void *multicast;                    /* all of them at one address, for multimem */

    /* Once any rank's status leaves CP_GPU_RUNNING, the kernels run to their end without waiting,
     * and every rank's output and workspace are worthless. */
    uint32_t *status;
    uint64_t timeout_ns; /* of each wait */
} cp_gpu_call;

/* Returns the most blocks that this shape has work for. shape->blocks is not read. */
int cp_gpu_useful_blocks(const cp_gpu_shape *shape);
size_t cp_gpu_workspace_bytes(const cp_gpu_shape *shape);

/* Loads every kernel onto the current device. CUDA otherwise loads one at its first launch, which
 * can wait for a running kernel that is itself waiting for that launch. */
cudaError_t cp_gpu_load_kernels(void);

/* Queues this rank's part of an all-reduce. Every rank gets the same bits. The rings round after
 * each addition, and the other kernels only once. */
cudaError_t cp_gpu_allreduce(const cp_gpu_call *call, cudaStream_t stream);

/* Sets sum[i] = a[i] + b[i]. sum may be a or b, but buffers must not overlap otherwise. */
cudaError_t cp_gpu_reduce(cp_element element, void *sum, const void *a, const void *b, size_t count,
                          cudaStream_t stream);
cudaError_t cp_gpu_copy(void *to, const void *from, size_t bytes, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
