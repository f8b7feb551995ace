/* Jobs of real processes on the fabric backend, with every result checked. */
#ifndef COLLPLAN_TESTS_FABRIC_SUPPORT_JOB_H
#define COLLPLAN_TESTS_FABRIC_SUPPORT_JOB_H

#include "exec/device.h"
#include "exec/run/runner.h"
#include "tests/support/support.h"

typedef struct {
    int ranks;
    cp_run_job job;          /* its timeout may be 0 */
    const char *settings[6]; /* "NAME=VALUE"; the process's own environment is not read */
    const cp_device *device;
    void (*before_open)(const cp_team *team); /* on each rank, or NULL */
} test_job;

/* The job must outlive the runner. */
cp_status job_try_start(const test_job *job, cp_runner **runner, cp_error *err);
cp_runner *job_start(const test_job *job);
void job_stop(cp_runner *runner);

cp_case job_case(cp_runner *runner, cp_collective collective, const char *algorithm,
                 uint64_t bytes);

/* Fails the test if the job does, or an element is wrong. The result lives until the next call. */
const cp_result *job_try(cp_runner *runner, cp_case call, int calls);
/* Also fails it if the case is refused. */
const cp_result *job_run(cp_runner *runner, cp_case call, int calls);

/* Runs each algorithm of each collective at this size, changing the type, the root, the channels
 * and whether it is in place as it goes. Returns how many cases that was. */
int job_sweep(cp_runner *runner, uint64_t bytes);

/* Zeroed memory that the ranks of later jobs share with the test. */
void *job_shared_memory(size_t bytes);

#endif
