/* Reads files, and writes them whole or not at all. The path "-" is standard input or output. */
#ifndef COLLPLAN_BASE_FILE_H
#define COLLPLAN_BASE_FILE_H

#include <stddef.h>

#include "base/error.h"

/* Returns the name by which messages refer to the file that is read from path. */
const char *cp_file_name(const char *path);

/* Returns what follows the last slash of path, or all of it if it has none. */
const char *cp_base_name(const char *path);

/* Returns the length of what comes before the base name. */
int cp_folder_length(const char *path);

/* These read a file piece by piece. cp_file_take() sets *count to 0 only at the end of the file,
 * and its errors do not name the file. */
cp_status cp_file_open(const char *path, int *descriptor, cp_error *err);
cp_status cp_file_take(int descriptor, void *buffer, size_t size, size_t *count, cp_error *err);
void cp_file_close(int descriptor);

/* Reads at most limit bytes; more is an error. The caller frees *text, which ends in a NUL. */
cp_status cp_file_read(const char *path, size_t limit, char **text, size_t *length, cp_error *err);

/* Replaces path with text, or leaves it as it was. An old file keeps its mode, a symbolic link
 * keeps pointing to it, and a pipe or device is simply written to. */
cp_status cp_file_write(const char *path, const char *text, size_t length, cp_error *err);

/* Waits for an exclusive advisory lock on the file, which is created empty if it is missing. The
 * lock lasts until cp_file_close(*descriptor), or until the file is replaced. On a file system
 * without locks, the file is only opened. */
cp_status cp_file_lock(const char *path, int *descriptor, cp_error *err);

#endif
