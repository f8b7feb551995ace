#include "exec/backends/pmix/tree.h"

#include <arpa/inet.h>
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
#define MAX_PENDING 64 /* connections that have yet to send a handshake */
#define STREAM (SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC)

typedef struct {
    const cp_socket_tree *tree;
    int socket, peer;
} connection;

typedef struct {
    unsigned char secret[sizeof((cp_tree_address *)NULL)->secret];
    int rank;
} handshake;

typedef struct {
    int socket; /* -1 if there is none */
    handshake hello;
    size_t received;
} pending_connection;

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

/* Returns how many ranks, from this one on, lie in its subtree. */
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

static bool bind_to(int listener, struct in_addr host)
{
    const struct sockaddr_in own = {.sin_family = AF_INET, .sin_addr = host};

    return bind(listener, (const struct sockaddr *)&own, sizeof own) == 0;
}

/* Takes the address of this machine's name. Some systems make that a loopback address, and then
 * only the other machines know which of ours they will call. */
static bool bind_to_host(int listener, cp_tree_address *address)
{
    const struct addrinfo hints = {.ai_family = AF_INET, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found = NULL;
    struct sockaddr_in own = {0};

    if (gethostname(address->host, sizeof address->host - 1) != 0)
        return false;
    if (getaddrinfo(address->host, NULL, &hints, &found) == 0) {
        memcpy(&own, found->ai_addr, sizeof own);
        freeaddrinfo(found);
        if (ntohl(own.sin_addr.s_addr) >> IN_CLASSA_NSHIFT != IN_LOOPBACKNET &&
            bind_to(listener, own.sin_addr))
            return inet_ntop(AF_INET, &own.sin_addr, address->host, sizeof address->host) != NULL;
    }
    return bind_to(listener, (struct in_addr){htonl(INADDR_ANY)});
}

cp_status cp_socket_tree_listen(const cp_team *team, double timeout_us, cp_socket_tree *tree,
                                cp_error *err)
{
    bool local = team->local_ranks == team->ranks;
    struct sockaddr_in own = {0};
    cp_tree_address *address = &tree->address;

    *tree = (cp_socket_tree){team, timeout_us, {.host = "127.0.0.1"}, .listener = -1, .parent = -1};
    for (int k = 0; k < CP_TREE_LEVELS; k++)
        tree->children[k] = -1;
    if (child_count(team) == 0)
        return CP_OK;
    tree->listener = socket(AF_INET, STREAM, 0);
    if (tree->listener < 0 ||
        !(local ? bind_to(tree->listener, (struct in_addr){htonl(INADDR_LOOPBACK)})
                : bind_to_host(tree->listener, address)) ||
        listen(tree->listener, MAX_PENDING) != 0 ||
        getsockname(tree->listener, (struct sockaddr *)&own, &(socklen_t){sizeof own}) != 0 ||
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

static cp_status connect_to_parent(cp_socket_tree *tree, const cp_tree_address *parent,
                                   cp_error *err)
{
    const struct addrinfo hints = {.ai_family = AF_INET, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found = NULL;
    handshake hello = {.rank = tree->team->rank};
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

static void close_socket(int *socket)
{
    if (*socket >= 0)
        (void)close(*socket);
    *socket = -1;
}

static bool knows_secret(const cp_socket_tree *tree, const handshake *hello)
{
    unsigned difference = 0;

    for (size_t i = 0; i < sizeof hello->secret; i++)
        difference |= (unsigned)hello->secret[i] ^ tree->address.secret[i];
    return difference == 0;
}

/* Reads without waiting. A connection becomes a child's if it sends the secret and a child's rank,
 * and is closed if it sends anything else. */
static void read_handshake(cp_socket_tree *tree, pending_connection *c)
{
    ssize_t got =
        recv(c->socket, (char *)&c->hello + c->received, sizeof c->hello - c->received, 0);

    if (got < 0 && (errno == EAGAIN || errno == EINTR))
        return;
    if (got > 0 && (c->received += (size_t)got) < sizeof c->hello)
        return;
    for (int k = 0; got > 0 && k < child_count(tree->team); k++) {
        if (knows_secret(tree, &c->hello) && c->hello.rank == tree->team->rank + (1 << k) &&
            tree->children[k] < 0) {
            send_promptly(c->socket);
            tree->children[k] = c->socket;
            c->socket = -1;
        }
    }
    close_socket(&c->socket);
}

/* Pending connections are read in turn, so that a silent one, such as a port scan, holds up nobody.
 * A new one takes the place of the oldest. */
static cp_status accept_children(cp_socket_tree *tree, pending_connection pending[MAX_PENDING],
                                 cp_error *err)
{
    const cp_team *team = tree->team;
    cp_wait wait = cp_wait_start();

    for (int k = 0, oldest = 0; k < child_count(team);) {
        int socket = accept4(tree->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);

        if (socket >= 0) {
            close_socket(&pending[oldest].socket);
            pending[oldest] = (pending_connection){.socket = socket};
            oldest = (oldest + 1) % MAX_PENDING;
        } else if (errno != EAGAIN && errno != ECONNABORTED) {
            return cp_fail(err, CP_ERR_FAILED, "cannot take a call from another rank: %s",
                           cp_errno_reason(errno).text);
        }
        for (pending_connection *c = pending; c < pending + MAX_PENDING; c++)
            if (c->socket >= 0)
                read_handshake(tree, c);
        if (tree->children[k] >= 0)
            k++;
        else if (team->check(team, err) != CP_OK)
            return CP_ERR_FAILED;
        else if (!cp_wait_more(&wait, tree->timeout_us))
            return cp_fail(err, CP_ERR_FAILED, "waited %s for rank %d",
                           cp_format_time(tree->timeout_us).text, team->rank + (1 << k));
    }
    return CP_OK;
}

cp_status cp_socket_tree_link(cp_socket_tree *tree, const cp_tree_address *parent, cp_error *err)
{
    cp_status status = tree->team->rank > 0 ? connect_to_parent(tree, parent, err) : CP_OK;
    pending_connection pending[MAX_PENDING];

    for (int i = 0; i < MAX_PENDING; i++)
        pending[i] = (pending_connection){.socket = -1};
    if (status == CP_OK)
        status = accept_children(tree, pending, err);
    for (int i = 0; i < MAX_PENDING; i++)
        close_socket(&pending[i].socket);
    close_socket(&tree->listener);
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
    close_socket(&tree->listener);
    close_socket(&tree->parent);
    for (int k = 0; k < CP_TREE_LEVELS; k++)
        close_socket(&tree->children[k]);
}
