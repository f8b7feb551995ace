#include "model/simulator/engine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "model/simulator/event_queue.h"

#define NONE UINT32_MAX
#define MESSAGES_PER_REPORT 65536
#define TRANSFERS_AHEAD 8
#define CACHE_LINE 64
#define CACHED_LANES 1024 /* about as many as a core's cache holds */

/* One of a connection's buffers. While it holds a message, the times at which the receiver can
 * start on that and can have all of it. Afterwards, first_us is when the receiver let it go. */
typedef struct {
    double first_us, last_us;
} slot;

/* The messages from one endpoint to one lane. */
typedef struct {
    uint32_t receiver, sender; /* lanes; sender is NONE until it has come to its first send */
    int from;                  /* endpoint */
    uint32_t next;             /* in its hash bucket */
    uint32_t sent, taken, window;
    uint32_t listed[2]; /* its place among the transfers of the sender's and the receiver's round */
    cp_route route;
    slot slots[]; /* as many as the window */
} connection;

typedef struct {
    uint32_t connection;
    bool sends;
    uint64_t bytes;
} transfer;

typedef enum {
    NEEDS_ROUND,
    NEEDS_SLOTS, /* before it can send */
    QUEUED,
    NEEDS_MESSAGES,
    DONE
} lane_state;

typedef struct {
    lane_state state;
    int endpoint, number;
    uint32_t waits_on; /* a connection, or NONE */
    uint32_t next_awake;
    uint32_t count_before;         /* the transfers of the round before, until they are replaced */
    uint32_t count, room, checked; /* transfers; those before checked are known to be ready */
    transfer *transfers;
    transfer few[2]; /* most lanes' transfers fit here, and cost no further cache miss */
    uint64_t next_round;
    double ready_us;    /* when it can start its next work */
    double finish_us;   /* the earliest that this can end, as the data is still coming in */
    double deferred_us; /* the work on what it has received, which is done as that is passed on */
    double send_us, receive_us; /* the work of the current round */
    double worked_us, round_trips_us;
} lane;

typedef struct {
    const cp_schedule *schedule;
    const cp_step_timing *timing;
    cp_network *network;
    const cp_observer *observer;
    const cp_progress *progress;
    uint64_t rounds_begun, next_report; /* the latter counts messages */
    lane *lanes;
    uint32_t lane_count;
    uint32_t awake; /* lanes that may be able to go on */
    char *connections;
    size_t connection_size;
    uint32_t connection_count, connection_room; /* the room is also the number of buckets */
    uint32_t *buckets;
    cp_event_queue pending;
    cp_round round;
    cp_run_totals totals;
} engine;

static cp_status out_of_memory(cp_error *err)
{
    return cp_fail(err, CP_ERR_FAILED, "out of memory for the simulation");
}

static connection *connection_at(const engine *e, uint32_t index)
{
    return (connection *)(e->connections + index * e->connection_size);
}

static void prefetch(const void *start, size_t size)
{
    for (size_t i = 0; i < size + CACHE_LINE - 1; i += CACHE_LINE)
        __builtin_prefetch((const char *)start + (i < size ? i : size - 1));
}

/* A lane with many peers walks through connections that lie far apart in memory. */
static inline void prefetch_after(const engine *e, const lane *l, uint32_t at, uint32_t count)
{
    if (at + TRANSFERS_AHEAD < count)
        prefetch(connection_at(e, l->transfers[at + TRANSFERS_AHEAD].connection),
                 e->connection_size);
}

static const cp_hop_timing *hop_of(const engine *e, const connection *c)
{
    return c->route.remote ? &e->timing->remote : &e->timing->local;
}

static uint32_t window_of(const cp_hop_timing *hop)
{
    return hop->window ? hop->window : CP_MAX_WINDOW;
}

static uint32_t *bucket_of(const engine *e, int from, uint32_t receiver)
{
    uint64_t hash = ((uint64_t)receiver << 32 | (uint32_t)from) * UINT64_C(0x9e3779b97f4a7c15);

    return &e->buckets[(hash >> 32) & (e->connection_room - 1)];
}

static void hash_connection(engine *e, uint32_t index)
{
    connection *c = connection_at(e, index);
    uint32_t *bucket = bucket_of(e, c->from, c->receiver);

    c->next = *bucket;
    *bucket = index;
}

