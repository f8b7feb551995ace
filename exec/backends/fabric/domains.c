#include "exec/backends/fabric/domains.h"

#include <netinet/in.h>
#include <stdio.h>
#include <string.h>

#include "exec/backends/fabric/affinity.h"

typedef struct {
    struct fi_info *infos[CP_MAX_NICS];
    const char *names[CP_MAX_NICS];
    size_t count;
} domain_list;

static bool uses_ip(const struct fi_info *info)
{
    return info->src_addr &&
           (info->addr_format == FI_SOCKADDR_IN || info->addr_format == FI_SOCKADDR_IN6);
}

static bool is_loopback(const struct fi_info *info)
{
    const struct sockaddr_in *v4 = info->src_addr;
    const struct sockaddr_in6 *v6 = info->src_addr;

    if (info->addr_format == FI_SOCKADDR_IN)
        return ntohl(v4->sin_addr.s_addr) >> 24 == 127;
    return IN6_IS_ADDR_LOOPBACK(&v6->sin6_addr);
}

/* Lists one entry for each domain. All are of the kind that libfabric ranks first, and use IPv4 if
 * they can. */
static void list_domains(const cp_provider *provider, domain_list *domains)
{
    const struct fi_fabric_attr *first = provider->list->fabric_attr;

    for (struct fi_info *info = provider->list; info; info = info->next) {
        size_t at = 0;

        if (strcmp(info->fabric_attr->prov_name, first->prov_name) != 0 ||
            (provider->is_efa && strcmp(info->fabric_attr->name, first->name) != 0))
            continue;
        while (at < domains->count && strcmp(domains->names[at], info->domain_attr->name) != 0)
            at++;
        if (at == domains->count && at < CP_MAX_NICS) {
            domains->names[at] = info->domain_attr->name;
            domains->infos[domains->count++] = info;
        } else if (at < domains->count && info->addr_format == FI_SOCKADDR_IN &&
                   domains->infos[at]->addr_format == FI_SOCKADDR_IN6) {
            domains->infos[at] = info;
        }
    }
}

static cp_status choose_named(const char *names, const domain_list *domains,
                              size_t chosen[CP_MAX_NICS], size_t *count, cp_error *err)
{
    for (const char *at = names; *count < CP_MAX_NICS; at++) {
        char name[64];
        size_t length = strcspn(at, ",");

        snprintf(name, sizeof name, "%.*s", (int)length, at);
        if (cp_parse_name(name, "interface", domains->names, domains->count, &chosen[(*count)++],
                          err) != CP_OK)
            return cp_fail_at(err, CP_ERR_UNAVAILABLE, "%s",
                              cp_setting_at(CP_SETTING_FABRIC_INTERFACES)->name);
        at += length;
        if (!*at)
            break;
    }
    return CP_OK;
}

static size_t choose_by_reach(const domain_list *domains, bool local, size_t chosen[CP_MAX_NICS])
{
    for (size_t i = 0; i < domains->count; i++) {
        if (uses_ip(domains->infos[i]) && is_loopback(domains->infos[i]) == local) {
            chosen[0] = i;
            return 1;
        }
    }
    return 0;
}

static cp_pci_place place_of_nic(const struct fi_info *info)
{
    char address[32] = "";

    if (info->nic && info->nic->bus_attr && info->nic->bus_attr->bus_type == FI_BUS_PCI) {
        const struct fi_pci_attr *pci = &info->nic->bus_attr->attr.pci;

        snprintf(address, sizeof address, "%04x:%02x:%02x.%x", pci->domain_id, pci->bus_id,
                 pci->device_id, pci->function_id);
    }
    return cp_pci_place_of(address);
}

static size_t choose_nearest(const domain_list *domains, const cp_team *team, const cp_gpu *gpu,
                             size_t chosen[CP_MAX_NICS])
{
    cp_pci_place nics[CP_MAX_NICS], users[CP_MAX_DEVICES] = {{""}};
    int user_count = gpu ? gpu->count : team->local_ranks;
    int user = gpu ? gpu->index : team->local_rank;

    for (size_t i = 0; i < domains->count; i++)
        nics[i] = place_of_nic(domains->infos[i]);
    for (int i = 0; gpu && i < gpu->count; i++)
        users[i] = cp_pci_place_of(gpu->all[i].pci_address);
    return cp_nearest_nics(nics, domains->count, users,
                           (size_t)(user_count < CP_MAX_DEVICES ? user_count : CP_MAX_DEVICES),
                           (size_t)(user % CP_MAX_DEVICES), chosen);
}

cp_status cp_choose_domains(const cp_fabric_options *options, const cp_team *team,
                            const cp_gpu *gpu, cp_provider *provider, cp_error *err)
{
    domain_list domains = {.count = 0};
    size_t chosen[CP_MAX_NICS] = {0}, count = 0;
    cp_status status = CP_OK;

    list_domains(provider, &domains);
    if (*options->interfaces)
        status = choose_named(options->interfaces, &domains, chosen, &count, err);
    else if (uses_ip(provider->list))
        count = choose_by_reach(&domains, team->machines <= 1, chosen);
    else
        count = choose_nearest(&domains, team, gpu, chosen);
    if (status != CP_OK)
        return status;
    if (count == 0)
        return cp_fail(err, CP_ERR_UNAVAILABLE, "provider %s has no %s interface; name one in %s",
                       provider->name, team->machines <= 1 ? "loopback" : "network",
                       cp_setting_at(CP_SETTING_FABRIC_INTERFACES)->name);

    for (size_t i = 0; i < count && provider->rail_count < options->max_rails; i++)
        provider->rails[provider->rail_count++] = domains.infos[chosen[i]];
    return CP_OK;
}
