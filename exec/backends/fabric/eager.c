/* Small messages, which do not wait for their receiver. One that comes early is kept aside. To
 * bound that memory, a sender may be only so many calls ahead of its receiver. */
#include <stdlib.h>
#include <string.h>

#include "exec/backends/fabric/protocol.h"

#define WINDOW 32 /* calls */

struct cp_early_packet {
    uint64_t call;
    cp_early_packet *next;
    char data[];
};

long cp_eager_send(cp_transport *transport, cp_transfer *transfer)
{
    if (transport->call > transport->peers[transfer->peer].call_heard + WINDOW)
        return -FI_EAGAIN;
    int rail = transport->eager_cursor;
    long result =
        cp_transport_send_packet(transport, transfer->peer, CP_PACKET_EAGER,
                                 cp_transfer_subject(transfer), transfer->data, transfer->bytes);

    if (result != 0)
        return result;
    if (transport->profiler)
        cp_profiler_count(transport->profiler, transfer->peer, rail, transfer->bytes);
    cp_transfer_finish(transport, transfer);
    return 0;
}

void cp_eager_receive(cp_transport *transport, cp_transfer *transfer)
{
    cp_early_packet **link = &transfer->early;

    while (*link && (*link)->call != transport->call)
        link = &(*link)->next;
    cp_early_packet *packet = *link;

    if (!packet)
        return;
    memcpy(transfer->data, packet->data, transfer->bytes);
    *link = packet->next;
    packet->next = transport->spare_packets;
    transport->spare_packets = packet;
    cp_transfer_finish(transport, transfer);
}

cp_status cp_eager_arrive(cp_transport *transport, cp_transfer *transfer, const cp_header *header,
                          cp_error *err)
{
    transport->data_moved = true;
    if (transfer->open && header->call == transport->call) {
        memcpy(transfer->data, header + 1, transfer->bytes);
        cp_transfer_finish(transport, transfer);
        return CP_OK;
    }

    cp_early_packet *packet = transport->spare_packets;

    if (packet)
        transport->spare_packets = packet->next;
    else
        packet = malloc(sizeof *packet + transport->eager_limit);
    if (!packet)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    memcpy(packet->data, header + 1, transfer->bytes);
    packet->call = header->call;
    packet->next = transfer->early;
    transfer->early = packet;
    return CP_OK;
}

/* Every packet tells of its source's call, so this is needed only where data flows one way. */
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
