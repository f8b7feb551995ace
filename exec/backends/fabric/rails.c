#include "exec/backends/fabric/rails.h"

#include <rdma/fi_cm.h>
#include <rdma/fi_errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#if CP_HEADERS_SINCE(1, 18)
#include <rdma/fi_ext.h>
#endif

#define ADDRESS_SIZE 64
#define SHM_PREFIX "fi_shm://"

/* What the ranks must agree on. */
typedef struct {
    char provider[64], fabric[32];
    uint64_t eager_limit, stripe_size, chunk_size;
    bool writes, gpudirect;
} shared_settings;

/* What each rank tells the others. */
typedef struct {
    shared_settings settings;
    int rail_count;
    char addresses[CP_MAX_RAILS][CP_ENDPOINT_KINDS][ADDRESS_SIZE];
} rank_info;

static cp_status open_domain(cp_rail *rail, int ranks, cp_error *err)
{
    struct fi_av_attr av = {.type = FI_AV_TABLE, .count = (size_t)ranks * CP_ENDPOINT_KINDS};
    struct fi_cq_attr cq = {.size = CP_QUEUE_SIZE, .format = FI_CQ_FORMAT_DATA};
    cp_status status =
        cp_fi_check(fi_fabric(rail->info->fabric_attr, &rail->fabric, NULL), "fi_fabric", err);

    if (status == CP_OK)
        status =
            cp_fi_check(fi_domain(rail->fabric, rail->info, &rail->domain, NULL), "fi_domain", err);
    if (status == CP_OK)
        status = cp_fi_check(fi_av_open(rail->domain, &av, &rail->av, NULL), "fi_av_open", err);
    if (status == CP_OK)
        status = cp_fi_check(fi_cq_open(rail->domain, &cq, &rail->cq, NULL), "fi_cq_open", err);
    return status;
}

/* EFA would pass a rank's read of its own GPU through shared memory, which flushes nothing. An
 * older libfabric lacks the option. */
static cp_status forbid_shared_memory(struct fid_ep *ep, cp_error *err)
{
    int result = 0;

#if CP_HEADERS_SINCE(1, 21)
    const bool permitted = false;

    result = fi_setopt(&ep->fid, FI_OPT_ENDPOINT, FI_OPT_SHARED_MEMORY_PERMITTED, &permitted,
                       sizeof permitted);
#else
    (void)ep;
#endif
    return result == -FI_ENOPROTOOPT || result == -FI_EOPNOTSUPP
               ? CP_OK
               : cp_fi_check(result, "fi_setopt", err);
}

static cp_status open_endpoint(const cp_provider *provider, cp_rail *rail, cp_endpoint_kind kind,
                               bool low_latency, char address[ADDRESS_SIZE], cp_error *err)
{
    cp_endpoint *endpoint = &rail->endpoints[kind];
    size_t length = ADDRESS_SIZE;

    rail->info->tx_attr->tclass = low_latency ? FI_TC_LOW_LATENCY : FI_TC_UNSPEC;
    endpoint->inject_size = rail->info->tx_attr->inject_size;
    cp_status status =
        cp_fi_check(fi_endpoint(rail->domain, rail->info, &endpoint->ep, NULL), "fi_endpoint", err);

    if (status == CP_OK && provider->is_efa && provider->flushes)
        status = forbid_shared_memory(endpoint->ep, err);
    if (status == CP_OK)
        status = cp_fi_check(fi_ep_bind(endpoint->ep, &rail->av->fid, 0), "fi_ep_bind", err);
    if (status == CP_OK)
        status = cp_fi_check(fi_ep_bind(endpoint->ep, &rail->cq->fid, FI_TRANSMIT | FI_RECV),
                             "fi_ep_bind", err);
    if (status == CP_OK)
        status = cp_fi_check(fi_enable(endpoint->ep), "fi_enable", err);
    if (status == CP_OK)
        status = cp_fi_check(fi_getname(&endpoint->ep->fid, address, &length), "fi_getname", err);
    return status;
}

/* Older EFA devices have no RDMA write, and the provider then imitates it with sends. */
static bool emulates_writes(const cp_rail *rail)
{
    bool emulated = false;

#if CP_HEADERS_SINCE(1, 18)
    size_t size = sizeof emulated;

    fi_getopt(&rail->endpoints[CP_DATA_ENDPOINT].ep->fid, FI_OPT_ENDPOINT,
              FI_OPT_EFA_EMULATED_WRITE, &emulated, &size);
#else
    (void)rail;
#endif
    return emulated;
}

static const char *disagreement(const shared_settings *a, const shared_settings *b)
{
    if (strcmp(a->provider, b->provider) != 0)
        return "the provider";
    if (strcmp(a->fabric, b->fabric) != 0)
        return "the fabric";
    if (a->writes != b->writes)
        return "whether to use RDMA write";
    if (a->gpudirect != b->gpudirect)
        return "whether to use GPUDirect";
    if (a->eager_limit != b->eager_limit)
        return "the eager limit";
    if (a->chunk_size != b->chunk_size)
        return "the chunk size";
    return a->stripe_size != b->stripe_size ? "the stripe size" : NULL;
}

