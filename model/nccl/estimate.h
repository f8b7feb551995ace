/* NCCL's own estimate of a collective's time. It says what stock NCCL picks, and is never part of
 * our prediction. */
#ifndef COLLPLAN_MODEL_NCCL_ESTIMATE_H
#define COLLPLAN_MODEL_NCCL_ESTIMATE_H

#include <float.h>

#include "model/nccl/setup.h"

/* The entry of a pair that NCCL offers to tuners, but does not pick itself. */
#define CP_NCCL_OPT_IN ((double)FLT_MAX / 2)

/* Whether NCCL offers PAT with several ranks in each domain. Every rank must be a head of NVLS. */
bool cp_nccl_pat_uses_nvls(const cp_topology *topology, const cp_nccl_setup *setup);

/* Returns the entry of NCCL's cost table, in microseconds. It is negative where NCCL has none, or
 * the platform's network plugin disables it. NCCL runs the lowest entry. Among equals it takes the
 * lower algorithm, then the lower protocol. */
double cp_nccl_estimate(const cp_topology *topology, const cp_nccl_setup *setup,
                        cp_collective collective, cp_nccl_algorithm algorithm, cp_protocol protocol,
                        uint64_t bytes);

/* The straight line that NCCL draws for a pair, before its corrections for the size. */
typedef struct {
    double latency;
    double rate; /* algorithm bandwidth; 0 where there is no entry */
} cp_nccl_line;

cp_nccl_line cp_nccl_estimate_line(const cp_topology *topology, const cp_nccl_setup *setup,
                                   cp_collective collective, cp_nccl_algorithm algorithm,
                                   cp_protocol protocol);

#endif
