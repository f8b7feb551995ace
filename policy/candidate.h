/* Comparing candidates. */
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

#endif
