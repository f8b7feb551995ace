/* Translates between the names of a choice and NCCL's numbers, both for what is asked for and for
 * what really ran. */
#ifndef COLLPLAN_EXEC_BACKENDS_NCCL_CHOICES_H
#define COLLPLAN_EXEC_BACKENDS_NCCL_CHOICES_H

#include "exec/backend.h"
#include "exec/backends/nccl/plugins.h"

size_t cp_libnccl_choices(const cp_run_job *job, cp_collective collective,
                          cp_choice choices[CP_MAX_CHOICES]);

/* Returns whether NCCL runs the collective as sends and receives, for which it has no algorithms
 * and asks no tuner. */
static inline bool cp_is_point_to_point(cp_collective collective)
{
    return collective == CP_ALLTOALL || collective == CP_SENDRECV;
}

static inline bool cp_is_forced(cp_nccl_pick pick)
{
    return pick.algorithm != CP_ANY || pick.protocol != CP_ANY || pick.channels != 0;
}

/* The tactic nccl_symmetric is the default choice on symmetric windows. */
cp_choice cp_libnccl_plain_choice(cp_choice choice);

/* Reads the case's choice, or refuses it. */
bool cp_libnccl_pick_of(const cp_case *call, int ranks, const cp_option_names *names,
                        cp_nccl_pick *pick, cp_outcome *outcome);

/* Names what a trial call ran in outcome->ran, or refuses the case if that is not what was picked.
 * steered says whether the tuner was ours. */
void cp_libnccl_confirm(const cp_case *call, cp_nccl_pick pick, bool steered, cp_nccl_trace trace,
                        cp_outcome *outcome);

#endif
