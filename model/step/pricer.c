#include "model/step/pricer.h"

#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "model/exchange/fits.h"

#define FIRST_SLOTS 32 /* a power of two */

typedef struct {
    int accelerators, ranks, stride;
} placement;

/* A group's communicator has a platform of its own, because a group that skips nodes has fewer of
 * them in each scale-up domain. This points into itself. */
typedef struct group_comm {
    struct group_comm *next;
    placement at;
    cp_platform platform;
    cp_comm comm;
} group_comm;

/* Every member is a word, so that keys can be hashed and compared as arrays. */
enum {
    KEY_WORDS = 7
};

typedef struct {
    uint64_t key[KEY_WORDS]; /* the first word is 0 in a free slot */
    cp_call_price price;
} slot;

struct cp_call_pricer {
    const cp_comm *job;
    const char *library;
    const cp_query *query;
    cp_exchange_profiles *exchange_profiles; /* loaded for the first exchange */
    cp_exchange_fits *exchanges;
    group_comm *groups;
    slot *slots;
    size_t slot_count, used;
};

/* Placing groups */

/* Returns how many of a group's nodes, which are so many apart, share a leaf. Where leaves cut
 * through groups, the slowest group is taken to be cut in half. */
static int nodes_per_leaf(const cp_topology *job, int nodes, int apart)
{
    int leaf = job->tiers.domains_per_leaf * job->nodes_per_domain;
    int span = nodes * apart;

    if (job->tiers.uplinks > 0 && span < leaf && leaf % span != 0)
        leaf = (span + 1) / 2;
    return leaf > apart ? leaf / apart : 1;
}

/* Returns a shape with as many ranks in each node as divide both the group and the node. */
static cp_shape spread(int ranks, int stride, int per_node)
{
    int local = stride < per_node ? per_node / stride : 1;

    if (local > ranks)
        local = ranks;
    while (ranks % local != 0 || per_node % local != 0)
        local--;
    return (cp_shape){ranks / local, ranks, per_node / local};
}

cp_status cp_workload_call_shape(const cp_workload_call *call, int nodes, int per_node,
                                 cp_shape *shape, cp_error *err)
{
    int total = per_node * nodes;
    int stride = call->stride;
    int ranks = call->ranks ? call->ranks : total / stride;
    long long span = (long long)ranks * stride;

    if (ranks < 1 || total % span != 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "groups of %d ranks, %d apart, do not fill %d accelerators; expected a "
                       "multiple of %lld",
                       ranks, stride, total, ranks ? span : stride);
    if (per_node % span != 0 &&
        (span % per_node != 0 || (per_node % stride != 0 && stride % per_node != 0)))
        return cp_fail(err, CP_ERR_INPUT,
                       "groups of %d ranks, %d apart, do not line up with nodes of %d accelerators",
                       ranks, stride, per_node);
    *shape = spread(ranks, stride, per_node);
    return CP_OK;
}

static cp_status place(const cp_call_pricer *p, group_comm *g, cp_error *err)
{
    const cp_hardware *hardware = &p->job->platform->hardware;
    int count = hardware->accelerator.count;
    int per_node = g->at.accelerators < count ? g->at.accelerators : count;
    int apart = g->at.stride > per_node ? g->at.stride / per_node : 1;
    cp_shape shape = spread(g->at.ranks, g->at.stride, per_node);
    cp_topology job;

    if (g->at.accelerators % per_node != 0)
        return cp_fail(err, CP_ERR_INPUT, "%d accelerators do not fill nodes of %d",
                       g->at.accelerators, per_node);
    if (cp_topology_init(hardware, (cp_shape){g->at.accelerators / per_node, 0, 1}, &job, err))
        return CP_ERR_INPUT;
    g->platform = *p->job->platform;
    if (g->at.stride > per_node) {
        int together = job.nodes_per_domain / apart;

        g->platform.hardware.scale_up.nodes = together > 1 ? together : 1;
    } else if (job.domains > 1) {
        g->platform.hardware.scale_up.nodes = job.nodes_per_domain;
    }
    if (hardware->network.nodes_per_leaf > 0)
        g->platform.hardware.network.nodes_per_leaf = nodes_per_leaf(&job, shape.nodes, apart);

    const cp_status status =
        cp_comm_init(&g->platform, p->job->profile, shape, p->library, &g->comm, err);
    if (status == CP_OK && p->job->settings.given)
        cp_comm_configure(&g->comm, &p->job->settings);
    return status;
}

static cp_status find_comm(cp_call_pricer *p, placement at, const cp_comm **comm, cp_error *err)
{
    *comm = p->job;
    if (at.stride == 0)
        return CP_OK;
    for (const group_comm *g = p->groups; g; g = g->next) {
        *comm = &g->comm;
        if (memcmp(&g->at, &at, sizeof at) == 0)
            return CP_OK;
    }

    group_comm *made = calloc(1, sizeof *made);
    if (!made)
        return cp_out_of_memory(err);
    made->at = at;

    cp_status status = place(p, made, err);
    if (status != CP_OK) {
        free(made);
        return status;
    }
    made->next = p->groups;
    p->groups = made;
    *comm = &made->comm;
    return CP_OK;
}

/* Pricing */

bool cp_asks_for_datasheet(const cp_comm *job)
{
    const cp_platform *platform = job->platform;

    return strcmp(job->profile->name, "datasheet") == 0 &&
           strcmp(platform->profiles[platform->default_profile].name, "datasheet") != 0;
}

cp_exchange_backend cp_exchange_backend_on(const cp_hardware *hardware, cp_exchange_backend wanted)
{
    bool runs = hardware->accelerator.sm > 0 || wanted == CP_EXCHANGE_ALLGATHER;

    return runs ? wanted : CP_EXCHANGE_NCCL;
}

