/* Operations in flight on the rails, and packets: small untagged messages, which land in buffers
 * that are always posted. Packets may arrive in any order.
 *
 * Functions that post return what libfabric does: 0, -FI_EAGAIN to poll and try again, or another
 * negative error. */
#ifndef COLLPLAN_EXEC_BACKENDS_FABRIC_WIRE_H
#define COLLPLAN_EXEC_BACKENDS_FABRIC_WIRE_H

#include <rdma/fi_errno.h>

#include "exec/backends/fabric/regions.h"

#define CP_OUTGOING_OPS 256   /* of all rails together */
#define CP_EXPECTED_OPS 1024  /* a separate pool, so that receives cannot starve sends */
#define CP_RECEIVE_BUFFERS 32 /* of each endpoint */
#define CP_POLL_BATCH 16

typedef struct {
    uint16_t kind;
    uint16_t offset; /* of the payload, in a message that takes several packets */
    int32_t source;  /* the rank that sent it */
    uint64_t call;   /* the call that the source was in */
    uint64_t subject;
} cp_header;

typedef enum {
    CP_OP_RECEIVE,
    CP_OP_PACKET,
    CP_OP_STRIPE,
    CP_OP_EXPECTED_STRIPE,
    CP_OP_FLUSH
} cp_op_kind;

typedef struct cp_transfer cp_transfer;

typedef struct cp_op {
    struct fi_context2 context; /* the provider's until the operation completes */
    cp_op_kind kind;
    int peer, rail;
    cp_endpoint_kind endpoint;
    cp_header *packet; /* registered room for a header and its payload */
    cp_transfer *transfer;
    struct cp_op *next;
} cp_op;

typedef struct {
    cp_rails *rails;
    size_t packet_size;
    char *slab;
    cp_memory_region *region; /* of the slab */
    cp_op *ops, *free_outgoing, *free_expected;
    cp_op *unposted; /* receive buffers that the provider could not take yet */
    int packets_in_flight;
} cp_wire;

/* Even after a failure, call cp_wire_close(), once the rails have stopped. */
cp_status cp_wire_open(cp_rails *rails, cp_memory_regions *regions, size_t max_payload,
                       cp_wire *wire, cp_error *err);
void cp_wire_close(cp_wire *wire);

/* Copies the header and the payload, so the caller may reuse both at once. With confirmed, the
 * packet counts as in flight until it no longer needs this rank to poll. */
long cp_wire_send(cp_wire *wire, int peer, int rail, cp_endpoint_kind kind, const cp_header *header,
                  const void *payload, size_t bytes, bool confirmed);

/* Returns the context for an operation that the caller posts itself, or NULL if too many are in
 * flight. Pass the result of posting it through cp_wire_posted(). */
cp_op *cp_wire_take(cp_wire *wire, cp_op_kind kind, int peer, int rail);
long cp_wire_posted(cp_wire *wire, cp_op *op, long result);

/* Polling reports each completion to one of these. */
typedef struct {
    cp_status (*packet)(void *context, const cp_header *header, size_t payload_bytes,
                        cp_error *err);
    void (*stripe_done)(void *context, cp_transfer *transfer); /* one that this rank posted */
    cp_status (*stripe_landed)(void *context, uint32_t immediate, cp_error *err);
    void (*flush_done)(void *context, cp_transfer *transfer);
} cp_wire_handlers;

/* Reads each rail's queue once. Sets *progressed if there was anything. */
cp_status cp_wire_poll(cp_wire *wire, const cp_wire_handlers *handlers, void *context,
                       bool *progressed, cp_error *err);

#endif
