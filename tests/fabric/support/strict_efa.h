/* A provider that enforces EFA's rules (fi_efa(7)), which the CPU providers do not, and takes every
 * liberty that EFA may. It sits on top of shm, and is put in place by the linker's --wrap.
 *
 * It demands: RDM endpoints; FI_CONTEXT2, with each context left alone while in use; a descriptor
 * from the right domain for every buffer; its own keys, and virtual addresses within the region;
 * FI_MR_HMEM and the right interface for GPU memory; no ordering or fences; 4 bytes of completion
 * data; packets within the MTU; and no more completions than the queue holds.
 *
 * It refuses posts with FI_EAGAIN at random, holds back the others and lets them go in any order,
 * shuffles completions, and puts rubbish in the upper half of their data. */
#ifndef COLLPLAN_TESTS_FABRIC_SUPPORT_STRICT_EFA_H
#define COLLPLAN_TESTS_FABRIC_SUPPORT_STRICT_EFA_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define STRICT_MAX_NICS 16

typedef struct {
    const char *name; /* of the provider */
    int nics;         /* named nic0, nic1... */
    bool no_writes, no_tags, hmem;
    bool no_dmabuf_on_odd_nics; /* they refuse to register one */
    bool unreachable;           /* every large transfer fails, as behind a wrong security group */
    uint32_t version;           /* that fi_version() gives; 0: the library's */
    const char *fabric;         /* NULL: the provider's name */
} strict_config;

/* Over all ranks. */
typedef struct {
    atomic_int violations;
    char violation[200]; /* the first */

    atomic_int refusals, overtaken_posts, overtaken_completions;
    atomic_int writes, reads, tagged_sends, low_latency_packets, other_packets;
    atomic_int registrations, gpu_registrations, dmabuf_registrations;
    atomic_int open_objects;
    atomic_int opens[STRICT_MAX_NICS];
} strict_counts;

/* From now on, and in ranks started later, libfabric has this provider too. NULL takes it away. */
const strict_counts *strict_efa_install(const strict_config *wanted);

#endif
