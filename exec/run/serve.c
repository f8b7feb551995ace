#include "exec/run/serve.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "exec/run/measure.h"

#define IDLE_MS 50

static cp_status reply(int line, const void *message, size_t bytes, cp_error *err)
{
    if (line >= 0 && send(line, message, bytes, MSG_NOSIGNAL) != (ssize_t)bytes)
        return cp_fail(err, CP_ERR_FAILED, "lost touch with the supervising process");
    return CP_OK;
}

static cp_status introduce(const cp_team *team, int line, const cp_job_ranks *roster, cp_error *err)
{
    cp_rank_location own = {.pid = getpid(), .local_rank = team->local_rank};
    cp_rank_location *all = calloc((size_t)team->ranks, sizeof own);

    if (!all)
        return cp_fail(err, CP_ERR_FAILED, "out of memory");
    (void)gethostname(own.host, sizeof own.host - 1);
    cp_status status = team->allgather(team, &own, sizeof own, all, err);

    if (status == CP_OK)
        status = reply(line, roster, sizeof *roster, err);
    for (int rank = 0; team->rank == 0 && rank < team->ranks && status == CP_OK; rank++) {
        /* Readers of the table count nodes by their names. */
        if (rank > 0 && roster->nodes == team->ranks && strcmp(all[rank].host, own.host) == 0)
            (void)snprintf(all[rank].host, sizeof own.host, "%.50s-%d", own.host, rank);
        status = reply(line, &all[rank], sizeof own, err);
    }
    free(all);
    return status;
}

static cp_request listen_to(int line)
{
    struct pollfd waiting = {.fd = line, .events = POLLIN};
    cp_request request = {.kind = CP_REQUEST_NOTHING};

    if (poll(&waiting, 1, IDLE_MS) > 0 &&
        recv(line, &request, sizeof request, 0) != (ssize_t)sizeof request)
        request.kind = CP_REQUEST_STOP;
    return request;
}

/* requests has room for every rank's, of which only the first means anything. */
static cp_status take_requests(const cp_rank *rank, int line, cp_request *requests, cp_error *err)
{
    const cp_team *team = rank->team;
    cp_status status = CP_OK;
    uint64_t serial = 0;

    while (status == CP_OK) {
        cp_request own = team->rank == 0 ? listen_to(line) : (cp_request){0};
        cp_result result;

        status = team->allgather(team, &own, sizeof own, requests, err);
        if (status != CP_OK || requests->kind == CP_REQUEST_STOP)
            break;
        if (requests->kind == CP_REQUEST_NOTHING)
            continue;
        status = cp_measure(rank, requests, serial++, &result, err);
        if (status == CP_OK && team->rank == 0)
            status = reply(line, &result, sizeof result, err);
    }
    return status;
}

cp_status cp_serve(const cp_team *team, int line, const void *options, cp_error *err)
{
    const cp_runner_options *given = options;
    cp_rank rank = {.backend = given->backend, .team = team};
    cp_job_ranks roster = {.rank = team->rank, .ranks = team->ranks};

    if (given->ranks && given->ranks != team->ranks)
        return cp_fail(err, CP_ERR_INPUT, "%d ranks were asked for, but the launcher started %d",
                       given->ranks, team->ranks);
    cp_status status = rank.backend->open(&given->job, team, &rank.session, &roster.setup, err);

    if (status != CP_OK)
        return status;
    roster.nodes = roster.setup.networked && team->machines == 1 ? team->ranks : team->machines;

    cp_request *requests = calloc((size_t)team->ranks, sizeof *requests);

    if (requests)
        status = introduce(team, line, &roster, err);
    else
        status = cp_fail(err, CP_ERR_FAILED, "out of memory");
    if (status == CP_OK)
        status = take_requests(&rank, line, requests, err);
    free(requests);
    rank.backend->close(rank.session);
    return status;
}

cp_status cp_serve_discovery(const cp_team *team, int line, const void *options, cp_error *err)
{
    const cp_runner_options *given = options;
    cp_setup setup = {0};
    cp_status status = given->backend->discover(&given->job, &setup, err);

    if (status == CP_OK)
        status = reply(line, &setup, sizeof setup, err);
    /* A rank that ends before the line closes counts as lost. */
    while (status == CP_OK && listen_to(line).kind != CP_REQUEST_STOP)
        status = team->check(team, err);
    return status;
}
