/* Carries out one request, together with the other ranks. */
#ifndef COLLPLAN_EXEC_RUN_MEASURE_H
#define COLLPLAN_EXEC_RUN_MEASURE_H

#include "exec/run/check.h"
#include "exec/run/serve.h"

/* No two requests of a job have the same serial, from which their data is made. */
cp_status cp_measure(const cp_rank *rank, const cp_request *request, uint64_t serial,
                     cp_result *result, cp_error *err);

#endif
