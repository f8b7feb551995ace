/* Small questions about candidates. */
#ifndef COLLPLAN_POLICY_CANDIDATE_H
#define COLLPLAN_POLICY_CANDIDATE_H

#include "model/predict.h"

static inline bool cp_same_pair(cp_candidate a, cp_candidate b)
{
    return a.algorithm == b.algorithm && a.protocol == b.protocol;
}

static inline bool cp_same_candidate(cp_candidate a, cp_candidate b)
{
    return cp_same_pair(a, b) && a.channels == b.channels;
}

/* Whether there is a stock NCCL to compare with, and so protocols and channels to choose. */
static inline bool cp_runs_nccl(const cp_comm *comm)
{
    return comm->platform->hardware.runtime.kind == CP_RUNTIME_NCCL;
}

#endif
