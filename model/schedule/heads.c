#include "model/schedule/heads.h"

#include "model/algorithms/binary_tree.h"

/* Each channel has one lane of each role for each head. */
typedef enum {
    CONTRIBUTE, /* a rank hands in its input */
    SUM,        /* a head or a switch adds up */
    SPREAD,     /* a head or a switch passes the result on */
    STORE,      /* a rank stores the result */
    ROLES
} role;

/* One piece of one head's part, as one endpoint sees it. */
typedef struct {
    cp_relay *relay;
    cp_head_scheme scheme;
    cp_collective collective;
    int channel, first_lane;
    int local_head;         /* counted within a domain */
    int domain, first, end; /* the endpoint's, and its ranks */
    int owner_domain;       /* of the block, in all-gather and reduce-scatter */
    uint64_t input, output; /* offsets */
} head_piece;

const char *cp_heads_plan(cp_schedule *schedule)
{
    cp_schedule_spec *spec = &schedule->spec;
    uint64_t pieces = 0;

    if (spec->collective == CP_ALLREDUCE) {
        pieces = cp_schedule_cut(
            schedule, cp_extent_part(spec->count, spec->channels * spec->heads, 0).length);
    } else {
        if (spec->ranks % spec->ranks_per_domain != 0)
            return "needs the same number of ranks in every domain";
        /* Each rank is the head for its own block and for those of its peers in other domains. */
        spec->heads = spec->ranks_per_domain;
        pieces = cp_schedule_cut(schedule, cp_extent_part(spec->count, spec->channels, 0).length) *
                 (uint64_t)schedule->domains;
    }
    if ((int64_t)spec->channels * spec->heads * ROLES > INT32_MAX)
        return "has too many channels for so many heads";
    cp_relays_plan(schedule, spec->heads * ROLES, pieces);
    schedule->channel_period = 2;
    schedule->endpoints = cp_network_switch(schedule) + 1;
    return NULL;
}

static int head_of(const head_piece *s, int domain)
{
    return domain * s->relay->schedule->spec.ranks_per_domain + s->local_head;
}

static void send_to(const head_piece *s, int peer, role to)
{
    cp_relay_to(s->relay, peer, s->first_lane + (int)to);
}

static void place_piece(head_piece *s, int head)
{
    cp_relay *relay = s->relay;
    const cp_schedule_spec *spec = &relay->schedule->spec;
    uint64_t domains = (uint64_t)relay->schedule->domains;

    if (s->collective == CP_ALLREDUCE) {
        cp_extent part = cp_extent_part(spec->count, spec->channels * spec->heads,
                                        s->channel * spec->heads + head);
        cp_extent piece = cp_extent_piece(part, spec->chunk, relay->piece);

        relay->length = piece.length;
        s->input = s->output = piece.offset;
        return;
    }
    cp_extent part = cp_extent_part(spec->count, spec->channels, s->channel);
    cp_extent piece = cp_extent_piece(part, spec->chunk, relay->piece / domains);

    s->owner_domain = (int)(relay->piece % domains);
    uint64_t block = (uint64_t)head_of(s, s->owner_domain) * spec->count;

    relay->length = piece.length;
    s->input = piece.offset + (s->collective == CP_REDUCESCATTER ? block : 0);
    s->output = piece.offset + (s->collective == CP_ALLGATHER ? block : 0);
}

static cp_tree_links tree_links(const head_piece *s)
{
    const cp_schedule *schedule = s->relay->schedule;

    if (s->scheme.tree)
        return cp_binary_tree(schedule->domains, s->channel % 2, s->domain);
    return (cp_tree_links){.parent = -1};
}

/* Returns the endpoint that joins this head with the others, or -1 if it does that itself. */
static int parent_of(const head_piece *s, const cp_tree_links *links)
{
    const cp_schedule *schedule = s->relay->schedule;

    if (!s->scheme.tree && schedule->domains > 1)
        return cp_network_switch(schedule);
    return links->parent >= 0 ? head_of(s, links->parent) : -1;
}

static void spread_from_head(const head_piece *s, const cp_tree_links *links)
{
    for (int i = 0; i < links->child_count; i++)
        send_to(s, head_of(s, links->children[i]), SPREAD);
    if (s->collective == CP_REDUCESCATTER)
        return;
    if (s->scheme.domain_switch)
        send_to(s, cp_domain_switch(s->relay->schedule, s->domain), SPREAD);
    else
        for (int rank = s->first; rank < s->end; rank++)
            if (rank != s->relay->endpoint)
                send_to(s, rank, STORE);
}

