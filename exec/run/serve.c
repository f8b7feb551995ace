#include "exec/run/serve.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "exec/run/measure.h"

#define IDLE_MS 50

static cp_status reply(int socket_fd, const void *message, size_t bytes, cp_error *err)
{
    if (socket_fd >= 0 && send(socket_fd, message, bytes, MSG_NOSIGNAL) != (ssize_t)bytes)
        return cp_fail(err, CP_ERR_FAILED, "lost touch with the supervising process");
    return CP_OK;
}

static cp_status send_world(const cp_team *team, int socket_fd, const cp_world *world,
                            cp_error *err)
{
    cp_rank_location own = {.pid = getpid(),
                            .local_rank = team->local_rank,
                            .node = world->nodes == team->ranks ? team->rank : team->machine};
    cp_rank_location *all = calloc((size_t)team->ranks, sizeof own);

    if (!all)
        return cp_out_of_memory(err);
    (void)gethostname(own.host, sizeof own.host - 1);
    cp_status status = team->allgather(team, &own, sizeof own, all, err);

    if (status == CP_OK)
        status = reply(socket_fd, world, sizeof *world, err);
    for (int rank = 0; team->rank == 0 && rank < team->ranks && status == CP_OK; rank++) {
        /* Readers of the table count nodes by their names. */
        if (all[rank].node != own.node && strcmp(all[rank].host, own.host) == 0)
            (void)snprintf(all[rank].host, sizeof own.host, "%.50s-%d", own.host, all[rank].node);
        status = reply(socket_fd, &all[rank], sizeof own, err);
    }
    free(all);
    return status;
}

static cp_request next_request(int socket_fd)
{
    struct pollfd waiting = {.fd = socket_fd, .events = POLLIN};
    cp_request request = {.kind = CP_REQUEST_NOTHING};

    if (poll(&waiting, 1, IDLE_MS) > 0 &&
        recv(socket_fd, &request, sizeof request, 0) != (ssize_t)sizeof request)
        request.kind = CP_REQUEST_STOP;
    return request;
}

/* requests has room for every rank's, of which only the first means anything. */
static cp_status take_requests(const cp_rank *rank, int socket_fd, cp_request *requests,
                               cp_error *err)
{
    const cp_team *team = rank->team;
    cp_status status = CP_OK;
    uint64_t serial = 0;

    while (status == CP_OK) {
        cp_request own = team->rank == 0 ? next_request(socket_fd) : (cp_request){0};
        cp_result result;

        status = team->allgather(team, &own, sizeof own, requests, err);
        if (status != CP_OK || requests->kind == CP_REQUEST_STOP)
            break;
        if (requests->kind == CP_REQUEST_NOTHING)
            continue;
        status = cp_measure(rank, requests, serial++, &result, err);
        if (status == CP_OK && team->rank == 0)
            status = reply(socket_fd, &result, sizeof result, err);
    }
    return status;
}

cp_status cp_serve(const cp_team *team, int socket_fd, const void *options, cp_error *err)
{
    const cp_runner_options *given = options;
    cp_rank rank = {.backend = given->backend, .team = team};
    cp_world world = {.rank = team->rank, .ranks = team->ranks};

    if (given->ranks && given->ranks != team->ranks)
        return cp_fail(err, CP_ERR_INPUT, "%d ranks were asked for, but the launcher started %d",
                       given->ranks, team->ranks);
    cp_status status = rank.backend->open(&given->job, team, &rank.session, &world.setup, err);

    if (status != CP_OK)
        return status;
    world.nodes = world.setup.networked && team->machines == 1 ? team->ranks : team->machines;

    cp_request *requests = calloc((size_t)team->ranks, sizeof *requests);

    if (requests)
        status = send_world(team, socket_fd, &world, err);
    else
        status = cp_out_of_memory(err);
    if (status == CP_OK)
        status = take_requests(&rank, socket_fd, requests, err);
    free(requests);
    rank.backend->close(rank.session);
    return status;
}

cp_status cp_serve_discovery(const cp_team *team, int socket_fd, const void *options, cp_error *err)
{
    const cp_runner_options *given = options;
    cp_setup setup = {0};
    cp_status status = given->backend->discover(&given->job, &setup, err);

    if (status == CP_OK)
        status = reply(socket_fd, &setup, sizeof setup, err);
    /* A rank that ends before the socket closes counts as lost. */
    while (status == CP_OK && next_request(socket_fd).kind != CP_REQUEST_STOP)
        status = team->check(team, err);
    return status;
}
