/* The platforms that are compiled in. Each is a hand-written datasheet in hwdb/platforms/ and, if
 * it has been measured, the generated file of the same name in hwdb/profiles/. */
#ifndef COLLPLAN_HWDB_LOADER_BUILTIN_H
#define COLLPLAN_HWDB_LOADER_BUILTIN_H

#include "base/embedded.h"
#include "base/error.h"

/* Finds a datasheet by its name or an alias. If there is none, the status is CP_ERR_INPUT and the
 * message suggests the nearest name. */
cp_status cp_builtin_find(const char *name, const cp_embedded_file **file, cp_error *err);

/* Returns the file that holds a datasheet's fitted profiles, or NULL if it has none. */
const cp_embedded_file *cp_builtin_profiles_of(const cp_embedded_file *datasheet);

#endif
