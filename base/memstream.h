/* Text that is written to memory through stdio. */
#ifndef COLLPLAN_BASE_MEMSTREAM_H
#define COLLPLAN_BASE_MEMSTREAM_H

#include <stdio.h>

#include "base/error.h"

/* The stream points into the struct, which must not move while it is open. */
typedef struct {
    FILE *out;
    char *text;
    size_t length;
} cp_memstream;

cp_status cp_memstream_open(cp_memstream *stream, cp_error *err);

/* Closes the stream, and returns status, or a failure if that was CP_OK and a write was lost. The
 * caller then frees text, whatever the outcome. */
cp_status cp_memstream_close(cp_memstream *stream, cp_status status, cp_error *err);

#endif
