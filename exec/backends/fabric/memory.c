#include "exec/backends/fabric/memory.h"

#include <stdlib.h>
#include <string.h>

cp_memory cp_memory_make(const cp_device *device, cp_memory_regions *regions)
{
    cp_memory memory = {.device = device, .regions = regions};

    for (int element = 0; element < CP_ELEMENT_COUNT; element++)
        memory.reducers[element] = cp_host_reducer_for((cp_element)element);
    return memory;
}

static void release(cp_memory *memory, cp_arena *arena)
{
    if (!arena->start)
        return;
    cp_memory_regions_forget(memory->regions, arena->start, arena->bytes);
    if (arena->on_gpu && memory->device)
        memory->device->release(arena->start);
    else
        free(arena->start);
    *arena = (cp_arena){0};
}

void cp_memory_free(cp_memory *memory)
{
    for (int kind = 0; kind < CP_ARENA_COUNT; kind++)
        release(memory, &memory->arenas[kind]);
}

cp_status cp_memory_reserve(cp_memory *memory, cp_arena_kind kind, size_t bytes, cp_error *err)
{
    cp_arena *arena = &memory->arenas[kind];
    bool on_gpu = memory->device && kind != CP_ARENA_BOUNCE;
    void *start = NULL;

    bytes = cp_round_to_pages(bytes ? bytes : 1);
    if (bytes <= arena->bytes)
        return CP_OK;
    release(memory, arena);
    if (on_gpu) {
        cp_status status = memory->device->allocate(bytes, &start, err);

        if (status != CP_OK)
            return status;
    } else {
        start = aligned_alloc(cp_round_to_pages(1), bytes);
        if (!start)
            return cp_fail(err, CP_ERR_FAILED, "out of memory for a buffer of %zu bytes", bytes);
    }
    *arena = (cp_arena){.start = start, .bytes = bytes, .on_gpu = on_gpu};
    return CP_OK;
}

cp_status cp_memory_copy(const cp_memory *memory, void *to, const void *from, size_t bytes,
                         cp_error *err)
{
    if (to == from || bytes == 0)
        return CP_OK;
    if (memory->device)
        return memory->device->copy(to, from, bytes, err);
    memcpy(to, from, bytes);
    return CP_OK;
}

cp_status cp_memory_reduce(const cp_memory *memory, cp_element element, void *sum, const void *a,
                           const void *b, size_t count, cp_error *err)
{
    if (memory->device)
        return memory->device->reduce(element, sum, a, b, count, err);
    memory->reducers[element](sum, a, b, count);
    return CP_OK;
}
