#include "exec/backends/fabric/transport.h"

#include <stdlib.h>
#include <string.h>

#include "exec/backends/fabric/protocol.h"

/* A transfer's key is, from the top: its direction, its peer, its lane and its ordinal. The last
 * two are the subject of its packets. */
#define ORDINAL_BITS 30
#define SUBJECT_BITS 43
#define SUBJECT_MASK (((uint64_t)1 << SUBJECT_BITS) - 1)

#define MIN_PIECE 1024
#define MAX_PIECE 8192 /* with its header, within EFA's MTU */

uint64_t cp_transfer_subject(const cp_transfer *transfer)
{
    return (uint64_t)transfer->lane << ORDINAL_BITS | transfer->ordinal;
}

static uint64_t key_of(bool sending, int peer, uint64_t subject)
{
    return (uint64_t)sending << 63 | (uint64_t)peer << SUBJECT_BITS | (subject & SUBJECT_MASK);
}

static int compare_entries(const void *a, const void *b)
{
    uint64_t left = ((const cp_transfer_entry *)a)->key,
             right = ((const cp_transfer_entry *)b)->key;

    return (left > right) - (left < right);
}

static void enqueue(cp_transfer_queue *queue, cp_transfer *transfer)
{
    transfer->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = transfer;
    queue->last = transfer;
}

static cp_transfer *dequeue(cp_transfer_queue *queue)
{
    cp_transfer *transfer = queue->first;

    if (transfer)
        queue->first = transfer->next;
    return transfer;
}

/* Above its inject size, shm makes a system call, which takes longer than a few more packets. */
static cp_status open_wire(cp_transport *transport, const cp_provider *provider, cp_error *err)
{
    size_t inject_size = transport->rails.at[0].endpoints[CP_DATA_ENDPOINT].inject_size;
    size_t piece =
        provider->is_shm && inject_size > MIN_PIECE ? inject_size - sizeof(cp_header) : MAX_PIECE;

    transport->eager_piece = piece;
    return cp_wire_open(&transport->rails, &transport->regions, piece, &transport->wire, err);
}

cp_status cp_transport_open(cp_provider *provider, const cp_fabric_options *options,
                            const cp_team *team, const cp_gpu *gpu, cp_transport *transport,
                            cp_error *err)
{
    transport->team = team;
    transport->protocol = provider->writes ? &cp_write_protocol : &cp_sendrecv_protocol;
    /* Copying a packet to or from a GPU would take longer than a rendezvous. */
    transport->eager_limit = provider->gpudirect ? 0 : options->eager_limit;
    transport->flushes = provider->flushes;
    transport->stripe_size = options->stripe_size;
    transport->waiter = cp_waiter_make(team, options->timeout_us);
    transport->regions =
        (cp_memory_regions){.rails = &transport->rails, .provider = provider, .gpu = gpu};
    transport->peers = calloc((size_t)team->ranks, sizeof *transport->peers);
    transport->eager_sources = calloc((size_t)team->ranks, sizeof *transport->eager_sources);
    if (!transport->peers || !transport->eager_sources)
        return cp_out_of_memory(err);

    cp_status status = cp_rails_open(provider, options, team, &transport->rails, err);

    if (status == CP_OK)
        status = open_wire(transport, provider, err);
    /* Nobody may send to a rank that has yet to learn the sender's address. */
    if (status == CP_OK)
        status = cp_team_barrier(team, err);
    if (status == CP_OK && provider->is_shm) {
        status = cp_transport_connect_all(transport, err);
        cp_rails_unlink_shared_memory(&transport->rails);
    }
    return status;
}

void cp_transport_close(cp_transport *transport)
{
    cp_rails_stop(&transport->rails);
    cp_memory_regions_clear(&transport->regions);
    cp_rails_close(&transport->rails);
    cp_wire_close(&transport->wire);
    cp_transport_unbind(transport);
    cp_eager_free(transport->spare_packets);
    free(transport->eager_sources);
    free(transport->peers);
}

/* The entries are sorted, with each transfer's place in the array standing in for its ordinal. */
static void number_transfers(cp_transport *transport)
{
    const cp_transfer *previous = NULL;

    for (size_t i = 0; i < transport->transfer_count; i++) {
        cp_transfer *transfer = transport->index[i].transfer;
        bool follows = previous && previous->sending == transfer->sending &&
                       previous->peer == transfer->peer && previous->lane == transfer->lane;
        size_t sources = transport->eager_source_count;

        transfer->ordinal = follows ? previous->ordinal + 1 : 0;
        transfer->eager = transfer->bytes <= transport->eager_limit;
        transport->index[i].key =
            key_of(transfer->sending, transfer->peer, cp_transfer_subject(transfer));
        if (transfer->eager && !transfer->sending &&
            (sources == 0 || transport->eager_sources[sources - 1] != transfer->peer))
            transport->eager_sources[transport->eager_source_count++] = transfer->peer;
        previous = transfer;
    }
}

