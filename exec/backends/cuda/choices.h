/* The names of the kernels, as algorithms and protocols. */
#ifndef COLLPLAN_EXEC_BACKENDS_CUDA_CHOICES_H
#define COLLPLAN_EXEC_BACKENDS_CUDA_CHOICES_H

#include "exec/backend.h"
#include "kernels/cuda/kernels.h"

size_t cp_cuda_choices(const cp_run_job *job, cp_collective collective,
                       cp_choice choices[CP_MAX_CHOICES]);

/* Finds the shape that a case asks for and names it in outcome->ran, or refuses the case. */
bool cp_cuda_shape_of(const cp_case *call, cp_gpu_shape *shape, cp_outcome *outcome);

#endif
