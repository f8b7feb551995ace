/* Job scripts that make planned runs, and print what the readers of measurements take. */
#ifndef COLLPLAN_POLICY_TUNE_SCRIPT_SCRIPT_H
#define COLLPLAN_POLICY_TUNE_SCRIPT_SCRIPT_H

#include <stdio.h>

#include "policy/tune/runs.h"

typedef enum {
    CP_SCHEDULER_SLURM,      /* an sbatch file */
    CP_SCHEDULER_KUBERNETES, /* an MPIJob of Kubeflow's MPI Operator */
    CP_SCHEDULER_COUNT
} cp_scheduler;

typedef enum {
    CP_WITH_NCCL_TESTS,
    CP_WITH_COLLPLAN, /* its nccl backend */
    CP_SCRIPT_BENCHMARK_COUNT
} cp_script_benchmark;

extern const char *const cp_scheduler_names[CP_SCHEDULER_COUNT];
extern const char *const cp_script_benchmark_names[CP_SCRIPT_BENCHMARK_COUNT];

/* Rounds of disjoint groups of nodes. */
typedef struct {
    int nodes, group_size, groups, rounds;
    int *places; /* the nodes of each group of each round, numbered from 0 */
} cp_rounds;

static inline int *cp_rounds_group(const cp_rounds *schedule, int round, int group)
{
    return schedule->places +
           (size_t)(round * schedule->groups + group) * (size_t)schedule->group_size;
}

typedef struct {
    const cp_platform *platform;
    cp_scheduler scheduler;
    cp_script_benchmark benchmark;
    const char *image;    /* of an MPIJob's containers, or NULL for a name to replace */
    cp_warnings warnings; /* told of runs that the benchmark cannot make, which are left out */
    /* With Slurm and nccl-tests, the runs are made on each of these groups. It may be NULL. */
    const cp_rounds *rounds;
} cp_script_request;

/* Writes nothing if there are no runs, or if it fails. */
cp_status cp_write_script(const cp_script_request *request, const cp_planned_runs *runs,
                          FILE *stream, cp_error *err);

#endif
