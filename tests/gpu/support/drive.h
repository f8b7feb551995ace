/* Drives a backend, built against the doubles, from inside the test's own process. */
#ifndef COLLPLAN_TESTS_GPU_SUPPORT_DRIVE_H
#define COLLPLAN_TESTS_GPU_SUPPORT_DRIVE_H

#include "exec/run/runner.h"
#include "tests/gpu/doubles/cuda.h"
#include "tests/support/support.h"

#define MAX_CASES 8

typedef struct {
    const cp_backend *backend;
    cp_run_job job;
    int ranks, machines;
    int failing_rank, failing_call; /* see double_fail_call() */
    cp_case cases[MAX_CASES];
    size_t case_count;

    /* What the first rank to fail said, or else rank 0. */
    cp_status status;
    cp_error err;
    cp_setup setup;
    cp_outcome outcomes[MAX_CASES]; /* with any rank's refusal */
    const char *failed_call;
} drive;

const void *symbol_of_module(const char *module, const char *symbol);

drive drive_of(const char *module, int ranks);
cp_case *add_case(drive *d, cp_collective collective, const char *algorithm, const char *protocol,
                  int channels);

/* Opens, runs each case and closes, and then nothing may be left allocated. Ranks that would be
 * threads are; of ranks that would be processes there is only the first, which the others echo. */
void drive_ranks(drive *d);

/* Makes each call of each rank fail in turn. That must give an error or a refusal, unless the call
 * only releases something or is in optional. Returns how many there were. */
int fail_each_call(const drive *d, const char *optional);

#endif
