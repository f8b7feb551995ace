/* A rank's rails: for each, a domain with its endpoints, and the addresses of every peer. */
#ifndef COLLPLAN_EXEC_BACKENDS_FABRIC_RAILS_H
#define COLLPLAN_EXEC_BACKENDS_FABRIC_RAILS_H

#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>

#include "exec/backends/fabric/provider.h"

/* EFA does not guard a completion queue against overflow, so its users must stay within this. */
#define CP_QUEUE_SIZE 8192

typedef enum {
    CP_DATA_ENDPOINT,
    CP_CONTROL_ENDPOINT, /* in the low-latency traffic class */
    CP_ENDPOINT_KINDS
} cp_endpoint_kind;

typedef struct {
    struct fid_ep *ep;
    fi_addr_t *peers; /* by rank */
    size_t inject_size;
} cp_endpoint;

typedef struct {
    struct fi_info *info;
    struct fid_fabric *fabric;
    struct fid_domain *domain;
    struct fid_av *av;
    struct fid_cq *cq; /* shared by both endpoints */
    cp_endpoint endpoints[CP_ENDPOINT_KINDS];
} cp_rail;

typedef struct {
    cp_rail at[CP_MAX_RAILS];
    int count;          /* the same on every rank */
    int endpoint_count; /* of each rail; if 1, control messages share the data endpoint */
} cp_rails;

/* Every rank calls this. It borrows provider. Even after a failure, call cp_rails_stop(), drop any
 * registrations, and call cp_rails_close(). */
cp_status cp_rails_open(cp_provider *provider, const cp_fabric_options *options,
                        const cp_team *team, cp_rails *rails, cp_error *err);

/* Closes the endpoints, so that no transfer touches any memory from then on. */
void cp_rails_stop(cp_rails *rails);
void cp_rails_close(cp_rails *rails);

/* Once every peer has mapped the shm provider's file, this removes its name, so that not even
 * SIGKILL can leave it behind. */
void cp_rails_unlink_shared_memory(const cp_rails *rails);

#endif
