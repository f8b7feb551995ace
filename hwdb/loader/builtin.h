/* The platforms that are compiled in. Private to hwdb/. */
#ifndef COLLPLAN_HWDB_LOADER_BUILTIN_H
#define COLLPLAN_HWDB_LOADER_BUILTIN_H

#include "base/embedded.h"
#include "base/error.h"

/* Finds one by name or alias. CP_ERR_INPUT says that there is none, and which is nearest. */
cp_status cp_builtin_find(const char *name, const cp_embedded_file **file, cp_error *err);

#endif