/* Doubles the room for connections, and the hash table with it. */
__attribute__((noinline)) static cp_status grow_connections(engine *e, cp_error *err)
{
    size_t capacity = e->connection_room;
    uint32_t room = e->connection_room ? 2 * e->connection_room : 64;

    if (!cp_array_grow((void *)&e->connections, &capacity, room, e->connection_size))
        return out_of_memory(err);
    free(e->buckets);
    e->buckets = calloc(room, sizeof *e->buckets);
    if (!e->buckets)
        return out_of_memory(err);
    e->connection_room = room;
    for (uint32_t i = 0; i < room; i++)
        e->buckets[i] = NONE;
    for (uint32_t i = 0; i < e->connection_count; i++)
        hash_connection(e, i);
    return CP_OK;
}

static double start_of(const engine *e, int endpoint)
{
    const cp_faults *faults = &e->network->faults;
    bool late = faults->straggler.given && faults->straggler.index == endpoint;

    return e->timing->launch_us + (late ? faults->straggler_delay : 0);
}

static cp_status find_connection(engine *e, int from, uint32_t receiver, uint32_t *index,
                                 cp_error *err)
{
    for (*index = *bucket_of(e, from, receiver); *index != NONE;) {
        const connection *c = connection_at(e, *index);

        if (c->from == from && c->receiver == receiver)
            return CP_OK;
        *index = c->next;
    }
    if (e->connection_count == CP_MAX_CONNECTIONS)
        return cp_fail(err, CP_ERR_INPUT, "too large to simulate: over %d connections; use predict",
                       CP_MAX_CONNECTIONS);
    if (e->connection_count == e->connection_room && grow_connections(e, err) != CP_OK)
        return CP_ERR_FAILED;
    connection *c = connection_at(e, e->connection_count);
    int to = e->lanes[receiver].endpoint;

    *c = (connection){.receiver = receiver, .sender = NONE, .from = from};
    if (!cp_network_route(e->network, from, to, &c->route))
        return out_of_memory(err);
    c->window = window_of(hop_of(e, c));
    for (uint32_t i = 0; i < c->window; i++)
        c->slots[i] = (slot){.first_us = start_of(e, to)};
    *index = e->connection_count++;
    hash_connection(e, *index);
    return CP_OK;
}

static void free_transfers(lane *l)
{
    if (l->room > CP_COUNT(l->few))
        free(l->transfers);
}

/* A lane's transfers start out in the lane itself, and move to the heap when they outgrow it. */
__attribute__((noinline)) static bool grow_transfers(lane *l)
{
    bool on_heap = l->room > CP_COUNT(l->few);
    transfer *transfers = on_heap ? l->transfers : NULL;
    size_t capacity = on_heap ? l->room : 0;

    if (!CP_RESERVE(transfers, capacity, 2 * (size_t)l->room) || !transfers)
        return false;
    if (!on_heap)
        memcpy(transfers, l->few, sizeof l->few);
    l->transfers = transfers;
    l->room = (uint32_t)capacity;
    return true;
}

static cp_status add_transfer(engine *e, lane *l, const cp_step *step, cp_error *err)
{
    bool sends = step->kind == CP_STEP_SEND;
    int from = sends ? l->endpoint : step->peer;
    uint32_t receiver =
        (uint32_t)((sends ? step->peer : l->endpoint) * e->schedule->lanes + step->lane);
    /* Most rounds have the peers of the round before, in the same order. */
    uint32_t index = l->count < l->count_before ? l->transfers[l->count].connection : NONE;

    prefetch_after(e, l, l->count, l->count_before);
    if (index == NONE || connection_at(e, index)->from != from ||
        connection_at(e, index)->receiver != receiver) {
        cp_status status = find_connection(e, from, receiver, &index, err);

        if (status != CP_OK)
            return status;
    }
    connection *c = connection_at(e, index);

    if (c->listed[sends] < l->count && l->transfers[c->listed[sends]].connection == index) {
        l->transfers[c->listed[sends]].bytes += step->length;
        return CP_OK;
    }
    if (l->count == l->room && !grow_transfers(l))
        return out_of_memory(err);
    if (sends)
        c->sender = (uint32_t)(l - e->lanes);
    c->listed[sends] = l->count;
    l->transfers[l->count++] = (transfer){index, sends, step->length};
    return CP_OK;
}

