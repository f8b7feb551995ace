#include "exec/backends/nccl/collectives.h"

static const ncclDataType_t types[CP_ELEMENT_COUNT] = {[CP_ELEMENT_FP32] = ncclFloat32,
                                                       [CP_ELEMENT_FP16] = ncclFloat16,
                                                       [CP_ELEMENT_BF16] = ncclBfloat16,
                                                       [CP_ELEMENT_INT32] = ncclInt32};

/* All-to-all trades a block with every rank; sendrecv passes one block round the ring. */
static cp_status exchange(const cp_communicator *comm, const cp_case *call, const char *input,
                          char *output, cudaStream_t stream, cp_error *err)
{
    const cp_libnccl *nccl = &comm->nccl;
    int rank = comm->team->rank, ranks = comm->team->ranks;
    bool all = call->collective == CP_ALLTOALL;
    int blocks = all ? ranks : 1;
    size_t bytes = call->bytes / (size_t)blocks, count = bytes / cp_element_size(call->element);
    cp_status status = cp_libnccl_status(nccl, nccl->ncclGroupStart(), "ncclGroupStart", err);

    if (status != CP_OK)
        return status;
    for (int block = 0; block < blocks && status == CP_OK; block++) {
        size_t offset = (size_t)block * bytes;

        status = CP_LIBNCCL(err, nccl, ncclSend, input + offset, count, types[call->element],
                            all ? block : (rank + 1) % ranks, comm->handle, stream);
        if (status == CP_OK)
            status = CP_LIBNCCL(err, nccl, ncclRecv, output + offset, count, types[call->element],
                                all ? block : (rank + ranks - 1) % ranks, comm->handle, stream);
    }

    ncclResult_t ended = nccl->ncclGroupEnd();

    return status == CP_OK ? cp_libnccl_status(nccl, ended, "ncclGroupEnd", err) : status;
}

cp_status cp_libnccl_queue(const cp_communicator *comm, const cp_case *call, const char *input,
                           char *output, cudaStream_t stream, cp_error *err)
{
    const cp_libnccl *nccl = &comm->nccl;
    ncclDataType_t type = types[call->element];
    /* NCCL counts the elements of the smaller buffer. */
    uint64_t bytes =
        call->input_bytes < call->output_bytes ? call->input_bytes : call->output_bytes;
    size_t count = bytes / cp_element_size(call->element);

    switch (call->collective) {
    case CP_ALLREDUCE:
        return CP_LIBNCCL(err, nccl, ncclAllReduce, input, output, count, type, ncclSum,
                          comm->handle, stream);
    case CP_ALLGATHER:
        return CP_LIBNCCL(err, nccl, ncclAllGather, input, output, count, type, comm->handle,
                          stream);
    case CP_REDUCESCATTER:
        return CP_LIBNCCL(err, nccl, ncclReduceScatter, input, output, count, type, ncclSum,
                          comm->handle, stream);
    case CP_BROADCAST:
        return CP_LIBNCCL(err, nccl, ncclBroadcast, input, output, count, type, call->root,
                          comm->handle, stream);
    case CP_REDUCE:
        return CP_LIBNCCL(err, nccl, ncclReduce, input, output, count, type, ncclSum, call->root,
                          comm->handle, stream);
    default:
        return exchange(comm, call, input, output, stream, err);
    }
}
