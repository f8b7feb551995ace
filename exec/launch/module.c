#include "exec/launch/module.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool exists(char path[PATH_MAX], const char *folder, const char *below, const char *name)
{
    int length = snprintf(path, PATH_MAX, "%s/%s/%s.so", folder, below, name);

    return length < PATH_MAX && access(path, F_OK) == 0;
}

static cp_status find(const cp_module *module, const char *folder, char path[PATH_MAX],
                      cp_error *err)
{
    char home[PATH_MAX] = "";

    if (folder && *folder) {
        if (!exists(path, folder, ".", module->name))
            return cp_fail(err, CP_ERR_UNAVAILABLE, "there is no module %s.so in %s", module->name,
                           folder);
        return CP_OK;
    }
    char *slash = readlink("/proc/self/exe", home, sizeof home - 1) > 0 ? strrchr(home, '/') : NULL;

    if (!slash)
        return cp_fail(err, CP_ERR_UNAVAILABLE,
                       "cannot find the program's own folder; set COLLPLAN_MODULES");
    *slash = '\0';
    if (exists(path, home, "modules", module->name) ||
        exists(path, home, CP_INSTALLED_MODULES, module->name))
        return CP_OK;
    return cp_fail(err, CP_ERR_UNAVAILABLE,
                   "this build has no %s module; install %s, then build collplan again",
                   module->name, module->needs);
}

cp_status cp_module_load(const cp_module *module, const char *folder, const void **symbol,
                         cp_error *err)
{
    char path[PATH_MAX];
    cp_status status = find(module, folder, path, err);

    if (status != CP_OK)
        return status;

    /* Distributions link libfabric with PSM, which otherwise takes over signals as it loads, and
     * turns a crash into exit status 1 and a stray file. */
    (void)setenv("IPATH_NO_BACKTRACE", "1", 0);

    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const int *version = library ? dlsym(library, module->symbol) : NULL;

    if (!version)
        return cp_fail(err, CP_ERR_UNAVAILABLE, "cannot load the %s module: %s", module->name,
                       dlerror());
    if (*version != module->version)
        return cp_fail(err, CP_ERR_UNAVAILABLE,
                       "%s is from another version of collplan: expected interface %d, got %d",
                       path, module->version, *version);
    *symbol = version;
    return CP_OK;
}
