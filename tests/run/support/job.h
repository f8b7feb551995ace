/* Jobs that a test watches, and interferes with, while they run. */
#ifndef COLLPLAN_TESTS_RUN_SUPPORT_JOB_H
#define COLLPLAN_TESTS_RUN_SUPPORT_JOB_H

#include <sys/types.h>

#include "tests/cli/support/program.h"

/* Makes the program load the test doubles, or the real modules. The second skips the test if the
 * build lacks the one named. */
void use_doubles(void);
void use_module(const char *name);

/* Skips the test unless the shell command succeeds. */
void need_command(const char *command, const char *reason);

/* Starts "WRAPPER collplan ARGUMENTS" in a process group of its own, as a shell would. */
pid_t job_start(const char *wrapper, const char *arguments);

/* Waits until the job has printed part, and returns all that it has printed. */
const char *job_await(pid_t job, const char *part);
outcome job_finish(pid_t job);

/* From the devices that a table lists. */
pid_t pid_of_rank(const char *table, int rank);

/* The process must be gone, and so must its files in /dev/shm. */
void assert_no_trace_of(pid_t process);

/* The JSON output of a run that succeeded, whatever it warned of. The caller calls json_decref().
 */
json_t *rows_of(outcome result);

#endif
