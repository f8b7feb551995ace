#include "tests/run/support/job.h"

#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATIENCE_MS 120000
#define NAP_MS 2

extern char **environ;

void use_doubles(void)
{
    require(setenv("COLLPLAN_MODULES", CP_DOUBLES, 1) == 0);
}

void use_module(const char *name)
{
    require(unsetenv("COLLPLAN_MODULES") == 0);
    if (access(test_format("%s/%s.so", CP_MODULES, name), F_OK) != 0) {
        print_message("this build has no %s module\n", name);
        skip();
    }
}

static pid_t start_shell(const char *command)
{
    char shell[] = "/bin/sh";
    char flag[] = "-c";
    char *line =
        strdup(test_format("exec %s </dev/null >'%s' 2>'%s'", command,
                           test_write_file("job.out", ""), test_write_file("job.err", "")));
    char *argv[] = {shell, flag, line, NULL};
    posix_spawnattr_t attributes;
    pid_t child = 0;

    require(line);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int failure = posix_spawn(&child, shell, NULL, &attributes, argv, environ);

    posix_spawnattr_destroy(&attributes);
    free(line);
    require(failure == 0);
    return child;
}

void need_command(const char *command, const char *reason)
{
    outcome result = job_finish(start_shell(command));

    if (result.status != 0) {
        print_message("%s: %s\n", reason, result.err);
        skip();
    }
}

pid_t job_start(const char *wrapper, const char *arguments)
{
    return start_shell(test_format("%s '%s' %s", wrapper, COLLPLAN_PROGRAM, arguments));
}

const char *job_await(pid_t job, const char *part)
{
    const char *path = test_scratch_path("job.out");

    for (int waited = 0; waited < PATIENCE_MS && waitpid(job, NULL, WNOHANG) == 0;
         waited += NAP_MS) {
        const char *printed = test_read_file(path);

        if (strstr(printed, part))
            return printed;
        (void)poll(NULL, 0, NAP_MS);
    }
    test_fail("'%s' was never printed: %s", part, test_read_file(test_scratch_path("job.err")));
}

outcome job_finish(pid_t job)
{
    int status = 0;

    for (int waited = 0; waitpid(job, &status, WNOHANG) != job; waited += NAP_MS) {
        if (waited > PATIENCE_MS) {
            (void)kill(-job, SIGKILL);
            test_fail("the job did not end");
        }
        (void)poll(NULL, 0, NAP_MS);
    }
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     test_read_file(test_scratch_path("job.out")),
                     test_read_file(test_scratch_path("job.err"))};
}

pid_t pid_of_rank(const char *table, int rank)
{
    const char *label = test_format("Rank %2d Group  0 Pid", rank);
    const char *line = strstr(table, label);

    require(line);
    long pid = strtol(line + strlen(label), NULL, 10);

    require(pid > 1);
    return (pid_t)pid;
}

/* An orphan that has ended lingers, without a program, until init collects it. */
static bool is_running(pid_t process)
{
    char program[8];

    return readlink(test_format("/proc/%d/exe", process), program, sizeof program) > 0;
}

void assert_no_trace_of(pid_t process)
{
    glob_t found;

    for (int waited = 0; is_running(process); waited += NAP_MS) {
        if (waited > PATIENCE_MS / 10)
            test_fail("process %d is still running", process);
        (void)poll(NULL, 0, NAP_MS);
    }
    int result = glob(test_format("/dev/shm/%d:*", process), 0, NULL, &found);

    globfree(&found);
    assert_int_equal(result, GLOB_NOMATCH);
}

json_t *rows_of(outcome result)
{
    json_t *rows = json_loads(result.out, 0, NULL);

    if (result.status != 0 || !rows)
        test_fail("exit status %d: %s", result.status, result.err);
    return rows;
}