static cp_status price_exchange(cp_call_pricer *p, const cp_comm *comm,
                                const cp_workload_call *call, cp_call_price *price, cp_error *err)
{
    cp_exchange exchange = call->exchange;
    cp_exchange_prediction e;
    cp_status status = CP_OK;

    if (comm->topology.domains == 1)
        exchange.backend = call->exchange_in_domain;
    exchange.backend = cp_exchange_backend_on(&p->job->platform->hardware, exchange.backend);
    if (!p->exchange_profiles)
        status = cp_exchange_profiles_load(p->job->platform,
                                           cp_asks_for_datasheet(p->job) ? "datasheet" : NULL,
                                           &p->exchange_profiles, err);
    if (status == CP_OK && !p->exchanges)
        status = cp_exchange_fits_choose(p->exchange_profiles, &p->job->platform->hardware,
                                         &p->exchanges, err);
    if (status == CP_OK)
        status = cp_exchange_predict(p->exchanges, comm, &exchange, &e, err);
    if (status == CP_OK)
        *price = (cp_call_price){e.cost.us,         e.low_us,         e.high_us,   e.basis,
                                 e.cost.bottleneck, price->candidate, price->shape};
    return status;
}

static cp_status work_out(cp_call_pricer *p, const cp_workload_call *call, placement at,
                          cp_call_price *price, cp_error *err)
{
    const cp_comm *comm = NULL;
    cp_query query = *p->query;
    cp_prediction c;

    if (call->bytes > CP_MAX_SIZE)
        return cp_fail(err, CP_ERR_INPUT, "a call is larger than %s",
                       cp_format_size(CP_MAX_SIZE).text);
    query.collective = call->collective;
    query.bytes = call->bytes;

    cp_status status = find_comm(p, at, &comm, err);
    if (status == CP_OK)
        status = cp_predict(comm, &query, &c, err);
    if (status != CP_OK)
        return status;
    *price = (cp_call_price){c.cost.us,         c.low_us,    c.high_us,           c.basis,
                             c.cost.bottleneck, c.candidate, comm->topology.shape};
    return call->role == CP_ROLE_EXPERT ? price_exchange(p, comm, call, price, err) : CP_OK;
}

/* Keeping prices */

static uint64_t pair(int high, int low)
{
    return (uint64_t)high << 32 | (uint64_t)low;
}

/* Returns the key's slot, or the free one where it belongs. */
static slot *find_slot(slot *slots, size_t count, const uint64_t key[KEY_WORDS])
{
    uint64_t hash = 0;

    for (size_t i = 0; i < KEY_WORDS; i++)
        hash = (hash ^ hash >> 29 ^ key[i]) * 0x9e3779b97f4a7c15U;
    for (size_t at = hash >> 32;; at++) {
        slot *found = &slots[at & (count - 1)];

        if (!found->key[0] || memcmp(found->key, key, sizeof found->key) == 0)
            return found;
    }
}

static bool grow_slots(cp_call_pricer *p)
{
    size_t count = p->slot_count ? 2 * p->slot_count : FIRST_SLOTS;
    slot *slots = calloc(count, sizeof *slots);

    if (!slots)
        return false;
    for (size_t i = 0; i < p->slot_count; i++)
        if (p->slots[i].key[0])
            *find_slot(slots, count, p->slots[i].key) = p->slots[i];
    free(p->slots);
    p->slots = slots;
    p->slot_count = count;
    return true;
}

cp_status cp_call_pricer_price(cp_call_pricer *p, const cp_workload_call *call, int accelerators,
                               cp_call_price *price, cp_error *err)
{
    const cp_exchange *e = &call->exchange;
    const placement at = {accelerators,
                          call->ranks || !call->stride ? call->ranks : accelerators / call->stride,
                          call->stride};
    const uint64_t key[KEY_WORDS] = {
        pair(accelerators, (int)call->collective),
        pair(at.ranks, at.stride),
        call->bytes,
        pair(e->hidden, e->topk),
        pair(e->experts, (int)e->dtype),
        pair(e->expert_groups, e->topk_groups),
        pair((int)e->backend * CP_EXCHANGE_BACKEND_COUNT + (int)call->exchange_in_domain,
             (int)e->phase),
    };

    if (2 * p->used >= p->slot_count && !grow_slots(p))
        return cp_out_of_memory(err);

    slot *kept = find_slot(p->slots, p->slot_count, key);
    if (!kept->key[0]) {
        cp_status status = work_out(p, call, at, &kept->price, err);

        if (status != CP_OK)
            return status;
        memcpy(kept->key, key, sizeof key);
        p->used++;
    }
    *price = kept->price;
    return CP_OK;
}

cp_status cp_call_pricer_open(const cp_comm *job, const char *library, const cp_query *query,
                              cp_call_pricer **pricer, cp_error *err)
{
    cp_call_pricer *made = calloc(1, sizeof *made);

    if (!made)
        return cp_out_of_memory(err);
    *made = (cp_call_pricer){.job = job, .library = library, .query = query};
    *pricer = made;
    return CP_OK;
}

void cp_call_pricer_move(cp_call_pricer *pricer, const cp_comm *job, const cp_query *query)
{
    while (pricer->groups) {
        group_comm *next = pricer->groups->next;

        free(pricer->groups);
        pricer->groups = next;
    }
    free(pricer->slots);
    free(pricer->exchanges);
    *pricer = (cp_call_pricer){.job = job,
                               .library = pricer->library,
                               .query = query,
                               .exchange_profiles = pricer->exchange_profiles};
}

void cp_call_pricer_close(cp_call_pricer *pricer)
{
    if (!pricer)
        return;
    cp_call_pricer_move(pricer, NULL, NULL);
    free(pricer->exchange_profiles);
    free(pricer);
}
