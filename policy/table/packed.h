/* The file of a packed plugin. It is a shared library with one more section, which lies in a
 * segment of its own above all the others. So the section can grow without moving anything, is
 * loaded with the code, and is kept by `strip`. It holds three strings: a mark, the next tuner and
 * the table. */
#ifndef COLLPLAN_POLICY_TABLE_PACKED_H
#define COLLPLAN_POLICY_TABLE_PACKED_H

#include <stdbool.h>

#include "base/embedded.h"
#include "base/error.h"

#define CP_PACKED_MARK "collplan packed plugin 1"

typedef struct {
    const char *next;  /* the next tuner's name, or "" */
    const char *table; /* the table's text */
} cp_packed;

/* The result points into the section. */
cp_packed cp_packed_contents(const char *section);

/* Only a regular file is looked into, since that would take away what a pipe holds. */
bool cp_is_elf_file(const char *path);

typedef struct {
    char *bytes;
    cp_packed contents; /* points into bytes */
} cp_packed_file;

/* Reads a packed plugin without running it. A path that is no ELF file leaves *file zeroed, and any
 * other ELF file is an error. Whatever the outcome, the caller frees file->bytes. */
cp_status cp_packed_read(const char *path, cp_packed_file *file, cp_error *err);

/* Writes a blank packed plugin to path with these contents, whole or not at all. */
cp_status cp_packed_write(const cp_embedded_file *blank, cp_packed contents, const char *path,
                          cp_error *err);

#endif
