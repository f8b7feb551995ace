/* Element-wise sums on the CPU, in vectors. */
#ifndef COLLPLAN_KERNELS_HOST_REDUCE_H
#define COLLPLAN_KERNELS_HOST_REDUCE_H

#include "base/element.h"

/* Sets sum[i] = a[i] + b[i] for count elements, rounded to nearest even. sum may be a or b, but
 * must not overlap them otherwise. No alignment is needed. */
typedef void cp_host_reducer(void *sum, const void *a, const void *b, size_t count);

/* Returns the fastest loop that this CPU can run. */
cp_host_reducer *cp_host_reducer_for(cp_element element);

/* Returns the loop that any CPU can run. Its sums equal the fastest loop's, but for the payload of
 * a NaN. */
cp_host_reducer *cp_portable_reducer_for(cp_element element);

#endif
