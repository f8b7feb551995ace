#include "exec/backends/nccl/library.h"

#include <dlfcn.h>
#include <stdio.h>

#define FILE_NAME "libnccl.so.2"
#define OLDEST_VERSION 22304 /* the first with profiler plugins */

static cp_status read_version(void *library, cp_libnccl *nccl, cp_error *err)
{
    __typeof__(ncclGetVersion) *get_version;

    *(void **)&get_version = dlsym(library, "ncclGetVersion");
    if (!get_version || get_version(&nccl->version) != ncclSuccess)
        return cp_fail(err, CP_ERR_UNAVAILABLE, FILE_NAME " does not give its version");

    /* Up to 2.8 the minor number had one digit. */
    int scale = nccl->version < 10000 ? 1000 : 10000;

    (void)snprintf(nccl->name, sizeof nccl->name, "nccl-%d.%d.%d", nccl->version / scale,
                   nccl->version % scale / 100, nccl->version % 100);
    if (nccl->version < OLDEST_VERSION)
        return cp_fail(err, CP_ERR_UNAVAILABLE,
                       "found %s, but 2.23 or later is needed to learn what really ran; put one "
                       "on LD_LIBRARY_PATH",
                       nccl->name);
    return CP_OK;
}

cp_status cp_libnccl_load(cp_libnccl *nccl, cp_error *err)
{
#define ROW(name) {#name, (void **)&nccl->name},
    const struct {
        const char *name;
        void **address;
    } calls[] = {CP_LIBNCCL_CALLS(ROW)};
#undef ROW
    /* NCCL's threads outlive its communicators, so it is never unloaded. */
    void *library = dlopen(FILE_NAME, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);

    if (!library)
        return cp_fail(err, CP_ERR_UNAVAILABLE, "no NCCL: %s; put its folder on LD_LIBRARY_PATH",
                       dlerror());

    cp_status status = read_version(library, nccl, err);

    for (size_t i = 0; i < CP_COUNT(calls) && status == CP_OK; i++) {
        *calls[i].address = dlsym(library, calls[i].name);
        if (!*calls[i].address)
            status = cp_fail(err, CP_ERR_UNAVAILABLE, "%s has no %s", nccl->name, calls[i].name);
    }
    *(void **)&nccl->ncclCommWindowRegister = dlsym(library, "ncclCommWindowRegister");
    *(void **)&nccl->ncclCommWindowDeregister = dlsym(library, "ncclCommWindowDeregister");
    (void)dlclose(library);
    return status;
}

cp_status cp_libnccl_status(const cp_libnccl *nccl, ncclResult_t result, const char *call,
                            cp_error *err)
{
    if (result == ncclSuccess)
        return CP_OK;

    const char *detail = nccl->ncclGetLastError(NULL);

    return cp_fail(err, CP_ERR_FAILED, "%s: %s%s%s", call, nccl->ncclGetErrorString(result),
                   *detail ? ": " : "", detail);
}
