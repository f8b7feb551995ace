#include "base/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bool cp_array_grow(void *address, size_t *capacity, size_t wanted, size_t item_size)
{
    const size_t most = PTRDIFF_MAX / item_size;
    void *items = NULL;

    if (wanted <= *capacity)
        return true;
    if (wanted > most)
        return false;

    /* Doubling keeps the cost of appending constant on average. */
    const size_t doubled = *capacity <= most / 2 ? 2 * *capacity : most;
    const size_t room = wanted > doubled ? wanted : doubled;

    memcpy((void *)&items, address, sizeof items);
    items = realloc(items, room * item_size);
    if (!items)
        return false;
    memcpy(address, (void *)&items, sizeof items);
    *capacity = room;
    return true;
}

size_t cp_sort_distinct(void *items, size_t count, size_t size,
                        int (*order)(const void *, const void *))
{
    char *bytes = items;
    size_t kept = 0;

    if (count > 1)
        qsort(items, count, size, order);
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || order(bytes + (kept - 1) * size, bytes + i * size) != 0)
            memmove(bytes + kept++ * size, bytes + i * size, size);
    return kept;
}
