/* The choice of a libfabric provider, and of one of its domains for each rail. */
#ifndef COLLPLAN_EXEC_BACKENDS_FABRIC_PROVIDER_H
#define COLLPLAN_EXEC_BACKENDS_FABRIC_PROVIDER_H

#include <rdma/fabric.h>

#include "exec/backends/fabric/options.h"
#include "exec/device.h"

#define CP_HEADERS_SINCE(major, minor)                                                             \
    (FI_MAJOR_VERSION > (major) || (FI_MAJOR_VERSION == (major) && FI_MINOR_VERSION >= (minor)))

/* The GPU that holds this rank's buffers. A launcher may hide the others from it, so the machine's
 * GPUs are those that it sees and those that the machine's other ranks use. */
typedef struct {
    const cp_device *ops;
    int ordinal;                        /* the device's number in this process */
    cp_device_info all[CP_MAX_DEVICES]; /* in the same order on every rank */
    int count, index;
    bool shared; /* some two ranks of the job have the same GPU */
} cp_gpu;

typedef struct {
    char name[64];    /* as libfabric gives it: "efa", "tcp;ofi_rxm" */
    char fabric[32];  /* EFA's, unless it is the plain one: "efa-direct" */
    uint32_t version; /* the older of the library's and that of the headers built with */
    bool is_efa, is_shm;
    bool writes;    /* large messages go by RDMA write; otherwise by tagged send and receive */
    bool gpudirect; /* the NIC reaches the GPU's memory, through FI_HMEM */
    bool dmabuf;    /* the GPU's memory may be registered as a dmabuf */
    bool flushes;   /* each receive ends with a read of the GPU by the NICs that wrote to it */
    char warning[256];

    struct fi_info *list;
    struct fi_info *rails[CP_MAX_RAILS]; /* these point into list */
    int rail_count;
} cp_provider;

/* gpu is NULL if the buffers are on the host. A provider that is asked for and absent gives
 * CP_ERR_UNAVAILABLE. On CP_OK the caller releases *provider with cp_provider_free(). */
cp_status cp_provider_choose(const cp_fabric_options *options, const cp_team *team,
                             const cp_gpu *gpu, cp_provider *provider, cp_error *err);
void cp_provider_free(cp_provider *provider);

/* Adds "CAUSE, so EFFECT" to the warning. */
void cp_provider_warn(cp_provider *provider, const char *cause, const char *effect);

/* Turns what a libfabric call returned into a status. */
cp_status cp_fi_check(long result, const char *call, cp_error *err);

#endif
