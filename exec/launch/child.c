#include "exec/launch/child.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

typedef struct {
    const cp_launch_plan *plan;
    cp_control_block *control;
    int slot, socket_fd;
} rank;

/* Ctrl-C reaches every process of the job, and is left to the supervisor. If that is killed, the
 * ranks get SIGTERM, on which libfabric removes its files. */
static void set_signals(pid_t supervisor)
{
    sigset_t blocked;

    (void)sigaction(SIGTERM, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    (void)sigemptyset(&blocked);
    (void)sigaddset(&blocked, SIGINT);
    (void)sigaddset(&blocked, SIGHUP);
    (void)sigprocmask(SIG_SETMASK, &blocked, NULL);
    (void)prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != supervisor)
        _exit(1);
}

/* Gives each rank its own share of the CPUs if there are enough, as mpirun does: two ranks that
 * poll on one CPU measure the scheduler. */
static void take_cpus(int slot, int slots)
{
    cpu_set_t allowed;
    cpu_set_t own;
    int seen = 0;

    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) < slots)
        return;
    CPU_ZERO(&own);
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &allowed) && seen++ * slots / CPU_COUNT(&allowed) == slot)
            CPU_SET(cpu, &own);
    (void)sched_setaffinity(0, sizeof own, &own);
}

/* A namespace has its own interfaces, so it counts as a machine of its own. */
static cp_status enter_namespace(const cp_launch_plan *plan, cp_team *team, cp_error *err)
{
    char path[PATH_MAX];

    team->local_ranks = plan->ranks_per_namespace;
    team->local_rank = team->rank % team->local_ranks;
    team->machines = team->ranks / team->local_ranks;
    team->machine = team->rank / team->local_ranks;
    (void)snprintf(path, sizeof path, "/var/run/netns/%s%d", plan->namespaces, team->machine);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);

    if (descriptor < 0)
        return cp_fail(err, CP_ERR_INPUT, "cannot open the network namespace %s: %s", path,
                       cp_errno_reason(errno).text);
    int failure = setns(descriptor, CLONE_NEWNET) == 0 ? 0 : errno;

    (void)close(descriptor);
    if (failure)
        return cp_fail(err, CP_ERR_UNAVAILABLE, "cannot enter the network namespace %s: %s", path,
                       cp_errno_reason(failure).text);
    return CP_OK;
}

static cp_status run_launched(const rank *self, const cp_team *alone, cp_error *err)
{
    const cp_launch_plan *plan = self->plan;
    cp_team team;
    cp_status status = plan->launcher->join(alone, plan->timeout_us, &team, err);

    if (status != CP_OK)
        return status;
    self->control->slots[0].rank = team.rank;
    status = plan->main(&team, self->socket_fd, plan->context, err);
    if (status == CP_OK)
        plan->launcher->leave(&team);
    return status;
}

static void *run_rank(void *argument)
{
    const rank *self = argument;
    const cp_launch_plan *plan = self->plan;
    cp_team team = cp_control_team(self->control, self->slot);
    cp_error err = {""};
    cp_status status = plan->namespaces ? enter_namespace(plan, &team, &err) : CP_OK;

    team.threads = plan->threads;
    if (status == CP_OK && plan->launcher)
        status = run_launched(self, &team, &err);
    else if (status == CP_OK)
        status = plan->main(&team, self->socket_fd, plan->context, &err);

    /* Bad input and missing hardware are the same for every local rank. */
    if (status != CP_OK && (plan->launcher || (status == CP_ERR_FAILED && plan->ranks > 1)))
        cp_error_locate(&err, "rank %d", self->control->slots[self->slot].rank);
    if (status != CP_OK)
        cp_control_fail(self->control, status, &err);
    return NULL;
}

static void run_threads(const rank *first)
{
    rank ranks[CP_MAX_LOCAL_RANKS];
    pthread_t threads[CP_MAX_LOCAL_RANKS];
    int started = 0;

    for (; started < first->plan->ranks; started++) {
        ranks[started] =
            (rank){first->plan, first->control, started, started ? -1 : first->socket_fd};
        int failure = pthread_create(&threads[started], NULL, run_rank, &ranks[started]);

        if (failure) {
            cp_error err;

            cp_error_set(&err, "cannot start rank %d: %s", started, cp_errno_reason(failure).text);
            cp_control_fail(first->control, CP_ERR_FAILED, &err);
            break;
        }
    }
    while (started > 0)
        (void)pthread_join(threads[--started], NULL);
}

void cp_child_main(const cp_launch_plan *plan, cp_control_block *control, int slot, int socket_fd,
                   pid_t supervisor)
{
    rank self = {plan, control, slot, socket_fd};

    set_signals(supervisor);
    /* Whatever a library prints stays out of the results. */
    (void)dup2(STDERR_FILENO, STDOUT_FILENO);
    if (plan->threads) {
        run_threads(&self);
    } else {
        take_cpus(slot, plan->ranks);
        (void)run_rank(&self);
    }
    /* exit() would run the supervisor's exit handlers, which are not ours to run. */
    _exit(fflush(stdout) == 0 && control->ending ? 1 : 0);
}
