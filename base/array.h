/* Arrays that grow. An array is a pointer and a capacity, both zero at first, and its owner frees
 * the pointer. */
#ifndef COLLPLAN_BASE_ARRAY_H
#define COLLPLAN_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

/* Makes room for at least wanted items, and may move them. The new items are not initialised. It
 * yields false, and leaves the array as it was, if memory is short or the size would overflow.
 * The arguments are evaluated more than once. */
#define CP_RESERVE(items, capacity, wanted)                                                        \
    ((wanted) <= (capacity) ||                                                                     \
     cp_array_grow((void *)&(items), &(capacity), wanted, sizeof(__typeof__(*(items)))))

/* Does what CP_RESERVE does, for items whose size is known only at run time. address points to the
 * array's pointer. */
bool cp_array_grow(void *address, size_t *capacity, size_t wanted, size_t item_size);

/* Sorts the items, keeps one of each, and returns how many that leaves. */
size_t cp_sort_distinct(void *items, size_t count, size_t size,
                        int (*order)(const void *, const void *));

#endif
