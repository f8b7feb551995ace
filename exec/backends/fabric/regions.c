#include "exec/backends/fabric/regions.h"

#include <unistd.h>

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

size_t cp_round_to_pages(size_t bytes)
{
    size_t page = page_size();

    return (bytes + page - 1) / page * page;
}

static void deregister(cp_memory_region *region)
{
    for (int rail = 0; rail < CP_MAX_RAILS; rail++) {
        if (region->mrs[rail])
            fi_close(&region->mrs[rail]->fid);
        region->mrs[rail] = NULL;
    }
}

static void drop(cp_memory_region *region)
{
    deregister(region);
    *region = (cp_memory_region){0};
}

static cp_status register_on_rails(cp_memory_regions *regions, cp_memory_region *region,
                                   struct fi_mr_attr *attr, uint64_t flags, cp_error *err)
{
    attr->requested_key = ++regions->registrations; /* for providers that do not choose keys */
    for (int rail = 0; rail < regions->rails->count; rail++) {
        struct fid_mr *mr = NULL;
        int result = fi_mr_regattr(regions->rails->at[rail].domain, attr, flags, &mr);

        /* A provider may offer FI_HMEM although libfabric was built without CUDA. */
        if (result == -FI_ENOSYS && attr->iface == FI_HMEM_CUDA)
            return cp_fail(err, CP_ERR_FAILED,
                           "this libfabric cannot register CUDA memory; use EFA's, or set "
                           "COLLPLAN_FABRIC_GPUDIRECT=false to stage it through the host");
        if (cp_fi_check(result, "fi_mr_regattr", err) != CP_OK)
            return cp_fail_at(err, CP_ERR_FAILED, "cannot register %zu bytes (see ulimit -l)",
                              region->bytes);
        region->mrs[rail] = mr;
        region->descriptors[rail] = fi_mr_desc(mr);
        region->keys[rail] = fi_mr_key(mr);
    }
    return CP_OK;
}

static cp_status register_dmabuf(cp_memory_regions *regions, cp_memory_region *region,
                                 struct fi_mr_attr attr, cp_error *err)
{
#if CP_HEADERS_SINCE(1, 20)
    struct fi_mr_dmabuf dmabuf = {.len = region->bytes};
    cp_status status = regions->gpu->ops->export_dmabuf(region->start, region->bytes, &dmabuf.fd,
                                                        &dmabuf.offset, err);

    if (status != CP_OK)
        return status;
    dmabuf.base_addr = region->start - dmabuf.offset;
    attr.dmabuf = &dmabuf;
    status = register_on_rails(regions, region, &attr, FI_MR_DMABUF, err);
    close(dmabuf.fd);
    return status;
#else
    (void)regions, (void)region, (void)attr;
    return cp_fail(err, CP_ERR_UNAVAILABLE, "this build has no dmabuf");
#endif
}

static cp_status register_region(cp_memory_regions *regions, cp_memory_region *region, bool on_gpu,
                                 cp_error *err)
{
    struct iovec range = {region->start, region->bytes};
    struct fi_mr_attr attr = {.mr_iov = &range, .iov_count = 1, .access = FI_SEND | FI_RECV};

    if (regions->provider->writes)
        attr.access |= FI_WRITE | FI_REMOTE_WRITE;
    if (regions->provider->flushes)
        attr.access |= on_gpu ? FI_REMOTE_READ : FI_READ;
    if (on_gpu) {
        attr.iface = FI_HMEM_CUDA;
        attr.device.cuda = regions->gpu->ordinal;
    }
    if (!on_gpu || !regions->provider->dmabuf)
        return register_on_rails(regions, region, &attr, 0, err);

    /* A driver may export a dmabuf that the kernel cannot import for RDMA, as before Linux 5.12. */
    cp_error as_dmabuf;

    if (register_dmabuf(regions, region, attr, &as_dmabuf) == CP_OK)
        return CP_OK;
    deregister(region);
    if (register_on_rails(regions, region, &attr, 0, err) == CP_OK)
        return CP_OK;
    return cp_fail_at(err, CP_ERR_FAILED, "as a dmabuf: %s; by address", as_dmabuf.message);
}

static cp_memory_region *find(cp_memory_regions *regions, uintptr_t start, size_t bytes)
{
    for (size_t i = 0; i < regions->slots_used; i++) {
        cp_memory_region *region = &regions->slots[i];

        if ((uintptr_t)region->start <= start &&
            start + bytes <= (uintptr_t)region->start + region->bytes)
            return region;
    }
    return NULL;
}

/* A free slot was last used at 0, so the first such is taken before any region is evicted. */
static cp_memory_region *make_room(cp_memory_regions *regions)
{
    cp_memory_region *oldest = NULL;

    for (cp_memory_region *slot = regions->slots; slot < regions->slots + CP_MAX_MEMORY_REGIONS;
         slot++)
        if (slot->users == 0 && (!oldest || slot->last_use < oldest->last_use))
            oldest = slot;
    if (oldest) {
        drop(oldest);
        regions->slots_used += oldest == regions->slots + regions->slots_used;
    }
    return oldest;
}

cp_status cp_memory_region_acquire(cp_memory_regions *regions, void *memory, size_t bytes,
                                   bool on_gpu, cp_memory_region **region, cp_error *err)
{
    cp_memory_region *found = find(regions, (uintptr_t)memory, bytes);

    if (!found) {
        size_t lead = (uintptr_t)memory % page_size();

        found = make_room(regions);
        if (!found)
            return cp_fail(err, CP_ERR_FAILED, "all %d registrations are in use",
                           CP_MAX_MEMORY_REGIONS);
        found->start = (char *)memory - lead;
        found->bytes = cp_round_to_pages(lead + bytes);

        cp_status status = register_region(regions, found, on_gpu, err);

        if (status != CP_OK) {
            drop(found);
            return status;
        }
    }
    found->users++;
    found->last_use = ++regions->uses;
    *region = found;
    return CP_OK;
}

void cp_memory_regions_forget(cp_memory_regions *regions, const void *memory, size_t bytes)
{
    for (size_t i = 0; i < regions->slots_used; i++) {
        uintptr_t start = (uintptr_t)regions->slots[i].start;

        if (start < (uintptr_t)memory + bytes &&
            (uintptr_t)memory < start + regions->slots[i].bytes)
            drop(&regions->slots[i]);
    }
}

void cp_memory_regions_clear(cp_memory_regions *regions)
{
    for (size_t i = 0; i < regions->slots_used; i++)
        drop(&regions->slots[i]);
}
