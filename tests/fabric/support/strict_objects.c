/* The strict provider: discovery, and its objects. An operation that is left out is NULL. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "exec/backends/fabric/provider.h"
#include "tests/fabric/support/fake_gpu.h"
#include "tests/fabric/support/job.h"
#include "tests/fabric/support/strict_internal.h"

#define MR_MODE (FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY)

typedef int getinfo_call(uint32_t version, const char *node, const char *service, uint64_t flags,
                         const struct fi_info *hints, struct fi_info **info);
typedef int fabric_call(struct fi_fabric_attr *attr, struct fid_fabric **fabric, void *context);

getinfo_call real_getinfo __asm__("__real_fi_getinfo"), strict_getinfo __asm__("__wrap_fi_getinfo");
fabric_call real_fabric __asm__("__real_fi_fabric"), strict_fabric __asm__("__wrap_fi_fabric");
uint32_t real_version(void) __asm__("__real_fi_version");
uint32_t strict_version(void) __asm__("__wrap_fi_version");

strict_world *strict;
strict_config config;

const strict_counts *strict_efa_install(const strict_config *wanted)
{
    config = wanted ? *wanted : (strict_config){0};
    strict = job_shared_memory(sizeof *strict);
    return &strict->counts;
}

int strict_reject(const char *rule)
{
    if (strict->counts.violations++ == 0)
        snprintf(strict->counts.violation, sizeof strict->counts.violation, "%s", rule);
    return -FI_EINVAL;
}

uint32_t strict_version(void)
{
    return config.version ? config.version : real_version();
}

static bool is_ours(const char *name)
{
    return config.name && name && strcmp(name, config.name) == 0;
}

static struct fi_info *shm_info(void)
{
    struct fi_info *hints = fi_allocinfo(), *info = NULL;

    require(hints);
    hints->caps = FI_MSG | FI_TAGGED | FI_RMA;
    hints->domain_attr->mr_mode = FI_MR_VIRT_ADDR;
    hints->fabric_attr->prov_name = strdup("shm");
    require(real_getinfo(FI_VERSION(1, 17), NULL, NULL, 0, hints, &info) == 0);
    fi_freeinfo(hints);
    return info;
}

static bool accepts(const struct fi_info *hints)
{
    uint64_t lacks = (config.no_writes ? FI_WRITE : 0) | (config.no_tags ? FI_TAGGED : 0) |
                     (config.hmem ? 0 : FI_HMEM) | FI_FENCE | FI_RMA_EVENT | FI_ATOMIC;
    int mr_mode = MR_MODE | (hints->caps & FI_HMEM ? FI_MR_HMEM : 0);

    return !(hints->caps & lacks) && hints->mode & FI_CONTEXT2 &&
           hints->ep_attr->type == FI_EP_RDM &&
           (hints->domain_attr->mr_mode & mr_mode) == mr_mode &&
           hints->domain_attr->cq_data_size <= 4 && !hints->tx_attr->msg_order &&
           !hints->rx_attr->msg_order;
}

int strict_getinfo(uint32_t version, const char *node, const char *service, uint64_t flags,
                   const struct fi_info *hints, struct fi_info **info)
{
    if (!hints || !is_ours(hints->fabric_attr->prov_name))
        return real_getinfo(version, node, service, flags, hints, info);
    if (!accepts(hints))
        return -FI_ENODATA;
    for (int i = 0; i < config.nics; i++, info = &(*info)->next) {
        char name[16];

        snprintf(name, sizeof name, "nic%d", i);
        *info = fi_dupinfo(hints);
        require(*info);
        (*info)->fabric_attr->name = strdup(config.fabric ? config.fabric : config.name);
        (*info)->domain_attr->name = strdup(name);
        (*info)->domain_attr->cq_data_size = 4;
        (*info)->tx_attr->inject_size = STRICT_INJECT_SIZE;
    }
    return 0;
}

static int close_real(struct fid *real)
{
    int result = fi_close(real);

    strict->counts.open_objects--;
    return result == 0 ? 0 : strict_reject("an object was closed before its children");
}

static int opened(int result)
{
    strict->counts.open_objects += result == 0;
    return result;
}

static int close_mr(struct fid *fid)
{
    strict_mr *mr = (strict_mr *)fid;
    int result = close_real(&mr->real->fid);

    mr->region->open = false;
    free(mr);
    return result;
}

static struct iovec range_of(const struct fi_mr_attr *attr, uint64_t flags)
{
#if CP_HEADERS_SINCE(1, 20)
    if (flags & FI_MR_DMABUF) {
        if (fcntl(attr->dmabuf->fd, F_GETFD) < 0 || attr->dmabuf->offset != FAKE_DMABUF_OFFSET)
            strict_reject("a dmabuf needs its descriptor and its offset");
        strict->counts.dmabuf_registrations++;
        return (struct iovec){(char *)attr->dmabuf->base_addr + attr->dmabuf->offset,
                              attr->dmabuf->len};
    }
#endif
    (void)flags;
    return *attr->mr_iov;
}

static int register_memory(struct fid *fid, const struct fi_mr_attr *attr, uint64_t flags,
                           struct fid_mr **result)
{
    static struct fi_ops ops = {sizeof ops, .close = close_mr};
    strict_nic *nic = STRICT_NIC(fid, domain);
    struct iovec range = range_of(attr, flags);
    char *on_gpu = fake_gpu_backing(range.iov_base);
    int index = strict->region_count++;

    if (attr->iface != (on_gpu ? FI_HMEM_CUDA : FI_HMEM_SYSTEM) ||
        (on_gpu && !(nic->caps & FI_HMEM)))
        return strict_reject("GPU memory, and only that, is registered through FI_HMEM");
    if (flags && config.no_dmabuf_on_odd_nics && nic->index % 2)
        return -FI_EOPNOTSUPP;
    strict_mr *mr = calloc(1, sizeof *mr);

    require(mr && index < STRICT_MAX_REGIONS);
    strict_region *region = &strict->regions[index];

    *region = (strict_region){true,           0x5eed0000U + (unsigned)index,    attr->access,
                              range.iov_base, on_gpu ? on_gpu : range.iov_base, range.iov_len};
    *mr = (strict_mr){{{FI_CLASS_MR, NULL, &ops}, mr, region->key}, NULL, nic, region};
    *result = &mr->fid;
    strict->counts.registrations++;
    strict->counts.gpu_registrations += on_gpu != NULL;
    return opened(fi_mr_reg(nic->real_domain, region->backing, region->bytes, attr->access, 0,
                            region->key, 0, &mr->real, NULL));
}

static int close_ep(struct fid *fid)
{
    strict_ep *ep = (strict_ep *)fid;
    int result = close_real(&ep->real->fid);

    free(ep);
    return result;
}

static int bind_ep(struct fid *fid, struct fid *other, uint64_t flags)
{
    strict_ep *ep = (strict_ep *)fid;

    return fi_ep_bind(ep->real, other == &ep->nic->cq.fid ? &ep->nic->real_cq->fid : other, flags);
}

static int control_ep(struct fid *fid, int command, void *argument)
{
    return fi_control(&((strict_ep *)fid)->real->fid, command, argument);
}

static int get_name(struct fid *fid, void *address, size_t *length)
{
    return fi_getname(&((strict_ep *)fid)->real->fid, address, length);
}

static int get_option(struct fid *fid, int level, int name, void *value, size_t *length)
{
    return fi_getopt(&((strict_ep *)fid)->real->fid, level, name, value, length);
}

static int set_option(struct fid *fid, int level, int name, const void *value, size_t length)
{
    return fi_setopt(&((strict_ep *)fid)->real->fid, level, name, value, length);
}

static int open_ep(struct fid_domain *domain, struct fi_info *info, struct fid_ep **result,
                   void *context)
{
    static struct fi_ops ops = {sizeof ops, .close = close_ep, .bind = bind_ep,
                                .control = control_ep};
    static struct fi_ops_ep ep_ops = {sizeof ep_ops, .getopt = get_option, .setopt = set_option};
    static struct fi_ops_cm cm_ops = {sizeof cm_ops, .getname = get_name};
    strict_nic *nic = STRICT_NIC(domain, domain);
    strict_ep *ep = calloc(1, sizeof *ep);

    require(ep);
    ep->fid = (struct fid_ep){{FI_CLASS_EP, context, &ops},
                              &ep_ops,
                              &cm_ops,
                              &strict_msg_ops,
                              .rma = nic->caps & FI_RMA ? &strict_rma_ops : NULL,
                              .tagged = nic->caps & FI_TAGGED ? &strict_tagged_ops : NULL};
    ep->nic = nic;
    ep->low_latency = info->tx_attr->tclass == FI_TC_LOW_LATENCY;
    *result = &ep->fid;
    return opened(fi_endpoint(nic->real_domain, nic->real_info, &ep->real, NULL));
}

static int open_av(struct fid_domain *domain, struct fi_av_attr *attr, struct fid_av **av,
                   void *context)
{
    return fi_av_open(STRICT_NIC(domain, domain)->real_domain, attr, av, context);
}

static int close_cq(struct fid *fid)
{
    return close_real(&STRICT_NIC(fid, cq)->real_cq->fid);
}

static int open_cq(struct fid_domain *domain, struct fi_cq_attr *attr, struct fid_cq **cq,
                   void *context)
{
    static struct fi_ops ops = {sizeof ops, .close = close_cq};
    strict_nic *nic = STRICT_NIC(domain, domain);

    require(attr->format == FI_CQ_FORMAT_DATA && attr->size < STRICT_MAX_COMPLETIONS);
    nic->cq = (struct fid_cq){{FI_CLASS_CQ, context, &ops}, &strict_cq_ops};
    nic->cq_size = attr->size;
    *cq = &nic->cq;
    return opened(fi_cq_open(nic->real_domain, attr, &nic->real_cq, NULL));
}

static int close_domain(struct fid *fid)
{
    return close_real(&STRICT_NIC(fid, domain)->real_domain->fid);
}

static int open_domain(struct fid_fabric *fabric, struct fi_info *info, struct fid_domain **domain,
                       void *context)
{
    static struct fi_ops ops = {sizeof ops, .close = close_domain};
    static struct fi_ops_domain domain_ops = {sizeof domain_ops, .av_open = open_av,
                                              .cq_open = open_cq, .endpoint = open_ep};
    static struct fi_ops_mr mr_ops = {sizeof mr_ops, .regattr = register_memory};
    strict_nic *nic = STRICT_NIC(fabric, fabric);

    nic->domain = (struct fid_domain){{FI_CLASS_DOMAIN, context, &ops}, &domain_ops, &mr_ops};
    nic->caps = info->caps;
    nic->index = strtol(info->domain_attr->name + strlen("nic"), NULL, 10);
    strict->counts.opens[nic->index]++;
    *domain = &nic->domain;
    return opened(fi_domain(nic->real_fabric, nic->real_info, &nic->real_domain, NULL));
}

static int close_fabric(struct fid *fid)
{
    strict_nic *nic = STRICT_NIC(fid, fabric);
    int result = close_real(&nic->real_fabric->fid);

    fi_freeinfo(nic->real_info);
    free(nic);
    return result;
}

int strict_fabric(struct fi_fabric_attr *attr, struct fid_fabric **fabric, void *context)
{
    static struct fi_ops ops = {sizeof ops, .close = close_fabric};
    static struct fi_ops_fabric fabric_ops = {sizeof fabric_ops, .domain = open_domain};

    if (!is_ours(attr->prov_name))
        return real_fabric(attr, fabric, context);
    strict_nic *nic = calloc(1, sizeof *nic);

    require(nic);
    nic->fabric = (struct fid_fabric){{FI_CLASS_FABRIC, context, &ops}, .ops = &fabric_ops};
    nic->real_info = shm_info();
    nic->rng.state = (uint64_t)strict->counts.open_objects + 1;
    *fabric = &nic->fabric;
    return opened(real_fabric(nic->real_info->fabric_attr, &nic->real_fabric, NULL));
}