static double work_on(const cp_processing *processing, double largest, double total, bool adds)
{
    double bytes = largest + processing->fan * (total - largest);

    return total > 0 ? processing->fixed_us +
                           bytes * (processing->us_per_byte + adds * processing->adding_us_per_byte)
                     : 0;
}

/* Prices the round that is in e->round. A switch works at the speed of its links. */
static void price_round(const engine *e, lane *l)
{
    int ranks = e->schedule->spec.ranks;
    double largest[2] = {0, 0};
    double total[2] = {0, 0};
    bool only_switch = true;
    bool reduces = false;

    for (uint32_t i = 0; i < l->count; i++) {
        const transfer *t = &l->transfers[i];

        largest[t->sends] = cp_max(largest[t->sends], (double)t->bytes);
        total[t->sends] += (double)t->bytes;
    }
    for (size_t i = 0; i < e->round.count; i++) {
        const cp_step *step = &e->round.steps[i];

        reduces |= step->kind == CP_STEP_RECEIVE_REDUCE;
        only_switch &= step->kind == CP_STEP_COPY ||
                       (step->peer >= ranks && step->peer < ranks + e->schedule->domains);
    }
    const cp_processing *processing =
        only_switch ? &e->timing->switch_processing : &e->timing->processing;
    double factor = l->endpoint < ranks;

    l->send_us = factor * work_on(processing, largest[true], total[true], false);
    l->receive_us = factor * work_on(processing, largest[false], total[false], reduces);
    if (processing->duplex && total[true] > 0) {
        l->send_us = cp_max(l->send_us, l->receive_us);
        l->receive_us = 0;
    }
    l->state = total[true] > 0 ? NEEDS_SLOTS : NEEDS_MESSAGES;
}

/* Does the lane's next piece of work, and returns how long that takes. */
static double work(lane *l, double us)
{
    us = cp_max(us, l->deferred_us);
    l->deferred_us = 0;
    l->worked_us += us;
    l->ready_us += us;
    l->finish_us = cp_max(l->finish_us, l->ready_us);
    return us;
}

static cp_status next_round(engine *e, lane *l, cp_error *err)
{
    if (l->next_round == e->schedule->rounds) {
        work(l, 0);
        l->state = DONE;
        if (l->endpoint < e->schedule->spec.ranks)
            e->totals.us = cp_max(e->totals.us, l->finish_us);
        e->totals.first_us = cp_min(e->totals.first_us, l->finish_us);
        e->totals.window_us = cp_max(e->totals.window_us, l->round_trips_us);
        e->totals.lane_us = cp_max(e->totals.lane_us, l->worked_us);
        return CP_OK;
    }
    cp_status status =
        cp_schedule_round(e->schedule, l->endpoint, l->number, l->next_round++, &e->round, err);

    e->rounds_begun++;
    l->count_before = l->count;
    l->count = l->checked = 0;
    for (size_t i = 0; i < e->round.count && status == CP_OK; i++) {
        const cp_step *step = &e->round.steps[i];

        if (step->kind == CP_STEP_SEND || cp_step_receives(step))
            status = add_transfer(e, l, step, err);
    }
    price_round(e, l);
    if (l->state == NEEDS_MESSAGES)
        work(l, 0);
    return status;
}

static void wake(engine *e, uint32_t index, uint32_t by_connection)
{
    if (index == NONE || e->lanes[index].waits_on != by_connection)
        return;
    e->lanes[index].waits_on = NONE;
    e->lanes[index].next_awake = e->awake;
    e->awake = index;
}

static bool is_eager(const engine *e, uint64_t bytes)
{
    return bytes <= e->network->topology->hardware->network.eager_limit;
}

/* Returns when a send may use its slot. Across the network the sender must first hear from the
 * receiver, except that eager messages may fill the first window unasked. */
static double slot_ready(const engine *e, const connection *c, uint64_t bytes)
{
    double released = c->slots[c->sent & (c->window - 1)].first_us;

    if (c->sent < c->window && (!c->route.remote || is_eager(e, bytes)))
        return 0;
    return c->route.remote ? released + e->timing->credit_us : released;
}

