/* The parts of the transport: how each kind of message travels. */
#ifndef COLLPLAN_EXEC_BACKENDS_FABRIC_PROTOCOL_H
#define COLLPLAN_EXEC_BACKENDS_FABRIC_PROTOCOL_H

#include "exec/backends/fabric/transport.h"

typedef enum {
    CP_PACKET_EAGER,   /* the subject names the transfer, and the payload is its data */
    CP_PACKET_CTS,     /* the subject names the transfer, and the payload is a cp_clear_to_send */
    CP_PACKET_BARRIER, /* the subject is the round */
    CP_PACKET_HELLO    /* says only which call its source is in */
} cp_packet_kind;

/* A way to move the stripes of a large message. Both functions post one stripe, as in wire.h. */
struct cp_transfer_protocol {
    /* The receiver calls this before its clear-to-send packet leaves. It is NULL if the receiver
     * posts nothing, and the sender then chooses the rails. */
    long (*expect)(const cp_rail *rail, const cp_transfer *transfer, cp_stripe stripe, cp_op *op);
    long (*send)(const cp_rail *rail, const cp_transfer *transfer, cp_stripe stripe, cp_op *op);
};

extern const cp_transfer_protocol cp_write_protocol, cp_sendrecv_protocol;

/* These are in transport.c. Sending a packet fills in its header's source and call. */
uint64_t cp_transfer_subject(const cp_transfer *transfer);
void cp_transfer_finish(cp_transport *transport, cp_transfer *transfer);
void cp_transfer_defer(cp_transport *transport,
                       cp_transfer *transfer); /* until the next poll ends */
long cp_transport_send_packet(cp_transport *transport, int peer, cp_header header,
                              const void *payload, size_t bytes);
cp_status cp_transport_check(long result, int peer, cp_error *err);

/* These are in eager.c. */
long cp_eager_send(cp_transport *transport, cp_transfer *transfer);
void cp_eager_receive(cp_transport *transport, cp_transfer *transfer);
cp_status cp_eager_arrive(cp_transport *transport, cp_transfer *transfer, const cp_header *header,
                          size_t bytes, cp_error *err);
cp_status cp_eager_grant(cp_transport *transport, cp_error *err);
void cp_eager_free(cp_early_packet *list);

/* These are in rendezvous.c. Sending, receiving and flushing post as much as they can, and may be
 * called again. */
long cp_rendezvous_send(cp_transport *transport, cp_transfer *transfer);
long cp_rendezvous_receive(cp_transport *transport, cp_transfer *transfer);
long cp_rendezvous_flush(cp_transport *transport, cp_transfer *transfer);
void cp_rendezvous_stripe_done(cp_transport *transport, cp_transfer *transfer);

/* These are in signals.c. cp_transport_signal() waits until its packet has left, and
 * cp_transport_connect_all() until every peer has had one. */
cp_status cp_transport_signal(cp_transport *transport, int peer, cp_packet_kind kind,
                              uint64_t subject, cp_error *err);
cp_status cp_transport_connect_all(cp_transport *transport, cp_error *err);

#endif
