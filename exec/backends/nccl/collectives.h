/* Queues a case as calls of NCCL. */
#ifndef COLLPLAN_EXEC_BACKENDS_NCCL_COLLECTIVES_H
#define COLLPLAN_EXEC_BACKENDS_NCCL_COLLECTIVES_H

#include "exec/backend.h"
#include "exec/backends/nccl/communicator.h"

cp_status cp_libnccl_queue(const cp_communicator *comm, const cp_case *call, const char *input,
                           char *output, cudaStream_t stream, cp_error *err);

#endif
