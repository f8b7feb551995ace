/* How the way in which a job makes its calls changes their time, whichever algorithm runs. */
#ifndef COLLPLAN_MODEL_LAUNCH_H
#define COLLPLAN_MODEL_LAUNCH_H

#include "model/algorithm.h"

/* Whether NCCL runs a collective in one of its symmetric kernels, which it does for buffers in
 * registered windows without asking which algorithm to use. */
bool cp_runs_symmetric(const cp_comm *comm, cp_collective collective);

/* Fills an empty cost with the time of a call: that of its kernel, and what launching it adds. */
void cp_call_cost(const cp_algorithm *algorithm, const cp_call *call, cp_cost *cost);

#endif
