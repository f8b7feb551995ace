/* One all-reduce through the installed NCCL, between two processes on the first GPU.
 *
 * With one rank NCCL asks no tuner, and it refuses two ranks on one GPU of one host. So each
 * process has a host name of its own, and they talk through NCCL's sockets on the loopback
 * interface. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "exec/backends/gpu/runtime.h"
#include "exec/backends/nccl/library.h"

#define SKIPPED 77
#define COUNT (1 << 18)

static cp_error error;

static void insist(cp_status status)
{
    if (status == CP_OK)
        return;
    printf("FAILED: %s\n", error.message);
    exit(EXIT_FAILURE);
}

static void expect(bool holds, const char *problem)
{
    insist(holds ? CP_OK : cp_fail(&error, CP_ERR_FAILED, "%s", problem));
}

/* Rank 0 writes NCCL's id to the pipe, and rank 1 reads it. */
static void play_rank(const cp_libnccl *nccl, int rank, int pipe_end)
{
    static float values[COUNT];
    ncclUniqueId id;
    ncclComm_t comm = NULL;
    cudaStream_t stream = NULL;
    void *buffer = NULL;

    for (int i = 0; i < COUNT; i++)
        values[i] = (float)((rank + 1) * i);
    insist(CP_CUDA(&error, cudaSetDevice, 0));
    if (rank == 0)
        insist(CP_LIBNCCL(&error, nccl, ncclGetUniqueId, &id));
    expect((rank ? read(pipe_end, &id, sizeof id) : write(pipe_end, &id, sizeof id)) == sizeof id,
           "the other rank has gone");
    insist(CP_LIBNCCL(&error, nccl, ncclCommInitRank, &comm, 2, id, rank));
    insist(CP_CUDA(&error, cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking));
    insist(CP_CUDA(&error, cudaMalloc, &buffer, sizeof values));
    insist(
        CP_CUDA(&error, cudaMemcpyAsync, buffer, values, sizeof values, cudaMemcpyDefault, stream));
    insist(CP_LIBNCCL(&error, nccl, ncclAllReduce, buffer, buffer, COUNT, ncclFloat, ncclSum, comm,
                      stream));
    insist(
        CP_CUDA(&error, cudaMemcpyAsync, values, buffer, sizeof values, cudaMemcpyDefault, stream));
    insist(CP_CUDA(&error, cudaStreamSynchronize, stream));
    for (int i = 0; i < COUNT; i++)
        expect(values[i] == (float)(3 * i), "a wrong sum");
    insist(CP_LIBNCCL(&error, nccl, ncclCommDestroy, comm));
    insist(CP_CUDA(&error, cudaFree, buffer));
    insist(CP_CUDA(&error, cudaStreamDestroy, stream));
    printf("%s, rank %d: ok\n", nccl->name, rank);
}

int main(void)
{
    cp_libnccl nccl = {0};
    int ends[2], ended = 0;

    (void)setenv("NCCL_NET", "Socket", 1);
    (void)setenv("NCCL_NET_PLUGIN", "none", 1);
    (void)setenv("NCCL_SOCKET_IFNAME", "lo", 1);
    if (cp_libnccl_load(&nccl, &error) != CP_OK) {
        printf("skipped: %s\n", error.message);
        return SKIPPED;
    }
    expect(pipe(ends) == 0, "cannot make a pipe");

    pid_t child = fork();
    int rank = child == 0;

    expect(child >= 0, "cannot fork");
    (void)close(ends[rank]);
    (void)setenv("NCCL_HOSTID", rank ? "second" : "first", 1);
    play_rank(&nccl, rank, ends[1 - rank]);
    if (rank == 0)
        expect(waitpid(child, &ended, 0) == child && ended == 0, "rank 1 failed");
    return EXIT_SUCCESS;
}
