#include "exec/backends/pmix/tree.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/units.h"
#include "exec/launch/wait.h"

#define POLL_MS 20
#define STREAM (SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC)

typedef struct {
    const cp_socket_tree *tree;
    int socket, peer;
} connection;

typedef struct {
    unsigned char secret[sizeof((cp_tree_address *)NULL)->secret];
    int rank;
} greeting;

static cp_status await(connection c, short event, cp_error *err)
{
    const cp_team *team = c.tree->team;
    struct pollfd waiting = {.fd = c.socket, .events = event};
    cp_wait wait = cp_wait_start();

    while (team->check(team, err) == CP_OK) {
        if (poll(&waiting, 1, POLL_MS) > 0)
            return CP_OK;
        if (cp_wait_elapsed(&wait) > c.tree->timeout_us)
            return cp_fail(err, CP_ERR_FAILED, "waited %s for rank %d",
                           cp_format_time(c.tree->timeout_us).text, c.peer);
    }
    return CP_ERR_FAILED;
}

/* Sends with POLLOUT, and receives with POLLIN. */
static cp_status move(connection c, short event, void *data, size_t bytes, cp_error *err)
{
    for (size_t done = 0; done < bytes;) {
        if (await(c, event, err) != CP_OK)
            return CP_ERR_FAILED;
        char *rest = (char *)data + done;
        ssize_t moved = event == POLLOUT ? send(c.socket, rest, bytes - done, MSG_NOSIGNAL)
                                         : recv(c.socket, rest, bytes - done, MSG_DONTWAIT);

        if (moved > 0)
            done += (size_t)moved;
        else if (moved == 0 || (errno != EAGAIN && errno != EINTR))
            return cp_fail(err, CP_ERR_FAILED, "rank %d has gone", c.peer);
    }
    return CP_OK;
}

/* How many ranks, from this one on, lie in its part of the tree. */
static int span_of(int rank, int ranks)
{
    int most = rank & -rank;

    return rank > 0 && most < ranks - rank ? most : ranks - rank;
}

static int child_count(const cp_team *team)
{
    int count = 0;

    while (count < CP_TREE_LEVELS && 1 << count < span_of(team->rank, team->ranks))
        count++;
    return count;
}

cp_status cp_socket_tree_listen(const cp_team *team, double timeout_us, cp_socket_tree *tree,
                                cp_error *err)
{
    bool local = team->local_ranks == team->ranks;
    struct sockaddr_in own = {.sin_family = AF_INET,
                              .sin_addr.s_addr = htonl(local ? INADDR_LOOPBACK : INADDR_ANY)};
    socklen_t size = sizeof own;
    cp_tree_address *address = &tree->address;

    *tree = (cp_socket_tree){team, timeout_us, {.host = "127.0.0.1"}, .parent = -1};
    for (int k = 0; k < CP_TREE_LEVELS; k++)
        tree->children[k] = -1;
    tree->listener = socket(AF_INET, STREAM, 0);
    if (tree->listener < 0 || bind(tree->listener, (struct sockaddr *)&own, size) != 0 ||
        listen(tree->listener, CP_TREE_LEVELS) != 0 ||
        getsockname(tree->listener, (struct sockaddr *)&own, &size) != 0 ||
        (!local && gethostname(address->host, sizeof address->host - 1) != 0) ||
        getentropy(address->secret, sizeof address->secret) != 0)
        return cp_fail(err, CP_ERR_FAILED, "cannot listen for the other ranks: %s",
                       cp_errno_reason(errno).text);
    address->port = ntohs(own.sin_port);
    return CP_OK;
}

static void send_promptly(int socket)
{
    (void)setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
}

