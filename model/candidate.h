/* Comparing candidates, and naming them and their library. */
#ifndef COLLPLAN_MODEL_CANDIDATE_H
#define COLLPLAN_MODEL_CANDIDATE_H

#include "base/phrase.h"
#include "base/units.h"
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

/* These give "tree/ll128" and "tree/ll128, up to 16 channels", less what the algorithm's runtime
 * lacks. */
cp_text cp_pair_name(cp_candidate candidate);
cp_phrase cp_candidate_name(cp_candidate candidate);

/* Gives a name such as "nccl-2.30.7", or "" on a platform that does not run NCCL. */
cp_text cp_library_name(const cp_comm *comm);

/* Says which version stands in for a library that is not modelled, and is otherwise empty. */
cp_phrase cp_library_note(const cp_comm *comm);

typedef struct {
    char text[512];
} cp_caveats;

/* Joins the caller's own remark, which may be "", to what every answer on a communicator assumes
 * of its library, its settings and its switches. */
cp_caveats cp_answer_note(const cp_comm *comm, const char *remark);

#endif
