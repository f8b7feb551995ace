/* A workload from a profiler's trace, a flight recorder's dump or NCCL Inspector's lines. */
#ifndef COLLPLAN_POLICY_WORKLOAD_TRACE_TRACE_H
#define COLLPLAN_POLICY_WORKLOAD_TRACE_TRACE_H

#include "policy/workload/workload.h"

/* Does what cp_workload_read() does, and name may also be a trace. The workload is then the calls
 * of the first rank in it. */
cp_status cp_workload_read_any(const char *name, const char *model_set, cp_workload *workload,
                               cp_error *err);

#endif
