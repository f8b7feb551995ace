/* Messages between ranks, after the design of aws-ofi-nccl.
 *
 * A small message is eager: it travels at once, inside a packet. For a large one the receiver first
 * sends a clear-to-send (CTS) packet, which says where the data may go. The sender then moves the
 * data in stripes over the rails, by one of the protocols in protocol.h.
 *
 * Every call of a case makes the same transfers, so they are declared once, and each is known at
 * both ends by its lane and its place among that lane's messages. Nothing relies on the order in
 * which packets, writes or completions arrive. */
#ifndef COLLPLAN_EXEC_BACKENDS_FABRIC_TRANSPORT_H
#define COLLPLAN_EXEC_BACKENDS_FABRIC_TRANSPORT_H

#include "exec/backends/fabric/waiter.h"
#include "exec/backends/fabric/wire.h"
#include "exec/profiler/profiler.h"
#include "model/stripes.h"

typedef struct {
    uint32_t handle; /* the receiver's name for the transfer */
    int32_t first_rail;
    uint64_t addresses[CP_MAX_RAILS], keys[CP_MAX_RAILS];
} cp_clear_to_send;

typedef struct cp_early_packet cp_early_packet;

struct cp_transfer {
    int peer;
    int lane; /* the receiver's lane */
    bool sending;
    char *data;
    size_t bytes;
    cp_memory_region *const
        *region; /* where data's registration is found, unless the transfer is eager */
    void *owner;

    /* The transport owns the remaining members. */
    uint32_t ordinal;
    bool eager, open, has_cts;
    cp_clear_to_send cts;
    cp_stripes stripes;
    int stripes_posted, stripes_done;
    int flushes_posted, flushes_done; /* reads that follow the stripes of a receive */
    size_t bytes_moved;               /* by eager packets */
    cp_early_packet *early;
    cp_transfer *next; /* in the backlog, or among the finished */
};

typedef struct {
    cp_transfer *first, *last;
} cp_transfer_queue;

typedef struct {
    uint64_t call_heard; /* the latest call that the peer is known to have begun */
    uint64_t call_told;  /* the latest call that the peer knows this rank has begun */
} cp_peer;

typedef struct {
    uint64_t key;
    cp_transfer *transfer;
} cp_transfer_entry;

typedef struct cp_transfer_protocol cp_transfer_protocol;

typedef struct {
    const cp_team *team;
    const cp_transfer_protocol *protocol;
    bool flushes; /* as the provider does */
    size_t eager_limit, stripe_size;
    size_t eager_piece; /* the most data in one packet */
    cp_rails rails;
    cp_memory_regions regions;
    cp_wire wire;
    cp_waiter waiter;
    cp_profiler *profiler; /* NULL unless this call is sampled */

    uint64_t call; /* counted over the whole job */
    cp_peer *peers;
    int stripe_cursor, eager_cursor, control_cursor;
    uint64_t barriers, arrivals[32]; /* for each round of the barrier */

    cp_transfer *transfers;
    size_t transfer_count;
    cp_transfer_entry *index;
    int *eager_sources;
    size_t eager_source_count;
    cp_early_packet *spare_packets;

    cp_transfer_queue backlog, finished;
    int awaiting_cts, stripes_in_flight;
    bool data_moved; /* in this poll */
} cp_transport;

/* Every rank calls this, with *transport zeroed. It borrows all its arguments. Even after a
 * failure, call cp_transport_close(), which waits for nobody and comes before any memory that was
 * registered is freed. */
cp_status cp_transport_open(cp_provider *provider, const cp_fabric_options *options,
                            const cp_team *team, const cp_gpu *gpu, cp_transport *transport,
                            cp_error *err);
void cp_transport_close(cp_transport *transport);

/* Declares the transfers that each call will make, each lane's in order. The transport borrows
 * them until they are unbound. A barrier must come before the first call, and after the last. */
cp_status cp_transport_bind(cp_transport *transport, cp_transfer *transfers, size_t count,
                            cp_error *err);
void cp_transport_unbind(cp_transport *transport);

/* Returns how many large receives may be open at once. More could overflow a completion queue, or
 * wait for ever to be posted. */
size_t cp_transport_receive_limit(const cp_transport *transport);

/* Every transfer of the call before must have finished. */
cp_status cp_transport_begin_call(cp_transport *transport, cp_error *err);
cp_status cp_transport_start(cp_transport *transport, cp_transfer *transfer, cp_error *err);

/* Returns a transfer that has finished, or NULL. */
cp_transfer *cp_transport_next_finished(cp_transport *transport);

/* Polls once, and rests if nothing happened. peer is blamed if the deadline passes. */
cp_status cp_transport_wait(cp_transport *transport, int peer, cp_error *err);

/* A barrier goes between calls. Afterwards no peer needs this rank to poll, until its next
 * barrier. */
cp_status cp_transport_barrier(cp_transport *transport, cp_error *err);

#endif
