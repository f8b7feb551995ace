/* Moves stripes as RDMA writes. Each carries the receiver's handle as 4 bytes of completion data,
 * and the receiver counts them, so they may land in any order. */
#include <rdma/fi_rma.h>

#include "exec/backends/fabric/protocol.h"

static long send_stripe(const cp_rail *rail, const cp_transfer *transfer, cp_stripe stripe,
                        cp_op *op)
{
    const cp_endpoint *endpoint = &rail->endpoints[CP_DATA_ENDPOINT];
    struct iovec local = {transfer->data + stripe.offset, stripe.bytes};
    struct fi_rma_iov remote = {.addr = transfer->cts.addresses[stripe.rail] + stripe.offset,
                                .len = stripe.bytes,
                                .key = transfer->cts.keys[stripe.rail]};
    struct fi_msg_rma message = {.msg_iov = &local,
                                 .desc = &(*transfer->region)->descriptors[stripe.rail],
                                 .iov_count = 1,
                                 .addr = endpoint->peers[transfer->peer],
                                 .rma_iov = &remote,
                                 .rma_iov_count = 1,
                                 .context = op,
                                 .data = transfer->cts.handle};

    /* Over TCP a write would otherwise end in the socket's buffer, unlike one on an RDMA NIC. */
    return fi_writemsg(endpoint->ep, &message,
                       FI_COMPLETION | FI_REMOTE_CQ_DATA | FI_DELIVERY_COMPLETE);
}

const cp_transfer_protocol cp_write_protocol = {.send = send_stripe};
