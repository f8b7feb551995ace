/* The types of the elements that collectives and kernels really add up. */
#ifndef COLLPLAN_BASE_ELEMENT_H
#define COLLPLAN_BASE_ELEMENT_H

#include <stddef.h>

typedef enum {
    CP_ELEMENT_FP32,
    CP_ELEMENT_FP16,
    CP_ELEMENT_BF16,
    CP_ELEMENT_INT32, /* sums wrap round */
    CP_ELEMENT_COUNT
} cp_element;

static inline size_t cp_element_size(cp_element element)
{
    return element == CP_ELEMENT_FP16 || element == CP_ELEMENT_BF16 ? 2 : 4;
}

#endif
