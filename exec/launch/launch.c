#include "exec/launch/launch.h"

#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/units.h"
#include "exec/launch/child.h"
#include "exec/launch/wait.h"

#define WATCH_MS 50
#define GRACE_US 2e6 /* for ranks to close what they hold, once the job is ending */

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t interrupted_by;

struct cp_launch {
    cp_control_block *control;
    int socket_fd;
    bool threads, finishing;
    pid_t children[CP_MAX_LOCAL_RANKS]; /* 0 once ended */
    int child_count, running;

    unsigned heartbeat;
    cp_wait since_heartbeat;
    cp_error lost; /* about the first child to end without recording a failure, or "" */
    cp_error stuck;

    struct sigaction saved[CP_COUNT(interrupts)], saved_child;
};

cp_status cp_launch_detect(bool *launched, cp_error *err)
{
    static const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    const char *size = NULL;

    for (size_t i = 0; i < CP_COUNT(sizes) && !size; i++)
        size = getenv(sizes[i]);
    bool alone = size && strcmp(size, "1") == 0;

    *launched = getenv("PMIX_NAMESPACE") && !alone;
    if (size && !alone && !*launched)
        return cp_fail(err, CP_ERR_UNAVAILABLE,
                       "this is one of %s processes started without PMIx, so they cannot meet; "
                       "use srun --mpi=pmix or Open MPI's mpirun",
                       size);
    return CP_OK;
}

static void note_interrupt(int signal_number)
{
    interrupted_by = signal_number;
}

static void catch_signals(cp_launch *launch)
{
    const struct sigaction catching = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};

    interrupted_by = 0;
    for (size_t i = 0; i < CP_COUNT(interrupts); i++) {
        (void)sigaction(interrupts[i], &catching, &launch->saved[i]);
        if (interrupts[i] == SIGHUP && launch->saved[i].sa_handler == SIG_IGN) /* nohup */
            (void)sigaction(SIGHUP, &launch->saved[i], NULL);
    }
    /* If SIGCHLD were ignored, children would vanish without a status. */
    (void)sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &launch->saved_child);
}

static void restore_signals(const cp_launch *launch)
{
    for (size_t i = 0; i < CP_COUNT(interrupts); i++)
        (void)sigaction(interrupts[i], &launch->saved[i], NULL);
    (void)sigaction(SIGCHLD, &launch->saved_child, NULL);
}

/* libfabric's shm provider names its files PID:UID:INDEX, and a killed process leaves them. */
static void remove_files_of(pid_t child)
{
    DIR *folder = opendir("/dev/shm");
    char prefix[48];

    if (!folder)
        return;
    (void)snprintf(prefix, sizeof prefix, "%ld:%lu:", (long)child, (unsigned long)getuid());
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        if (strncmp(entry->d_name, prefix, strlen(prefix)) == 0)
            (void)unlinkat(dirfd(folder), entry->d_name, 0);
    (void)closedir(folder);
}

static cp_text name_of(const cp_launch *launch, int child)
{
    cp_text name = {"the ranks' process"};

    if (!launch->threads)
        (void)snprintf(name.text, sizeof name.text, "rank %d", launch->control->slots[child].rank);
    return name;
}

static void note_end(cp_launch *launch, int child, const siginfo_t *end)
{
    bool exited = end->si_code == CLD_EXITED;

    if (exited && (launch->control->ending || (launch->finishing && end->si_status == 0)))
        return;
    launch->control->ending = true;
    /* SIGTERM may have been sent to every process of the job. */
    if (*launch->lost.message || *launch->stuck.message ||
        (!exited && end->si_status == interrupted_by))
        return;
    if (exited)
        cp_error_set(&launch->lost, "%s exited early, with status %d", name_of(launch, child).text,
                     end->si_status);
    else
        cp_error_set(&launch->lost, "%s was killed by signal %d (%s)", name_of(launch, child).text,
                     end->si_status, strsignal(end->si_status));
}

static void reap(cp_launch *launch)
{
    for (int i = 0; i < launch->child_count; i++) {
        pid_t child = launch->children[i];
        siginfo_t end = {0};

        /* WNOWAIT leaves a zombie, so that its process ID cannot yet pass to another process. */
        if (!child || waitid(P_PID, (id_t)child, &end, WEXITED | WNOHANG | WNOWAIT) != 0 ||
            !end.si_pid)
            continue;
        remove_files_of(child);
        (void)waitpid(child, NULL, 0);
        launch->children[i] = 0;
        launch->running--;
        note_end(launch, i, &end);
    }
}

/* Returns whether the job is still going well. Ranks time their own waits; the deadline here is for
 * when all of them are stuck inside a library. */
static bool is_healthy(cp_launch *launch)
{
    cp_control_block *control = launch->control;
    unsigned heartbeat = cp_control_heartbeat(control);

    if (heartbeat != launch->heartbeat) {
        launch->heartbeat = heartbeat;
        launch->since_heartbeat = cp_wait_start();
    }
    reap(launch);
    if (cp_wait_elapsed(&launch->since_heartbeat) > control->timeout_us) {
        cp_error err;

        cp_error_set(&err, "nothing happened for %s", cp_format_time(control->timeout_us).text);
        cp_control_fail(control, CP_ERR_FAILED, &err);
    }
    if (interrupted_by)
        control->ending = true;
    return !control->ending;
}

