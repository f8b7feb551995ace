/* A large message travels by rendezvous: the receiver sends a clear-to-send packet, and the sender
 * then moves the stripes. */
#include <rdma/fi_rma.h>

#include "exec/backends/fabric/protocol.h"

static cp_stripes cut(const cp_transport *transport, const cp_transfer *transfer, int *cursor)
{
    return cp_stripes_cut(transfer->bytes, transport->stripe_size, transport->rails.count, cursor);
}

static long post_stripes(cp_transport *transport, cp_transfer *transfer)
{
    const cp_transfer_protocol *protocol = transport->protocol;

    for (; transfer->stripes_posted < transfer->stripes.count; transfer->stripes_posted++) {
        cp_stripe stripe = cp_stripe_at(&transfer->stripes, transfer->stripes_posted);
        const cp_rail *rail = &transport->rails.at[stripe.rail];
        cp_op *op =
            cp_wire_take(&transport->wire, transfer->sending ? CP_OP_STRIPE : CP_OP_EXPECTED_STRIPE,
                         transfer->peer, stripe.rail);

        if (!op)
            return -FI_EAGAIN;
        op->transfer = transfer;

        long result =
            (transfer->sending ? protocol->send : protocol->expect)(rail, transfer, stripe, op);

        if (cp_wire_posted(&transport->wire, op, result) != 0)
            return result;
        transport->stripes_in_flight += transfer->sending;
        if (transfer->sending && transport->profiler)
            cp_profiler_count(transport->profiler, transfer->peer, stripe.rail, stripe.bytes);
    }
    return 0;
}

long cp_rendezvous_send(cp_transport *transport, cp_transfer *transfer)
{
    if (transfer->has_cts) {
        int cts_rail = transfer->cts.first_rail;

        transfer->has_cts = false;
        transfer->stripes =
            cut(transport, transfer,
                transport->protocol->expect ? &cts_rail : &transport->stripe_cursor);
    }
    return post_stripes(transport, transfer);
}

static void make_cts(cp_transport *transport, cp_transfer *transfer)
{
    const cp_memory_region *region = *transfer->region;
    int unused = 0;

    transfer->stripes =
        cut(transport, transfer, transport->protocol->expect ? &transport->stripe_cursor : &unused);
    transfer->cts.handle = (uint32_t)(transfer - transport->transfers);
    transfer->cts.first_rail = transfer->stripes.first_rail;
    for (int rail = 0; rail < transport->rails.count; rail++) {
        bool by_address = transport->rails.at[rail].info->domain_attr->mr_mode & FI_MR_VIRT_ADDR;

        transfer->cts.addresses[rail] =
            (uintptr_t)transfer->data - (by_address ? 0 : (uintptr_t)region->start);
        transfer->cts.keys[rail] = region->keys[rail];
    }
    transfer->has_cts = true;
}

long cp_rendezvous_receive(cp_transport *transport, cp_transfer *transfer)
{
    cp_header header = {CP_PACKET_CTS, .subject = cp_transfer_subject(transfer)};

    if (!transfer->has_cts)
        make_cts(transport, transfer);
    long result = transport->protocol->expect ? post_stripes(transport, transfer) : 0;

    if (result == 0)
        result = cp_transport_send_packet(transport, transfer->peer, header, &transfer->cts,
                                          sizeof transfer->cts);
    if (result == 0)
        transfer->has_cts = false;
    return result;
}

/* A NIC may report a write while it is still on its way to the GPU. PCIe lets no read pass it, so
 * the receiver has each NIC read a byte of the message back, as aws-ofi-nccl does. The sender chose
 * the rails, so all are read. */
long cp_rendezvous_flush(cp_transport *transport, cp_transfer *transfer)
{
    const int self = transport->team->rank;
    cp_wire *wire = &transport->wire;

    for (; transfer->flushes_posted < transport->rails.count; transfer->flushes_posted++) {
        const int rail = transfer->flushes_posted;
        const cp_endpoint *endpoint = &transport->rails.at[rail].endpoints[CP_DATA_ENDPOINT];
        cp_op *op = cp_wire_take(wire, CP_OP_FLUSH, self, rail);

        if (!op)
            return -FI_EAGAIN;
        op->transfer = transfer;

        long result = fi_read(endpoint->ep, op->packet, 1, wire->region->descriptors[rail],
                              endpoint->peers[self], transfer->cts.addresses[rail],
                              transfer->cts.keys[rail], op);

        if (cp_wire_posted(wire, op, result) != 0)
            return result;
    }
    return 0;
}

void cp_rendezvous_stripe_done(cp_transport *transport, cp_transfer *transfer)
{
    transport->data_moved = true;
    transport->stripes_in_flight -= transfer->sending;
    if (++transfer->stripes_done < transfer->stripes.count)
        return;
    if (transport->flushes && !transfer->sending)
        cp_transfer_defer(transport, transfer);
    else
        cp_transfer_finish(transport, transfer);
}
