/* The text of a trace, block by block, whether or not it is gzipped or saved as UTF-16. Private to
 * this folder. */
#ifndef COLLPLAN_HWDB_TRACES_SOURCE_H
#define COLLPLAN_HWDB_TRACES_SOURCE_H

#include <stdbool.h>

#include "base/encoding.h"

typedef struct cp_trace_source cp_trace_source;

/* Returns NULL for a named pipe, and for a file that cannot be opened. */
cp_trace_source *cp_trace_source_open(const char *path);
void cp_trace_source_close(cp_trace_source *source);

/* Returns the text that waits to be read, still packed, and leaves it for any other reader. */
cp_byte_span cp_trace_source_peek(cp_trace_source *source);

/* The text lives until the next call, and is empty only at the end. Errors do not name the file. */
cp_status cp_trace_source_next(cp_trace_source *source, cp_byte_span *text, cp_error *err);

#endif
