/* Ranks that mpirun or srun started meet through that launcher's PMIx server. */
#include <pmix.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "exec/backends/pmix/tree.h"
#include "exec/launch/launcher.h"
#include "exec/launch/wait.h"

static const char address_key[] = "collplan.address";

/* Like PMIx's own, this state is one to a process. A fence may call back after we have given up. */
static struct {
    const cp_team *alone;
    double timeout_us;
    pmix_proc_t self;
    cp_socket_tree tree;
    pmix_info_t collect;
    atomic_bool fenced;
    pmix_status_t fence_status;
} job;

static cp_status failed(const char *call, pmix_status_t code, cp_error *err)
{
    return cp_fail(err, CP_ERR_FAILED, "%s failed: %s", call, PMIx_Error_string(code));
}

static cp_status check(const cp_team *team, cp_error *err)
{
    (void)team;
    return job.alone->check(job.alone, err);
}

static void on_fence(pmix_status_t code, void *unused)
{
    (void)unused;
    job.fence_status = code;
    job.fenced = true;
}

static cp_status fence(const cp_team *team, cp_error *err)
{
    cp_wait wait = cp_wait_start();

    job.fenced = false;
    pmix_status_t code = PMIx_Fence_nb(NULL, 0, &job.collect, 1, on_fence, NULL);

    if (code == PMIX_OPERATION_SUCCEEDED)
        return CP_OK;
    while (code == PMIX_SUCCESS && !job.fenced) {
        if (check(team, err) != CP_OK)
            return CP_ERR_FAILED;
        if (!cp_wait_more(&wait, job.timeout_us))
            return cp_fail(err, CP_ERR_FAILED, "waited %s for the other ranks",
                           cp_format_time(job.timeout_us).text);
    }
    if (code == PMIX_SUCCESS)
        code = job.fence_status;
    return code == PMIX_SUCCESS ? CP_OK : failed("PMIx_Fence", code, err);
}

static cp_status post_address(cp_error *err)
{
    pmix_value_t value = {.type = PMIX_BYTE_OBJECT,
                          .data.bo = {(char *)&job.tree.address, sizeof job.tree.address}};
    pmix_status_t code = PMIx_Put(PMIX_GLOBAL, address_key, &value);

    if (code == PMIX_SUCCESS)
        code = PMIx_Commit();
    return code == PMIX_SUCCESS ? CP_OK : failed("PMIx_Put", code, err);
}

static cp_status get_address(int rank, cp_tree_address *address, cp_error *err)
{
    pmix_proc_t peer = job.self;
    pmix_value_t *value = NULL;

    peer.rank = (pmix_rank_t)rank;
    pmix_status_t code = PMIx_Get(&peer, address_key, NULL, 0, &value);

    if (code != PMIX_SUCCESS)
        return failed("PMIx_Get", code, err);
    bool fits = value->type == PMIX_BYTE_OBJECT && value->data.bo.size == sizeof *address;

    if (fits)
        memcpy(address, value->data.bo.bytes, sizeof *address);
    PMIX_VALUE_RELEASE(value);
    return fits ? CP_OK : cp_fail(err, CP_ERR_FAILED, "rank %d runs another version", rank);
}

static cp_status connect_tree(const cp_team *team, cp_error *err)
{
    cp_tree_address parent;
    cp_status status = cp_socket_tree_listen(team, job.timeout_us, &job.tree, err);

    if (status == CP_OK)
        status = post_address(err);
    if (status == CP_OK)
        status = fence(team, err);
    if (status == CP_OK)
        status = get_address(cp_tree_parent_of(team->rank), &parent, err);
    return status == CP_OK ? cp_socket_tree_link(&job.tree, &parent, err) : status;
}

static cp_status allgather(const cp_team *team, const void *mine, size_t bytes, void *all,
                           cp_error *err)
{
    if (bytes > 0)
        return cp_socket_tree_allgather(&job.tree, mine, bytes, all, err);

    /* A barrier has to send something. */
    char *marks = calloc((size_t)team->ranks, 1);

    if (!marks)
        return cp_out_of_memory(err);
    cp_status status = cp_socket_tree_allgather(&job.tree, marks, 1, marks, err);

    free(marks);
    return status;
}

static cp_status get_count(pmix_rank_t about, const char *key, int *count, cp_error *err)
{
    pmix_proc_t subject = job.self;
    pmix_value_t *value = NULL;

    subject.rank = about;
    pmix_status_t code = PMIx_Get(&subject, key, NULL, 0, &value);

    if (code != PMIX_SUCCESS)
        return cp_fail(err, CP_ERR_FAILED, "the launcher does not give %s: %s", key,
                       PMIx_Error_string(code));
    *count = value->type == PMIX_UINT16 ? value->data.uint16 : (int)value->data.uint32;
    PMIX_VALUE_RELEASE(value);
    return CP_OK;
}

/* PMIX_NUM_NODES is not used: some launchers count the whole allocation. */
static cp_status count_machines(cp_team *team, cp_error *err)
{
    char first = team->local_rank == 0 ? 1 : 0;
    char *firsts = calloc((size_t)team->ranks, 1);

    if (!firsts)
        return cp_out_of_memory(err);
    cp_status status = allgather(team, &first, 1, firsts, err);

    for (int rank = 0; rank < team->ranks; rank++)
        team->machines += firsts[rank];
    free(firsts);
    return status;
}

static cp_status join(const cp_team *alone, double timeout_us, cp_team *team, cp_error *err)
{
    pmix_status_t code = PMIx_Init(&job.self, NULL, 0);

    if (code != PMIX_SUCCESS)
        return cp_fail(err, CP_ERR_UNAVAILABLE, "cannot reach the launcher's PMIx server: %s",
                       PMIx_Error_string(code));
    job.alone = alone;
    job.timeout_us = timeout_us;
    job.collect =
        (pmix_info_t){.key = PMIX_COLLECT_DATA, .value = {.type = PMIX_BOOL, .data.flag = true}};
    *team = (cp_team){.rank = (int)job.self.rank, .allgather = allgather, .check = check};

    cp_status status = get_count(PMIX_RANK_WILDCARD, PMIX_JOB_SIZE, &team->ranks, err);

    if (status == CP_OK)
        status = get_count(PMIX_RANK_WILDCARD, PMIX_LOCAL_SIZE, &team->local_ranks, err);
    if (status == CP_OK)
        status = get_count(job.self.rank, PMIX_LOCAL_RANK, &team->local_rank, err);
    if (status == CP_OK && team->local_ranks < team->ranks)
        status = get_count(job.self.rank, PMIX_NODEID, &team->machine, err);
    if (status == CP_OK)
        status = connect_tree(team, err);
    return status == CP_OK ? count_machines(team, err) : status;
}

static void leave(cp_team *team)
{
    (void)team;
    cp_socket_tree_close(&job.tree);
    (void)PMIx_Finalize(NULL, 0);
}

const cp_launcher cp_launcher_module = {
    .version = CP_LAUNCHER_VERSION, .join = join, .leave = leave};
