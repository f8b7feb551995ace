#include "tests/fabric/support/fake_gpu.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "kernels/host/reduce.h"
#include "tests/fabric/support/job.h"

/* Each is mapped at twice its size: a half that faults, then the half that backs it. */
static struct {
    char *start;
    size_t bytes;
} blocks[16];

static fake_gpu_counts *counts;
static bool exports_dmabuf;
fake_gpu_view fake_gpus;

const fake_gpu_counts *fake_gpu_reset(bool has_dmabuf)
{
    exports_dmabuf = has_dmabuf;
    fake_gpus = (fake_gpu_view){.count = FAKE_GPUS};
    counts = job_shared_memory(sizeof *counts);
    return counts;
}

void *fake_gpu_backing(const void *address)
{
    for (size_t i = 0; i < CP_COUNT(blocks); i++) {
        size_t offset = (uintptr_t)address - (uintptr_t)blocks[i].start;

        if (offset < blocks[i].bytes)
            return blocks[i].start + blocks[i].bytes + offset;
    }
    return NULL;
}

static cp_status list(cp_device_info devices[CP_MAX_DEVICES], int *count, cp_error *err)
{
    (void)err;
    for (*count = 0; *count < fake_gpus.count; ++*count)
        devices[*count] = (cp_device_info){.name = "fake GPU",
                                           .uuid = {(unsigned char)(fake_gpus.first + *count)},
                                           .needs_flush_read = fake_gpus.needs_flush_read};
    return CP_OK;
}

static cp_status select_device(int device, cp_error *err)
{
    return device < fake_gpus.count ? CP_OK : cp_fail(err, CP_ERR_FAILED, "no GPU %d", device);
}

static cp_status allocate(size_t bytes, void **memory, cp_error *err)
{
    size_t slot = 0;

    while (slot < CP_COUNT(blocks) && blocks[slot].bytes)
        slot++;
    char *start = mmap(NULL, 2 * bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (slot == CP_COUNT(blocks) || start == MAP_FAILED ||
        mprotect(start + bytes, bytes, PROT_READ | PROT_WRITE) != 0)
        return cp_fail(err, CP_ERR_FAILED, "the fake GPU cannot allocate %zu bytes", bytes);
    *memory = blocks[slot].start = start;
    blocks[slot].bytes = bytes;
    counts->allocations++;
    return CP_OK;
}

static void release(void *memory)
{
    for (size_t i = 0; i < CP_COUNT(blocks); i++) {
        if (blocks[i].bytes && blocks[i].start == memory) {
            munmap(memory, 2 * blocks[i].bytes);
            blocks[i].bytes = 0;
            counts->allocations--;
        }
    }
}

static cp_status copy(void *to, const void *from, size_t bytes, cp_error *err)
{
    void *target = fake_gpu_backing(to), *source = fake_gpu_backing(from);

    (void)err;
    memcpy(target ? target : to, source ? source : from, bytes);
    return CP_OK;
}

static cp_status reduce(cp_element element, void *sum, const void *a, const void *b, size_t count,
                        cp_error *err)
{
    void *real[] = {fake_gpu_backing(sum), fake_gpu_backing(a), fake_gpu_backing(b)};

    if (!real[0] || !real[1] || !real[2])
        return cp_fail(err, CP_ERR_FAILED, "the GPU was asked to add host memory");
    cp_portable_reducer_for(element)(real[0], real[1], real[2], count);
    return CP_OK;
}

static cp_status export_dmabuf(void *memory, size_t bytes, int *descriptor, uint64_t *offset,
                               cp_error *err)
{
    if (!exports_dmabuf)
        return cp_fail(err, CP_ERR_UNAVAILABLE, "the fake GPU has no dmabuf");
    if (!fake_gpu_backing(memory) || !fake_gpu_backing((char *)memory + bytes - 1))
        return cp_fail(err, CP_ERR_FAILED, "the GPU was asked to export host memory");
    *descriptor = open("/dev/null", O_RDONLY);
    *offset = FAKE_DMABUF_OFFSET;
    counts->exports++;
    return CP_OK;
}

static cp_status flush(cp_error *err)
{
    (void)err;
    counts->flushes++;
    return CP_OK;
}

const cp_device fake_gpu = {CP_DEVICE_VERSION, list, select_device, allocate, release, copy, reduce,
                            export_dmabuf,     flush};