static cp_status call_parent(cp_socket_tree *tree, const cp_tree_address *parent, cp_error *err)
{
    const struct addrinfo hints = {.ai_family = AF_INET, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found = NULL;
    greeting hello = {.rank = tree->team->rank};
    char port[8];

    (void)snprintf(port, sizeof port, "%u", parent->port);
    int failure = getaddrinfo(parent->host, port, &hints, &found);

    if (failure)
        return cp_fail(err, CP_ERR_FAILED, "cannot look up %s: %s", parent->host,
                       gai_strerror(failure));
    tree->parent = socket(AF_INET, STREAM, 0);
    if (tree->parent < 0 || connect(tree->parent, found->ai_addr, found->ai_addrlen) != 0)
        failure = errno;
    freeaddrinfo(found);

    connection c = {tree, tree->parent, cp_tree_parent_of(hello.rank)};

    if (failure == EINPROGRESS && await(c, POLLOUT, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_FAILED, "connecting to %s:%s", parent->host, port);
    if (failure == EINPROGRESS)
        (void)getsockopt(c.socket, SOL_SOCKET, SO_ERROR, &failure, &(socklen_t){sizeof failure});
    if (failure)
        return cp_fail(err, CP_ERR_FAILED, "cannot reach rank %d at %s:%s: %s", c.peer,
                       parent->host, port, cp_errno_reason(failure).text);
    send_promptly(c.socket);
    memcpy(hello.secret, parent->secret, sizeof hello.secret);
    return move(c, POLLOUT, &hello, sizeof hello, err);
}

/* Takes one call, from whichever child makes it. A caller without the secret is dropped. */
static cp_status take_call(cp_socket_tree *tree, int awaited, cp_error *err)
{
    greeting hello = {0};
    cp_error dropped;

    if (await((connection){tree, tree->listener, awaited}, POLLIN, err) != CP_OK)
        return CP_ERR_FAILED;
    connection c = {tree, accept4(tree->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC),
                    awaited};

    if (c.socket < 0 && errno != EAGAIN && errno != ECONNABORTED)
        return cp_fail(err, CP_ERR_FAILED, "cannot take a call from rank %d: %s", awaited,
                       cp_errno_reason(errno).text);
    if (c.socket < 0)
        return CP_OK;
    bool known = move(c, POLLIN, &hello, sizeof hello, &dropped) == CP_OK &&
                 memcmp(hello.secret, tree->address.secret, sizeof hello.secret) == 0;

    for (int k = 0; known && k < child_count(tree->team); k++) {
        if (hello.rank == tree->team->rank + (1 << k) && tree->children[k] < 0) {
            send_promptly(c.socket);
            tree->children[k] = c.socket;
            return CP_OK;
        }
    }
    (void)close(c.socket);
    return CP_OK;
}

static void hang_up(int *socket)
{
    if (*socket >= 0)
        (void)close(*socket);
    *socket = -1;
}

cp_status cp_socket_tree_link(cp_socket_tree *tree, const cp_tree_address *parent, cp_error *err)
{
    const cp_team *team = tree->team;
    cp_status status = team->rank > 0 ? call_parent(tree, parent, err) : CP_OK;

    for (int k = 0; k < child_count(team); k++)
        while (status == CP_OK && tree->children[k] < 0)
            status = take_call(tree, team->rank + (1 << k), err);
    hang_up(&tree->listener);
    return status;
}

cp_status cp_socket_tree_allgather(const cp_socket_tree *tree, const void *mine, size_t bytes,
                                   void *all, cp_error *err)
{
    const cp_team *team = tree->team;
    const connection up = {tree, tree->parent, cp_tree_parent_of(team->rank)};
    size_t whole = (size_t)team->ranks * bytes;
    char *own = (char *)all + (size_t)team->rank * bytes;
    int children = child_count(team);
    cp_status status = CP_OK;

    memmove(own, mine, bytes);
    for (int k = 0; k < children && status == CP_OK; k++) {
        connection down = {tree, tree->children[k], team->rank + (1 << k)};

        status = move(down, POLLIN, (char *)all + (size_t)down.peer * bytes,
                      (size_t)span_of(down.peer, team->ranks) * bytes, err);
    }
    if (status == CP_OK && team->rank > 0)
        status = move(up, POLLOUT, own, (size_t)span_of(team->rank, team->ranks) * bytes, err);
    if (status == CP_OK && team->rank > 0)
        status = move(up, POLLIN, all, whole, err);
    for (int k = 0; k < children && status == CP_OK; k++)
        status = move((connection){tree, tree->children[k], team->rank + (1 << k)}, POLLOUT, all,
                      whole, err);
    return status;
}

void cp_socket_tree_close(cp_socket_tree *tree)
{
    hang_up(&tree->listener);
    hang_up(&tree->parent);
    for (int k = 0; k < CP_TREE_LEVELS; k++)
        hang_up(&tree->children[k]);
}
