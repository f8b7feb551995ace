/* Every provider is asked in the terms that EFA sets (fi_efa(7)), so one code path serves all. */
#include "exec/backends/fabric/provider.h"

#include <rdma/fi_errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/phrase.h"
#include "exec/backends/fabric/domains.h"

#define OLDEST FI_VERSION(1, 17)
#define EFA_WRITE_SINCE FI_VERSION(1, 18)
#define DMABUF_SINCE FI_VERSION(1, 20)
#define NO_SHM_SINCE FI_VERSION(1, 21)

cp_status cp_fi_check(long result, const char *call, cp_error *err)
{
    if (result >= 0)
        return CP_OK;
    return cp_fail(err, CP_ERR_FAILED, "libfabric: %s: %s", call, fi_strerror((int)-result));
}

static uint32_t usable_version(void)
{
    uint32_t built = FI_VERSION(FI_MAJOR_VERSION, FI_MINOR_VERSION), loaded = fi_version();

    return loaded < built ? loaded : built;
}

static const char *too_old(uint32_t version, const char *feature, uint32_t since, cp_error *text)
{
    cp_error_set(text, "%s libfabric %u.%u, which is too old for %s (%u.%u)",
                 version < fi_version() ? "collplan was built with" : "this is", FI_MAJOR(version),
                 FI_MINOR(version), feature, FI_MAJOR(since), FI_MINOR(since));
    return text->message;
}

void cp_provider_warn(cp_provider *provider, const char *cause, const char *effect)
{
    cp_append(provider->warning, sizeof provider->warning, "; ", "%s, so %s", cause, effect);
}

/* Returns NULL if no provider matches. name may be NULL. */
static struct fi_info *query(const char *name, bool writes, bool gpudirect, bool reads)
{
    struct fi_info *hints = fi_allocinfo(), *list = NULL;

    if (!hints)
        return NULL;
    hints->caps = FI_MSG | FI_SEND | FI_RECV;
    hints->caps |= writes ? FI_RMA | FI_WRITE | FI_REMOTE_WRITE : FI_TAGGED;
    hints->caps |= gpudirect ? FI_HMEM : 0;
    hints->caps |= reads ? FI_RMA | FI_READ | FI_REMOTE_READ : 0;
    hints->mode = FI_CONTEXT | FI_CONTEXT2;
    hints->ep_attr->type = FI_EP_RDM;
    hints->domain_attr->threading = FI_THREAD_DOMAIN;
    hints->domain_attr->cq_data_size = writes ? sizeof(uint32_t) : 0;
    hints->domain_attr->mr_mode = FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY |
                                  (gpudirect ? FI_MR_HMEM : 0);
    hints->fabric_attr->prov_name = (char *)name;
    if (fi_getinfo(usable_version(), NULL, NULL, 0, hints, &list) != 0)
        list = NULL;
    hints->fabric_attr->prov_name = NULL; /* it was only borrowed */
    fi_freeinfo(hints);
    return list;
}

/* "tcp;ofi_rxm" is asked for as "tcp". */
static bool is_named(const struct fi_info *info, const char *name)
{
    const char *own = info->fabric_attr->prov_name;
    size_t length = strlen(name);

    return strncasecmp(own, name, length) == 0 && (own[length] == '\0' || own[length] == ';');
}

static bool is_present(const char *name)
{
    bool present = false;

    for (int writes = 0; writes < 2 && !present; writes++) {
        struct fi_info *list = query(name, writes, false, false);

        present = list && is_named(list, name);
        fi_freeinfo(list);
    }
    return present;
}

static cp_status fail_absent(const char *name, cp_error *err)
{
    struct fi_info *list = query(NULL, false, false, false);
    char names[512] = "";

    for (const struct fi_info *info = list; info; info = info->next) {
        char core[64];
        const struct fi_info *first = list;

        snprintf(core, sizeof core, "%s", info->fabric_attr->prov_name);
        core[strcspn(core, ";")] = '\0';
        while (first != info && !is_named(first, core))
            first = first->next;
        if (first == info)
            cp_append(names, sizeof names, ", ", "%s", core);
    }
    fi_freeinfo(list);
    return cp_fail(
        err, CP_ERR_UNAVAILABLE,
        "libfabric has no provider '%s' on this machine; the providers present are: %s%s", name,
        *names ? names : "none", getenv("FI_PROVIDER") ? " (FI_PROVIDER limits them)" : "");
}

/* Until libfabric 1.18 the better TCP provider was called net. */
static const char *best_name(const cp_fabric_options *options, const cp_team *team)
{
    if (is_present("efa"))
        return "efa";
    if (team->machines <= 1 && !*options->interfaces && is_present("shm"))
        return "shm";
    return fi_version() < FI_VERSION(1, 18) && is_present("net") ? "net" : "tcp";
}

