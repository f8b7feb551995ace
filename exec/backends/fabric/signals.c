/* Packets that carry no data, and the barrier made of them. */
#include "exec/backends/fabric/protocol.h"

cp_status cp_transport_signal(cp_transport *transport, int peer, cp_packet_kind kind,
                              uint64_t subject, cp_error *err)
{
    cp_header header = {.kind = (uint16_t)kind, .subject = subject};

    for (;;) {
        long result = cp_transport_send_packet(transport, peer, header, NULL, 0);

        if (result != -FI_EAGAIN)
            return cp_transport_check(result, peer, err);
        cp_status status = cp_transport_wait(transport, peer, err);

        if (status != CP_OK)
            return status;
    }
}

cp_status cp_transport_connect_all(cp_transport *transport, cp_error *err)
{
    const cp_team *team = transport->team;
    cp_status status = CP_OK;

    /* Control packets take the rails in turn. */
    for (int step = 1; step < team->ranks; step++)
        for (int rail = 0; status == CP_OK && rail < transport->rails.count; rail++)
            status = cp_transport_signal(transport, (team->rank + step) % team->ranks,
                                         CP_PACKET_HELLO, 0, err);
    return status == CP_OK ? cp_transport_barrier(transport, err) : status;
}

/* This is a dissemination barrier: in round k, each rank signals the rank 2^k after it. */
cp_status cp_transport_barrier(cp_transport *transport, cp_error *err)
{
    const cp_team *team = transport->team;
    cp_status status = CP_OK;
    uint64_t round = 0;
    int to = team->rank;

    transport->barriers++;
    cp_waiter_progressed(&transport->waiter);
    for (int distance = 1; status == CP_OK && distance < team->ranks; distance *= 2, round++) {
        int from = (team->rank + team->ranks - distance) % team->ranks;

        to = (team->rank + distance) % team->ranks;
        status = cp_transport_signal(transport, to, CP_PACKET_BARRIER, round, err);
        while (status == CP_OK && transport->arrivals[round] < transport->barriers)
            status = cp_transport_wait(transport, from, err);
    }
    while (status == CP_OK && transport->wire.packets_in_flight > 0)
        status = cp_transport_wait(transport, to, err);

    for (int rank = 0; rank < team->ranks; rank++) {
        cp_peer *peer = &transport->peers[rank];

        peer->call_told = transport->call;
        if (peer->call_heard < transport->call)
            peer->call_heard = transport->call;
    }
    return status;
}
