/* What the files of the strict provider share. */
#ifndef COLLPLAN_TESTS_FABRIC_SUPPORT_STRICT_INTERNAL_H
#define COLLPLAN_TESTS_FABRIC_SUPPORT_STRICT_INTERNAL_H

#include <rdma/fi_cm.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_rma.h>
#include <rdma/fi_tagged.h>

#include "tests/fabric/support/strict_efa.h"
#include "tests/support/support.h"

#define STRICT_INJECT_SIZE 64
#define STRICT_MTU 8928
#define STRICT_MAX_REGIONS 4096
#define STRICT_DEPTH 24 /* posts that a NIC holds; more get FI_EAGAIN */
#define STRICT_MAX_COMPLETIONS 16384

typedef struct {
    atomic_bool open;
    uint64_t key, access;
    char *start, *backing;
    size_t bytes;
} strict_region;

/* In memory that all ranks share, so that a writer can check its target. */
typedef struct {
    strict_counts counts;
    atomic_int region_count;
    strict_region regions[STRICT_MAX_REGIONS];
} strict_world;

extern strict_world *strict;
extern strict_config config;

typedef struct strict_nic strict_nic;

typedef struct {
    struct fid_mr fid, *real;
    strict_nic *nic;
    strict_region *region;
} strict_mr;

typedef struct {
    struct fid_ep fid, *real;
    strict_nic *nic;
    bool low_latency;
} strict_ep;

typedef enum {
    STRICT_INJECT,
    STRICT_SEND,
    STRICT_TAGGED,
    STRICT_WRITE,
    STRICT_READ
} strict_post_kind;

typedef struct {
    strict_post_kind kind;
    struct fid_ep *ep;
    fi_addr_t peer;
    struct iovec local;
    struct fi_rma_iov remote;
    uint64_t data; /* or the tag */
    void *context;
    char injected[STRICT_INJECT_SIZE];
} strict_post;

/* A fabric, with its one domain and that domain's one queue. */
struct strict_nic {
    struct fid_fabric fabric, *real_fabric;
    struct fid_domain domain, *real_domain;
    struct fid_cq cq, *real_cq;
    struct fi_info *real_info;
    uint64_t caps;
    size_t cq_size;
    long index;
    void *failed; /* the context of an operation whose error is waiting */
    test_rng rng;

    strict_post posts[STRICT_DEPTH];
    size_t post_count;
    struct fi_cq_data_entry completions[STRICT_MAX_COMPLETIONS];
    size_t completion_count;
};

#define STRICT_NIC(pointer, member) ((strict_nic *)((char *)(pointer)-offsetof(strict_nic, member)))

/* Records the violation, and returns -FI_EINVAL. */
int strict_reject(const char *rule);

extern struct fi_ops_msg strict_msg_ops;
extern struct fi_ops_rma strict_rma_ops;
extern struct fi_ops_tagged strict_tagged_ops;
extern struct fi_ops_cq strict_cq_ops;

#endif
