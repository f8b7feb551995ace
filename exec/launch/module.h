/* Loading the modules of exec/backends/. */
#ifndef COLLPLAN_EXEC_LAUNCH_MODULE_H
#define COLLPLAN_EXEC_LAUNCH_MODULE_H

#include "base/error.h"

typedef struct {
    const char *name;   /* the file's name without ".so" */
    const char *needs;  /* what a build must find to have it */
    const char *symbol; /* a struct whose first member is its version, an int */
    int version;
} cp_module;

/* Looks in folder, or if that is NULL or "", where the build and the installation put modules,
 * relative to the program. The module stays loaded. If it cannot be loaded, the status is
 * CP_ERR_UNAVAILABLE. */
cp_status cp_module_load(const cp_module *module, const char *folder, const void **symbol,
                         cp_error *err);

#endif
