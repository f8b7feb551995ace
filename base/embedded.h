/* Files compiled in by cp_embed() of cmake/embed.cmake. */
#ifndef COLLPLAN_BASE_EMBEDDED_H
#define COLLPLAN_BASE_EMBEDDED_H

#include <stddef.h>

typedef struct {
    const char *name; /* without folder or suffix; NULL in an array's last row */
    const char *text; /* ends in a NUL, which length does not count */
    size_t length;
} cp_embedded_file;

#endif