static cp_status insert_peers(cp_rails *rails, int rail, int kind, const rank_info *infos,
                              int ranks, cp_error *err)
{
    fi_addr_t *peers = calloc((size_t)ranks, sizeof *peers);

    if (!peers)
        return cp_out_of_memory(err);
    rails->at[rail].endpoints[kind].peers = peers;
    for (int rank = 0; rank < ranks; rank++)
        if (fi_av_insert(rails->at[rail].av, infos[rank].addresses[rail][kind], 1, &peers[rank], 0,
                         NULL) != 1)
            return cp_fail(err, CP_ERR_FAILED, "libfabric refused the address of rank %d on %s",
                           rank, rails->at[rail].info->domain_attr->name);
    return CP_OK;
}

static void close_fid(struct fid *fid)
{
    if (fid)
        fi_close(fid);
}

/* Each of these objects starts with its fid. */
#define CLOSE(object) (close_fid((struct fid *)(object)), (object) = NULL)

static cp_status exchange_addresses(const cp_team *team, const rank_info *mine, cp_rails *rails,
                                    cp_error *err)
{
    rank_info *infos = calloc((size_t)team->ranks, sizeof *infos);

    if (!infos)
        return cp_out_of_memory(err);
    cp_status status = team->allgather(team, mine, sizeof *mine, infos, err);

    for (int rank = 0; status == CP_OK && rank < team->ranks; rank++) {
        const char *what = disagreement(&infos[0].settings, &infos[rank].settings);

        if (what)
            status = cp_fail(err, CP_ERR_INPUT, "ranks 0 and %d disagree on %s", rank, what);
        if (infos[rank].rail_count < rails->count)
            rails->count = infos[rank].rail_count;
    }
    for (int rail = 0; rail < rails->count; rail++)
        for (int kind = 0; status == CP_OK && kind < rails->endpoint_count; kind++)
            status = insert_peers(rails, rail, kind, infos, team->ranks, err);
    free(infos);
    return status;
}

cp_status cp_rails_open(cp_provider *provider, const cp_fabric_options *options,
                        const cp_team *team, cp_rails *rails, cp_error *err)
{
    rank_info mine;
    cp_status status = CP_OK;

    memset(&mine, 0, sizeof mine);
    snprintf(mine.settings.provider, sizeof mine.settings.provider, "%s", provider->name);
    snprintf(mine.settings.fabric, sizeof mine.settings.fabric, "%s", provider->fabric);
    mine.settings.eager_limit = options->eager_limit;
    mine.settings.stripe_size = options->stripe_size;
    mine.settings.chunk_size = options->chunk_size;
    mine.settings.writes = provider->writes;
    mine.settings.gpudirect = provider->gpudirect;
    mine.rail_count = provider->rail_count;

    /* Shared memory has no queue in which a control message could wait behind data. */
    *rails = (cp_rails){.count = provider->rail_count,
                        .endpoint_count = provider->is_shm ? 1 : CP_ENDPOINT_KINDS};
    for (int i = 0; status == CP_OK && i < rails->count; i++) {
        cp_rail *rail = &rails->at[i];

        rail->info = provider->rails[i];
        status = open_domain(rail, team->ranks, err);
        for (int kind = 0; status == CP_OK && kind < rails->endpoint_count; kind++)
            status = open_endpoint(provider, rail, (cp_endpoint_kind)kind,
                                   kind == CP_CONTROL_ENDPOINT && options->low_latency_class,
                                   mine.addresses[i][kind], err);
    }
    if (status != CP_OK)
        return status;
    if (provider->is_efa && provider->writes && emulates_writes(&rails->at[0]))
        cp_provider_warn(provider, "this EFA device has no RDMA write", "libfabric emulates it");
    return exchange_addresses(team, &mine, rails, err);
}

void cp_rails_stop(cp_rails *rails)
{
    for (int i = 0; i < CP_MAX_RAILS; i++)
        for (int kind = 0; kind < CP_ENDPOINT_KINDS; kind++)
            CLOSE(rails->at[i].endpoints[kind].ep);
}

void cp_rails_close(cp_rails *rails)
{
    for (int i = 0; i < CP_MAX_RAILS; i++) {
        cp_rail *rail = &rails->at[i];

        for (int kind = 0; kind < CP_ENDPOINT_KINDS; kind++)
            free(rail->endpoints[kind].peers);
        CLOSE(rail->cq);
        CLOSE(rail->av);
        CLOSE(rail->domain);
        CLOSE(rail->fabric);
    }
}

void cp_rails_unlink_shared_memory(const cp_rails *rails)
{
    for (int i = 0; i < rails->count; i++) {
        char name[ADDRESS_SIZE + 1] = "";
        size_t length = ADDRESS_SIZE;

        if (fi_getname(&rails->at[i].endpoints[CP_DATA_ENDPOINT].ep->fid, name, &length) == 0 &&
            strncmp(name, SHM_PREFIX, strlen(SHM_PREFIX)) == 0)
            shm_unlink(name + strlen(SHM_PREFIX));
    }
}
