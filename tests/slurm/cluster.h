/* Scripts that run beside the real Slurm of tests/cluster/slurm. */
#ifndef COLLPLAN_TESTS_SLURM_CLUSTER_H
#define COLLPLAN_TESTS_SLURM_CLUSTER_H

#include "tests/run/support/job.h"

#define NO_CLUSTER 77

/* Runs bash commands in the scratch folder, with collplan on the PATH, until one fails. They may
 * call `await COMMAND...`, which repeats a command until it succeeds, and `drained`, which says
 * that no job is left. Skips the test where the cluster cannot be made. */
static inline outcome on_slurm(const char *commands)
{
    const char *script = test_write_file(
        "commands.sh",
        test_format("set -euo pipefail\n"
                    "cd \"${0%%/*}\"\n"
                    "PATH=${1%%/*}:$PATH\n"
                    "await() { until \"$@\"; do ((SECONDS < 100)); sleep 0.1; done; }\n"
                    "drained() { [[ -z $(squeue --noheader) ]]; }\n%s",
                    commands));
    const outcome result = job_finish(job_start(
        test_format("'%s' bash '%s'", test_source_path("tests/cluster/slurm"), script), ""));

    if (result.status == NO_CLUSTER) {
        print_message("there is no Slurm to test with: %s", result.err);
        skip();
    }
    if (result.status != 0)
        test_fail("exit status %d: %s%s", result.status, result.out, result.err);
    return result;
}

#endif
