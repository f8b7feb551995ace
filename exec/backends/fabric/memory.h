/* A rank's buffers, on the host or on its GPU, and the local steps on them. */
#ifndef COLLPLAN_EXEC_BACKENDS_FABRIC_MEMORY_H
#define COLLPLAN_EXEC_BACKENDS_FABRIC_MEMORY_H

#include "exec/backends/fabric/regions.h"
#include "kernels/host/reduce.h"

typedef enum {
    CP_ARENA_INPUT,
    CP_ARENA_OUTPUT,
    CP_ARENA_SCRATCH,
    CP_ARENA_LANDING, /* for messages that are to be added */
    CP_ARENA_BOUNCE,  /* always on the host: for messages, if the NIC cannot reach the GPU */
    CP_ARENA_COUNT
} cp_arena_kind;

/* An arena is a buffer that outlives its case and only grows, so that the next case finds it still
 * registered. */
typedef struct {
    char *start;
    size_t bytes;
    bool on_gpu;
    cp_memory_region *region; /* during a call that needs it */
} cp_arena;

typedef struct {
    const cp_device *device; /* NULL: everything is on the host */
    cp_memory_regions *regions;
    cp_host_reducer *reducers[CP_ELEMENT_COUNT];
    cp_arena arenas[CP_ARENA_COUNT];
} cp_memory;

cp_memory cp_memory_make(const cp_device *device, cp_memory_regions *regions);
void cp_memory_free(cp_memory *memory);

/* Makes an arena at least this large, and never empty. Growing loses its contents. */
cp_status cp_memory_reserve(cp_memory *memory, cp_arena_kind kind, size_t bytes, cp_error *err);

/* Either side of a copy may be on the host. */
cp_status cp_memory_copy(const cp_memory *memory, void *to, const void *from, size_t bytes,
                         cp_error *err);
cp_status cp_memory_reduce(const cp_memory *memory, cp_element element, void *sum, const void *a,
                           const void *b, size_t count, cp_error *err);

#endif
