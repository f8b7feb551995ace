/* The installed libnccl, loaded at run time. */
#ifndef COLLPLAN_EXEC_BACKENDS_NCCL_LIBRARY_H
#define COLLPLAN_EXEC_BACKENDS_NCCL_LIBRARY_H

#include <nccl.h>

#include "base/error.h"

#define CP_LIBNCCL_CALLS(X)                                                                        \
    X(ncclGetErrorString)                                                                          \
    X(ncclGetLastError)                                                                            \
    X(ncclGetUniqueId)                                                                             \
    X(ncclCommInitRank)                                                                            \
    X(ncclCommDestroy)                                                                             \
    X(ncclCommAbort)                                                                               \
    X(ncclCommGetAsyncError)                                                                       \
    X(ncclMemAlloc)                                                                                \
    X(ncclMemFree)                                                                                 \
    X(ncclGroupStart)                                                                              \
    X(ncclGroupEnd)                                                                                \
    X(ncclAllReduce)                                                                               \
    X(ncclAllGather)                                                                               \
    X(ncclReduceScatter)                                                                           \
    X(ncclBroadcast)                                                                               \
    X(ncclReduce)                                                                                  \
    X(ncclSend)                                                                                    \
    X(ncclRecv)

typedef struct {
    int version;   /* 22809 */
    char name[32]; /* "nccl-2.28.9" */

#define CP_MEMBER(name) __typeof__(name) *(name);
    CP_LIBNCCL_CALLS(CP_MEMBER)
#undef CP_MEMBER

    /* These two are NULL before NCCL 2.27. Their types are spelt out, as nccl.h may be older than
     * the library. */
    ncclResult_t (*ncclCommWindowRegister)(ncclComm_t, void *, size_t, void **window, int flags);
    ncclResult_t (*ncclCommWindowDeregister)(ncclComm_t, void *window);
} cp_libnccl;

/* Opens libnccl.so.2 for the life of the process. It gives CP_ERR_UNAVAILABLE if the library is
 * missing, or too old to say what it ran. */
cp_status cp_libnccl_load(cp_libnccl *nccl, cp_error *err);

/* Makes a call, and if it fails says which, with NCCL's own account. */
#define CP_LIBNCCL(err, nccl, function, ...)                                                       \
    cp_libnccl_status(nccl, (nccl)->function(__VA_ARGS__), #function, err)

cp_status cp_libnccl_status(const cp_libnccl *nccl, ncclResult_t result, const char *call,
                            cp_error *err);

#endif
