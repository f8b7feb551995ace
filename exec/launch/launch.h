/* Starting ranks, watching over them, and ending them.
 *
 * The calling process becomes a supervisor: it forks the ranks and does none of their work, so it
 * outlives a rank that crashes or hangs, can say which it was, and cleans up. Under mpirun or srun,
 * each process that they start supervises one rank. A process runs one launch at a time. */
#ifndef COLLPLAN_EXEC_LAUNCH_LAUNCH_H
#define COLLPLAN_EXEC_LAUNCH_LAUNCH_H

#include "exec/launch/launcher.h"

#define CP_MAX_LOCAL_RANKS 256

typedef struct {
    int ranks;                   /* how many to start here; 1 with a launcher */
    const cp_launcher *launcher; /* connects that one rank to the others; or NULL */
    bool threads;                /* the ranks share one process */
    const char *namespaces;      /* node N is the network namespace of this name + N; or NULL */
    int ranks_per_namespace;     /* consecutive ranks share a node */
    double timeout_us;

    /* Each rank runs this. socket_fd leads to the supervisor and keeps the bounds of messages. The
     * first rank started here has it, and the others get -1. */
    cp_status (*main)(const cp_team *team, int socket_fd, const void *context, cp_error *err);
    const void *context;
} cp_launch_plan;

/* Finds whether mpirun or srun started this process as one of several. Fails if it did so without
 * PMIx, as each process would then measure alone. */
cp_status cp_launch_detect(bool *launched, cp_error *err);

typedef struct cp_launch cp_launch;

/* Until cp_launch_end(), SIGINT, SIGTERM and SIGHUP end the job, not the calling process. */
cp_status cp_launch_start(const cp_launch_plan *plan, cp_launch **launch, cp_error *err);

/* These send one message to the first local rank, or receive one from it. If the job ends instead,
 * they wait until it has, and say why. */
cp_status cp_launch_send(cp_launch *launch, const void *message, size_t bytes, cp_error *err);
cp_status cp_launch_receive(cp_launch *launch, void *message, size_t bytes, cp_error *err);

/* Closes the socket, waits for the ranks to return, and frees launch. Fails if the job did. */
cp_status cp_launch_end(cp_launch *launch, cp_error *err);

#endif
