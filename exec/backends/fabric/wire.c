#include "exec/backends/fabric/wire.h"

#include <stdlib.h>
#include <string.h>

#define CACHE_LINE 64

static void push(cp_op **list, cp_op *op)
{
    op->next = *list;
    *list = op;
}

static cp_op **free_list(cp_wire *wire, cp_op_kind kind)
{
    return kind == CP_OP_EXPECTED_STRIPE ? &wire->free_expected : &wire->free_outgoing;
}

static cp_status post_receives(cp_wire *wire, cp_error *err)
{
    while (wire->unposted) {
        cp_op *op = wire->unposted;
        long result =
            fi_recv(wire->rails->at[op->rail].endpoints[op->endpoint].ep, op->packet,
                    wire->packet_size, wire->region->descriptors[op->rail], FI_ADDR_UNSPEC, op);

        if (result == -FI_EAGAIN)
            break;
        if (result != 0)
            return cp_fi_check(result, "fi_recv", err);
        wire->unposted = op->next;
    }
    return CP_OK;
}

cp_status cp_wire_open(cp_rails *rails, cp_memory_regions *regions, size_t max_payload,
                       cp_wire *wire, cp_error *err)
{
    size_t endpoints = (size_t)rails->count * (size_t)rails->endpoint_count;
    size_t count = CP_OUTGOING_OPS + CP_RECEIVE_BUFFERS * endpoints;
    size_t packet_size = sizeof(cp_header) + max_payload;
    size_t stride = CACHE_LINE + (max_payload + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    size_t slab_bytes = cp_round_to_pages(count * stride);

    *wire = (cp_wire){.rails = rails, .packet_size = packet_size};
    wire->ops = calloc(count + CP_EXPECTED_OPS, sizeof *wire->ops);
    wire->slab = aligned_alloc(cp_round_to_pages(1), slab_bytes);
    if (!wire->ops || !wire->slab)
        return cp_out_of_memory(err);
    for (size_t i = 0; i < count; i++) {
        cp_op *op = &wire->ops[i];

        /* An aligned payload can be copied twice as fast. */
        op->packet = (cp_header *)(wire->slab + i * stride + CACHE_LINE) - 1;
        op->kind = CP_OP_RECEIVE;
        op->rail = (int)(i % endpoints) / rails->endpoint_count;
        op->endpoint = (cp_endpoint_kind)(i % (size_t)rails->endpoint_count);
        push(i < CP_RECEIVE_BUFFERS * endpoints ? &wire->unposted : &wire->free_outgoing, op);
    }
    for (size_t i = 0; i < CP_EXPECTED_OPS; i++)
        push(&wire->free_expected, &wire->ops[count + i]);

    cp_status status =
        cp_memory_region_acquire(regions, wire->slab, slab_bytes, false, &wire->region, err);

    return status == CP_OK ? post_receives(wire, err) : status;
}

void cp_wire_close(cp_wire *wire)
{
    free(wire->slab);
    free(wire->ops);
}

cp_op *cp_wire_take(cp_wire *wire, cp_op_kind kind, int peer, int rail)
{
    cp_op *op = *free_list(wire, kind);

    if (op) {
        *free_list(wire, kind) = op->next;
        op->kind = kind;
        op->peer = peer;
        op->rail = rail;
    }
    return op;
}

long cp_wire_posted(cp_wire *wire, cp_op *op, long result)
{
    if (result != 0)
        push(free_list(wire, op->kind), op);
    return result;
}

long cp_wire_send(cp_wire *wire, int peer, int rail, cp_endpoint_kind kind, const cp_header *header,
                  const void *payload, size_t bytes, bool confirmed)
{
    const cp_endpoint *endpoint =
        &wire->rails->at[rail].endpoints[wire->rails->endpoint_count > 1 ? kind : CP_DATA_ENDPOINT];
    cp_op *op = cp_wire_take(wire, CP_OP_PACKET, peer, rail);

    if (!op)
        return -FI_EAGAIN;
    struct iovec whole = {op->packet, sizeof *header + bytes};

    *op->packet = *header;
    if (bytes)
        memcpy(op->packet + 1, payload, bytes);
    if (whole.iov_len <= endpoint->inject_size && !confirmed) {
        push(free_list(wire, op->kind), op);
        return fi_inject(endpoint->ep, whole.iov_base, whole.iov_len, endpoint->peers[peer]);
    }

    struct fi_msg message = {.msg_iov = &whole,
                             .desc = &wire->region->descriptors[rail],
                             .iov_count = 1,
                             .addr = endpoint->peers[peer],
                             .context = op};
    long result = fi_sendmsg(endpoint->ep, &message, FI_COMPLETION);

    wire->packets_in_flight += result == 0;
    return cp_wire_posted(wire, op, result);
}

static cp_status queue_error(const cp_rail *rail, long result, cp_error *err)
{
    struct fi_cq_err_entry entry = {0};

    if (result != -FI_EAVAIL || fi_cq_readerr(rail->cq, &entry, 0) != 1)
        return cp_fi_check(result, "fi_cq_read", err);
    const cp_op *op = entry.flags & FI_REMOTE_WRITE ? NULL : entry.op_context;
    const char *nic = rail->info->domain_attr->name;
    char room[256] = "";
    /* EFA's own text names the likely cause, such as a security group. */
    const char *own =
        entry.prov_errno || entry.err_data_size
            ? fi_cq_strerror(rail->cq, entry.prov_errno, entry.err_data, room, sizeof room)
            : NULL;
    cp_error cause;

    if (own)
        cp_error_set(&cause, "%s (provider error %d: %s)", fi_strerror(entry.err), entry.prov_errno,
                     own);
    else
        cp_error_set(&cause, "%s", fi_strerror(entry.err));
    if (!op || op->kind == CP_OP_RECEIVE)
        return cp_fail(err, CP_ERR_FAILED, "a receive failed on %s: %s", nic, cause.message);
    return cp_fail(err, CP_ERR_FAILED, "a transfer with rank %d failed on %s: %s", op->peer, nic,
                   cause.message);
}

static cp_status complete(cp_wire *wire, const struct fi_cq_data_entry *entry,
                          const cp_wire_handlers *handlers, void *context, cp_error *err)
{
    cp_op *op = entry->op_context;

    if (entry->flags & FI_REMOTE_WRITE)
        return handlers->stripe_landed(context, (uint32_t)entry->data, err);
    if (op->kind == CP_OP_RECEIVE) {
        push(&wire->unposted, op);
        if (entry->len < sizeof(cp_header))
            return cp_fail(err, CP_ERR_FAILED, "received a packet of only %zu bytes", entry->len);
        return handlers->packet(context, op->packet, entry->len - sizeof(cp_header), err);
    }
    if (op->kind == CP_OP_PACKET)
        wire->packets_in_flight--;
    else if (op->kind == CP_OP_FLUSH)
        handlers->flush_done(context, op->transfer);
    else
        handlers->stripe_done(context, op->transfer);
    push(free_list(wire, op->kind), op);
    return CP_OK;
}

cp_status cp_wire_poll(cp_wire *wire, const cp_wire_handlers *handlers, void *context,
                       bool *progressed, cp_error *err)
{
    /* Receive buffers are posted again here, not as they are emptied, so that a reply need not wait
     * for that. */
    cp_status status = post_receives(wire, err);

    for (int i = 0; status == CP_OK && i < wire->rails->count; i++) {
        struct fi_cq_data_entry entries[CP_POLL_BATCH];
        long count = fi_cq_read(wire->rails->at[i].cq, entries, CP_POLL_BATCH);

        if (count < 0 && count != -FI_EAGAIN)
            return queue_error(&wire->rails->at[i], count, err);
        for (long at = 0; status == CP_OK && at < count; at++) {
            *progressed = true;
            status = complete(wire, &entries[at], handlers, context, err);
        }
    }
    return status;
}
