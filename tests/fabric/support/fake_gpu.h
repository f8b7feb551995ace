/* A device made of host memory. Like a GPU's, its addresses fault if the CPU touches them. */
#ifndef COLLPLAN_TESTS_FABRIC_SUPPORT_FAKE_GPU_H
#define COLLPLAN_TESTS_FABRIC_SUPPORT_FAKE_GPU_H

#include <stdatomic.h>
#include <stdbool.h>

#include "exec/device.h"

#define FAKE_GPUS 2
#define FAKE_DMABUF_OFFSET 8192 /* at which every export starts in its descriptor */

/* Over all ranks. */
typedef struct {
    atomic_int allocations; /* not yet released */
    atomic_int flushes, exports;
} fake_gpu_counts;

extern const cp_device fake_gpu;

/* What a process sees. fake_gpu_reset() shows every GPU, and none needs a read. */
typedef struct {
    int first, count;
    bool needs_flush_read;
} fake_gpu_view;

extern fake_gpu_view fake_gpus;

/* Call it before the job starts. */
const fake_gpu_counts *fake_gpu_reset(bool has_dmabuf);

/* Where device memory really is, or NULL if this is not device memory. */
void *fake_gpu_backing(const void *address);

#endif