cp_status cp_transport_bind(cp_transport *transport, cp_transfer *transfers, size_t count,
                            cp_error *err)
{
    transport->index = count >> ORDINAL_BITS ? NULL : calloc(count + 1, sizeof *transport->index);
    if (!transport->index)
        return cp_fail(err, CP_ERR_FAILED, "out of memory for %zu messages", count);
    transport->transfers = transfers;
    transport->transfer_count = count;
    for (size_t i = 0; i < count; i++) {
        cp_transfer *transfer = &transfers[i];

        transfer->ordinal = (uint32_t)i;
        transport->index[i] = (cp_transfer_entry){
            key_of(transfer->sending, transfer->peer, cp_transfer_subject(transfer)), transfer};
    }
    qsort(transport->index, count, sizeof *transport->index, compare_entries);
    number_transfers(transport);
    return CP_OK;
}

void cp_transport_unbind(cp_transport *transport)
{
    for (size_t i = 0; i < transport->transfer_count; i++)
        cp_eager_free(transport->transfers[i].early);
    free(transport->index);
    transport->index = NULL;
    transport->transfer_count = transport->eager_source_count = 0;
}

size_t cp_transport_receive_limit(const cp_transport *transport)
{
    if (transport->protocol->expect)
        return CP_EXPECTED_OPS / (size_t)transport->rails.count;
    return CP_QUEUE_SIZE - CP_OUTGOING_OPS - CP_ENDPOINT_KINDS * CP_RECEIVE_BUFFERS;
}

cp_status cp_transport_check(long result, int peer, cp_error *err)
{
    if (result == 0)
        return CP_OK;
    return cp_fail(err, CP_ERR_FAILED, "lost rank %d: %s", peer, fi_strerror((int)-result));
}

long cp_transport_send_packet(cp_transport *transport, int peer, cp_header header,
                              const void *payload, size_t bytes)
{
    bool is_data = header.kind == CP_PACKET_EAGER;
    int *cursor = is_data ? &transport->eager_cursor : &transport->control_cursor;

    header.source = transport->team->rank;
    header.call = transport->call;
    long result = cp_wire_send(&transport->wire, peer, *cursor,
                               is_data ? CP_DATA_ENDPOINT : CP_CONTROL_ENDPOINT, &header, payload,
                               bytes, header.kind == CP_PACKET_BARRIER);

    if (result == 0) {
        transport->peers[peer].call_told = transport->call;
        *cursor = *cursor + 1 < transport->rails.count ? *cursor + 1 : 0;
    }
    return result;
}

void cp_transfer_finish(cp_transport *transport, cp_transfer *transfer)
{
    transfer->open = false;
    enqueue(&transport->finished, transfer);
}

void cp_transfer_defer(cp_transport *transport, cp_transfer *transfer)
{
    enqueue(&transport->backlog, transfer);
}

cp_transfer *cp_transport_next_finished(cp_transport *transport)
{
    return dequeue(&transport->finished);
}

/* Posts what the transfer has to post, or leaves it in the backlog. */
static cp_status advance(cp_transport *transport, cp_transfer *transfer, cp_error *err)
{
    long result;

    if (transfer->eager)
        result = cp_eager_send(transport, transfer);
    else if (transfer->sending)
        result = cp_rendezvous_send(transport, transfer);
    else if (transfer->stripes_done > 0)
        result = cp_rendezvous_flush(transport, transfer);
    else
        result = cp_rendezvous_receive(transport, transfer);
    if (result != -FI_EAGAIN)
        return cp_transport_check(result, transfer->peer, err);
    cp_transfer_defer(transport, transfer);
    return CP_OK;
}

cp_status cp_transport_begin_call(cp_transport *transport, cp_error *err)
{
    cp_status status = transport->team->check(transport->team, err);

    transport->call++;
    cp_waiter_progressed(&transport->waiter);
    return status == CP_OK ? cp_eager_grant(transport, err) : status;
}