static void kill_the_rest(cp_launch *launch)
{
    for (int i = 0; i < launch->child_count; i++) {
        if (!launch->children[i])
            continue;
        if (!*launch->stuck.message)
            cp_error_set(&launch->stuck, "; %s did not respond and was killed",
                         name_of(launch, i).text);
        (void)kill(launch->children[i], SIGKILL);
    }
}

static bool all_end_within(cp_launch *launch, double us)
{
    cp_wait wait = cp_wait_start();

    do
        reap(launch);
    while (launch->running > 0 && cp_wait_more(&wait, us));
    return launch->running == 0;
}

/* Ends a job that has failed. A lost rank is the cause of whatever its peers then complain of. */
static cp_status abort_job(cp_launch *launch, cp_error *err)
{
    cp_control_block *control = launch->control;

    control->ending = true;
    if (!all_end_within(launch, control->timeout_us < GRACE_US ? control->timeout_us : GRACE_US)) {
        kill_the_rest(launch);
        (void)all_end_within(launch, control->timeout_us);
    }
    if (*launch->lost.message)
        return cp_fail(err, CP_ERR_FAILED, "%s%s", launch->lost.message, launch->stuck.message);
    if (interrupted_by)
        return cp_fail(err, CP_ERR_FAILED, "interrupted by signal %d (%s)%s", (int)interrupted_by,
                       strsignal(interrupted_by), launch->stuck.message);
    if (control->status == CP_OK)
        return cp_fail(err, CP_ERR_FAILED, "lost touch with %s", name_of(launch, 0).text);
    return cp_fail(err, control->status, "%s%s", control->failure.message, launch->stuck.message);
}

static void fork_children(cp_launch *launch, const cp_launch_plan *plan, int socket_fd)
{
    pid_t supervisor = getpid();

    for (int slot = 0; slot < (plan->threads ? 1 : plan->ranks); slot++) {
        pid_t child = fork();

        if (child < 0) {
            cp_error err;

            cp_error_set(&err, "cannot start rank %d: %s", slot, cp_errno_reason(errno).text);
            cp_control_fail(launch->control, CP_ERR_FAILED, &err);
            return;
        }
        if (child == 0) {
            (void)close(launch->socket_fd);
            if (slot > 0)
                (void)close(socket_fd);
            cp_child_main(plan, launch->control, slot, slot > 0 ? -1 : socket_fd, supervisor);
        }
        launch->children[launch->child_count++] = child;
        launch->running++;
    }
}

cp_status cp_launch_start(const cp_launch_plan *plan, cp_launch **launch, cp_error *err)
{
    int ends[2];

    if (plan->ranks < 1 || plan->ranks > CP_MAX_LOCAL_RANKS)
        return cp_fail(err, CP_ERR_INPUT, "expected 1 to %d ranks on one machine, got %d",
                       CP_MAX_LOCAL_RANKS, plan->ranks);
    cp_launch *made = calloc(1, sizeof *made);

    if (!made)
        return cp_out_of_memory(err);
    cp_status status = cp_control_create(plan->ranks, plan->timeout_us, &made->control, err);

    /* What is buffered would otherwise be written once by each child too. */
    if (status == CP_OK &&
        (fflush(NULL) != 0 || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)) {
        status =
            cp_fail(err, CP_ERR_FAILED, "cannot start the ranks: %s", cp_errno_reason(errno).text);
        cp_control_destroy(made->control);
    }
    if (status != CP_OK) {
        free(made);
        return status;
    }
    made->socket_fd = ends[0];
    made->threads = plan->threads;
    made->since_heartbeat = cp_wait_start();
    catch_signals(made);
    fork_children(made, plan, ends[1]);
    (void)close(ends[1]);
    *launch = made;
    return CP_OK;
}

/* A broken socket means that its rank is exiting. This waits for that, to learn the cause. */
static cp_status fail_on_broken_socket(cp_launch *launch, cp_error *err)
{
    cp_wait wait = cp_wait_start();

    while (is_healthy(launch) && cp_wait_more(&wait, GRACE_US)) {
    }
    return abort_job(launch, err);
}

cp_status cp_launch_send(cp_launch *launch, const void *message, size_t bytes, cp_error *err)
{
    if (!is_healthy(launch))
        return abort_job(launch, err);
    if (send(launch->socket_fd, message, bytes, MSG_NOSIGNAL | MSG_DONTWAIT) != (ssize_t)bytes)
        return fail_on_broken_socket(launch, err);
    return CP_OK;
}

cp_status cp_launch_receive(cp_launch *launch, void *message, size_t bytes, cp_error *err)
{
    struct pollfd waiting = {.fd = launch->socket_fd, .events = POLLIN};

    while (poll(&waiting, 1, WATCH_MS) <= 0)
        if (!is_healthy(launch))
            return abort_job(launch, err);
    if (recv(launch->socket_fd, message, bytes, MSG_DONTWAIT) != (ssize_t)bytes)
        return fail_on_broken_socket(launch, err);
    return CP_OK;
}

cp_status cp_launch_end(cp_launch *launch, cp_error *err)
{
    cp_wait wait = cp_wait_start();

    launch->finishing = true;
    (void)close(launch->socket_fd);
    /* Under a launcher, all but rank 0's supervisor spend the whole job here. */
    while (is_healthy(launch) && launch->running > 0)
        if (!cp_wait_more(&wait, GRACE_US))
            (void)poll(NULL, 0, WATCH_MS);
    cp_status status = launch->control->ending ? abort_job(launch, err) : CP_OK;

    restore_signals(launch);
    cp_control_destroy(launch->control);
    free(launch);
    return status;
}
