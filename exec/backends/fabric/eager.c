/* Eager messages are small ones that do not wait for their receiver. One that comes early is kept
 * aside. To bound that memory, a sender may be only WINDOW calls ahead of its receiver. */
#include <stdlib.h>
#include <string.h>

#include "exec/backends/fabric/protocol.h"

#define WINDOW 32 /* calls */

struct cp_early_packet {
    uint64_t call;
    size_t offset, bytes;
    cp_early_packet *next;
    char data[];
};

long cp_eager_send(cp_transport *transport, cp_transfer *transfer)
{
    if (transport->call > transport->peers[transfer->peer].call_heard + WINDOW)
        return -FI_EAGAIN;
    while (transfer->bytes_moved < transfer->bytes) {
        size_t offset = transfer->bytes_moved, left = transfer->bytes - offset;
        size_t bytes = left < transport->eager_piece ? left : transport->eager_piece;
        cp_header header = {CP_PACKET_EAGER, (uint16_t)offset,
                            .subject = cp_transfer_subject(transfer)};
        int rail = transport->eager_cursor;
        long result = cp_transport_send_packet(transport, transfer->peer, header,
                                               transfer->data + offset, bytes);

        if (result != 0)
            return result;
        transfer->bytes_moved += bytes;
        if (transport->profiler)
            cp_profiler_count(transport->profiler, transfer->peer, rail, bytes);
    }
    cp_transfer_finish(transport, transfer);
    return 0;
}

static void deliver(cp_transport *transport, cp_transfer *transfer, size_t offset, const void *data,
                    size_t bytes)
{
    memcpy(transfer->data + offset, data, bytes);
    transfer->bytes_moved += bytes;
    if (transfer->bytes_moved == transfer->bytes)
        cp_transfer_finish(transport, transfer);
}

void cp_eager_receive(cp_transport *transport, cp_transfer *transfer)
{
    for (cp_early_packet **link = &transfer->early; *link;) {
        cp_early_packet *packet = *link;

        if (packet->call != transport->call) {
            link = &packet->next;
            continue;
        }
        deliver(transport, transfer, packet->offset, packet->data, packet->bytes);
        *link = packet->next;
        packet->next = transport->spare_packets;
        transport->spare_packets = packet;
    }
}

cp_status cp_eager_arrive(cp_transport *transport, cp_transfer *transfer, const cp_header *header,
                          size_t bytes, cp_error *err)
{
    transport->data_moved = true;
    if (transfer->open && header->call == transport->call) {
        deliver(transport, transfer, header->offset, header + 1, bytes);
        return CP_OK;
    }

    cp_early_packet *packet = transport->spare_packets;

    if (packet)
        transport->spare_packets = packet->next;
    else
        packet = malloc(sizeof *packet + transport->eager_piece);
    if (!packet)
        return cp_out_of_memory(err);
    *packet = (cp_early_packet){header->call, header->offset, bytes, transfer->early};
    memcpy(packet->data, header + 1, bytes);
    transfer->early = packet;
    return CP_OK;
}

/* Tells senders which call this rank has reached. Every packet does that too, so this is needed
 * only where data flows one way. */
cp_status cp_eager_grant(cp_transport *transport, cp_error *err)
{
    cp_status status = CP_OK;

    for (size_t i = 0; status == CP_OK && i < transport->eager_source_count; i++) {
        int peer = transport->eager_sources[i];

        if (transport->call >= transport->peers[peer].call_told + WINDOW / 2)
            status = cp_transport_signal(transport, peer, CP_PACKET_HELLO, 0, err);
    }
    return status;
}

void cp_eager_free(cp_early_packet *list)
{
    while (list) {
        cp_early_packet *next = list->next;

        free(list);
        list = next;
    }
}