/* A switch's multicast comes back to the head too, which stores the result then. */
static void keep_at_head(const head_piece *s)
{
    if (!s->scheme.domain_switch || s->collective == CP_REDUCESCATTER)
        cp_relay_keep(s->relay, s->output);
}

static void sum_at_head(const head_piece *s)
{
    cp_relay *relay = s->relay;
    cp_tree_links links = tree_links(s);
    int above = parent_of(s, &links);

    if (s->collective == CP_ALLGATHER && s->domain != s->owner_domain)
        return;
    if (above < 0)
        keep_at_head(s);
    if (s->collective == CP_ALLGATHER) {
        cp_relay_contribute(relay, s->input);
    } else if (s->scheme.domain_switch) {
        cp_relay_from(relay, cp_domain_switch(relay->schedule, s->domain));
    } else {
        cp_relay_contribute(relay, s->input);
        for (int rank = s->first; rank < s->end; rank++)
            if (rank != relay->endpoint)
                cp_relay_from(relay, rank);
    }
    for (int i = 0; i < links.child_count; i++)
        cp_relay_from(relay, head_of(s, links.children[i]));
    if (above >= 0)
        send_to(s, above, SUM);
    else
        spread_from_head(s, &links);
}

static void relay_at_head(const head_piece *s)
{
    cp_tree_links links = tree_links(s);
    int above = parent_of(s, &links);

    if (above < 0 || (s->collective == CP_REDUCESCATTER && s->domain != s->owner_domain))
        return;
    keep_at_head(s);
    cp_relay_from(s->relay, above);
    spread_from_head(s, &links);
}

static void describe_rank(const head_piece *s, role lane)
{
    cp_relay *relay = s->relay;
    int head = head_of(s, s->domain);
    int hub = s->scheme.domain_switch ? cp_domain_switch(relay->schedule, s->domain) : head;

    if (lane == CONTRIBUTE && relay->endpoint != hub && s->collective != CP_ALLGATHER) {
        cp_relay_contribute(relay, s->input);
        send_to(s, hub, SUM);
    } else if (lane == STORE && relay->endpoint != hub && s->collective != CP_REDUCESCATTER) {
        cp_relay_keep(relay, s->output);
        cp_relay_from(relay, hub);
    } else if (lane == SUM && relay->endpoint == head) {
        sum_at_head(s);
    } else if (lane == SPREAD && relay->endpoint == head) {
        relay_at_head(s);
    }
}

static void describe_domain_switch(const head_piece *s, role lane)
{
    if (lane == SUM && s->collective != CP_ALLGATHER) {
        for (int rank = s->first; rank < s->end; rank++)
            cp_relay_from(s->relay, rank);
        send_to(s, head_of(s, s->domain), SUM);
    } else if (lane == SPREAD && s->collective != CP_REDUCESCATTER) {
        cp_relay_from(s->relay, head_of(s, s->domain));
        for (int rank = s->first; rank < s->end; rank++)
            send_to(s, rank, STORE);
    }
}

static void describe_network_switch(const head_piece *s)
{
    int domains = s->relay->schedule->domains;

    for (int domain = 0; domain < domains; domain++)
        if (s->collective != CP_ALLGATHER || domain == s->owner_domain)
            cp_relay_from(s->relay, head_of(s, domain));
    for (int domain = 0; domain < domains; domain++)
        if (s->collective != CP_REDUCESCATTER || domain == s->owner_domain)
            send_to(s, head_of(s, domain), SPREAD);
}

void cp_heads_describe(cp_relay *relay, cp_head_scheme scheme)
{
    const cp_schedule *schedule = relay->schedule;
    const cp_schedule_spec *spec = &schedule->spec;
    bool is_rank = relay->endpoint < spec->ranks;
    role lane = (role)(relay->lane % ROLES);
    int head = relay->lane / ROLES % spec->heads;
    head_piece s = {
        .relay = relay,
        .scheme = scheme,
        .collective = spec->collective,
        .channel = relay->lane / ROLES / spec->heads,
        .first_lane = relay->lane - (int)lane,
        .local_head = head * (cp_domain_size(schedule, schedule->domains - 1) / spec->heads),
        .domain =
            is_rank ? relay->endpoint / spec->ranks_per_domain : relay->endpoint - spec->ranks,
    };

    s.first = s.domain * spec->ranks_per_domain;
    s.end = s.first + cp_domain_size(schedule, s.domain);
    place_piece(&s, head);
    if (is_rank)
        describe_rank(&s, lane);
    else if (s.domain < schedule->domains && scheme.domain_switch)
        describe_domain_switch(&s, lane);
    else if (s.domain == schedule->domains && s.domain > 1 && !scheme.tree && lane == SUM)
        describe_network_switch(&s);
}
