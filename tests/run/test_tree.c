/* Who may join the connections between a launcher's ranks. All of it is on loopback. */
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "exec/backends/pmix/tree.h"
#include "tests/support/support.h"

static cp_status carry_on(const cp_team *team, cp_error *err)
{
    (void)team, (void)err;
    return CP_OK;
}

static const cp_team first = {.rank = 0, .ranks = 2, .local_ranks = 2, .check = carry_on};
static const cp_team second = {.rank = 1, .ranks = 2, .local_ranks = 2, .check = carry_on};

static cp_socket_tree call_as_second(const cp_tree_address *address)
{
    cp_socket_tree tree;
    cp_error err;

    assert_ok(cp_socket_tree_listen(&second, 10e6, &tree, &err), &err);
    assert_int_equal(tree.listener, -1);
    assert_ok(cp_socket_tree_link(&tree, address, &err), &err);
    return tree;
}

static void strangers_are_dropped_and_delay_nobody(void **state)
{
    cp_socket_tree root;
    struct sockaddr_in own = {0};
    cp_error err;
    char all[2] = "";

    (void)state;
    assert_ok(cp_socket_tree_listen(&first, 10e6, &root, &err), &err);
    require(getsockname(root.listener, (struct sockaddr *)&own, &(socklen_t){sizeof own}) == 0);
    assert_int_equal(ntohl(own.sin_addr.s_addr), INADDR_LOOPBACK);

    int silent = socket(AF_INET, SOCK_STREAM, 0);
    cp_tree_address wrong = root.address;

    require(silent >= 0 && connect(silent, (struct sockaddr *)&own, sizeof own) == 0);
    wrong.secret[15] ^= 1U;
    cp_socket_tree stranger = call_as_second(&wrong);
    cp_socket_tree child = call_as_second(&root.address);

    assert_ok(cp_socket_tree_link(&root, NULL, &err), &err);
    assert_int_equal(root.listener, -1);
    assert_int_equal(read(silent, all, 1), 0);
    assert_int_equal(cp_socket_tree_allgather(&stranger, "x", 1, all, &err), CP_ERR_FAILED);
    assert_contains(err.message, "rank 0 has gone");

    require(write(child.parent, "b", 1) == 1);
    assert_ok(cp_socket_tree_allgather(&root, "a", 1, all, &err), &err);
    assert_memory_equal(all, "ab", 2);
    cp_socket_tree_close(&root);
    cp_socket_tree_close(&stranger);
    cp_socket_tree_close(&child);
    (void)close(silent);
}

static void a_rank_that_never_calls_is_named(void **state)
{
    cp_socket_tree root;
    cp_error err;

    (void)state;
    assert_ok(cp_socket_tree_listen(&first, 20e3, &root, &err), &err);
    assert_int_equal(cp_socket_tree_link(&root, NULL, &err), CP_ERR_FAILED);
    assert_contains(err.message, "waited 20 ms for rank 1");
    assert_int_equal(root.listener, -1);
    cp_socket_tree_close(&root);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strangers_are_dropped_and_delay_nobody),
        cmocka_unit_test(a_rank_that_never_calls_is_named),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
