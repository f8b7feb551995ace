/* Whole files in, whole files out. The path "-" is standard input or output. */
#ifndef COLLPLAN_BASE_FILE_H
#define COLLPLAN_BASE_FILE_H

#include <stddef.h>

#include "base/error.h"

/* Reads at most limit bytes; more is an error. The caller frees *text, which ends in a NUL. */
cp_status cp_file_read(const char *path, size_t limit, char **text, size_t *length, cp_error *err);

/* Replaces path with text, or leaves it as it was. */
cp_status cp_file_write(const char *path, const char *text, size_t length, cp_error *err);

#endif