static void claim_slots(engine *e, lane *l)
{
    for (; l->checked < l->count; l->checked++) {
        const transfer *t = &l->transfers[l->checked];
        const connection *c = connection_at(e, t->connection);

        prefetch_after(e, l, l->checked, l->count);
        if (!t->sends)
            continue;
        if (c->sent - c->taken == c->window) {
            l->waits_on = t->connection;
            return;
        }
        /* The kernel fills a buffer of its own for the network, and need not wait to do so. */
        double lead = c->route.remote ? l->send_us * (1 - e->timing->remote.overlap) : 0;

        l->ready_us = cp_max(l->ready_us, slot_ready(e, c, t->bytes) - lead);
    }
    l->state = QUEUED;
    cp_event_push(&e->pending, (cp_event){l->ready_us, (uint32_t)(l - e->lanes)});
}

static void take_messages(engine *e, lane *l)
{
    for (; l->checked < l->count; l->checked++) {
        const transfer *t = &l->transfers[l->checked];
        const connection *c = connection_at(e, t->connection);

        prefetch_after(e, l, l->checked, l->count);
        if (t->sends)
            continue;
        if (c->sent == c->taken) {
            l->waits_on = t->connection;
            return;
        }
        const slot *s = &c->slots[c->taken & (c->window - 1)];

        l->ready_us = cp_max(l->ready_us, s->first_us);
        l->finish_us = cp_max(l->finish_us, s->last_us);
    }
    l->deferred_us = l->receive_us;
    for (const transfer *t = l->transfers; t < l->transfers + l->count; t++) {
        connection *c = connection_at(e, t->connection);

        if (t->sends)
            continue;
        double overlap = hop_of(e, c)->overlap;

        c->slots[c->taken++ & (c->window - 1)].first_us =
            cp_max(l->finish_us, l->ready_us + l->deferred_us * (1 - overlap));
        wake(e, c->sender, t->connection);
    }
    l->state = NEEDS_ROUND;
}

static double remote_delay(const engine *e, uint64_t bytes)
{
    const cp_step_timing *timing = e->timing;
    double size = (double)bytes;

    return timing->ramp_us * size / sqrt(size * size + timing->ramp_bytes * timing->ramp_bytes) +
           timing->staging_us_per_byte * size + (is_eager(e, bytes) ? 0 : timing->rendezvous_us);
}

/* Within a domain a kernel writes to its peer as it works. A NIC sends what is already written. */
static void send_message(engine *e, lane *l, const transfer *t, double now_us, double work_us)
{
    connection *c = connection_at(e, t->connection);
    bool remote = c->route.remote;
    double overlap = hop_of(e, c)->overlap;
    double delay = c->route.latency_us + (remote ? remote_delay(e, t->bytes) : 0);
    cp_transit transit = cp_network_carry(e->network, &c->route, t->bytes, now_us);
    double lead = work_us * (1 - overlap);
    double tail = remote ? transit.alone_us * (1 - overlap) : 0;
    double through = transit.through_us + (remote ? lead : 0);
    slot *s = &c->slots[c->sent++ & (c->window - 1)];

    s->first_us = cp_max(now_us + lead, through - transit.alone_us * overlap) + delay;
    s->last_us = cp_max(l->finish_us + tail, through) + delay;
    e->totals.messages++;
    e->totals.transit_us += lead + tail + delay;
    if (remote)
        l->round_trips_us += (lead + tail + delay + e->timing->credit_us) / c->window;
    if (e->observer)
        e->observer->message(e->observer->context,
                             &(cp_message){l->endpoint, l->number, e->lanes[c->receiver].endpoint,
                                           t->bytes, now_us, s->last_us, remote,
                                           remote && is_eager(e, t->bytes)});
    wake(e, c->receiver, t->connection);
}

/* A large run is bound by cache misses, and the top of the event queue says which come next. */
static void look_ahead(const engine *e, const lane *now)
{
    const cp_event_queue *pending = &e->pending;

    if (pending->count < 3 || e->lane_count <= CACHED_LANES)
        return;
    const lane *next = &e->lanes[pending->events[0].lane];

    prefetch(&e->lanes[connection_at(e, now->transfers[0].connection)->receiver], sizeof(lane));
    prefetch(&e->lanes[pending->events[1].lane], sizeof(lane));
    prefetch(&e->lanes[pending->events[2].lane], sizeof(lane));
    for (uint32_t i = 0; i < next->count && i < CP_COUNT(next->few); i++)
        prefetch(connection_at(e, next->transfers[i].connection), e->connection_size);
}

