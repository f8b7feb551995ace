#include "model/moe/exchange.h"

#include <math.h>

#include "base/units.h"

cp_shape cp_moe_exchange_shape(const cp_hardware *hardware, const cp_moe_layer *layer)
{
    int per_node = hardware->accelerator.count;
    int groups = layer->tp < per_node ? layer->tp : per_node;
    int ranks_per_node = per_node / groups;

    while (layer->ep % ranks_per_node != 0)
        ranks_per_node--;
    return (cp_shape){.nodes = layer->ep / ranks_per_node, .ranks = layer->ep, .groups = groups};
}

static cp_status predict(const cp_comm *comm, double size, uint64_t *bytes,
                         cp_prediction *prediction, cp_error *err)
{
    *bytes = (uint64_t)ceil(cp_min(size, (double)CP_MAX_SIZE));

    cp_query query = cp_query_best(CP_ALLTOALL, *bytes);

    query.pick = CP_PICK_DEFAULT;
    return cp_predict(comm, &query, prediction, err);
}

/* Rows leave in the activations' type, and come back in 16 bits to be summed. */
cp_status cp_moe_predict_exchange(const cp_comm *comm, const cp_moe_layer *layer, int dtype,
                                  cp_moe_load load, cp_moe_exchange *exchange, cp_error *err)
{
    double elements = load.rows * layer->hidden;
    cp_status status = predict(comm, elements * cp_moe_activation_bytes(dtype),
                               &exchange->dispatch_bytes, &exchange->dispatch, err);

    return status == CP_OK
               ? predict(comm, 2 * elements, &exchange->combine_bytes, &exchange->combine, err)
               : status;
}