/* Takes the first that the provider has of: GPUDirect with writes, without them, and then the same
 * two on host memory. gpu is NULL if GPUDirect is not wanted. */
static void query_best(const char *name, bool may_write, bool may_send, const cp_device_info *gpu,
                       cp_provider *provider)
{
    for (int attempt = gpu ? 0 : 2; attempt < 4 && !provider->list; attempt++) {
        provider->gpudirect = attempt < 2;
        provider->flushes = provider->gpudirect && gpu->needs_flush_read && !provider->is_shm;
        provider->writes = attempt % 2 == 0;
        if (provider->writes ? may_write : may_send)
            provider->list = query(name, provider->writes, provider->gpudirect, provider->flushes);
    }
}

static cp_status negotiate(const char *name, const cp_fabric_options *options, const cp_gpu *gpu,
                           cp_provider *provider, cp_error *err)
{
    bool may_write = options->mode != CP_TRANSFER_SENDRECV;
    bool may_send = options->mode != CP_TRANSFER_WRITE;
    const char *no_writes = "the provider has no RDMA write";
    const cp_device_info *direct = gpu && options->gpudirect ? &gpu->all[gpu->index] : NULL;
    cp_error old_write, old_shm, old_dmabuf;

    if (provider->is_efa && provider->version < EFA_WRITE_SINCE) {
        no_writes = too_old(provider->version, "EFA's RDMA write", EFA_WRITE_SINCE, &old_write);
        may_write = false;
    }
    query_best(name, may_write, may_send, direct, provider);
    if (!provider->list)
        return cp_fail(err, CP_ERR_UNAVAILABLE, "provider %s: %s", name,
                       options->mode == CP_TRANSFER_SENDRECV ? "the provider has no tagged messages"
                                                             : no_writes);
    if (!provider->writes && options->mode == CP_TRANSFER_AUTO)
        cp_provider_warn(provider, no_writes, "data goes by send and receive");
    if (direct && !provider->gpudirect)
        cp_provider_warn(provider,
                         direct->needs_flush_read ? "the provider has no FI_HMEM with RDMA read"
                                                  : "the provider has no FI_HMEM",
                         "GPU buffers are staged through the host");

    if (provider->is_efa && provider->flushes && provider->version < NO_SHM_SINCE)
        cp_provider_warn(
            provider,
            too_old(provider->version, "turning shared memory off", NO_SHM_SINCE, &old_shm),
            "set FI_EFA_ENABLE_SHM_TRANSFER=0 for this GPU");

    provider->dmabuf = provider->gpudirect && options->dmabuf;
    if (provider->dmabuf && provider->version < DMABUF_SINCE) {
        cp_provider_warn(provider, too_old(provider->version, "dmabuf", DMABUF_SINCE, &old_dmabuf),
                         "GPU buffers are registered by address");
        provider->dmabuf = false;
    }
    return CP_OK;
}

cp_status cp_provider_choose(const cp_fabric_options *options, const cp_team *team,
                             const cp_gpu *gpu, cp_provider *provider, cp_error *err)
{
    cp_provider chosen = {.version = usable_version()};
    cp_error text;

    if (chosen.version < OLDEST)
        return cp_fail(err, CP_ERR_UNAVAILABLE, "%s",
                       too_old(chosen.version, "the fabric backend", OLDEST, &text));
    const char *name = options->provider ? options->provider : best_name(options, team);

    if (!is_present(name))
        return fail_absent(name, err);
    chosen.is_efa = strcasecmp(name, "efa") == 0;
    chosen.is_shm = strcasecmp(name, "shm") == 0;
    if (chosen.is_shm && team->machines > 1)
        return cp_fail(err, CP_ERR_INPUT, "provider shm cannot join ranks on %d machines",
                       team->machines);

    cp_status status = negotiate(name, options, gpu, &chosen, err);

    if (status == CP_OK) {
        snprintf(chosen.name, sizeof chosen.name, "%s", chosen.list->fabric_attr->prov_name);
        if (chosen.is_efa && strcmp(chosen.list->fabric_attr->name, "efa") != 0)
            snprintf(chosen.fabric, sizeof chosen.fabric, "%s", chosen.list->fabric_attr->name);
        status = cp_choose_domains(options, team, gpu, &chosen, err);
    }
    if (status == CP_OK)
        *provider = chosen;
    else
        cp_provider_free(&chosen);
    return status;
}

void cp_provider_free(cp_provider *provider)
{
    fi_freeinfo(provider->list);
    provider->list = NULL;
}