static void report(engine *e)
{
    cp_progress_report(e->progress, "simulating: round %.0f of %.0f, after %.1f million messages",
                       ceil((double)e->rounds_begun / e->lane_count), (double)e->schedule->rounds,
                       (double)e->totals.messages / 1e6);
    e->next_report = e->totals.messages + MESSAGES_PER_REPORT;
}

static void post_sends(engine *e, cp_event event)
{
    lane *l = &e->lanes[event.lane];
    double work_us = work(l, l->send_us);

    if (e->totals.messages >= e->next_report)
        report(e);
    look_ahead(e, l);
    e->totals.events++;
    for (uint32_t i = 0; i < l->count; i++) {
        prefetch_after(e, l, i, l->count);
        if (l->transfers[i].sends)
            send_message(e, l, &l->transfers[i], event.us, work_us);
    }
    l->state = NEEDS_MESSAGES;
    l->checked = 0;
    l->next_awake = e->awake;
    e->awake = event.lane;
}

/* Takes every lane that is awake as far as it can go without an event. */
static cp_status advance_lanes(engine *e, cp_error *err)
{
    cp_status status = CP_OK;

    while (e->awake != NONE && status == CP_OK) {
        lane *l = &e->lanes[e->awake];

        e->awake = l->next_awake;
        while (l->waits_on == NONE && l->state != QUEUED && l->state != DONE && status == CP_OK) {
            if (l->state == NEEDS_ROUND)
                status = next_round(e, l, err);
            else if (l->state == NEEDS_SLOTS)
                claim_slots(e, l);
            else
                take_messages(e, l);
        }
    }
    return status;
}

static cp_status run(engine *e, cp_error *err)
{
    e->lanes = calloc(e->lane_count, sizeof *e->lanes);
    e->pending.events = calloc(e->lane_count, sizeof *e->pending.events);
    if (!e->lanes || !e->pending.events)
        return out_of_memory(err);
    for (uint32_t i = 0; i < e->lane_count; i++) {
        int endpoint = (int)i / e->schedule->lanes;

        e->lanes[i] = (lane){.endpoint = endpoint,
                             .number = (int)i % e->schedule->lanes,
                             .waits_on = NONE,
                             .room = CP_COUNT(e->lanes[i].few),
                             .transfers = e->lanes[i].few,
                             .next_awake = i + 1 < e->lane_count ? i + 1 : NONE,
                             .ready_us = start_of(e, endpoint)};
    }
    cp_status status = grow_connections(e, err);

    while (status == CP_OK && (status = advance_lanes(e, err)) == CP_OK && e->pending.count > 0)
        post_sends(e, cp_event_pop(&e->pending));
    for (uint32_t i = 0; i < e->lane_count && status == CP_OK; i++)
        if (e->lanes[i].state != DONE)
            return cp_fail(err, CP_ERR_FAILED, "the schedule deadlocks in lane %d of rank %d",
                           e->lanes[i].number, e->lanes[i].endpoint);
    return status;
}

cp_status cp_engine_run(const cp_schedule *schedule, cp_network *network,
                        const cp_observer *observer, const cp_progress *progress,
                        cp_run_totals *totals, cp_error *err)
{
    uint32_t local = window_of(&network->timing->local);
    uint32_t remote = window_of(&network->timing->remote);
    engine e = {
        .schedule = schedule,
        .timing = network->timing,
        .network = network,
        .observer = observer,
        .progress = progress,
        .totals = {.first_us = INFINITY},
        .lane_count = (uint32_t)schedule->endpoints * (uint32_t)schedule->lanes,
        .connection_size = sizeof(connection) + (local > remote ? local : remote) * sizeof(slot),
    };
    cp_status status = run(&e, err);

    cp_progress_end(progress);
    e.totals.transit_us /= e.lane_count;
    if (status == CP_OK)
        *totals = e.totals;
    for (uint32_t i = 0; e.lanes && i < e.lane_count; i++)
        free_transfers(&e.lanes[i]);
    free(e.lanes);
    free(e.pending.events);
    free(e.connections);
    free(e.buckets);
    cp_round_free(&e.round);
    return status;
}