cp_status cp_transport_start(cp_transport *transport, cp_transfer *transfer, cp_error *err)
{
    cp_status status = CP_OK;

    transfer->open = true;
    transfer->stripes_posted = transfer->stripes_done = 0;
    transfer->flushes_posted = transfer->flushes_done = 0;
    transfer->bytes_moved = 0;
    if (transfer->eager && !transfer->sending)
        cp_eager_receive(transport, transfer);
    else if (!transfer->eager && transfer->sending && !transfer->has_cts)
        transport->awaiting_cts++;
    else
        status = advance(transport, transfer, err);
    if (transport->profiler)
        cp_profiler_charge(transport->profiler,
                           transfer->eager || transfer->sending ? CP_PHASE_DATA : CP_PHASE_CONTROL);
    return status;
}

/* The CTS for the next call can overtake the last completion of this one. Then the stripes have all
 * been posted, and the CTS waits in the transfer until that starts again. */
static cp_status take_cts(cp_transport *transport, cp_transfer *transfer, const cp_header *header,
                          cp_error *err)
{
    memcpy(&transfer->cts, header + 1, sizeof transfer->cts);
    transfer->has_cts = true;
    if (!transfer->open || header->call != transport->call)
        return CP_OK;
    transport->awaiting_cts--;
    return advance(transport, transfer, err);
}

static cp_status on_packet(void *context, const cp_header *header, size_t bytes, cp_error *err)
{
    cp_transport *transport = context;

    if (header->source < 0 || header->source >= transport->team->ranks)
        return cp_fail(err, CP_ERR_FAILED, "received a packet from outside the job");
    cp_peer *peer = &transport->peers[header->source];

    if (peer->call_heard < header->call)
        peer->call_heard = header->call;
    if (header->kind == CP_PACKET_HELLO)
        return CP_OK;
    if (header->kind == CP_PACKET_BARRIER && header->subject < CP_COUNT(transport->arrivals)) {
        transport->arrivals[header->subject]++;
        return CP_OK;
    }

    bool is_cts = header->kind == CP_PACKET_CTS;
    cp_transfer_entry wanted = {.key = key_of(is_cts, header->source, header->subject)};
    const cp_transfer_entry *entry =
        transport->index ? bsearch(&wanted, transport->index, transport->transfer_count,
                                   sizeof wanted, compare_entries)
                         : NULL;

    if (!entry || entry->transfer->eager == is_cts ||
        (is_cts ? bytes != sizeof(cp_clear_to_send)
                : header->offset + bytes > entry->transfer->bytes))
        return cp_fail(err, CP_ERR_FAILED, "rank %d is running a different collective",
                       header->source);
    return is_cts ? take_cts(transport, entry->transfer, header, err)
                  : cp_eager_arrive(transport, entry->transfer, header, bytes, err);
}

static void on_stripe_done(void *context, cp_transfer *transfer)
{
    cp_rendezvous_stripe_done(context, transfer);
}

static cp_status on_stripe_landed(void *context, uint32_t handle, cp_error *err)
{
    cp_transport *transport = context;

    if (handle >= transport->transfer_count || !transport->transfers[handle].open)
        return cp_fail(err, CP_ERR_FAILED, "a write arrived that this rank did not ask for");
    cp_rendezvous_stripe_done(transport, &transport->transfers[handle]);
    return CP_OK;
}

static void on_flush_done(void *context, cp_transfer *transfer)
{
    cp_transport *transport = context;

    if (++transfer->flushes_done == transport->rails.count)
        cp_transfer_finish(transport, transfer);
}

cp_status cp_transport_wait(cp_transport *transport, int peer, cp_error *err)
{
    static const cp_wire_handlers handlers = {on_packet, on_stripe_done, on_stripe_landed,
                                              on_flush_done};
    bool held_up = transport->awaiting_cts > 0 && transport->stripes_in_flight == 0;
    bool progressed = false;

    transport->data_moved = false;
    cp_status status = cp_wire_poll(&transport->wire, &handlers, transport, &progressed, err);
    cp_transfer_queue retries = transport->backlog;

    transport->backlog.first = NULL;
    for (cp_transfer *transfer; status == CP_OK && (transfer = dequeue(&retries));)
        status = advance(transport, transfer, err);

    if (progressed || transport->finished.first)
        cp_waiter_progressed(&transport->waiter);
    else if (status == CP_OK)
        status = cp_waiter_idle(&transport->waiter, peer, err);
    if (transport->profiler)
        cp_profiler_charge(transport->profiler,
                           held_up && !transport->data_moved ? CP_PHASE_CONTROL : CP_PHASE_DATA);
    return status;
}
