/* Moves stripes as tagged messages, for a provider without RDMA write. The receives are posted
 * before the clear-to-send packet leaves, so no large message is ever unexpected. A transfer has at
 * most one stripe on each rail, so its handle is tag enough. */
#include <rdma/fi_tagged.h>

#include "exec/backends/fabric/protocol.h"

static long expect_stripe(const cp_rail *rail, const cp_transfer *transfer, cp_stripe stripe,
                          cp_op *op)
{
    return fi_trecv(rail->endpoints[CP_DATA_ENDPOINT].ep, transfer->data + stripe.offset,
                    stripe.bytes, (*transfer->region)->descriptors[stripe.rail], FI_ADDR_UNSPEC,
                    transfer->cts.handle, 0, op);
}

static long send_stripe(const cp_rail *rail, const cp_transfer *transfer, cp_stripe stripe,
                        cp_op *op)
{
    const cp_endpoint *endpoint = &rail->endpoints[CP_DATA_ENDPOINT];

    return fi_tsend(endpoint->ep, transfer->data + stripe.offset, stripe.bytes,
                    (*transfer->region)->descriptors[stripe.rail], endpoint->peers[transfer->peer],
                    transfer->cts.handle, op);
}

const cp_transfer_protocol cp_sendrecv_protocol = {.expect = expect_stripe, .send = send_stripe};
