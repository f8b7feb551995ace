/* Memory on an accelerator, for backends that do not link its runtime themselves.
 *
 * Every call is complete when it returns. Devices are numbered from 0 on each machine, and each
 * call but the first two acts on the device that the calling thread selected. */
#ifndef COLLPLAN_EXEC_DEVICE_H
#define COLLPLAN_EXEC_DEVICE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/element.h"
#include "base/error.h"

#define CP_DEVICE_VERSION 2
#define CP_MAX_DEVICES 64

typedef struct {
    char name[64];
    char pci_address[16]; /* as sysfs spells it, in lower case: "0000:53:00.0" */
    unsigned char uuid[16];
    /* What a NIC wrote is sure to have arrived only once that NIC has read from the device. */
    bool needs_flush_read;
} cp_device_info;

typedef struct {
    int version; /* CP_DEVICE_VERSION */

    /* Lists the machine's devices. It gives CP_ERR_UNAVAILABLE if there is none. */
    cp_status (*list)(cp_device_info devices[CP_MAX_DEVICES], int *count, cp_error *err);
    cp_status (*select)(int device, cp_error *err);

    /* bytes is a whole number of pages, and the memory starts on one. */
    cp_status (*allocate)(size_t bytes, void **memory, cp_error *err);
    void (*release)(void *memory);

    /* The source and the target of a copy may each be on the host. */
    cp_status (*copy)(void *to, const void *from, size_t bytes, cp_error *err);
    /* Sets sum = a + b, all on the device. sum may be a or b. The buffers need only be aligned to
     * an element. */
    cp_status (*reduce)(cp_element element, void *sum, const void *a, const void *b, size_t count,
                        cp_error *err);

    /* Exports whole pages as a dmabuf. The caller closes *descriptor, in which they start at
     * *offset. It gives CP_ERR_UNAVAILABLE if the device, its driver or the kernel has no
     * dmabuf. */
    cp_status (*export_dmabuf)(void *memory, size_t bytes, int *descriptor, uint64_t *offset,
                               cp_error *err);
    /* Makes what a NIC has finished writing visible to the device's own work. */
    cp_status (*flush)(cp_error *err);
} cp_device;

/* The one symbol that the module cuda_memory.so defines. */
__attribute__((visibility("default"))) extern const cp_device cp_device_module;

#endif
