#include "exec/backends/nccl/network.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "exec/backends/gpu/context.h"
#include "exec/backends/nccl/library.h"
#include "exec/launch/wait.h"

#define NAME_SIZE sizeof((cp_setup *)NULL)->network

/* What the child found, in memory that it shares with its parent. */
typedef struct {
    cp_status status;
    cp_error err;
    char network[NAME_SIZE];  /* "Libfabric", "IB", "Socket" */
    char provider[NAME_SIZE]; /* libfabric's, if aws-ofi-nccl selected one */
} finding;

static cp_status make_lone_communicator(int local_rank, cp_error *err)
{
    cp_libnccl nccl;
    cp_setup gpus = {0};
    ncclUniqueId id;
    ncclComm_t comm = NULL;
    cp_status status = cp_gpu_describe(0, &gpus, err);

    if (status == CP_OK)
        status = cp_libnccl_load(&nccl, err);
    if (status == CP_OK)
        status = CP_CUDA(err, cudaSetDevice, local_rank % gpus.devices);
    if (status == CP_OK)
        status = CP_LIBNCCL(err, &nccl, ncclGetUniqueId, &id);
    if (status == CP_OK)
        status = CP_LIBNCCL(err, &nccl, ncclCommInitRank, &comm, 1, id, 0);
    return status == CP_OK ? CP_LIBNCCL(err, &nccl, ncclCommDestroy, comm) : status;
}

static void copy_after(const char *line, const char *words, const char *ends, char name[NAME_SIZE])
{
    const char *at = strcasestr(line, words);

    if (at) {
        at += strlen(words);
        (void)snprintf(name, NAME_SIZE, "%.*s", (int)strcspn(at, ends), at);
    }
}

/* This runs in the child, whose files close when it ends. */
static cp_status look(int local_rank, finding *found)
{
    char path[32], line[1024];
    int descriptor = memfd_create("nccl-log", 0);
    FILE *log = descriptor < 0 ? NULL : fdopen(descriptor, "r");

    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    if (!log || setenv("NCCL_DEBUG_FILE", path, 1) || setenv("NCCL_DEBUG", "INFO", 1) ||
        setenv("NCCL_DEBUG_SUBSYS", "INIT,NET", 1) || setenv("NCCL_RAS_ENABLE", "0", 1) ||
        setenv("NCCL_TUNER_PLUGIN", "none", 1) || setenv("NCCL_PROFILER_PLUGIN", "none", 1) ||
        unsetenv("NCCL_COMM_ID"))
        found->status = cp_fail(&found->err, CP_ERR_FAILED, "no log: %s", strerror(errno));
    else
        found->status = make_lone_communicator(local_rank, &found->err);
    while (log && fgets(line, sizeof line, log)) {
        copy_after(line, "Using network ", "\n", found->network);
        copy_after(line, "NET/OFI Selected provider is ", ", \n", found->provider);
    }
    if (log)
        (void)fclose(log);
    if (found->status == CP_OK && !*found->network)
        return cp_fail(&found->err, CP_ERR_FAILED, "its log has no line 'Using network'");
    return found->status;
}

static cp_status look_in_child(const cp_team *team, double timeout_us, finding *found,
                               cp_error *err)
{
    cp_wait wait = cp_wait_start();
    cp_status status = CP_OK;
    int ending = 0;
    pid_t child = fork();

    if (child < 0)
        return cp_fail(err, CP_ERR_FAILED, "cannot start a process: %s", strerror(errno));
    if (child == 0) {
        (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
        found->status = look(team->local_rank, found);
        _exit(EXIT_SUCCESS);
    }
    while (status == CP_OK && waitpid(child, &ending, WNOHANG) == 0) {
        status = team->check(team, err);
        if (status == CP_OK && !cp_wait_more(&wait, timeout_us))
            status = cp_fail(err, CP_ERR_FAILED, "NCCL did not start in time");
    }
    if (status != CP_OK) {
        (void)kill(child, SIGKILL);
        (void)waitpid(child, NULL, 0);
        return status;
    }
    if (ending != 0)
        return cp_fail(err, CP_ERR_FAILED, "NCCL crashed as it started");
    *err = found->err;
    return found->status;
}

static cp_status agree(const cp_team *team, const char mine[NAME_SIZE], cp_error *err)
{
    char(*all)[NAME_SIZE] = calloc((size_t)team->ranks, NAME_SIZE);

    if (!all)
        return cp_out_of_memory(err);

    cp_status status = team->allgather(team, mine, NAME_SIZE, all, err);

    for (int rank = 1; rank < team->ranks && status == CP_OK; rank++) {
        if (strcmp(all[rank], all[0]) != 0)
            status = cp_fail(err, CP_ERR_UNAVAILABLE,
                             "NCCL's network is %s on rank 0, but %s on rank %d; is its network "
                             "plugin on every node?",
                             all[0], all[rank], rank);
    }
    free(all);
    return status;
}

bool cp_network_is_libfabric(const char *network)
{
    return strcasestr(network, "libfabric") || strcasestr(network, "ofi");
}

cp_status cp_network_pin(const cp_team *team, double timeout_us, cp_setup *setup, cp_error *err)
{
    finding *found =
        mmap(NULL, sizeof *found, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    if (found == MAP_FAILED)
        return cp_out_of_memory(err);

    cp_status status = look_in_child(team, timeout_us, found, err);
    /* A plugin may select a provider and then fail. */
    bool is_libfabric = cp_network_is_libfabric(found->network);

    memcpy(setup->network, is_libfabric && *found->provider ? found->provider : found->network,
           NAME_SIZE);
    if (status == CP_OK && setenv("NCCL_NET", found->network, 1) != 0)
        status = cp_out_of_memory(err);
    (void)munmap(found, sizeof *found);
    return status == CP_OK ? agree(team, setup->network, err)
                           : cp_fail_at(err, status, "finding NCCL's network");
}
