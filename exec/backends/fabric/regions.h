/* The registration cache. Registering pins pages and can take milliseconds, so a region is kept
 * after its last use, and serves any later range that lies within it. */
#ifndef COLLPLAN_EXEC_BACKENDS_FABRIC_REGIONS_H
#define COLLPLAN_EXEC_BACKENDS_FABRIC_REGIONS_H

#include "exec/backends/fabric/rails.h"

#define CP_MAX_MEMORY_REGIONS 32

/* Whole pages, registered on every rail. */
typedef struct {
    char *start;
    size_t bytes; /* 0: the slot is free */
    struct fid_mr *mrs[CP_MAX_RAILS];
    void *descriptors[CP_MAX_RAILS];
    uint64_t keys[CP_MAX_RAILS];
    int users;
    uint64_t last_use;
} cp_memory_region;

/* Set the first three members and zero the rest. */
typedef struct {
    const cp_rails *rails;
    const cp_provider *provider;
    const cp_gpu *gpu; /* or NULL */

    cp_memory_region slots[CP_MAX_MEMORY_REGIONS];
    size_t slots_used;
    uint64_t uses, registrations;
} cp_memory_regions;

/* Finds or registers a region that holds the memory. It stays until every acquire has had its
 * release. When the cache is full, the idle region that was used longest ago makes room. */
cp_status cp_memory_region_acquire(cp_memory_regions *regions, void *memory, size_t bytes,
                                   bool on_gpu, cp_memory_region **region, cp_error *err);

static inline void cp_memory_region_release(cp_memory_region *region)
{
    region->users--;
}

/* Drops the regions that overlap memory. Call it before freeing that, as other pages may later
 * have the same address. */
void cp_memory_regions_forget(cp_memory_regions *regions, const void *memory, size_t bytes);
void cp_memory_regions_clear(cp_memory_regions *regions);

size_t cp_round_to_pages(size_t bytes);

#endif
