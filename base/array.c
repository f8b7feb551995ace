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
