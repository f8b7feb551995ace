/* The sizes at which the host runtime's rates are known. Caches and a transport's changes of
 * protocol make one rate for all sizes a poor guess, so times are interpolated between these. */
#ifndef COLLPLAN_MODEL_ALGORITHMS_HOST_SIZES_H
#define COLLPLAN_MODEL_ALGORITHMS_HOST_SIZES_H

#include <stdint.h>

#define CP_HOST_SIZES 5

/* Returns one of the sizes: 4 KiB, 32 KiB, 256 KiB, 2 MiB or 16 MiB. */
static inline uint64_t cp_host_size(int index)
{
    return (uint64_t)4096 << (3U * (unsigned)index);
}

#endif
